from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

import click

from idiomkit._plural import counted
from idiomkit.cli._llm_options import Asking, chat_options, refuse_request_options
from idiomkit.cli._shared import LANGUAGE, gathered, open_dataset, progress_bar, say, show

if TYPE_CHECKING:
    from idiomkit.dataset.storage.folder import Dataset
    from idiomkit.ocr.job import ScanOptions, ScanSummary

_OVERRIDES = ("brackets", "pinyin", "senses", "examples", "order", "layout", "columns")
_PARSERS = {
    "rules": "by the rules for running entries and word lists",
    "records": "as records with fields",
}
_NAMED_FILES = 5
_SHOWN_CHARACTERS = 90  # of an offered entry's translations
_DIVIDERS = ("semicolons", "numbers", "lines", "none")


def _senses(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[str, ...] | None:
    if value is None:
        return None
    parts = [value] if value == "," else value.split(",")
    dividers = tuple("semicolons" if part == ";" else part for part in parts)
    if not all(part in _DIVIDERS or (len(part) == 1 and not part.isalnum()) for part in dividers):
        raise click.BadParameter(
            f'use {", ".join(_DIVIDERS)} or one sign such as "/"; join several with commas.'
        )
    return dividers


def _brackets(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value not in (None, "none") and len(value or "") != 2:
        raise click.BadParameter('give the two brackets, such as "【】", or "none".')
    return "" if value == "none" else value


@click.command("ocr")
@click.argument("paths", metavar="SCAN...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--language", type=LANGUAGE, help="That of the headwords (default: zh).")
@click.option(
    "--teach",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A list of three to five of the book's entries, typed as they should come out.",
)
@click.option(
    "--take",
    type=click.IntRange(1),
    metavar="NUMBER",
    help="Store this one of the readings that were offered when a book was not stored.",
)
@click.option(
    "--layout",
    type=click.Choice(["auto", "entries", "table"], case_sensitive=False),
    help="Running entries, or a table with headword and gloss in columns (default: auto).",
)
@click.option(
    "--reader",
    type=click.Choice(["both", "rapidocr", "tesseract", "llm"], case_sensitive=False),
    help="By default a PDF's own text is taken, or RapidOCR reads and Tesseract checks. llm asks --model.",
)
@click.option("--source", metavar="NAME", help="The dictionary's name (default: the file's or folder's).")
@click.option(
    "--pages", metavar="RANGES", help="Only these pages, such as 3,7-12,40-, counted through all scans."
)
@click.option(
    "--preview",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="FOLDER",
    help="Draw the columns and entries found on each page into FOLDER, and add nothing.",
)
@click.option(
    "--columns", type=click.IntRange(1, 12), metavar="N", help="Columns a page (default: inferred)."
)
@click.option(
    "--brackets",
    metavar="PAIR|none",
    callback=_brackets,
    help="The pair of brackets that the book puts round its headwords, such as 【】 (default: inferred).",
)
@click.option(
    "--order",
    metavar="PARTS",
    callback=lambda _, __, value: tuple(part.strip() for part in value.lower().split(",")) if value else None,
    help="Of an entry's parts, such as reading,gloss,headword (default: inferred).",
)
@click.option("--pinyin", type=bool, metavar="yes|no", help="Whether headwords have it (default: inferred).")
@click.option(
    "--senses",
    metavar="HOW",
    callback=_senses,
    help="What divides senses: semicolons, numbers, lines, none or a sign (default: inferred).",
)
@click.option(
    "--examples",
    metavar="HOW",
    callback=lambda _, __, value: (value or "").strip() or None,
    help="What marks an example: chinese, italics, sentence, none, or its sign or word (default: inferred).",
)
@click.option("--forget", is_flag=True, help="Drop what earlier runs were told or taught of the book.")
@click.option("--again", is_flag=True, help="Read pages anew that were read before.")
@click.option("--pictures", is_flag=True, help="Only make missing page pictures again; no text changes.")
@click.option(
    "--jobs", type=click.IntRange(1, 64), metavar="N", help="Pages at a time (default: one a core)."
)
@click.option(
    "--send",
    type=click.Choice(["auto", "text", "picture"], case_sensitive=False),
    default="auto",
    help="What --reader llm sends of a page (default: its recognised text if legible, else its picture).",
)
@chat_options
@gathered("overrides", "idiomkit.ocr.overrides:Overrides")
@gathered("options", "idiomkit.ocr.job:ScanOptions")
def command(options: ScanOptions, asking: Asking) -> None:
    """Read a dictionary from page images, PDFs or a folder of them.

    The options from --model on are for --reader llm, but --timeout also limits the reading of each page.
    """
    dataset, options = open_dataset(), replace(options, timeout=asking.given["timeout"])
    while summary := _read(dataset, options, asking):
        answer = _way_out(summary) if summary.objection and not options.preview else "stop"
        if answer == "stop":
            summary.raise_for_failure()
            return
        options = replace(options, again=False)
        if answer == "teach":
            typed = click.Path(exists=True, dir_okay=False, path_type=Path)
            options.teach = click.prompt("The list of typed entries", type=typed, err=True)
        elif answer == "model":
            options.reader = "llm"
            asking = replace(asking, model=click.prompt("The model's name", err=True))
        else:
            options.take = int(answer)


def _has_terminal() -> bool:
    return sys.stdin.isatty()


def _way_out(summary: ScanSummary) -> str:
    """Ask a person at a terminal how to go on: the number of a reading, "teach", "model" or "stop"."""
    if not _has_terminal():
        return "stop"
    numbers = [str(number) for number in range(1, len(summary.offers) + 1)]
    question = "Take a reading, teach a few entries, ask a model, or stop"
    answers = click.Choice([*numbers, "teach", "model", "stop"], case_sensitive=False)
    return str(click.prompt(question, "stop", type=answers, err=True))


def _read(dataset: Dataset, options: ScanOptions, asking: Asking) -> ScanSummary | None:
    from idiomkit.ocr.job import read_scans

    if options.reader == "llm":
        return _with_model(dataset, replace(options, llm=asking.settings()), asking)
    if asking.model or asking.dry_run:
        raise click.UsageError("--model and --dry-run go with --reader llm. To add nothing, use --preview.")
    refuse_request_options("is only for --reader llm. Leave it out.", but="timeout")
    with progress_bar("Reading pages") as progress:
        summary = read_scans(dataset, replace(options, progress=progress))
    _report(summary, previewed=bool(options.preview))
    return summary


def _with_model(dataset: Dataset, options: ScanOptions, asking: Asking) -> ScanSummary | None:
    """Estimate, ask and read. None if it was only an estimate."""
    from idiomkit.chat.question import Outcome, Watcher
    from idiomkit.cli._llm_output import carry_out
    from idiomkit.ocr.job import read_scans

    done = []

    def job(*, dry_run: bool = False, watcher: Watcher | None = None) -> Outcome:
        if dry_run:
            with progress_bar("Reading pages") as progress:
                summary = read_scans(dataset, replace(options, dry_run=True, progress=progress))
        else:
            summary = read_scans(dataset, replace(options, watcher=watcher))
            _report(summary, previewed=bool(options.preview))
            done.append(summary)
        return summary.outcome or Outcome()

    carry_out(job, asking)
    return done[0] if done else None


def _report(summary: ScanSummary, *, previewed: bool) -> None:
    _report_pages(summary)
    if summary.objection:
        _report_offers(summary)
    if summary.restored:
        show(f"Made the pictures of {counted(summary.restored, 'page')} again.")
    if summary.entries:
        _report_reading(summary)
        entries = counted(summary.entries, "entry", "entries")
        where = "found; nothing was added" if previewed else f'in the source "{summary.source}"'
        show(f"{entries} with {counted(summary.translations, 'translation')} {where}.")
        if not previewed:
            _report_doubts(summary)
    if summary.decision:
        say(f"This replaced earlier entries. To take it back: idiomkit undo {summary.decision}")
    for path in summary.previews:
        show(str(path))


def _report_pages(summary: ScanSummary) -> None:
    if others := summary.passed_over:
        names = ", ".join(others[:_NAMED_FILES]) + (", ..." if others[_NAMED_FILES:] else "")
        say(f"Left aside {counted(len(others), 'file')} of a kind that is not read: {names}")
    for place in summary.blank:
        say(f"{place}: the page is blank.")
    for failure in summary.failures:
        if summary.pages > 1 and not (summary.objection and failure.refused):
            say(str(failure))
    if summary.recognised:
        say(f"{counted(summary.recognised, 'page')} recognised from earlier scans, with all work on them.")
    if summary.held:
        say(f"{counted(summary.held, 'page')} already in the dataset; --again reads them anew.")


def _report_offers(summary: ScanSummary) -> None:
    say(f"This book may have been misread: {summary.objection}. The best readings start as follows.")
    for number, offer in enumerate(summary.offers, 1):
        counts = counted(offer.entries, "entry", "entries")
        if offer.agreement.has_verdict:
            counts += f", and CC-CEDICT agrees with {offer.agreement.agreeing} of {offer.agreement.listed}"
        say(f"{number}. {counts} ({offer.name})")
        for form, translations in offer.first:
            say(f"     {form}: {shorten(' | '.join(translations), _SHOWN_CHARACTERS)}")


def _report_reading(summary: ScanSummary) -> None:
    """Say how the book was read, and what the user can change of that."""
    if summary.parser:
        how = _PARSERS[summary.parser]
        lessons = []
        if summary.examples:
            lessons.append(counted(summary.examples, "typed entry", "typed entries"))
        if summary.checked:
            lessons.append(counted(summary.checked, "checked page"))
        if lessons:
            how += f", as that comes nearest to {' and '.join(lessons)}"
        fields = summary.conventions.get("fields")
        show(f"Read {how}." + (f" Its fields: {fields.replace(',', ', ')}." if fields else ""))
        options = (f"{name}: {value}" for name, value in summary.conventions.items() if name in _OVERRIDES)
        show(f"Conventions ({', '.join(options)}). The options of these names override them.")
    if summary.agreement.has_verdict:
        listed, agreeing, _ = summary.agreement
        show(f"CC-CEDICT agrees with {agreeing} of the {listed} headwords that it could check.")
    else:
        say("CC-CEDICT lists too few of the headwords to check this reading. Compare some with the print.")
    if summary.overrides:
        say(f"Set for this source: {', '.join(summary.overrides).replace('_', ' ')}. --forget drops them.")
    if missed := [form for form, as_typed in summary.taught.items() if not as_typed]:
        say(f"These entries do not come out as taught: {', '.join(missed)}. Compare them with --preview.")


def _report_doubts(summary: ScanSummary) -> None:
    doubts = []
    if summary.flagged:
        doubts.append(counted(summary.flagged, "entry", "entries"))
    if summary.strays:
        doubts.append(counted(summary.strays, "stray passage"))
    if summary.failures:
        doubts.append(f"{counted(len(summary.failures), 'page')} left out")
    if doubts:
        show(f"To check: {' and '.join(doubts)}. See `idiomkit audit` or `idiomkit review`.")
