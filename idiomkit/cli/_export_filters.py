"""The options by which `export` and `release` choose what to write."""

from collections.abc import Callable

import click

from idiomkit.cli._shared import TARGET, language_option, rules_option, snapshot_option
from idiomkit.formats.registry import ROLES

_OPTIONS = [
    rules_option,
    language_option,
    snapshot_option,
    click.option(
        "--target",
        type=TARGET,
        help="Only translations into this language (default: all that the format holds).",
    ),
    click.option(
        "--source",
        multiple=True,
        metavar="NAME",
        help="Only this dictionary or engine; may repeat.",
    ),
    click.option(
        "--role",
        "roles",
        multiple=True,
        type=click.Choice(ROLES, case_sensitive=False),
        help="Only translations of this role; may repeat.",
    ),
    click.option(
        "--idioms", type=click.Path(), metavar="FILE", help="Only the idioms of any list that `import` reads."
    ),
    click.option(
        "--tag", "tags", multiple=True, metavar="TAG", help="Only the idioms with this tag; may repeat."
    ),
    click.option(
        "--senses", type=click.IntRange(min=1), metavar="N", help="At most N translations of an idiom."
    ),
]


def export_filters(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
