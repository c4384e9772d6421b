"""Reading a list or a table, which needs no dataset."""

import os
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from idiomkit.errors import InputError
from idiomkit.formats.cells.glosses import add_detail
from idiomkit.formats.cells.markup import PART
from idiomkit.formats.columns.exported import is_export
from idiomkit.formats.columns.header import SEARCH_ROWS
from idiomkit.formats.columns.rows import Grid, read_tables, too_many_cells
from idiomkit.formats.detect import detect_format
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.registry import READERS, TABLES, load
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.spreadsheets import from_spreadsheet_text
from idiomkit.formats.vetting import refusal, tidy_item


def _share_details(items: Sequence[Item]) -> None:
    """Rows that repeat an idiom make one entry, whose note, say, is that of them all."""
    first_rows: dict[tuple[object, ...], Item] = {}
    entries = [
        first_rows.setdefault((item.language, item.form, item.source, item.key, item.target), item)
        for item in items
    ]
    for role in ("literal", "note", "citation"):
        repeats = [pair for pair in zip(entries, items, strict=True) if getattr(pair[1], role)]
        for first, item in repeats:
            add_detail(first, role, getattr(item, role))
        for first, item in repeats:
            setattr(item, role, getattr(first, role))


def read_listing(file: SourceFile) -> Listing:
    """The file's items that can be stored, tidied, with the reason for each row that cannot."""
    read = load(TABLES | READERS, format := detect_format(file))
    listing: Listing = read_tables(read(file), file) if format in TABLES else read(file)
    listing.format = format
    accepted = []
    for item in listing.items:
        if file.only_existing and not file.known.find(item.language, item.form):
            listing.skipped.add(item.place)
            continue
        if file.engine and item.translations:
            item.machine[file.engine], item.translations = item.translations, ()
        warnings = tidy_item(item)
        if reason := refusal(item):
            listing.refused.append((item.place, reason))
        else:
            accepted.append(item)
            listing.warnings += ((item.place, warning) for warning in warnings)
    if format in TABLES:
        _share_details(accepted)
    listing.items, listing.warnings = accepted, list(dict.fromkeys(listing.warnings))
    listing.refused = refused = sorted(set(listing.refused), key=lambda row: (len(row[0]), row))
    advice = "Check the file, or name its --format, --idiom-column, --language or --encoding."
    if not accepted and not listing.skipped:
        cause = "{}: {}".format(*refused[0]) if refused else "no row is filled in"
        raise InputError(f"{file.path} has no idiom that can be imported ({cause}). {advice}")
    if len(refused) > len(accepted) + len(listing.skipped):
        raise InputError(
            f"{file.path} seems misread: {len(refused):,} of its {len(refused) + len(accepted):,} rows "
            f"would be refused ({refused[0][0]}: {refused[0][1]}). {advice}"
        )
    return listing


def read_items(path: str | os.PathLike[str], language: str | None = None) -> list[Item]:
    """The items that importing the file would store."""
    return read_listing(SourceFile(Path(path), language)).items


def read_grids(file: SourceFile) -> tuple[str, list[Grid]]:
    """A file's format and its tables, of which every row must be readable."""
    if (format := detect_format(file)) not in TABLES:
        raise InputError(f"{file.path} is no table with a header. Save it as CSV, XLSX or JSON.")
    grids = load(TABLES, format)(file)
    for place, reason in (refused for grid in grids for refused in grid.refused):
        raise InputError(f"{file.path} {place}: {reason}.")
    return format, grids


def read_records(file: SourceFile) -> list[tuple[str, dict[str, str]]]:
    """The rows of a table, each with its place in the file and its cells by lower-cased header name.

    A cell that holds a list has one member a line.
    """
    format, grids = read_grids(file)
    records = []
    for grid in grids:
        rows = [(place, cells) for place, cells in grid.rows if any(cell.strip() for cell in cells)]
        if grid.names is None and rows:
            widths = [sum(map(bool, cells)) for _, cells in rows[:SEARCH_ROWS]]
            start = next(
                row for row, width in enumerate(widths) if 2 * width > max(widths) or is_export(rows[row][1])
            )
            grid.names, rows = list(rows[start][1]), rows[start + 1 :]
        names = [name.strip().lower() for name in grid.names or ()]
        is_typed = format in ("csv", "tsv", "list")
        escaped = is_typed and not is_export(names)  # an export's is undone already
        for place, cells in rows:
            if is_typed and any(cells[len(names) :]):
                raise InputError(f"{file.path} {place}: {too_many_cells(cells, len(names))}.")
            texts = [from_spreadsheet_text(cell) if escaped else cell.replace(PART, "\n") for cell in cells]
            records.append((place, dict(zip_longest(names, texts[: len(names)], fillvalue=""))))
    return records
