from __future__ import annotations

from typing import TYPE_CHECKING

import click

from idiomkit.cli._publishing import export_filters, notes_option, other_hosts_option
from idiomkit.cli._shared import gathered, open_dataset, say, show

if TYPE_CHECKING:
    from idiomkit.releases.writing import ReleaseOptions


@click.command("release")
@click.argument("version")
@click.option("-o", "--output", "path", type=click.Path(), help="The folder to write.")
@click.option("--since", metavar="VERSION", help="List the changes since this release. Default: the last.")
@click.option("--again", is_flag=True, help="Replace an unpublished release of this version.")
@click.option(
    "--splits",
    metavar="80,10,10",
    help="Divide the idioms into train, dev and test, in percent; or none. Default: as in the last release.",
)
@click.option(
    "--split",
    type=click.Path(),
    metavar="FILE",
    help="JSON that fixes the part of some entries or idioms, as `models train` takes it.",
)
@notes_option
@click.option("--reasons", is_flag=True, help="Publish the reasons for corrections, in CHANGES.md.")
@click.option("--corpus-text", is_flag=True, help="Publish the test sets' sentences that models translated.")
@other_hosts_option
@click.option("--dry-run", is_flag=True, help="Only print what it would hold and leave out.")
@export_filters
@gathered("options", "idiomkit.releases.writing:ReleaseOptions")
def command(options: ReleaseOptions) -> None:
    """Write a release: the data, a card, a citation, licences, changes and checksums."""
    from idiomkit.releases.writing import release

    done = release(open_dataset(), options)
    for note in done.notes:
        say(note)
    show(done.contents)
    if options.dry_run:
        return
    show(done.summary)
    advice = "Commit data/releases, which the next release is compared with."
    say(f"Wrote {len(done.files)} files to {options.path}. {advice}")
