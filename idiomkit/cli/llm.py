from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from idiomkit.cli._llm_options import (
    Asking,
    chat_options,
    idiom_options,
    judge_option,
    judge_runs_option,
    model_option,
    only_judge_option,
    refuse_request_options,
    same_model_option,
    sentences_option,
    server_options,
    strategies_option,
    target_option,
    test_set_option,
)
from idiomkit.cli._llm_output import carry_out, carry_out_or_exit, show_suggestion
from idiomkit.cli._measuring import show_tables
from idiomkit.cli._shared import (
    gathered,
    json_option,
    language_option,
    open_dataset,
    say,
    show,
    show_json,
    together,
)

if TYPE_CHECKING:
    from idiomkit.chat.question import Outcome, Watcher
    from idiomkit.dataset.storage.folder import Dataset
    from idiomkit.llm.pipeline import ContextJob, ParagraphJob
    from idiomkit.llm.session import ModelJob
    from idiomkit.llm.steps.mining import MiningJob
    from idiomkit.llm.suggest import SuggestOptions

J = TypeVar("J", bound="ModelJob")
_TO_RUN = '"pareto" (the paper\'s four best), "all", or names with commas between.'
_QUICKLY_COMPARED = 30_000_000  # bytes, or about 50,000 translations
_TO_TAKE = "Only the translations by these strategies, and the engines'."
_TO_WRITE = "Sentences for each idiom (default: 10, or all of a test set's)."
_TO_USE = "Only the first N sentences of each idiom."


@click.group("llm")
def command() -> None:
    """Translate idioms in context with a language model.

    Any command can be stopped and run again. A reply that has arrived is not asked for again.
    """


def _job(kind: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The options that every job has. The command gets them and its own as a `job` of this kind."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_settings(asking: Asking, **given: object) -> None:
            gathered("job", kind)(command)(asking=asking, llm=asking.settings(), **given)

        return same_model_option(server_options(with_settings))

    return decorate


_context_job = together(idiom_options, _job("idiomkit.llm.pipeline:ContextJob"))
_on_sentences = together(sentences_option(_TO_USE), test_set_option, target_option, _context_job)


def _start(function: Callable[[Dataset, J], Outcome], job: J, asking: Asking) -> None:
    def attempt(*, dry_run: bool = False, watcher: Watcher | None = None) -> Outcome:
        return function(open_dataset(), replace(job, dry_run=dry_run, watcher=watcher))

    carry_out(attempt, asking, saved=True)


def _steps(job: ContextJob, asking: Asking, *steps: str) -> None:
    from idiomkit.llm.pipeline import translate_in_context

    _start(translate_in_context, replace(job, steps=steps), asking)


@command.command()
@model_option
@judge_option
@judge_runs_option
@strategies_option("pareto", _TO_RUN)
@sentences_option(_TO_WRITE)
@test_set_option
@target_option
@_context_job
def run(job: ContextJob, asking: Asking) -> None:
    """Make sentences, translations, scores and spans, and compare the strategies."""
    from idiomkit.dataset.llm_store import stored_bytes
    from idiomkit.report.llm_tables import result_tables
    from idiomkit.stats.contexts.summary import summarise_llm

    _steps(job, asking, *job.steps)
    if asking.dry_run:
        return
    if stored_bytes(dataset := open_dataset()) > _QUICKLY_COMPARED:
        return say("`idiomkit llm stats` compares the strategies, over all stored translations.")
    show()
    show_tables(result_tables(summarise_llm(dataset)))


@command.command()
@model_option
@sentences_option(_TO_WRITE)
@_context_job
def sentences(job: ContextJob, asking: Asking) -> None:
    """Write sentences that hold each idiom."""
    _steps(job, asking, "sentences")


@command.command()
@model_option
@strategies_option("pareto", _TO_RUN)
@_on_sentences
def translate(job: ContextJob, asking: Asking) -> None:
    """Translate the stored sentences."""
    _steps(job, asking, "translate")


@command.command()
@only_judge_option
@judge_runs_option
@strategies_option(None, _TO_TAKE)
@_on_sentences
def judge(job: ContextJob, asking: Asking) -> None:
    """Score the stored translations, the engines' included."""
    _steps(job, asking, "judge")


@command.command()
@model_option
@strategies_option(None, _TO_TAKE)
@_on_sentences
def spans(job: ContextJob, asking: Asking) -> None:
    """Find the words that render the idiom in each stored translation."""
    _steps(job, asking, "spans")


@command.command()
@model_option
@strategies_option("all", "The paragraph prompts to use, with commas between.")
@target_option
@idiom_options
@_job("idiomkit.llm.pipeline:ParagraphJob")
def paragraphs(job: ParagraphJob, asking: Asking) -> None:
    """Write a paragraph in four genres for each idiom, and translate each ten ways."""
    from idiomkit.llm.pipeline import translate_paragraphs

    _start(translate_paragraphs, job, asking)


@command.command()
@model_option
@click.option("--initials", default="all", show_default=True, help='Pinyin syllables, such as "an,bai".')
@click.option(
    "--runs", type=click.IntRange(1, 100), default=5, show_default=True, help="Lists for each syllable."
)
@click.option(
    "--check",
    type=click.IntRange(min=0),
    default=10_000,
    show_default=True,
    metavar="N",
    help="Put the yes-or-no question for a sample of N forms that the dataset lacks.",
)
@click.option(
    "--explain", type=click.IntRange(min=0), default=0, metavar="N", help="Explain N plausible idioms."
)
@click.option("--seed", default=0, show_default=True, help="The seed of the sample.")
@_job("idiomkit.llm.steps.mining:MiningJob")
def mine(job: MiningJob, asking: Asking) -> None:
    """Ask the model for Chinese idioms, and tell real ones from plausible ones."""
    from idiomkit.llm.steps.mining import mine_idioms

    _start(mine_idioms, job, asking)
    if not asking.dry_run:
        say("`idiomkit llm mined` lists them.")


@command.command()
@json_option
def mined(as_json: bool) -> None:
    """List the mined forms as real, plausible, rejected or unchecked."""
    from collections import Counter

    from idiomkit.llm.steps.mining import mined_idioms

    found = mined_idioms(open_dataset())
    if as_json:
        return show_json([row._asdict() for row in found])
    for row in found:
        show(f"{row.form} {row.status} {' '.join(row.explanation.split())}".rstrip())
    counts = Counter(row.status for row in found).most_common()
    say(", ".join(f"{count:,} {status}" for status, count in counts) or "Run `idiomkit llm mine` first.")


@command.command()
@click.argument("text")
@judge_option
@judge_runs_option
@strategies_option(None, 'For a sentence, "pareto" by default; for a paragraph, four of its prompts.')
@click.option(
    "--top", type=click.IntRange(min=0), default=5, show_default=True, help="Stored translations to list."
)
@target_option
@language_option
@json_option
@same_model_option
@chat_options
@gathered("options", "idiomkit.llm.suggest:SuggestOptions")
def suggest(options: SuggestOptions, as_json: bool, asking: Asking) -> None:
    """Find the idioms in TEXT ("-" reads standard input) and rank translations of them.

    With --model, that model translates the text too.
    """
    from idiomkit.llm.suggest import MAX_TEXT_CHARS, suggest

    if asking.model:
        options.llm, options.carry_out = asking.settings(), partial(carry_out_or_exit, asking=asking)
    else:
        refuse_request_options("goes with --model. Without one nothing is sent.")
    if options.text == "-":
        options.text = sys.stdin.buffer.read(8 * MAX_TEXT_CHARS).decode("utf-8-sig", "surrogateescape")
    suggestions = suggest(open_dataset(), options)
    if not suggestions:
        say("The text holds none of the dataset's idioms.")
    if as_json:
        return show_json([asdict(suggestion) for suggestion in suggestions])
    for suggestion in suggestions:
        show_suggestion(suggestion)


@command.command()
@language_option
@json_option
def stats(language: str | None, as_json: bool) -> None:
    """Print mean scores, Pareto fronts, saturation and noise."""
    from idiomkit.report.llm_tables import noise_tables, result_tables
    from idiomkit.stats.contexts.summary import summarise_llm

    summary = summarise_llm(open_dataset(), language=language)
    if as_json:
        return show_json(summary.as_json())
    if not summary.noise:
        say("The dataset has no sentences yet. `idiomkit llm run` makes them.")
    show_tables([*result_tables(summary), *noise_tables(summary)])
    show(f"Signature: {summary.signature}")


@command.command("import-scores")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", required=True, help="What to call the scores, such as cometkiwi.")
def import_scores(file: Path, name: str) -> None:
    """Add another tool's scores from FILE (any table), to compare with the judge's."""
    from idiomkit.curation.outside_scores import import_scores

    matched, unmatched = import_scores(open_dataset(), file, name)
    if unmatched:
        more = ", ..." if len(unmatched) > 10 else ""
        say(f"No stored translation matches: {', '.join(unmatched[:10])}{more}")
    show(f"{matched:,} scores stored, {len(unmatched):,} unmatched. `idiomkit llm stats` compares them.")


@command.command()
@language_option
@json_option
def rejected(language: str | None, as_json: bool) -> None:
    """List the replies that did not become data, and why."""
    from idiomkit.llm.replies.rejected import rejected_replies

    rows = rejected_replies(open_dataset(), language=language)
    if as_json:
        return show_json([row._asdict() for row in rows])
    for row in rows:
        words = "not in this journal" if row.reply is None else repr(row.reply[:200])
        show(f"{row.idiom} {row.step} ({row.model}): {row.reason}: {words}".lstrip())
    say(f"{len(rows):,} rejected.")
