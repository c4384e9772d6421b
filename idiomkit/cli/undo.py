import click

from idiomkit.cli._shared import open_dataset, show


@click.command("undo")
@click.argument("decision", metavar="ID")
def command(decision: str) -> None:
    """Take back a decision that `decisions` lists. ID.3 takes back only its third correction."""
    from idiomkit.curation.decisions import undo

    for correction in undo(open_dataset(), decision):
        show(f"Taken back: {correction}")
