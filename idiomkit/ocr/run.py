"""The steps of one run over a book: reading its pages, making entries of them, and keeping those."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from idiomkit.dataset.pages import Book
from idiomkit.dataset.records import DOUBTS, LESSONS, SOURCES, Lesson, SourcePage, TypedEntry
from idiomkit.dataset.storage.files import write_file
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.ocr.choosing.sampling import sample_of
from idiomkit.ocr.choosing.taught import taught_parser
from idiomkit.ocr.choosing.untaught import untaught_parser
from idiomkit.ocr.entries.proofed import Parsed
from idiomkit.ocr.keeping import evidence, merging
from idiomkit.ocr.keeping.cache import PageCache, ReadPages
from idiomkit.ocr.keeping.recognising import KnownPages
from idiomkit.ocr.keeping.records import Records
from idiomkit.ocr.keeping.refused import set_aside
from idiomkit.ocr.keeping.sparing import spared
from idiomkit.ocr.layout.rows import arrange
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.proofing.refusals import refusal
from idiomkit.ocr.readers.lines import Box, Page
from idiomkit.ocr.readers.reader import LocalReaders
from idiomkit.ocr.readers.registry import readers_for
from idiomkit.ocr.summary import ScanSummary
from idiomkit.ocr.teaching.lessons import AS_TYPED, likenesses, numbered, pages_showing
from idiomkit.ocr.workers import Failure, Workload, read_pages

if TYPE_CHECKING:
    from idiomkit.chat.question import Watcher
    from idiomkit.chat.settings import LlmSettings
    from idiomkit.ocr.vision.asking import ModelEntry

ReaderName = Literal[LocalReaders, "llm"]  # a source's settings keep it under the key "engine"


class BookRun:
    """Pages are named by their number in `book`. The caller holds the dataset's lock."""

    def __init__(
        self,
        dataset: Dataset,
        book: Sequence[ScanPage],
        summary: ScanSummary,
        language: str | None,
        reader: ReaderName | None,
        stack: ExitStack,
    ) -> None:
        self.dataset, self.summary = dataset, summary
        listed = (source.settings for source in dataset.read(SOURCES) if source.name == summary.source)
        self.earlier: dict[str, Any] = dict(next(listed, {}))
        self.language = language or str(self.earlier.get("language", "zh"))
        self.reader: ReaderName = reader or cast(ReaderName, self.earlier.get("engine", "both"))
        self.overrides = Overrides()
        self.lessons = list(dataset.read(LESSONS, language=self.language, source=summary.source))
        self._readers = readers_for("both" if self.reader == "llm" else self.reader, self.language)
        self.cache = PageCache(dataset, summary.source, self._readers, stack)
        self.read_pages: ReadPages = self.cache  # or the source's evidence, where no page is read anew
        self.stored = Book.load(dataset, summary.source, self.language)
        self._checked = self.stored.lessons(dataset)
        self.frozen = set(self.stored.checks)  # the pages whose entries stay, however they are read now
        self._rescanned: set[str] = set()
        self._identify(book, {page.scan: key for key, page in self.stored.pages.items()})

    def _identify(self, book: Sequence[ScanPage], keys: dict[str, str]) -> None:
        """Give pages the keys under which they are stored, which `keys` has by scan. A page counts once."""
        known = (replace(page, known_as=keys.get(page.scan, page.known_as)) for page in book)
        self.book = list({page.key: page for page in known}.values())
        as_read = self.stored.as_read
        self.held = merging.pages_held(as_read.entries, self.book, as_read.pages.values()) | self.frozen

    def recognise(self) -> None:
        """Find the stored pages that new scans show. Those scans must have been read."""
        read = [key for key, page in self.stored.pages.items() if page.state != "unread"]
        given = {page.key for page in self.book}
        others, new = dict.fromkeys(key for key in read if key not in given), given.difference(read)
        if not (others and new):
            return
        doubts = list(self.dataset.read(DOUBTS, language=self.language, source=self.summary.source))
        known, keys = KnownPages(self.stored, others, doubts), {}
        for page in (each for each in self.book if each.key in new and self.cache.has(each)):
            if key := next((key for key in known.shown_by(self.cache.get(page)) if key in others), None):
                keys[page.scan] = key
                del others[key]
        self._identify(self.book, keys)
        self._rescanned = set(keys.values())
        self.summary.recognised = len(keys)

    def set_overrides(self, given: Overrides, *, forget: bool, afresh: bool) -> bool:
        """Lay `given` over the source's own, unless `afresh`. True if pages may now be read otherwise."""
        remembered = Overrides().over(self.earlier.get("overrides"))
        self.overrides = given if forget or afresh else given.over(remembered.given())
        drops_lessons = forget and bool(self.lessons)
        if forget:
            self.lessons = []
        reader_changed = self.reader != self.earlier.get("engine", self.reader)
        return self.overrides != remembered or drops_lessons or reader_changed

    def settled_pages(self, *, by_model: bool) -> set[str]:
        """The pages whose entries stay as they are, since these readers' boxes did not make them."""
        return {
            page.key
            for page in self.book
            if page.key in self.held and (by_model or not self.cache.is_current(page))
        }

    def read(self, unread: Sequence[ScanPage], workload: Workload) -> None:
        """Recognise the text of these pages, and keep it in the journal."""
        if unread:
            for reader in self._readers:
                reader.prepare()
        done = self.summary.pages - len(unread)
        workload.progress(done, self.summary.pages)
        for page, outcome in read_pages(unread, self._readers, workload.jobs, workload.timeout):
            if isinstance(outcome, Failure):
                self.summary.failures.append(outcome)
            else:
                self.cache.put(page, *outcome)
                self.summary.read_now += 1
            done += 1
            workload.progress(done, self.summary.pages)

    def numbers_read(self, scans: Collection[str]) -> list[int]:
        """The numbers of those of these scans whose text has been recognised."""
        return [
            number for number, page in enumerate(self.book) if page.scan in scans and self.cache.has(page)
        ]

    def _pages(self, numbers: Iterable[int]) -> Iterator[tuple[int, Page]]:
        return ((number, self.read_pages.get(self.book[number])) for number in numbers)

    def teach(self, typed: Sequence[TypedEntry], numbers: Sequence[int]) -> None:
        """Make a lesson of each page that shows a typed entry. The lessons of other volumes stay."""
        if not (typed and numbers):
            return
        showing = pages_showing(typed, self._pages(numbers))
        if not showing:
            raise InputError(
                "None of the taught entries is on these pages. Type entries that they show, as printed."
            )
        own_pages = {page.key for page in self.book}
        self.lessons = [lesson for lesson in self.lessons if lesson.page not in own_pages]
        for number, page in self._pages(showing):
            scan, boxes = self.book[number], page.model_dump(mode="json", exclude_defaults=True)
            self.lessons.append(
                Lesson(self.summary.source, scan.key, scan.place, tuple(showing[number]), boxes)
            )
        self.summary.taught = dict.fromkeys((entry.form for entry in typed), False)

    def _all_lessons(self) -> dict[int, Lesson]:
        """A checked page outranks what was typed for it."""
        by_page = {lesson.page: lesson for lesson in [*self.lessons, *self._checked]}
        return numbered(by_page.values(), self.book)

    def parse(self, numbers: Sequence[int]) -> Iterator[Parsed]:
        if not numbers:
            return iter(())
        lessons = self._all_lessons()
        checked = {number for number, lesson in lessons.items() if lesson.page in self.stored.checks}
        sample = dict(self._pages(sample_of(numbers)))
        parser = untaught_parser(sorted(sample.items()), self.language, self.overrides)
        typed = {number: lesson.entries for number, lesson in lessons.items()}
        if any(typed.values()):
            sample |= {number: Page.model_validate(lesson.boxes) for number, lesson in lessons.items()}
            parser = taught_parser(
                parser, sorted(sample.items()), self.language, self.overrides, typed, checked
            )
        self.summary.parser, self.summary.conventions = parser.name, parser.conventions
        self.summary.examples = sum(len(typed[number]) for number in typed.keys() - checked)
        self.summary.checked = len(checked)
        return parser.parse(self._pages(numbers))

    def ask(
        self,
        pages: Sequence[ScanPage],
        model: "LlmSettings",
        typed: Sequence[TypedEntry] = (),
        *,
        dry_run: bool,
        watcher: "Watcher | None",
    ) -> "dict[str, list[ModelEntry] | Failure]":
        from idiomkit.ocr.vision.asking import ask_pages

        replies, self.summary.outcome = ask_pages(
            self.dataset, pages, self.language, typed, model, dry_run=dry_run, watcher=watcher
        )
        return replies

    def by_model(
        self,
        numbers: Sequence[int],
        model: "LlmSettings",
        typed: Sequence[TypedEntry],
        watcher: "Watcher | None",
    ) -> Iterator[Parsed]:
        from idiomkit.ocr.vision.checking import checked

        printed = [number for number, page in self._pages(numbers) if page.lines]
        replies = self.ask(
            [self.book[number] for number in printed], model, typed, dry_run=False, watcher=watcher
        )
        for number, page in self._pages(printed):
            if isinstance(reply := replies[self.book[number].key], Failure):
                self.summary.failures.append(reply)
            else:
                yield from checked(reply, arrange(page, number, self.language, self.overrides), self.language)

    def _accepted(self, found: Iterable[Parsed]) -> Iterator[Parsed]:
        """What starts on the pages that are not refused. A taught book's never are."""
        lessons = numbered(self.lessons, self.book)
        has_examples = any(lesson.entries for lesson in self._all_lessons().values())
        is_taught = has_examples and self.reader != "llm"
        for number, group in groupby(found, lambda parsed: parsed.page):
            page, scan = list(group), self.book[number]
            may_refuse = not is_taught and scan.key not in self.frozen
            if may_refuse and (reason := refusal(page, self.language, vouched=scan.key in self.held)):
                self.summary.failures.append(Failure(scan.place, reason, refused=True))
                continue
            if lesson := lessons.get(number):
                for entry, likeness in zip(lesson.entries, likenesses(lesson.entries, page), strict=True):
                    self.summary.taught[entry.form] = likeness >= AS_TYPED
            yield from page

    def reading(self, found: Iterable[Parsed], numbers: Sequence[int]) -> merging.BookReading:
        """What would be stored of these pages."""
        return self._reading_of(self._records_with_crops(found, numbers), numbers)

    def _records_with_crops(self, found: Iterable[Parsed], numbers: Sequence[int]) -> Records:
        picture = lru_cache(2)(lambda number: self.read_pages.picture(self.book[number]))
        return self._records(found, numbers, picture)

    def _reading_of(self, records: Records, numbers: Sequence[int]) -> merging.BookReading:
        """A page that failed keeps the entries that it had."""
        parsed = [self.book[number] for number in numbers]
        failed = {failure.place for failure in self.summary.failures}
        for failure in self.summary.failures:
            records.add_failure(failure)
        replaced = [page for page in parsed if page.place not in failed]
        replaced += [page for page in self.book if page.place in failed and page.key not in self.held]
        settings: dict[str, Any] = {
            "language": self.language,
            "engine": self.reader,
            "overrides": self.overrides.given(),
        }
        if self.summary.conventions and self.held <= {page.key for page in parsed}:
            settings["conventions"] = self.summary.conventions
        source, pages = self.summary.source, self._listed(parsed)
        reading = merging.BookReading(
            source, self.language, settings, pages, set(), replaced, records.entries, records.doubts
        )
        return spared(reading, self.stored, self.frozen)

    def keep(self, found: Iterable[Parsed], numbers: Sequence[int]) -> None:
        """Store what was found on these pages."""
        records = self._records_with_crops(found, numbers)
        pages = self.stored.pages
        is_renamed = any(page.key in pages and pages[page.key].place != page.place for page in self.book)
        changes_stored = pages and (self.summary.failures or numbers or is_renamed)
        if records.entries or changes_stored:
            reading = self._reading_of(records, numbers)
            with self.dataset.transaction() as transaction:
                for rereading in merging.merge(transaction, reading):
                    self.summary.decision = rereading.decision
                transaction.write(LESSONS, self.lessons, language=self.language, source=reading.source)
        elif any(failure.refused for failure in self.summary.failures):
            set_aside(self.dataset, self._reading_of(records, numbers))

    def restore_pictures(self, pages: Sequence[ScanPage], workload: Workload) -> None:
        """Make again the pictures that these pages lack, and find their entries on them. No text changes."""
        if not any(page.key in self.stored.pages for page in self.book):
            raise InputError(f'"{self.summary.source}" has none of these pages. Name theirs with --source.')
        self.set_overrides(Overrides(), forget=False, afresh=False)
        lacking = [page for page in pages if self._lacks_evidence(page)]
        self.read([page for page in lacking if not self.cache.has_picture(page)], workload)
        restored = {page.key for page in lacking if self.cache.has_picture(page)}
        self.summary.restored = len(restored)
        self.summary.held = len(pages) - len(lacking)
        if not restored:
            return
        self.frozen |= {page.key for page in self.book}
        numbers = [number for number, page in enumerate(self.book) if self.cache.has(page)]
        reading = self.reading(self.parse(numbers), numbers)
        pages_as_before = [_in_state_of(self.stored.pages.get(page.key), page) for page in reading.pages]
        with self.dataset.transaction() as transaction:
            merging.merge(transaction, reading._replace(pages=pages_as_before, settings={}))
        self.summary.entries = 0

    def _lacks_evidence(self, scan: ScanPage) -> bool:
        page = self.stored.pages.get(scan.key)
        if page is None or page.state == "unread":
            return scan.key in self.held
        return not (self.dataset.evidence(page.picture) and self.dataset.evidence(page.text))

    def preview(self, found: Iterable[Parsed], numbers: Sequence[int], folder: Path) -> None:
        """Draw what was found on these pages."""
        outlines: dict[int, list[tuple[str, Box]]] = defaultdict(list)
        self._records(_outlined(found, outlines), numbers, lambda _: None)
        for number, page in self._pages(numbers):
            if (grey := self.cache.picture(self.book[number])) is not None:
                spread = arrange(page, number, self.language, self.overrides)
                path = folder / f"{self.summary.source}-{number + 1:04}.png"
                write_file(path, evidence.preview(grey, spread, page.size, outlines[number]))
                self.summary.previews.append(path)

    def _records(
        self, found: Iterable[Parsed], numbers: Sequence[int], picture: Callable[[int], Grey | None]
    ) -> Records:
        """The entries and doubts to keep, which are counted in the summary."""
        summary = self.summary
        stored = self.stored.as_read.entries
        records = Records(
            self.dataset, summary.source, self.language, self.book, stored, picture, self._rescanned
        )
        for parsed in self._accepted(found):
            doubts = records.add(parsed)
            if not parsed.headword:
                summary.strays += 1
                continue
            summary.entries += 1
            summary.translations += len(parsed.senses)
            if doubts:
                summary.flagged += 1
        order = {page.place: index for index, page in enumerate(self.book)}
        summary.failures.sort(key=lambda failure: order[failure.place])
        summary.overrides = self.overrides.given()
        summary.blank = [self.book[number].place for number, page in self._pages(numbers) if page.blank]
        return records

    def _listed(self, parsed: Sequence[ScanPage]) -> list[SourcePage]:
        """The source's pages, with what this run has found of those of its book."""
        failures = {failure.place: failure for failure in self.summary.failures}
        read_now = {page.key for page in parsed}
        listed = []
        for scan in self.book:
            state: Literal["read", "unread"] = "read" if scan.key in self.held else "unread"
            page = self.stored.pages.get(
                scan.key, SourcePage(self.summary.source, scan.key, scan.place, state)
            )
            if scan.key in read_now:
                page = self.read_pages.listed(scan)
            failure = failures.get(scan.place)
            if failure and scan.key not in self.held:
                page = replace(page, state="refused" if failure.refused else "unread", reason=failure.reason)
            listed.append(replace(page, place=scan.place))
        return merging.merged_pages(list(self.stored.pages.values()), listed)


def _in_state_of(earlier: SourcePage | None, page: SourcePage) -> SourcePage:
    if earlier is None:
        return page
    return replace(page, state=earlier.state, reason=earlier.reason)


def _outline_kind(parsed: Parsed) -> str:
    if not parsed.headword:
        return "stray"
    return "doubt" if parsed.is_doubtful else "entry"


def _outlined(found: Iterable[Parsed], outlines: dict[int, list[tuple[str, Box]]]) -> Iterator[Parsed]:
    """Pass everything on, and note its outline by page."""
    for parsed in found:
        kind = _outline_kind(parsed)
        for (number, _), box in evidence.Crop(parsed.block.cells).parts.items():
            outlines[number].append((kind, box))
        yield parsed
