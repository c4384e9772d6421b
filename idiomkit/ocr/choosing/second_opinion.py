"""Raising a doubt wherever a second parser, which mostly agrees with the chosen one, does not."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from idiomkit.ocr.choosing.candidates import Trial
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.scripts import letters

MOSTLY_ALIKE = 0.8  # the share of the entries that a second parser must read alike


def _gist(entry: Parsed) -> tuple[object, ...]:
    """What two parsers must share to agree on an entry."""
    assert entry.headword
    return entry.page, letters(entry.headword.form), *(letters(sense.text) for sense in entry.senses)


def shared_entries(chosen: Trial, other: Trial) -> float:
    """The share of the chosen entries that are among the others too."""
    ours, theirs = ({_gist(entry) for entry in each.found if entry.headword} for each in (chosen, other))
    return len(ours & theirs) / len(ours) if ours else 1.0


def second_parser(chosen: Trial, others: Iterable[Trial]) -> Trial | None:
    rivals = (each for each in others if each.candidate.parser != chosen.candidate.parser)
    return next((each for each in rivals if MOSTLY_ALIKE <= shared_entries(chosen, each) < 1), None)


def with_second_opinion(chosen: Iterable[Parsed], second: Iterable[Parsed], name: str) -> Iterator[Parsed]:
    others = (entry for entry in second if entry.headword)
    ahead = next(others, None)
    for page, entries in groupby(chosen, lambda entry: entry.page):
        second_opinions = set()
        while ahead and ahead.page <= page:
            second_opinions.add(_gist(ahead))
            ahead = next(others, None)
        for entry in entries:
            if entry.headword and _gist(entry) not in second_opinions:
                entry.block.warnings.append(f"the {name} read this entry otherwise")
            yield entry
