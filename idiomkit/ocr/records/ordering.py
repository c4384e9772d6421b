"""Putting a book's pages into reading order, under one view of its layout."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mode
from typing import NamedTuple

from idiomkit.ocr.entries.proofed import Pages
from idiomkit.ocr.layout.furniture import body_and_margins, find_furniture
from idiomkit.ocr.layout.pieces import Piece
from idiomkit.ocr.layout.rows import columns_of, place_cells
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.records.lines import TextLine, running_lines
from idiomkit.ocr.records.tables import PrintedTable, TableColumn


class LayoutGuess(NamedTuple):
    is_table: bool
    columns: int | None = None  # of print; None to find them on each page


def _usual_columns(tables: Sequence[PrintedTable]) -> Sequence[TableColumn]:
    """Those of the first page that has a header, or else of a page that has the usual number."""
    usual = mode([len(table.columns) for table in tables] or [0])
    best = max(tables, key=lambda table: (table.has_header, len(table.columns) == usual), default=None)
    return best.columns if best else ()


class Ordering:
    def __init__(self, sample: Pages, language: str, overrides: Overrides, view: LayoutGuess) -> None:
        self._language, self.is_table = language, view.is_table
        self._overrides = replace(overrides, columns=overrides.columns or (1 if view.columns == 1 else None))
        self.headword_column = ""  # of a table, where a person has shown it
        pages = [page for _, page in sample]
        self._furniture = (
            set() if view.is_table else find_furniture(pages, language)
        )  # a table's header recurs too
        divided = [body_and_margins(page, language, self._furniture) for page in pages]
        self.columns = view.columns or 1
        parts = [(self._columns(body), margins) for body, margins in divided]
        self.columns = max(self.columns, mode([len(own) for own, _ in parts if own] or [1]))
        tables = [PrintedTable(part, top, ()) for own, top in parts for part in own] if view.is_table else []
        self._table_columns = _usual_columns(tables)
        self.has_header = any(table.has_header for table in tables)

    def hold_to_usual_columns(self) -> None:
        """Divide no page of a book in one column, though the few lines of its last may seem to have two."""
        if self.columns == 1:
            self._overrides = replace(self._overrides, columns=1)

    def _columns(self, body: list[Piece]) -> list[list[Piece]]:
        return columns_of(body, self._overrides, self.columns)

    def lines(self, number: int, page: Page) -> list[TextLine]:
        body, margins = body_and_margins(page, self._language, self._furniture)
        parts, lines = self._columns(body), []
        for column, part in enumerate(parts):
            if self.is_table:
                table = PrintedTable(part, margins if len(parts) == 1 else (), self._table_columns)
                own = table.lines(self.headword_column)
            else:
                own = running_lines(part)
            place_cells((line.cell for line in own), page, number, column)
            for line in own:
                line.cell.body_indent = line.cell.indent  # fields have indents of their own
            lines += own
        return lines
