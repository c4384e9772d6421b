"""`idiomkit collect`."""

from __future__ import annotations

import random
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from idiomkit._plural import counted
from idiomkit.cli._llm_options import Asking, refuse_request_options, request_options, test_set_option
from idiomkit.cli._llm_output import carry_out
from idiomkit.cli._shared import (
    gathered,
    language_option,
    open_dataset,
    progress_bar,
    say,
    selection_options,
    show,
    target_option,
)
from idiomkit.errors import StoppedError

if TYPE_CHECKING:
    from idiomkit.chat.question import Outcome, Watcher
    from idiomkit.collectors.options import Options
    from idiomkit.collectors.run import Collected

_SPOT_CHECKS = 3


@click.command()
@click.argument("engine")
@click.option(
    "--via",
    type=click.Choice(["web", "api", "llm"], case_sensitive=False),
    default="web",
    show_default=True,
    help="The site in a browser, the official API (with DEEPL_AUTH_KEY or GOOGLE_TRANSLATE_API_KEY), "
    "or the language model of --model.",
)
@target_option
@click.option(
    "--read",
    type=click.Choice(["both", "page", "ocr"], case_sensitive=False),
    default="both",
    show_default=True,
    help="Read the page's text, its screenshot, or both and compare them.",
)
@click.option(
    "--base-url",
    metavar="URL",
    help="Use this scheme, host and port in place of the engine's. For a new site, its address; "
    "for a model, its server.",
)
@click.option("--delay", type=float, metavar="S", help="Seconds between queries (web: 5, api: 0).")
@click.option("--settle", type=float, metavar="S", help="Seconds that a result must stand still (1.2 or 2).")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Ask for at most N, then stop.")
@click.option("--refresh", is_flag=True, help="Open a new snapshot, and ask for everything again.")
@click.option(
    "--older-than",
    type=click.IntRange(min=0),
    metavar="DAYS",
    help="Ask for what has no result as new as that, the oldest first. Safe to run every day.",
)
@click.option("--sentences", is_flag=True, help="Translate the idioms' sentences, not the idioms.")
@test_set_option
@language_option
@selection_options
@click.option("--show-browser", "visible", is_flag=True, help="Show the browser's window.")
@click.option("--check", is_flag=True, help="Try one idiom, report each step and selector, store nothing.")
@click.option(
    "--model",
    metavar="NAME",
    help="One of a site's or an API's models, or the model for --via llm and the options below.",
)
@request_options
@gathered("options", "idiomkit.collectors.options:Options")
def command(options: Options, check: bool, asking: Asking) -> None:
    """Collect translations from Google Translate, DeepL, another site or a model.

    ENGINE is google, deepl, a site that has a profile in the dataset's profiles/, or with --via llm a name
    of your choice.

    Continues the engine's unfinished snapshot, or else asks for the idioms that lack a result. It can be
    stopped at any time and run again. Exit code 5 means a block or a quota, and 6 a changed page or junk.
    """
    from idiomkit.collectors.check import check_engine
    from idiomkit.collectors.run import collect

    if options.via == "llm":
        asking = replace(asking, model=options.model, given=asking.given | {"base_url": options.base_url})
        options = replace(options, llm=asking.settings(), base_url=None, model=None)
    else:
        refuse_request_options("is only for --via llm, with a --model. Leave it out.")
    if check:
        check_engine(open_dataset(), replace(options, notify=show))
        return
    if options.via == "llm":
        _ask_model(options, asking)
        return
    with progress_bar(f"Asking {options.engine}") as progress:
        collected = collect(open_dataset(), replace(options, progress=progress, notify=say))
    _summarise(collected, spot_check=options.via == "web")
    if count := len(collected.unanswered):
        raise StoppedError(f"{count:,} got no result. Run the command again, without --refresh, to retry.")


def _ask_model(options: Options, asking: Asking) -> None:
    from idiomkit.collectors.run import collect

    def job(*, dry_run: bool = False, watcher: Watcher | None = None) -> Outcome:
        collected = collect(open_dataset(), replace(options, dry_run=dry_run, watcher=watcher, notify=say))
        if not dry_run and (collected.snapshot or not collected.llm.stopped):
            _summarise(collected, spot_check=False)
        if (count := len(collected.unanswered)) and not collected.llm.stopped:
            collected.llm.stopped = StoppedError(f"{count:,} got no result. Add --retry-failed to retry.")
        return collected.llm

    carry_out(job, asking)


def _summarise(collected: Collected, *, spot_check: bool) -> None:
    if collected.snapshot is None:
        if not collected.unanswered:
            show("Nothing to ask: everything has a result that is new enough. Use --refresh to ask again.")
        return
    answers = collected.answers
    translations = sum(len(answer.translations) for answer in answers)
    show(
        f"{collected.snapshot.id}: {counted(len(answers), 'result')}, {counted(translations, 'translation')}."
    )
    if collected.doubts:
        show(f"Doubts: {collected.doubts:,}. Decide them with `idiomkit review`.")
    if collected.remaining:
        show(f"Still to ask: {collected.remaining:,}. Run the command again, without --refresh, to go on.")
    if spot_check and len(answers) > _SPOT_CHECKS:
        say("A site may give a script worse translations without a sign. Compare these in your own browser:")
        for answer in random.Random(collected.snapshot.id).sample(answers, _SPOT_CHECKS):
            say(f"  {answer.query.text}  {answer.translations[0]}")
