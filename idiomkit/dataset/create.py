"""Starting a dataset folder."""

import json
import os
import re
from importlib.resources import files
from pathlib import Path

from idiomkit.dataset.storage.files import write_file
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import FORMAT_VERSION, SETTINGS_FILE
from idiomkit.errors import InputError, UsageError

_GIT_RULES = {
    ".gitignore": ["/journal.sqlite*", "/evidence/", "/derived/", "/.lock"],
    ".gitattributes": ["*.jsonl text eol=lf"],
}
WORKFLOW = ".github/workflows/idiomkit.yml"
_WORKFLOWS = {WORKFLOW: "workflow.yml", ".github/workflows/refresh.yml": "refresh.yml"}


def _starter(name: str) -> str:
    return files(__package__).joinpath("starter", name).read_text(encoding="utf-8")


def _write_workflows(folder: Path, url: str) -> None:
    """One that is there is replaced only to give it a `url`."""
    for name, starter in _WORKFLOWS.items():
        text = _starter(starter)
        if url:
            text = text.replace("${{ vars.IDIOMKIT_URL }}", url.removeprefix("git+"))
        if url or not (folder / name).exists():
            write_file(folder / name, text, own=True)


def create_dataset(folder: str | os.PathLike[str], *, title: str = "", install_from: str = "") -> Dataset:
    """Make `folder` a dataset. One that already is stays as it is, and no existing file loses a line.

    `install_from` is idiomkit's git URL, for the workflows that check and refresh it. It may come later.
    """
    folder = Path(folder)
    if install_from and not re.fullmatch(r"(git\+)?(https|ssh)://[\w.@/:~+%-]+", install_from):
        raise UsageError(f'"{install_from}" is not a git URL such as https://github.com/OWNER/idiomkit@v1.')
    if (folder / SETTINGS_FILE).exists():
        if install_from:
            _write_workflows(folder, install_from)
        return Dataset(folder)
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder for the dataset.")
    for name, rules in _GIT_RULES.items():
        present = (folder / name).read_bytes().splitlines() if (folder / name).exists() else []
        lines = present + [rule.encode() for rule in rules if rule.encode() not in present]
        write_file(folder / name, b"\n".join(lines) + b"\n", own=True)
    if not (guide := folder / "CONTRIBUTING.md").exists():
        write_file(guide, _starter("contributing.md"), own=True)
    _write_workflows(folder, install_from)
    quoted_title = json.dumps(title, ensure_ascii=False)
    settings = _starter("settings.toml").format(format=FORMAT_VERSION, title=quoted_title)
    write_file(folder / SETTINGS_FILE, settings, own=True)
    return Dataset(folder)
