"""The scanned sources that the server has open. Each is read once, and again only when its files change."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.pages import Book
from idiomkit.dataset.records import ENTRIES, PAGES, SOURCES
from idiomkit.dataset.storage.files import file_state
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import IdiomkitError, InputError
from idiomkit.proofreading.rereading import ProposedReading, reread


def _names_in(folder: Path) -> frozenset[str]:
    return frozenset(os.listdir(folder) if folder.is_dir() else ())  # noqa: PTH208


@dataclass
class RereadingJob:
    """Works out a rereading while the page asks how far it is."""

    done: int = 0
    total: int = 0
    result: ProposedReading | None = None
    error: str = ""
    finished: threading.Event = field(default_factory=threading.Event)

    def run(self, dataset: Dataset, book: Book) -> None:
        try:
            self.result = reread(dataset, book.source, book.language, self._advance)
        except (IdiomkitError, OSError) as error:
            self.error = str(error)
        finally:
            self.finished.set()

    def _advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total


class Books:
    """`on_reading` is told of a source whose pages have been read anew, by any command."""

    def __init__(self, dataset: Dataset, on_reading: Callable[[str], None]) -> None:
        self.dataset, self._on_reading, self._loading = dataset, on_reading, threading.Lock()
        self._files = {source: self._state_of(source) for source in self.languages()}
        self._open: dict[str, tuple[object, Book]] = {}  # with the state of the decisions
        self.rereadings: dict[str, RereadingJob] = {}

    def languages(self) -> dict[str, str]:
        """By the name of each scanned source."""
        scanned = (source for source in self.dataset.read(SOURCES) if source.method == "ocr")
        return {source.name: str(source.settings.get("language", "zh")) for source in scanned}

    def _state_of(self, source: str) -> object:
        paths = (path for table in (ENTRIES, PAGES) for path in self.dataset.files(table, source=source))
        return [file_state(self.dataset.stored(path)) for path in paths]

    def get(self, source: str) -> Book:
        language, dataset = self.languages().get(source), self.dataset
        if language is None:
            raise InputError(f'No scanned source is named "{source}". Choose one under Pages.')
        # A decision's files are named after their content.
        decisions = [_names_in(dataset.data / folder) for folder in ("decisions", "undone")]
        with self._loading:
            if (files := self._state_of(source)) != self._files.get(source):
                self._files[source] = files
                self._open.pop(source, None)
                self._on_reading(source)
            earlier_decisions, book = self._open.get(source, (None, None))
            if book is None:
                book = Book.load(dataset, source, language)
            elif earlier_decisions != decisions:
                book = Book(book.as_read, Corrections(read_corrections(dataset)))
            self._open[source] = decisions, book
        return book

    def start_rereading(self, source: str) -> RereadingJob:
        book, job = self.get(source), self.rereadings.get(source)
        if job is None or job.finished.is_set():
            job = self.rereadings[source] = RereadingJob()
            threading.Thread(target=job.run, args=(self.dataset, book), daemon=True).start()
        return job
