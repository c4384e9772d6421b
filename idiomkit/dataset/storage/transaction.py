"""Changing several files of the dataset text together."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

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

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self._staged: dict[Path, Path] = {}

    def files(self, table: Table, **parts: str | None) -> list[Path]:
        """A table's files, as `Table.files` gives them, with this transaction's changes."""
        paths = table.files(self.data, self._staged, **parts)
        return [path for path in paths if path not in self._staged or self._staged[path].stat().st_size]

    def read_bytes(self, path: Path) -> bytes:
        return self._staged.get(path, path).read_bytes()

    def read_file(self, table: Table[R], path: Path) -> list[R]:
        return list(table.read(self._staged.get(path, path)))

    def read(self, table: Table[R], **parts: str | None) -> list[R]:
        """A table's records, as `Dataset.read` gives them, with this transaction's changes."""
        records = (record for path in self.files(table, **parts) for record in self.read_file(table, path))
        return list(table.arrange(records))

    def write_bytes(self, path: Path, lines: Iterable[bytes]) -> None:
        """Set any file of the dataset folder. No bytes means no file."""
        staged = self._staged.setdefault(path, self.folder / WORK_FOLDER / f"{len(self._staged)}.new")
        write_durably(staged, lines)

    def write(self, table: Table[R], records: Iterable[R], **parts: str) -> None:
        """Set one file's records, in the order given. No records means no file."""
        self.write_bytes(table.path(self.data, **parts), map(table.encode, records))

    def add_part(self, table: Table[R], records: Iterable[R], prefix: str = "", **parts: str) -> None:
        """Add a file that is named after its content, so that no other branch has a different one there."""
        if content := b"".join(map(table.encode, records)):
            self.write_bytes(table.path(self.data, part=prefix + digest(content), **parts), [content])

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
