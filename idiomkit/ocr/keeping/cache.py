"""The pages that were read, in the journal, and their pictures, in the evidence."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import Journal
from idiomkit.ocr.pages.preparing import Grey
from idiomkit.ocr.pages.scans import ScanPage
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.readers.reader import Reader


class PageCache:
    """The journal is opened only when needed, so that bad input leaves no file behind."""

    def __init__(self, dataset: Dataset, source: str, readers: Sequence[Reader], stack: ExitStack) -> None:
        self.dataset, self._readers, self._stack = dataset, readers, stack
        self._job = f"ocr/{source}"
        self._stamp = "+".join(f"{reader.name}.{reader.version}" for reader in readers)
        self._exists = (dataset.folder / "journal.sqlite").exists()

    @cached_property
    def _journal(self) -> Journal:
        self._exists = True
        return self._stack.enter_context(self.dataset.journal())

    def _record(self, page: ScanPage, *, unstamped: bool = True) -> Any:
        if not self._exists:
            return None
        if (record := self._journal.get(self._job, f"{page.key} {self._stamp}")) or not unstamped:
            return record
        # Format 1 kept a Chinese page under its own key, with the engine among its settings.
        record, engine = self._journal.get(self._job, page.key), self._readers[-1].name.removesuffix("-zh")
        return record if record and f"engine='{engine}'" in record["settings"] else None

    def has(self, page: ScanPage, *, unstamped: bool = True) -> bool:
        """Whether these readers have read the page, or unless `unstamped` is false, format 1's had."""
        return self._record(page, unstamped=unstamped) is not None

    def get(self, page: ScanPage) -> Page:
        return Page.model_validate(self._record(page)["page"])

    def put(self, scan: ScanPage, page: Page, picture: bytes | None) -> None:
        page.picture = self.dataset.keep_evidence(picture) if picture else ""
        self._journal.put(
            self._job, f"{scan.key} {self._stamp}", {"page": page.model_dump(exclude_defaults=True)}
        )

    def picture(self, page: ScanPage) -> Grey | None:
        if path := self.dataset.evidence(self.get(page).picture):
            with Image.open(path) as image:
                return np.array(image.convert("L"))
        return None
