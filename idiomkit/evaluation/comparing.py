"""Rates over items, and paired comparisons of two systems or snapshots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from idiomkit._bootstrap import ratio_intervals
from idiomkit._plural import counted
from idiomkit.evaluation.items import ScoredItem
from idiomkit.evaluation.significance import SIGNIFICANCE_LEVEL, holm, items_needed, sign_flip_p

_IDIOMS_FOR_AN_INTERVAL = 6  # since five tosses of a coin all agree more often than once in twenty
_EXAMPLES_KEPT = 5

Interval = tuple[float, float] | None
ItemPair = tuple[ScoredItem, ScoredItem]  # the first system's item and the second's


@dataclass(frozen=True)
class Paired:
    """Two systems over the items that both have. A win is an item that only `second` gets right."""

    first: str
    second: str
    items: int
    first_error_pct: float | None
    second_error_pct: float | None
    difference: float | None  # the second's error rate less the first's, in points
    interval: Interval
    better: str | None  # `first` or `second`; None for no clear difference
    wins: int
    losses: int
    win_examples: list[ItemPair]  # the clearest
    loss_examples: list[ItemPair]
    p_value: float
    p_adjusted: float  # for the number of pairs that were compared; it decides `better`
    items_needed: int | None  # to show a gap of this size; None where there is no gap

    @property
    def verdict(self) -> str:
        if not self.items:
            return f"{self.first} and {self.second} share nothing that can be scored."
        if self.better is None:
            few = "" if self.interval else " Those are too few idioms to tell."
            return f"No clear difference between {self.second} and {self.first}: {self.evidence}.{few}"
        word = "better" if self.better == self.second else "worse"
        return f"{self.second} is {word} than {self.first}: {self.evidence}."

    @property
    def shift(self) -> str:
        """The difference with its interval, as in "-3.1 (-4.0 to -2.2)"."""
        bounds = f" ({self.interval[0]:+.1f} to {self.interval[1]:+.1f})" if self.interval else ""
        return "—" if self.difference is None else f"{self.difference:+.1f}{bounds}"

    @property
    def evidence(self) -> str:
        return (
            f"errors are {self.second_error_pct:.1f}% against {self.first_error_pct:.1f}% over the "
            f"{counted(self.items, 'item')} that both have, a difference of {self.shift} points"
        )


def percent(count: float, total: int) -> float | None:
    return 100 * count / total if total else None


def error_pct(items: Sequence[ScoredItem]) -> float | None:
    return percent(sum(item.is_error for item in items), len(items))


def intervals(columns: Sequence[Sequence[tuple[str, int]]]) -> list[Interval]:
    """The 95% interval of each column's mean, in percent. A column has an idiom and a value for each item."""
    bounds: list[Interval] = [None] * len(columns)
    # Columns over the same idioms share their resamples, so that none depends on which others are asked for.
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for place, column in enumerate(columns):
        groups[tuple(sorted({idiom for idiom, _ in column}))].append(place)
    for idioms, places in groups.items():
        if len(idioms) < _IDIOMS_FOR_AN_INTERVAL:
            continue
        rows = {idiom: row for row, idiom in enumerate(idioms)}
        sums = np.zeros((len(rows), len(places), 2))
        for number, place in enumerate(places):
            at = [rows[idiom] for idiom, _ in columns[place]]
            np.add.at(sums[:, number], at, [(value, 1) for _, value in columns[place]])
        for place, (low, high) in zip(places, (100 * ratio_intervals(sums)).tolist(), strict=True):
            bounds[place] = low, high
    return bounds


def _differences(pairs: Sequence[ItemPair]) -> list[int]:
    """For each idiom, the second system's errors less the first's."""
    by_idiom: Counter[str] = Counter()
    for one, two in pairs:
        by_idiom[one.idiom_id] += two.is_error - one.is_error
    return list(by_idiom.values())


def compare_systems(systems: Sequence[tuple[str, Sequence[ScoredItem]]]) -> list[Paired]:
    """Every two systems, by a paired test over whole idioms, corrected for the number of pairs."""
    placed = [{item.place: item for item in items} for _, items in systems]
    shared = [
        [(item, others[place]) for place, item in items.items() if place in others]
        for items, others in combinations(placed, 2)
    ]
    bounds = intervals([[(one.idiom_id, two.is_error - one.is_error) for one, two in own] for own in shared])
    p_values = [sign_flip_p(_differences(pairs)) for pairs in shared]
    adjusted = holm(p_values)
    compared = []
    for place, ((first, _), (second, _)) in enumerate(combinations(systems, 2)):
        pairs = sorted(shared[place], key=lambda pair: pair[0].score - pair[1].score)
        wins = [(one, two) for one, two in pairs if one.is_error and not two.is_error]
        losses = [(one, two) for one, two in reversed(pairs) if two.is_error and not one.is_error]
        ahead = second if len(wins) > len(losses) else first
        paired = Paired(
            first=first,
            second=second,
            items=len(pairs),
            first_error_pct=error_pct([one for one, _ in pairs]),
            second_error_pct=error_pct([two for _, two in pairs]),
            difference=percent(len(losses) - len(wins), len(pairs)),
            interval=bounds[place],
            better=ahead if adjusted[place] < SIGNIFICANCE_LEVEL else None,
            wins=len(wins),
            losses=len(losses),
            win_examples=wins[:_EXAMPLES_KEPT],
            loss_examples=losses[:_EXAMPLES_KEPT],
            p_value=p_values[place],
            p_adjusted=adjusted[place],
            items_needed=items_needed(_differences(pairs), len(pairs), len(shared)),
        )
        compared.append(paired)
    return compared
