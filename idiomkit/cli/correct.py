from pathlib import Path

import click

from idiomkit.cli._corrected import show_corrected
from idiomkit.cli._shared import TARGET, entry_option, language_option, open_dataset, reason_option

_USAGE = "Give IDIOM OLD NEW, or --replace OLD NEW, or --from FILE."


@click.command("correct")
@click.argument("texts", nargs=-1, metavar="[IDIOM OLD NEW]")
@click.option("--replace", nargs=2, metavar="OLD NEW", help="Replace these whole words in every text.")
@click.option(
    "--from",
    "file",
    type=click.Path(path_type=Path),
    help="A table of idiom, source, old and new, or an edited export.",
)
@click.option("--source", metavar="NAME", help="Only in this dictionary or engine.")
@entry_option
@click.option("--field", metavar="NAME", help="Only this field, such as headword, note, spelling or tag.")
@click.option("--all", "everywhere", is_flag=True, help="In each of the idiom's entries that has the text.")
@language_option
@click.option("--target", type=TARGET, help="Only translations into this language.")
@reason_option
@click.option("--dry-run", is_flag=True, help="Show the changes, and store nothing.")
def command(
    texts: tuple[str, ...],
    replace: tuple[str, str] | None,
    file: Path | None,
    source: str | None,
    entry: str | None,
    field: str | None,
    everywhere: bool,
    language: str | None,
    target: str | None,
    reason: str,
    dry_run: bool,
) -> None:
    """Correct a text. The text as read stays, and `undo` takes a correction back.

    OLD is a translation, the headword, a detail such as the reading, or some words of one. An empty NEW
    rejects a whole text, and an empty OLD adds NEW to --field, or to the translations.
    """
    from idiomkit.curation.corrections.errata import correct_from
    from idiomkit.curation.corrections.texts import correct, replace_everywhere

    if sum(map(bool, (texts, replace, file))) != 1 or len(texts) not in (0, 3):
        raise click.UsageError(_USAGE)
    if entry and not texts:
        raise click.UsageError("--entry goes with IDIOM OLD NEW only.")
    if field and file:
        raise click.UsageError('With --from, name a row\'s field in a column "field".')
    dataset = open_dataset()
    if file:
        done = correct_from(
            dataset,
            file,
            source=source,
            language=language,
            target=target,
            everywhere=everywhere,
            dry_run=dry_run,
            reason=reason,
        )
    elif replace:
        done = replace_everywhere(
            dataset,
            *replace,
            source=source,
            language=language,
            target=target,
            dry_run=dry_run,
            field=field,
            reason=reason,
        )
    else:
        done = correct(
            dataset,
            *texts,
            source=source,
            entry=entry,
            language=language,
            target=target,
            everywhere=everywhere,
            dry_run=dry_run,
            field=field,
            reason=reason,
        )
    show_corrected(done, from_file=bool(file), dry_run=dry_run)
