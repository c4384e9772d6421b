from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from idiomkit.cli._corrected import show_corrected
from idiomkit.cli._shared import TARGET, entry_option, gathered, language_option, open_dataset, reason_option

if TYPE_CHECKING:
    from idiomkit.curation.corrections.texts import CorrectOptions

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
@gathered("options", "idiomkit.curation.corrections.texts:CorrectOptions")
def command(
    texts: tuple[str, ...], replace: tuple[str, str] | None, file: Path | None, options: CorrectOptions
) -> None:
    """Correct a text. The text as read stays, and `undo` takes a correction back.

    OLD is a translation, the headword, a detail such as the reading, or some words of one. An empty NEW
    rejects a whole text, and an empty OLD adds NEW to --field, or to the translations.
    """
    from idiomkit.curation.corrections.errata import correct_from
    from idiomkit.curation.corrections.texts import correct, replace_everywhere

    if sum(map(bool, (texts, replace, file))) != 1 or len(texts) not in (0, 3):
        raise click.UsageError(_USAGE)
    if options.entry and not texts:
        raise click.UsageError("--entry goes with IDIOM OLD NEW only.")
    if options.field and file:
        raise click.UsageError('With --from, name a row\'s field in a column "field".')
    if options.everywhere and replace:
        raise click.UsageError("--replace changes every entry anyway. Leave out --all.")
    if file:
        done = correct_from(open_dataset(), file, options)
    elif replace:
        done = replace_everywhere(open_dataset(), *replace, options)
    else:
        done = correct(open_dataset(), *texts, **vars(options))
    show_corrected(done, from_file=bool(file), dry_run=options.dry_run)
