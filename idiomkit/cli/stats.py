from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from idiomkit.cli._measuring import refuse_given, show_tables
from idiomkit.cli._shared import (
    gathered,
    json_option,
    open_dataset,
    say,
    show,
    show_json,
    study_options,
    table_format_option,
    target_option,
)
from idiomkit.languages import LANGUAGES

if TYPE_CHECKING:
    from idiomkit.stats.petci.summary import StudyScope

_SECTION_OF = {
    "translations": "translations",
    "intervals": "translations",
    "engines": "engines",
    "idioms": "idioms",
    "sizes": "idioms",
    "alternatives": "sources",
    "overlap": "sources",
    "cleaning": "cleaning",
    "corpora": "corpora",
    "literalness": "literalness",
    "relations": "relations",
    "cognates": "relations",
}


@click.command("stats")
@study_options
@target_option
@click.option(
    "--table",
    "names",
    type=click.Choice([*_SECTION_OF, "all"]),
    multiple=True,
    help="The table to print; may repeat. Default: translations, idioms.",
)
@table_format_option
@click.option(
    "--export", "folder", type=click.Path(path_type=Path), help="Write every table and figure to this folder."
)
@json_option
@gathered("scope", "idiomkit.stats.petci.summary:StudyScope")
def command(
    scope: StudyScope, names: tuple[str, ...], format: str, folder: Path | None, as_json: bool
) -> None:
    """Print the dataset's statistics: PETCI's Table 4 and more."""
    from idiomkit.evaluation.scoring.scorer import Scorer
    from idiomkit.report.sections import SECTIONS
    from idiomkit.report.sections.translations import target_notes
    from idiomkit.stats.petci.summary import Study

    if as_json:
        refuse_given("on --json, which has every figure.", "names", "format")
    study = Study(open_dataset(), scope)
    if folder:
        from idiomkit.report.page import write_for_paper

        say(f"Wrote {len(write_for_paper(study, folder, say))} files to {folder}")
    if others := study.languages[1:]:
        also = " and ".join(others)
        say(f"These are the {LANGUAGES[study.language]} idioms. --language also takes {also}.")
    for note in target_notes(study):
        say(note)
    if as_json:
        show_json(study.as_json())
        return
    default = ["translations", "idioms"] if format == "text" else ["translations"]
    chosen = _SECTION_OF if "all" in names else names or default
    wanted = {_SECTION_OF[name] for name in chosen}
    sections = [kind(study, Scorer()) for kind in SECTIONS if kind.id in wanted]
    tables = {table.name: table for section in sections for table in section.shown_tables()}
    for name in chosen:
        if name not in tables and "all" not in names:
            say(f"There is nothing to put in the table of {name}.")
    show_tables((tables[name] for name in chosen if name in tables), format, study.signature)
    if format == "text":
        show(study.signature)
