"""Letting readings of a book compete: the rules for running entries, records with fields, and a labeller.

Untaught, the reading that explains the text best wins. Taught, it is the likeliest of those that come
nearest to what was typed, and the next, if it mostly agrees, raises a doubt wherever it does not.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, tee
from statistics import fmean
from typing import NamedTuple, Protocol, TypeVar

from idiomkit.dataset.records import TypedEntry
from idiomkit.ocr.entries.parsing import RuleParser
from idiomkit.ocr.entries.proofed import Pages, Parsed
from idiomkit.ocr.layout.glyphs import text_of
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.records.ordering import LayoutGuess
from idiomkit.ocr.records.parsing import RecordParser
from idiomkit.ocr.scripts import letters
from idiomkit.ocr.teaching.labeller import Labeller
from idiomkit.ocr.teaching.lessons import AS_TYPED, likenesses, shown_conventions
from idiomkit.ocr.teaching.locating import Typed

_Page = TypeVar("_Page")
Sample = Sequence[tuple[int, Page]]
_Taught = RuleParser | RecordParser | Labeller

SAMPLE_RUNS = 4  # of pages, from which a book's conventions are inferred
RUN_PAGES = 4
TRIAL_PAGES = 4  # on which the readings are compared; the winner then learns from the whole sample
MOST = 0.5  # of the entries
NEARLY_ALL = 0.8  # of the text, or of the entries
BY_CHANCE = 1  # typed entry; a reading that gets only so many fewer right may be as good
CLEARLY_MORE = 1.3  # times as many entries
FEWER_LABELS = 0.1  # the share of records that may lose theirs by chance
MORE_TEXT = 0.03  # the share of the text that records must explain beyond the rules, if no field is named


class Parser(Protocol):
    name: str
    conventions: dict[str, str]  # by the name of the option that overrides each

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        """The entries and stray lines of pages, in order."""


class _Result(NamedTuple):
    """How well a reading explains some pages."""

    entries: int  # that have translations
    in_entries: float  # the share of the text
    in_fields: float  # the share that is in their headwords, readings, translations and examples


def _result(parser: Parser, pages: Sample) -> _Result:
    found = list(parser.parse(pages))
    entries = [each for each in found if each.headword and each.senses]
    printed = max(1, sum(len(letters(each.block.raw)) for each in found))
    in_entries = sum(len(letters(each.block.raw)) for each in entries)
    fragments = (example.text for each in entries for example in each.examples if not example.translation)
    in_fields = sum(len(letters(each.text)) for each in entries) - len(letters("".join(fragments)))
    return _Result(len(entries), in_entries / printed, in_fields / printed)


def _views(overrides: Overrides) -> Iterator[list[LayoutGuess]]:
    """Tables and running text, each as it seems and then in more columns of print."""
    if overrides.layout != "entries":
        yield [LayoutGuess(True)] if overrides.columns else [LayoutGuess(True, 1), LayoutGuess(True)]
    if overrides.layout != "table":
        yield [LayoutGuess(False)] if overrides.columns else [LayoutGuess(False), LayoutGuess(False, 2)]


def _record_parsers(
    pages: Sample, language: str, overrides: Overrides, typed: Typed
) -> Iterator[tuple[RecordParser, _Result]]:
    """The best of each kind. More columns are taken only where they give clearly more entries.

    Typed entries can tell better, so then the others follow.
    """
    trial = _trial_of(pages)
    for views in _views(overrides):
        parsers = [RecordParser(pages, language, overrides, view, typed) for view in views]
        best, result = parsers[0], _result(parsers[0], trial)
        for other in parsers[1:]:
            own = _result(other, trial)
            loses_text = own.in_entries < result.in_entries - MORE_TEXT
            loses_labels = other.named_share < best.named_share - FEWER_LABELS
            if own.entries > CLEARLY_MORE * result.entries and not (loses_text or loses_labels):
                best, result = other, own
        yield best, result
        for other in parsers:
            if typed and other.conventions["columns"] != best.conventions["columns"]:
                yield other, _Result(0, 0.0, 0.0)


def _beats_rules(records: RecordParser, own: _Result, rules: RuleParser, theirs: _Result) -> bool:
    """The rules are better at dense and worn print, but know neither labels nor a second English field."""
    if own.in_entries < NEARLY_ALL * theirs.in_entries or own.entries < min(2, theirs.entries + 1):
        return False
    is_table = rules.conventions["layout"] == "table"
    has_literals = records.shares.get("literal", 0) > MOST
    if records.view.is_table:
        is_complete = own.entries >= NEARLY_ALL * theirs.entries
        return records.has_header or (is_table and has_literals and is_complete)
    if records.named_share > MOST or theirs.in_entries < MOST:
        return True
    if records.has_gloss_above and own.entries >= theirs.entries:
        return True
    if is_table:
        return False
    has_details = records.heads_open_lines and records.set_apart_share > MOST / 2
    explains_more = own.in_fields > theirs.in_fields + MORE_TEXT and own.entries >= theirs.entries
    return has_literals or has_details or explains_more


def _is_for_rules(overrides: Overrides) -> bool:
    """True if the user has said something that only the rules can obey."""
    said = (
        overrides.order,
        overrides.brackets,
        overrides.pinyin,
        overrides.headword_band,
        overrides.gloss_band,
    )
    return any(each is not None for each in said)


def _by_merit(
    pages: Sample, language: str, overrides: Overrides, typed: Typed
) -> list[RuleParser | RecordParser]:
    """The parsers, the one first that explains these pages best."""
    rules = RuleParser(pages, language, overrides)
    if _is_for_rules(overrides) and not typed:
        return [rules]
    theirs, records = (
        _result(rules, _trial_of(pages)),
        list(_record_parsers(pages, language, overrides, typed)),
    )
    winners = [parser for parser, own in records if _beats_rules(parser, own, rules, theirs)]
    return [*winners, rules, *(parser for parser, _ in records if parser not in winners)]


def _learnt_again(
    parser: RuleParser | RecordParser, sample: Sample, overrides: Overrides
) -> RuleParser | RecordParser:
    if isinstance(parser, RuleParser):
        return RuleParser(sample, parser.language, overrides)
    return RecordParser(sample, parser.language, overrides, parser.view, {})


def sample_of(pages: Sequence[_Page]) -> Sequence[_Page]:
    """Runs of pages at even steps. A record may take several, and the first alone may have a header."""
    if len(pages) <= SAMPLE_RUNS * RUN_PAGES:
        return pages
    starts = (run * len(pages) // SAMPLE_RUNS for run in range(SAMPLE_RUNS))
    return [page for start in starts for page in pages[start : start + RUN_PAGES]]


def _trial_of(sample: Sample) -> Sample:
    """A few pages at even steps from the first to the last, so each from another place in its run."""
    if len(sample) <= TRIAL_PAGES:
        return sample
    return [sample[step * (len(sample) - 1) // (TRIAL_PAGES - 1)] for step in range(TRIAL_PAGES)]


class _Merit(NamedTuple):
    """How near a reading comes to a person's entries."""

    as_typed: int  # less the false ones on checked pages
    likeness: float  # the mean, to tell apart readings that get as many wholly right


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
        return self.merit_of(
            parser.held_out() if isinstance(parser, Labeller) else [*parser.parse(self.pages)]
        )

    def merit_of(self, found: Sequence[Parsed]) -> _Merit:
        alike = likenesses(self.entries, found)
        surplus = 0
        for number in self.checked:
            read = sum(each.page == number for each in found if each.headword)
            surplus += max(0, read - len(self.typed[number]))
        return _Merit(sum(each >= AS_TYPED for each in alike) - surplus, round(fmean(alike), 1))


def _at_its_best(
    parser: _Taught, sample: Sample, lessons: _Lessons, conventions: Iterable[Overrides]
) -> tuple[_Taught, _Merit]:
    """The parser, with any conventions that the typed entries show and that bring it nearer to them."""
    best, merit = parser, lessons.merit(parser)
    for shown in conventions:
        is_of_lines = (
            "lines" in (shown.senses or ()) and not isinstance(parser, RuleParser) and best is parser
        )
        if not merit.likeness or (merit.as_typed == len(lessons.entries) and not is_of_lines):
            break
        other = (
            RuleParser(sample, parser.language, shown)
            if isinstance(parser, RuleParser)
            else parser.restyled(shown)
        )
        own = lessons.merit(other)
        if own.as_typed > merit.as_typed or (is_of_lines and own.as_typed == merit.as_typed):
            best, merit = other, own
    return best, merit


def taught_parsers(
    sample: Sample, language: str, overrides: Overrides, typed: Typed, checked: Collection[int] = ()
) -> dict[Parser, _Merit]:
    """Each parser at its best, with its merit. The likeliest by the pages alone is first."""
    lessons = _Lessons.of(sample, typed, checked)
    parsers = _by_merit(sample, language, overrides, typed)
    located = max((each.located for each in parsers if isinstance(each, RecordParser)), key=len)
    conventions = list(shown_conventions(located, overrides))
    merits: dict[Parser, _Merit] = dict(_at_its_best(each, sample, lessons, conventions) for each in parsers)
    teachable = [each for each in merits if isinstance(each, RecordParser) and each.located]
    if teachable:
        teacher = max(teachable, key=lambda each: (_whole_senses(each), merits[each].likeness, merits[each]))
        labeller, merit = _at_its_best(Labeller(teacher, overrides, checked), sample, lessons, conventions)
        merits[labeller] = merit
    return merits


def _whole_senses(parser: RecordParser) -> int:
    """How many typed senses stand unbroken in the order in which a parser takes the lines."""
    found = {letters(text_of(sense)) for each in parser.located for sense in each.senses}
    return sum(letters(text) in found for each in parser.located for text in each.typed.translations)


def _mostly_agree(one: Parser, other: Parser, pages: Sample) -> bool:
    ours, theirs = ({_gist(entry) for entry in each.parse(pages) if entry.headword} for each in (one, other))
    return len(ours & theirs) >= MOST * len(ours)


def untaught_parser(sample: Sample, language: str, overrides: Overrides) -> Parser:
    trial = _trial_of(sample)
    best = _by_merit(trial, language, overrides, {})[0]
    return best if len(trial) == len(sample) else _learnt_again(best, sample, overrides)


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

    def as_typed(parser: Parser) -> int:
        return lessons.merit_of([*parser.parse(lessons.pages)]).as_typed

    if most <= 0:
        chosen = max(merits, key=lambda parser: (merits[parser].likeness, merits[parser].as_typed))
    elif checked and len(near) > 1:  # a whole page is enough to go by, where a few entries are not
        chosen = max(near, key=as_typed)
    else:
        chosen = near[0]
    if as_typed(untaught) >= max(1, most, as_typed(chosen)):
        chosen = untaught

    others = [parser for parser in near if parser.name != chosen.name]
    other = max(others, key=lambda parser: merits[parser], default=None)
    if other and most > 0 and _mostly_agree(chosen, other, _trial_of(sample)):
        return _Compared(chosen, other)
    return chosen


def _gist(entry: Parsed) -> tuple[tuple[int, str], tuple[str, ...]]:
    assert entry.headword
    return (entry.page, letters(entry.headword.form)), tuple(letters(sense.text) for sense in entry.senses)


@dataclass
class _Compared:
    """One parser's entries, with a doubt wherever the other reads otherwise."""

    chosen: Parser
    other: Parser

    def __post_init__(self) -> None:
        self.name, self.conventions = self.chosen.name, self.chosen.conventions

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        ours, theirs = tee(pages)
        others = (entry for entry in self.other.parse(theirs) if entry.headword)
        ahead = next(others, None)
        for page, entries in groupby(self.chosen.parse(ours), lambda entry: entry.page):
            second_opinions = []
            while ahead and ahead.page <= page:
                second_opinions.append(_gist(ahead))
                ahead = next(others, None)
            for entry in entries:
                if entry.headword and _gist(entry) not in second_opinions:
                    entry.block.warnings.append(f"the {self.other.name} read this entry otherwise")
                yield entry
