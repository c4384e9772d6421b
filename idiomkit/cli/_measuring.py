"""What the commands that measure share: printing their tables, and refusing needless options."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from idiomkit.cli._shared import show, show_table

if TYPE_CHECKING:
    from idiomkit.report.tables import TextTable


def refuse_given(why: str, *names: str, but: Iterable[str] = ()) -> None:
    """Refuse these parameters where they would have no effect, or with no names, all `but` some."""
    context = click.get_current_context()
    for each in context.command.params:
        is_given = context.get_parameter_source(each.name or "") is ParameterSource.COMMANDLINE
        if is_given and (each.name in names if names else each.name not in but):
            raise click.UsageError(f"{each.get_error_hint(context)} has no effect {why}")


def show_tables(tables: Iterable[TextTable], format: str = "text", signature: str = "") -> None:
    """In every format but text, each table carries the signature."""
    from idiomkit.report.table_formats import WRITERS

    for table in tables:
        if format == "text":
            show(table.title)
            show_table(table.header, table.rows, text_columns=table.text_columns)
            show(f"{table.note}\n" if table.note else "")
        else:
            _, write = WRITERS[format]
            show(write(table, signature))
