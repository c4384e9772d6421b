"""Turning what a run found into the source's entries, doubts and pages, and storing those."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from idiomkit.dataset.records import SourcePage
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.keeping import merging
from idiomkit.ocr.keeping.records import Records
from idiomkit.ocr.keeping.refused import set_aside
from idiomkit.ocr.keeping.sparing import spared
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.run.book import BookRun
from idiomkit.ocr.workers import Failure


def records_of(
    run: BookRun, found: Iterable[Parsed], numbers: Sequence[int], *, with_crops: bool = True
) -> Records:
    """The entries and doubts to keep, which are counted in the summary."""

    @lru_cache(2)
    def picture(number: int) -> Grey | None:
        return run.read_pages.picture(run.book[number]) if with_crops else None

    summary, stored = run.summary, run.stored.as_read.entries
    records = Records(run.dataset, summary.source, run.language, run.book, stored, picture, run.rescanned)
    for parsed in found:
        doubts = records.add(parsed)
        if not parsed.headword:
            summary.strays += 1
            continue
        summary.entries += 1
        summary.translations += len(parsed.senses)
        if doubts:
            summary.flagged += 1
    order = {page.place: index for index, page in enumerate(run.book)}
    summary.failures.sort(key=lambda failure: order[failure.place])
    summary.overrides = run.overrides.given()
    summary.blank = [run.book[number].place for number, page in run.pages(numbers) if page.blank]
    return records


def reading_of(run: BookRun, records: Records, numbers: Sequence[int]) -> merging.BookReading:
    """What would be stored of these pages. One that failed keeps the entries that it had."""
    parsed = [run.book[number] for number in numbers]
    failed = {failure.place for failure in run.summary.failures}
    for failure in run.summary.failures:
        records.add_failure(failure)
    replaced = [page for page in parsed if page.place not in failed]
    replaced += [page for page in run.book if page.place in failed and page.key not in run.held]
    settings = run.settings
    if run.summary.conventions and run.held <= {page.key for page in parsed}:
        settings["conventions"] = run.summary.conventions
    source, pages = run.summary.source, _listed(run, parsed)
    reading = merging.BookReading(
        source, run.language, settings, pages, set(), replaced, records.entries, records.doubts, run.lessons
    )
    return spared(reading, run.stored, run.frozen)


def keep(run: BookRun, found: Iterable[Parsed], numbers: Sequence[int]) -> None:
    """Store what was found on these pages. A new book that gave nothing waits to be typed in."""
    summary, pages = run.summary, run.stored.pages
    if summary.objection:
        if pages or run.held:
            return
        found = ()
        refused = {run.book[number].place for number in numbers} - {each.place for each in summary.failures}
        summary.failures += (Failure(place, f"{summary.objection}.", refused=True) for place in refused)
    records = records_of(run, found, numbers)
    is_renamed = any(page.key in pages and pages[page.key].place != page.place for page in run.book)
    changes_stored = pages and (summary.failures or numbers or is_renamed)
    if records.entries or changes_stored:
        reading = reading_of(run, records, numbers)
        with run.dataset.transaction() as transaction:
            for rereading in merging.merge(transaction, reading):
                summary.decision = rereading.decision
    elif any(failure.refused for failure in summary.failures):
        set_aside(run.dataset, reading_of(run, records, numbers))


def _listed(run: BookRun, parsed: Sequence[ScanPage]) -> list[SourcePage]:
    """The source's pages, with what this run has found of those of its book."""
    failures = {failure.place: failure for failure in run.summary.failures}
    read_now = {page.key for page in parsed}
    listed = []
    for scan in run.book:
        state: Literal["read", "unread"] = "read" if scan.key in run.held else "unread"
        page = run.stored.pages.get(scan.key, SourcePage(run.summary.source, scan.key, scan.place, state))
        if scan.key in read_now:
            page = run.read_pages.listed(scan)
        failure = failures.get(scan.place)
        if failure and scan.key not in run.held:
            page = replace(page, state="refused" if failure.refused else "unread", reason=failure.reason)
        listed.append(replace(page, place=scan.place))
    return merging.merged_pages(list(run.stored.pages.values()), listed)
