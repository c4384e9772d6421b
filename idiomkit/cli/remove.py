from functools import partial

import click

from idiomkit.cli._shared import (
    confirm,
    entry_option,
    language_option,
    open_dataset,
    reason_option,
    show,
    yes_option,
)


@click.command("remove")
@click.argument("idiom", required=False)
@click.option("--source", metavar="NAME", help="A dictionary or an engine. With IDIOM: only its entry there.")
@click.option("--snapshot", metavar="ENGINE/NAME", help="Withdraw this snapshot of an engine.")
@entry_option
@language_option
@reason_option
@yes_option
def command(
    idiom: str | None,
    source: str | None,
    snapshot: str | None,
    entry: str | None,
    language: str | None,
    reason: str,
    yes: bool,
) -> None:
    """Remove an idiom, a whole source or a snapshot."""
    from idiomkit.curation.removing import remove

    ask = partial(confirm, yes=yes)
    decision = remove(
        open_dataset(),
        idiom,
        source=source,
        snapshot=snapshot,
        entry=entry,
        language=language,
        reason=reason,
        confirm=ask,
    )
    name = idiom or source or snapshot
    if decision:
        show(f"Removed {name}. To take this back: idiomkit undo {decision}")
    else:
        show(f"{name} is removed already.")
