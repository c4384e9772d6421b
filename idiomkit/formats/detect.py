"""Telling a file's format from its content, since names and endings are often wrong."""

import re
import zipfile
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from typing import Any

from idiomkit.errors import InputError
from idiomkit.formats.registry import IMPORTER_KEYS, format_named
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages.script import has_cjk, script_language

_AS_TABLE = "Save its idioms as CSV, XLSX or JSON"
_BY_PYGLOSSARY = "Convert it with `pyglossary FILE idioms.csv`"
_DICTIONARY_FILES = {".mdx": "MDict"} | dict.fromkeys((".ifo", ".idx", ".dict", ".dz"), "StarDict")
_BINARY_FILES = {
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected Office file. Save it as XLSX or CSV",
    (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"): "a scan. Read it with `idiomkit ocr`",
    (b"7z\xbc\xaf", b"Rar!"): "a 7z or RAR archive. Unpack it first",
    (b"SQLite format 3",): (
        "an SQLite database. Save a table as CSV first: "
        '`sqlite3 -header -csv FILE "select * from TABLE" > idioms.csv`'
    ),
    (b"PAR1", b"ARROW1"): f"a Parquet or Arrow table. {_AS_TABLE}",
    (b"\x40\x15\0\0",): "a Sogou cell dictionary. Convert it to text first",
    (b"version https://git-lfs",): "a Git LFS pointer, not the file itself. Fetch that with `git lfs pull`",
}
_ARCHIVES = {
    "collection.anki2": 'an Anki package. In Anki, export the deck as "Notes in Plain Text"',
    "word/document.xml": f"a Word document. {_AS_TABLE}",
    "content.xml": "an OpenDocument file. Save it as XLSX or CSV",
}
_OTHER_TEXT = {
    r"^</>\s*$": "MDict source. Convert it with `mdict -a FILE a.mdx` and `pyglossary a.mdx idioms.csv`",
    # 画蛇添足|畫蛇添足, a tab and its senses, with the two characters \n between them
    r"^[^\t|\n]+\|[^\t\n]+\t[^\t\n]+$|^[^\t\n]+\t[^\t\n]*\\n[^\t\n]+$": (
        "a StarDict tabfile. Convert it with `pyglossary --read-format=Tabfile FILE idioms.csv`"
    ),
    r"^#(?:NAME|INDEX_LANGUAGE)\s+\"|^\s+\[(?:m\d?|trn)\]": f"a Lingvo DSL dictionary. {_BY_PYGLOSSARY}",
    r"^\s*\\(?:documentclass|begin\{|item\b)": "LaTeX. Convert it with `pandoc FILE -t gfm -o idioms.md`",
    r"\A\s*<(?:\?xml|!doctype|tmx|martif|tbx)\b": f"XML, which `import` does not read. {_AS_TABLE}",
    r"^(?:insert into|create table)\b": f"SQL, which `import` does not read. {_AS_TABLE}",
    r"^(?:export |module\.exports|(?:const|let|var) \w+\s*[=:])": f"JavaScript. {_AS_TABLE}",
    r"\A\{\\rtf": f"rich text. {_AS_TABLE}",
}
_TEXT_FORMATS = {
    "pleco": r"<plecoflash\b",
    "anki": r"^#(?:separator|html|columns|(?:tags|guid|notetype|deck) column):",
    "rime": r"^---\s*$(?s:.*?)^name:(?s:.*?)^\.\.\.\s*$",
    "cedict": r"^[^\s#,]+ \S+ \[[^]\n]*\]+ (?:/|\{)",
    "edict": r"^(?:[^\s#]+\t)?[^\s#,]+ (?:\[[^]\n]*\] /|/\()",
    "markdown": r"^(?=.*\|)[ \t|:]*-[ \t|:-]*$",
    "html": r"(?i)^\s*<(?:!doctype html|html|table|tr)\b|\A\s*<[^\t]*<table\b",
    "yaml": r"^( *)- [a-z_]+: .*\n\1  [a-z_]+:",
    "toml": r"^\[\[[\w.\"-]+\]\]\s*\n\S+ ?= ?",
}
_BY_SUFFIX = {".yaml": "yaml", ".yml": "yaml", ".toml": "toml", ".html": "html", ".htm": "html"}
# A category above a card, the traditional form in brackets, or pinyin run together with tone numbers
_PLECO_SIGN = re.compile(r"^//.*\n.+\t|\]\t[A-Za-z]|^[^\t\n]+\t[A-Za-z:]+[1-5][-a-z]", re.MULTILINE)
_JIEBA_LINE = re.compile(r"[^\s,]+(?: \d+ [a-z]{1,4}| i)")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[]{"\d]|\[(?![a-z])|$))')


def _is_term(value: Any) -> bool:
    """True for a row of Yomitan's term bank: term, reading, tags, rules, score, glosses, number and tags."""
    return isinstance(value, list) and len(value) == 8 and [*map(type, value[5:])] == [list, int, str]


def _json_format(file: SourceFile) -> str:
    first = next((value for _, value in file.json_records), None)
    keys = {key.strip().lower() for key in first} if isinstance(first, dict) else set()
    for name, needed in IMPORTER_KEYS.items():
        if needed <= keys:
            return name
    if "chinese" in keys and keys & {"book", "gold"}:
        return "petci-raw" if "book" in keys else "petci-filtered"
    if keys >= {"word", "lang_code", "senses"}:
        return "kaikki"
    return "yomitan" if _is_term(first) else "json"


def _archive_format(file: SourceFile) -> str:
    try:
        names = file.open_archive().namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        if file.name.suffix.lower() == ".xlsx":
            return "xlsx"  # whose reader names the damage
        raise InputError(f"{file.path} is a damaged zip archive. Fetch or save it again.") from None
    if any(name.startswith("xl/") for name in names):
        return "xlsx"
    if any(name.startswith("term_bank_") for name in names):
        return "yomitan"
    other = f"a zip archive of {', '.join(names[:5]) or 'nothing'}. Unpack it, and import one file at a time"
    kind = next((_ARCHIVES[name] for name in names if name in _ARCHIVES), other)
    raise InputError(f"{file.path} is {kind}.")


def _is_pleco(lines: list[str]) -> bool:
    cards = [line.split("\t") for line in lines if not line.startswith(("//", "#"))]
    cards = [card for card in cards if any(card[1:]) or has_cjk(card[0])]  # less any title
    chinese = all(has_cjk(card[0]) and not script_language(card[0]) for card in cards[:5])
    return chinese and all(len(card) <= 3 for card in cards) and bool(_PLECO_SIGN.search("\n".join(lines)))


def _text_format(file: SourceFile) -> str:
    suffix = file.name.suffix.lower()
    looks_like_json = _JSON_START.match(file.text) and suffix not in _BY_SUFFIX
    if looks_like_json or suffix in (".json", ".jsonl", ".ndjson"):
        return _json_format(file)
    head = "\n".join(line[:300] for line in re.split("\r\n?|\n", file.text[:100_000])[:400])
    table = {".csv": "csv", ".tsv": "tsv"}.get(suffix, "list")
    if re.match(r"language[,\t]idiom[,\t]", head):  # an export, whose cells may look like anything
        return table
    for name, pattern in _TEXT_FORMATS.items():
        if re.search(pattern, head, re.MULTILINE):
            return name
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    for pattern, kind in _OTHER_TEXT.items():
        if re.search(pattern, head, re.MULTILINE | re.IGNORECASE):
            raise InputError(f"{file.path} is {kind}.")
    lines = [line.strip() for line in head.split("\n") if line.strip()]
    if _is_pleco(lines):
        return "pleco"
    if 2 * sum(_JIEBA_LINE.fullmatch(line) is not None for line in lines) > len(lines):
        return "jieba"
    return table


def detect_format(file: SourceFile) -> str:
    """The format that the user named, or else the one that the content shows."""
    if file.format:
        return format_named(file.format)
    head = file.content[:20_000]
    if program := _DICTIONARY_FILES.get(file.path.suffix.lower()):
        raise InputError(f"{file.path} is part of a dictionary for {program}. {_BY_PYGLOSSARY}.")
    for starts, advice in _BINARY_FILES.items():
        if head.startswith(starts):
            raise InputError(f"{file.path} is {advice}.")
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        return _archive_format(file)
    if file.name.suffix.lower() == ".xlsx":
        return "xlsx"
    is_marked_as_text = file.encoding or head.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF8))
    if b"\0\0" in head[:2_000] and not is_marked_as_text:
        raise InputError(f"{file.path} is a binary file. {_AS_TABLE}; if it is text, name its --encoding.")
    return _text_format(file)
