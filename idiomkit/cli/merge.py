from functools import partial

import click

from idiomkit.cli._shared import confirm, language_option, open_dataset, reason_option, show, yes_option


@click.command("merge")
@click.argument("idiom")
@click.argument("into")
@language_option
@reason_option
@yes_option
def command(idiom: str, into: str, language: str | None, reason: str, yes: bool) -> None:
    """Merge IDIOM into INTO, which keeps its gold and gains all other translations."""
    from idiomkit.curation.removing import merge

    ask = partial(confirm, yes=yes)
    if decision := merge(open_dataset(), idiom, into, language=language, reason=reason, confirm=ask):
        show(f"Merged {idiom} into {into}. To take this back: idiomkit undo {decision}")
    else:
        show(f"{idiom} and {into} are one idiom already.")
