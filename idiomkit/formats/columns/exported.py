"""Reading the table that `export` writes back, cell for cell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby, zip_longest
from operator import itemgetter

from idiomkit.dataset.names import slug
from idiomkit.dataset.records import PETCI_ENGINES, Example
from idiomkit.errors import InputError
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.spreadsheets import whole_number
from idiomkit.formats.table_rows import Revision
from idiomkit.languages import language_code
from idiomkit.languages.targets import DEFAULT_TARGET, find_target

_NEEDED = {"language", "idiom", "translation", "role", "source"}
_OWNER = itemgetter("language", "idiom", "entry", "source", "target", "snapshot")
_DETAILS = itemgetter("spellings", "literal", "examples", "note", "citation", "tags", "see_also")
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?(?: 00:00:00)?")

_Line = dict[str, str]


def is_export(names: Iterable[str]) -> bool:
    return {name.strip().lower() for name in names} >= _NEEDED


def _date(cell: str) -> str | None:
    """A year, a month or a day in ISO 8601, if the cell spells one beyond doubt."""
    if (match := _DATE.fullmatch(cell)) is None:
        return None
    numbers = [int(number) for number in match.groups() if number]
    try:
        return date(*[*numbers, 1, 1][:3]).isoformat()[: 1 + 3 * len(numbers)]
    except ValueError:
        return None


def _list(cell: str) -> tuple[str, ...]:
    return tuple(re.split("\r?\n", cell)) if cell else ()


def _is_machine(line: _Line) -> bool:
    return line["role"].strip().lower() == "machine" or slug(line["source"]) in PETCI_ENGINES


def _is_as_exported(line: _Line) -> bool:
    revision = Revision.read(line)
    return revision is None or revision.rest == Revision.of(line).rest


def _idiom_id(line: _Line, language: str) -> str:
    """A row that was typed over may be about another idiom than its id says."""
    is_sound = _is_as_exported(line) and re.fullmatch(rf"{language}:\w+~*", line["idiom_id"])
    return line["idiom_id"] if is_sound else ""


def _by_entry(lines: Iterable[tuple[str, _Line]]) -> Iterator[list[tuple[str, _Line]]]:
    """Neighbours that differ in their details, though nobody typed over them, are entries of one spelling."""
    for _, group in groupby(lines, lambda row: (_is_machine(row[1]), _OWNER(row[1]))):
        rows = list(group)
        alike = [list(own) for _, own in groupby(rows, lambda row: _DETAILS(row[1]))]
        are_entries = len(alike) > 1 and all(line["revision"] and _is_as_exported(line) for _, line in rows)
        yield from alike if are_entries else [rows]


def _item(place: str, lines: Sequence[_Line], language: str, target: str) -> Item:
    line, entry = lines[0], lines[0]["entry"]
    key = int(entry) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", entry) else entry or None
    item = Item(place, line["idiom"], key=key, language=language, verbatim=True, exported=True, target=target)
    texts = tuple(each["translation"] for each in lines if each["translation"] or each["role"])
    item.date, item.snapshot = _date(line["date"].strip()) or line["date"].strip(), line["snapshot"].strip()
    item.idiom_id = _idiom_id(line, language)
    if _is_machine(line):
        item.machine = {slug(line["source"]): texts}
        return item

    def detail(name: str) -> str:
        edited = [each[name] for each in lines if each[name] not in ("", line[name])]
        return edited[-1] if edited else line[name]

    item.translations, item.source = texts, slug(line["source"]) if line["source"].strip() else None
    item.reading, item.frequency = detail("reading"), whole_number(detail("frequency"))
    item.literal, item.note, item.citation = detail("literal"), detail("note"), detail("citation")
    item.spellings, item.tags = _list(detail("spellings")), _list(detail("tags"))
    item.see_also, item.gives_gold = _list(detail("see_also")), any(each["role"] == "gold" for each in lines)
    pairs = zip_longest(_list(detail("examples")), _list(detail("example_translations")), fillvalue="")
    item.examples = tuple(Example(text, translation) for text, translation in pairs if text)
    return item


def read_export(names: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], file: SourceFile) -> Listing:
    """Neighbouring lines of one entry, or of one engine's result, make one item."""
    listing, keys = Listing(), [name.strip().lower() for name in names]
    lines = ((place, defaultdict(str, zip(keys, cells, strict=False))) for place, cells in rows)
    for group in _by_entry(lines):
        places, own = zip(*group, strict=True)
        place, line = places[0], own[0]
        language = language_code(line["language"] or "zh")
        target = find_target(line["target"] or file.target or DEFAULT_TARGET)
        if language is None:
            listing.refused.append((place, f'the language "{line["language"]}" is none of zh, ja and ko'))
        elif target is None:
            listing.refused.append((place, f'the target "{line["target"]}" is no language'))
        else:
            item = _item(place, own, language, target)
            last = listing.items[-1] if listing.items else item
            if item.machine and (last.form, last.key) == (item.form, item.key):
                item.place = last.place  # an entry and its results count as one
            listing.items.append(item)
    return listing


def refuse_respelt_dates(items: Iterable[Item], file: SourceFile) -> None:
    """A spreadsheet may save 2026-01-02 as 1/2/2026, and nothing then tells the month from the day."""
    for item in items:
        if item.date and _date(item.date) is None:
            raise InputError(
                f'{file.path} {item.place}: the date "{item.date}" is not year-month-day. Save the column in '
                "that form, or export again as xlsx, which keeps it."
            )
