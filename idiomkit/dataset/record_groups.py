"""A large table whose records are read, changed and written a group at a time."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO, Generic

from pydantic import ValidationError

from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.storage.files import file_state
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.table import R, Table
from idiomkit.dataset.storage.transaction import Transaction

_OPENING = re.compile(rb'\{"idiom":"([^"\\]*)",')  # how a line starts unless a person has reformatted it

Places = dict[str, list[tuple[int, int]]]  # where in a file each group's lines start and end


class RecordGroups(Generic[R]):
    """Records are grouped, mostly by idiom, and keyed in a group. Only groups in use are in memory.

    A group's name starts with its language. Large tables are spread over 16 files by a digest of it.
    """

    def __init__(
        self,
        dataset: Dataset,
        table: Table[R],
        key: Callable[[R], Any],
        *,
        group: Callable[[R], str] = attrgetter("idiom"),
        order: Callable[[R], Any] | None = None,
        **parts: str,
    ) -> None:
        self._dataset, self._table, self._parts = dataset, table, parts
        self._key, self._group, self._order = key, group, order or key
        self._loaded: dict[str, dict[Hashable, R]] = {}
        self._changed: set[str] = set()
        self._indexes: dict[Path, tuple[object, Places]] = {}  # each with the version of its file

    @cached_property
    def _files(self) -> dict[Path, Places]:
        """Which file holds which groups."""
        files = {}
        for path in self._dataset.files(self._table, **self._parts):
            with path.open("rb") as file:
                files[path] = self._places(file, path)
        return files

    def _places(self, file: BinaryIO, path: Path) -> Places:
        version = file_state(file.fileno())
        if path not in self._indexes or self._indexes[path][0] != version:
            self._indexes[path] = version, self._index(file, path)
        return self._indexes[path][1]

    def _parse(self, line: bytes, path: Path) -> R:
        try:
            return self._table.decode(line)
        except ValidationError:
            list(self._table.read(path))  # raises an error that names the line
            raise

    def _index(self, lines: BinaryIO, path: Path) -> Places:
        places: Places = defaultdict(list)
        group, opening, start, end = None, None, 0, 0
        for line in lines:
            if not (opening and line.startswith(opening)) and not line.isspace():
                if group is not None:
                    places[group].append((start, end))
                found = _OPENING.match(line)
                group = found[1].decode(errors="replace") if found else self._group(self._parse(line, path))
                opening, start = found and found[0], end
            end += len(line)
        if group is not None:
            places[group].append((start, end))
        return dict(places)

    def _lines(self, path: Path, group: str) -> Iterator[bytes]:
        with path.open("rb") as file:
            for start, end in self._places(file, path).get(group, ()):
                file.seek(start)
                lines = file.read(end - start).split(b"\n")
                yield from (line + b"\n" for line in lines if line and not line.isspace())

    def _read(self, group: str) -> dict[Hashable, R]:
        paths = (path for path, places in self._files.items() if group in places)
        records = (self._parse(line, path) for path in paths for line in self._lines(path, group))
        return {self._key(record): record for record in records}

    def _load(self, group: str) -> dict[Hashable, R]:
        if (records := self._loaded.get(group)) is None:
            records = self._loaded[group] = self._read(group)
        return records

    def groups(self) -> list[str]:
        return sorted(set(self._loaded).union(*self._files.values()))

    def peek(self, group: str) -> Iterable[R]:
        """A group's records, which this does not keep in memory."""
        return (self._loaded[group] if group in self._loaded else self._read(group)).values()

    def __iter__(self) -> Iterator[R]:
        return (record for group in self.groups() for record in list(self.peek(group)))

    def of(self, group: str) -> list[R]:
        return list(self._load(group).values())

    def get(self, group: str, key: Hashable) -> R | None:
        return self._load(group).get(key)

    def put(self, record: R) -> bool:
        """Add a record or replace the one with its key. False if that changes nothing."""
        group, key = self._group(record), self._key(record)
        if self.get(group, key) == record:
            return False
        self._loaded[group][key] = record
        self._changed.add(group)
        return True

    def remove(self, record: R) -> None:
        del self._load(self._group(record))[self._key(record)]
        self._changed.add(self._group(record))

    def _home(self, group: str) -> Path:
        part = digest(group, 1)
        return self._table.path(self._dataset.data, language=language_of(group), part=part, **self._parts)

    def _new_content(self, path: Path, changed: set[str]) -> Iterator[bytes]:
        for group in sorted(self._files.get(path, {}).keys() - self._changed | changed):
            if group in changed:
                yield from map(self._table.encode, sorted(self.of(group), key=self._order))
            else:
                yield from self._lines(path, group)

    def write(self, transaction: Transaction) -> None:
        """Stage the files that hold a change."""
        if not self._changed:
            return
        vars(self).pop("_files", None)  # an earlier write may have added some
        files = {path: set[str]() for path, places in self._files.items() if places.keys() & self._changed}
        for group in self._changed:
            files.setdefault(self._home(group), set()).add(group)
        for path, changed in files.items():
            transaction.write_bytes(path, self._new_content(path, changed))
        self._changed.clear()
