"""The flat table that several formats share: its columns, and the ids that find an edited row's text."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import NamedTuple

from idiomkit.dataset.catalogue import Catalogue, Idiom, Row
from idiomkit.dataset.names import digest
from idiomkit.dataset.records import Entry, EntryOrResult
from idiomkit.dataset.texts import Text, text_id
from idiomkit.formats.spreadsheets import whole_number
from idiomkit.languages.targets import DEFAULT_TARGET

Cells = dict[str, str]  # a row's, by column


@dataclass
class ExportLine:
    """One translation. An entry without any has one line with an empty `role`."""

    language: str
    idiom: str
    translation: str = ""  # as read, with corrections
    cleaned: str = ""
    role: str = ""  # gold, human or machine
    source: str = ""  # a dictionary or an engine
    entry: str = ""  # the dictionary's own id
    reading: str = ""
    frequency: int | None = None
    date: str = ""
    snapshot: str = ""  # an engine's
    target: str = DEFAULT_TARGET
    # These are the dictionary entry's. A list has one member a line.
    spellings: str = ""
    literal: str = ""
    examples: str = ""
    example_translations: str = ""
    note: str = ""
    citation: str = ""
    tags: str = ""
    see_also: str = ""
    idiom_id: str = ""
    row_id: str = ""  # that of the text
    revision: str = ""

    def cells(self) -> Cells:
        return vars(self) | {"frequency": "" if self.frequency is None else str(self.frequency)}

    def showing(self, text: Text, role: str) -> "ExportLine":
        line = ExportLine(*vars(self).values())
        line.translation, line.row_id, line.role = text.value, text.id, role
        return line


COLUMNS = [each.name for each in fields(ExportLine)]
FIXED_COLUMNS = ("language", "role", "source", "entry", "snapshot", "target", "idiom_id")  # for an edited row
_REST = [name for name in COLUMNS if name not in ("translation", "cleaned", "date", "row_id", "revision")]


class TableRow(NamedTuple):
    """A line, and what it shows. An engine's result stands under a dictionary's entry."""

    line: ExportLine
    entry: Entry
    record: EntryOrResult
    text: Text | None


def _plain(column: str, cell: str) -> str:
    """A cell less what saving it in a spreadsheet may change."""
    if column == "frequency" and (number := whole_number(cell)) is not None:
        return str(number)
    if cell.isprintable() and "  " not in cell:
        return cell.strip()
    return "\n".join(" ".join(line.split()) for line in cell.split("\n")).rstrip("\n")


def same_cell(column: str, one: str, other: str) -> bool:
    return one == other or _plain(column, one) == _plain(column, other)


class Revision(NamedTuple):
    """Digests of a row as it was exported. They tell a person's edit from a change in the dataset since."""

    translation: str
    cleaned: str
    rest: str

    @classmethod
    def of(cls, cells: Cells) -> "Revision":
        translation, cleaned = (digest(_plain(name, cells[name]), 4) for name in ("translation", "cleaned"))
        rest = [cells[name] and _plain(name, cells[name]) for name in _REST]
        return cls(translation, cleaned, digest("\0".join(rest), 4))

    @classmethod
    def read(cls, cells: Cells) -> "Revision | None":
        parts = cells["revision"].strip().split("-")
        return cls(*parts) if len(parts) == 3 else None


def untranslated_row_id(entry: Entry) -> str:
    return text_id(entry, "untranslated", "")


def _headword_line(entry: Entry, idiom: Idiom, target: str) -> ExportLine:
    line = ExportLine(idiom.language, entry.form, source=entry.source, target=target, idiom_id=idiom.id)
    line.entry, line.reading = str(entry.id.key), entry.reading
    line.frequency = idiom.frequency if entry.frequency is None else entry.frequency
    return line


def entry_line(entry: Entry, idiom: Idiom) -> ExportLine:
    """All that an entry's lines have in common."""
    line = _headword_line(entry, idiom, entry.target)
    line.literal, line.note, line.citation = entry.literal, entry.note, entry.citation
    line.spellings, line.tags, line.see_also = map("\n".join, (entry.spellings, entry.tags, entry.see_also))
    line.examples = "\n".join(example.text for example in entry.examples)
    line.example_translations = "\n".join(example.translation for example in entry.examples).rstrip("\n")
    return line


def entry_rows(catalogue: Catalogue, entry: Entry, date: str, gives_gold: bool) -> Iterator[TableRow]:
    """The lines lack their cleaned text and revision, as do those of `machine_rows`."""
    line = entry_line(entry, catalogue.idiom_of(entry))
    line.date = date
    for place, text in enumerate(catalogue.corrections.translations(entry)):
        role = "gold" if gives_gold and place == 0 else "human"
        yield TableRow(line.showing(text, role), entry, entry, text)
    if not entry.translations:
        line.row_id = untranslated_row_id(entry)
        yield TableRow(line, entry, entry, None)


def machine_rows(catalogue: Catalogue, row: Row) -> Iterator[TableRow]:
    line = _headword_line(row.entry, row.idiom, catalogue.target)
    for engine in row.machine:
        shown: set[str] = set()
        for result in catalogue.answers(row.entry, engine):
            line.source, line.date, line.snapshot = engine, result.date, result.snapshot
            for text in catalogue.corrections.translations(result):
                if text.value not in shown:
                    yield TableRow(line.showing(text, "machine"), row.entry, result, text)
            shown.update(result.translations)
