"""The dataset folder: reading its tables, changing them under a lock, and keeping evidence.

The heavier imports are local, because `lookup` opens a dataset and must start quickly.
"""

from __future__ import annotations

import hashlib
import os
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from idiomkit.dataset.migration import outdated_state, rescued_models
from idiomkit.dataset.storage.commit import is_interrupted, recover
from idiomkit.dataset.storage.files import write_file
from idiomkit.dataset.storage.settings import read_settings
from idiomkit.errors import StoppedError

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from idiomkit.dataset.storage.journal import Journal
    from idiomkit.dataset.storage.table import R, Table
    from idiomkit.dataset.storage.transaction import Transaction


class Dataset:
    """An existing dataset folder."""

    is_public = False  # true of the view from which things are published

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.whole = self  # of a public view, the owner's dataset
        self._recover()
        self.settings = read_settings(self.folder)
        self.data = self.folder / "data"
        self.derived = self.folder / "derived"
        self.concordances = self.folder / "concordances"
        self.models = rescued_models(self.folder, self.folder / "trained-models")
        self._upgrade: tuple[list[str], Transaction] | None = None  # with the state that it was made from

    def __repr__(self) -> str:
        return f"Dataset({str(self.folder)!r})"

    @property
    def title(self) -> str:
        return self.settings.title or self.folder.resolve().name

    def _upgraded(self) -> Transaction | None:
        """Text in an older format as it will be, staged outside the folder, which may be read-only."""
        self._recover()
        if not (state := outdated_state(self.folder)):
            self._upgrade = None
            return None
        if self._upgrade is None or self._upgrade[0] != state:
            from idiomkit.dataset.migration.files import upgraded_elsewhere

            self._upgrade = state, upgraded_elsewhere(self.folder)
        return self._upgrade[1]

    def files(self, table: Table, **parts: str | None) -> list[Path]:
        """A table's files. Name parts of its pattern, such as `language`, to get fewer."""
        upgraded = self._upgraded()
        return upgraded.files(table, **parts) if upgraded else table.files(self.data, **parts)

    def stored(self, path: Path) -> Path:
        """The file that has the content of one of `files`."""
        return self._upgrade[1].stored(path) if self._upgrade else path

    def read(
        self, table: Table[R], only: Collection[str] | None = None, /, **parts: str | None
    ) -> Iterator[R]:
        """Stream the records of those files, or only the ones about some idioms, by stored id."""
        files = [self.read_file(table, path, only) for path in self.files(table, **parts)]
        yield from table.arrange(record for records in files for record in records)

    def read_file(self, table: Table[R], path: Path, only: Collection[str] | None = None) -> Iterator[R]:
        """Stream the records of one of `files`, as they stand there."""
        return table.read_own(path, self.stored(path), only)

    def _recover(self) -> None:
        """Wait for a commit that is under way, and undo one that was killed."""
        while is_interrupted(self.folder):
            try:
                with self.lock():
                    return
            except StoppedError:
                time.sleep(0.05)

    @cached_property
    def _lock(self) -> BaseFileLock:
        from filelock import FileLock

        return FileLock(self.folder / ".lock", timeout=0, thread_local=False)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Be the only writer. A long job holds this throughout; its transactions come one after another."""
        from filelock import Timeout

        try:
            self._lock.acquire()
        except Timeout:
            raise StoppedError(
                f"Another idiomkit command is writing to {self.folder.resolve()}. "
                "Wait for it or stop it, then run this again."
            ) from None
        try:
            recover(self.folder)
            yield
        finally:
            self._lock.release()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Take the lock and stage files, which replace the old ones only if the block ends without error.

        A write that would lose a person's work is refused. An upgrade is stored with the first real change.
        """
        from idiomkit.dataset.safeguard import refuse_losses
        from idiomkit.dataset.storage.transaction import staged

        with self.lock(), staged(self.folder) as transaction:
            notice = ""
            if outdated_state(self.folder):
                from idiomkit.dataset.migration.files import upgrade

                notice = upgrade(transaction)
            before = transaction.so_far()
            yield transaction
            if (changes := transaction.changes()) != before.changes():
                refuse_losses(before, transaction)
                transaction.commit(changes)
                if notice:
                    print(notice, file=sys.stderr)

    def journal(self) -> Journal:
        """Open the journal, as a context manager. It is created on first use."""
        from idiomkit.dataset.storage.journal import Journal

        return Journal(self.folder / "journal.sqlite")

    def keep_evidence(self, content: bytes, suffix: str = ".png") -> str:
        """Store a screenshot, crop or page once, and return its SHA-256."""
        digest = hashlib.sha256(content).hexdigest()
        path = self.folder / "evidence" / digest[:2] / f"{digest}{suffix}"
        if not path.exists():
            write_file(path, content, own=True)
        return digest

    def evidence(self, digest: str) -> Path | None:
        """The stored file, or None where this copy of the dataset lacks it."""
        if len(digest) != 64 or not digest.isalnum():
            return None
        return next((self.folder / "evidence" / digest[:2]).glob(f"{digest}.*"), None)
