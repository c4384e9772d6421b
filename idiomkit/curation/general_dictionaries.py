"""Adding a general dictionary's entries for idioms that come later, whatever the order of imports.

An import takes from such a dictionary only what it tags as idioms, and the entries for the dataset's. So its
file is kept as evidence, and is read again whenever another import brings new idioms.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from idiomkit._plural import counted
from idiomkit.curation.merging import Merger
from idiomkit.curation.sheets import Sheets
from idiomkit.curation.stored import StoredIdioms
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Sheet
from idiomkit.dataset.spellings import Spellings
from idiomkit.errors import InputError
from idiomkit.formats.items import Item
from idiomkit.formats.reading import read_listing


def _spellings(items: Sequence[Item]) -> Spellings:
    spellings = Spellings()
    for item in items:
        spellings.learn(spellings.id_for(item.language, item.form), item.form, item.spellings)
    return spellings


def _entries_for(stored: StoredIdioms, record: Sheet, content: bytes, new: Sequence[Item]) -> Merger:
    sheets = Sheets.reopened(stored, record, content)
    file, merger = sheets.file, Merger(stored, stored.sources[record.source], sheets)
    file.known, file.only_existing = _spellings(new), True
    with suppress(InputError):  # it has none of them
        for item in read_listing(file).items:
            merger.take(item)
    return merger


def top_ups(sheets: Sheets, source: str, new: Sequence[Item], notes: list[str]) -> Iterator[Merger]:
    """What each other source's general dictionary has for the `new` idioms. `notes` is told of each."""
    stored = sheets.stored
    for record in sheets.kept_whole():
        languages = {language_of(idiom) for name, idiom, _, _ in stored.entries if name == record.source}
        own = [item for item in new if item.language in languages]
        if record.source == source or not own:
            continue
        if (path := stored.dataset.evidence(record.copy)) is None:
            notes.append(f"{record.source} may have entries for the new idioms. Import {record.name} again.")
            continue
        merger = _entries_for(stored, record, path.read_bytes(), own)
        summary = merger.summary()
        if gained := len(summary.added + summary.merged):
            entries = counted(gained, "entry", "entries")
            notes.append(f"Added {entries} of {record.source} for the new idioms.")
            yield merger
