"""Which of the files that were imported into a source a file is a later version of.

Two people may each import a `Class notes.xlsx`, and one person may use a name again for other idioms. They
share a source, but each is a *sheet* of its own, so that updating one takes nothing from another.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from idiomkit.curation.stored import StoredIdioms
from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.records import ENTRIES, Entry, EntryId
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.dataset.texts import TEXT_FIELDS, values_of
from idiomkit.formats.items import Item

_UNNAMED = "0"  # the id of what `ocr` read, and of what formats 1 and 2 imported
_ID_LENGTH = 6

Said = set[tuple[str, str]]  # fields and their texts


@dataclass
class Sheet:
    """All that the imports and updates of one file have ever said, by entry."""

    id: str
    said: dict[EntryId, Said] = field(default_factory=lambda: defaultdict(set))

    def take(self, entry: Entry) -> None:
        self.said[entry.id].update((name, text) for name in TEXT_FIELDS for text in values_of(entry, name))


def _sheet_id(path: Path) -> str:
    """The name of an import's file ends in +NUMBER-SHEET-DIGEST."""
    part = path.stem.partition("+")[2].split("-")
    return part[1] if len(part) == 3 else _UNNAMED


def read_sheets(stored: StoredIdioms, source: str) -> list[Sheet]:
    sheets: dict[str, Sheet] = {}
    for path in stored.dataset.files(ENTRIES, source=source):
        sheet = sheets.setdefault(_sheet_id(path), Sheet(_sheet_id(path)))
        for entry in ENTRIES.read(path):
            sheet.take(entry)
    for correction in stored.catalogue.corrections.all:
        if correction.source != source or not correction.sheet:
            continue
        sheet = sheets.setdefault(correction.sheet, Sheet(correction.sheet))
        if correction.added:
            sheet.take(correction.added)
        else:
            sheet.said[correction.entry_id].update((correction.field, text) for text in correction.text)
    return list(sheets.values())


@dataclass(frozen=True, order=True)
class Likeness:
    """What a file shares with a sheet."""

    translations: int
    idioms: int
    most: bool  # of the idioms of the shorter of the two


def likeness(sheet: Sheet, items: Sequence[Item], stored: StoredIdioms) -> Likeness:
    own_idioms = {record.idiom for record in sheet.said}
    own_texts = {text for said in sheet.said.values() for name, text in said if name == "translation"}
    ids = {item.form: stored.ids(item) for item in items}
    idioms = sum(not own_idioms.isdisjoint(each) for each in ids.values())
    translations = own_texts.intersection(text for item in items for text in item.translations)
    return Likeness(len(translations), idioms, most=2 * idioms > min(len(ids), len(own_idioms)))


def earlier_version(sheets: Sequence[Sheet], items: Sequence[Item], stored: StoredIdioms) -> Sheet | None:
    """The sheet that a file carries on, if it shares most of its idioms with one."""
    alike = [(likeness(sheet, items, stored), sheet) for sheet in sheets]
    versions = [(shared, sheet) for shared, sheet in alike if shared.most]
    return max(versions, key=lambda pair: pair[0])[1] if versions else None


def write_part(transaction: Transaction, source: str, entries: Sequence[Entry], sheet: Sheet | None) -> None:
    """Keep what one import brought in files of its own, after the source's earlier ones."""
    number = 1 + len(transaction.files(ENTRIES, source=source))
    sheet_id = sheet.id if sheet else _new_id(entries)
    for language in {language_of(entry.idiom) for entry in entries}:
        own = (entry for entry in entries if language_of(entry.idiom) == language)
        transaction.add_part(ENTRIES, own, f"{number:03}-{sheet_id}-", language=language, source=source)


def _new_id(entries: Iterable[Entry]) -> str:
    return digest(b"".join(map(ENTRIES.encode, entries)), _ID_LENGTH)
