"""Whether a paired difference is more than chance, and how many items it would take to show one.

A system's errors on one idiom are alike, so the unit is the idiom: each has one whole number, the second
system's errors on it less the first's.
"""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

SIGNIFICANCE_LEVEL = 0.05  # the chance of calling any two equal systems different
POWER = 0.8  # the chance of showing a real difference, for `items_needed`


def _binomial(count: int) -> np.ndarray:
    """The chance of each number of heads in `count` tosses."""
    heads = np.arange(1, count + 1)
    log_ways = np.append(0, np.cumsum(np.log((count + 1 - heads) / heads)))
    return np.exp(log_ways - count * math.log(2))


def sign_flip_p(differences: Sequence[int]) -> float:
    """The exact two-sided chance of so large a total, were each difference's sign the toss of a coin."""
    chances = np.ones(1)  # of each sum of the positive differences
    for size, count in Counter(abs(each) for each in differences if each).items():
        spread = np.zeros(size * count + 1)
        spread[::size] = _binomial(count)
        chances = np.convolve(chances, spread)
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return min(1.0, float(chances[abs(totals) >= abs(sum(differences))].sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values corrected for their number, by Holm's method."""
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for smaller, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - smaller) * p_values[place])
        adjusted[place] = min(1.0, highest)
    return adjusted


def items_needed(differences: Sequence[int], items: int, pairs: int) -> int | None:
    """About how many items would show the gap that these do, among so many pairs. None for no gap."""
    if not (total := sum(differences)):
        return None
    measured_z = total / math.hypot(*differences)
    needed_z = NormalDist().inv_cdf(1 - SIGNIFICANCE_LEVEL / pairs / 2) + NormalDist().inv_cdf(POWER)
    return int(float(f"{items * (needed_z / measured_z) ** 2:.2g}"))
