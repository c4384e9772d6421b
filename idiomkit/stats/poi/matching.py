"""Finding which lines of a block hold which patterns, with Hyperscan."""

import hashlib
import json
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import hyperscan

from idiomkit.dataset.names import language_of
from idiomkit.dataset.search.finder import Finder
from idiomkit.dataset.storage.files import write_file
from idiomkit.languages.prose import MARKUP, MARKUP_STARTS
from idiomkit.languages.script import GAPS, look_alikes
from idiomkit.stats.poi.plan import SearchPlan

# A one-byte gap is cheap to delete from the whole block. The others are rare, so we search for them.
_COMMON_GAPS = [gap.encode() for gap in GAPS if gap.isascii()]
_RARE_GAPS = [gap.encode() for gap in GAPS if not gap.isascii()]
_MOST_GAPS = 500  # in a block; with more, deleting them all is quicker
# Look-alike characters are as rare, and are searched for by the bytes that they start with.
_USUAL = {char.encode(): usual.encode() for char, usual in look_alikes().items()}
_LOOK_ALIKE_STARTS = sorted({char[:-1] for char in _USUAL})
_LOOK_ALIKE = re.compile(b"(?:%s)." % b"|".join(_LOOK_ALIKE_STARTS), re.DOTALL)
_GAP, _INFLECTED = -1, -2  # in place of an idiom's number, for a line that needs a closer look

Hits = set[tuple[int, int]]  # where a line starts, and the number of an idiom in it


def _database(literals: list[bytes]) -> hyperscan.Database:
    database = hyperscan.Database()
    database.compile(expressions=literals, ids=list(range(len(literals))), flags=0, literal=True)
    return database


def _kept_database(literals: list[bytes], path: Path) -> hyperscan.Database:
    """The database from `path` if it has these literals, else a new one, which is kept there."""
    key = hashlib.sha256(b"\n".join(literals)).digest()
    with suppress(OSError, hyperscan.error):  # also if it is from another version or processor
        if (kept := path.read_bytes()).startswith(key):
            database = hyperscan.loadb(kept.removeprefix(key), hyperscan.HS_MODE_BLOCK)
            database.scratch = hyperscan.Scratch(database)
            return database
    database = _database(literals)
    with suppress(OSError):
        write_file(path, key + hyperscan.dumpb(database))
    return database


def _without(block: bytes, gaps: list[bytes]) -> bytes:
    for gap in gaps:
        block = block.replace(gap, b"")
    return block


def _plain(block: bytes) -> bytes:
    """Without rare gaps, markup and look-alikes."""
    block = MARKUP.sub("", block.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return _LOOK_ALIKE.sub(lambda char: _USUAL.get(char[0], char[0]), _without(block, _RARE_GAPS))


class Matcher:
    def __init__(self, plan: SearchPlan, exact: bool, kept: Path | None) -> None:
        self.plan, self._exact = plan, exact
        self.languages = [language_of(idiom) for idiom in plan.ids]
        self.all_languages = set(self.languages)
        literals = [(text.encode(), idiom) for text, idioms in plan.patterns.items() for idiom in idioms]
        anchors = sorted({anchor for anchors, _ in plan.inflections.values() for anchor in anchors})
        literals += [(anchor.encode(), _INFLECTED) for anchor in anchors]
        if not exact:
            literals += [(rare, _GAP) for rare in (*_RARE_GAPS, *MARKUP_STARTS, *_LOOK_ALIKE_STARTS)]
        texts, self._idioms = [text for text, _ in literals], [idiom for _, idiom in literals]
        self._database = _kept_database(texts, kept) if kept else _database(texts)

    def _hits(self, block: bytes, most_gaps: int = _MOST_GAPS) -> Hits | None:
        """None for a block that is full of rare gaps, which are then quicker to delete first."""
        hits: Hits = set()
        idioms, line_start, searched, gaps = self._idioms, 0, 0, 0

        def on_literal(literal: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            nonlocal line_start, searched, gaps
            line_start, searched = block.rfind(b"\n", searched, end) + 1 or line_start, end
            hits.add((line_start, idiom := idioms[literal]))
            return idiom == _GAP and (gaps := gaps + 1) == most_gaps

        try:
            self._database.scan(block, match_event_handler=on_literal)
        except hyperscan.ScanTerminated:
            return None
        return hits

    @cached_property
    def _finder(self) -> tuple[Finder, dict[str, int]]:
        return self.plan.finder(), {idiom: number for number, idiom in enumerate(self.plan.ids)}

    def search(self, block: bytes) -> tuple[bytes, Hits]:
        """Search a block that ends with a newline. Returns the text that the hits' offsets refer to."""
        text = block if self._exact else _without(block, _COMMON_GAPS)
        if (hits := self._hits(text)) is None:
            hits = self._hits(text := _plain(text), most_gaps=-1) or set()
        if closer := {hit for hit in hits if hit[1] < 0}:
            hits = (hits - closer) | set(self._look_closer(block, text, {start for start, _ in closer}))
        return text, hits

    def _look_closer(self, block: bytes, text: bytes, starts: set[int]) -> Iterator[tuple[int, int]]:
        """The idioms in lines that have a rare gap or a look-alike, or may have an inflected idiom."""
        lines = block.split(b"\n") if self.plan.inflections else None  # only these need their spaces
        number, counted_to = 0, 0
        for start in sorted(starts):
            if lines is None:
                line = _plain(text[start : text.index(b"\n", start)])
                yield from ((start, idiom) for _, idiom in self._hits(line, most_gaps=-1) or () if idiom >= 0)
            else:
                number, counted_to = number + text.count(b"\n", counted_to, start), start
                finder, numbers = self._finder
                found = finder.find(lines[number].decode(errors="replace"))
                yield from ((start, numbers[hit.idiom]) for hit in found)


_latest = threading.local()  # a Hyperscan database serves one thread


def matcher_for(plan: bytes, exact: bool, kept: Path | None = None) -> Matcher:
    """The matcher for a plan in JSON. `kept` is a file to save compiling in."""
    if getattr(_latest, "key", None) != (plan, exact):
        _latest.matcher, _latest.key = Matcher(SearchPlan(*json.loads(plan)), exact, kept), (plan, exact)
    matcher: Matcher = _latest.matcher
    return matcher
