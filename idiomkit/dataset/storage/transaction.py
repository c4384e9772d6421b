"""Changing several files of the dataset text together."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.records import ADDED, SNAPSHOTS, SOURCES, Entry, Snapshot, Source
from idiomkit.dataset.storage.commit import (
    WORK_FOLDER,
    commit,
    content_digest,
    ignore_in_git,
    is_interrupted,
    write_durably,
)
from idiomkit.dataset.storage.table import R, Table


class Transaction:
    """Stages files, and reads the text as it will be. Nothing changes until all of it can."""

    def __init__(self, folder: Path, work: Path | None = None) -> None:
        self.folder = folder
        self.data = folder / "data"
        self._work = work or folder / WORK_FOLDER
        self._staged: dict[Path, Path] = {}  # by its place, the file that has the new content
        self._numbers = count()
        self._parsed: dict[Path, list[Any]] = {}  # the records of files, none of which changes meanwhile

    def so_far(self) -> "Transaction":
        """The text as it now stands, to be read after more has been staged."""
        view = copy(self)
        view._staged = dict(self._staged)
        return view

    def stored(self, path: Path) -> Path:
        """The file that has the content for a path. It is empty if the path is to be deleted."""
        return self._staged.get(path, path)

    def files(self, table: Table, **parts: str | None) -> list[Path]:
        """A table's files, as `Table.files` gives them, with this transaction's changes."""
        paths = table.files(self.data, self._staged, **parts)
        return [path for path in paths if path not in self._staged or self._staged[path].stat().st_size]

    def read_file(self, table: Table[R], path: Path, only: Collection[str] | None = None) -> list[R]:
        if only is not None:
            return list(table.read_own(path, self.stored(path), only))
        if (stored := self.stored(path)) not in self._parsed:
            self._parsed[stored] = list(table.read_own(path, stored))
        return self._parsed[stored]

    def read(self, table: Table[R], only: Collection[str] | None = None, /, **parts: str | None) -> list[R]:
        """A table's records, as `Dataset.read` gives them, with this transaction's changes."""
        files = self.files(table, **parts)
        return list(table.arrange(record for path in files for record in self.read_file(table, path, only)))

    def changes_any(self, *tables: Table) -> bool:
        return any(table.among(self.data, self._staged) for table in tables)

    def differing(self, table: Table[R], other: "Transaction") -> list[R]:
        """The records that this has, and that `other` lacks in the same file."""
        staged = set(table.among(self.data, self._staged | other._staged))
        paths = sorted(path for path in staged if self.stored(path) != other.stored(path))
        records = []
        for line in (line for path in paths for line in sorted(self._lines(path) - other._lines(path))):
            with suppress(ValueError):  # a blank or broken line holds nothing to compare
                records.append(table.decode(line))
        return records

    def _lines(self, path: Path) -> set[bytes]:
        return set(self.stored(path).read_bytes().split(b"\n")) if self.stored(path).exists() else set()

    def write_bytes(self, path: Path, lines: Iterable[bytes]) -> None:
        """Set any file of the dataset folder. No bytes means no file."""
        write_durably(staged := self._work / f"{next(self._numbers)}.new", lines)
        self._staged[path] = staged

    def write(self, table: Table[R], records: Iterable[R], **parts: str) -> None:
        """Set one file's records, in the order given. No records means no file."""
        self.write_bytes(table.path(self.data, **parts), map(table.encode, records))

    def add_part(self, table: Table[R], records: Iterable[R], prefix: str = "", **parts: str) -> None:
        """Add a file that is named after its content, so that no other branch has a different one there."""
        if content := b"".join(map(table.encode, records)):
            self.write_bytes(table.path(self.data, part=prefix + digest(content), **parts), [content])

    def add_by_language(self, table: Table[R], records: Iterable[R], prefix: str = "", **parts: str) -> None:
        """The same for records about idioms, with a file for each language."""
        by_language = defaultdict(list)
        for record in records:
            by_language[language_of(getattr(record, "idiom", ""))].append(record)
        for language, own in by_language.items():
            self.add_part(table, own, prefix, language=language, **parts)

    def delete(self, table: Table, **parts: str | None) -> None:
        for path in self.files(table, **parts):
            self.write_bytes(path, ())

    def add_source(self, source: Source) -> None:
        """List a source after the others, unless its name is there."""
        sources = self.read(SOURCES)
        if all(known.name != source.name for known in sources):
            order = 1 + max((known.order for known in sources), default=0)
            self.add_part(SOURCES, [replace(source, order=order)], name=source.name)

    def save_source(self, source: Source) -> None:
        """Each branch that added a source of this name has given it a file."""
        for path in self.files(SOURCES, name=source.name) or [SOURCES.path(self.data, name=source.name)]:
            self.write_bytes(path, [SOURCES.encode(source)])

    def add_contribution(self, entry: Entry) -> None:
        """Keep what one `add` brought in a file of its own, after the idiom's earlier ones."""
        stem, language = digest(entry.idiom, 16), language_of(entry.idiom)
        folder = ADDED.path(self.data, language=language, name=stem).parent
        number = 1 + sum(1 for _ in folder.glob(f"{stem}*"))
        name = f"{stem}_{number:03}_{digest(ADDED.encode(entry), 8)}"
        self.write(ADDED, [entry], language=language, name=name)

    def save_snapshot(self, snapshot: Snapshot) -> Snapshot:
        """Add a snapshot after the others, or update it in its place."""
        orders = {known.id: known.order for known in self.read(SNAPSHOTS)}
        snapshot = replace(snapshot, order=orders.get(snapshot.id, 1 + max(orders.values(), default=0)))
        self.drop_snapshot(snapshot)
        self.add_part(SNAPSHOTS, [snapshot], engine=snapshot.engine, name=snapshot.name)
        return snapshot

    def open_snapshot(self, snapshot: Snapshot) -> Snapshot:
        """Add a new snapshot, numbering its name where the engine already has one of that name."""
        taken = {known.id for known in self.read(SNAPSHOTS)}
        unique, number = snapshot, 1
        while unique.id in taken:
            number += 1
            unique = replace(snapshot, name=f"{snapshot.name}.{number}")
        return self.save_snapshot(unique)

    def drop_snapshot(self, snapshot: Snapshot) -> None:
        """Take a snapshot off the list. Its results are the caller's to delete."""
        self.delete(SNAPSHOTS, engine=snapshot.engine, name=snapshot.name)

    def changes(self) -> dict[Path, str]:
        """The digest of each staged file that differs from the one in place."""
        digests = {path: content_digest(staged) for path, staged in self._staged.items()}
        return {path: new for path, new in digests.items() if new != content_digest(path)}

    def commit(self, changed: Iterable[Path]) -> None:
        commit(self.folder, {path: self._staged[path] for path in changed})


@contextmanager
def staged(folder: Path) -> Iterator[Transaction]:
    """A transaction with an empty work folder. The caller holds the lock."""
    work = folder / WORK_FOLDER
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    ignore_in_git(work)
    try:
        yield Transaction(folder)
    finally:
        if not is_interrupted(folder):
            shutil.rmtree(work, ignore_errors=True)
