"""The rows of a column, which every parser reads."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from idiomkit.ocr.layout.glyphs import Cell, Glyph, Role, copies
from idiomkit.ocr.layout.pieces import SAME_INDENT, Piece, commonest, in_rows
from idiomkit.ocr.scripts import CJK, shape

LONGEST_LINES = 0.03  # the share of a column's lines, such as titles, that may run past its right margin
FLUSH = 0.7  # letter heights of room at most, after a line that reaches that margin
SLACK = 1.2  # letter heights that a space and the error of measuring may take at the end of a line
SPACED = 0.25  # line spacings of extra space, from which a row is set off from the one above
SHORT = 3.0  # letter heights of room after a line that ends its paragraph
SAME_SPACING = 1.12  # lines that stand further apart than this many line spacings are in different cells
WIDEST_SPACING = 3.3  # letter heights; the lines of one cell are closer

Lines = Sequence[Cell]  # of a band or a cell, from the top


@dataclass(eq=False)
class PrintedRow:
    """A line of a column, or of one cell of a table that is read cell by cell."""

    cells: list[Cell]  # from the left: headword, reading and gloss, or the one of running text
    beside: list[Cell] = field(default_factory=list)  # in the other bands
    above: "PrintedRow | None" = None  # in its column
    below: "PrintedRow | None" = None
    drop: float = 0.0  # how much further than usual it stands below the row above, in line spacings
    at_top: bool = False  # of a column of running text
    start_indent: float = 0.0  # from where entries start in its column
    start_odds: float = 0.0  # the log of the odds that it is the row of a headword
    starts_entry: bool = False
    table_column: str = ""  # its name in the table's header, or else its number
    starts_row: bool = False  # of a table
    holds_headword: bool = False  # it is in a table's column of them
    is_stray: bool = False  # it stands above or below a table

    @property
    def cell(self) -> Cell:
        """The first, which in running text is the only one."""
        return self.cells[0]

    @property
    def all_cells(self) -> list[Cell]:
        """From the left."""
        return sorted(self.cells + self.beside, key=lambda cell: cell.band)

    @cached_property
    def head(self) -> Cell | None:
        """The cell in which a headword would stand."""
        return next((cell for cell in self.cells if cell.role in ("text", "headword")), None)

    @cached_property
    def gloss(self) -> Cell | None:
        return next((cell for cell in self.cells if cell.role in ("text", "gloss")), None)

    @property
    def middle(self) -> float:
        return (self.gloss or self.cell).middle

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


def running_rows(column: Sequence[Piece]) -> list[PrintedRow]:
    """A column's lines, each read across its whole width."""
    rows = [PrintedRow([cell]) for cell in cells_of(column, "text", 0)]
    link_rows(rows)
    rows[0].at_top = True
    return rows


def is_full(line: Cell, following: Cell) -> bool:
    """True if the first word of the following line would have found no room on this one."""
    word = re.match(rf"[^\w{CJK}]*{CJK}[^\w{CJK}]?(?:{CJK}[,。])?|[^\s-]*-?", following.shape)
    glyphs = following.glyphs[: max(1, word.end() if word else 1)]
    return line.room < glyphs[-1].right - glyphs[0].left + SLACK


def line_spacing(*bands: Lines) -> float:
    """The distance between the lines of one cell."""
    steps = sorted(below.middle - above.middle for band in bands for above, below in pairwise(band))
    return min(steps[len(steps) // 10], WIDEST_SPACING) if steps else WIDEST_SPACING


def extra_space(above: Cell, below: Cell, spacing: float) -> float:
    """Between two lines, beyond what those of one cell may have."""
    return max(0.0, below.middle - above.middle - SAME_SPACING * spacing)


def right_margin(cells: Iterable[Cell], overrunning: float = LONGEST_LINES) -> float:
    ends = sorted(cell.right - cell.drift for cell in cells)
    return ends[-1 - int(overrunning * len(ends))]


def link_rows(rows: Sequence[PrintedRow]) -> None:
    """Give each row of a column its neighbours, and the extra space above it."""
    # By their feet too, since a row of large type has its middle higher.
    steps = [
        min(below.middle - above.middle, max(2.0, below.cells[0].bottom - above.cells[0].bottom))
        for above, below in pairwise(rows)
    ]
    spacing = max(2.0, sorted(steps)[len(steps) // 3]) if steps else 2.0
    for (above, row), step in zip(pairwise(rows), steps, strict=True):
        above.below, row.above, row.drop = row, above, step / spacing - 1


def _follows_closely(last: Glyph, piece: Piece) -> bool:
    """True within a word that furigana have broken into pieces."""
    return shape(last.char + piece.text[0]) == 2 * CJK and piece.left - last.right < SAME_INDENT


def cells_of(band: Sequence[Piece], role: Role, index: int, overrunning: float = LONGEST_LINES) -> list[Cell]:
    """A band's lines from the top. The share `overrunning` of them may run past its right margin."""
    if not band:
        return []
    cells = []
    for row in in_rows(band):
        glyphs: list[Glyph] = []
        for piece in row:
            last = glyphs[-1] if glyphs else None
            if last and last.char != " " and not (piece.joined or _follows_closely(last, piece)):
                glyphs.append(
                    Glyph(" ", last.right, last.top, piece.left, last.bottom, missed=last.missed_after)
                )
            glyphs += copies(piece.glyphs)
        cells.append(Cell(glyphs[: len(glyphs) - (glyphs[-1].char == " ")], role, index, drift=row[0].drift))
    margin = commonest([cell.left - cell.drift for cell in cells])
    edge = right_margin(cells, overrunning)
    justified = sum(edge - cell.right + cell.drift < FLUSH for cell in cells) > len(cells) / 2
    for cell in cells:
        cell.indent, cell.room = cell.left - cell.drift - margin, edge - cell.right + cell.drift
        cell.justified = justified
    return cells
