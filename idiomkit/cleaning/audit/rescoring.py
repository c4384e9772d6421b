"""A second opinion on the likeliest other readings, from a language model that the caller brings."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from idiomkit.cleaning.audit.words import Alternative

Rescorer = Callable[[Sequence[str]], Sequence[float]]
"""Gives the natural log of the probability of each text."""

WEIGHT = 0.6
"""The language model's share of the verdict. The counts keep the rest, as they know the dataset."""
MOST_A_TEXT = 3


Rereadings = dict[tuple[str, str], list[Alternative]]
"""By the key of the passage, and the text."""


def rescore(found: Rereadings, rescorer: Rescorer) -> Rereadings:
    best = {key: sorted(group, key=lambda one: -one.log_odds)[:MOST_A_TEXT] for key, group in found.items()}
    changed = {
        (text, one): text[: one.start] + one.replacement + text[one.end :]
        for (_, text), group in best.items()
        for one in group
    }
    asked = sorted({*(text for text, _ in changed), *changed.values()})
    scores = dict(zip(asked, rescorer(asked), strict=True))

    def revised(text: str, reading: Alternative) -> Alternative:
        gain = scores[changed[text, reading]] - scores[text]
        witnesses = reading.witnesses + (reading.prior + gain > 0)  # the model alone would make the change
        return replace(reading, gain=WEIGHT * gain + (1 - WEIGHT) * reading.gain, witnesses=witnesses)

    return {(key, text): [revised(text, one) for one in group] for (key, text), group in best.items()}
