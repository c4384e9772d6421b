"""The options that choose who judges a translation's meaning, for `evaluate`, `diff` and `report`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from idiomkit._progress import Progress, no_progress
from idiomkit.cli._llm_options import chat_options, refuse_request_options
from idiomkit.cli._shared import F, progress_bar

if TYPE_CHECKING:
    from idiomkit.dataset.storage.folder import Dataset
    from idiomkit.evaluation.scoring.judge import Judge


def scorer_options(command: F) -> F:
    option = click.option(
        "--scorer",
        type=click.Choice(["default", "model", "llm"], case_sensitive=False),
        help='The default, "model", runs on this machine. "llm" asks the --model, with the options below.',
    )
    return option(chat_options(command))


def _judge(dataset: Dataset, options: dict[str, Any]) -> Judge:
    from idiomkit.cli._llm_output import carry_out_or_exit
    from idiomkit.evaluation.scoring.judge import Judge

    if options["scorer"] not in (None, "llm") or not options["asking"].model:
        raise click.UsageError("--scorer llm and --model NAME go together.")
    return Judge(dataset, options["asking"].settings(), partial(carry_out_or_exit, asking=options["asking"]))


@contextmanager
def scoring(dataset: Dataset, options: dict[str, Any]) -> Iterator[tuple[str | Judge, Progress]]:
    """The scorer that the options choose, and what shows its progress. A judge shows its own."""
    if options["scorer"] == "llm" or options["asking"].model:
        yield _judge(dataset, options), no_progress
        return
    refuse_request_options("goes with --scorer llm. The default scorer is free.")
    with progress_bar("Scoring") as progress:
        yield "default", progress
