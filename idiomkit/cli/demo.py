import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from idiomkit.cli._shared import progress_bar, say, show

_NEXT = """\
The report is {report}
Its machine translations are made up, and come from a practice site on this machine.

Look around:
  idiomkit -C {folder} lookup 画蛇添足
  idiomkit -C {folder} stats
  idiomkit -C {folder} review

Go on with real data:
  idiomkit init my-idioms && cd my-idioms
  idiomkit import petci                 # 4,310 published idioms; or: idiomkit ocr book.pdf
  idiomkit collect deepl --check        # try the live site on one idiom; read its terms first
  idiomkit report -o report.html"""


@contextmanager
def _step(description: str) -> Iterator[Callable[[int, int], None]]:
    say(f"{description}...")
    with progress_bar("") as progress:
        yield progress


@click.command("demo")
@click.argument("folder", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Run the whole job against a practice site, ending in FOLDER/report.html."""
    from idiomkit.demo.job import run_demo

    show(_NEXT.format(report=run_demo(folder, _step, say), folder=shlex.quote(str(folder))))
