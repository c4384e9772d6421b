"""A file to import, with the options that say how to read it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes
from pydantic_core import from_json

from idiomkit.errors import InputError, UsageError

MAX_FILE_BYTES = 256 * 2**20
_WRAPPERS = ("data", "idioms", "entries", "items", "records", "rows")  # as in {"data": [...]}
_ENCODINGS = {
    "zh": ["utf_8", "utf_16", "gb18030", "cp950"],
    "ja": ["utf_8", "utf_16", "cp932", "euc_jp"],
    "ko": ["utf_8", "utf_16", "cp949"],
}


@dataclass
class SourceFile:
    path: Path
    language: str | None = None  # None where the user named none
    source: str | None = None
    encoding: str | None = None
    idiom_column: str | None = None
    translation_columns: tuple[str, ...] = ()
    dry_run: bool = False

    @cached_property
    def content(self) -> bytes:
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder. Name a file; for scanned pages, use `idiomkit ocr`.")
        too_large = self.path.stat().st_size > MAX_FILE_BYTES
        with self.path.open("rb") as file:
            content = b"" if too_large else file.read(MAX_FILE_BYTES + 1)
        if too_large or len(content) > MAX_FILE_BYTES:
            raise InputError(
                f"{self.path} is past the limit of {MAX_FILE_BYTES >> 20} MB. Split it into smaller files."
            )
        if not content.strip():
            raise InputError(f"{self.path} is empty. Name a file that holds idioms.")
        return content

    @cached_property
    def text(self) -> str:
        """The decoded file. Afterwards `encoding` names the encoding used."""
        if self.encoding is None:
            candidates = _ENCODINGS[self.language or "zh"]
            matches = from_bytes(self.content, cp_isolation=candidates, threshold=1.0)
            # The best match; a tie, as one row often gives, goes to the commoner encoding.
            match = min(sorted(matches, key=lambda each: candidates.index(each.encoding)), default=None)
            if match is None:
                raise InputError(
                    f"{self.path} is not text in {', '.join(candidates)}. Name its --encoding or --language."
                )
            self.encoding = match.encoding
        try:
            return self.content.decode(self.encoding).removeprefix("\ufeff")
        except LookupError:
            raise UsageError(f'There is no encoding "{self.encoding}". Try utf-8, gb18030 or big5.') from None
        except UnicodeError as error:
            raise InputError(
                f"{self.path} is not {self.encoding} text ({error}). Name another --encoding."
            ) from None

    @cached_property
    def json_records(self) -> list[tuple[str, Any]]:
        """The values of a JSON array or of a JSON Lines file, each with its place in the file."""
        try:
            whole = from_json(self.text, allow_inf_nan=False)
        except ValueError as error:
            lines = [(number, line) for number, line in enumerate(self.text.split("\n"), 1) if line.strip()]
            if self.path.suffix.lower() not in (".jsonl", ".ndjson") and not _is_one_object(lines):
                raise InputError(f"{self.path} is not valid JSON: {error}. Mend it there.") from None
            return [(f"line {number}", self._parse_line(number, line)) for number, line in lines]
        if isinstance(whole, dict):
            wrapped = (value for key, value in whole.items() if key.lower() in _WRAPPERS)
            whole = next((value for value in wrapped if isinstance(value, list)), [whole])
        if not isinstance(whole, list):
            raise InputError(f"{self.path} holds a single value. It should hold a list of idioms.")
        return [(f"item {number}", value) for number, value in enumerate(whole, 1)]

    def _parse_line(self, number: int, line: str) -> Any:
        try:
            return from_json(line, allow_inf_nan=False)
        except ValueError as error:
            cause = str(error).replace("line 1 ", "")
            raise InputError(
                f"{self.path} line {number} is not valid JSON: {cause}. Mend that line."
            ) from None


def _is_one_object(lines: list[tuple[int, str]]) -> bool:
    first = lines[0][1].strip() if lines else ""
    return first.startswith("{") and first.endswith("}")
