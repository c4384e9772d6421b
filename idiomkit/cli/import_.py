from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from idiomkit._plural import counted
from idiomkit.cli._corrected import show_changes
from idiomkit.cli._shared import LANGUAGE, TARGET, gathered, open_dataset, reason_option, say, show
from idiomkit.formats.registry import IMPORTERS, READERS, TABLES, with_aliases

if TYPE_CHECKING:
    from idiomkit.curation.summary import ImportSummary
    from idiomkit.formats.source_file import ImportOptions

_WARNINGS_SHOWN = 20
_ROWS_SHOWN = 3  # of those that a dry run would take


@click.command("import")
@click.argument("path", metavar="FILE")
@click.option(
    "--format",
    type=click.Choice(with_aliases(TABLES | READERS | IMPORTERS), case_sensitive=False),
    help="The format, if the file's content does not give it away.",
)
@click.option("--language", type=LANGUAGE, help="The idioms' language (default: as the file shows, else zh).")
@click.option("--target", type=TARGET, help="The language of translations whose column does not name one.")
@click.option("--source", metavar="NAME", help="The dictionary's name (default: the file's).")
@click.option("--engine", metavar="NAME", help="Store the translations as this machine translator's output.")
@click.option("--only-existing", is_flag=True, help="Pass over the idioms that the dataset does not have.")
@click.option("--encoding", metavar="NAME", help="The text encoding, such as gb18030 or big5.")
@click.option("--idiom-column", metavar="NAME|N", help="The column that holds the idioms.")
@click.option(
    "--translation-column",
    "translation_columns",
    multiple=True,
    metavar="NAME|N",
    help='A column that holds translations; may repeat. "none" reads no translations.',
)
@click.option("--url", metavar="URL", help='With "petci": a mirror of the published file.')
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@click.option(
    "--update", is_flag=True, help="Make the source say what the file now says, as one decision for `undo`."
)
@click.option("--sheet", default="", metavar="ID", help="With --update: the sheet that FILE replaces.")
@reason_option
@click.option("--verbose", "-v", is_flag=True, help="List every row, also those that went well.")
@gathered("options", "idiomkit.formats.source_file:ImportOptions")
def command(options: ImportOptions, url: str | None, verbose: bool) -> None:
    """Read FILE into the dataset.

    In place of FILE, "petci" downloads PETCI, and "cc-cedict" reads the copy of CC-CEDICT that is installed.
    """
    import tempfile

    from idiomkit.curation.importing import import_file
    from idiomkit.formats.dictionaries import petci

    dataset = open_dataset()
    if str(options.path).lower() == "petci":
        with tempfile.TemporaryDirectory() as folder:
            options.path = petci.download(Path(folder), url or petci.URL)
            summary = import_file(dataset, options)
    elif url:
        raise click.UsageError("--url goes with `import petci` only.")
    else:
        summary = import_file(dataset, options)

    _show_counts(summary, options.update, options.dry_run)
    if summary.outdated:
        show(
            f"The file has changed or dropped texts of {counted(summary.outdated, 'idiom')}, and an import "
            "only adds. To make the source say what the file says, run this again with --update."
        )
    _show_rows("refused", summary.refused, None)
    _show_rows("warning", summary.warnings, None if verbose else _WARNINGS_SHOWN)
    for note in summary.notes:
        say(note)
    if options.update:
        for idiom in summary.removed:
            show(f"removed {idiom}")
        show_changes(summary.changes)
        _show_rows("added", summary.added, None)
    elif verbose or options.dry_run:
        _show_rows("added", summary.added, None if verbose else _ROWS_SHOWN)
        _show_rows("merged", summary.merged, None if verbose else _ROWS_SHOWN)
    if summary.decision:
        say(f"To take this back: idiomkit undo {summary.decision}")


def _show_counts(summary: ImportSummary, update: bool, dry_run: bool) -> None:
    middle = f"{len(summary.merged):,} merged"
    if update:
        middle = f"{len(summary.merged):,} changed, {len(summary.removed):,} removed"
    line = f"{len(summary.added):,} added, {middle}, {summary.unchanged:,} unchanged, "
    line += f"{len(summary.refused):,} refused."
    if summary.skipped:
        line += f" Passed over {counted(summary.skipped, 'row')} of other idioms."
    if dry_run:
        line += " Dry run: nothing was written."
    show(line)


def _show_rows(kind: str, rows: list[tuple[str, str]], most: int | None) -> None:
    shown = rows[:most]
    for place, text in shown:
        show(f"{kind} {place}: {text}")
    if len(shown) < len(rows):
        show(f"{kind}: {len(rows) - len(shown):,} more (--verbose lists them)")
