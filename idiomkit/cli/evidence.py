from pathlib import Path

import click

from idiomkit._plural import counted
from idiomkit.cli._shared import open_dataset, say, show


@click.group("evidence")
def command() -> None:
    """Hand on the scan crops and screenshots, which are not in git."""


def _report(done: str, absent: int) -> None:
    show(done)
    if absent:
        say(f"Warning: this copy lacks {counted(absent, 'picture')} that the dataset refers to.")


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
def pack(file: Path) -> None:
    """Write the evidence to a zip FILE."""
    from idiomkit.releases import evidence

    files, absent = evidence.pack_evidence(open_dataset(), file)
    _report(f"Packed {counted(files, 'file')} into {file}.", absent)


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
def unpack(file: Path) -> None:
    """Add the evidence in FILE, checking each picture against its hash."""
    from idiomkit.releases import evidence

    files, absent = evidence.unpack_evidence(open_dataset(), file)
    _report(f"Verified and unpacked {counted(files, 'file')}.", absent)
