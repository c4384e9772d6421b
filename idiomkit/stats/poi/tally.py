"""The work done on one part of a corpus, in a worker process or on a cluster."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from idiomkit.errors import InputError
from idiomkit.languages.prose import line_languages, only_language
from idiomkit.languages.script import has_cjk
from idiomkit.stats.poi.layout import WHOLE_LINE, Layout
from idiomkit.stats.poi.matching import Hits, Matcher, matcher_for
from idiomkit.stats.poi.reading import SPAN_BYTES, ByteRange, is_utf_8, span_blocks

_SAMPLE_BYTES = 8192
_SAMPLE_LINES, _SAMPLE_LINE_BYTES = 48, 120  # that tell a block's language


class Search(NamedTuple):
    name: str
    plan: bytes  # as JSON, which is quick to send with every part
    exact: bool
    examples: int
    sentence: Layout
    translation: Layout | None
    language: str | None  # of every line, if the user says so


class Occurrence(NamedTuple):
    line: int  # from 0
    idiom: int
    sentence: bytes
    translation: bytes

    def texts(self) -> tuple[str, str]:
        return _text(self.sentence), _text(self.translation)


def _text(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").strip()


@dataclass
class Tally:
    unreadable: int = 0  # lines without the column or field
    has_cjk: bool = False
    opening: str = ""  # the corpus's first text
    written_in: Counter[str] = field(default_factory=Counter)  # the lines, by their language
    languages: Counter[str] = field(default_factory=Counter)  # those of them that have an idiom
    counts: Counter[int] = field(default_factory=Counter)
    examples: list[Occurrence] = field(default_factory=list)

    @property
    def lines(self) -> int:
        return self.written_in.total()

    @property
    def with_idiom(self) -> int:
        return self.languages.total()

    def add(self, part: "Tally", most_examples: int) -> None:
        """Take in the part that follows."""
        taken, earlier_lines = Counter[int](), self.lines
        for example in part.examples:
            taken[example.idiom] += 1
            if self.counts[example.idiom] + taken[example.idiom] <= most_examples:
                self.examples.append(example._replace(line=earlier_lines + example.line))
        self.unreadable += part.unreadable
        self.has_cjk |= part.has_cjk
        self.opening = self.opening or part.opening
        self.written_in.update(part.written_in)
        self.languages.update(part.languages)
        self.counts.update(part.counts)


def _spread_lines(block: bytes) -> Iterator[str]:
    """The starts of lines from all over a block."""
    start, step = 0, len(block) // _SAMPLE_LINES
    while start < len(block):
        yield block[start : start + _SAMPLE_LINE_BYTES].partition(b"\n")[0].decode(errors="ignore")
        start = block.find(b"\n", start + step) + 1 or len(block)


def _in_own_language(tally: Tally, search: Search, matcher: Matcher, block: bytes, hits: Hits) -> Hits:
    """Count a block's lines by their language, and keep the hits that are in their line's."""
    idioms_languages = matcher.languages
    if language := search.language or only_language([*_spread_lines(block)], idioms_languages[0]):
        # This is twice as fast as bytes.count.
        tally.written_in[language] += len(block) - len(block.replace(b"\n", b""))
        if matcher.all_languages != {language}:
            hits = {hit for hit in hits if idioms_languages[hit[1]] == language}
        tally.languages += {language: len(dict(hits))}
        return hits
    lines = block.split(b"\n")[:-1]
    languages = line_languages([line.decode(errors="ignore") for line in lines], idioms_languages[0])
    by_start = dict(zip(accumulate((len(line) + 1 for line in lines), initial=0), languages, strict=False))
    hits = {(start, idiom) for start, idiom in hits if idioms_languages[idiom] == by_start[start]}
    tally.written_in.update(languages)
    tally.languages.update(by_start[start] for start in dict(hits))
    return hits


def _add_block(tally: Tally, search: Search, block: bytes, enough: frozenset[int]) -> None:
    if not is_utf_8(block[:_SAMPLE_BYTES]):
        raise InputError(
            f"{search.name} is not all UTF-8 text. Name its --encoding, such as gb18030 or big5."
        )
    searched = block
    if search.sentence != WHOLE_LINE:
        lines = block.split(b"\n")[:-1]
        sentences = [*map(search.sentence.pick, lines)]
        lacking = (line for text, line in zip(sentences, lines, strict=True) if text is None)
        tally.unreadable += sum(1 for line in lacking if line.strip())
        searched = b"\n".join([text or b"" for text in sentences]) + b"\n"
    sample = searched[:_SAMPLE_BYTES].decode(errors="ignore")
    tally.has_cjk = tally.has_cjk or has_cjk(sample)
    tally.opening = tally.opening or sample

    matcher, earlier_lines = matcher_for(search.plan, search.exact), tally.lines
    searched, hits = matcher.search(searched)
    hits = _in_own_language(tally, search, matcher, searched, hits)
    found, wanted = Counter(map(itemgetter(1), hits)), []
    room = {idiom: search.examples - tally.counts[idiom] for idiom in found.keys() - enough}
    if any(left > 0 for left in room.values()):
        for start, idiom in sorted(hit for hit in hits if hit[1] in room):
            room[idiom] -= 1
            if room[idiom] >= 0:
                wanted.append((start, idiom))
    tally.counts.update(found)
    if wanted:
        lines, line, counted_to = block.split(b"\n"), 0, 0
        for start, idiom in wanted:
            line, counted_to = line + searched.count(b"\n", counted_to, start), start
            sentence = search.sentence.pick(lines[line]) or b""
            translation = search.translation and search.translation.pick(lines[line])
            tally.examples.append(Occurrence(earlier_lines + line, idiom, sentence, translation or b""))


def tally_part(search: Search, part: ByteRange | bytes, enough: frozenset[int]) -> Tally:
    """Count one part. The idioms in `enough` have their examples from earlier parts."""
    # Once it has freed something this large, glibc keeps the blocks' memory, and need not map each anew.
    bytes(SPAN_BYTES)
    tally = Tally()
    blocks = span_blocks(part) if isinstance(part, ByteRange) else [part]
    for block in blocks:
        _add_block(tally, search, block, enough)
    return tally
