"""A table's lines in reading order: row by row, and each wrapped cell whole."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import median, mode

from idiomkit.formats.columns.names import read_name, role_of
from idiomkit.ocr.layout.columns import CROSSING, divided, first_full, idiom_bonus
from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.layout.pieces import SAME_ROW, Piece, gutters, in_rows
from idiomkit.ocr.layout.rows import PrintedRow, cells_of, right_margin
from idiomkit.ocr.scripts import CJK

HEADER_ROWS = 6  # a header is among this many at the top
LONGEST_NAME = 24  # characters in a header's cell
SAME_SPACING = 1.12  # lines that stand further apart than this many line spacings are in different cells
WIDEST_SPACING = 3.3  # letter heights; the lines of one cell are closer
WRAPPED_ROOM = 2.5  # letter heights of room at most, after a headword that goes on in the next line
ALWAYS_FITS = 4  # characters, which even the narrowest column of headwords has room for


@dataclass(frozen=True)
class TableColumn:
    name: str
    left: float  # from the table's left edge, in letter heights


def _header(rows: Sequence[Sequence[Piece]], cuts: Sequence[float]) -> tuple[int, list[str]]:
    """How many rows the header and any titles take, and the name of each band."""
    for depth, row in enumerate(rows[:HEADER_ROWS], 1):
        names = [" ".join(piece.text for piece in part) for part in divided(row, cuts)]
        below = {piece.text for later in rows[depth:] for piece in later}
        if _is_header([name for name in names if name], below):
            return depth, names
    return 0, [""] * (len(cuts) + 1)


def _is_header(names: Sequence[str], below: set[str]) -> bool:
    """A header has short names, of which some are known. Below, it recurs as a whole or not at all."""
    known = [name for name in names if role_of(name)]
    are_names = all(len(name) <= LONGEST_NAME and "。" not in name for name in names)
    if len(names) < 2 or not known or not are_names:
        return False
    if set(known) <= below and not set(names) <= below:
        return False  # they are labels, each before its own text
    return 2 * len(known) >= len(names) - 1 or any(read_name(name).names_idioms for name in known)


def _spacing(bands: Sequence[Sequence[Cell]]) -> float:
    """The distance between the lines of one cell."""
    steps = sorted(below.middle - above.middle for band in bands for above, below in pairwise(band))
    return min(steps[len(steps) // 10], WIDEST_SPACING) if steps else WIDEST_SPACING


def _middle(lines: Sequence[Cell]) -> float:
    return (lines[0].middle + lines[-1].middle) / 2


def _top_aligned(
    band: Sequence[Cell], headings: Sequence[Sequence[Cell]], spacing: float
) -> list[list[Cell]]:
    """The band's lines by row, if each cell starts level with its headword. Some lines may be in none."""
    tops = [heading[0].middle - SAME_ROW for heading in headings]
    cells: list[list[Cell]] = [[] for _ in headings]
    for line in band:
        if (row := bisect(tops, line.middle) - 1) >= 0:
            above = cells[row][-1] if cells[row] else headings[row][0]
            if line.middle - above.middle < 2 * spacing:
                cells[row].append(line)
    return cells


def _centred(band: Sequence[Cell], headings: Sequence[Sequence[Cell]], spacing: float) -> list[list[Cell]]:
    """The same, if each cell reaches as far below the middle of its headword as above."""
    middles, left, cells = [*map(_middle, headings)], list(band), []
    for middle, following in zip(middles, [*middles[1:], math.inf], strict=True):
        while left and 2 * middle - left[0].middle > min(following, band[-1].middle + spacing) - SAME_ROW:
            del left[0]
        end = 2 * middle - left[0].middle + SAME_ROW if left else 0
        cells.append([line for line in left if line.middle < end])
        del left[: len(cells[-1])]
    return cells


def _cells_by_row(
    bands: Sequence[Sequence[Cell]], headings: Sequence[Sequence[Cell]]
) -> list[list[list[Cell]]]:
    """For each band its cells, by the alignment under which fewer lines are left out or out of line."""
    spacing = _spacing(bands)
    at_tops, at_middles = (
        [align(band, headings, spacing) for band in bands] for align in (_top_aligned, _centred)
    )

    def fit(table: list[list[list[Cell]]], level: Callable[[Sequence[Cell]], float]) -> int:
        pairs = (pair for cells in table for pair in zip(cells, headings, strict=True))
        return sum(
            len(cell) for cell, heading in pairs if cell and abs(level(cell) - level(heading)) < SAME_ROW
        )

    return at_middles if fit(at_middles, _middle) > fit(at_tops, lambda cell: cell[0].middle) else at_tops


class PrintedTable:
    """The bands of a column of print. `known` are the columns that other pages of the book have."""

    def __init__(self, pieces: Sequence[Piece], above: Sequence[Piece], known: Sequence[TableColumn]) -> None:
        """`above` is what was taken for a running header, and may be the table's."""
        cuts = [gutter.cut for gutter in gutters(pieces, CROSSING)]
        rows = in_rows([*above, *pieces])
        depth, names = _header(rows, cuts)
        known_names = {column.name for column in known if not column.name.isdigit()}
        if known_names and known_names.isdisjoint(names):  # a row that happens to have a word such as "back"
            depth, names = 0, [""] * len(names)
        top = {piece for row in rows[:depth] for piece in row}
        self.titles = [piece for row in rows[: max(0, depth - 1)] for piece in row if piece not in above]
        parts = divided([piece for piece in pieces if piece not in top], cuts)
        self.bands = [cells_of(part, "text", index) for index, part in enumerate(parts) if part]
        self.has_header = depth > 0
        self.columns = self._columns([name for name, part in zip(names, parts, strict=True) if part], known)

    def _columns(self, names: Sequence[str], known: Sequence[TableColumn]) -> list[TableColumn]:
        lefts = [median(cell.left - cell.drift for cell in band) for band in self.bands]
        columns = []
        for index, name in enumerate(names):
            left = lefts[index] - lefts[0]
            if known and not self.has_header:
                nearest = min(known, key=lambda other: abs(other.left - left))
                name = (known[index] if len(known) == len(names) else nearest).name
            columns.append(TableColumn(name or str(index + 1), left))
        return columns

    def headword_band(self, named: str = "") -> int | None:
        """The one that is `named`, or named for idioms, or else the first that is full of different CJK."""
        counts = [len({cell.text for cell in band if CJK in cell.shape}) for band in self.bands]
        filled = [index for index, count in enumerate(counts) if count]
        for index in filled:
            if self.columns[index].name == named:
                return index
        roles = {index: read_name(self.columns[index].name).role for index in filled}
        possible = [index for index in filled if roles[index] == "idiom"]
        possible = possible or [index for index in filled if roles[index] is None] or filled
        cells = []
        for index in possible:
            band = self.bands[index]
            cells.append(
                min(counts[index], len(self._headings(band))) + idiom_bonus(cell.text for cell in band)
            )
        return possible[first_full(cells)] if possible else None

    def rows(self, headword_column: str = "") -> list[PrintedRow]:
        head = self.headword_band(headword_column)
        if head is None or len(self.bands) < 2:
            return [PrintedRow([cell], is_stray=True) for band in self.bands for cell in band]
        headings = self._headings(self.bands[head])
        rows: list[list[PrintedRow]] = [[] for _ in headings]
        by_row = _cells_by_row(self.bands, headings)
        by_row[head] = headings
        for band, (column, cells) in enumerate(zip(self.columns, by_row, strict=True)):
            for row, cell in zip(rows, cells, strict=True):
                row += (
                    PrintedRow([line], table_column=column.name, holds_headword=band == head) for line in cell
                )
        for row in rows:
            row[0].starts_row = True
        placed = {line.cell for row in rows for line in row}
        others = [*cells_of(self.titles, "text", 0), *(line for band in self.bands for line in band)]
        strays = sorted((cell for cell in others if cell not in placed), key=lambda cell: cell.middle)
        return [*(PrintedRow([cell], is_stray=True) for cell in strays), *chain.from_iterable(rows)]

    def _headings(self, band: Sequence[Cell]) -> list[list[Cell]]:
        """The lines of each headword's cell. A full one goes on, unless the next may start a row."""
        spacing, margin = _spacing(self.bands), right_margin(band)
        fullest = max(self.bands, key=len)
        steps = [below.middle - above.middle for above, below in pairwise(fullest)]
        is_padded = 4 * sum(step > SAME_SPACING * spacing for step in steps) > len(band)
        levels = [line.middle for other in self.bands if other is not band for line in other]
        headings: list[list[Cell]] = []
        for above, line in zip([None, *band], band, strict=False):
            step = line.middle - above.middle if above and headings else math.inf
            is_alone = all(abs(level - line.middle) > SAME_ROW for level in levels)
            is_full = above and margin - above.right < WRAPPED_ROOM and len(above.text) > ALWAYS_FITS
            is_wrapped = is_full and (is_padded or is_alone)
            if CJK not in line.shape:
                if step < 2 * spacing:
                    headings[-1].append(line)
            elif is_wrapped and step < SAME_SPACING * spacing:
                headings[-1].append(line)
            else:
                headings.append([line])
        return headings


def usual_columns(tables: Sequence[PrintedTable]) -> Sequence[TableColumn]:
    """Those of the first page that has a header, or else of a page that has the usual number."""
    usual = mode([len(table.columns) for table in tables] or [0])
    best = max(tables, key=lambda table: (table.has_header, len(table.columns) == usual), default=None)
    return best.columns if best else ()
