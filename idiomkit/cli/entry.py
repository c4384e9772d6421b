from __future__ import annotations

from typing import TYPE_CHECKING

import click

from idiomkit.cli._corrected import show_corrected
from idiomkit.cli._shared import (
    entry_option,
    gathered,
    language_option,
    open_dataset,
    reason_option,
    target_option,
)

if TYPE_CHECKING:
    from idiomkit.curation.corrections.entries import EntrySplit, MissedEntry, NamedEntry

_source_option = click.option(
    "--source", metavar="NAME", help="The dictionary, where several have the idiom."
)


@click.group("entry")
def command() -> None:
    """Add, split or join a dictionary's entries. `undo` takes each back."""


@command.command("add")
@click.argument("idiom")
@click.option("-t", "--translation", "translations", multiple=True, help="A translation; may repeat.")
@click.option("--source", required=True, metavar="NAME", help="The dictionary that has it.")
@click.option("--after", metavar="IDIOM", help="The entry that it follows. Default: it comes first.")
@click.option("--entry", metavar="ID", help="Which entry --after means, where the source has several.")
@click.option("--place", default="", help='Where the source has it, such as "page 12".')
@language_option
@target_option
@reason_option
@gathered("missed", "idiomkit.curation.corrections.entries:MissedEntry")
def add(missed: MissedEntry) -> None:
    """Add an entry that a dictionary has and its reading missed."""
    from idiomkit.curation.corrections.entries import add_entry

    show_corrected(add_entry(open_dataset(), missed))


@command.command("split")
@click.argument("idiom")
@click.argument("text", metavar="TRANSLATION")
@click.argument("headword")
@_source_option
@entry_option
@language_option
@reason_option
@gathered("request", "idiomkit.curation.corrections.entries:EntrySplit")
def split(request: EntrySplit) -> None:
    """Give IDIOM's translations from TRANSLATION on to a new entry for HEADWORD."""
    from idiomkit.curation.corrections.entries import split_entry

    show_corrected(split_entry(open_dataset(), request))


@command.command("join")
@click.argument("idiom")
@_source_option
@entry_option
@language_option
@reason_option
@gathered("named", "idiomkit.curation.corrections.entries:NamedEntry")
def join(named: NamedEntry) -> None:
    """Give the texts of IDIOM's entry to the entry before it, and remove it."""
    from idiomkit.curation.corrections.entries import join_entry

    show_corrected(join_entry(open_dataset(), named))
