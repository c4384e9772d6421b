"""A file to import, with the options that say how to read it."""

import codecs
import io
import os
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from idiomkit._compression import SUFFIXES, decompressed
from idiomkit._lists import as_list
from idiomkit.dataset.names import slug
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.storage.table import describe_invalid
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.encodings import LEGACY_ENCODINGS, encoding_of
from idiomkit.languages import chosen_language
from idiomkit.languages.script import has_cjk
from idiomkit.languages.targets import target_code

M = TypeVar("M", bound=BaseModel)

MAX_FILE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20


@dataclass
class ImportOptions:
    """What the user says of a file. An option that is None is worked out from the file."""

    path: str | os.PathLike[str]
    language: str | None = None
    _: KW_ONLY
    format: str | None = None
    source: str | None = None
    encoding: str | None = None
    idiom_column: str | None = None
    translation_columns: str | Sequence[str] = ()
    dry_run: bool = False
    target: str | None = None
    engine: str | None = None  # whose output the translations are
    only_existing: bool = False
    update: bool = False
    reason: str = ""
    sheet: str = ""

    def __post_init__(self) -> None:
        self.language = chosen_language(self.language)
        self.target = target_code(self.target) if self.target else None
        self.format = self.format.lower() if self.format else None
        self.engine = slug(self.engine) if self.engine else None
        self.translation_columns = tuple(as_list(self.translation_columns))


@dataclass
class SourceFile(ImportOptions):
    path: Path
    engines: Collection[str] = ()  # names that mark a column or a row as machine output
    known: Spellings = field(default_factory=Spellings)  # the idioms that the dataset has

    @property
    def name(self) -> Path:
        """Its name once it is unpacked."""
        return Path(self.path.stem if self.path.suffix.lower() in SUFFIXES else self.path.name)

    @property
    def origin(self) -> str:
        """Its name as entries record it."""
        return self.path.name.encode(errors="replace").decode()

    @property
    def untranslated(self) -> bool:
        """True where the user wants no column read as translations."""
        return [name.lower() for name in self.translation_columns] == ["none"]

    @property
    def encoding_language(self) -> str | None:
        """The language that the file's encoding was made for. Unicode has none."""
        name = codecs.lookup(self.encoding).name if self.encoding else ""
        return LEGACY_ENCODINGS.get({"shift_jis": "cp932", "euc_kr": "cp949"}.get(name, name))

    @cached_property
    def content(self) -> bytes:
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder. Name a file; for scanned pages, use `idiomkit ocr`.")
        with self.path.open("rb") as file, self.damage_named("file"):
            content = decompressed(file).read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES >> 20} MB"
            raise InputError(f"{self.path} is past the limit of {limit}. Split it into smaller files.")
        if not content.strip():
            raise InputError(f"{self.path} is empty. Name a file that holds idioms.")
        return content

    @cached_property
    def text(self) -> str:
        """The decoded file. Afterwards `encoding` names the encoding used."""
        self.encoding = self.encoding or encoding_of(self.content, self.path, self.language)
        try:
            return self.content.decode(self.encoding).removeprefix("\ufeff")
        except LookupError:
            raise UsageError(f'There is no encoding "{self.encoding}". Try utf-8, gb18030 or big5.') from None
        except UnicodeError as error:
            message = f"{self.path} is not {self.encoding} text ({error}). Name another --encoding."
            raise InputError(message) from None

    def lines(self, unit: str = "row") -> Iterator[tuple[str, str]]:
        """Each line's place and text, whichever way the lines end."""
        for number, line in enumerate(io.StringIO(self.text, newline=None), 1):
            yield f"{unit} {number}", line.rstrip("\n")

    def open_archive(self) -> zipfile.ZipFile:
        """The file as a zip archive, as workbooks and Yomitan's dictionaries are."""
        archive = zipfile.ZipFile(io.BytesIO(self.content))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{self.path} unpacks past the limit of {MAX_UNPACKED_BYTES >> 20} MB. Split it."
            )
        return archive

    @contextmanager
    def damage_named(self, kind: str) -> Iterator[None]:
        """Turn whatever a library raises over a damaged file into a message."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # zipfile, zlib and the XML parsers have no base class in common
            cause = " ".join(str(error).split())[:120] or type(error).__name__
            raise InputError(f"{self.path} is not a readable {kind} ({cause}). Save it again.") from error

    @cached_property
    def json_records(self) -> list[tuple[str, Any]]:
        """The values of a JSON array or of a JSON Lines file, each with its place in the file."""
        try:
            whole = from_json(self.text)
        except ValueError as error:
            lines = [(place, line) for place, line in self.lines("line") if line.strip()]
            starts_with_object = lines and re.fullmatch(r"\s*\{.*\}\s*", lines[0][1])
            if self.name.suffix.lower() not in (".jsonl", ".ndjson") and not starts_with_object:
                raise InputError(f"{self.path} is not valid JSON: {error}. Mend it there.") from None
            return [(place, self._parse_line(place, line)) for place, line in lines]
        return self.records_in(whole)

    def records_in(self, whole: Any) -> list[tuple[str, Any]]:
        """A document's values with their places. A wrapper, as in {"data": [...]}, may have any name."""
        if isinstance(whole, dict):
            only = next(iter(whole.values())) if len(whole) == 1 else None
            is_wrapper = isinstance(only, list) and all(isinstance(each, dict) for each in only)
            whole = only if is_wrapper and not has_cjk(*whole) else [whole]
        if not isinstance(whole, list):
            raise InputError(f"{self.path} holds a single value. It should hold a list of idioms.")
        return [(f"item {number}", value) for number, value in enumerate(whole, 1)]

    def validated(self, shape: type[M], keys: str) -> Iterator[tuple[str, M]]:
        """The JSON records, each with its place. One of another shape ends the import, naming its `keys`."""
        for place, value in self.json_records:
            if isinstance(value, dict):
                value = {key.strip().lower(): part for key, part in value.items()}
            try:
                yield place, shape.model_validate(value)
            except ValidationError as error:
                fault = f"{self.path} {place} cannot be read ({describe_invalid(error)})"
                raise InputError(f"{fault}. Give it the keys {keys}.") from None

    def _parse_line(self, place: str, line: str) -> Any:
        try:
            return from_json(line)
        except ValueError as error:
            cause = str(error).replace("line 1 ", "")
            raise InputError(f"{self.path} {place} is not valid JSON: {cause}. Mend that line.") from None
