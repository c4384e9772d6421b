"""The order of entries: by their sources' rank, then as each source has them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decision_records import NewEntry, Respelling
from idiomkit.dataset.records import ADDED, CONTRIBUTED, ENTRIES, PAGES, SOURCES, Entry, EntryId
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.transaction import Transaction


def source_names(dataset: Dataset) -> list[str]:
    """The dictionaries by rank, but for the setting `gold`."""
    return [*(source.name for source in dataset.read(SOURCES)), CONTRIBUTED]


def stored_entries(text: Dataset | Transaction, only: Collection[str] | None = None) -> list[Entry]:
    """The dictionaries' entries and the contributed ones, as read."""
    return [*text.read(ENTRIES, only), *text.read(ADDED, only)]


def with_added(read: Sequence[Entry], additions: Iterable[NewEntry]) -> list[Entry]:
    """The entries as read, and those that decisions add, each at its place.

    One whose place is gone comes last. What an import has added to one is among those read.
    """
    entries: dict[EntryId, dict[str, Entry]] = {}  # an entry has a record for each target
    following: dict[EntryId | None, list[EntryId]] = defaultdict(list)
    for each in additions:
        if each.added.id not in entries:
            following[each.after].insert(0, each.added.id)
        entries.setdefault(each.added.id, {}).setdefault(each.added.target, each.added)
    if not entries:
        return list(read)
    for entry in read:
        if targets := entries.get(entry.id):
            targets[entry.target] = targets.get(entry.target, entry).joined(entry)

    def after(place: EntryId | None) -> Iterator[Entry]:
        waiting = following.pop(place, [])
        while waiting:
            yield from entries[waiting[0]].values()
            waiting[:1] = following.pop(waiting[0], [])

    placed = list(after(None))
    for entry in read:
        if entry.id not in entries:
            placed += [entry, *after(entry.id)]
    for place in list(following):
        placed += after(place)
    return placed


def _in_page_order(dataset: Dataset, entries: list[Entry], source: str) -> list[Entry]:
    """An entry that was added on a page stands there, wherever that page is now and whatever its name."""
    pages = {page.key: (number, page.place) for number, page in enumerate(dataset.read(PAGES, source=source))}
    numbered, number = [], 0
    for entry in (each for each in entries if each.source == source):
        if entry.page in pages:
            number, place = pages[entry.page]
            entry = replace(entry, places=(place, *entry.places[1:]))
        numbered.append((number, entry))
    numbered.sort(key=lambda pair: pair[0])
    return [*(entry for entry in entries if entry.source != source), *(entry for _, entry in numbered)]


def ranked_entries(
    dataset: Dataset,
    corrections: Corrections,
    language: str | None = None,
    only: Collection[str] | None = None,
) -> list[Entry]:
    """The entries before their texts are corrected, the gold source's first."""
    names = source_names(dataset)
    rank = {name: place for place, name in enumerate(names)} | {dataset.settings.gold: -1}
    # What was added to an idiom under its new spelling comes later.
    later = {each.alias for each in corrections.of_kind(Respelling)}
    contributed = list(dataset.read(ADDED, only, language=language))
    contributed.sort(key=lambda each: (each.idiom in later, each.date, each.idiom))
    read = [*dataset.read(ENTRIES, only, language=language), *contributed]
    additions = corrections.additions_to(names)
    additions = [each for each in additions if each.added.idiom.startswith(language or "")]
    if only is not None:
        additions = [each for each in additions if each.added.idiom in only]
    entries = with_added(read, additions)
    for source in {each.added.source for each in additions if each.added.page}:
        entries = _in_page_order(dataset, entries, source)
    return sorted(entries, key=lambda entry: rank.get(entry.source, len(names)))
