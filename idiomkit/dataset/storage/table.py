"""A table is a kind of record and the JSON Lines files, under `data/`, that hold it."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Generic, TypeVar, cast

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import from_json

from idiomkit.dataset.names import file_stem
from idiomkit.errors import InputError

FEW_IDIOMS = 200  # for more, searching each line for their ids is slower than parsing it
_LINES_KEPT = 100_000  # of decisions, once parsed: one command reads them all several times
_BYTES_SEARCHED_AT_ONCE = 1 << 15
_PART = "+{part}"
_PART_NAME = re.compile(r"(?:\d{3,}-[0-9a-f]+-)?[0-9a-f]{12}")  # a digest, after a sheet's number and id
MISNAMED = (
    "is not named after its contents, and may be a copy that a sync client left. "
    "Move it out of data/, or give it its name back"
)
CONFLICT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")


class BrokenLineError(InputError):
    def __str__(self) -> str:
        return "{}:{}: {}. Mend the line; `idiomkit check` lists every fault.".format(*self.args)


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


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _parts_last(path: Path) -> tuple[Path, str]:
    """Sorts a file that has no part before the parts of its name."""
    name, _, part = path.stem.partition("+")
    return path.with_name(name + path.suffix), part


def _lines_with(signs: Sequence[bytes], file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Those that hold any of the signs, by number. A block without one is not split into lines."""
    first = 1
    while block := file.read(_BYTES_SEARCHED_AT_ONCE) + file.readline():
        if present := [sign for sign in signs if sign in block]:
            for number, line in enumerate(block.split(b"\n"), first):
                if any(sign in line for sign in present):
                    yield number, line
        first += block.count(b"\n")


@dataclass(eq=False)
class Table(Generic[R]):
    """In `pattern`, "+{part}" may be absent from a file's name. `Transaction.add_part` fills it.

    The records of all files are sorted by the fields in `order`, and `join` makes one of those that are one
    thing. `named_after` is the field of its records that a file has its name from.
    """

    record: type[R]
    pattern: str
    order: tuple[str, ...] = ()
    join: Callable[[Iterable[R]], Iterable[R]] = iter
    named_after: str = ""

    def arrange(self, records: Iterable[R]) -> Iterable[R]:
        return self.join(sorted(records, key=attrgetter(*self.order)) if self.order else records)

    def path(self, root: Path, **parts: str) -> Path:
        pattern = self.pattern if "part" in parts else self.pattern.replace(_PART, "")
        return root / pattern.format_map({key: file_stem(part) for key, part in parts.items()})

    def among(self, root: Path, paths: Iterable[Path], /, **parts: str | None) -> list[Path]:
        """Those of the paths that are the table's. A part that is left out or None matches anything."""
        patterns = {each: len(root.parts) + each.count("/") + 1 for each in self._patterns(parts)}
        return [
            path
            for path in paths
            for each, depth in patterns.items()
            if len(path.parts) == depth and path.match(each)
        ]

    def _patterns(self, parts: dict[str, str | None]) -> set[str]:
        stems = {key: file_stem(part) for key, part in parts.items() if part is not None}
        patterns = self.pattern, self.pattern.replace(_PART, "")
        return {pattern.format_map(defaultdict(lambda: "[!.]*", stems)) for pattern in patterns}

    def files(self, root: Path, also: Collection[Path] = (), /, **parts: str | None) -> list[Path]:
        """The table's files in a fixed order, and those of `also` that would be among them."""
        found = (path for pattern in self._patterns(parts) for path in root.glob(pattern) if path.is_file())
        return sorted({*found, *self.among(root, also, **parts)}, key=_parts_last)

    def is_misnamed(self, path: Path, record: R) -> bool:
        """True if no command would have put the record in a file of that name, as with a copy of a file."""
        if not self.named_after:
            return False
        name, plus, part = path.stem.partition("+")
        if plus and not _PART_NAME.fullmatch(part):
            return True
        return unicodedata.normalize("NFC", name) != file_stem(getattr(record, self.named_after))

    def encode(self, record: R) -> bytes:
        return _adapter(type(record)).dump_json(record, exclude_defaults=True) + b"\n"

    def decode(self, line: bytes) -> R:
        return _adapter(self.record).validate_json(line.removeprefix(codecs.BOM_UTF8))

    def scan(self, path: Path, only: Collection[str] | None = None) -> Iterator[tuple[int, R | str]]:
        """Each line's number with its record, or with a phrase saying why it is none.

        With `only`, lines that cannot be about one of those idioms are passed over unparsed.
        """
        with path.open("rb") as file:
            lines: Iterator[tuple[int, bytes]] = enumerate(file, 1)
            if only is not None and len(only) <= FEW_IDIOMS:
                lines = _lines_with([rb"\u", *(f'{each}"'.encode() for each in only)], file)
            for number, line in lines:
                if line.isspace():
                    continue
                try:
                    yield number, self.decode(line)
                except ValueError as error:
                    fault = describe_invalid(error) if isinstance(error, ValidationError) else str(error)
                    yield number, "merge conflict marker" if line.startswith(CONFLICT_MARKERS) else fault

    def read(self, path: Path, only: Collection[str] | None = None) -> Iterator[R]:
        for number, record in self.scan(path, only):
            if isinstance(record, str):
                raise BrokenLineError(path, number, record)
            if only is None or getattr(record, "idiom", "") in only:
                yield record

    def read_own(self, path: Path, stored: Path, only: Collection[str] | None = None) -> Iterator[R]:
        """The records of `path`, which `stored` holds. A copy would count twice, and is refused."""
        records = self.read(stored, only)
        for first in islice(records, 1):
            if self.is_misnamed(path, first):
                raise InputError(f"{path} {MISNAMED}.")
            yield first
        yield from records


@cache
def _kinds_of(base: Any) -> dict[str, Any]:
    kinds = {base.kind: base} if "kind" in vars(base) else {}
    for each in base.__subclasses__():
        kinds |= _kinds_of(each)
    return kinds


@lru_cache(_LINES_KEPT)
def _of_its_kind(base: Any, line: bytes) -> Any:
    values = from_json(line.removeprefix(codecs.BOM_UTF8))
    kind = str(values.pop("kind", "")) if isinstance(values, dict) else ""
    if kind not in _kinds_of(base):
        raise ValueError(f'unknown kind "{kind}", which a newer idiomkit may have written')
    return _adapter(_kinds_of(base)[kind]).validate_python(values)


class TableOfKinds(Table[R]):
    """Its records are of the subclasses of `record`. Each line starts with the `kind` of its class."""

    def encode(self, record: R) -> bytes:
        return b'{"kind":"%s",' % vars(type(record))["kind"].encode() + super().encode(record)[1:]

    def decode(self, line: bytes) -> R:
        return _of_its_kind(cast(Any, self.record), line)
