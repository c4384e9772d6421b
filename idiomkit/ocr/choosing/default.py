"""The likeliest way to read a book by its print alone: the one that explains most of its text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from idiomkit.ocr.choosing.candidates import CandidateReading, Trial, Trials, is_for_rules
from idiomkit.ocr.choosing.second_opinion import MOSTLY_ALIKE, shared_entries
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.records.parsing import RecordParser

CONVENTION = 0.5  # the share of records from which a label or a literal gloss is the book's way
SET_APART = 0.25  # the same for a detail on a line of its own, which many records lack
LITTLE_TEXT = 0.5  # the share of the text in entries, under which the rules have failed
AS_COMPLETE = 0.8  # the share of the rules' text or entries that the records must reach to compete
CLEARLY_MORE = 1.3  # times as many entries
FEWER_LABELS = 0.1  # the share of records that may lose theirs by chance
MORE_TEXT = 0.03  # the share of the text by which one parser explains more than another


def likeliest(trials: Trials, overrides: Overrides) -> list[Trial]:
    """The rules, and the records as a table and as running text, the best first."""
    rules = trials.of(CandidateReading("rules", overrides))
    if is_for_rules(overrides):
        return [rules]
    records = [_best_columns(list(map(trials.of, each))) for each in _record_layouts(overrides)]
    winners = [each for each in records if _beats_rules(each, rules)]
    if len(records) > 1 and _agree_on_a_table(rules, *records):
        winners = [each for each in winners if each.is_table]
    if len(winners) > 1 and _is_no_table(*winners):
        winners.reverse()
    return [*winners, rules, *(each for each in records if each not in winners)]


def _record_layouts(overrides: Overrides) -> Iterator[list[CandidateReading]]:
    """Tables and then running text, each as it seems and then in more columns of print."""
    table = CandidateReading("records", replace(overrides, layout="table"))
    running = CandidateReading("records", replace(overrides, layout="entries"))
    if overrides.layout != "entries":
        yield [table.with_overrides(columns=overrides.columns or 1), table]
    if overrides.layout != "table":
        yield [running, replace(running, likely_columns=2)]


def _named_share(trial: Trial) -> float:
    """The share of its records that have a label or a header."""
    assert isinstance(trial.parser, RecordParser)
    return trial.parser.named_share


def _best_columns(trials: Sequence[Trial]) -> Trial:
    """More columns are taken only where they give clearly more entries."""
    fewer, more = trials[0], trials[-1]
    loses_text = more.in_entries < fewer.in_entries - MORE_TEXT
    loses_labels = _named_share(more) < _named_share(fewer) - FEWER_LABELS
    if len(more.entries) <= CLEARLY_MORE * len(fewer.entries) or loses_text or loses_labels:
        return fewer
    are_false = fewer.agreement.is_high and not more.agreement.clearly_beats(fewer.agreement)
    return fewer if are_false else more


def _agree_on_a_table(rules: Trial, table: Trial, running: Trial) -> bool:
    """Two parsers that read a table alike outrank a third reading, which is unlike theirs."""
    with_table, with_running = (shared_entries(rules, each) >= MOSTLY_ALIKE for each in (table, running))
    return rules.is_table and with_table and not with_running and not rules.agreement.fails


def _is_no_table(table: Trial, running: Trial) -> bool:
    """Labels that stand side by side look like a header, but then the table leaves more unexplained."""
    explains_more = running.in_entries > table.in_entries + MORE_TEXT
    finds_more = len(running.entries) > CLEARLY_MORE * len(table.entries)
    return _named_share(running) > CONVENTION and (explains_more or finds_more)


def _beats_rules(own: Trial, rules: Trial) -> bool:
    """The rules are better at dense and worn print, but know neither labels nor a second English field."""
    records = own.parser
    assert isinstance(records, RecordParser)
    if own.in_entries < AS_COMPLETE * rules.in_entries or len(own.entries) < min(2, len(rules.entries) + 1):
        return False
    has_literals = records.shares.get("literal", 0) > CONVENTION
    if own.is_table:
        is_complete = len(own.entries) >= AS_COMPLETE * len(rules.entries)
        has_two_glosses = has_literals or records.has_rival
        return records.has_header or (rules.is_table and has_two_glosses and is_complete)

    finds_as_many = len(own.entries) >= len(rules.entries)
    if (
        _named_share(own) > CONVENTION
        or rules.in_entries < LITTLE_TEXT
        or (records.has_gloss_above and finds_as_many)
    ):
        return True
    if rules.is_table:
        return False
    has_details = records.heads_open_lines and records.set_apart_share > SET_APART
    explains_more = own.in_fields > rules.in_fields + MORE_TEXT and finds_as_many
    return has_literals or has_details or explains_more
