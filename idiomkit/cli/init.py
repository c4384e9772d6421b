from pathlib import Path

import click

from idiomkit.cli._shared import say


@click.command("init")
@click.argument("folder", type=click.Path(path_type=Path), required=False)
@click.pass_obj
def command(current: Path, folder: Path | None) -> None:
    """Start a dataset in FOLDER."""
    from idiomkit.dataset.create import create_dataset

    folder = create_dataset(folder or current).folder
    say(
        f"{folder} is ready. Fill it with `idiomkit -C {folder} import petci`, `import FILE`, `ocr` or `add`."
    )
