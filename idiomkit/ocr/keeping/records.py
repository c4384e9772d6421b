"""Make the dataset's records of parsed entries, each under the key that it had before."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, count

from idiomkit._plural import counted
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import DOUBTS, Doubt, Entry, Region
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.keeping.evidence import Crop
from idiomkit.ocr.layout.glyphs import Glyph
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.proofing.vote import DOUBTFUL, Sense
from idiomkit.ocr.workers import Failure

_NO_TRANSLATION_RISK = 0.8
_WARNING_RISK = 0.3  # of an entry's last sense, which carries the warnings about its layout
MAX_STRAY_TEXT = 600  # characters; the crop shows the rest
MOST_NAMED = 3  # places in one translation that a doubt names and boxes


class Records:
    """Gathers the entries and doubts of a run. Where a page's picture is missing, earlier evidence stays."""

    def __init__(
        self,
        dataset: Dataset,
        source: str,
        language: str,
        book: Sequence[ScanPage],
        stored: Sequence[Entry],
        picture: Callable[[int], Grey | None],
        rescanned: Collection[str],
    ) -> None:
        self._dataset, self._source, self._language = dataset, source, language
        self._book, self._picture = book, picture
        self.entries: list[Entry] = []
        self.doubts: list[Doubt] = []
        self._unclaimed: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in stored:
            self._unclaimed[entry.page, entry.form].append(entry)
        self._keys = {entry.key for entry in stored}
        earlier = list(dataset.read(DOUBTS, language=language, source=source))
        cropped = [each for each in chain[Entry | Doubt](stored, earlier) if each.regions]
        self._crops = {each.regions: each.evidence for each in cropped if each.page not in rescanned}
        self._stray_evidence = {
            (doubt.place, doubt.text): doubt.evidence for doubt in earlier if not doubt.idiom
        }

    @cached_property
    def _spellings(self) -> Spellings:
        return load_catalogue(self._dataset, language=self._language, machine=False).spellings

    def add(self, parsed: Parsed) -> list[Doubt]:
        """Keep an entry or a stray passage, and give its doubts."""
        cells = parsed.block.cells
        pages = [self._book[number] for number in dict.fromkeys(cell.page for cell in cells)]
        crop = Crop(cells)
        regions = tuple(Region(self._book[number].key, *box) for (number, _), box in crop.parts.items())
        evidence = self._evidence(crop, regions)
        if parsed.headword:
            entry = replace(self._entry(parsed, parsed.headword.form, pages, evidence), regions=regions)
            self.entries.append(entry)
            doubts = list(_doubts_of(parsed, entry, crop))
        else:
            text, place = " ".join(parsed.block.raw.split())[:MAX_STRAY_TEXT], pages[0].place
            reason = "these lines belong to no entry"
            if parsed.fault:
                reason += f": {parsed.fault}"
            evidence = evidence or self._stray_evidence.get((place, text), "")
            stray = Doubt("", self._source, "other", text, reason, 0.5, None, evidence, place)
            doubts = [replace(stray, kind="stray lines", regions=regions)]
        self.doubts += doubts
        return doubts

    def _evidence(self, crop: Crop, regions: tuple[Region, ...]) -> str:
        """A crop that an earlier run cut from the same place serves again."""
        earlier = self._crops.get(regions, "")
        if self._dataset.evidence(earlier):
            return earlier
        png = crop.png(self._picture)
        return self._dataset.keep_evidence(png) if png else ""

    def add_failure(self, failure: Failure) -> None:
        reason = f"the page was not {'stored' if failure.refused else 'read'}: {failure.reason}"
        doubt = Doubt("", self._source, "other", failure.place, reason, 1.0, place=failure.place, kind="page")
        key = next(page.key for page in self._book if page.place == failure.place)
        self.doubts.append(replace(doubt, regions=(Region(key, 0, 0, 0, 0),)))

    def _entry(self, parsed: Parsed, form: str, pages: Sequence[ScanPage], evidence: str) -> Entry:
        if earlier := self._unclaimed[pages[0].key, form]:
            old = earlier.pop(0)
            idiom, key, evidence = old.idiom, old.key, evidence or old.evidence
        else:
            idiom = self._spellings.id_for(self._language, form)
            key = next(key for number in count(1) if (key := f"{pages[0].key}/{number}") not in self._keys)
            self._keys.add(key)
        confidence = 0.7 if parsed.block.warnings or parsed.lacks_translation else 1.0
        for part in filter(None, [parsed.headword, *parsed.senses]):
            confidence *= 1 - part.risk
        return Entry(
            idiom,
            self._source,
            form,
            tuple(sense.text for sense in parsed.senses),
            key=key,
            reading=parsed.reading,
            places=tuple(page.place for page in pages),
            evidence=evidence,
            confidence=round(confidence, 2),
            raw=parsed.block.raw,
            repairs=tuple(parsed.repairs),
            spellings=tuple(parsed.spellings),
            examples=tuple(parsed.examples),
            tags=tuple(parsed.tags),
            literal=parsed.literal,
            note=parsed.note,
            citation=parsed.citation,
            see_also=tuple(dict.fromkeys(parsed.see_also)),
        )


def _misreadings(sense: Sense) -> tuple[list[str], list[Glyph]]:
    """The reasons to doubt a sense, the riskiest first, and the characters that they are about."""
    places: dict[str, Sequence[Glyph]] = {}
    for _, reason, glyphs in sorted(sense.doubted, key=lambda each: -each.risk):
        places.setdefault(reason, glyphs)
    reasons = list(places)[:MOST_NAMED]
    named = [glyph for reason in reasons for glyph in places[reason]]
    if more := len(places) - len(reasons):
        reasons.append(f"{counted(more, 'more place')} in doubt")
    return reasons, named


def _doubts_of(parsed: Parsed, entry: Entry, crop: Crop) -> Iterator[Doubt]:
    """At most one doubt for the headword and one for each translation."""
    assert parsed.headword
    base = Doubt(entry.idiom, entry.source, "headword", entry.form, reason="", score=0)
    base = replace(base, evidence=entry.evidence, place=entry.places[0], entry=entry.id.key)
    head, warnings = parsed.headword, list(parsed.block.warnings)
    reasons, risk = [], head.risk
    if head.risk >= DOUBTFUL:
        reasons.append(head.reason)
    if parsed.lacks_translation:
        reasons += [*warnings, "no translation was read"]
        risk = max(risk, _NO_TRANSLATION_RISK)
    if reasons:
        yield replace(
            base,
            reason="; ".join(reasons),
            score=round(risk, 2),
            suggestion=head.suggestion,
            kind="headword" if head.risk >= DOUBTFUL else "layout",
            boxes=crop.boxes(parsed.head),
        )
    for sense in parsed.senses:
        risk, misread = sense.risk, sense.risk >= DOUBTFUL
        reasons, doubted = _misreadings(sense)
        if warnings and sense is parsed.senses[-1]:
            reasons += warnings
            risk = max(risk, _WARNING_RISK)
        if reasons:
            yield replace(
                base,
                field="translation",
                text=sense.text,
                reason="; ".join(reasons),
                score=round(risk, 2),
                suggestion=sense.suggestion if misread else None,
                kind="misreading" if misread else "layout",
                boxes=crop.boxes(doubted),
            )
