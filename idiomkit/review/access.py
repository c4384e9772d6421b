"""The address of a dataset's review page: a port and a token that both outlive the server."""

import json
import os
import secrets
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple

from idiomkit.dataset.storage.folder import Dataset

HOST = "127.0.0.1"
_OWNER_ONLY = 0o600


class Access(NamedTuple):
    port: int  # 0 until a server has had one
    token: str

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}/?token={self.token}"


def _write_privately(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    as_owners_only = partial(os.open, mode=_OWNER_ONLY)
    with open(path, "x", encoding="utf-8", opener=as_owners_only) as file:
        file.write(text)


def last_access(dataset: Dataset) -> Access:
    """A new one where there was none, or where other users can read it, as they can a copy."""
    path = dataset.derived / "review.json"
    with suppress(OSError, ValueError, TypeError):
        if path.stat().st_mode & 0o777 == _OWNER_ONLY:
            return Access(**json.loads(path.read_bytes()))
    return Access(0, secrets.token_urlsafe())


def keep_access(dataset: Dataset, access: Access) -> None:
    with suppress(OSError):  # a read-only dataset gets another address each time
        _write_privately(dataset.derived / "review.json", json.dumps(access._asdict()))


def for_browser(dataset: Dataset, access: Access) -> str:
    """A file that leads to the address, since any user can read a browser's command line."""
    path = dataset.derived / "review.html"
    with suppress(OSError):
        _write_privately(path, f'<meta http-equiv="refresh" content="0;url={escape(access.address)}">')
        return path.resolve().as_uri()
    return access.address
