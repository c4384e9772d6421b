"""JSON Lines and plain JSON: records with any of the column names that tables may have."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from idiomkit.dataset.storage.files import replacing
from idiomkit.errors import InputError
from idiomkit.formats.cells.markup import PART
from idiomkit.formats.columns.content import looks_like_idiom
from idiomkit.formats.columns.names import read_name, role_of
from idiomkit.formats.columns.rows import MAX_COLUMNS, Grid, PlacedRow
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.source_file import SourceFile

Placed = tuple[str, Any]

_ABOUT_THE_FILE = {"meta", "metadata", "_meta", "info"}


def _cell(value: Any) -> str:
    """A value as one cell, in which a list's members stay apart."""
    if isinstance(value, dict | list):
        return PART.join(map(_cell, value.values() if isinstance(value, dict) else value))
    return "" if value is None else str(value)


def _fields(value: Any, name: str = "") -> dict[str, str]:
    """A record's cells by name. What is nested has a name such as "examples.en"."""
    if isinstance(value, dict):
        prefix = f"{name}." if name else ""
        nested = (
            _fields(part, name if key == "text" and name else prefix + key.strip().lower())
            for key, part in value.items()
        )
        return {key: cell for fields in nested for key, cell in fields.items()}
    if isinstance(value, list) and any(isinstance(part, dict) for part in value):
        members = [_fields(part, name) for part in value]
        names = list(dict.fromkeys(key for fields in members for key in fields))[: MAX_COLUMNS + 1]
        return {key: PART.join(fields.get(key, "") for fields in members) for key in names}
    return {name: _cell(value)}


def _has_idiom(value: Any) -> bool:
    """True for an idiom, or for a record or a row with one among its own texts."""
    if isinstance(value, dict):
        value = list(value.values())
    texts = value if isinstance(value, list) else [value]
    return any(isinstance(text, str) and looks_like_idiom(text) for text in texts)


def _is_group(value: dict[str, Any]) -> bool:
    """True for an object that only holds records, perhaps with a title, unlike one about one idiom."""
    headwords = (part for key, part in value.items() if read_name(key).role == "idiom")
    if any(isinstance(part, str) and _has_idiom(part) for part in headwords):
        return False
    held = {key: part for key, part in value.items() if isinstance(part, dict | list) and part}
    lists = [part for key, part in held.items() if isinstance(part, list) and role_of(key) in (None, "idiom")]
    is_translated = any(role_of(key) in ("translation", "explanation") for key in value)
    for first, *_ in lists:
        if _has_idiom(first) and (isinstance(first, dict) or not is_translated):
            return True
    return any(not role_of(key) for key in held) and not _has_idiom(value)


def _is_keyed_by_idiom(value: dict[str, Any]) -> bool:
    """True for {"idiom": what is known of it, ...}, and false for {"category": its idioms, ...}."""
    keys = list(islice(value, 200))
    idioms = [key for key in keys if looks_like_idiom(key) and not role_of(key)]
    groups = [key for key in idioms if isinstance(value[key], list) and any(map(_has_idiom, value[key][:1]))]
    typical = sum(len(key) == 4 for key in idioms) > max(0.8 * len(idioms), 10)
    return 2 * len(idioms) > len(keys) and (typical or 2 * len(groups) < len(idioms))


def _as_columns(value: dict[str, Any]) -> list[Any] | None:
    """The records of a table that is saved column by column, or as its names and rows, as pandas does."""
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = [str(name) for name in value["columns"]]
        return [dict(zip(names, row, strict=False)) for row in value["data"] if isinstance(row, list)]
    columns = [list(part.values()) if isinstance(part, dict) else part for part in value.values()]
    are_alike = all(isinstance(part, list) and len(part) == len(columns[0]) for part in columns)
    if len(columns) < 2 or not are_alike:
        return None
    of_idioms = (part for key, part in zip(value, columns, strict=True) if role_of(key) == "idiom")
    if any(all(isinstance(cell, str) for cell in part) for part in of_idioms):
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return None


def _records(value: Any, place: str) -> Iterator[Placed]:
    """The records in a value, however they are keyed, grouped or wrapped."""
    if not isinstance(value, dict):
        yield place, value
    elif (rows := _as_columns(value)) is not None:
        yield from ((f"item {number}", row) for number, row in enumerate(rows, 1))
    elif _is_keyed_by_idiom(value):
        for number, (key, part) in enumerate(value.items(), 1):
            name = "frequency" if isinstance(part, int | str) and str(part).isdecimal() else "value"
            fields = part if isinstance(part, dict) else {name: part}
            yield f"item {number}", {"idiom": key} | fields
    elif _is_group(value):
        for key, part in value.items():
            inner = f'{place} "{key[:40]}"'.removeprefix("item 1 ")
            if isinstance(part, dict) and key.lower() not in _ABOUT_THE_FILE:
                yield from _records(part, inner)
            for number, member in enumerate(part if isinstance(part, list) else (), 1):
                yield from _records(member, f"{inner} item {number}")
    elif 2 * sum(_has_idiom(part) and not role_of(key) for key, part in value.items()) > len(value) + 1:
        yield from ((f'"{key[:40]}"', [key, part]) for key, part in value.items())  # keyed by id or meaning
    else:
        yield place, value


def grids_of(values: list[Placed], file: SourceFile) -> list[Grid]:
    """The one table of a document's values, whatever its syntax."""
    placed = values
    if len(values) == 1 or any(isinstance(value, dict) and _is_group(value) for _, value in values[:1]):
        placed = [record for place, value in values for record in _records(value, place)]
    records = [(place, _fields(value)) for place, value in placed if isinstance(value, dict)]
    others = [(place, value) for place, value in placed if not isinstance(value, dict)]
    if len(others) > len(records):
        rows = ((place, value if isinstance(value, list) else [value]) for place, value in placed)
        return [Grid([(place, [*map(_cell, row)]) for place, row in rows])]
    if others and len(values) > 1:
        place = others[0][0]
        raise InputError(f'{file.path} {place} is not a record like the others: {{"idiom": ...}}. Mend it.')
    names = list(dict.fromkeys(name for _, fields in records for name in fields))
    if len(names) > MAX_COLUMNS:
        raise InputError(
            f"{file.path} is past the limit of {MAX_COLUMNS} field names. Give all records the same."
        )
    notes = [f"Passed over {len(others):,} values beside the records."] if others else []
    table: list[PlacedRow] = [(place, [fields.get(name, "") for name in names]) for place, fields in records]
    return [Grid(table, names, notes=notes)]


def grids(file: SourceFile) -> list[Grid]:
    return grids_of(file.json_records, file)


def write_records(records: Iterable[Mapping[str, object]], path: Path) -> bool:
    """False if there were none."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(encode(record) + "\n" for record in records)
        return file.tell() > 0


def write(excerpt: Excerpt, path: Path) -> None:
    write_records(map(vars, excerpt.lines()), path)
