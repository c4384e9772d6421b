"""Merge the entries and doubts of the pages read with what a source already holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic import JsonValue

from idiomkit.dataset.decision_records import Correction
from idiomkit.dataset.records import SOURCES, Doubt, Entry, Lesson, Source, SourcePage, today
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.ocr.keeping.replacing import ScannedText, by_page, record_rereading
from idiomkit.ocr.pages.scans import ScanPage


class BookReading(NamedTuple):
    """What a run has made of some pages of a book, before it is stored."""

    source: str
    language: str
    settings: dict[str, JsonValue]
    pages: list[SourcePage]  # all that the source has
    spared: set[str]  # the keys of the entries and pages that keep the doubts that they had
    replaced: list[ScanPage]  # the pages whose entries and doubts these are
    entries: list[Entry]
    doubts: list[Doubt]
    lessons: Sequence[Lesson] = ()


def pages_held(entries: Sequence[Entry], pages: Sequence[ScanPage], listed: Iterable[SourcePage]) -> set[str]:
    """The keys of the pages that these entries were read from."""
    starting = by_page(entries)
    named = {page.place: page.key for page in listed}  # another page may have had the name
    held, reached = set(), set[str]()
    for page in pages:
        if page.key in starting or (page.place in reached and named.get(page.place, page.key) == page.key):
            held.add(page.key)
        if page.key in starting:
            reached = set(starting[page.key][-1].places[1:])
    return held


def merged_pages(old: Sequence[SourcePage], book: Sequence[SourcePage]) -> list[SourcePage]:
    """A book's pages among the source's others, each of which stays after the page that it followed."""
    own, places = {page.key for page in book}, {page.place for page in book}
    scans = {page.scan for page in book}
    following: dict[str, list[SourcePage]] = defaultdict(list)
    before = ""
    for page in old:
        if page.key in own:
            before = page.key
        # A page that was not read gives way to the one that it proved to be, or to another of its name.
        elif page.state != "unread" or (page.place not in places and page.key not in scans):
            following[before].append(page)
    if before and book[-1].key not in {page.key for page in old}:  # new last pages belong with their book
        following[book[-1].key] = following.pop(before, [])
    return [*following[""], *(each for page in book for each in (page, *following[page.key]))]


def merge(transaction: Transaction, reading: BookReading) -> list[Correction]:
    """Replace the entries and doubts of the pages that were read. Gives the decision, if that took one."""
    source, language = reading.source, reading.language
    transaction.add_source(Source(source, today(), "ocr"))
    (listed,) = transaction.read(SOURCES, name=source)
    transaction.save_source(replace(listed, settings=listed.settings | reading.settings))
    old, read = ScannedText.read(transaction, source, language), {page.key for page in reading.replaced}
    numbers = {page.key: number for number, page in enumerate(reading.pages)}
    old_numbers = {page.key: number for number, page in enumerate(old.pages)}

    def pages_of(entry: Entry) -> set[str]:
        first = old_numbers.get(entry.page, len(old.pages))
        following = (page.key for page in old.pages[first : first + len(entry.places)])
        return {region.page for region in entry.regions} or {entry.page, *following}

    # An entry that runs on to a page not read this time is more complete as it is.
    kept = [entry for entry in old.entries if not read >= pages_of(entry)]
    complete = {entry.key for entry in kept}
    stored = {entry.key: entry for entry in old.entries}
    new_date = "" if listed.date == today() else today()
    old_pictures = {page.key: page.picture for page in old.pages}
    unmoved = {page.key for page in reading.pages if old_pictures.get(page.key) == page.picture}
    entries = []
    for entry in (each for each in reading.entries if each.key not in complete):
        earlier = stored.get(entry.key)
        if entry.key not in reading.spared:
            entries.append(replace(entry, date=earlier.date if earlier else new_date))
        elif earlier and earlier.regions and pages_of(earlier) <= unmoved:
            entries.append(earlier)
        elif earlier:  # without what imports have added to it, which stays theirs
            entries.append(replace(earlier, regions=entry.regions, evidence=entry.evidence))
    rank = {entry.key: index for index, entry in enumerate(reading.entries)}
    entries = sorted(
        kept + entries, key=lambda entry: (numbers.get(entry.page, -1), rank.get(entry.key, len(rank)))
    )

    staying = [entry for entry in old.entries if entry.key in complete or entry.key in reading.spared]
    new = ScannedText(reading.pages, entries, _merged_doubts(old, reading, staying), reading.lessons)
    new.write(transaction, source, language, old)
    before = {name: listed.settings.get(name) for name in reading.settings}
    changed = {name: value for name, value in before.items() if value != reading.settings[name]}
    return record_rereading(transaction, language, old, new, changed)


def _merged_doubts(old: ScannedText, reading: BookReading, staying: Sequence[Entry]) -> list[Doubt]:
    """The old doubts of the entries that stay and of the pages not read, and the new ones of the rest."""
    kept_at = {(entry.idiom, entry.page) for entry in staying}
    running_on = [entry for entry in staying if len(entry.places) > 1]
    stale = {page.key for page in reading.replaced} - reading.spared
    stale |= {page.key for page in old.pages} - {page.key for page in reading.pages}

    def ends_a_kept_entry(stray: Doubt) -> bool:
        reaching = (entry for entry in running_on if stray.place in entry.places[1:])
        return any(" ".join(entry.raw.split()).endswith(stray.text) for entry in reaching)

    doubts = [
        each
        for each in old.doubts
        if (each.idiom, old.page_of(each)) in kept_at or old.page_of(each) not in stale
    ]
    fresh = [doubt for doubt in reading.doubts if (doubt.idiom, doubt.page) not in kept_at]
    doubts += [doubt for doubt in fresh if doubt.idiom or not ends_a_kept_entry(doubt)]
    return list({(doubt.id, old.page_of(doubt)): doubt for doubt in doubts}.values())
