"""The tables of a web page."""

from html import escape
from typing import Any

import lxml.html

from idiomkit.errors import InputError
from idiomkit.formats.cells.markup import PART
from idiomkit.formats.columns.rows import MAX_COLUMNS, Grid
from idiomkit.formats.source_file import SourceFile

_UNSEEN = "//script | //style | //rp | //sup[contains(@class, 'reference')]"
_AROUND = {"br": ("", "\n"), "rt": ("[", "]"), **dict.fromkeys(["p", "div", "li", "dd", "dt"], (PART, PART))}


def _text(element: Any) -> str:
    """The breaks in a page's source are only spaces."""
    before, after = _AROUND.get(element.tag, ("", ""))
    own = element.text if isinstance(element.tag, str) else ""  # a comment's is no text
    inner = (_text(each) + (each.tail or "").replace("\n", " ") for each in element)
    return before + (own or "").replace("\n", " ") + "".join(inner) + after


def _cell(element: Any) -> str:
    """Escaped, since any table's cells may hold markup."""
    return escape(PART.join(part for part in _text(element).split(PART) if part.strip()), quote=False)


def _span(cell: Any, name: str) -> int:
    given = cell.get(name, "").strip()[:4]
    return max(1, int(given)) if given.isdecimal() else 1


def _rows(table: Any) -> list[list[str]]:
    """A cell that spans rows is repeated in each, and one that spans columns stands in its first."""
    rows = table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")
    placed: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.xpath("td | th")[:MAX_COLUMNS]:
            while column in placed[number]:
                column += 1
            covered = dict.fromkeys(range(column, min(column + _span(cell, "colspan"), MAX_COLUMNS)), "")
            covered[column] = _cell(cell)
            for below in placed[number : number + _span(cell, "rowspan")]:
                below.update(covered)
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in placed]


def grids(file: SourceFile) -> list[Grid]:
    """A table that holds others only lays out the page."""
    with file.damage_named("web page"):
        page = lxml.html.document_fromstring(file.text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    for element in page.xpath(_UNSEEN):
        element.drop_tree()
    found = []
    for number, table in enumerate(page.xpath("//table[not(.//table)]"), 1):
        rows = ((f"table {number} row {row}", cells) for row, cells in enumerate(_rows(table), 1))
        found.append(Grid(list(rows), title=f"table {number}"))
    if not found:
        raise InputError(f"{file.path} is a web page with no table. Copy its list into a text file.")
    return found
