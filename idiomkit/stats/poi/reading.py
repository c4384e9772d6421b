"""A corpus as a stream of blocks of whole UTF-8 lines."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from idiomkit.errors import InputError, UsageError

STANDARD_INPUT = "-"
BLOCK_BYTES = 2**20
SPAN_BYTES = 16 * 2**20
MAX_LINE_BYTES = 16 * 2**20
_COMPRESSED: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}


class Span(NamedTuple):
    """The lines that start between two offsets of a plain file, which a worker reads for itself."""

    path: str
    start: int
    stop: int


def _rest_of_line(file: IO[bytes], name: str) -> bytes:
    rest = file.readline(MAX_LINE_BYTES)
    if len(rest) == MAX_LINE_BYTES:
        raise InputError(
            f"{name} has a line past the limit of {MAX_LINE_BYTES >> 20} MB. Give one sentence a line."
        )
    return rest


def blocks(file: IO[bytes], name: str, stop: int | None = None) -> Iterator[bytes]:
    """Blocks that each end with a newline, up to the line that holds the last byte before `stop`."""
    while block := file.read(BLOCK_BYTES if stop is None else max(0, min(BLOCK_BYTES, stop - file.tell()))):
        if not block.endswith(b"\n"):
            block += _rest_of_line(file, name).removesuffix(b"\n") + b"\n"
        yield block


def span_blocks(span: Span) -> Iterator[bytes]:
    with Path(span.path).open("rb") as file:
        if span.start:
            file.seek(span.start - 1)
            _rest_of_line(file, span.path)
        yield from blocks(file, span.path, span.stop)


def spans(path: str, start: int) -> Iterator[Span]:
    size = Path(path).stat().st_size
    return (Span(path, offset, min(offset + SPAN_BYTES, size)) for offset in range(start, size, SPAN_BYTES))


class _AsUtf8(io.RawIOBase):
    def __init__(self, file: IO[bytes], encoding: str) -> None:
        self._text = io.TextIOWrapper(file, encoding, newline="")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        encoded = self._text.read(len(buffer) // 4).encode()
        buffer[: len(encoded)] = encoded
        return len(encoded)


@contextmanager
def open_corpus(path: str, encoding: str | None = None) -> Iterator[tuple[IO[bytes], bool]]:
    """The corpus as UTF-8 bytes, and whether those are simply a file's own."""
    if path != STANDARD_INPUT and Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name the files in it, for example {path}/*.txt")
    try:
        recode = encoding is not None and codecs.lookup(encoding).name != "utf-8"
    except LookupError:
        raise UsageError(f'There is no encoding "{encoding}". Try gb18030, big5 or utf-16.') from None
    with ExitStack() as stack:
        source: Any = (
            sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(Path(path).open("rb"))
        )
        file: Any = source if hasattr(source, "peek") else io.BufferedReader(source)
        head = file.peek(8)
        if module := next((module for magic, module in _COMPRESSED.items() if head.startswith(magic)), None):
            file = module.open(file)
        if encoding and recode:
            file = io.BufferedReader(_AsUtf8(file, encoding), BLOCK_BYTES)
        try:
            yield file, path != STANDARD_INPUT and Path(path).is_file() and not module and not recode
        except UnicodeError as error:
            raise InputError(f"{path} is not {encoding} text ({error}). Name another --encoding.") from None
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            if not module:
                raise
            raise InputError(f"{path} cannot be unpacked ({error}). Download or compress it again.") from None
