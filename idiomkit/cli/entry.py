import click

from idiomkit.cli._corrected import show_corrected
from idiomkit.cli._shared import entry_option, language_option, open_dataset, reason_option, target_option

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
def add(
    idiom: str,
    translations: tuple[str, ...],
    source: str,
    after: str | None,
    entry: str | None,
    place: str,
    language: str | None,
    target: str,
    reason: str,
) -> None:
    """Add an entry that a dictionary has and its reading missed."""
    from idiomkit.curation.corrections.entries import add_entry

    done = add_entry(
        open_dataset(),
        idiom,
        translations,
        source=source,
        after=after,
        entry=entry,
        place=place,
        language=language,
        target=target,
        reason=reason,
    )
    show_corrected(done)


@command.command("split")
@click.argument("idiom")
@click.argument("translation")
@click.argument("headword")
@_source_option
@entry_option
@language_option
@reason_option
def split(
    idiom: str,
    translation: str,
    headword: str,
    source: str | None,
    entry: str | None,
    language: str | None,
    reason: str,
) -> None:
    """Give IDIOM's translations from TRANSLATION on to a new entry for HEADWORD."""
    from idiomkit.curation.corrections.entries import split_entry

    done = split_entry(
        open_dataset(),
        idiom,
        translation,
        headword,
        source=source,
        entry=entry,
        language=language,
        reason=reason,
    )
    show_corrected(done)


@command.command("join")
@click.argument("idiom")
@_source_option
@entry_option
@language_option
@reason_option
def join(idiom: str, source: str | None, entry: str | None, language: str | None, reason: str) -> None:
    """Give the texts of IDIOM's entry to the entry before it, and remove it."""
    from idiomkit.curation.corrections.entries import join_entry

    done = join_entry(open_dataset(), idiom, source=source, entry=entry, language=language, reason=reason)
    show_corrected(done)
