from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from idiomkit.cli._measuring import refuse_given, show_tables
from idiomkit.cli._scorer import scorer_options, scoring
from idiomkit.cli._shared import (
    gathered,
    json_option,
    language_option,
    open_dataset,
    say,
    selection_options,
    show,
    show_json,
    snapshot_option,
    table_format_option,
    target_option,
)

if TYPE_CHECKING:
    from idiomkit.cli._llm_options import Asking
    from idiomkit.evaluation.comparing import Paired
    from idiomkit.evaluation.evaluating import Evaluation, EvaluationOptions
    from idiomkit.evaluation.items import ScoredItem

LABELS = ["good", "literal", "pinyin", "omitted", "wrong"]


def _systems(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    systems = {}
    for name, _equals, path in (text.partition("=") for text in given):
        if not (name and path):
            raise click.BadParameter("give a name and a file, such as mine=output.en.")
        if name in systems:
            raise click.BadParameter(f'"{name}" is given twice. Give each system a name of its own.')
        systems[name] = path
    return systems


@click.command("evaluate", context_settings={"allow_extra_args": True})
@click.option("--corpus", metavar="FILE", help="The text that was translated, one sentence a line.")
@click.option(
    "--system",
    "named",
    multiple=True,
    callback=_systems,
    metavar="NAME=FILE",
    help="A system's translation of each line; may repeat.",
)
@click.option(
    "--systems",
    "patterns",
    multiple=True,
    metavar="GLOB",
    help="A system for each matching file, named by the part of its name that differs.",
)
@click.option("--store", is_flag=True, help="Keep the systems' files with the --test-set.")
@click.option("--reference", metavar="FILE", help="A person's translation of each line.")
@click.option("--encoding", metavar="NAME", help="The corpus's encoding, if not UTF-8.")
@click.option("--test-set", metavar="NAME", help="Score the sentences that `poi --test-set NAME` stored.")
@click.option(
    "--sentences", "only_sentences", is_flag=True, help="Only print the test set, one sentence a line."
)
@language_option
@click.option("--source", metavar="NAME", help="Score against this dictionary's idioms and translations.")
@target_option
@snapshot_option
@selection_options
@click.option(
    "--list",
    "listed",
    multiple=True,
    type=click.Choice([*LABELS, "errors", "all"], case_sensitive=False),
    help="List the items with this label, worst first, and why; may repeat.",
)
@click.option("--pairs", is_flag=True, help="Also print the comparison of every two systems.")
@table_format_option
@click.option(
    "--export", "folder", type=click.Path(path_type=Path), help="Write every table and figure to this folder."
)
@click.option(
    "--to-label", metavar="FILE", help="Write a blind sheet for people to label, of --sample rows or 200."
)
@click.option("--labels", multiple=True, metavar="FILE", help="Store a labelled sheet; may repeat.")
@json_option
@scorer_options
@gathered("options", "idiomkit.evaluation.evaluating:EvaluationOptions")
def command(
    options: EvaluationOptions,
    asking: Asking,
    named: dict[str, str],
    patterns: tuple[str, ...],
    only_sentences: bool,
    listed: tuple[str, ...],
    pairs: bool,
    format: str,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Say which system translates idioms best, and which idioms it gets wrong.

    By default each engine's main translation of each bare idiom is scored against the dictionary's.
    With --corpus or --test-set, the idioms in translated sentences are.
    """
    from idiomkit.dataset.public import PublicDataset
    from idiomkit.dataset.public_fields import Disclosure
    from idiomkit.evaluation.evaluating import evaluate
    from idiomkit.evaluation.sentences import SentenceSet
    from idiomkit.report.results import write_results

    dataset = open_dataset()
    if only_sentences:
        if not options.test_set:
            raise click.UsageError("--sentences prints a test set. Name it with --test-set.")
        refuse_given("on --sentences.", but=["only_sentences", "test_set"])
        return show("\n".join(SentenceSet(dataset, options.test_set, options.target).sentences.values()))
    if as_json:
        refuse_given("on --json, which has every figure and item.", "listed", "pairs", "format")
    elif listed:
        refuse_given("on --list, which prints no table.", "pairs", "format")
    if not (options.sample or options.to_label):
        refuse_given("without --sample or --to-label.", "seed")

    if folder:
        dataset = PublicDataset(dataset, Disclosure(corpus_text=True))
    options.systems, options.notify = _system_files(options, named, patterns), say
    with scoring(dataset, options, asking):
        evaluation = evaluate(dataset, options)
    if folder:
        say(f"Wrote {len(write_results(evaluation, folder))} files to {folder}")
    if as_json:
        show_json(evaluation.as_json())
    elif listed:
        _show_items(evaluation, listed)
    elif format != "text" or not options.to_label:  # whoever labels the sheet had better not see the verdict
        _show_evaluation(evaluation, format, pairs)
    for warning in evaluation.warnings:
        say(f"Warning: {warning}")


def _system_files(
    options: EvaluationOptions, named: dict[str, str], patterns: Sequence[str]
) -> dict[str, str]:
    """Those of --system and of --systems. A pattern that the shell expanded leaves further arguments."""
    from idiomkit.evaluation.system_files import systems_matching

    expanded = click.get_current_context().args
    if expanded and not patterns:
        raise click.UsageError(f"Got unexpected extra argument ({expanded[0]}). Give each file its option.")
    matched = systems_matching([*patterns, *expanded], [options.corpus, options.reference, *named.values()])
    if twice := sorted(matched.keys() & named.keys()):
        raise click.UsageError(f'"{twice[0]}" is given twice. Give each system a name of its own.')
    return named | matched


def _place(item: ScoredItem) -> str:
    return item.idiom if item.line is None else f"{item.idiom} ({item.corpus or 'line'} {item.line})"


def _show_items(evaluation: Evaluation, listed: tuple[str, ...]) -> None:
    for item in sorted(evaluation.items, key=lambda each: each.score):
        if "all" in listed or item.label in listed or ("errors" in listed and item.is_error):
            show(f"{_place(item)}  {item.system}, {item.label or 'wording'} ({item.score:.2f}): {item.span}")
            show(f"  {item.reason}")


def _show_evaluation(evaluation: Evaluation, format: str, pairs: bool) -> None:
    from idiomkit.report.results import result_tables

    tables = result_tables(evaluation, pairs=pairs)
    if format == "csv":  # which holds one table
        tables = [table for table in tables if table.name == "pairs"] if pairs else tables[:1]
    verdicts = [line for line in (evaluation.verdict, evaluation.too_few_items) if line]
    if format != "text":
        show_tables(tables, format, evaluation.signature)
        for line in verdicts:
            say(line)
        return
    for line in verdicts:
        show(f"{line}\n")
    show_tables(tables, format, evaluation.signature)
    if len(evaluation.comparisons) == 1:
        _show_differences(evaluation.comparisons[0])
    show(evaluation.signature)
    if evaluation.is_judged:
        say("A rate is a measurement, and one item's label a hint. `--list errors` gives the reasons.")


def _show_differences(pair: Paired) -> None:
    for name, other, count, examples in (
        (pair.second, pair.first, pair.wins, pair.win_examples),
        (pair.first, pair.second, pair.losses, pair.loss_examples),
    ):
        show(f"Good from {name} and not from {other}: {count:,}")
        for both in examples[:3]:
            show(f"  {_place(both[0])}: {both[0].gold}")
            for item in both:
                show(f"    {item.system}, {item.label}: {item.span or '(nothing)'}")
        show()
