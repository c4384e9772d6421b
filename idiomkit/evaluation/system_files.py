"""Naming the systems whose outputs are files that a pattern matches."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from idiomkit.errors import InputError

_PART = re.compile(r"[^/\\._-]+")


def _shared_parts(paths: Sequence[list[re.Match[str]]]) -> int:
    """How many parts all of the paths start with, short of any one's last."""
    count = 0
    while all(count < len(parts) - 1 and parts[count][0] == paths[0][count][0] for parts in paths):
        count += 1
    return count


def _differing_parts(paths: Sequence[str]) -> list[str]:
    """Each path without the parts that all start or end with. An initial keeps its word: "Online-A"."""
    parts = [list(_PART.finditer(path)) for path in paths]
    last = _shared_parts([own[::-1] for own in parts])
    parts = [own[: len(own) - last] for own in parts]
    first = _shared_parts(parts)
    are_initials = all(own[-1].end() - own[first].start() == 1 for own in parts)
    if first and are_initials and paths[0][parts[0][first].start() - 1] in "-_":
        first -= 1
    return [path[own[first].start() : own[-1].end()] for path, own in zip(paths, parts, strict=True)]


def systems_matching(
    patterns: Iterable[str], others: Iterable[str | os.PathLike[str] | None] = ()
) -> dict[str, str]:
    """Each matching file by the part of its name that differs. `others`, such as a reference, are skipped."""
    excluded = {Path(path).resolve() for path in others if path}
    files: dict[Path, str] = {}
    for pattern in map(os.path.expanduser, patterns):
        matches = [pattern] if Path(pattern).is_file() else glob.glob(pattern, recursive=True)  # noqa: PTH207
        found = {Path(path).resolve(): path for path in sorted(matches) if Path(path).is_file()}
        if not found:
            raise InputError(f"No system's file matches {pattern}. Check the folder and the pattern.")
        files |= {real: path for real, path in found.items() if real not in excluded}
    paths = list(files.values())
    if len(paths) < 2:
        return {Path(path).stem: path for path in paths}
    names = _differing_parts([os.path.abspath(path) for path in paths])  # noqa: PTH100
    if len(set(names)) < len(names):
        raise InputError(
            "Two of the files' names differ only in punctuation. Name each with --system NAME=FILE."
        )
    return dict(zip(names, paths, strict=True))
