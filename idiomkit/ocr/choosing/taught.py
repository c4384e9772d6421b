"""Choosing a book's parser by a person's entries: the likeliest of those that come nearest to them."""

from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from idiomkit.dataset.records import TypedEntry
from idiomkit.ocr.choosing.sampling import Sample, trial_of
from idiomkit.ocr.choosing.second_opinion import WithSecondOpinion, agreement
from idiomkit.ocr.choosing.untaught import MOST, ranked
from idiomkit.ocr.entries.parsing import RuleParser
from idiomkit.ocr.entries.proofed import Parsed, Parser
from idiomkit.ocr.layout.glyphs import text_of
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.records.parsing import RecordParser
from idiomkit.ocr.scripts import letters
from idiomkit.ocr.teaching.labeller import Labeller
from idiomkit.ocr.teaching.lessons import AS_TYPED, likenesses, shown_conventions
from idiomkit.ocr.teaching.locating import Typed

_Teachable = RuleParser | RecordParser | Labeller

BY_CHANCE = 1  # typed entry; a parser that gets only so many fewer right may be as good


class _Merit(NamedTuple):
    """How near a parser comes to a person's entries."""

    as_typed: int  # less the false ones on checked pages
    likeness: float  # the mean, to tell apart parsers that get as many wholly right


class _Lessons(NamedTuple):
    pages: Sample  # with their neighbours, from and to which entries run
    typed: Typed
    checked: Collection[int]

    @classmethod
    def of(cls, sample: Sample, typed: Typed, checked: Collection[int]) -> "_Lessons":
        near = [(number, page) for number, page in sample if typed.keys() & {number - 1, number, number + 1}]
        return cls(near, typed, checked)

    @property
    def entries(self) -> list[TypedEntry]:
        return [entry for entries in self.typed.values() for entry in entries]

    def merit(self, parser: Parser) -> _Merit:
        """A labeller is judged on entries that it was not trained on."""
        if isinstance(parser, Labeller):
            return self._merit_of(parser.held_out())
        return self._merit_of(list(parser.parse(self.pages)))

    def read_as_typed(self, parser: Parser) -> int:
        """How many entries it gets right, even if by heart."""
        return self._merit_of(list(parser.parse(self.pages))).as_typed

    def _merit_of(self, found: Sequence[Parsed]) -> _Merit:
        alike = likenesses(self.entries, found)
        surplus = 0
        for number in self.checked:
            read = sum(each.page == number for each in found if each.headword)
            surplus += max(0, read - len(self.typed[number]))
        return _Merit(sum(each >= AS_TYPED for each in alike) - surplus, round(fmean(alike), 1))


def taught_parser(
    untaught: Parser,
    sample: Sample,
    language: str,
    overrides: Overrides,
    typed: Typed,
    checked: Collection[int] = (),
) -> Parser:
    """`typed` has a person's entries by the number of their page. `checked` pages have all of theirs.

    The untaught parser stays unless another comes nearer to them.
    """
    lessons = _Lessons.of(sample, typed, checked)
    merits = taught_parsers(sample, language, overrides, typed, checked)
    most = max(merit.as_typed for merit in merits.values())
    slack = BY_CHANCE if most > 2 * BY_CHANCE else 0
    near = [parser for parser, merit in merits.items() if merit.as_typed >= most - slack]

    if most <= 0:
        chosen = max(merits, key=lambda parser: (merits[parser].likeness, merits[parser].as_typed))
    elif checked and len(near) > 1:  # a whole page is enough to go by, where a few entries are not
        chosen = max(near, key=lessons.read_as_typed)
    else:
        chosen = near[0]
    if lessons.read_as_typed(untaught) >= max(1, most, lessons.read_as_typed(chosen)):
        chosen = untaught

    others = [parser for parser in near if parser.name != chosen.name]
    if not others or most <= 0:
        return chosen
    other = max(others, key=lambda parser: merits[parser])
    trial = trial_of(sample)
    if agreement(chosen.parse(trial), other.parse(trial)) >= MOST:
        return WithSecondOpinion(chosen, other)
    return chosen


def taught_parsers(
    sample: Sample, language: str, overrides: Overrides, typed: Typed, checked: Collection[int] = ()
) -> dict[Parser, _Merit]:
    """Each parser at its best, with its merit. The likeliest by the pages alone is first."""
    lessons = _Lessons.of(sample, typed, checked)
    parsers = [trial.parser for trial in ranked(sample, language, overrides, typed)]
    located = max((each.located for each in parsers if isinstance(each, RecordParser)), key=len)
    conventions = list(shown_conventions(located, overrides))
    merits: dict[Parser, _Merit] = dict(_at_its_best(each, sample, lessons, conventions) for each in parsers)
    teachers = [each for each in merits if isinstance(each, RecordParser) and each.located]
    if teachers:
        teacher = max(teachers, key=lambda each: (_whole_senses(each), merits[each].likeness, merits[each]))
        labeller, merit = _at_its_best(Labeller(teacher, overrides, checked), sample, lessons, conventions)
        merits[labeller] = merit
    return merits


def _at_its_best(
    parser: _Teachable, sample: Sample, lessons: _Lessons, conventions: Iterable[Overrides]
) -> tuple[_Teachable, _Merit]:
    """The parser, with any conventions that the typed entries show and that bring it nearer to them."""
    best = parser
    merit = lessons.merit(parser)
    for shown in conventions:
        # Where senses have a line each, saying so helps on other pages, even if the typed ones need no help.
        wins_a_tie = "lines" in (shown.senses or ()) and best is parser and not isinstance(parser, RuleParser)
        is_perfect = merit.as_typed == len(lessons.entries)
        if not merit.likeness or (is_perfect and not wins_a_tie):
            break
        other = _restyled(parser, sample, shown)
        own = lessons.merit(other)
        if own.as_typed > merit.as_typed or (wins_a_tie and own.as_typed == merit.as_typed):
            best, merit = other, own
    return best, merit


def _restyled(parser: _Teachable, sample: Sample, overrides: Overrides) -> _Teachable:
    if isinstance(parser, RuleParser):
        return RuleParser(sample, parser.language, overrides)
    return parser.restyled(overrides)


def _whole_senses(parser: RecordParser) -> int:
    """How many typed senses stand unbroken in the order in which a parser takes the lines."""
    found = {letters(text_of(sense)) for each in parser.located for sense in each.senses}
    return sum(letters(text) in found for each in parser.located for text in each.typed.translations)
