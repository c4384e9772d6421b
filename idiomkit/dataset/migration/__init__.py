"""Raising a dataset of format 1, 2 or 3 to the present one. No other code knows those formats.

`files.upgrade` stages the result. Readers see that, and the first command that changes the text stores it. It
follows from the text alone, and adds no file that a later command rewrites, so two branches may both do it.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from idiomkit.dataset.storage.commit import ignore_in_git
from idiomkit.dataset.storage.settings import FORMAT_VERSION, SETTINGS_FILE, read_settings

_FORMER = ("data/corrections", "data/corrections.jsonl", "data/snapshots.jsonl", "data/sources.jsonl")


def outdated_state(folder: Path) -> list[int]:
    """Empty for text in the present format. Else it changes when that text does.

    A branch that was not upgraded may bring older files into a folder that was.
    """
    former = [folder / name for name in _FORMER if (folder / name).exists()]
    if not former and read_settings(folder).format == FORMAT_VERSION:
        return []
    return [path.stat().st_mtime_ns for path in (folder / SETTINGS_FILE, *former)]


def rescued_models(folder: Path, models: Path) -> Path:
    """Move trained models out of `derived/`. Gives where they are, which is there still if read-only."""
    former = folder / "derived/models"
    if not former.is_dir() or models.exists():
        return models
    with suppress(OSError):
        ignore_in_git(former)
        return former.rename(models)
    return former


def former_page(record: Any, reader: str) -> Any:
    """Format 1's journal kept a Chinese page under its own key, with the reader among its settings."""
    return record if record and f"engine='{reader.removesuffix('-zh')}'" in record["settings"] else None
