"""Reading a file that may be compressed."""

import bz2
import gzip
import lzma
from io import BufferedReader
from typing import Any

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_MAGIC_BYTES = 6


def decompressed(file: BufferedReader) -> Any:
    """A stream of what gz, bz2, xz or zstd holds, told by its first bytes. Any other file is given back."""
    head = file.peek(_MAGIC_BYTES)
    if head.startswith(b"\x28\xb5\x2f\xfd"):
        import pyzstd

        long_window: dict[int, int] = {pyzstd.DParameter.windowLogMax: 31}  # as large dumps are packed
        return pyzstd.open(file, level_or_option=long_window)
    for magic, module in {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}.items():
        if head.startswith(magic):
            return module.open(file)
    return file
