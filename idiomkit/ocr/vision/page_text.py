"""A page's text for a model to read, and for finding in it what the model says, whatever its layout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from idiomkit.languages.script import is_cjk
from idiomkit.ocr.layout.book import arrange
from idiomkit.ocr.layout.glyphs import Cell, Glyph, gap_at
from idiomkit.ocr.layout.pieces import WIDE
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.scripts import letters, places_of

OPENING = 20  # segments of the next page, within which an entry that runs on to it may end
LINE_STEP = 4.0  # letter heights, within which a wrapped text goes on below


class Sighting(NamedTuple):
    glyphs: list[Glyph]
    exact: bool

    @property
    def cell(self) -> Cell:
        """The one that it starts in. An inexact one may have caught the end of another."""
        return self.glyphs[0 if self.exact else len(self.glyphs) // 2].cell


def segments_of(page: Page, number: int, language: str) -> list[Cell]:
    """All the text in its likeliest order, divided at wide spaces."""
    spread = arrange(page, number, language, Overrides())
    segments = []
    for cell in [*(cell for row in spread.rows for cell in row.all_cells), *spread.margins]:
        spaces = (space.start() for space in re.finditer(r"(?<=\S) (?=\S)", cell.text))
        wide = (at for at in spaces if gap_at(cell.glyphs, at) > WIDE + cell.word_gap)
        cuts = [-1, *wide, len(cell.glyphs)]
        segments += [replace(cell, glyphs=cell.glyphs[start + 1 : end]) for start, end in pairwise(cuts)]
    return segments


def opening_of(segments: Sequence[Cell]) -> Sequence[Cell]:
    return segments[:OPENING]


def are_in_line(one: Cell, other: Cell) -> bool:
    """True if one stands above or below the other."""
    return one.page == other.page and one.left < other.right and other.left < one.right


def _stacks(segments: Sequence[Cell]) -> Iterator[Cell]:
    """The segments with each followed by the one below it, so that a table's wrapped cell is whole."""
    left = sorted(segments, key=lambda cell: (cell.page, cell.middle))
    while left:
        above: Cell | None = left[0]
        while above:
            left.remove(above)
            yield above
            below = (cell for cell in left if 1 < cell.middle - above.middle < LINE_STEP)
            above = next((cell for cell in below if are_in_line(cell, above)), None)


class PageText:
    def __init__(self, segments: Sequence[Cell]) -> None:
        self.place_of = {cell: place for place, cell in enumerate(segments)}
        by_band = sorted(segments, key=lambda cell: (cell.page, cell.column, cell.band))
        every = [glyph for cell in (*segments, *by_band, *_stacks(segments)) for glyph in cell.glyphs]
        # A reading in brackets may stand within a headword.
        every += (glyph for cell in segments for glyph in cell.glyphs if is_cjk(glyph.char))
        self._glyphs = [glyph for glyph in every for _ in letters(glyph.char)]
        self._text = "".join(letters(glyph.char) for glyph in every)

    def sightings(self, text: str) -> list[Sighting]:
        """Wherever a text stands, or else where something like it does."""
        places = places_of(letters(text), self._text)
        return [Sighting(self._glyphs[start:end], exact=likeness == 100) for start, end, likeness in places]

    def distance(self, one: Cell, other: Cell) -> float:
        """In lines, on the page or in the order of reading, whichever is less."""
        in_order = abs(self.place_of[one] - self.place_of[other])
        if one.page != other.page:
            return in_order
        across = max(0.0, one.left - other.right, other.left - one.right)
        return min(in_order, (abs(one.middle - other.middle) + across / LINE_STEP) / 2)

    def nearest(self, text: str, cell: Cell | None) -> Sighting | None:
        """The place of a text that is nearest to a cell. Of two as near, the later."""
        found = self.sightings(text)
        if cell is None or not found:
            return next(iter(found), None)
        return min(found, key=lambda each: (self.distance(each.cell, cell), -self.place_of[each.cell]))
