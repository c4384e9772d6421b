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
@entry_option
@language_option
@reason_option
@yes_option
def command(
    idiom: str | None, source: str | None, entry: str | None, language: str | None, reason: str, yes: bool
) -> None:
    """Remove an idiom, or a whole source."""
    from idiomkit.curation.corrections.naming import Where
    from idiomkit.curation.removing import remove_idiom, remove_source

    ask = partial(confirm, yes=yes)
    if idiom:
        decision = remove_idiom(
            open_dataset(), idiom, ask, Where(source, entry), language=language, reason=reason
        )
    elif source and not (language or entry):
        decision = remove_source(open_dataset(), source, ask, reason=reason)
    else:
        raise click.UsageError("Name an IDIOM, or only a --source, which is removed in every language.")
    name = idiom or source
    show(
        f"Removed {name}. To take this back: idiomkit undo {decision}"
        if decision
        else f"{name} is removed already."
    )
