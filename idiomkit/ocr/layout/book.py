"""The one model of a book's pages: running headers set aside, and the rest as columns of rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Literal

from idiomkit.ocr.layout.bands import banded_rows
from idiomkit.ocr.layout.columns import are_columns, find_columns
from idiomkit.ocr.layout.glyphs import Cell, copies
from idiomkit.ocr.layout.page import PrintedPage, find_furniture
from idiomkit.ocr.layout.pieces import Piece, upright
from idiomkit.ocr.layout.rows import PrintedRow, running_rows
from idiomkit.ocr.layout.tables import PrintedTable, usual_columns
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.readers.lines import Page

# A column is read in whole lines, in lines that are divided into bands, or as a table cell by cell.
Flow = Literal["lines", "bands", "cells"]
Pages = Iterable[PrintedPage]
Sample = Sequence[PrintedPage]  # from which a book's conventions are learnt


@dataclass
class Spread:
    """A page's rows, column by column, and what stands outside them."""

    number: int
    columns: list[list[PrintedRow]]
    margins: list[Cell]

    @property
    def rows(self) -> list[PrintedRow]:
        return [row for column in self.columns for row in column]


class BookLayout:
    """What a sample shows of all pages: their furniture, their number of columns, and a table's header.

    A page has `likely_columns` if it has the gutters for them. Otherwise the sample says what is usual.
    """

    def __init__(
        self,
        sample: Sample,
        language: str,
        overrides: Overrides,
        flow: Flow = "bands",
        likely_columns: int = 1,
    ) -> None:
        self._language, self._overrides, self._flow = language, overrides, flow
        self.headword_column = ""  # of a table, where a person has shown it
        self._furniture = find_furniture(sample)
        self.columns = overrides.columns or likely_columns
        divided = [self._divided(page) for page in sample]
        self.column_sizes = tuple(len(part) for parts, _ in divided for part in parts)  # in pieces
        self.columns = max(self.columns, mode([len(parts) for parts, _ in divided if parts] or [1]))
        tables = []
        if flow == "cells":
            tables = [PrintedTable(part, margins, ()) for parts, margins in divided for part in parts]
        self._table_columns = usual_columns(tables)
        self.has_header = any(table.has_header for table in tables)

    def _divided(self, page: PrintedPage) -> tuple[list[list[Piece]], list[Piece]]:
        """The pieces of each column, and those of the margins."""
        body, margins = page.body_and_margins(self._furniture)
        upright(body)
        parts = find_columns(body, self._overrides.columns, self.columns)
        if self._overrides.layout == "table" and len(parts) > 1 and not are_columns(parts):
            parts = [body]  # the user counted the columns of the table
        parts = [part for part in parts if part]
        for part in parts:
            upright(part)
        return parts, margins

    def _rows(self, column: list[Piece], above: Sequence[Piece]) -> list[PrintedRow]:
        if self._flow == "bands":
            return banded_rows(column, self._language, self._overrides.layout)
        if self._flow == "cells":
            return PrintedTable(column, above, self._table_columns).rows(self._language, self.headword_column)
        return running_rows(column)

    def spread(self, page: PrintedPage) -> Spread:
        parts, margins = self._divided(page)
        columns = [self._rows(part, margins) for part in parts]
        spread = Spread(page.number, columns, [Cell(copies(piece.glyphs)) for piece in margins])
        _place(spread.margins, page, 0)
        for column, rows in enumerate(columns):
            _place((cell for row in rows for cell in row.all_cells), page, column)
        return spread


def _place(cells: Iterable[Cell], page: PrintedPage, column: int) -> None:
    for cell in cells:
        cell.page, cell.column, cell.size, cell.exact = page.number, column, page.size, page.exact


def arrange(page: Page, number: int, language: str, overrides: Overrides) -> Spread:
    """A page by itself, as if it were the whole book."""
    printed = PrintedPage(number, page, language)
    return BookLayout([printed], language, overrides).spread(printed)
