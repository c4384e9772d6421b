"""A corpus as a stream of blocks of whole UTF-8 lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from idiomkit.errors import InputError

STANDARD_INPUT = "-"
BLOCK_BYTES = 2**20
SPAN_BYTES = 16 * 2**20
MAX_LINE_BYTES = 16 * 2**20


class ByteRange(NamedTuple):
    """The lines that start between two offsets of a plain file, which a worker reads for itself."""

    path: str
    start: int
    stop: int


def is_utf_8(sample: bytes) -> bool:
    """A stray bad byte, as crawls have, passes."""
    good = sample.decode(errors="ignore")
    bad = len(sample.decode(errors="replace")) - len(good) + good.count("\0")
    return bad <= 3 or 4 * bad <= len(good) - len(good.encode("ascii", "ignore"))


def _rest_of_line(file: IO[bytes], name: str) -> bytes:
    rest = file.readline(MAX_LINE_BYTES)
    if len(rest) == MAX_LINE_BYTES:
        raise InputError(
            f"{name} has a line past the limit of {MAX_LINE_BYTES >> 20} MB. Give one sentence a line."
        )
    return rest


def blocks(file: IO[bytes], name: str) -> Iterator[bytes]:
    """Blocks that each end with a newline."""
    while block := file.read(BLOCK_BYTES):
        if not block.endswith(b"\n"):
            block += _rest_of_line(file, name).removesuffix(b"\n") + b"\n"
        yield block


def every_line(file: IO[bytes], name: str) -> Iterator[bytes]:
    """Only a line feed ends one, as for `wc -l`."""
    return (line for block in blocks(file, name) for line in block.split(b"\n")[:-1])


def span_blocks(span: ByteRange) -> Iterator[bytes]:
    """As `blocks`. Each block's end is found first, so that its bytes are copied only once."""
    with Path(span.path).open("rb") as file:
        start = _next_line(file, span.start, span.path) if span.start else 0
        while start < span.stop:
            stop = _next_line(file, min(start + BLOCK_BYTES, span.stop), span.path)
            file.seek(start)
            block, start = file.read(stop - start), stop
            yield block if block.endswith(b"\n") else block + b"\n"


def _next_line(file: IO[bytes], offset: int, name: str) -> int:
    """Where the first line starts that starts at `offset` or later."""
    return file.seek(offset - 1) + max(1, len(_rest_of_line(file, name)))


def spans(path: str, start: int) -> Iterator[ByteRange]:
    size = Path(path).stat().st_size
    return (
        ByteRange(path, offset, min(offset + SPAN_BYTES, size)) for offset in range(start, size, SPAN_BYTES)
    )
