"""A short text that names everything a figure or a release depends on."""

import hashlib
import json

from idiomkit._build import build_signature
from idiomkit.dataset.catalogue import Catalogue


def data_digest(catalogue: Catalogue) -> str:
    """Covers what figures are made from, and no dates or other bookkeeping."""
    digest = hashlib.sha256()
    for row in catalogue.rows():
        idiom = row.idiom
        about_idiom = [idiom.language, idiom.form, idiom.aliases, idiom.reading, idiom.frequency]
        digest.update(json.dumps([about_idiom, row.book, row.book_sources, row.machine]).encode())
    return digest.hexdigest()[:8]


def signature(catalogue: Catalogue, rules: str, **tools: str) -> str:
    """For example `data:3fa9c1d2|clean:petci|tagger:pattern|build:1a2b3c4d|version:0.3.0`."""
    parts = {"data": data_digest(catalogue), "clean": rules, **tools}
    return "|".join([*(f"{name}:{value}" for name, value in parts.items()), build_signature()])
