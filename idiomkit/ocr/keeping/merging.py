"""Merge the entries and doubts of the pages read with what a source already holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic import JsonValue

from idiomkit.dataset.records import DOUBTS, ENTRIES, PAGES, SOURCES, Doubt, Entry, Source, SourcePage, today
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.ocr.pages.scans import ScanPage


class BookReading(NamedTuple):
    """What a run has made of some pages of a book, before it is stored."""

    source: str
    language: str
    settings: dict[str, JsonValue]
    pages: list[SourcePage]  # all that the source has
    book: list[str]  # the keys of those that the run was given
    replaced: list[ScanPage]  # the pages whose entries and doubts these are
    entries: list[Entry]
    doubts: list[Doubt]


def pages_held(entries: Sequence[Entry], pages: Sequence[ScanPage]) -> set[str]:
    """The keys of the pages that these entries were read from."""
    starting = defaultdict(list)
    for entry in entries:
        starting[entry.page].append(entry)
    named = {entry.places[0] for entry in entries if entry.places}  # from this scan of a page, or another
    held, reached = set(), set[str]()
    for page in pages:
        if page.key in starting or (page.place in reached and page.place not in named):
            held.add(page.key)
        if page.key in starting:
            reached = set(starting[page.key][-1].places[1:])
    return held


def merged_pages(old: Sequence[SourcePage], book: Sequence[SourcePage]) -> list[SourcePage]:
    """A book's pages among the source's others: where the first of them stood, or else last."""
    own, places = {page.key for page in book}, {page.place for page in book}
    first = next((at for at, page in enumerate(old) if page.key in own), len(old))

    def others(pages: Sequence[SourcePage]) -> list[SourcePage]:
        """A file that could not be read gives way to another of its name."""
        not_own = (page for page in pages if page.key not in own)
        return [page for page in not_own if page.state != "unread" or page.place not in places]

    return [*others(old[:first]), *book, *others(old[first:])]


def _save_settings(transaction: Transaction, source: str, settings: dict[str, JsonValue]) -> None:
    transaction.add_source(Source(source, today(), "ocr"))
    (listed,) = transaction.read(SOURCES, name=source)
    transaction.save_source(replace(listed, settings=listed.settings | settings))


def merge(transaction: Transaction, reading: BookReading) -> None:
    """Replace the entries and doubts of the pages that were read, keeping the order of the book."""
    source, read, entries, doubts = reading.source, reading.replaced, reading.entries, reading.doubts
    _save_settings(transaction, source, reading.settings)
    parts = {"language": reading.language, "source": source}
    position = {key: index for index, key in enumerate(reading.book)}
    places = {page.place for page in read}
    old = transaction.read(ENTRIES, **parts)
    stale = {page.key for page in read} | _rescanned(old, entries)
    rescanned = stale - position.keys()
    transaction.write(PAGES, [page for page in reading.pages if page.key not in rescanned], **parts)

    def stays(entry: Entry) -> bool:
        """An entry that runs on to a page not read this time is more complete as it is."""
        runs_on = entry.page in position and not places.issuperset(entry.places)
        return entry.page not in stale or runs_on

    kept = [entry for entry in old if stays(entry)]
    complete = {entry.key for entry in kept}
    dates = {entry.key: entry.date for entry in old}
    (listed,) = transaction.read(SOURCES, name=source)
    new_date = "" if listed.date == today() else today()
    new = [
        replace(entry, date=dates.get(entry.key, new_date)) for entry in entries if entry.key not in complete
    ]

    of_this_book = [entry for entry in kept + new if entry.page in position]
    rank = {entry.key: index for index, entry in enumerate(entries)}
    of_this_book.sort(key=lambda entry: (position[entry.page], rank.get(entry.key, len(rank))))
    others = [entry for entry in kept if entry.page not in position]
    own_pages = stale | position.keys()
    first = next((at for at, entry in enumerate(old) if entry.page in own_pages), len(old))
    transaction.write(ENTRIES, [*others[:first], *of_this_book, *others[first:]], **parts)
    transaction.write(
        DOUBTS, _merged_doubts(transaction.read(DOUBTS, **parts), doubts, kept, places), **parts
    )


def _merged_doubts(
    old: Sequence[Doubt], new: Sequence[Doubt], kept: Sequence[Entry], places_read: set[str]
) -> list[Doubt]:
    """The old doubts of the entries kept and of the pages not read, and the new ones of the rest."""
    kept_at = {(entry.idiom, entry.places[0]) for entry in kept if entry.places}
    running_on = [entry for entry in kept if len(entry.places) > 1]

    def ends_a_kept_entry(stray: Doubt) -> bool:
        reaching = (entry for entry in running_on if stray.place in entry.places[1:])
        return any(" ".join(entry.raw.split()).endswith(stray.text) for entry in reaching)

    staying = [
        doubt for doubt in old if (doubt.idiom, doubt.place) in kept_at or doubt.place not in places_read
    ]
    fresh = [doubt for doubt in new if (doubt.idiom, doubt.place) not in kept_at]
    fresh = [doubt for doubt in fresh if doubt.idiom or not ends_a_kept_entry(doubt)]
    unique = {doubt.id: doubt for doubt in [*staying, *fresh]}
    return sorted(unique.values(), key=lambda doubt: (doubt.place, doubt.id))


def _rescanned(old: Sequence[Entry], new: Sequence[Entry]) -> set[str]:
    """The keys of pages that a new scan replaces: they have its name and most of its idioms."""
    found = {(entry.places[0], entry.idiom) for entry in new}
    again = defaultdict(list)
    for entry in old:
        if entry.places and entry.page:
            again[entry.page].append((entry.places[0], entry.idiom) in found)
    return {key for key, same in again.items() if sum(same) > len(same) / 2}
