"""A corpus as UTF-8 lines, whatever it is packed in: compression, an archive, TMX or a JSON array."""

import codecs
import io
import json
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from idiomkit._compression import decompressed
from idiomkit.errors import IdiomkitError, InputError, UsageError
from idiomkit.languages import language_code
from idiomkit.stats.poi.reading import BLOCK_BYTES, STANDARD_INPUT, is_utf_8

_HEAD_BYTES = 4096
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_OTHER_FILES: dict[bytes | tuple[bytes, ...], str] = {
    b"PAR1": "a Parquet file",
    b"ARROW1": "an Arrow file",
    b"SQLite format 3": "an SQLite database",
    b"%PDF": "a PDF",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!": "a RAR archive",
    b"<?xml": "XML, but not TMX",
    (b"{\n", b"{\r\n"): "a JSON object, and not an array",
}
_JSON_ARRAY = re.compile(rb'\[\s*(?:["{]|\[\s*")')  # of texts, records or pairs
_LINES_OF_ARRAYS = re.compile(rb"[^\n]*\]\s*\n\s*\[")


class Packing(NamedTuple):
    """What the user says about how to open a corpus."""

    encoding: str | None = None
    member: str | None = None  # a pattern for the files of an archive
    language: str | None = None  # the side of a TMX to read


class Opened(NamedTuple):
    lines: IO[bytes]
    plain: bool  # the lines are simply a file's own, so that workers can read them for themselves
    paired: bool = False  # each line is a sentence, a tab and its translation


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def stream(chunks: Iterable[bytes]) -> Any:
    """The chunks as a file."""
    return io.BufferedReader(_Joined(chunks), BLOCK_BYTES)


def _chunks(file: Any) -> Iterator[bytes]:
    return iter(lambda: file.read(BLOCK_BYTES), b"")


def _head(file: Any) -> bytes:
    return file.peek(_HEAD_BYTES)[:_HEAD_BYTES]


def _decompressed(file: Any) -> Any:
    unpacked = decompressed(file)
    return file if unpacked is file else stream(_chunks(unpacked))


def _members(file: Any, path: str) -> Iterator[tuple[str, Any]] | None:
    """The files of a zip or a tar, or None for anything else."""
    if _head(file).startswith(b"PK\x03\x04"):
        if not file.seekable():
            raise InputError(f"{path} is a zip, which cannot be read as a stream. Name the zip file itself.")
        archive = zipfile.ZipFile(file)
        if "[Content_Types].xml" in archive.namelist():
            raise InputError(f"{path} is an Office document. Save it as text, with one sentence a line.")
        return ((each.filename, archive.open(each)) for each in archive.infolist() if not each.is_dir())
    if _head(file)[257:262] == b"ustar":
        tar = tarfile.open(fileobj=file, mode="r|")  # noqa: SIM115 (it only wraps `file`)
        return ((each.name, tar.extractfile(each)) for each in tar if each.isfile())
    return None


def _chosen(members: Iterator[tuple[str, Any]], path: str, pattern: str | None) -> Iterator[Any]:
    """The files that match. Without a pattern there must be only one."""
    names, taken = [], 0
    for name, member in members:
        if (base := PurePosixPath(name).name).startswith("."):
            continue
        names.append(name)
        if any(fnmatch(each, pattern) for each in (name, base)) if pattern else not taken:
            taken += 1
            yield _decompressed(stream(_chunks(member)))
    if not taken or (pattern is None and len(names) > 1):
        raise InputError(
            f"{path} is an archive of {len(names):,} files ({', '.join(names[:8])}). "
            "Choose with --member NAME, where * stands for any text."
        )


def _segment_texts(element: Any) -> Iterator[str]:
    """The text of a TMX segment. `hi` marks some of that text, and other inline elements hold codes."""
    yield element.text or ""
    for inner in element:
        if inner.tag.rpartition("}")[2] == "hi":
            yield from _segment_texts(inner)
        yield inner.tail or ""


def _unit_texts(unit: Any, language: str | None) -> tuple[str, str]:
    """A TMX unit's CJK sentence and its translation, in English if possible, without inline codes."""
    sentences: list[str] = []
    translations: list[str] = []
    for side in unit.iterfind("{*}tuv"):
        code = (side.get(_XML_LANG) or side.get("lang", "")).lower()
        parts = (text for segment in side.iterfind("{*}seg") for text in _segment_texts(segment))
        text = " ".join("".join(parts).split())
        if not sentences and (own := language_code(code)) and language in (None, own):
            sentences.append(text)
        else:
            translations.insert(0 if code.startswith("en") else len(translations), text)
    return next(iter(sentences), ""), next(iter(translations), "")


def _tmx_lines(file: IO[bytes], language: str | None) -> Iterator[bytes]:
    from xml.etree.ElementTree import iterparse

    body = None
    for event, element in iterparse(file, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if event == "start" and tag == "body":
            body = element
        elif event == "end" and tag == "tu" and body is not None:
            yield "{}\t{}\n".format(*_unit_texts(element, language)).encode()
            body.clear()


def _array_lines(file: IO[bytes]) -> Iterator[bytes]:
    """A line for each item: a text as it is, and a record as JSON Lines would have it."""
    import ijson

    if _head(file).startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    for item in ijson.items(file, "item", use_float=True):
        line = item.replace("\n", " ") if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
        yield f"{line}\n".encode(errors="replace")


def _encoding(head: bytes, path: str, language: str | None) -> str:
    if is_utf_8(head):
        return "utf-8"
    from idiomkit.formats.encodings import encoding_of

    # A line ends at a character's end, and so does an even number of bytes in UTF-16.
    whole_characters = head if b"\0" in head or len(head) < _HEAD_BYTES else head.rpartition(b"\n")[0]
    return encoding_of(whole_characters or head, path, language)


def _as_text(file: Any, path: str, packing: Packing) -> Opened:
    """The lines of one unpacked file."""
    head = _head(file).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \r\n\t")
    if head.startswith(b"<") and b"<tmx" in head:
        return Opened(stream(_tmx_lines(file, packing.language)), plain=False, paired=True)
    if kind := next((kind for magic, kind in _OTHER_FILES.items() if head.startswith(magic)), None):
        raise InputError(f"{path} is {kind}. Save its text with one sentence a line, and name that file.")
    encoding = packing.encoding or _encoding(_head(file), path, packing.language)
    if codecs.lookup(encoding).name != "utf-8":
        file = stream(map(str.encode, codecs.iterdecode(_chunks(file), encoding)))
    if b"\r" in _head(file)[:-1] and b"\n" not in _head(file):  # the line ends of old Macs
        file = stream(chunk.replace(b"\r", b"\n") for chunk in _chunks(file))
    if _JSON_ARRAY.match(head) and not _LINES_OF_ARRAYS.match(head):
        file = stream(_array_lines(file))
    return Opened(file, plain=False)


def _one_after_another(texts: Iterable[Opened]) -> Iterator[bytes]:
    for text in texts:
        last = b"\n"
        for last in _chunks(text.lines):
            yield last
        yield b"" if last.endswith(b"\n") else b"\n"  # so that two files' lines do not run together


def _as_lines(file: Any, path: str, packing: Packing) -> Opened:
    unpacked = _decompressed(file)
    if (members := _members(unpacked, path)) is None:
        opened = _as_text(unpacked, path, packing)
        return opened._replace(plain=opened.lines is file and Path(path).is_file())
    texts = (_as_text(member, path, packing) for member in _chosen(members, path, packing.member))
    first = next(texts)
    return first._replace(lines=stream(_one_after_another(chain([first], texts))))


@contextmanager
def open_corpus(path: str, packing: Packing) -> Iterator[Opened]:
    if path != STANDARD_INPUT and Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name the files in it, for example {path}/*.txt")
    try:
        codecs.lookup(packing.encoding or "utf-8")
    except LookupError:
        raise UsageError(f'There is no encoding "{packing.encoding}". Try gb18030, big5 or utf-16.') from None
    with ExitStack() as stack:
        file: Any = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(Path(path).open("rb"))
        with _explained(path):
            opened = _as_lines(file if hasattr(file, "peek") else io.BufferedReader(file), path, packing)
        yield opened if opened.plain else opened._replace(lines=stream(_guarded(opened.lines, path)))


def _guarded(file: IO[bytes], path: str) -> Iterator[bytes]:
    with _explained(path):
        yield from _chunks(file)


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except IdiomkitError:
        raise
    except UnicodeError as error:
        raise InputError(f"{path} is not text in that encoding ({error}). Name another --encoding.") from None
    except Exception as error:  # each of the unpacking libraries has errors of its own
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(f"{path} cannot be unpacked ({cause}). Download or save it again.") from None
