from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from idiomkit.cli._publishing import notes_option, other_hosts_option
from idiomkit.cli._scorer import scorer_options, scoring
from idiomkit.cli._shared import gathered, open_dataset, say, study_options, target_option

if TYPE_CHECKING:
    from idiomkit.cli._llm_options import Asking
    from idiomkit.report.page import ReportOptions


class _Report(click.Command):
    def invoke(self, ctx: click.Context) -> None:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads; our processes fill the cores
        super().invoke(ctx)


@click.command("report", cls=_Report)
@click.option("-o", "--output", "path", type=click.Path(), help="Default: report.html in the dataset folder.")
@study_options
@target_option
@notes_option
@click.option(
    "--corpus-text/--no-corpus-text",
    default=True,
    help="Show sentences of corpora (the default), or leave them out of a page to share.",
)
@other_hosts_option
@scorer_options
@gathered("options", "idiomkit.report.page:ReportOptions")
def command(options: ReportOptions, asking: Asking) -> None:
    """Write the report as one offline HTML file."""
    from idiomkit.report.page import write_report

    dataset = open_dataset()
    options.path, options.notify = options.path or dataset.folder / "report.html", say
    with scoring(dataset, options, asking):
        write_report(dataset, options)
    say(f"Wrote {options.path}")
