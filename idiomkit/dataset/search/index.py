"""Building the index that `lookup` searches, and bringing it up to date after a small change."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.decision_records import DECISIONS
from idiomkit.dataset.decisions import read_corrections, withdrawals
from idiomkit.dataset.identity import with_linked
from idiomkit.dataset.loading import load_catalogues
from idiomkit.dataset.records import ADDED, CONTRIBUTED, SOURCES, EntryOrResult, Result, Source
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.dataset.search.keys import search_keys
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.table import FEW_IDIOMS
from idiomkit.languages import han

_EVERY_IDIOM = "*"
_shared_characters = cache(han.shared_characters)
_SCHEMA = """
CREATE TABLE built (state TEXT);
CREATE TABLE small_files (name TEXT PRIMARY KEY, state TEXT, idioms TEXT) WITHOUT ROWID;
CREATE TABLE idioms (number INTEGER PRIMARY KEY, id TEXT UNIQUE, cognate TEXT, record TEXT);
CREATE INDEX cognates ON idioms (cognate);
CREATE TABLE keys (key TEXT, converted INTEGER, idiom INTEGER, PRIMARY KEY (key, idiom)) WITHOUT ROWID;
CREATE TABLE characters (old TEXT PRIMARY KEY, chinese TEXT, japanese TEXT) WITHOUT ROWID;
CREATE VIRTUAL TABLE texts USING fts5(text, idiom UNINDEXED, target UNINDEXED, tokenize = 'porter unicode61');
"""


def _filled(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _trail(record: EntryOrResult, sources: dict[str, Source]) -> dict[str, Any]:
    """How, when and where an entry or a result was read."""
    if isinstance(record, Result):
        where = _filled(snapshot=record.snapshot, place=record.host, model=record.model)
        return _filled(method=record.method, date=record.date) | where
    source = sources.get(record.source) or Source(CONTRIBUTED, "", "add")
    place = ", ".join(record.places) or ("" if record.key is None else f"id {record.key}")
    return _filled(method=source.method, date=record.date or source.date, place=place, repairs=record.repairs)


def _translations(idiom: Idiom, catalogue: Catalogue, sources: dict[str, Source]) -> Iterator[dict[str, Any]]:
    answered: dict[tuple[str, str, str], Result] = {}
    for record in catalogue.entries_and_results(idiom):
        if isinstance(record, Result):
            first = answered.setdefault((record.engine, record.idiom, record.snapshot), record)
            if first is not record:  # which answers for another entry of the idiom
                continue
        trail, corrected = _trail(record, sources), catalogue.corrections.origins(record)
        for text in record.translations:
            more = _filled(evidence=record.evidence, corrected_from=corrected.get(text))
            yield {"text": text, "source": record.id.source, "target": record.target} | trail | more


def _details(idiom: Idiom, catalogue: Catalogue) -> Iterator[dict[str, Any]]:
    """What each entry has beside its translations."""
    for entry in idiom.entries:
        own = {name: getattr(entry, name) for name in ("literal", "note", "citation", "tags", "see_also")}
        own["examples"] = [asdict(example) for example in entry.examples]
        if entry.target == catalogue.target and any(own.values()):
            yield {"source": entry.source, "target": entry.target} | _filled(**own)


def _text_rows(number: int, record: dict[str, Any]) -> Iterator[tuple[int, str, int, str]]:
    """Row ids put shorter translations first, and a dictionary's before an engine's."""
    texts = ((each["text"], "snapshot" in each, each["target"]) for each in record["translations"])
    for place, (text, by_machine, target) in enumerate(dict.fromkeys(texts)):
        yield (2 * min(len(text), 255) + by_machine) << 40 | number << 16 | place, text, number, target


def _add(
    index: sqlite3.Connection, dataset: Dataset, catalogues: Sequence[Catalogue], numbers: dict[str, int]
) -> None:
    sources = {source.name: source for source in dataset.read(SOURCES)}
    rows: list[tuple[int, str, int, str]] = []
    for key, idiom in catalogues[0].idioms.items():
        views = [(catalogue.idioms[key], catalogue) for catalogue in catalogues]
        record = {
            "idiom": idiom.form,
            "language": idiom.language,
            "id": key,
            "aliases": idiom.aliases,
            "reading": idiom.reading,
            "frequency": idiom.frequency,
            "frequency_source": idiom.frequency_source,
            "cognate_key": (cognate := cognate_key(idiom)),
            "translations": [each for view in views for each in _translations(*view, sources)],
            "details": [each for view in views for each in _details(*view)],
        }
        values = numbers.get(key), key, cognate, json.dumps(record, ensure_ascii=False)
        number = index.execute("INSERT INTO idioms VALUES (?, ?, ?, ?)", values).lastrowid or 0
        keys = ((each, place > 0, number) for place, each in enumerate(search_keys(idiom)))
        index.executemany("INSERT INTO keys VALUES (?, ?, ?)", keys)
        rows += _text_rows(number, record)
    index.executemany("INSERT INTO texts (rowid, text, idiom, target) VALUES (?, ?, ?, ?)", sorted(rows))


def _idioms_in(dataset: Dataset, name: str) -> list[str]:
    if name.startswith("decisions/"):
        corrections = list(DECISIONS.read(dataset.data / name))
        if withdrawals(corrections):
            return [_EVERY_IDIOM]
        return [key for each in corrections for key in each.idioms]
    return [entry.idiom for entry in ADDED.read(dataset.data / name)]


def _note_files(index: sqlite3.Connection, dataset: Dataset, states: dict[str, str]) -> set[str]:
    """Remember which idioms each small file is about, and give them all."""
    tables = (name for name in states if name.endswith(".jsonl") and "/." not in name)
    idioms = {name: _idioms_in(dataset, name) for name in tables}
    rows = ((name, state, json.dumps(idioms.get(name, []))) for name, state in states.items())
    index.executemany("REPLACE INTO small_files VALUES (?, ?, ?)", rows)
    return {idiom for own in idioms.values() for idiom in own}


def build_index(dataset: Dataset, state: str, small: dict[str, str]) -> sqlite3.Connection:
    index, catalogues = sqlite3.connect(":memory:"), load_catalogues(dataset)
    index.executescript(_SCHEMA)
    _add(index, dataset, catalogues, {})
    _note_files(index, dataset, small)
    index.executemany("INSERT INTO characters VALUES (?, ?, ?)", _shared_characters())
    index.execute("INSERT INTO built VALUES (?)", (state,))
    index.commit()
    return index


def update_index(
    index: sqlite3.Connection, dataset: Dataset, small: dict[str, str], changed: Collection[str]
) -> bool:
    """Index again the idioms that the `changed` files are or were about. False if they are too many."""
    with index:
        forget = "DELETE FROM small_files WHERE name = ? RETURNING idioms"
        gone = [idioms for name in changed for (idioms,) in index.execute(forget, (name,))]
        ids = _note_files(index, dataset, {name: small[name] for name in changed if name in small})
        ids.update(*map(json.loads, gone))
        ids = with_linked(ids, read_corrections(dataset))
        if len(ids) > FEW_IDIOMS or _EVERY_IDIOM in ids:
            index.rollback()
            return False
        numbers = {}
        for key in ids:
            deleted = index.execute("DELETE FROM idioms WHERE id = ? RETURNING number, record", (key,))
            for number, record in deleted.fetchall():
                numbers[key] = number
                row_ids = (row[:1] for row in _text_rows(number, json.loads(record)))
                index.executemany("DELETE FROM texts WHERE rowid = ?", row_ids)
                index.execute("DELETE FROM keys WHERE idiom = ?", (number,))
        last = max([*numbers.values(), index.execute("SELECT max(number) FROM idioms").fetchone()[0] or 0])
        numbers |= {key: last + place for place, key in enumerate(sorted(ids - numbers.keys()), 1)}
        _add(index, dataset, load_catalogues(dataset, only=ids), numbers)
    return True
