"""The order of entries: by their sources' rank, then as each source has them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.records import ADDED, CONTRIBUTED, ENTRIES, PAGES, SOURCES, Correction, Entry, EntryId
from idiomkit.dataset.storage.folder import Dataset


def source_names(dataset: Dataset) -> list[str]:
    """The dictionaries by rank, but for the setting `gold`."""
    return [*(source.name for source in dataset.read(SOURCES)), CONTRIBUTED]


def with_added(read: Sequence[Entry], additions: Iterable[Correction]) -> list[Entry]:
    """The entries as read, and those that decisions add, each at its place.

    One whose place is gone comes last. Once an import has added to one, it is among those read.
    """
    entries: dict[EntryId, list[Entry]] = {}  # an entry has a record for each target
    following: dict[EntryId | None, list[EntryId]] = defaultdict(list)
    for each in sorted(additions, key=lambda each: each.order):
        if each.added:
            if each.entry_id not in entries:
                following[each.after].insert(0, each.entry_id)
            entries.setdefault(each.entry_id, []).append(each.added)
    if not entries:
        return list(read)
    for entry in read:
        if entry.id in entries:
            entries[entry.id] = [*(each for each in entries[entry.id] if each.target != entry.target), entry]

    def after(place: EntryId | None) -> Iterator[Entry]:
        waiting = following.pop(place, [])
        while waiting:
            yield from entries[waiting[0]]
            waiting[:1] = following.pop(waiting[0], [])

    placed = list(after(None))
    for entry in read:
        if entry.id not in entries:
            placed += [entry, *after(entry.id)]
    for place in list(following):
        placed += after(place)
    return placed


def _in_page_order(dataset: Dataset, entries: list[Entry], source: str) -> list[Entry]:
    """An entry that was added on a page stands there, whatever has become of those before it."""
    numbers = {page.key: number for number, page in enumerate(dataset.read(PAGES, source=source))}
    numbered, number = [], 0
    for entry in entries:
        if entry.source == source:
            number = numbers.get(entry.page, number)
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
    contributed = sorted(
        dataset.read(ADDED, only, language=language), key=lambda entry: (entry.date, entry.idiom)
    )
    read = list(chain(dataset.read(ENTRIES, only, language=language), contributed))
    additions = [
        each
        for each in corrections.added_entries()
        if each.source in names
        and each.idiom.startswith(language or "")
        and (only is None or each.idiom in only)
    ]
    entries = with_added(read, additions)
    for source in {each.source for each in additions if each.added and each.added.page}:
        entries = _in_page_order(dataset, entries, source)
    return sorted(entries, key=lambda entry: rank.get(entry.source, len(names)))
