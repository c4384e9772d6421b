"""What the audit's rules read and what they report."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.records import Doubt


@dataclass(frozen=True, slots=True)
class Passage:
    """The translations that one source gives for one idiom, in order."""

    idiom: Idiom
    stored_id: str
    source: str
    texts: tuple[str, ...]
    evidence: str
    place: str
    by_machine: bool
    by_ocr: bool  # or it may have been: nobody knows how an imported dictionary was read


@dataclass(frozen=True, slots=True)
class Finding:
    """A suspect stretch of one translation, and what may belong there."""

    score: float
    reason: str
    start: int = 0
    end: int = 0
    replacement: str | None = None

    def applied_to(self, text: str) -> str:
        return text[: self.start] + (self.replacement or "") + text[self.end :]


def passages(catalogue: Catalogue) -> Iterator[Passage]:
    for idiom in catalogue.idioms.values():
        for entry in idiom.entries:
            place = entry.places[0] if entry.places else ""
            yield Passage(
                idiom, entry.idiom, entry.source, entry.translations, entry.evidence, place, False, True
            )
        for engine, results in idiom.results.items():
            for result in results:
                by_ocr = "OCR" in result.method and "page" not in result.method
                yield Passage(
                    idiom, result.idiom, engine, result.translations, result.evidence, "", True, by_ocr
                )


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def as_doubt(passage: Passage, text: str, findings: Sequence[Finding]) -> Doubt:
    """One doubt for a translation: its likeliest finding, and any other that is likelier than not."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: -finding.score):
        apart = all(finding.end < other.start or other.end < finding.start for other in kept)
        if not kept or (finding.score >= 0.5 and apart):
            kept.append(finding)
    suggestion = text
    for finding in sorted(kept, key=lambda finding: -finding.start):
        if finding.replacement is not None:
            suggestion = finding.applied_to(suggestion)
    return Doubt(
        passage.stored_id,
        passage.source,
        "translation",
        text,
        "; ".join(dict.fromkeys(finding.reason for finding in kept)),
        round(kept[0].score, 4),
        None if suggestion == text else suggestion,
        passage.evidence,
        passage.place,
    )
