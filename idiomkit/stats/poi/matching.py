"""Finding which lines of a block hold which patterns, with Hyperscan."""

from contextlib import suppress
from functools import lru_cache
from threading import get_ident

import hyperscan
import numpy as np

from idiomkit.dataset.text import GAPS

# A one-byte gap is cheap to delete from the whole block. The others are rare, so the scan reports them.
_COMMON_GAPS = [gap.encode() for gap in GAPS if gap.isascii()]
_RARE_GAPS = [gap.encode() for gap in GAPS if not gap.isascii()]
_MANY_GAPS = 2000


def line_ends(block: bytes) -> np.ndarray:
    return np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))


def line_at(block: bytes, ends: np.ndarray, line: int) -> bytes:
    return block[ends[line - 1] + 1 if line else 0 : ends[line]]


def _without(block: bytes, gaps: list[bytes]) -> bytes:
    for gap in gaps:
        block = block.replace(gap, b"")
    return block


class Matcher:
    def __init__(self, patterns: list[bytes], exact: bool) -> None:
        self._exact = exact
        self._first_gap = len(patterns)
        literals = patterns if exact else patterns + _RARE_GAPS
        self._database = hyperscan.Database()
        self._database.compile(expressions=literals, ids=list(range(len(literals))), flags=0, literal=True)

    def _scan(self, block: bytes, *, give_up: bool) -> tuple[list[int], list[int], list[int]]:
        """The patterns found, where each ends, and where rare gaps end; at too many gaps it may give up."""
        found: list[int] = []
        offsets: list[int] = []
        gaps: list[int] = []
        first_gap = self._first_gap

        def on_match(pattern: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            if pattern >= first_gap:
                gaps.append(end)
                return give_up and len(gaps) >= _MANY_GAPS
            found.append(pattern)
            offsets.append(end)
            return False

        with suppress(hyperscan.ScanTerminated):
            self._database.scan(block, match_event_handler=on_match)
        return found, offsets, gaps

    def _hits(self, block: bytes, *, again: bool) -> tuple[int, set[tuple[int, int]]]:
        found, offsets, gaps = self._scan(block, give_up=again)
        if again and len(gaps) >= _MANY_GAPS:
            return self._hits(_without(block, _RARE_GAPS), again=False)
        ends = line_ends(block)
        hits = set(zip(ends.searchsorted(offsets).tolist(), found, strict=True))
        if again and gaps:
            lines = sorted(set(ends.searchsorted(gaps).tolist()))
            gapped = b"".join(line_at(block, ends, line) + b"\n" for line in lines)
            _, more = self._hits(_without(gapped, _RARE_GAPS), again=False)
            hits.update((lines[line], pattern) for line, pattern in more)
        return len(ends), hits

    def search(self, block: bytes) -> tuple[int, set[tuple[int, int]]]:
        """The number of lines in a block that ends with a newline, and each (line, pattern) in it."""
        return self._hits(block if self._exact else _without(block, _COMMON_GAPS), again=True)


@lru_cache(maxsize=64)
def _compiled(patterns: bytes, exact: bool, _thread: int) -> Matcher:
    return Matcher(patterns.split(b"\n"), exact)


def matcher_for(patterns: bytes, exact: bool) -> Matcher:
    """The matcher for newline-separated patterns, compiled once for each thread, as Hyperscan requires."""
    return _compiled(patterns, exact, get_ident())
