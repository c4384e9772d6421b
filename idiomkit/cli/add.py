from __future__ import annotations

from typing import TYPE_CHECKING

import click

from idiomkit._plural import counted
from idiomkit.cli._shared import LANGUAGE, gathered, open_dataset, say, show, target_option
from idiomkit.languages import LANGUAGES

if TYPE_CHECKING:
    from idiomkit.curation.adding import Contribution


@click.command("add")
@click.argument("idiom")
@click.option("-t", "--translation", "translations", multiple=True, help="A meaning; may repeat, best first.")
@click.option("--language", type=LANGUAGE, help="Default: ko for Hangul, ja for kana, else zh.")
@target_option
@click.option("--reading", default="", help="How it is read, in pinyin, kana or hanja.")
@click.option("--literal", default="", help="A word-for-word gloss, which is no translation.")
@click.option("--example", "examples", multiple=True, help="A sentence, then any translation; may repeat.")
@click.option("--note", default="", help="A remark, such as on its use. Releases leave it out.")
@click.option("--citation", default="", help="Where the idiom comes from.")
@click.option("--tag", "tags", multiple=True, help="A label, by which `export --tag` chooses; may repeat.")
@gathered("given", "idiomkit.curation.adding:Contribution")
def command(given: Contribution) -> None:
    """Add an idiom and its translations."""
    from idiomkit.curation.adding import add_idiom

    added, idiom = add_idiom(open_dataset(), given), given.idiom
    count = counted(len(added.translations), "translation")
    gains = f"{count}, and its {', '.join(added.details)}" if added.details else count
    if added.new:
        show(f"Added {added.form} with {gains}.")
    else:
        spelling = "" if added.form == idiom else f" as {added.form}"
        change = f"Added {gains}." if added.translations or added.details else "Nothing changed."
        show(f"{idiom} already exists{spelling}. {change}")
    if not given.language and added.language != "zh":
        say(f"It was taken for {LANGUAGES[added.language]}. --language names another.")
    for warning in added.warnings:
        say(f"Warning: {warning}.")
    if added.near:
        quoted = f'"{added.form}"' if " " in added.form else added.form
        say(
            f"Warning: {added.form} is a near miss of {', '.join(added.near[:5])}. If it is a typing error, "
            f"take it out with: idiomkit remove {quoted}"
        )
