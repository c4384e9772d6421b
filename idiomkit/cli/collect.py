"""`idiomkit collect`."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any

import click

from idiomkit.cli._shared import language_option, open_dataset, progress_bar, say, selection_options, show
from idiomkit.errors import StoppedError

if TYPE_CHECKING:
    from idiomkit.collectors.run import Collected

_SPOT_CHECKS = 3


@click.command()
@click.argument("engine", type=click.Choice(["google", "deepl"], case_sensitive=False))
@click.option(
    "--via",
    type=click.Choice(["web", "api"]),
    default="web",
    show_default=True,
    help="The site in a browser, or the official API (with DEEPL_AUTH_KEY or GOOGLE_TRANSLATE_API_KEY).",
)
@click.option(
    "--read",
    type=click.Choice(["both", "page", "ocr"]),
    default="both",
    show_default=True,
    help="Read the page's text, its screenshot, or both and compare them.",
)
@click.option("--base-url", metavar="URL", help="Use this scheme, host and port in place of the engine's.")
@click.option("--delay", type=float, metavar="S", help="Seconds between queries (web: 5, api: 0).")
@click.option("--settle", type=float, metavar="S", help="Seconds that a result must stand still (1.2 or 2).")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Ask for at most N, then stop.")
@click.option("--refresh", is_flag=True, help="Open a new snapshot, and ask for everything again.")
@click.option("--sentences", is_flag=True, help="Translate the idioms' sentences, not the idioms.")
@language_option
@selection_options
@click.option("--show-browser", "visible", is_flag=True, help="Show the browser's window.")
@click.option("--check", is_flag=True, help="Try one idiom, report each step and selector, store nothing.")
def command(check: bool, **arguments: Any) -> None:
    """Collect translations from Google Translate or DeepL.

    Continues the engine's unfinished snapshot, or else asks for the idioms that lack a result. It can be
    stopped at any time and run again. Exit code 5 means a block or a quota, and 6 that the page has changed.
    """
    if check:
        return _check(arguments)
    from idiomkit.collectors.run import collect

    dataset = open_dataset()
    with progress_bar(f"Asking {arguments['engine']}") as progress:
        collected = collect(dataset, **arguments, progress=progress, notify=say)
    _summarise(collected, spot_check=arguments["via"] == "web")
    if count := len(collected.unanswered):
        raise StoppedError(f"{count:,} got no result. Run the command again, without --refresh, to retry.")


def _check(arguments: dict[str, Any]) -> None:
    from dataclasses import fields

    from idiomkit.collectors.check import check_engine
    from idiomkit.collectors.options import Options

    options = Options(**{option.name: arguments[option.name] for option in fields(Options)})
    text = next(iter(arguments["names"]), None)
    check_engine(open_dataset(), options, text=text, language=arguments["language"], report=show)


def _summarise(collected: Collected, *, spot_check: bool) -> None:
    if collected.snapshot is None:
        if not collected.unanswered:
            show("Nothing to ask: everything has a result. Use --refresh to ask again.")
        return
    answers = collected.answers
    translations = sum(len(answer.translations) for answer in answers)
    show(f"{collected.snapshot.id}: {len(answers):,} results, {translations:,} translations.")
    if collected.doubts:
        show(f"Doubts: {collected.doubts:,}. Decide them with `idiomkit review`.")
    if collected.remaining:
        show(f"Still to ask: {collected.remaining:,}. Run the command again, without --refresh, to go on.")
    if spot_check and len(answers) > _SPOT_CHECKS:
        say("A site may give a script worse translations without a sign. Compare these in your own browser:")
        for answer in random.Random(collected.snapshot.id).sample(answers, _SPOT_CHECKS):
            say(f"  {answer.query.text}  {answer.translations[0]}")
