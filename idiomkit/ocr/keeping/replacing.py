"""A reading that replaces stored entries is a decision. It keeps the pages as they were, for `undo`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pydantic import JsonValue

from idiomkit.dataset.decision_records import Correction, Rereading
from idiomkit.dataset.decisions import read_corrections, record_decision
from idiomkit.dataset.records import (
    DOUBTS,
    ENTRIES,
    LESSONS,
    PAGES,
    REPLACED,
    SOURCES,
    Doubt,
    EarlierReading,
    Entry,
    Lesson,
    SourcePage,
)
from idiomkit.dataset.safeguard import refusal
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.dataset.texts import texts_as_read


@dataclass
class ScannedText:
    """What `ocr` keeps of a source in one language. What was imported into it has other files."""

    pages: list[SourcePage]
    entries: list[Entry]
    doubts: list[Doubt]
    lessons: Sequence[Lesson]

    @classmethod
    def read(cls, transaction: Transaction, source: str, language: str) -> "ScannedText":
        path = ENTRIES.path(transaction.data, language=language, source=source)
        entries = transaction.read_file(ENTRIES, path) if transaction.stored(path).exists() else []
        pages, doubts, lessons = (
            transaction.read(table, language=language, source=source) for table in (PAGES, DOUBTS, LESSONS)
        )
        return cls(pages, entries, doubts, lessons)

    def page_of(self, doubt: Doubt) -> str:
        return doubt.page or next((page.key for page in self.pages if page.place == doubt.place), "")

    def write(self, transaction: Transaction, source: str, language: str, earlier: "ScannedText") -> None:
        """Each entry and doubt gets the name that its page has now."""
        places = {page.key: page.place for page in self.pages}
        renamed = {page.place: places.get(page.key, page.place) for page in earlier.pages}
        entries = []
        for entry in self.entries:
            keys = dict.fromkeys([entry.page, *(region.page for region in entry.regions)])
            known = [places[key] for key in keys if key in places]
            rest = (renamed.get(place, place) for place in entry.places[len(known) :])
            entries.append(replace(entry, places=(*known, *rest)) if known else entry)
        doubts = [replace(each, place=places.get(earlier.page_of(each), each.place)) for each in self.doubts]
        doubts.sort(key=lambda doubt: (doubt.place, doubt.id))
        transaction.write(PAGES, self.pages, language=language, source=source)
        transaction.write(ENTRIES, entries, language=language, source=source)
        transaction.write(DOUBTS, doubts, language=language, source=source)
        transaction.write(LESSONS, self.lessons, language=language, source=source)


def by_page(entries: Iterable[Entry]) -> defaultdict[str, list[Entry]]:
    """Under the key of the page that each starts on."""
    starting = defaultdict(list)
    for entry in entries:
        starting[entry.page].append(entry)
    return starting


def _read_alike(old: Sequence[Entry], new: Sequence[Entry]) -> bool:
    return [*map(texts_as_read, old)] == [*map(texts_as_read, new)]


def record_rereading(
    transaction: Transaction,
    language: str,
    old: ScannedText,
    new: ScannedText,
    settings: dict[str, JsonValue],
) -> list[Correction]:
    """Record a decision if pages that had been read have other entries now.

    `settings` are the old values of those that have changed, and None for those that are new.
    """
    before, after = by_page(old.entries), by_page(new.entries)
    changed = [
        page
        for page in old.pages
        if page.state != "unread" and not _read_alike(before[page.key], after[page.key])
    ]
    if not changed:
        return []
    source = changed[0].source
    rereading = Rereading(source, tuple(page.key for page in changed))
    [stored] = record_decision(transaction, [rereading])
    doubts = defaultdict(list)
    for doubt in old.doubts:
        doubts[old.page_of(doubt)].append(doubt)
    earlier = [
        EarlierReading(page, tuple(before[page.key]), tuple(doubts[page.key]), settings) for page in changed
    ]
    if list(old.lessons) != list(new.lessons):
        earlier[0] = replace(earlier[0], lessons=tuple(old.lessons))
    transaction.write(REPLACED, earlier, language=language, source=source, decision=stored.decision)
    return [stored]


def restore_pages(transaction: Transaction, rereading: Rereading) -> None:
    """Put back what a rereading replaced."""
    source, keys = rereading.source, set(rereading.pages)
    others = (each for each in read_corrections(transaction) if isinstance(each, Rereading))
    since = (each for each in others if each.source == source and each.order > rereading.order)
    if later := [each for each in since if keys & {*each.pages}]:
        raise refusal(later)
    for path in transaction.files(REPLACED, source=source, decision=rereading.decision):
        language, earlier = path.relative_to(transaction.data).parts[0], transaction.read_file(REPLACED, path)
        now = ScannedText.read(transaction, source, language)
        then = {each.page.key: each.page for each in earlier}
        pages = [replace(then.get(page.key, page), place=page.place) for page in now.pages]
        numbers = {page.key: number for number, page in enumerate(pages)}
        entries = [entry for entry in now.entries if entry.page not in keys]
        entries += [entry for each in earlier for entry in each.entries]
        entries.sort(key=lambda entry: numbers.get(entry.page, -1))
        doubts = [doubt for doubt in now.doubts if now.page_of(doubt) not in keys]
        doubts += [doubt for each in earlier for doubt in each.doubts]
        lessons = now.lessons if earlier[0].lessons is None else earlier[0].lessons
        ScannedText(pages, entries, doubts, lessons).write(transaction, source, language, now)
        (listed,) = transaction.read(SOURCES, name=source)
        settings = listed.settings | earlier[0].settings
        settings = {name: value for name, value in settings.items() if value is not None}
        transaction.save_source(replace(listed, settings=settings))
        transaction.write_bytes(path, ())
