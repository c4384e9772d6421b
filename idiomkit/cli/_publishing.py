"""The options by which a command chooses what to write, or publishes more than it would unasked."""

import click

from idiomkit.cli._shared import TARGET, language_option, rules_option, snapshot_option, together
from idiomkit.formats.registry import ROLES

notes_option = click.option("--notes", is_flag=True, help="Publish the entries' notes too.")
other_hosts_option = click.option(
    "--other-hosts",
    is_flag=True,
    help="Publish results under the name of an engine or a model, though its own host did not give them.",
)


export_filters = together(
    rules_option,
    language_option,
    snapshot_option,
    click.option("--target", type=TARGET, help="Only translations into this language."),
    click.option("--source", multiple=True, metavar="NAME", help="Only this source or engine; may repeat."),
    click.option(
        "--role",
        "roles",
        multiple=True,
        type=click.Choice(ROLES, case_sensitive=False),
        help="Only translations of this role; may repeat.",
    ),
    click.option("--idioms", metavar="FILE", help="Only the idioms of any list that `import` reads."),
    click.option("--tag", "tags", multiple=True, help="Only the idioms with this tag; may repeat."),
    click.option("--senses", type=int, metavar="N", help="At most N translations of an idiom."),
)
