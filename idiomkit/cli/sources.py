import click

from idiomkit.cli._shared import open_dataset, show_table


@click.command("sources")
@click.argument("name", required=False)
@click.option("--title", help="Set the source's title, as a release credits it.")
@click.option("--licence", "--license", help="Set its licence, such as CC-BY-SA-4.0.")
@click.option("--citation", help="Set how its makers ask to be cited.")
@click.option("--before", metavar="OTHER", help="Rank it just above another, so that it gives the gold.")
def command(name: str | None, **changes: str | None) -> None:
    """List the dictionaries in order of rank, or set the credit and the rank of one."""
    from idiomkit.curation.sources import edit_source, list_sources

    dataset = open_dataset()
    if not name and any(value is not None for value in changes.values()):
        raise click.UsageError("Name the source, as in: idiomkit sources my-book --licence CC0-1.0")
    sources = [edit_source(dataset, name, **changes)] if name else list_sources(dataset)
    rows = ((each.name, each.date, each.method, each.licence, each.title) for each in sources)
    show_table(("Source", "Date", "Method", "Licence", "Title"), rows, text_columns=5)
