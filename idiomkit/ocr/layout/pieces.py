"""Pieces of text in one script, and the white gutters that run down a page between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import fmean, median
from typing import Literal, NamedTuple

import numpy as np

from idiomkit.ocr.layout.glyphs import LARGE, Glyph, bounds_of, glyphs_of, text_of
from idiomkit.ocr.pages.marks import runs
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.scripts import CJK, LATIN_WORD, is_word_class, reads_as_english, shape

WIDE = 1.4  # letter heights; a wider space may divide the cells of a table
SAME_ROW = 0.9  # letter heights between the middles of two pieces
SAME_INDENT = 0.55  # letter heights
IN_LINE = 0.45  # letter heights by which two fonts, or two boxes of OCR, may differ
_STEPS = 4  # to the letter height, in which gutters are measured
_FEWEST_STARTS, _MOST_STARTS = 8, 150  # of lines, that show a margin's slope
_SLOPES = sorted(np.arange(-0.05, 0.05, 0.002), key=abs)  # that a margin may have, the likeliest first
_ALIGNED = 0.3  # letter heights; two lines that start about this near share a margin
_SCRIPT_CHANGE = re.compile(
    rf"(?<={CJK})[ )\]】〕〗。]*(?=\(?[A-Za-z])"
    rf"|(?<=[^\d\s{CJK}(\[【〔]) (?=[(\[【〔]?{CJK})|(?<=[a-z])(?={CJK})"
)

Kind = Literal["cjk", "sentence", "english", "foreign", "label"]


@dataclass(eq=False)
class Piece:
    """Characters that follow each other in one box of text."""

    glyphs: list[Glyph]
    joined: bool = False  # to the piece before it, with no wide space between them
    drift: float = 0.0  # how far a slanted margin has moved it to the right

    def __post_init__(self) -> None:
        self.text = text_of(self.glyphs).strip()
        self.left, self.top, self.right, self.bottom = bounds_of([g for g in self.glyphs if g.char != " "])
        self.middle = (self.top + self.bottom) / 2

    @property
    def start(self) -> float:
        return self.left - self.drift

    @property
    def end(self) -> float:
        return self.right - self.drift

    @cached_property
    def kind(self) -> Kind:
        text = shape(self.text)
        if is_word_class(self.text.strip("()[]"), marked=text.count(" ") < 2 and not text.startswith("to ")):
            return "label"
        if CJK in text:
            return "sentence" if re.search(rf"{CJK}[。.!?]", text) else "cjk"
        if not any(len(word) > 1 or not word.isascii() for word in LATIN_WORD.findall(text)):
            return "label"
        return "english" if reads_as_english(text) else "foreign"


class Gutter(NamedTuple):
    cut: float  # where the fewest lines cross
    end: float  # where the text on its right starts


def pieces_of(page: Page) -> list[Piece]:
    """Divide each box at its wide spaces, and where CJK and Latin letters meet."""
    pieces = []
    for line in page.lines:
        glyphs = glyphs_of(line, page.size) if line.text.strip() else []
        visible = [at for at, glyph in enumerate(glyphs) if glyph.char != " "]
        wide = {after for before, after in pairwise(visible) if _are_apart(glyphs[before], glyphs[after])}
        cuts = wide | {found.end() for found in _SCRIPT_CHANGE.finditer(shape(line.text))}
        for start, end in pairwise(sorted({*cuts, *visible[:1], len(glyphs)})):
            pieces.append(Piece(glyphs[start:end], joined=start in cuts - wide))
    return pieces


def _are_apart(before: Glyph, after: Glyph) -> bool:
    """In large type, even the letters of one word stand wide."""
    are_one_word = before.extent is not None and before.extent == after.extent
    return after.left - before.right > WIDE and not are_one_word


def upright(pieces: Sequence[Piece]) -> None:
    """Set each piece's drift by the slope at which line starts agree best, as a photo needs."""
    starts = [(piece.left, piece.middle) for piece in pieces if not piece.joined]
    if len(starts) < _FEWEST_STARTS:
        return
    starts = starts[:: len(starts) // _MOST_STARTS + 1]
    slope = _margin_slope(tuple(starts))
    centre = fmean(middle for _, middle in starts)
    for piece in pieces:
        piece.drift = slope * (piece.middle - centre)


@lru_cache(maxsize=256)  # every parser that competes for a page asks again
def _margin_slope(starts: tuple[tuple[float, float], ...]) -> float:
    lefts, middles = np.array(starts).T

    def agreement(slope: float) -> float:
        levelled = lefts - slope * middles
        return float(np.exp(-np.square((levelled[:, None] - levelled) / _ALIGNED)).sum())

    return float(max(_SLOPES, key=agreement))


def gutters(pieces: Sequence[Piece], crossing: float) -> list[Gutter]:
    """The white strips from left to right, which at most this share of the lines on either side cross."""
    spans: list[list[float]] = []
    for piece in pieces:
        if piece.joined and spans and abs(piece.start - spans[-1][1]) < WIDE:
            spans[-1][1] = piece.end
        else:
            spans.append([piece.start, piece.end])
    if not spans:
        return []
    origin = min(start for start, _ in spans)
    edges = np.rint((np.array(spans) - origin) * _STEPS).astype(int).clip(0)
    cover = np.zeros(edges.max() + 1, int)
    for start, end in edges:
        cover[start : end + 1] += 1
    return [Gutter(origin + cut / _STEPS, origin + end / _STEPS) for cut, end in _valleys(cover, 0, crossing)]


def _valleys(cover: np.ndarray, offset: int, crossing: float) -> Iterator[tuple[float, float]]:
    """The deepest valley, then those on each side, so that a sparse column is found beside a full one."""
    sides = np.minimum(np.maximum.accumulate(cover), np.maximum.accumulate(cover[::-1])[::-1])
    depth = np.where(sides > 0, cover / np.maximum(sides, 1), 1)
    if not len(cover) or depth.min() > crossing:
        return
    start, end = max(runs(depth == depth.min()), key=lambda run: run[1] - run[0])
    rise = end + int(np.argmax(cover[end:] > crossing * cover[end : end + 4 * _STEPS].max()))
    yield from _valleys(cover[:start], offset, crossing)
    yield offset + (start + end) / 2, offset + rise
    yield from _valleys(cover[end:], offset + end, crossing)


def in_rows(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces by rows from the top, each from the left."""
    rows: list[list[Piece]] = []
    large = [piece for piece in pieces if piece.bottom - piece.top > LARGE and piece.kind == "cjk"]
    for piece in sorted(set(pieces) - set(large), key=lambda piece: (piece.middle, piece.left)):
        if rows and piece.middle - median(each.middle for each in rows[-1]) < SAME_ROW:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    for piece in large:  # with the nearest row that it stands beside
        beside = [
            row
            for row in rows
            if piece.top < row[0].middle < piece.bottom
            and all(each.right < piece.left + 1 or each.left > piece.right - 1 for each in row)
        ]
        if beside:
            min(beside, key=lambda row: abs(row[0].middle - piece.middle)).append(piece)
        else:
            rows.append([piece])
    rows.sort(key=lambda row: row[0].middle)
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def commonest(values: Sequence[float]) -> float:
    """The middle of the densest cluster of measurements."""
    values = values[:: len(values) // 300 + 1]
    centre = max(values, key=lambda value: sum(abs(other - value) < SAME_INDENT for other in values))
    return median(value for value in values if abs(value - centre) < SAME_INDENT)
