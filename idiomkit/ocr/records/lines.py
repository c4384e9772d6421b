"""A page's lines in reading order, with nothing decided about what they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.layout.pieces import Piece
from idiomkit.ocr.layout.rows import PrintedRow, cells_of, link_rows

LONGEST_LINES = 0.03  # the share of a column's lines, such as titles, that may run past its right margin


@dataclass(eq=False)
class TextLine:
    """A line of a column, or of one of a table's cells."""

    cell: Cell
    room: float  # to the right margin, in letter heights
    drop: float = 0.0  # the extra space above it, in line spacings
    at_top: bool = False  # of its column
    table_column: str = ""  # its name in the header, or else its number
    starts_row: bool = False  # of a table
    holds_headword: bool = False  # it is in a table's column of them
    is_stray: bool = False  # it stands above or below a table


def right_margin(cells: Iterable[Cell]) -> float:
    ends = sorted(cell.right - cell.drift for cell in cells)
    return ends[-1 - int(LONGEST_LINES * len(ends))]


def running_lines(column: Sequence[Piece]) -> list[TextLine]:
    """A column's lines, each read across its whole width."""
    rows = [PrintedRow([cell]) for cell in cells_of(column, "text", 0)]
    link_rows(rows)
    margin = right_margin(row.cells[0] for row in rows)
    return [
        TextLine(row.cells[0], margin - row.cells[0].right + row.cells[0].drift, row.drop, row.above is None)
        for row in rows
    ]
