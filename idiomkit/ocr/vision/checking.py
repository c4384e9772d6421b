"""Check each field of a model's entries against the text that a local reader found on the page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz

from idiomkit.dataset.records import Example
from idiomkit.languages.headwords import headword_fault, split_headword
from idiomkit.languages.script import tidy
from idiomkit.ocr.entries.blocks import TextBlock
from idiomkit.ocr.entries.proofed import Parsed
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.layout.rows import PrintedRow, Spread
from idiomkit.ocr.proofing.verdicts import CheckedHeadword
from idiomkit.ocr.proofing.vote import Sense
from idiomkit.ocr.scripts import english_letters, letters
from idiomkit.ocr.vision.asking import ModelEntry

NEAR = 70  # percent; a text less like anything on the page is not there
ABSENT, DIFFERS, MISPLACED = 0.9, 0.4, 0.6  # risks
LEFT_OUT = 8  # letters of English in rows that no entry accounts for


class _Sighting(NamedTuple):
    glyphs: list[Glyph]
    exact: bool


class _PageText:
    """The letters of a page, each of a table's columns by itself, so that a wrapped cell stays whole."""

    def __init__(self, spread: Spread) -> None:
        self.rows = [row for column in spread.columns for row in column]
        self._row_of = {cell: at for at, row in enumerate(self.rows) for cell in row.cells + row.beside}
        bands: dict[str | int, list[Glyph]] = defaultdict(list)
        for cell in self._row_of:
            bands[cell.role if cell.role != "other" else cell.band] += cell.glyphs
        self._glyphs = [glyph for band in bands.values() for glyph in band for _ in letters(glyph.char)]
        self._text = "".join(letters(glyph.char) for band in bands.values() for glyph in band)

    def row(self, glyph: Glyph) -> int:
        return self._row_of[glyph.cell]

    def find(self, text: str, near: int, *, forward: bool = False) -> _Sighting | None:
        """The place of a text that is nearest to a row, or with `forward` the first from that row on."""
        if not (wanted := letters(text)):
            return None
        if starts := [found.start() for found in re.finditer(re.escape(wanted), self._text)]:
            steps = {start: self.row(self._glyphs[start]) - near for start in starts}
            start = min(starts, key=lambda start: (forward and steps[start] < 0, abs(steps[start])))
            return _Sighting(self._glyphs[start : start + len(wanted)], True)
        match = fuzz.partial_ratio_alignment(wanted, self._text, score_cutoff=NEAR)
        return _Sighting(self._glyphs[match.dest_start : match.dest_end], False) if match else None


def checked(entries: Sequence[ModelEntry], spread: Spread, language: str) -> Iterator[Parsed]:
    """The model's entries with their doubts, and as stray lines what it left out."""
    page = _PageText(spread)
    if not page.rows:
        return
    heads, at = [], 0
    for entry in entries:
        # A short headword is in many places, and its first sense in few.
        sense = page.find(entry.translations[0], at, forward=True) if entry.translations else None
        heads.append(head := page.find(entry.headword, page.row(sense.glyphs[0]) if sense else at))
        at = page.row(head.glyphs[0]) + 1 if head else at
    starts = {page.row(head.glyphs[0]) for head in heads if head}
    used: set[PrintedRow] = set()
    for entry, head in zip(entries, heads, strict=True):
        parsed = _entry(entry, head, page, starts, language)
        if parsed.block.starts:
            used.update(parsed.block.rows)
        yield parsed
    for left_out, group in groupby(page.rows, lambda row: row not in used):
        block = TextBlock(list(group), False)
        if left_out and english_letters(block.raw)[0] >= LEFT_OUT:
            yield Parsed(block, fault="the model left them out")


def _entry(
    entry: ModelEntry, head: _Sighting | None, page: _PageText, starts: set[int], language: str
) -> Parsed:
    home = page.row(head.glyphs[0]) if head else 0
    seen: list[Glyph] = list(head.glyphs) if head else []
    senses = []
    for text in filter(None, map(tidy, entry.translations)):
        found, sense = page.find(text, home), Sense(text)
        row = page.row(found.glyphs[0]) if found else home
        if not found:
            sense.add("", ABSENT, "the model gave this, but it is not on the page")
        elif head and any(min(home, row) <= start <= max(home, row) for start in starts - {home}):
            sense.add("", MISPLACED, "the page has this beside another headword")
        else:
            seen += found.glyphs
            risk = 0 if found.exact else DIFFERS
            sense.add("", risk, f'the page seems to have "{_printed(found)}"', at=found.glyphs)
        senses.append(sense)
    examples = [
        Example(tidy(each.text), tidy(each.translation)) for each in entry.examples or () if each.text.strip()
    ]
    warnings = []
    others = [
        ("reading", entry.reading or ""),
        *(("example", text) for each in examples for text in (each.text, each.translation)),
    ]
    for name, text in others:
        if found := page.find(text, home):
            row = page.row(found.glyphs[0])
            past_another_entry = any(min(home, row) < start <= max(home, row) for start in starts - {home})
            if not past_another_entry:
                seen += found.glyphs
        elif text:
            warnings.append(f'the {name} "{text}" is not on the page')

    rows = sorted(map(page.row, seen))
    block = TextBlock(page.rows[rows[0] : rows[-1] + 1] if rows else page.rows, bool(rows), warnings)
    headword = split_headword(entry.headword, language)
    if fault := headword_fault(headword.form, language):
        return Parsed(block, fault=fault)
    verdict = CheckedHeadword(
        headword.form, ABSENT, "the model gave this headword, but it is not on the page"
    )
    if head:
        risk = 0 if head.exact else DIFFERS
        verdict = CheckedHeadword(headword.form, risk, f"the page seems to have {_printed(head)}")
    reading = tidy(entry.reading or headword.reading)
    return Parsed(
        block, verdict, head.glyphs if head else [], reading, senses, examples, list(headword.spellings)
    )


def _printed(found: _Sighting) -> str:
    """A text as the local reader has it, with its spaces and marks."""
    lines = (list(glyphs) for _, glyphs in groupby(found.glyphs, lambda glyph: glyph.cell))
    return " ".join(
        text_of(
            line[0].cell.glyphs[line[0].cell.glyphs.index(line[0]) : line[0].cell.glyphs.index(line[-1]) + 1]
        )
        for line in lines
    )
