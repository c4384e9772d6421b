"""Fetching the published PETCI, pinned to one commit and checked against its hash."""

import hashlib
from pathlib import Path

from idiomkit.dataset.records import Source
from idiomkit.errors import InputError

URL = "https://raw.githubusercontent.com/kenantang/petci/937f3941a171a8b5537a67bcdfe0286b667ab765/data/json/raw.json"
SHA256 = "3e6968b0dcfc425fcb27ad8a6a1166492120361b51faa00e1cadcbb88e5f2ae4"
SOURCE = Source(
    "petci",
    "2022-02",
    "import",
    "PETCI by Kenan Tang, github.com/kenantang/petci",
    "Apache-2.0",
    citation="Kenan Tang (2022). PETCI: A Parallel English Translation Dataset of Chinese Idioms.",
)
_MAX_BYTES = 16 * 2**20


def download(folder: Path, url: str = URL) -> Path:
    """Save PETCI's raw.json in `folder`. `url` may name a mirror, which must serve the same bytes."""
    from idiomkit.net import http
    from idiomkit.net.failures import Problem

    by_hand = f"Download {URL} another way, then run `idiomkit import raw.json`."
    try:
        content = http.download(url, _MAX_BYTES)
    except Problem as problem:
        raise InputError(f"PETCI could not be downloaded ({problem.message}). {by_hand}") from problem
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise InputError(
            f"The download does not have PETCI's SHA-256 hash, so nothing was imported. {by_hand}"
        )
    (folder / "raw.json").write_bytes(content)
    return folder / "raw.json"
