"""Choosing a book's parser by its pages alone: the one that explains their text best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from idiomkit.ocr.choosing.sampling import Sample, trial_of
from idiomkit.ocr.choosing.second_opinion import WithSecondOpinion, agreement
from idiomkit.ocr.entries.parsing import RuleParser
from idiomkit.ocr.entries.proofed import Parsed, Parser
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.records.ordering import LayoutGuess
from idiomkit.ocr.records.parsing import RecordParser
from idiomkit.ocr.scripts import letters
from idiomkit.ocr.teaching.locating import Typed

MOST = 0.5  # of the entries
NEARLY_ALL = 0.8  # of the text, or of the entries
CLEARLY_MORE = 1.3  # times as many entries
FEWER_LABELS = 0.1  # the share of records that may lose theirs by chance
MORE_TEXT = 0.03  # the share of the text by which one parser explains more than another


@dataclass(frozen=True, eq=False)
class Trial:
    """How well a parser explains some pages."""

    parser: RuleParser | RecordParser
    found: list[Parsed]
    entries: int  # that have translations
    in_entries: float  # the share of the text
    in_fields: float  # the share that is in their headwords, readings, translations and examples

    @classmethod
    def of(cls, parser: RuleParser | RecordParser, sample: Sample) -> "Trial":
        found = list(parser.parse(trial_of(sample)))
        entries = [each for each in found if each.headword and each.senses]
        examples = [example for each in entries for example in each.examples]
        printed = max(1, sum(len(letters(each.block.raw)) for each in found))
        in_entries = sum(len(letters(each.block.raw)) for each in entries)
        in_fields = sum(len(letters(each.text)) for each in entries)
        in_fragments = sum(len(letters(each.text)) for each in examples if not each.translation)
        return cls(parser, found, len(entries), in_entries / printed, (in_fields - in_fragments) / printed)

    @property
    def is_table(self) -> bool:
        return self.parser.conventions["layout"] == "table"

    @property
    def named_share(self) -> float:
        """The share of its records that have a label or a header."""
        return self.parser.named_share if isinstance(self.parser, RecordParser) else 0.0


def untaught_parser(sample: Sample, language: str, overrides: Overrides) -> Parser:
    best, *others = ranked(trial_of(sample), language, overrides, {})
    chosen = _learnt_from(sample, best.parser, overrides)
    for other in others:
        if other.parser.name != chosen.name and NEARLY_ALL <= agreement(best.found, other.found) < 1:
            return WithSecondOpinion(chosen, _learnt_from(sample, other.parser, overrides))
    return chosen


def ranked(sample: Sample, language: str, overrides: Overrides, typed: Typed) -> list[Trial]:
    """The parsers, the one first that explains these pages best."""
    rules = Trial.of(RuleParser(sample, language, overrides), sample)
    if _is_for_rules(overrides) and not typed:
        return [rules]
    records = []
    spare = []  # typed entries may yet speak for another number of columns
    for guesses in _layout_guesses(overrides):
        parsers = [RecordParser(sample, language, overrides, guess, typed) for guess in guesses]
        trials = [Trial.of(parser, sample) for parser in parsers]
        best = _best_columns(trials)
        records.append(best)
        columns = best.parser.conventions["columns"]
        spare += [each for each in trials if typed and each.parser.conventions["columns"] != columns]
    winners = [each for each in records if _beats_rules(each, rules)]
    if len(winners) > 1 and _is_no_table(*winners):
        winners.reverse()
    losers = [each for each in records if each not in winners]
    return [*winners, rules, *losers, *spare]


def _learnt_from(
    sample: Sample, parser: RuleParser | RecordParser, overrides: Overrides
) -> RuleParser | RecordParser:
    """A parser like one that has learnt only from the trial's pages."""
    if len(trial_of(sample)) == len(sample):
        return parser
    if isinstance(parser, RuleParser):
        return RuleParser(sample, parser.language, overrides)
    return RecordParser(sample, parser.language, overrides, parser.view, {})


def _is_for_rules(overrides: Overrides) -> bool:
    """True if the user has said something that only the rules can obey."""
    return any(each is not None for each in (overrides.order, overrides.brackets, overrides.pinyin))


def _layout_guesses(overrides: Overrides) -> Iterator[list[LayoutGuess]]:
    """Tables and then running text, each as it seems and then in more columns of print."""
    table = LayoutGuess(is_table=True)
    running = LayoutGuess(is_table=False)
    if overrides.layout != "entries":
        yield [table] if overrides.columns else [table._replace(columns=1), table]
    if overrides.layout != "table":
        yield [running] if overrides.columns else [running, running._replace(columns=2)]


def _best_columns(trials: Sequence[Trial]) -> Trial:
    """More columns are taken only where they give clearly more entries."""
    fewer, more = trials[0], trials[-1]
    loses_text = more.in_entries < fewer.in_entries - MORE_TEXT
    loses_labels = more.named_share < fewer.named_share - FEWER_LABELS
    if more.entries > CLEARLY_MORE * fewer.entries and not (loses_text or loses_labels):
        return more
    return fewer


def _is_no_table(table: Trial, running: Trial) -> bool:
    """Labels that stand side by side look like a header, but then the table leaves more unexplained."""
    explains_more = running.in_entries > table.in_entries + MORE_TEXT
    finds_more = running.entries > CLEARLY_MORE * table.entries
    return running.named_share > MOST and (explains_more or finds_more)


def _beats_rules(own: Trial, rules: Trial) -> bool:
    """The rules are better at dense and worn print, but know neither labels nor a second English field."""
    records = own.parser
    assert isinstance(records, RecordParser)
    if own.in_entries < NEARLY_ALL * rules.in_entries or own.entries < min(2, rules.entries + 1):
        return False
    has_literals = records.shares.get("literal", 0) > MOST
    if own.is_table:
        is_complete = own.entries >= NEARLY_ALL * rules.entries
        return records.has_header or (rules.is_table and has_literals and is_complete)

    finds_as_many = own.entries >= rules.entries
    if own.named_share > MOST or rules.in_entries < MOST or (records.has_gloss_above and finds_as_many):
        return True
    if rules.is_table:
        return False
    has_details = records.heads_open_lines and records.set_apart_share > MOST / 2
    explains_more = own.in_fields > rules.in_fields + MORE_TEXT and finds_as_many
    return has_literals or has_details or explains_more
