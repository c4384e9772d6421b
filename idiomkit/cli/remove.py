from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import click

from idiomkit.cli._shared import (
    confirm,
    entry_option,
    gathered,
    language_option,
    open_dataset,
    reason_option,
    show,
    yes_option,
)

if TYPE_CHECKING:
    from idiomkit.curation.removing import Removal


@click.command("remove")
@click.argument("idiom", required=False)
@click.option("--source", metavar="NAME", help="A dictionary or an engine. With IDIOM: only its entry there.")
@click.option("--snapshot", metavar="ENGINE/NAME", help="Withdraw this snapshot of an engine.")
@entry_option
@language_option
@reason_option
@yes_option
@gathered("removal", "idiomkit.curation.removing:Removal")
def command(removal: Removal, yes: bool) -> None:
    """Remove an idiom, a whole source or a snapshot."""
    from idiomkit.curation.removing import remove

    removal.confirm = partial(confirm, yes=yes)
    name = removal.idiom or removal.source or removal.snapshot
    if decision := remove(open_dataset(), removal):
        show(f"Removed {name}. To take this back: idiomkit undo {decision}")
    else:
        show(f"{name} is removed already.")
