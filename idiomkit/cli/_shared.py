"""What several commands need: the dataset, common options, and the ways to print."""

from __future__ import annotations

import json
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from idiomkit.errors import StoppedError

if TYPE_CHECKING:
    from idiomkit._progress import Progress
    from idiomkit.dataset.storage.folder import Dataset

F = TypeVar("F", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    """One decorator for several options, which --help lists in this order."""

    def add(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def gathered(name: str, kind: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the options that are fields of a dataclass as one object, in its parameter `name`.

    `kind` names the class, as in "idiomkit.collectors.options:Options", so that --help need not load it.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_object(**given: object) -> None:
            dataclass = pkgutil.resolve_name(kind)
            own = {field.name: given.pop(field.name) for field in fields(dataclass) if field.name in given}
            command(**given, **{name: dataclass(**own)})

        return with_object

    return decorate


class _Language(click.ParamType):
    name = "zh|ja|ko"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from idiomkit.languages import language_code

        return language_code(value) or self.fail(f'"{value}" is none of zh, ja and ko.', param, ctx)


class _Target(click.ParamType):
    name = "CODE"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from idiomkit.languages.targets import find_target

        return find_target(value) or self.fail(f'"{value}" is no language, as fr or French is.', param, ctx)


LANGUAGE = _Language()
TARGET = _Target()
target_option = click.option(
    "--target", type=TARGET, default="en", show_default=True, help="The language of the translations."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
table_format_option = click.option(
    "--format",
    type=click.Choice(["text", "csv", "markdown", "latex"], case_sensitive=False),
    default="text",
    help="How to print the tables.",
)
language_option = click.option(
    "--language", type=LANGUAGE, help="The language of the idioms, or of the text."
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
reason_option = click.option(
    "--reason", default="", metavar="TEXT", help="Why, to be kept with the decision."
)
entry_option = click.option("--entry", metavar="ID", help="Only this entry, where a source has several.")
rules_option = click.option(
    "--rules",
    type=click.Choice(["default", "petci"], case_sensitive=False),
    default="default",
    help='The cleaning rules. "petci" reproduces the published cleaning, its bug included.',
)
snapshot_option = click.option(
    "--snapshot",
    "snapshots",
    multiple=True,
    metavar="ENGINE/NAME",
    help="Use this snapshot of an engine, not its newest results; may repeat.",
)


def study_options(command: F) -> F:
    """The options that choose what `stats` and `report` measure, and how."""
    tagger = click.option(
        "--tagger",
        type=click.Choice(["pattern", "stanza"], case_sensitive=False),
        default="pattern",
        help='What finds proper nouns. "stanza" is the paper\'s, and needs that extra.',
        show_default=True,
    )
    source = click.option("--source", metavar="NAME", help="Only the entries of this dictionary.")
    return rules_option(tagger(language_option(source(snapshot_option(command)))))


def selection_options(command: F) -> F:
    """The options `names`, `frequent`, `sample` and `seed`, as `select_idioms` takes them."""
    count = click.IntRange(min=1)
    options = [
        click.option("--idiom", "names", multiple=True, metavar="IDIOM", help="Only this idiom; may repeat."),
        click.option("--frequent", type=count, metavar="N", help="Only the N most frequent idioms."),
        click.option("--sample", type=count, metavar="N", help="Only a random sample of N idioms."),
        click.option("--seed", default=0, show_default=True, help="The seed of random choices."),
    ]

    @wraps(command)
    def stating_frequencies(**given: object) -> None:
        if given["frequent"]:
            from idiomkit.dataset.selection import frequency_basis

            say(frequency_basis(open_dataset(), cast("str | None", given["language"])))
        command(**given)

    return cast(F, together(*options)(stating_frequencies))


def open_dataset() -> Dataset:
    """The dataset that -C names."""
    from idiomkit.dataset.storage.folder import Dataset

    return Dataset(click.get_current_context().find_root().obj)


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(
        " " if char != "\n" and (char < " " or "\x7f" <= char <= "\x9f") else char for char in text
    )


def show(text: str = "") -> None:
    """Print a result."""
    click.echo(printable(text))


def say(message: str) -> None:
    """Print a message, on stderr."""
    click.echo(printable(message), err=True)


def says_yes(question: str) -> bool:
    """Ask the user. No answer, as in a script, is a no."""
    try:
        return click.confirm(printable(question), err=True)
    except click.Abort:
        say("")
        return False


def confirm(question: str, yes: bool) -> None:
    """Ask before a change, unless `yes`."""
    if not (yes or says_yes(question)):
        raise StoppedError("Nothing was changed. To go on without being asked, add --yes.")


def show_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False))


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1) -> None:
    """Print a table whose first `text_columns` are text and whose others are numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, name in enumerate(header):
        table.add_column(Text(name), justify="left" if place < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 400).print(table)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar with the time left, shown only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn(description, markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(
        *columns,
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        speed_estimate_period=300,
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
