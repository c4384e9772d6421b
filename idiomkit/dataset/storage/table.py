"""A table is a kind of record and the JSON Lines files, under `data/`, that hold it."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError

from idiomkit.dataset.names import file_stems
from idiomkit.errors import InputError

FEW_IDIOMS = 200  # for more, searching each line for their ids is slower than parsing it
_PART = "+{part}"
_PART_NAME = re.compile(r"(?:\d{3,}-[0-9a-f]+-)?[0-9a-f]{12}")  # a digest, after a sheet's number and id
MISNAMED = (
    "is not named after its contents, and may be a copy that a sync client left. "
    "Move it out of data/, or give it its name back"
)
CONFLICT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")


class Record:
    """Base of the frozen dataclasses in the dataset text. A misspelt field is an error."""

    __slots__ = ()
    __pydantic_config__: ClassVar[ConfigDict] = ConfigDict(extra="forbid", allow_inf_nan=False)


R = TypeVar("R", bound=Record)


def describe_invalid(error: ValidationError) -> str:
    """The first of pydantic's findings, as a phrase."""
    first = error.errors(include_url=False)[0]
    field = ".".join(map(str, first["loc"]))
    if first["type"] == "unexpected_keyword_argument":
        return f'unknown field "{field}"'
    return f'"{field}": {first["msg"]}' if field else first["msg"]


def _namings(parts: dict[str, str]) -> list[dict[str, str]]:
    """Each way in which the parts may stand in a path, today's first."""
    return [dict(zip(parts, stems, strict=True)) for stems in product(*map(file_stems, parts.values()))]


def _parts_last(path: Path) -> tuple[Path, str]:
    """Sorts a file that has no part before the parts of its name."""
    name, _, part = path.stem.partition("+")
    return path.with_name(name + path.suffix), part


class Table(Generic[R]):
    """In `pattern`, "+{part}" may be absent from a file's name. `Transaction.add_part` fills it.

    `former` is the one file in which format 1 kept the records. It is read too, and `upgrade` completes each
    of its records, given the line's number. `arrange` orders the records of all files and joins those that
    are one thing. `named_after` is the field of its records that a file has its name from.
    """

    def __init__(
        self,
        record: type[R],
        pattern: str,
        *,
        former: str = "",
        upgrade: Callable[[R, int], R] | None = None,
        arrange: Callable[[Iterable[R]], Iterable[R]] = iter,
        named_after: str = "",
    ) -> None:
        self.record, self.pattern, self.former = record, pattern, former
        self._upgrade, self.arrange, self._named_after = upgrade, arrange, named_after

    @cached_property
    def _adapter(self) -> TypeAdapter[R]:
        return TypeAdapter(self.record)

    def path(self, root: Path, **parts: str) -> Path:
        pattern = self.pattern if "part" in parts else self.pattern.replace(_PART, "")
        paths = [root / pattern.format_map(stems) for stems in _namings(parts)]
        return next(filter(Path.exists, paths), paths[0])

    def files(self, root: Path, also: Collection[Path] = (), /, **parts: str | None) -> list[Path]:
        """The table's files in a fixed order, and those of `also` that would be among them.

        A part that is left out or None matches anything.
        """
        given = {key: part for key, part in parts.items() if part is not None}
        patterns = dict.fromkeys(filter(None, [self.former, self.pattern.replace(_PART, ""), self.pattern]))
        paths: list[Path] = []
        for pattern, stems in product(patterns, _namings(given)):
            wanted = pattern.format_map(defaultdict(lambda: "[!.]*", stems))
            depth = len(root.parts) + wanted.count("/") + 1
            planned = (path for path in also if len(path.parts) == depth and path.match(wanted))
            paths += sorted({*filter(Path.is_file, root.glob(wanted)), *planned}, key=_parts_last)
        return list(dict.fromkeys(paths))

    def is_misnamed(self, path: Path, record: R) -> bool:
        """True if no command would have put the record in a file of that name, as with a copy of a file."""
        if not self._named_after or path.parts[-2:] == ("data", self.former):
            return False
        name, plus, part = path.stem.partition("+")
        if plus and not _PART_NAME.fullmatch(part):
            return True
        return unicodedata.normalize("NFC", name) not in file_stems(getattr(record, self._named_after))

    def encode(self, record: R) -> bytes:
        return self._adapter.dump_json(record, exclude_defaults=True) + b"\n"

    def scan(self, path: Path, only: Collection[str] | None = None) -> Iterator[tuple[int, R | str]]:
        """Each line's number with its record, or with a phrase saying why it is none.

        With `only`, lines that cannot be about one of those idioms are passed over unparsed.
        """
        wanted = (
            None
            if only is None or len(only) > FEW_IDIOMS
            else re.compile(b"|".join([rb"\\u", *(re.escape(f'{each}"'.encode()) for each in only)]))
        )
        validate = self._adapter.validate_json
        upgrade = self._upgrade if path.parts[-2:] == ("data", self.former) else None
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.isspace() or (wanted and not wanted.search(line)):
                    continue
                try:
                    record = validate(line.removeprefix(codecs.BOM_UTF8))
                    yield number, upgrade(record, number) if upgrade else record
                except ValidationError as error:
                    conflict = line.startswith(CONFLICT_MARKERS)
                    yield number, "merge conflict marker" if conflict else describe_invalid(error)

    def read(self, path: Path, only: Collection[str] | None = None) -> Iterator[R]:
        for number, record in self.scan(path, only):
            if isinstance(record, str):
                raise InputError(
                    f"{path}:{number}: {record}. Mend the line; `idiomkit check` lists every fault."
                )
            if only is None or getattr(record, "idiom", "") in only:
                yield record
