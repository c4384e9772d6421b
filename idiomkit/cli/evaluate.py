from __future__ import annotations

from inspect import signature
from typing import TYPE_CHECKING, Any

import click

from idiomkit.cli._llm_options import chat_options
from idiomkit.cli._shared import (
    json_option,
    language_option,
    open_dataset,
    progress_bar,
    say,
    selection_options,
    show,
    show_json,
    show_table,
    snapshot_option,
    target_option,
)

if TYPE_CHECKING:
    from idiomkit.dataset.storage.folder import Dataset
    from idiomkit.evaluation.evaluating import Evaluation
    from idiomkit.evaluation.items import Item
    from idiomkit.evaluation.scoring.judge import Job, Judge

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


@click.command("evaluate")
@click.option("--corpus", metavar="FILE", help="The text that was translated, one sentence a line.")
@click.option(
    "--system",
    "systems",
    multiple=True,
    callback=_systems,
    metavar="NAME=FILE",
    help="A system's translation of each line; may repeat.",
)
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
    "labels",
    multiple=True,
    type=click.Choice([*LABELS, "errors", "all"], case_sensitive=False),
    help="List the items with this label, worst first, and why; may repeat.",
)
@json_option
@click.option(
    "--scorer",
    type=click.Choice(["default", "model", "llm"], case_sensitive=False),
    help='"model" needs the models extra. "llm" asks the --model, with the options below.',
)
@chat_options
def command(
    only_sentences: bool, labels: tuple[str, ...], as_json: bool, scorer: str | None, **options: Any
) -> None:
    """Say which system translates idioms best, and which idioms it gets wrong.

    By default each engine's main translation of each bare idiom is scored against the dictionary's.
    With --corpus or --test-set, the idioms in translated sentences are.
    """
    dataset = open_dataset()
    if only_sentences:
        from idiomkit.dataset.corpus_records import read_test_set
        from idiomkit.evaluation.sentences import distinct_lines

        if not options["test_set"]:
            raise click.UsageError("--sentences prints a test set. Name it with --test-set.")
        show("\n".join(distinct_lines(read_test_set(dataset, options["test_set"])).values()))
        return

    from idiomkit.evaluation.evaluating import evaluate

    chosen = {name: options[name] for name in signature(evaluate).parameters if name in options}
    if scorer == "llm" or options["model"]:
        evaluation = evaluate(dataset, scorer=_judge(dataset, scorer, options), **chosen)
    elif options["dry_run"]:
        raise click.UsageError(
            "--dry-run estimates what --scorer llm would cost. The other scorers are free."
        )
    else:
        with progress_bar("Scoring") as progress:
            evaluation = evaluate(dataset, scorer=scorer or "default", progress=progress, **chosen)
    if as_json:
        show_json(evaluation.as_json())
    elif labels:
        wanted = LABELS if "all" in labels else [*labels, *LABELS[1:] * ("errors" in labels)]
        for item in sorted(evaluation.items, key=lambda each: each.score):
            if item.label in wanted:
                show(f"{_place(item)}  {item.system}, {item.label} ({item.score:.2f}): {item.span}")
                show(f"  {item.reason}")
    else:
        _show_evaluation(evaluation)
    for warning in evaluation.warnings:
        say(f"Warning: {warning}")


def _judge(dataset: Dataset, scorer: str | None, options: dict[str, Any]) -> Judge:
    from idiomkit.cli._llm_options import settings_from
    from idiomkit.cli._llm_output import carry_out
    from idiomkit.evaluation.scoring.judge import Judge

    if scorer not in (None, "llm") or not options["model"]:
        raise click.UsageError("--scorer llm and --model NAME go together.")

    def run(job: Job) -> None:
        carry_out(job, options)
        if options["dry_run"]:
            click.get_current_context().exit()

    return Judge(dataset, settings_from(options), run)


def _place(item: Item) -> str:
    return item.idiom if item.line is None else f"{item.idiom} ({item.corpus or 'line'} {item.line})"


def _figure(value: float | None, interval: tuple[float, float] | None = None) -> str:
    return (
        "—"
        if value is None
        else f"{value:.1f}" + (f" ({interval[0]:.1f}–{interval[1]:.1f})" if interval else "")
    )


def _show_evaluation(evaluation: Evaluation) -> None:
    systems, pairs = evaluation.systems, evaluation.comparisons
    if evaluation.verdict:
        show(f"{evaluation.verdict}\n")
    show_table(
        [
            "System",
            "Items",
            "Errors, % (95%)",
            "Literal, % (95%)",
            "Pinyin",
            "Omitted",
            "Wrong",
            "chrF",
            "BLEU",
        ],
        (
            [
                each.name,
                f"{each.items:,}",
                _figure(each.error_pct, each.error_interval),
                _figure(each.literal_pct, each.literal_interval),
                *(f"{each.labels[label]:,}" for label in LABELS[2:]),
                _figure(each.chrf),
                _figure(each.bleu),
            ]
            for each in systems
        ),
    )
    if bands := systems[0].bands:
        show("\nErrors, % by the idiom's frequency")
        show_table(
            ["System", *(f"{band.name.capitalize()} ({band.lowest:,}–{band.highest:,})" for band in bands)],
            ([each.name, *(_figure(band.error_pct) for band in each.bands)] for each in systems),
        )
    if len(pairs) > 1:
        show("\nEach pair, over the items that both have")
        show_table(
            ["A", "B", "Better", "Items", "Only A good", "Only B good", "Errors, B less A (95%)"],
            (
                [
                    pair.first,
                    pair.second,
                    pair.better or "no clear difference",
                    *(f"{count:,}" for count in (pair.items, pair.losses, pair.wins)),
                    pair.shift,
                ]
                for pair in pairs
            ),
            text_columns=3,
        )
    for pair in sorted(pairs, key=lambda pair: -abs(pair.difference or 0))[:1]:
        for name, other, count, examples in (
            (pair.second, pair.first, pair.wins, pair.win_examples),
            (pair.first, pair.second, pair.losses, pair.loss_examples),
        ):
            show(f"\nGood from {name} and not from {other}: {count:,}")
            for both in examples[:3]:
                show(f"  {_place(both[0])}: {both[0].gold}")
                for item in both:
                    show(f"    {item.system}, {item.label}: {item.span or '(nothing)'}")
    show(f"\n{evaluation.signature}")
    say("A rate is a measurement, and one item's label a hint. `--list errors` gives the reasons.")
