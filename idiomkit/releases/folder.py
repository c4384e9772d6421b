"""Moving a finished release into the folder that the user named, with its checksums."""

import hashlib
import re
import shutil
from pathlib import Path

from idiomkit.dataset.storage.files import refuse_own, replacing
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.errors import InputError

CHECKSUMS = "SHA256SUMS"
_LISTED_FILE = re.compile(r"(?m)^\w{64}  ([\w-][\w.-]*(?:/[\w-][\w.-]*)?)$")  # DIGEST  data/raw.json
_ATTRIBUTES = ".gitattributes"
_KEEP_LINE_ENDS = b"* -text"  # git on Windows would change them, and with them the checksums


def checksums(folder: Path) -> dict[str, str]:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names}


def earlier_files(folder: Path) -> list[Path]:
    """The files of the release that is in `folder`. Anything else there is someone's own, and is refused."""
    refuse_own(folder / CHECKSUMS)
    if folder.is_file() or (folder / SETTINGS_FILE).exists():
        raise InputError(f"{folder} cannot hold a release. Name a new folder.")
    if (folder / CHECKSUMS).is_file():
        listing = (folder / CHECKSUMS).read_text("utf-8", "replace")
        return [folder / name for name in _LISTED_FILE.findall(listing)]
    if any(folder.glob("[!.]*")):
        raise InputError(f"{folder} has files that are no release, and might be lost. Name a new folder.")
    return []


def _attributes(folder: Path) -> bytes:
    """A repository on the Hub has lines of its own, which stay."""
    lines = (folder / _ATTRIBUTES).read_bytes().splitlines() if (folder / _ATTRIBUTES).is_file() else []
    if _KEEP_LINE_ENDS not in lines:
        lines.append(_KEEP_LINE_ENDS)
    return b"\n".join(lines) + b"\n"


def publish(draft: Path, folder: Path) -> list[str]:
    """Gives the files' names. The checksums go first, so that a rerun knows the folder as ours."""
    (draft / _ATTRIBUTES).write_bytes(_attributes(folder))
    sums = checksums(draft)
    (draft / CHECKSUMS).write_bytes("".join(f"{sums[name]}  {name}\n" for name in sums).encode())
    for path in set(earlier_files(folder)) - {folder / name for name in sums}:
        path.unlink(missing_ok=True)
    for name in (CHECKSUMS, *sums):
        with replacing(folder / name) as temporary:
            shutil.copyfile(draft / name, temporary)
    return [*sums, CHECKSUMS]
