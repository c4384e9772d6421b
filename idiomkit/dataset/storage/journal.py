"""The journal: what long jobs have finished, tried and paid, committed as it happens.

A `job` names a kind of work, such as "collect/deepl/2026-12-25", and a `key` one item of it. Values are JSON.
"""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from idiomkit.errors import InputError

# The version in `PRAGMA user_version` is the number of these that have run. Only ever append.
MIGRATIONS = (
    """
    CREATE TABLE results (
        job TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, cost REAL NOT NULL, time TEXT NOT NULL,
        PRIMARY KEY (job, key));
    CREATE TABLE attempts (
        job TEXT NOT NULL, key TEXT NOT NULL, outcome TEXT NOT NULL, detail TEXT NOT NULL,
        cost REAL NOT NULL, time TEXT NOT NULL);
    CREATE INDEX attempts_by_item ON attempts (job, key);
    """,
)
_ITEMS_IN_MEMORY = 500
FAILURES_JOB = "failures"  # by "ENGINE TARGET", what stopped the last run of `collect`


class Attempt(NamedTuple):
    key: str
    outcome: str
    detail: Any
    cost: float


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Journal:
    """One connection, which threads may share. Every write is committed before it returns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._guard = threading.RLock()
        with self._explained():
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False, timeout=30)
        version = self._run("PRAGMA user_version")[0][0]
        if version > len(MIGRATIONS):
            raise InputError(f"{path} was written by a newer idiomkit (version {version}). Upgrade idiomkit.")
        self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA synchronous = NORMAL")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            with self._explained():
                self._db.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def _run(self, sql: str, *values: object) -> list[Any]:
        with self._explained(), self._guard:
            return self._db.execute(sql, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path} cannot be used: {error}. Check its permissions and the disk. Else restore it "
                "from a backup or move it aside; work already in the dataset text is not repeated."
            ) from error

    @contextmanager
    def together(self) -> Iterator[None]:
        """Commit the block's writes at its end, all or none."""
        with self._guard, self._explained(), self._db:
            self._run("BEGIN IMMEDIATE")
            yield

    def put(self, job: str, key: str, value: Any, cost: float = 0.0) -> None:
        """Record a finished item, or a job's own state, in place of any earlier value."""
        self._run("REPLACE INTO results VALUES (?, ?, ?, ?, ?)", job, key, json.dumps(value), cost, _now())

    def get(self, job: str, key: str) -> Any:
        rows = self._run("SELECT value FROM results WHERE job = ? AND key = ?", job, key)
        return json.loads(rows[0][0]) if rows else None

    def items(self, job: str) -> Iterator[tuple[str, Any]]:
        """A job's finished items in key order, read a page at a time."""
        page = "SELECT key, value FROM results WHERE job = ? AND key {} ? ORDER BY key LIMIT ?"
        rows = self._run(page.format(">="), job, "", _ITEMS_IN_MEMORY)
        while rows:
            yield from ((key, json.loads(value)) for key, value in rows)
            rows = self._run(page.format(">"), job, rows[-1][0], _ITEMS_IN_MEMORY)

    def jobs(self, prefix: str) -> list[str]:
        """The jobs that start with `prefix` and have a finished item."""
        query = "SELECT DISTINCT job FROM results WHERE job >= ? AND job < ? || char(1114111)"
        return [job for (job,) in self._run(query, prefix, prefix)]

    def done(self, job: str) -> set[str]:
        return {key for (key,) in self._run("SELECT key FROM results WHERE job = ?", job)}

    def forget(self, job: str, key: str) -> None:
        self._run("DELETE FROM results WHERE job = ? AND key = ?", job, key)

    def clear(self, job: str) -> None:
        """Forget all of a job's finished items."""
        self._run("DELETE FROM results WHERE job = ?", job)

    def log_attempt(self, job: str, key: str, outcome: str, detail: Any = None, cost: float = 0.0) -> None:
        """Record a try that gave no usable result."""
        row = job, key, outcome, json.dumps(detail), cost, _now()
        self._run("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?)", *row)

    def attempts(self, job: str, key: str | None = None) -> list[Attempt]:
        where, values = ("job = ?", [job]) if key is None else ("job = ? AND key = ?", [job, key])
        query = f"SELECT key, outcome, detail, cost FROM attempts WHERE {where} ORDER BY rowid"
        rows = self._run(query, *values)
        return [Attempt(key, outcome, json.loads(detail), cost) for key, outcome, detail, cost in rows]

    def spent(self, job: str) -> float:
        """The dollars of a job's results and attempts together."""
        total = "SELECT total(cost) FROM {} WHERE job = ?"
        return sum(self._run(total.format(table), job)[0][0] for table in ("results", "attempts"))


def journal_to_read(folder: Path) -> Journal:
    """A dataset's journal, or an empty one in memory where it has none."""
    path = folder / "journal.sqlite"
    return Journal(path if path.exists() else Path(":memory:"))
