"""PETCI's two JSON files: `raw.json` before cleaning and `filtered.json` after."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from idiomkit.cleaning.filtering import filter_row
from idiomkit.dataset.catalogue import Row
from idiomkit.dataset.records import PETCI_ENGINES, Source
from idiomkit.dataset.storage.files import write_file
from idiomkit.errors import InputError
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages.script import script_language
from idiomkit.languages.targets import DEFAULT_TARGET

# The published raw.json, pinned to one commit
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
MIXED_ENGINE = "mixed"  # filtered.json does not say which engine gave a machine translation


class _Record(BaseModel):
    id: int | str | None = None
    chinese: str
    book: tuple[str, ...] | None = None
    google: tuple[str, ...] | None = None
    deepl: tuple[str, ...] | None = None
    gold: str | None = None
    human: tuple[str, ...] | None = None
    machine: tuple[str, ...] | None = None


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


def read(file: SourceFile) -> Listing:
    published = hashlib.sha256(file.content).hexdigest() == SHA256
    listing = Listing(source=SOURCE if published else None)
    keys = 'id and chinese, with lists under "book", "google" and "deepl"'
    for place, record in file.validated(_Record, keys):
        book = record.book or ((record.gold,) if record.gold else ()) + (record.human or ())
        by_engine = {"google": record.google, "deepl": record.deepl, MIXED_ENGINE: record.machine}
        machine = {engine: texts or () for engine, texts in by_engine.items()}
        key = int(record.id) if isinstance(record.id, str) and record.id.isdecimal() else record.id
        language = file.language or script_language(record.chinese) or "zh"
        item = Item(place, record.chinese, book, machine, key, language=language, verbatim=True)
        item.target = file.target or DEFAULT_TARGET
        listing.items.append(item)
    return listing


def numbered(rows: Iterable[Row]) -> Iterator[tuple[int, Row]]:
    """Each row with its source's own id, or a new one where it has none or that id is taken."""
    rows = list(rows)
    fresh = count(max((row.entry.key for row in rows if isinstance(row.entry.key, int)), default=-1) + 1)
    taken: set[int] = set()
    for row in rows:
        key = row.entry.key
        taken.add(key := key if isinstance(key, int) and key not in taken else next(fresh))
        yield key, row


def _write(excerpt: Excerpt, path: Path, records: list[tuple[Row, dict[str, object]]]) -> None:
    """The formats are for one dictionary. Where several are published, each record names its own."""
    sources = {source for row, _ in records for source in row.book_sources}
    if excerpt.dataset.is_public and len(sources) > 1:
        for row, record in records:
            record["sources"] = row.book_sources if "book" in record else [*dict.fromkeys(row.book_sources)]
    write_file(path, json.dumps([record for _, record in records], ensure_ascii=False, indent=4))
    excerpt.note_other_targets()


def write_raw(excerpt: Excerpt, path: Path) -> None:
    records = []
    for key, row in numbered(excerpt.rows()):
        machine: dict[str, object] = {engine: row.machine.get(engine, ()) for engine in PETCI_ENGINES}
        records.append((row, {"id": key, "chinese": row.entry.form, "book": row.book, **machine}))
    _write(excerpt, path, records)
    engines = (engine for engine in excerpt.catalogue.engines if excerpt.filters.keeps("machine", engine))
    if others := [engine for engine in engines if engine not in PETCI_ENGINES]:
        excerpt.notes.append(f"This format has no place for {', '.join(others)}; csv and jsonl do.")


def write_filtered(excerpt: Excerpt, path: Path) -> None:
    records: list[tuple[Row, dict[str, object]]] = []
    for key, row in numbered(excerpt.rows()):
        gold, human, machine, _ = filter_row(row, excerpt.filters.rules, target=excerpt.catalogue.target)
        if gold and not excerpt.filters.keeps(
            "gold", row.entry.source
        ):  # so the first that is left is not gold
            human.insert(0, gold)
            gold = None
        texts = {"gold": gold, "human": human, "machine": machine}
        records.append((row, {"id": key, "chinese": row.entry.form, **texts}))
    _write(excerpt, path, records)
