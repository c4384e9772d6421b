"""Read pages in parallel."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

import cv2

from idiomkit._cores import usable_cores
from idiomkit._progress import Progress
from idiomkit.languages.lexicon import chinese_words, english_bigrams, english_words
from idiomkit.ocr.keeping.evidence import page_picture
from idiomkit.ocr.pages.preparing import is_blank
from idiomkit.ocr.pages.scans import ScanPage, Unreadable, load_page
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.readers.reader import Deadline, Reader
from idiomkit.ocr.readers.tesseract import TesseractError, one_thread

MAX_JOBS = 8  # by default; each holds a page in memory
NO_TEXT = "no text was found in the picture. If it is a dictionary page, scan it again at 300 dpi."
_LOADING = threading.Lock()  # PDFium must not run on two threads


@dataclass(frozen=True)
class Failure:
    place: str
    reason: str
    passing: bool = False  # another try may succeed
    refused: bool = False  # it was read, but is not a page of entries

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


@dataclass(frozen=True)
class Workload:
    jobs: int | None  # pages at a time; by default one a core
    timeout: float  # seconds that a page may take
    progress: Progress


Outcome = tuple[Page, bytes | None] | Failure


def read_pages(
    pages: Sequence[ScanPage], readers: Sequence[Reader], workload: Workload
) -> Iterator[tuple[ScanPage, Outcome]]:
    """Each page with its lines and picture, or its failure, as it finishes.

    Threads are enough: the time goes to ONNX Runtime, OpenCV and Tesseract, outside Python's lock.
    """
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    stop, pool = threading.Event(), ThreadPoolExecutor(workload.jobs or min(usable_cores(), MAX_JOBS))
    with one_thread():
        try:
            waiting = {pool.submit(_read, page, readers, workload.timeout, stop): page for page in pages}
            if waiting:
                for load in (chinese_words, english_words, english_bigrams):
                    load()  # here once, while the first pages are being read
            for future in as_completed(waiting):
                yield waiting.pop(future), future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
            cv2.setNumThreads(threads)


def _read(scan: ScanPage, readers: Sequence[Reader], timeout: float, stop: threading.Event) -> Outcome:
    try:
        with _LOADING:
            loaded = load_page(scan)
        deadline = Deadline(timeout, stop)
        for reader in readers:
            if found := reader.read(loaded, deadline):
                page, grey = found
                page.height, page.width = grey.shape
                return page, page_picture(grey)
        return (Page(blank=True), None) if is_blank(loaded.grey) else Failure(scan.place, NO_TEXT)
    except Unreadable as error:
        return Failure(scan.place, str(error))
    except TimeoutError:
        reason = f"not read within {timeout:g} seconds. Run the command again, with a longer --timeout."
        return Failure(scan.place, reason, passing=True)
    except TesseractError as error:
        return Failure(scan.place, f"{error} Run the command again to retry the page.", passing=True)
    except Exception as error:  # one odd page must not cost the rest of the book
        reason = f"reading failed ({type(error).__name__}: {error}). Leave the page out with --pages."
        return Failure(scan.place, reason)
