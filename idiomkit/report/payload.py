"""Packing collections of records for a page. `records.js` unpacks them."""

from __future__ import annotations

import json
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, islice
from typing import Any

import numpy as np

from idiomkit.report.lists import Collection, Record

_RECORDS_AT_ONCE = 2000
_TRUE, _FALSE = object(), object()  # since True equals 1, which is a value too
_COMMON = (None, _TRUE, _FALSE, "", *range(90))  # which get the shortest places


def script_json(value: object) -> bytes:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace").replace(b"<", b"\\u003c")


def _runs(column: Sequence[int]) -> str:
    """A place that repeats is written once, and then the number of its repeats with a minus sign."""
    places = np.asarray(column)
    starts = np.flatnonzero(np.diff(places, prepend=-1))
    repeats = np.diff(starts, append=len(places)) - 1
    codes = np.column_stack([places[starts], -repeats])
    is_written = np.column_stack([np.ones(len(starts), dtype=bool), repeats > 0])
    return ",".join(map(str, codes[is_written].tolist()))


class Payload:
    """Each value is kept once, in a pool, and a column holds places in the pool.

    A column is one string, so that a page parses only those that it needs.
    """

    def __init__(self) -> None:
        self._pool: dict[object, int] = defaultdict(count(len(_COMMON)).__next__)
        self._pool.update((value, place) for place, value in enumerate(_COMMON))
        self._packed: dict[str, Any] = {}
        self.ids: dict[str, None] = {}  # of the idioms that the records are about

    def _places(self, records: Sequence[Record], name: str) -> array[int]:
        values: list[object] = [record.get(name) for record in records]
        if bool in set(map(type, values)):
            values = [_TRUE if value is True else _FALSE if value is False else value for value in values]
        return array("i", map(self._pool.__getitem__, values))

    def add(self, collection: Collection, signature: str) -> None:
        records, size = iter(collection.records), 0
        columns: dict[str, array[int]] = {}
        while batch := list(islice(records, min(_RECORDS_AT_ONCE, collection.limit - size))):
            self.ids.update(dict.fromkeys(str(record["id"]) for record in batch))
            for fields in dict.fromkeys(map(tuple, batch)):
                for name in fields:
                    if name not in columns:
                        columns[name] = array("i", [0]) * size  # earlier records lack it
            for name, column in columns.items():
                column += self._places(batch, name)
            size += len(batch)
        looks = {name: value for name, value in vars(collection).items() if name != "records"}
        complete = collection.complete and next(records, None) is None
        packed = {name: _runs(column) for name, column in columns.items()}
        held = {"size": size, "columns": packed, "complete": complete, "signature": signature}
        self._packed[collection.name] = looks | held

    def as_script(self) -> bytes:
        pool = [None, True, False, *islice(self._pool, 3, None)]
        packed = script_json(pool), script_json(self._packed)
        return (
            b'<script class="data" type="application/json">{"pool":%b,"collections":%b}</script>\n' % packed
        )
