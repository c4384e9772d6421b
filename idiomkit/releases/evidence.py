"""Handing the evidence, which is not in git, to another copy of the dataset."""

import hashlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from idiomkit.dataset.decision_records import NewEntry
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.records import DOUBTS, ENTRIES, PAGES, REPLACED, RESULTS, SENTENCE_RESULTS, SHEETS
from idiomkit.dataset.storage.files import replacing
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError

MAX_FILE_BYTES = 200 * 2**20
_NAME = re.compile(r"[0-9a-f]{64}\.\w{1,8}")


class Moved(NamedTuple):
    files: int
    absent: int  # of those that the dataset text refers to, in this copy


def _referred(dataset: Dataset) -> set[str]:
    records = chain(*(dataset.read(table) for table in (ENTRIES, RESULTS, SENTENCE_RESULTS, DOUBTS)))
    digests = {getattr(record, "evidence") for record in records}  # noqa: B009
    digests.update(each.added.evidence for each in read_corrections(dataset) if isinstance(each, NewEntry))
    for earlier in dataset.read(REPLACED):
        digests.update([earlier.page.picture, earlier.page.text], (each.evidence for each in earlier.entries))
    digests.update(digest for page in dataset.read(PAGES) for digest in (page.picture, page.text))
    digests.update(sheet.copy for sheet in dataset.read(SHEETS))
    return digests - {""}


def _absent(dataset: Dataset) -> int:
    return len(_referred(dataset) - {path.stem for path in dataset.folder.glob("evidence/*/*")})


def _is_sound(name: PurePosixPath | Path, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == name.stem


def pack_evidence(dataset: Dataset, path: str | os.PathLike[str]) -> Moved:
    """Write a zip of the files that the dataset text refers to. The same files give the same bytes."""
    referred = _referred(dataset)
    files = sorted(each for each in dataset.folder.glob("evidence/*/*") if each.stem in referred)
    with replacing(Path(path)) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for file in files:
            if not _is_sound(file, content := file.read_bytes()):
                raise InputError(f"{file} does not match its hash. Restore it from a backup, or delete it.")
            archive.writestr(zipfile.ZipInfo(file.name), content)
    return Moved(len(files), _absent(dataset))


def _verified(path: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in (each for each in archive.infolist() if not each.is_dir()):
                name = PurePosixPath(member.filename)
                if not _NAME.fullmatch(name.name) or member.file_size > MAX_FILE_BYTES:
                    advice = "Name a file from `evidence pack`."
                    raise InputError(f"{path} holds {name}, which is no evidence. {advice}")
                if not _is_sound(name, content := archive.read(member)):
                    raise InputError(f"{name} in {path} does not match its hash. Get the pack again.")
                yield name, content
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{path} is not a whole evidence pack ({error}). Get it again.") from None


def unpack_evidence(dataset: Dataset, path: str | os.PathLike[str]) -> Moved:
    """Add a pack's files, once every one of them has matched its hash."""
    count = sum(1 for _ in _verified(Path(path)))
    for name, content in _verified(Path(path)):
        if (present := dataset.evidence(name.stem)) and not _is_sound(present, present.read_bytes()):
            present.unlink()
        dataset.keep_evidence(content, name.suffix)
    return Moved(count, _absent(dataset))
