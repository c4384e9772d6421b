"""Telling a file's format from its content, since names and endings are often wrong."""

import re

from idiomkit.errors import InputError
from idiomkit.formats.registry import IMPORTER_KEYS
from idiomkit.formats.source_file import SourceFile

_OTHER_FILES = {
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected Office file. Save it as XLSX or CSV",
    (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"): "a scan. Read it with `idiomkit ocr`",
    (b"\x1f\x8b", b"BZh", b"\xfd7zXZ"): "compressed. Unpack it first",
}
_CEDICT_LINE = re.compile(rb"^[^\s#]+ \S+ \[[^]\n]*\] /", re.MULTILINE)
_EDICT_LINE = re.compile(rb"^[^\s#]+ (?:\[[^]\n]*\] )?/\(", re.MULTILINE)
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[][{"\d]|$))')


def _json_format(file: SourceFile) -> str:
    first = next((value for _, value in file.json_records), None)
    keys = {key.strip().lower() for key in first} if isinstance(first, dict) else set()
    for name, needed in IMPORTER_KEYS.items():
        if needed <= keys:
            return name
    if "chinese" in keys and keys & {"book", "gold"}:
        return "petci-raw" if "book" in keys else "petci-filtered"
    return "json"


def detect_format(file: SourceFile) -> str:
    head, suffix = file.content[:20_000], file.path.suffix.lower()
    for starts, advice in _OTHER_FILES.items():
        if head.startswith(starts):
            raise InputError(f"{file.path} is {advice}.")
    if head.startswith(b"PK\3\4") or suffix == ".xlsx":
        return "xlsx"
    if _CEDICT_LINE.search(head):
        return "cedict"
    if _EDICT_LINE.search(head):
        return "edict"
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(file.text):
        return _json_format(file)
    return {".csv": "csv", ".tsv": "tsv"}.get(suffix, "list")
