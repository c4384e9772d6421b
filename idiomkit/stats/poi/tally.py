"""The work done on one part of a corpus, in a worker process or on a cluster."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from idiomkit.dataset.text import has_cjk
from idiomkit.errors import InputError
from idiomkit.stats.poi.layout import WHOLE_LINE, Layout
from idiomkit.stats.poi.matching import line_at, line_ends, matcher_for
from idiomkit.stats.poi.reading import Span, span_blocks

_SAMPLE_BYTES = 8192


class Search(NamedTuple):
    name: str
    patterns: bytes  # one a line
    owners: list[tuple[int, ...]]  # for each pattern, the numbers of its idioms
    exact: bool
    examples: int
    sentence: Layout
    translation: Layout | None


class Example(NamedTuple):
    line: int  # from 0
    idiom: int
    sentence: bytes
    translation: bytes


@dataclass
class Tally:
    lines: int = 0
    with_idiom: int = 0
    unreadable: int = 0  # lines without the column or field
    has_cjk: bool = False
    counts: Counter[int] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)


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

    count, hits = matcher_for(search.patterns, search.exact).search(searched)
    by_idiom: dict[int, set[int]] = defaultdict(set)
    for line, pattern in hits:
        for idiom in search.owners[pattern]:
            by_idiom[idiom].add(line)
    ends = None
    for idiom, found in by_idiom.items():
        if idiom not in enough and (wanted := search.examples - tally.counts[idiom]) > 0:
            ends = line_ends(block) if ends is None else ends
            for line in sorted(found)[:wanted]:
                whole = line_at(block, ends, line)
                translation = search.translation and search.translation.pick(whole)
                example = Example(
                    tally.lines + line, idiom, search.sentence.pick(whole) or b"", translation or b""
                )
                tally.examples.append(example)
        tally.counts[idiom] += len(found)
    tally.with_idiom += len({line for line, _ in hits})
    tally.lines += count


def tally_part(search: Search, part: Span | bytes, enough: frozenset[int]) -> Tally:
    """Count one part. The idioms in `enough` have their examples from earlier parts."""
    tally = Tally()
    for block in span_blocks(part) if isinstance(part, Span) else [part]:
        _add_block(tally, search, block, enough)
    return tally
