"""What the audit's rules read and what they report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from idiomkit.dataset.records import Doubt, Entry, EntryOrResult, Field

LEAST_SCORE = 0.1
SURE = 0.7
"""Below this score a finding is a doubt without a suggestion, since accepting one would often do harm."""


@dataclass(frozen=True, slots=True)
class AuditedTexts:
    """The translations that one entry or one engine's result gives, in order."""

    form: str
    texts: tuple[str, ...]
    others: tuple[str, ...]  # all the idiom's translations, from any source
    source: str
    by_machine: bool
    by_ocr: bool  # or it may have been: nobody knows how an imported dictionary was read

    @classmethod
    def of(cls, form: str, record: EntryOrResult, others: tuple[str, ...]) -> "AuditedTexts":
        if isinstance(record, Entry):
            return cls(form, record.translations, others, record.source, False, True)
        by_ocr = "OCR" in record.method and "page" not in record.method
        return cls(form, record.translations, others, record.engine, True, by_ocr)


class TextDoubt(NamedTuple):
    """The audit's doubt about one text, without whose text it is."""

    text: str
    reason: str
    score: float
    suggestion: str | None
    kind: str


@dataclass(frozen=True, slots=True)
class Finding:
    """A suspect stretch of one translation, and what may belong there."""

    score: float
    reason: str
    start: int = 0
    end: int = 0
    replacement: str | None = None
    kind: str = "marks"

    def applied_to(self, text: str) -> str:
        return text[: self.start] + (self.replacement or "") + text[self.end :]


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def verdict_on(text: str, findings: Sequence[Finding]) -> TextDoubt:
    """One verdict for a translation: its likeliest finding, and any other that is likelier than not."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: -finding.score):
        apart = all(finding.end < other.start or other.end < finding.start for other in kept)
        if not kept or (finding.score >= 0.5 and apart):
            kept.append(finding)
    suggestion = text
    for finding in sorted(kept, key=lambda finding: -finding.start):
        if finding.replacement is not None and finding.score >= SURE:
            suggestion = finding.applied_to(suggestion)
    reason = "; ".join(dict.fromkeys(finding.reason for finding in kept))
    score, kind = round(kept[0].score, 4), kept[0].kind
    return TextDoubt(text, reason, score, None if suggestion == text else suggestion, kind)


def as_doubt(record: EntryOrResult, field: Field, verdict: TextDoubt) -> Doubt:
    text, reason, score, suggestion, kind = verdict
    place = record.places[0] if isinstance(record, Entry) and record.places else ""
    where = record.evidence, place, record.id.key, record.target
    return Doubt(record.idiom, record.id.source, field, text, reason, score, suggestion, *where, kind)
