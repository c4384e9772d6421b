"""Choosing by a person's entries: the likeliest of the readings that come nearest to them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, NamedTuple

from idiomkit.dataset.records import TypedEntry
from idiomkit.ocr.choosing.candidates import CandidateReading, Trial, Trials
from idiomkit.ocr.choosing.default import likeliest
from idiomkit.ocr.choosing.search import layouts, preferred
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.records.parsing import RecordParser
from idiomkit.ocr.teaching.conventions import shown_asides, shown_dividers
from idiomkit.ocr.teaching.lessons import AS_TYPED, detail_likenesses, likenesses
from idiomkit.ocr.teaching.locating import Located, Typed

FEW_EXAMPLES = 3  # of which each one counts
MOST_REFINED = 3  # of the other layouts, to which the examples' conventions are applied


class Merit(NamedTuple):
    """How near a reading comes to a person's entries."""

    as_typed: int  # in headword and translations, less the false ones on checked pages
    details: int  # the readings, literal glosses, notes and so on that are as typed
    likeness: float  # the mean, to tell apart readings that get as many wholly right


@dataclass(frozen=True)
class Examples:
    typed: Typed = field(default_factory=dict)
    checked: Collection[int] = ()  # the pages of which every entry was typed, with every field

    @property
    def entries(self) -> list[TypedEntry]:
        return [entry for entries in self.typed.values() for entry in entries]

    @property
    def by_chance(self) -> int:
        """How many more of them the worse of two readings may get right, as where a letter is misread."""
        return 1 if len(self.entries) > FEW_EXAMPLES else 0

    def merit(self, found: Sequence[Parsed]) -> Merit:
        alike = likenesses(self.entries, found)
        surplus = 0
        for number in self.checked:
            read = sum(each.page == number for each in found if each.headword)
            surplus += max(0, read - len(self.typed[number]))
        details = sum(each >= AS_TYPED for each in detail_likenesses(self.entries, found))
        as_typed = sum(each >= AS_TYPED for each in alike) - surplus
        return Merit(max(0, as_typed), details, round(fmean(alike), 1))  # or finding nothing would win

    def are_all_in(self, found: Sequence[Parsed]) -> bool:
        details = detail_likenesses(self.entries, found)
        return self.merit(found)[:2] == (len(self.entries), len(details))


def taught(
    untaught: CandidateReading, trials: Trials, on_sample: Trials, overrides: Overrides, examples: Examples
) -> Trial:
    """The untaught reading stays, unless another comes nearer to the examples.

    Readings are refined in `trials`, and judged as they would be stored, which is `on_sample`.
    """

    def merit(trial: Trial) -> Merit:
        return examples.merit(trial.found)

    def judged(plain: Iterable[Trial]) -> Iterator[Trial]:
        for each in plain:
            candidate = _at_its_best(each, trials, examples, located).candidate
            yield max(map(on_sample.of, _with_lessons(candidate)), key=merit)

    if examples.are_all_in(on_sample.of(untaught).found):
        return on_sample.of(untaught)
    plain = [untaught, *(each.candidate for each in likeliest(trials, overrides))]
    with_lessons = [max(map(trials.of, _with_lessons(each)), key=merit) for each in plain]
    parsers = (each.parser for each in trials.tried.values())
    located = max((each.located for each in parsers if isinstance(each, RecordParser)), key=len, default=[])
    tried = list(judged(with_lessons))
    near = _nearest(tried, examples)
    if merit(near[0]).as_typed < len(examples.entries) - examples.by_chance:
        others = [trials.of(_with_lessons(each)[-1]) for each in layouts(trials, overrides)]
        others.sort(key=merit, reverse=True)
        near = _nearest([*tried, *judged(others[:MOST_REFINED])], examples)
    return preferred(near[0], near[1:])


def _nearest(tried: Sequence[Trial], examples: Examples) -> list[Trial]:
    """Those that come as near as any but by chance, and of them those with most details, in their order."""
    merits = {each: examples.merit(each.found) for each in tried}
    best = max(merits.values())
    if best.as_typed <= examples.by_chance:
        return [each for each, merit in merits.items() if merit == best]
    near = [each for each, merit in merits.items() if merit.as_typed >= best.as_typed - examples.by_chance]
    most_details = max(merits[each].details for each in near)
    return [each for each in near if merits[each].details >= most_details - examples.by_chance]


def _with_lessons(candidate: CandidateReading) -> list[CandidateReading]:
    """The candidate, and then as it learns more and more from the examples."""
    if candidate.parser == "rules":
        return [candidate]
    untaught = replace(candidate, taught="")
    return [
        untaught,
        replace(untaught, taught="fields", gloss=None),
        replace(untaught, taught="headwords", gloss=None),
    ]


def _at_its_best(trial: Trial, trials: Trials, examples: Examples, located: Sequence[Located]) -> Trial:
    """The reading, with each convention that the examples show and that brings it nearer to them."""

    def try_with(**changes: Any) -> None:
        nonlocal trial
        merit = examples.merit(trial.found)
        if merit.likeness and not examples.are_all_in(trial.found):
            other = trials.of(trial.candidate.with_overrides(**changes))
            if examples.merit(other.found) > merit:
                trial = other

    given = trial.candidate.overrides
    for aside in shown_asides(located):
        try_with(asides=(*(trial.candidate.overrides.asides or ()), aside))
    dividers = given.senses or shown_dividers(located)
    try_with(senses=dividers)
    if given.remarks is None and not any("(" in text for each in located for text in each.typed.translations):
        try_with(remarks=False)
        try_with(remarks=False, senses=dividers)
    return trial
