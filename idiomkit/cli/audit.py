from __future__ import annotations

from typing import TYPE_CHECKING

import click

from idiomkit.cli._shared import json_option, open_dataset, progress_bar, say, show, show_json

if TYPE_CHECKING:
    from idiomkit._progress import Progress
    from idiomkit.cleaning.audit.rescoring import Rescorer
    from idiomkit.dataset.storage.folder import Dataset

rescore_option = click.option(
    "--rescore", is_flag=True, help='Weigh suspect words with distilgpt2 too (the "models" extra).'
)


def rescorer_for(dataset: Dataset, rescore: bool, progress: Progress) -> Rescorer | None:
    from idiomkit.models import require_extra

    if not rescore:
        return None
    require_extra("--rescore")
    from idiomkit.models.fluency import Fluency

    return Fluency(dataset.derived, progress)


@click.command("audit")
@rescore_option
@click.option("-o", "--output", metavar="SHEET", help="Write them as xlsx, csv or tsv, for `correct --from`.")
@json_option
def command(rescore: bool, output: str | None, as_json: bool) -> None:
    """List likely errors, the most suspicious first. Changes nothing."""
    from idiomkit.cleaning.audit import audit_catalogues, describe
    from idiomkit.dataset.loading import load_catalogues

    dataset = open_dataset()
    with progress_bar("Auditing") as progress:
        rescorer, catalogues = rescorer_for(dataset, rescore, progress), load_catalogues(dataset)
        found = audit_catalogues(dataset, catalogues, rescorer, progress)
    if output:
        from idiomkit.review.sheet import write_doubts

        write_doubts(dataset, found, output)
        say(f"Wrote {output}. Edit or delete its rows, and run: idiomkit correct --from {output}")
        return
    doubts = describe(catalogues[0], found)
    if as_json:
        show_json(doubts)
        return
    for doubt in doubts:
        about = (doubt["idiom"], doubt["source"], doubt["place"])
        show(f"{doubt['score']:.2f}  {' · '.join(filter(None, about))}: {doubt['reason']}")
        show(f"      found: {doubt['text']}")
        if doubt["suggestion"] is not None:
            show(f"      maybe: {doubt['suggestion']}")
    say(f"Open doubts: {len(doubts):,}." + (" Decide them with `idiomkit review`." if doubts else ""))
