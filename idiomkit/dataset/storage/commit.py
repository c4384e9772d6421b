"""Replacing several files so that all of them change or none does.

The old files are set aside in a work folder, with a plan that lists them. Deleting the plan is what makes the
change count. Whoever finds a plan left behind, by an error or a kill, puts the old files back.

Git may carry a killed commit away before that, in a stash or a commit of its own. So the work folder is not
ignored while it has a plan, and travels along. Where git takes only tracked files, a mark in one of them
tells `check` that the text is half written. Where there is a mark, removing it makes the change count.
"""

import hashlib
import json
import os
import shutil
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

WORK_FOLDER = ".writing"
MARKED_FILE = ".gitattributes"
_MARK = b"\n# idiomkit is in the middle of a write\n"
_PLAN = "plan.json"
_busy = threading.RLock()  # threads share the dataset's lock, and must not take a live commit for a dead one


def content_digest(path: Path) -> str:
    """The SHA-256 of a file, and "" for one that is empty or absent."""
    if not path.is_file() or not path.stat().st_size:
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_durably(path: Path, lines: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(lines)
        file.flush()
        os.fsync(file.fileno())


def is_interrupted(folder: Path) -> bool:
    """True while a commit is under way, and after one was killed."""
    return (folder / WORK_FOLDER / _PLAN).exists()


def is_half_written(folder: Path) -> bool:
    """True where a killed commit's mark has outlived its plan."""
    path = folder / MARKED_FILE
    return path.is_file() and _MARK.strip() in path.read_bytes() and not is_interrupted(folder)


def commit(folder: Path, staged: Mapping[Path, Path]) -> None:
    """Move each staged file to its place in `folder`. An empty one deletes the file there."""
    with _busy:
        _replace_all(folder, staged)


def recover(folder: Path) -> None:
    """Undo a commit that was killed, if there is one. The caller holds the dataset's lock."""
    with _busy:
        if not is_interrupted(folder):
            return
        work = folder / WORK_FOLDER
        if (work / "has-mark").exists() and not (work / "unmarked").exists():
            _drop_plan(work)
        else:
            _roll_back(folder)
        shutil.rmtree(work, ignore_errors=True)


def _replace_all(folder: Path, staged: Mapping[Path, Path]) -> None:
    work, marked = folder / WORK_FOLDER, folder / MARKED_FILE
    needs_mark = len(staged) > 1 and marked.is_file() and any(path.exists() for path in staged)
    if needs_mark:
        write_durably(work / "unmarked", [marked.read_bytes()])
        write_durably(work / "has-mark", [])
        write_durably(work / "marked", [marked.read_bytes(), _MARK])
        staged = {marked: work / "marked", **staged}
    plan = [(path.relative_to(folder).as_posix(), content_digest(new)) for path, new in staged.items()]
    for number, path in enumerate(staged):
        if path.exists():
            _set_aside(path, work / f"{number}.old")
    write_durably(work / "plan.new", [json.dumps(plan).encode()])
    (work / "plan.new").replace(work / _PLAN)
    try:
        (work / ".gitignore").unlink(missing_ok=True)
        for (path, new), (_, digest) in zip(staged.items(), plan, strict=True):
            if digest:
                path.parent.mkdir(parents=True, exist_ok=True)
                new.replace(path)
            else:
                _delete(folder, path)
        if needs_mark:
            (work / "unmarked").replace(marked)
    except BaseException:
        _roll_back(folder)
        raise
    _drop_plan(work)


def _drop_plan(work: Path) -> None:
    ignore_in_git(work)
    (work / _PLAN).unlink()


def ignore_in_git(work: Path) -> None:
    (work / ".gitignore").write_bytes(b"*\n")


def _roll_back(folder: Path) -> None:
    """Undo an unfinished commit. A file that someone has changed since is left as it is."""
    work = folder / WORK_FOLDER
    plan = json.loads((work / _PLAN).read_bytes())
    for number, (name, digest) in reversed(list(enumerate(plan))):  # the mark goes last
        path, old = folder / name, work / f"{number}.old"
        if not path.resolve().is_relative_to(folder.resolve()) or content_digest(path) != digest:
            continue
        if old.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(old, work / "restored")  # the copy set aside must outlive a kill in this loop
            (work / "restored").replace(path)
        else:
            _delete(folder, path)
    _drop_plan(work)


def _set_aside(path: Path, old: Path) -> None:
    try:
        old.hardlink_to(path)
    except OSError:  # some file systems have no links
        shutil.copyfile(path, old)


def _delete(folder: Path, path: Path) -> None:
    """Delete a file, and the folders that this leaves empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for parent in path.relative_to(folder).parents[:-1]:
            (folder / parent).rmdir()
