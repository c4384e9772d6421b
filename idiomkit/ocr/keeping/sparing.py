"""Sparing people's work when pages are read again: checked pages, and entries that a decision is about."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from idiomkit.dataset.pages import Book, PageEntry, area, shared_area
from idiomkit.dataset.records import Entry, Region
from idiomkit.ocr.keeping.merging import BookReading
from idiomkit.ocr.keeping.replacing import by_page

SAME_PRINT = 0.5  # of the smaller one's area, from which two readings are of the same print


def _overlap(some: Sequence[Region], others: Sequence[Region]) -> float:
    smaller = min(sum(map(area, some)), sum(map(area, others)))
    return shared_area(some, others) / smaller if smaller else 0.0


def _located(old: Entry, new: Sequence[Entry]) -> Entry:
    """A spared entry gets the regions and the crop of its new reading, which may be of another scan."""
    same = next((each for each in new if each.key == old.key), None)
    return replace(old, regions=same.regions, evidence=same.evidence or old.evidence) if same else old


def _counterpart(decided: PageEntry, new: Sequence[Entry]) -> Entry | None:
    """The new reading of an entry: by its key or its headword, or else by where it is printed."""
    forms = {each.form for each in (decided.read, decided.now) if each}
    by_key = [each for each in new if each.key == decided.read.key]
    by_form = [each for each in new if each.form in forms]
    if named := by_key or by_form:
        return max(named, key=lambda each: _overlap(each.regions, decided.regions))
    if decided.now is None:
        return None
    return next((each for each in new if _overlap(each.regions, decided.regions) > SAME_PRINT), None)


def _with_decided(old: Sequence[PageEntry], new: Sequence[Entry]) -> list[Entry]:
    """A page's new entries, in which each that was decided about stands in for its new reading."""
    entries, unclaimed = list(new), list(new)
    place = 0
    for each in old:
        if not each.is_decided:
            keys = [entry.key for entry in entries]
            if each.read.key in keys:
                place = keys.index(each.read.key) + 1
            continue
        if counterpart := _counterpart(each, unclaimed):
            place = entries.index(counterpart)
            entries.remove(counterpart)
            unclaimed.remove(counterpart)
        if not each.is_added:
            entries.insert(place, _located(each.read, new))
            place += 1
    return entries


def spared(reading: BookReading, book: Book, frozen: Collection[str]) -> BookReading:
    """The reading, with the `frozen` pages and every decided entry as they were, and not doubted anew."""
    starting = by_page(reading.entries)
    entries: list[Entry] = []
    kept = set(frozen)
    decided_print: dict[str, list[Region]] = defaultdict(list)  # by page
    for page in reading.replaced:
        old, new = book.entries_on(page.key), starting[page.key]
        if page.key in frozen:
            entries += (_located(each.read, new) for each in old if not each.is_added)
        else:
            entries += _with_decided(old, new)
        for each in old:
            if each.is_decided or page.key in frozen:
                kept.add(str(each.read.key))
                for region in each.regions:
                    decided_print[region.page].append(region)

    read_anew = {each.key for each in entries} - kept
    doubts = []
    for doubt in reading.doubts:
        if doubt.page in frozen or (doubt.idiom and doubt.entry not in read_anew):
            continue
        if doubt.regions and _is_covered(doubt.regions, decided_print[doubt.regions[0].page]):
            continue
        doubts.append(doubt)
    return reading._replace(entries=entries, doubts=doubts, spared=kept)


def _is_covered(stray: Sequence[Region], decided: Sequence[Region]) -> bool:
    return shared_area(stray, decided) > SAME_PRINT * sum(map(area, stray))
