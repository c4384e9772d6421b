"""The work done on one part of a corpus, in a worker process or on a cluster."""

from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from idiomkit.errors import InputError
from idiomkit.languages.script import has_cjk
from idiomkit.stats.poi.layout import WHOLE_LINE, Layout
from idiomkit.stats.poi.matching import matcher_for
from idiomkit.stats.poi.reading import ByteRange, span_blocks

_SAMPLE_BYTES = 8192


class Search(NamedTuple):
    name: str
    plan: bytes  # as JSON, which is quick to send with every part
    exact: bool
    examples: int
    sentence: Layout
    translation: Layout | None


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
    lines: int = 0
    with_idiom: int = 0
    unreadable: int = 0  # lines without the column or field
    has_cjk: bool = False
    opening: str = ""  # the corpus's first text
    languages: Counter[str] = field(default_factory=Counter)  # `with_idiom` for each language alone
    counts: Counter[int] = field(default_factory=Counter)
    examples: list[Occurrence] = field(default_factory=list)


def _check_encoding(block: bytes, name: str) -> str:
    """Refuse a block whose start is far from UTF-8. A stray bad byte, as crawls have, passes."""
    sample = block[:_SAMPLE_BYTES].decode(errors="replace")
    good = block[:_SAMPLE_BYTES].decode(errors="ignore")
    bad = len(sample) - len(good) + good.count("\0")
    if bad > 3 and 4 * bad > len(good) - len(good.encode("ascii", "ignore")):
        raise InputError(f"{name} is not UTF-8 text. Name its --encoding, such as gb18030, big5 or utf-16.")
    return good


def _add_block(tally: Tally, search: Search, block: bytes, enough: frozenset[int]) -> None:
    sample = _check_encoding(block, search.name)
    searched = block
    if search.sentence != WHOLE_LINE:
        lines = block.split(b"\n")[:-1]
        sentences = [*map(search.sentence.pick, lines)]
        tally.unreadable += sum(
            text is None and bool(line.strip()) for text, line in zip(sentences, lines, strict=True)
        )
        searched = b"\n".join([text or b"" for text in sentences]) + b"\n"
        sample = searched[:_SAMPLE_BYTES].decode(errors="ignore")
    tally.has_cjk = tally.has_cjk or has_cjk(sample)
    tally.opening = tally.opening or sample

    matcher = matcher_for(search.plan, search.exact)
    searched, hits = matcher.search(searched)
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
            sentence = search.sentence.pick(lines[line])
            translation = search.translation and search.translation.pick(lines[line])
            tally.examples.append(Occurrence(tally.lines + line, idiom, sentence or b"", translation or b""))
    tally.with_idiom += (lines_hit := len(dict(hits)))
    if len(matcher.all_languages) > 1:
        tally.languages.update(
            map(itemgetter(1), {(start, matcher.languages[idiom]) for start, idiom in hits})
        )
    elif lines_hit:
        tally.languages[matcher.languages[0]] += lines_hit
    tally.lines += len(block) - len(block.replace(b"\n", b""))  # twice as fast as bytes.count


def tally_part(search: Search, part: ByteRange | bytes, enough: frozenset[int]) -> Tally:
    """Count one part. The idioms in `enough` have their examples from earlier parts."""
    tally = Tally()
    blocks = span_blocks(part) if isinstance(part, ByteRange) else [part]
    for block in blocks:
        _add_block(tally, search, block, enough)
    return tally
