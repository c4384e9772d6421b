"""The pages that were read, in the journal, and their pictures, in the evidence."""

import gzip
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

from idiomkit.dataset.migration import former_page
from idiomkit.dataset.records import SourcePage
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import Journal
from idiomkit.ocr.keeping.evidence import PAGE_BYTES, load_picture, page_picture
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.readers.reader import Reader


class ReadPages(Protocol):
    def get(self, scan: ScanPage, /) -> Page: ...

    def picture(self, scan: ScanPage, /) -> Grey | None: ...

    def listed(self, scan: ScanPage, /) -> SourcePage: ...


class PageCache:
    """The journal is opened only when needed, so that bad input leaves no file behind."""

    def __init__(self, dataset: Dataset, source: str, readers: Sequence[Reader], stack: ExitStack) -> None:
        self.dataset, self._readers, self._stack = dataset, readers, stack
        self._source, self._job = source, f"ocr/{source}"
        self._stamp = "+".join(f"{reader.name}.{reader.version}" for reader in readers)
        self._exists = (dataset.folder / "journal.sqlite").exists()

    @cached_property
    def _journal(self) -> Journal:
        self._exists = True
        return self._stack.enter_context(self.dataset.journal())

    def _stored(self, key: str) -> Any:
        return self._journal.get(self._job, key) if self._exists else None

    def _record(self, page: ScanPage) -> Any:
        stamped = self._stored(f"{page.scan} {self._stamp}")
        return stamped or former_page(self._stored(page.scan), self._readers[-1].name)

    def has(self, page: ScanPage) -> bool:
        return self._record(page) is not None

    def is_current(self, page: ScanPage) -> bool:
        """Whether these readers, in their present versions, have read the page."""
        return self._stored(f"{page.scan} {self._stamp}") is not None

    def get(self, page: ScanPage) -> Page:
        return Page.model_validate(self._record(page)["page"])

    def put(self, scan: ScanPage, page: Page, picture: bytes | None) -> None:
        page.picture = self.dataset.keep_evidence(picture) if picture else ""
        self._journal.put(
            self._job, f"{scan.scan} {self._stamp}", {"page": page.model_dump(exclude_defaults=True)}
        )

    def picture(self, scan: ScanPage) -> Grey | None:
        page = self.get(scan)
        if path := self.dataset.evidence(page.picture):
            return load_picture(path, page.width, page.height)
        return None

    def has_picture(self, scan: ScanPage) -> bool:
        return self.has(scan) and self.dataset.evidence(self.get(scan).picture) is not None

    def listed(self, scan: ScanPage) -> SourcePage:
        """The page as its source lists it, with its picture and its text as evidence."""
        page = self.get(scan)
        if not page.width and (path := self.dataset.evidence(page.picture)):
            grey = load_picture(path, 0, 0)
            page.height, page.width = grey.shape
            if path.stat().st_size > PAGE_BYTES:
                page.picture = self.dataset.keep_evidence(page_picture(grey))
        packed = gzip.compress(page.model_dump_json(exclude_defaults=True).encode(), compresslevel=6, mtime=0)
        text = self.dataset.keep_evidence(packed, ".gz")
        listed = SourcePage(
            self._source, scan.key, scan.place, "read", "", page.picture, text, page.width, page.height
        )
        return listed if scan.scan == scan.key else replace(listed, scan=scan.scan)


def recognised_text(dataset: Dataset, page: SourcePage) -> Page | None:
    """The boxes of a listed page. None where this copy of the dataset lacks them, or they are damaged."""
    path = dataset.evidence(page.text)
    if path is None:
        return None
    try:
        return Page.model_validate_json(gzip.decompress(path.read_bytes()))
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        return None
