"""The options that choose who judges a translation's meaning, for `evaluate`, `diff` and `report`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import click

from idiomkit.cli._llm_options import Asking, chat_options, refuse_request_options
from idiomkit.cli._llm_output import carry_out_or_exit
from idiomkit.cli._shared import progress_bar, together

if TYPE_CHECKING:
    from idiomkit.dataset.storage.folder import Dataset
    from idiomkit.evaluation.scoring.scorer import ScoringOptions

_scorer_option = click.option(
    "--scorer",
    type=click.Choice(["default", "model", "llm"], case_sensitive=False),
    help='The default, "model", runs on this machine. "llm" asks the --model, with the options below.',
)
scorer_options = together(_scorer_option, chat_options)


@contextmanager
def scoring(dataset: Dataset, options: ScoringOptions, asking: Asking) -> Iterator[None]:
    """Give the options the judge that they name, which shows its own progress, or else a progress bar."""
    if options.scorer != "llm" and not asking.model:
        refuse_request_options("goes with --scorer llm. The default scorer is free.")
        with progress_bar("Scoring") as progress:
            options.scorer, options.progress = "default", progress
            yield
        return
    from idiomkit.evaluation.scoring.judge import Judge

    if options.scorer not in (None, "llm") or not asking.model:
        raise click.UsageError("--scorer llm and --model NAME go together.")
    options.scorer = Judge(dataset, asking.settings(), partial(carry_out_or_exit, asking=asking))
    yield
