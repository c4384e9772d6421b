"""A second opinion on the likeliest other readings, from a language model that the caller brings."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from idiomkit.cleaning.audit.words import Reading

Rescorer = Callable[[Sequence[str]], Sequence[float]]
"""Gives the natural log of the probability of each text."""

WEIGHT = 0.6
"""The language model's share of the verdict. The counts keep the rest, as they know the dataset."""
MOST_A_TEXT = 3


Readings = dict[tuple[int, str], list[Reading]]
"""By the number of the passage, and the text."""


def rescore(found: Readings, rescorer: Rescorer) -> Readings:
    best = {key: sorted(group, key=lambda one: -one.log_odds)[:MOST_A_TEXT] for key, group in found.items()}
    changed = {
        (text, one): one.finding().applied_to(text) for (_, text), group in best.items() for one in group
    }
    asked = sorted({*(text for text, _ in changed), *changed.values()})
    scores = dict(zip(asked, rescorer(asked), strict=True))

    def revised(text: str, reading: Reading) -> Reading:
        gain = scores[changed[text, reading]] - scores[text]
        return replace(reading, gain=WEIGHT * gain + (1 - WEIGHT) * reading.gain)

    return {(number, text): [revised(text, one) for one in group] for (number, text), group in best.items()}
