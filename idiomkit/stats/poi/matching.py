"""Finding which lines of a block hold which patterns, with Hyperscan."""

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from threading import get_ident

import hyperscan

from idiomkit.dataset.text import GAPS

# A one-byte gap is cheap to delete from the whole block. The others are rare, so we look for them first.
_COMMON_GAPS = [gap.encode() for gap in GAPS if gap.isascii()]
_RARE_GAPS = [gap.encode() for gap in GAPS if not gap.isascii()]
_MANY_GAPS = 500
# Hyperscan is a third faster on literals of at most eight bytes. These eight tell three Han characters apart.
_ANCHOR = slice(1, 9)

Hits = set[tuple[int, int]]  # where a line starts, and the number of a pattern in it


def _database(literals: list[bytes]) -> hyperscan.Database:
    database = hyperscan.Database()
    database.compile(expressions=literals, ids=list(range(len(literals))), flags=0, literal=True)
    return database


def _without(block: bytes, gaps: list[bytes]) -> bytes:
    for gap in gaps:
        block = block.replace(gap, b"")
    return block


class Matcher:
    def __init__(self, patterns: list[bytes], exact: bool) -> None:
        by_anchor: dict[bytes, list[tuple[int, bytes, int]]] = defaultdict(list)
        for number, pattern in enumerate(patterns):
            by_anchor[pattern[_ANCHOR] or pattern].append((number, pattern, min(len(pattern), _ANCHOR.stop)))
        self._candidates = list(by_anchor.values())
        self._anchors = _database(list(by_anchor))
        self._gaps = None if exact else _database(_RARE_GAPS)

    def _hits(self, block: bytes) -> Hits:
        hits: Hits = set()
        candidates, line_start, searched = self._candidates, 0, 0

        def on_anchor(anchor: int, _start: int, end: int, _flags: int, _context: object) -> None:
            nonlocal line_start, searched
            for number, pattern, length in candidates[anchor]:
                if block.startswith(pattern, end - length):
                    line_start, searched = block.rfind(b"\n", searched, end) + 1 or line_start, end
                    hits.add((line_start, number))

        self._anchors.scan(block, match_event_handler=on_anchor)
        return hits

    def search(self, block: bytes) -> tuple[bytes, Hits]:
        """Search a block that ends with a newline. Returns the text that the hits' offsets refer to."""
        if self._gaps is None:
            return block, self._hits(block)
        block = _without(block, _COMMON_GAPS)
        gaps: list[int] = []

        def on_gap(_gap: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            gaps.append(end)
            return len(gaps) == _MANY_GAPS

        with suppress(hyperscan.ScanTerminated):
            self._gaps.scan(block, match_event_handler=on_gap)
        if len(gaps) == _MANY_GAPS:
            block, gaps = _without(block, _RARE_GAPS), []
        hits = self._hits(block)
        for start in {block.rfind(b"\n", 0, end) + 1 for end in gaps}:
            line = _without(block[start : block.index(b"\n", start)], _RARE_GAPS)
            hits.update((start, number) for _, number in self._hits(line))
        return block, hits


@lru_cache(maxsize=64)
def _compiled(patterns: bytes, exact: bool, _thread: int) -> Matcher:
    return Matcher(patterns.split(b"\n"), exact)


def matcher_for(patterns: bytes, exact: bool) -> Matcher:
    """The matcher for newline-separated patterns, compiled once for each thread, as Hyperscan requires."""
    return _compiled(patterns, exact, get_ident())
