"""How error-prone a source is, judged from its own text, and what that makes of the doubts about it.

The audit's odds are those of a scanned book. How an imported one was made is not known, but its text tells.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from idiomkit.cleaning.audit.findings import LEAST_SCORE, SURE
from idiomkit.dataset.records import Doubt

# Texts with a word for which the audit has a replacement, to each word of a source:
IN_SCANNED_TEXT = 1 / 1200  # about as in PETCI, for which the odds were set
IN_SOUND_TEXT = 1 / 5000  # false alarms, such as "carpe diem"
BENEFIT_OF_DOUBT = 3  # slips that every source is supposed to have, so that a small one counts as scanned


def proneness(slips: int, words: int) -> float:
    """The source's rate of true slips as a share of a scanned book's, and 1 at most."""
    false_alarms = IN_SOUND_TEXT * words
    own, usual = max(0.0, slips - false_alarms), IN_SCANNED_TEXT * words - false_alarms
    return min(1.0, (own + BENEFIT_OF_DOUBT) / (usual + BENEFIT_OF_DOUBT))


def weighed(doubts: Iterable[Doubt], by_source: Mapping[str, float]) -> Iterator[Doubt]:
    """A sounder source's doubts go down the queue, and its faint ones off it.

    Anyone can leave a bracket open, so a suggestion about marks stays where one about a word does not.
    """
    for doubt in doubts:
        weight = by_source.get(doubt.source, 1.0)
        score = round(weight * doubt.score, 4)
        if score < LEAST_SCORE and doubt.score < SURE:
            continue
        is_no_longer_sure = weight < SURE and doubt.kind != "marks"
        yield replace(doubt, score=score, suggestion=None if is_no_longer_sure else doubt.suggestion)
