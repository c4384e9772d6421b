"""Where in a corpus's line the sentence and its translation stand."""

import json
from typing import IO, Any, NamedTuple

from idiomkit.errors import InputError, UsageError


class Layout(NamedTuple):
    """A whole line, a column of tab-separated text (from 0), or a dotted field of JSON Lines."""

    column: int | None = None
    field: str | None = None

    def pick(self, line: bytes) -> bytes | None:
        """That part of the line, or None where the line lacks it."""
        if self.column is not None:
            cells = line.split(b"\t", self.column + 1)
            return cells[self.column] if self.column < len(cells) else None
        if self.field is None:
            return line
        try:
            value: Any = json.loads(line.decode("utf-8-sig", "replace"))
            path = [self.field] if self.field in value else self.field.split(".")
            for key in path:
                value = value[key]
        except (ValueError, LookupError, TypeError, RecursionError):
            return None
        return value.replace("\n", " ").encode(errors="replace") if isinstance(value, str) else None


WHOLE_LINE = Layout()


def read_layouts(
    file: IO[bytes], name: str, columns: tuple[str | None, str | None], fields: tuple[str | None, str | None]
) -> tuple[Layout, Layout | None, int]:
    """The layouts of the sentence and the translation, and the number of header lines that this consumed."""
    if any(columns) and any(fields):
        raise UsageError("Columns are for tab-separated text and fields for JSON Lines. Use one kind.")
    if (columns[1] and not columns[0]) or (fields[1] and not fields[0]):
        raise UsageError("Name the sentence's --column or --field as well as the translation's.")
    has_header = any(column and not column.isdecimal() for column in columns)
    header = file.readline(2**20).decode("utf-8-sig", "replace").split("\t") if has_header else []
    names = [cell.strip().casefold() for cell in header]

    def layout(column: str | None, field: str | None) -> Layout | None:
        if not column:
            return Layout(field=field) if field else None
        if column.isdecimal() and int(column) > 0:
            return Layout(int(column) - 1)
        if column.casefold() not in names:
            raise InputError(
                f'{name} has no column "{column}". Give a number from 1, or a name in its first line.'
            )
        return Layout(names.index(column.casefold()))

    return layout(columns[0], fields[0]) or WHOLE_LINE, layout(columns[1], fields[1]), int(has_header)
