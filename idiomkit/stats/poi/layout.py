"""Where in a corpus the sentences and their translations stand."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import IO, Any, NamedTuple

from idiomkit.dataset.corpus_records import Unit
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.tables.quoting import delimited_rows
from idiomkit.languages.script import has_cjk, is_cjk
from idiomkit.stats.poi import units
from idiomkit.stats.poi.options import CountOptions
from idiomkit.stats.poi.reading import every_line
from idiomkit.stats.poi.unpacking import Opened, stream

_SAMPLE_BYTES = 2**16
_TABLE_NAME = re.compile(r"\.[ct]sv(\.\w+)?$", re.IGNORECASE)  # pairs.csv, pairs.tsv.gz
_SEPARATORS = "\t|;,"  # the least likely in a sentence first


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


class Arranged(NamedTuple):
    """A corpus with one of its units on each line."""

    lines: IO[bytes]
    plain: bool  # as for `Opened`
    sentence: Layout
    translation: Layout | None = None
    skipped: int = 0  # the lines of any title and header, which `lines` has passed
    unit: Unit = "line"


def _sampled(file: IO[bytes], plain: bool) -> tuple[list[bytes], IO[bytes]]:
    """The first lines, and the file with those still to come."""
    start = file.tell() if plain else 0
    head = file.read(_SAMPLE_BYTES)
    if plain:
        file.seek(start)
    else:
        rest = file
        file = stream(chain([head], iter(lambda: rest.read(_SAMPLE_BYTES), b"")))
    *lines, last = head.split(b"\n")
    return lines if lines and len(head) == _SAMPLE_BYTES else [*lines, last], file


def _text(line: bytes | None) -> str:
    return (line or b"").decode("utf-8-sig", "replace")


def _as_lines(texts: Iterable[str]) -> IO[bytes]:
    return stream(f"{text}\n".encode() for text in texts)


def _rows(lines: Iterable[bytes], separator: str) -> Iterator[list[str]]:
    """Programs that write tabs quote nothing."""
    if separator == "\t":
        return (_text(line).split("\t") for line in lines)
    return (row.cells for row in delimited_rows((f"{_text(line)}\n" for line in lines), separator))


def _even_rows(sample: list[bytes], separator: str) -> int:
    """The most rows that a separator divides into one number of cells."""
    widths = Counter(len(cells) for cells in _rows(sample, separator) if len(cells) > 1)
    return max(widths.values(), default=0)


def _column(given: str | None, header: list[str], name: str) -> Layout | None:
    if not given:
        return None
    if given.isdecimal() and int(given) > 0:
        return Layout(int(given) - 1)
    if given.casefold() not in header:
        raise InputError(f'{name} has no column "{given}". Give a number from 1, or a name in its header.')
    return Layout(header.index(given.casefold()))


def _is_header(cells: list[str]) -> bool:
    from idiomkit.formats.columns.names import role_of

    are_names = 2 * sum(role_of(cell) is not None for cell in cells) > len(cells)
    return are_names or (all(cells) and not any(map(has_cjk, cells)))


def _cjk_column(rows: list[list[str]]) -> Layout:
    """The one with the most Chinese, Japanese or Korean."""
    sizes = [sum(map(is_cjk, "".join(cells))) for cells in zip_longest(*rows, fillvalue="")]
    return Layout(sizes.index(max(sizes)))


def _table(opened: Opened, name: str, columns: tuple[str | None, str | None]) -> Arranged:
    """Where no column is named, a file whose rows mostly differ in width is plain text."""
    sample, file = _sampled(opened.lines, plain := opened.plain)
    separator = max(_SEPARATORS, key=partial(_even_rows, sample))
    if not any(columns) and 2 * _even_rows(sample, separator) <= len(sample):
        return Arranged(file, plain, WHOLE_LINE)
    if separator != "\t":
        rows = _rows(every_line(file, name), separator)
        lines = ("\t".join(" ".join(cell.split()) for cell in cells) for cells in rows)
        sample, file = _sampled(_as_lines(lines), plain := False)
    top = [[cell.strip().casefold() for cell in cells] for cells in _rows(sample, "\t")]
    titles = next((number for number, cells in enumerate(top) if sum(map(bool, cells)) > 1), 0)
    is_named = any(column and not column.isdecimal() for column in columns)
    skipped = titles + 1 if is_named or _is_header(top[titles]) else 0
    for _ in range(skipped):
        file.readline(_SAMPLE_BYTES)
    sentence, translation = (_column(column, top[titles], name) for column in columns)
    return Arranged(file, plain, sentence or _cjk_column(top), translation, skipped)


def _by_line(opened: Opened, name: str, options: CountOptions) -> Arranged:
    columns, fields = (options.column, options.translation_column), (options.field, options.translation_field)
    if opened.paired:
        return Arranged(opened.lines, opened.plain, Layout(0), Layout(1))
    if any(columns) and any(fields):
        raise UsageError("Columns are for tables and fields for JSON Lines. Use one kind.")
    if (columns[1] and not columns[0]) or (fields[1] and not fields[0]):
        raise UsageError("Name the sentence's --column or --field as well as the translation's.")
    if any(columns) or (_TABLE_NAME.search(name) and not any(fields)):
        return _table(opened, name, columns)
    translation = Layout(field=fields[1]) if fields[1] else None
    return Arranged(opened.lines, opened.plain, Layout(field=fields[0]), translation)


def arrange(opened: Opened, name: str, options: CountOptions) -> Arranged:
    """A corpus with translations goes by its lines, and any other by what its first lines show."""
    by_line = _by_line(opened, name, options)
    if options.aligned or by_line.translation:
        if options.unit not in (None, "line"):
            raise UsageError("Translations are aligned with lines. Leave out --unit.")
        return by_line
    sample, file = _sampled(by_line.lines, by_line.plain)
    texts = [_text(by_line.sentence.pick(line)) for line in sample]
    if (unit := options.unit or units.unit_of(texts)) == "line":
        return by_line._replace(lines=file)
    lines = (_text(by_line.sentence.pick(line)) for line in every_line(file, name))
    if unit == "subtitle":
        found = units.subtitles(lines)
    else:
        found = units.sentences(lines, units.wrapped_width(texts) if by_line.sentence == WHOLE_LINE else None)
    return Arranged(_as_lines(found), plain=False, sentence=WHOLE_LINE, unit=unit)
