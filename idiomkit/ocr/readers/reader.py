"""What a reader is: it turns a page into boxes of text, within a deadline."""

import threading
import time
from typing import Literal, Protocol

from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.scans import Scan
from idiomkit.ocr.readers.lines import Page

LocalReaders = Literal["both", "rapidocr", "tesseract"]


class Deadline:
    """The time that one page may take."""

    def __init__(self, seconds: float, stop: threading.Event | None = None) -> None:
        self._end, self._stop = time.monotonic() + seconds, stop or threading.Event()

    def left(self) -> float:
        """The seconds left. Raises TimeoutError when there are none, or the job is stopping."""
        if (left := self._end - time.monotonic()) <= 0 or self._stop.is_set():
            raise TimeoutError
        return left


class Reader(Protocol):
    """Turns a page into boxes of text."""

    @property
    def name(self) -> str:
        """With any setting that changes what is read. The journal keeps a page under its readers' names."""

    @property
    def version(self) -> int:
        """Raised when the reader would read a page otherwise than before."""

    def prepare(self) -> None:
        """Fail now, before the first page, if a program or a model is missing."""

    def read(self, scan: Scan, deadline: Deadline) -> tuple[Page, Grey] | None:
        """The boxes, and the picture that they refer to. None leaves the page to the next reader."""
