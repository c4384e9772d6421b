"""A book in one run: which stored page each scan is, how the source is to be read, and the pages' text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Literal, cast

from pydantic import TypeAdapter

from idiomkit.dataset.pages import Book
from idiomkit.dataset.records import LESSONS, PAGES, SOURCES
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import UsageError
from idiomkit.languages import LANGUAGES
from idiomkit.ocr.choosing.candidates import CandidateReading
from idiomkit.ocr.keeping import merging
from idiomkit.ocr.keeping.cache import PageCache, ReadPages
from idiomkit.ocr.keeping.recognising import KnownPages
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.readers.reader import LocalReaders
from idiomkit.ocr.readers.registry import readers_for
from idiomkit.ocr.summary import ScanSummary
from idiomkit.ocr.workers import Failure, Workload, read_pages

ReaderName = Literal[LocalReaders, "llm"]  # a source's settings keep it under the key "engine"
_TAKEN: TypeAdapter[CandidateReading | None] = TypeAdapter(CandidateReading | None)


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
        self._earlier: dict[str, Any] = dict(next(listed, {}))
        self.language = language or str(self._earlier.get("language", "zh"))
        self._refuse_second_language()
        self.reader: ReaderName = reader or cast(ReaderName, self._earlier.get("engine", "both"))
        self.overrides = Overrides().over(self._earlier.get("overrides"))
        self.taken = _TAKEN.validate_python(self._earlier.get("taken"))  # the reading that a person chose
        self.lessons = list(dataset.read(LESSONS, language=self.language, source=summary.source))
        self._readers = readers_for("both" if self.reader == "llm" else self.reader, self.language)
        self.cache = PageCache(dataset, summary.source, self._readers, stack)
        self.read_pages: ReadPages = self.cache  # or the source's evidence, where no page is read anew
        self.stored = Book.load(dataset, summary.source, self.language)
        self.frozen = set(self.stored.checks)  # the pages whose entries stay, however they are read now
        self.rescanned: set[str] = set()
        self._identify(book, {page.scan: key for key, page in self.stored.pages.items()})

    def _refuse_second_language(self) -> None:
        source, earlier = self.summary.source, self._earlier.get("language", self.language)
        if earlier == self.language or self.dataset.files(PAGES, language=self.language, source=source):
            return
        if any(page.state == "read" for page in self.dataset.read(PAGES, language=earlier, source=source)):
            raise UsageError(
                f'The source "{source}" was read as {LANGUAGES[earlier]}. Give this book a --source of its '
                f"own, or first run: idiomkit remove --source {source}"
            )

    def _identify(self, book: Sequence[ScanPage], keys: dict[str, str]) -> None:
        """Give pages the keys under which they are stored, which `keys` has by scan. A page counts once."""
        known = (replace(page, known_as=keys.get(page.scan, page.known_as)) for page in book)
        self.book = list({page.key: page for page in known}.values())
        as_read = self.stored.as_read
        self.held = merging.pages_held(as_read.entries, self.book, as_read.pages.values()) | self.frozen

    def find_rescanned(self) -> None:
        """Find the stored pages that new scans show. Those scans must have been read."""
        read = [key for key, page in self.stored.pages.items() if page.state != "unread"]
        given = {page.key for page in self.book}
        others, new = dict.fromkeys(key for key in read if key not in given), given.difference(read)
        if not (others and new):
            return
        known, keys = KnownPages(self.dataset, self.stored, others), {}
        for page in (each for each in self.book if each.key in new and self.cache.has(each)):
            if key := next((key for key in known.shown_by(self.cache.get(page)) if key in others), None):
                keys[page.scan] = key
                del others[key]
        self._identify(self.book, keys)
        self.rescanned = set(keys.values())
        self.summary.recognised = len(keys)

    def set_overrides(self, given: Overrides, *, forget: bool, afresh: bool) -> bool:
        """Lay `given` over the source's own, unless `afresh`. True if pages may now be read otherwise."""
        before = self.overrides, self.lessons, self.taken
        overrides = given if forget or afresh else given.over(self.overrides.given())
        if forget or afresh or overrides != self.overrides:
            self.taken = None
        if forget:
            self.lessons = []
        self.overrides = overrides
        reader_changed = self.reader != self._earlier.get("engine", self.reader)
        return (self.overrides, self.lessons, self.taken) != before or reader_changed

    @property
    def settings(self) -> dict[str, Any]:
        """What the source keeps of how it is read."""
        settings = {"language": self.language, "engine": self.reader, "overrides": self.overrides.given()}
        if self.taken or "taken" in self._earlier:
            settings["taken"] = _TAKEN.dump_python(self.taken, mode="json", exclude_none=True)
        return settings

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
        for page, outcome in read_pages(unread, self._readers, workload):
            if isinstance(outcome, Failure):
                self.summary.failures.append(outcome)
            else:
                self.cache.put(page, *outcome)
                self.summary.read_now += 1
            done += 1
            workload.progress(done, self.summary.pages)

    def pages(self, numbers: Iterable[int]) -> Iterator[tuple[int, Page]]:
        return ((number, self.read_pages.get(self.book[number])) for number in numbers)
