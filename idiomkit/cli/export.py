from __future__ import annotations

from typing import TYPE_CHECKING

import click

from idiomkit.cli._publishing import export_filters, notes_option, other_hosts_option
from idiomkit.cli._shared import gathered, open_dataset, say
from idiomkit.formats.registry import EXPORTERS, with_aliases

if TYPE_CHECKING:
    from idiomkit.formats.exporting import ExportOptions


_FORMATS = click.Choice(with_aliases(EXPORTERS), case_sensitive=False)


@click.command("export")
@click.option("--format", type=_FORMATS, required=True, help="The kind of file to write.")
@click.option("-o", "--output", "path", type=click.Path(), required=True, help="The file or folder to write.")
@export_filters
@notes_option
@other_hosts_option
@gathered("options", "idiomkit.formats.exporting:ExportOptions")
def command(options: ExportOptions) -> None:
    """Write the dataset as a table, a translation memory or a study deck."""
    from idiomkit.formats.exporting import export

    for note in export(open_dataset(), options):
        say(note)
    say(f"Wrote {options.path}")
