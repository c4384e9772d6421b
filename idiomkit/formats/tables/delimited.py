"""CSV and TSV, THUOCL's list among them."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from idiomkit.dataset.storage.files import replacing
from idiomkit.formats.cells.markup import plain_text
from idiomkit.formats.columns.exported import is_export
from idiomkit.formats.columns.header import SEARCH_ROWS
from idiomkit.formats.columns.names import role_of
from idiomkit.formats.columns.rows import MAX_COLUMNS, Grid
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.spreadsheets import from_spreadsheet_text, spreadsheet_text
from idiomkit.formats.table_rows import COLUMNS
from idiomkit.formats.tables.headings import headed_grid
from idiomkit.formats.tables.quoting import delimited_rows
from idiomkit.formats.tables.typed import typed_grid
from idiomkit.formats.vetting import bare_form
from idiomkit.languages.script import has_cjk

_SEPARATORS = "\t,;|"
_CHARS_JUDGED, _ROWS_JUDGED = 100_000, 200


def _parse(text: str, separator: str, *, strict: bool, exact: bool = False) -> Grid:
    """A row that cannot be read is refused, and reading goes on from its second line."""
    grid = Grid([])
    for row in delimited_rows(io.StringIO(text, newline=""), separator, strict=strict, exact=exact):
        place = f"row {row.line}"
        if row.fault:
            grid.refused.append((place, f"it cannot be read ({row.fault}); look for a stray quote"))
        else:
            grid.rows.append((place, row.cells))
    return grid


def _head(text: str, separator: str) -> list[list[str]]:
    rows = _parse(text[:_CHARS_JUDGED], separator, strict=False).rows[:_ROWS_JUDGED]
    return [[cell.strip() for cell in cells[:MAX_COLUMNS]] for _, cells in rows if any(cells)]


def _fit(rows: list[list[str]], separator: str) -> int:
    """How many of the first rows a separator divides into a clean idiom and something else."""
    score = 0
    for cells in rows:
        if len(cells) < 2:
            continue
        if sum(role_of(cell) is not None for cell in cells) > 1:  # a header counts as five rows
            score += 5
        has_idiom = any(bare_form(text) for text in map(plain_text, cells) if not re.search("[\t|;]", text))
        # One comma between two runs of Chinese may be the idiom's own.
        own_comma = separator == "," and len(cells) == 2 and all(map(has_cjk, cells))
        if has_idiom and not own_comma:
            score += 1
    return score


def _are_definitions(rows: list[list[str]]) -> bool:
    """True for idioms with Chinese beside them, unlike the two halves of sayings, which are alike."""
    defined = all(bare_form(cells[0]) and all(map(has_cjk, cells)) for cells in rows)
    return defined and any(len(cells[0]) != len(cells[1]) for cells in rows)


def _separator(file: SourceFile, text: str) -> str | None:
    """The one that best sets the idioms apart, or that nearly every row has. A typed list has none."""
    heads = {separator: _head(text, separator) for separator in _SEPARATORS}
    fits = {separator: _fit(rows, separator) for separator, rows in heads.items()}
    best = max(fits, key=fits.__getitem__)
    # A plain list has a saying with two commas now and then.
    only_cjk = all(has_cjk(cell) for cells in heads[best] for cell in cells)
    if fits[best] and not (best == "," and only_cjk and 2 * fits[best] < len(heads[best])):
        return best
    for separator in "\t,;":
        divided = [cells for cells in heads[separator] if len(cells) > 1]
        expected = separator == "\t" or file.name.suffix.lower() == ".csv"
        if len(divided) > 0.9 * len(heads[separator]) and (expected or _are_definitions(divided)):
            return separator
    return None


def separated(text: str, separator: str, *, exact: bool = False) -> Grid:
    grid = _parse(text, separator, strict=True, exact=exact)
    if grid.refused and separator == "\t":  # most programs write tabs with no quoting
        numbered = enumerate(io.StringIO(text, newline=None), 1)
        return Grid([(f"row {number}", line.rstrip("\n").split("\t")) for number, line in numbered])
    return grid


def grids(file: SourceFile) -> list[Grid]:
    text = re.sub(r'\A"?sep=.?"?(?=[\r\n])', "", file.text)  # Excel's hint; the content says the same
    if headed := headed_grid(file):
        return [headed]
    if (separator := _separator(file, text)) is None:
        return [typed_grid(file)]
    if not any(map(is_export, _head(text, separator)[:SEARCH_ROWS])):
        return [separated(text, separator)]
    # An export's cell may start with a space, unless a program has put one after every separator.
    padded = f"{separator} idiom" in text[:_CHARS_JUDGED].partition("role")[0].lower()
    grid = separated(text, separator, exact=not padded)
    grid.rows = [(place, [*map(from_spreadsheet_text, cells)]) for place, cells in grid.rows]
    return [grid]


def write_rows(columns: Iterable[str], rows: Iterable[Iterable[object]], path: Path, separator: str) -> None:
    # The byte order mark is how Excel knows UTF-8.
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(columns)
        for row in rows:
            writer.writerow([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row])


def write_csv(excerpt: Excerpt, path: Path) -> None:
    write_rows(COLUMNS, (vars(line).values() for line in excerpt.lines()), path, ",")


def write_tsv(excerpt: Excerpt, path: Path) -> None:
    write_rows(COLUMNS, (vars(line).values() for line in excerpt.lines()), path, "\t")
