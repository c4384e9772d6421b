"""Costly results in `derived/`, each found by the text that it was made from."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from idiomkit._build import build_signature
from idiomkit.dataset.storage.folder import Dataset

T = TypeVar("T")
_SCHEMA = "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value TEXT) WITHOUT ROWID"
_KEY_BYTES = 16


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="surrogatepass")).digest()[:_KEY_BYTES]


class Cache:
    """Values that JSON can hold. Another build or `state` starts empty, and so does a damaged file."""

    def __init__(self, dataset: Dataset, name: str, state: str = "") -> None:
        self._name = name
        self._path = dataset.derived / f"{name}-{_digest(build_signature() + state).hex()[:8]}.sqlite"

    def _start_afresh(self) -> None:
        self._path.parent.mkdir(exist_ok=True)
        for stale in self._path.parent.glob(f"{self._name}-*.sqlite"):
            stale.unlink(missing_ok=True)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        if not self._path.exists():
            self._start_afresh()
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute("PRAGMA synchronous = OFF")  # all of it can be made again
                database.execute(_SCHEMA)
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._start_afresh()
            raise

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """The values of those keys that have one."""
        found = {}
        with suppress(OSError, sqlite3.DatabaseError), self._database() as database:
            for key in keys:
                for (value,) in database.execute("SELECT value FROM results WHERE key = ?", (_digest(key),)):
                    found[key] = json.loads(value)
        return found

    def put(self, values: Mapping[str, Any]) -> None:
        rows = [(_digest(key), json.dumps(value)) for key, value in values.items()]
        with suppress(OSError, sqlite3.DatabaseError), self._database() as database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def made_once(self, inputs: Sequence[T], key: Callable[[T], str], make: Callable[[T], Any]) -> list[Any]:
        """The value of each input, which is made only if its key has none. A tuple may come as a list."""
        keys = [key(each) for each in inputs]
        values = self.get(keys)
        if made := {own: make(each) for own, each in zip(keys, inputs, strict=True) if own not in values}:
            self.put(made)
        values |= made
        return [values[own] for own in keys]

    def recall(self, key: str, make: Callable[[], Any]) -> Any:
        """The same for one value."""
        return self.made_once([key], str, lambda _: make())[0]
