"""Raising a dataset of format 1, 2 or 3 to the present one. No other code knows those formats.

`files.upgrade` stages the result. Readers see that, and the first command that changes the text stores it. It
follows from the text alone, and adds no file that a later command rewrites, so two branches may both do it.
"""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from idiomkit.dataset.storage.commit import ignore_in_git
from idiomkit.dataset.storage.files import file_state
from idiomkit.dataset.storage.settings import FORMAT_VERSION, SETTINGS_FILE, read_settings

_FORMER = ("data/corrections", "data/corrections.jsonl", "data/snapshots.jsonl", "data/sources.jsonl")


@cache
def _format(folder: Path, settings_state: str) -> int:
    return read_settings(folder).format


def outdated_state(folder: Path) -> list[str]:
    """Empty for text in the present format. Else it changes when that text does.

    A branch that was not upgraded may bring older files into a folder that was.
    """
    states = [file_state(folder / name) for name in (SETTINGS_FILE, *_FORMER) if (folder / name).exists()]
    is_present = len(states) == 1 and _format(folder, states[0]) == FORMAT_VERSION
    return [] if is_present else states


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
