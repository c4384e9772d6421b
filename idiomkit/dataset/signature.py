"""A short text that names everything a figure or a release depends on."""

import hashlib
import json

from idiomkit._version import __version__
from idiomkit.dataset.catalogue import Catalogue


def signature(catalogue: Catalogue, rules: str, **tools: str) -> str:
    """For example `data:3fa9c1d2|clean:petci|tagger:pattern|version:0.1.0`.

    The data part covers the corrected idioms and translations, and no dates or other bookkeeping.
    """
    digest = hashlib.sha256()
    for row in catalogue.rows():
        digest.update(json.dumps([row.idiom.language, row.idiom.form, row.book, row.machine]).encode())
    parts = {"data": digest.hexdigest()[:8], "clean": rules, **tools, "version": __version__}
    return "|".join(f"{name}:{value}" for name, value in parts.items())
