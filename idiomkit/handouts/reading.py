"""The text of a passage, from a file or from standard input."""

import sys
from pathlib import Path

from idiomkit.errors import InputError
from idiomkit.formats.source_file import MAX_FILE_BYTES, SourceFile

_DOCUMENTS = (b"PK\3\4", b"%PDF", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")


def read_passage(path: str, language: str | None = None, encoding: str | None = None) -> str:
    """The path "-" is standard input. Line ends stay as they are."""
    file = SourceFile(Path("Standard input" if path == "-" else path), language, encoding=encoding)
    if path == "-":
        file.content = sys.stdin.buffer.read(MAX_FILE_BYTES)
    if file.content.startswith(_DOCUMENTS):
        raise InputError(f"{file.path} is a document or a picture. Save its passage as plain text.")
    return file.text if file.content else ""
