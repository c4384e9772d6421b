"""Which of a book's pages are learnt from, and on which of those the parsers are compared."""

from collections.abc import Sequence
from typing import TypeVar

from idiomkit.ocr.readers.lines import Page

_Page = TypeVar("_Page")
Sample = Sequence[tuple[int, Page]]

SAMPLE_RUNS = 4  # of pages, from which a book's conventions are inferred
RUN_PAGES = 4
TRIAL_PAGES = 4  # on which the parsers are compared; the winner then learns from the whole sample


def sample_of(pages: Sequence[_Page]) -> Sequence[_Page]:
    """Runs of pages at even steps. A record may take several, and the first alone may have a header."""
    if len(pages) <= SAMPLE_RUNS * RUN_PAGES:
        return pages
    starts = (run * len(pages) // SAMPLE_RUNS for run in range(SAMPLE_RUNS))
    return [page for start in starts for page in pages[start : start + RUN_PAGES]]


def trial_of(sample: Sample) -> Sample:
    """A few pages at even steps from the first to the last, so each from another place in its run."""
    if len(sample) <= TRIAL_PAGES:
        return sample
    return [sample[step * (len(sample) - 1) // (TRIAL_PAGES - 1)] for step in range(TRIAL_PAGES)]
