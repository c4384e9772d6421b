"""A page's text as characters, each with its place and all that the readers know of it.

Lengths are in letter heights, which is about half the type size.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Literal

import Levenshtein
import numpy as np

from idiomkit.languages.script import is_cjk
from idiomkit.ocr.readers.lines import WORD, Line, Odds
from idiomkit.ocr.scripts import plain, shape

LARGE = 2.8  # letter heights; a taller box is in larger type than its row
# What a column of a table holds. "text" has headword and gloss together, as in running entries.
Role = Literal["text", "headword", "reading", "gloss", "other"]
Bounds = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(slots=True, eq=False)
class Glyph:
    """A character, or "\\n" at the start of each cell of an entry but the first."""

    char: str
    left: float = 0.0
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0
    cell: "Cell" = field(default_factory=lambda: _NOWHERE, repr=False)
    odds: Odds = field(default_factory=dict)  # empty when the reader was certain
    missed: Odds = field(default_factory=dict)  # what may have stood just before it
    missed_after: Odds = field(default_factory=dict)  # the same at the end of a box
    other: str | None = None  # what the second reader saw in its place
    other_confidence: float = 0.0
    italic: bool = False
    small: bool = False
    blotted: bool = False  # ink beside it was not read
    extent: tuple[float, float] | None = None  # of its word
    risk: float = 0.0  # the chance that a repair here was wrong, with the reason below
    reason: str = ""

    @property
    def certainty(self) -> float:
        return self.odds.get(self.char, 1.0)


_ALL_OF_GLYPH = attrgetter(*(each.name for each in fields(Glyph)))


@dataclass(eq=False)
class Cell:
    """One line of a column, or of one of a table's columns."""

    glyphs: list[Glyph]
    role: Role = "text"
    band: int = 0  # which of the table's columns it is in
    table_row: int | None = None  # which of its rows
    is_second_name: bool = False  # it is a reading or a spelling, in the cell of its headword
    page: int = 0
    column: int = 0
    size: float = 1.0  # pixels to the letter height
    exact: bool = False  # it is from a text layer
    drift: float = 0.0  # how far a slanted margin has moved it to the right
    indent: float = 0.0  # from where entries start, or in a table from its column's margin
    room: float = 0.0  # to the right margin
    body_indent: float = 0.0  # of the book's run-on lines
    justified: bool = False

    def __post_init__(self) -> None:
        self.text = text_of(self.glyphs)
        self.shape = shape(self.text)
        bounds: Bounds = bounds_of(self.glyphs) if self.glyphs else (0, 0, 0, 0)
        self.left, self.top, self.right, self.bottom = bounds
        for glyph in self.glyphs:
            glyph.cell = self

    @property
    def middle(self) -> float:
        """Of the first character's box, or of as much of its top as a line takes."""
        first = self.glyphs[0]
        return min((first.top + first.bottom) / 2, first.top + 1.3)

    @cached_property
    def word_gap(self) -> float:
        """The width of a space in this line, which justification makes the same throughout."""
        gaps = sorted(
            after[0] - before[1]
            for first, second in pairwise(WORD.finditer(self.text))
            if self.text[first.end() : second.start()].strip('(),;."') == " "
            and (first[0] + second[0]).isascii()
            and (before := self.glyphs[first.start()].extent)
            and (after := self.glyphs[second.start()].extent)
        )
        return max(0.45, gaps[(len(gaps) - 1) // 2] if len(gaps) > 1 else min([*gaps, 1.5]))


def text_of(glyphs: Iterable[Glyph]) -> str:
    return "".join([glyph.char for glyph in glyphs])


def copies(glyphs: Iterable[Glyph]) -> list[Glyph]:
    """A glyph is in one cell, so each reading of a page needs its own."""
    return [Glyph(*_ALL_OF_GLYPH(glyph)) for glyph in glyphs]


def bounds_of(parts: Sequence[Glyph] | Sequence[Cell]) -> Bounds:
    lefts, tops, rights, bottoms = zip(
        *((part.left, part.top, part.right, part.bottom) for part in parts), strict=True
    )
    return min(lefts), min(tops), max(rights), max(bottoms)


_NOWHERE: Cell = Cell([])


def _half_width(char: str) -> float:
    """Of a Latin letter, a digit or a sign, in letter heights."""
    return 0.4 if char.isalnum() else 0.25


def glyphs_of(line: Line, size: float) -> list[Glyph]:
    """The characters of a box, on a page whose letters are `size` pixels tall."""
    top, bottom = line.box[1] / size, line.box[3] / size
    half = 0.4 * (bottom - top) if bottom - top > LARGE else 0.9
    halves = np.array([half if is_cjk(char) else _half_width(char) for char in line.text])
    spread = line.left + (np.cumsum(halves) - halves / 2) / halves.sum() * (line.right - line.left)
    xs = np.divide(line.xs, size) if line.xs else spread
    glyphs = [
        Glyph(plain(char), left, top, right, bottom)
        for char, left, right in zip(line.text, (xs - halves).tolist(), (xs + halves).tolist(), strict=True)
    ]
    for at, glyph in enumerate(glyphs):
        if at in line.unsure:
            glyph.odds = _plain_odds(line.unsure[at])
        if at in line.missed:
            glyph.missed = _plain_odds(line.missed[at])
        glyph.italic = at in line.italic
        glyph.small = at in line.small
        glyph.blotted = at in line.blots
    for word in WORD.finditer(line.text):
        if extent := line.words.get(word.start()):
            glyphs[word.start()].left, glyphs[word.end() - 1].right = extent
            for glyph in glyphs[slice(*word.span())]:
                glyph.extent = extent
    for glyph in glyphs:
        glyph.left, glyph.right = max(glyph.left, line.left), min(glyph.right, line.right)
    glyphs[0].left, glyphs[-1].right = line.left, line.right
    glyphs[-1].missed_after = _plain_odds(line.missed.get(len(glyphs)))
    if line.check:
        _align(glyphs[line.check_from : line.check_to], line)
    return glyphs


def in_a_row(cells: Sequence[Cell]) -> list[Glyph]:
    """The characters of these cells, with a line break between each two."""
    glyphs = list(cells[0].glyphs) if cells else []
    for before, cell in pairwise(cells):
        glyphs.append(Glyph("\n", cell.left, cell.top, cell.left, cell.bottom, cell))
        glyphs[-1].missed = before.glyphs[-1].missed_after
        glyphs += cell.glyphs
    return glyphs


def spare_width(last: Glyph, first: Glyph) -> float | None:
    """How much wider than a space the gap between the words of two glyphs is. None across lines."""
    if last.cell is not first.cell or not (last.extent and first.extent):
        return None
    return first.extent[0] - last.extent[1] - first.cell.word_gap


def gap_at(glyphs: Sequence[Glyph], space: int) -> float:
    """The width of the space at this position."""
    return glyphs[space + 1].left - glyphs[space - 1].right if space + 1 < len(glyphs) else 0


def _plain_odds(odds: Odds | None) -> Odds:
    merged: Odds = {}
    for char, p in (odds or {}).items():
        merged[plain(char)] = merged.get(plain(char), 0) + p
    return merged


def _align(glyphs: list[Glyph], line: Line) -> None:
    """Give each character the part of the second reader's text that stands in its place."""
    check = "".join(map(plain, line.check or ""))
    others, sources = [""] * len(glyphs), [0] * len(glyphs)
    for kind, start, end, other_start, other_end in Levenshtein.opcodes(text_of(glyphs), check):
        if kind == "insert":
            extra = check[other_start:other_end]
            at_word_start = start < len(glyphs) and (not start or glyphs[start - 1].char == " ")
            others[start if at_word_start else start - 1] += extra
            continue
        for at, other_at in zip(range(start, end), range(other_start, other_end + end - start), strict=False):
            others[at] += check[other_at] if other_at < other_end else ""
            sources[at] = other_at
    for glyph, other, at in zip(glyphs, others, sources, strict=True):
        glyph.other = other
        glyph.other_confidence = line.check_confidence[check.count(" ", 0, at)]
