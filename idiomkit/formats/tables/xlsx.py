"""Excel workbooks."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from idiomkit.dataset.storage.files import replacing, write_file
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.columns.rows import MAX_COLUMNS, Grid
from idiomkit.formats.columns.wanted_sheet import WANTED
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.table_rows import COLUMNS
from idiomkit.formats.tables.delimited import write_rows

_MAX_ROWS, _MAX_CELL_CHARS = 1_048_576, 32_767  # Excel's own limits
_WIDTHS = {"idiom": 20, WANTED: 20, "hint": 24, "translation": 55, "cleaned": 55, "source": 16}
_WIDTHS |= dict.fromkeys(("old", "new", "reason"), 45)
_MAX_AREA = 30_000_000  # cells from a sheet's first to its last, each of which takes memory, filled or not
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>""")  # <c r="B12" t="s">
# <c r="B2"><f>UPPER(A2)</f><v/></c>, which would read as an empty cell
_FORMULA_WITHOUT_VALUE = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_NOT_IN_CELL = re.compile(r"[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")  # the _ of _x000D_
_END_OF_ROWS = b"</sheetData>"
_FORMULA_STARTS = ("=", "+", "-", "@")


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _cells(values: Sequence[object]) -> list[str]:
    """Of the cells past the limit only the last is kept, so that the row is refused."""
    cells = [value if isinstance(value, str) else _text(value) for value in values]
    while not cells[-1]:
        cells.pop()
    return cells[:MAX_COLUMNS] + cells[MAX_COLUMNS:][-1:]


def _refuse_unreadable(file: SourceFile) -> None:
    archive = file.open_archive()
    for sheet in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
        if not (cells := _FILLED_CELL.findall(sheet)):
            continue
        if b"<f>" in sheet and (formula := _FORMULA_WITHOUT_VALUE.search(sheet)):
            raise InputError(
                f"{file.path} has a formula in {formula[1].decode()} that was never worked out. "
                "Open it in a spreadsheet, and save it again."
            )
        last_column = max({column for column, _ in cells}, key=lambda letters: (len(letters), letters))
        corner = (last_column + cells[-1][1]).decode()
        bottom, right = xl_cell_to_rowcol(corner)
        if (bottom + 1) * (right + 1) > _MAX_AREA:
            raise InputError(f"{file.path} has a sheet that reaches to {corner}. Delete its stray cells.")


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    """Those that hold anything, by number. A cell that is merged downwards is in each row that it spans."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if any(row) and column < len(row):
                row[column] = rows[top][column]
    return ((number, _cells(row)) for number, row in enumerate(rows, 1) if any(row))


def grids(file: SourceFile) -> list[Grid]:
    """Every visible sheet."""
    found = []
    with file.damage_named("XLSX workbook"):
        _refuse_unreadable(file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        for name in (each.name for each in sheets if each.visible == SheetVisibleEnum.Visible):
            prefix = f"sheet {name} " if len(sheets) > 1 else ""
            rows = _rows(book.get_sheet_by_name(name, load_merged_cells=True))
            placed = ((f"{prefix}row {number}", cells) for number, cells in rows)
            found.append(Grid(list(placed), title=f'the sheet "{name}"'))
    return found


def write(excerpt: Excerpt, path: Path) -> None:
    write_workbook(COLUMNS, (vars(line).values() for line in excerpt.lines()), path)


@contextmanager
def new_workbook(path: Path) -> Iterator[Workbook]:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        yield book
    write_file(path, content.getvalue())


def add_sheet(
    book: Workbook, name: str, columns: Sequence[str], rows: Iterable[Iterable[object]], **look: object
) -> Worksheet:
    """Text stays text, even where it looks like a formula, and also after somebody edits its cell."""
    sheet = book.add_worksheet(name)
    plain, quoted = book.add_format(look), book.add_format(look | {"quote_prefix": True})
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, columns, book.add_format(look | {"bold": True}))
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            if isinstance(value, int | float):
                sheet.write_number(number, column, value)
            elif isinstance(value, str) and value:
                style = quoted if value.startswith(_FORMULA_STARTS) else plain
                sheet.write_string(number, column, value, style)
    return sheet


def _row_xml(number: int, row: Iterable[object], letters: Sequence[str], quoted_style: int) -> bytes:
    cells = []
    for letter, value in zip(letters, row, strict=True):
        if value and isinstance(value, str):
            style = quoted_style if value.startswith(_FORMULA_STARTS) else 0
            text = f'<t xml:space="preserve">{_NOT_IN_CELL.sub(_coded, value[:_MAX_CELL_CHARS])}</t>'
            cells.append(f'<c r="{letter}{number}" s="{style}" t="inlineStr"><is>{text}</is></c>')
        elif isinstance(value, int | float):
            cells.append(f'<c r="{letter}{number}"><v>{value}</v></c>')
    return f'<row r="{number}">{"".join(cells)}</row>'.encode()


def _coded(match: re.Match[str]) -> str:
    return escape(match[0]) if match[0] in "&<>" else f"_x{ord(match[0]):04X}_"


def write_workbook(columns: Sequence[str], rows: Iterable[Iterable[object]], path: Path) -> None:
    """XlsxWriter makes all but the rows, for which it would take five times as long."""
    frame, letters = io.BytesIO(), [xl_col_to_name(number) for number in range(len(columns))]
    with Workbook(frame, {"in_memory": True}) as book:
        sheet = add_sheet(book, "idioms", columns, ())
        quoted_style = book.add_format({"quote_prefix": True})._get_xf_index()
        for number, name in enumerate(columns):
            sheet.set_column(number, number, _WIDTHS.get(name))
        body = [_row_xml(number, row, letters, quoted_style) for number, row in enumerate(rows, 2)]
        if len(body) >= _MAX_ROWS:
            raise InputError(
                f"{len(body):,} rows do not fit in a sheet. Export csv, or one --language at a time."
            )
        sheet.dim_rowmax = len(body)
    all_rows = b"".join([*body, _END_OF_ROWS])
    with replacing(path) as temporary, ZipFile(frame) as parts, ZipFile(temporary, "w") as whole:
        for part in parts.infolist():
            whole.writestr(part, parts.read(part).replace(_END_OF_ROWS, all_rows), compresslevel=1)


def write_table(columns: Sequence[str], rows: Iterable[Iterable[object]], path: Path) -> None:
    """In the format that the path's ending names. Plain text has tabs."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook(columns, rows, path)
    elif suffix in (".csv", ".tsv", ".txt"):
        write_rows(columns, rows, path, "," if suffix == ".csv" else "\t")
    else:
        raise UsageError(f"{path} names no kind of sheet. End it in .xlsx, .csv, .tsv or .txt.")
