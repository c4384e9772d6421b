"""Raising a doubt wherever a second parser, which mostly agrees with the chosen one, does not."""

from collections.abc import Iterable, Iterator
from itertools import groupby, tee
from typing import NamedTuple

from idiomkit.ocr.entries.proofed import Pages, Parsed, Parser
from idiomkit.ocr.scripts import letters


class _Gist(NamedTuple):
    """What two parsers must share to agree on an entry."""

    page: int
    headword: str
    senses: tuple[str, ...]


def _gist(entry: Parsed) -> _Gist:
    assert entry.headword
    senses = tuple(letters(sense.text) for sense in entry.senses)
    return _Gist(entry.page, letters(entry.headword.form), senses)


def agreement(chosen: Iterable[Parsed], other: Iterable[Parsed]) -> float:
    """The share of the chosen entries that are among the others too."""
    ours = {_gist(entry) for entry in chosen if entry.headword}
    theirs = {_gist(entry) for entry in other if entry.headword}
    return len(ours & theirs) / len(ours) if ours else 1.0


class WithSecondOpinion:
    def __init__(self, chosen: Parser, other: Parser) -> None:
        self.name = chosen.name
        self.conventions = chosen.conventions
        self._chosen = chosen
        self._other = other

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        ours, theirs = tee(pages)
        others = (entry for entry in self._other.parse(theirs) if entry.headword)
        ahead = next(others, None)
        for page, entries in groupby(self._chosen.parse(ours), lambda entry: entry.page):
            second_opinions = set()
            while ahead and ahead.page <= page:
                second_opinions.add(_gist(ahead))
                ahead = next(others, None)
            for entry in entries:
                if entry.headword and _gist(entry) not in second_opinions:
                    entry.block.warnings.append(f"the {self._other.name} read this entry otherwise")
                yield entry
