"""A table's lines in reading order: row by row, and each wrapped cell whole."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median, mode

from idiomkit.formats.columns.names import read_name, role_of
from idiomkit.ocr.layout.columns import CROSSING, divided
from idiomkit.ocr.layout.pieces import Piece, gutters, in_rows
from idiomkit.ocr.layout.rows import PrintedRow, cells_of, is_full
from idiomkit.ocr.layout.table_heads import headword_band
from idiomkit.ocr.layout.table_rows import number_rows
from idiomkit.ocr.scripts import CJK

HEADER_ROWS = 6  # a header is among this many at the top
LONGEST_NAME = 24  # characters in a header's cell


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


class PrintedTable:
    """The bands of a column of print. `known` are the columns that other pages of the book have."""

    def __init__(self, pieces: Sequence[Piece], above: Sequence[Piece], known: Sequence[TableColumn]) -> None:
        """`above` is what was taken for a running header, and may be the table's."""
        cuts = [gutter.cut for gutter in gutters(pieces, CROSSING)]
        left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
        rows = in_rows([*(piece for piece in above if piece.left < right and piece.right > left), *pieces])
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

    def _headword_band(self, named: str) -> int | None:
        """The one that is `named`, or named for idioms, or else the first that is full of them."""
        filled = [at for at, band in enumerate(self.bands) if any(CJK in line.shape for line in band)]
        roles = {at: read_name(self.columns[at].name).role for at in filled}
        possible = (
            [at for at in filled if self.columns[at].name == named]
            or [at for at in filled if roles[at] == "idiom"]
            or [at for at in filled if roles[at] is None]
            or filled
        )
        best = headword_band([self.bands[at] for at in possible])
        return None if best is None else possible[best]

    def rows(self, language: str, headword_column: str = "") -> list[PrintedRow]:
        """Its lines row by row and cell by cell, after those that are in no row."""
        head = self._headword_band(headword_column)
        if head is None or len(self.bands) < 2:
            return [PrintedRow([cell], is_stray=True) for band in self.bands for cell in band]
        number_rows(self.bands, head, language)
        rows: dict[int, list[PrintedRow]] = defaultdict(list)
        strays = [PrintedRow([cell], is_stray=True) for cell in cells_of(self.titles, "text", 0)]
        for column, band in zip(self.columns, self.bands, strict=True):
            for line in band:
                own = PrintedRow([line], table_column=column.name, is_stray=line.table_row is None)
                if line.table_row is None:
                    strays.append(own)
                    continue
                own.starts_row = not rows[line.table_row]
                own.holds_headword = column.name == self.columns[head].name and not line.is_second_name
                rows[line.table_row].append(own)
        strays.sort(key=lambda stray: stray.middle)
        return [*strays, *(line for number in sorted(rows) for line in rows[number])]


def continued(last_row: Sequence[PrintedRow], next_page: Sequence[PrintedRow]) -> list[PrintedRow]:
    """The lines of both. Those above the page's first row go into the cells that broke off before."""
    top = next((line.middle for line in next_page if line.starts_row), 0.0)
    row, rest = list(last_row), []
    for line in next_page:
        end = None
        if line.is_stray and line.middle < top:
            cell = (each for each in reversed(row) if each.table_column == line.table_column)
            end = next(cell, None)
        if end and not end.is_stray and is_full(end.cell, line.cell):
            row.insert(row.index(end) + 1, replace(line, is_stray=False, holds_headword=end.holds_headword))
        else:
            rest.append(line)
    return [*row, *rest]


def usual_columns(tables: Sequence[PrintedTable]) -> Sequence[TableColumn]:
    """Those of the first page that has a header, or else of a page that has the usual number."""
    usual = mode([len(table.columns) for table in tables] or [0])
    best = max(tables, key=lambda table: (table.has_header, len(table.columns) == usual), default=None)
    return best.columns if best else ()
