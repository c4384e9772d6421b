"""Scores that another tool, such as CometKiwi, gave to the stored translations of sentences."""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from idiomkit.dataset.llm_records import ASPECTS
from idiomkit.dataset.llm_store import LlmStore
from idiomkit.dataset.names import slug
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.detect import detect_format
from idiomkit.formats.reading import read_records
from idiomkit.formats.registry import IMPORTERS
from idiomkit.formats.source_file import SourceFile

_SENTENCE = ("sentence", "src", "source")
_TRANSLATION = ("translation", "mt", "hypothesis")


class ScoresRead(NamedTuple):
    matched: int
    unmatched: list[str]  # places in the file


def _records(file: SourceFile) -> Iterator[tuple[str, Any]]:
    if detect_format(file) not in ("json", *IMPORTERS):
        yield from read_records(file)
        return
    for place, value in file.json_records:
        lists = list(value.values()) if isinstance(value, dict) else []
        if lists and all(isinstance(rows, list) for rows in lists):  # {"file of translations": [...]}
            yield from ((f"item {number}", row) for rows in lists for number, row in enumerate(rows, 1))
        else:
            yield place, value


def _read(file: SourceFile, name: str) -> Iterator[tuple[str, tuple[str, str], float]]:
    for place, record in _records(file):
        fields = {slug(key): value for key, value in record.items()} if isinstance(record, dict) else {}
        sentence, translation, score = (
            next((fields[key] for key in keys if key in fields), None)
            for keys in (_SENTENCE, _TRANSLATION, (name, "score", "comet"))
        )
        try:
            value = float(str(score).replace(",", "."))
        except ValueError:
            value = math.nan
        if not (isinstance(sentence, str) and isinstance(translation, str) and abs(value) < 1e9):
            raise InputError(
                f'{file.path} {place} needs "sentence", "translation", and a number under "{name}" or '
                '"score". Start from `idiomkit export --format contexts` and add the scores.'
            )
        yield place, (_spaced(sentence), _spaced(translation)), value


def _spaced(text: str) -> str:
    """Scoring tools read a segment a line, so they see line breaks as spaces."""
    return " ".join(text.split())


def import_scores(dataset: Dataset, path: str | os.PathLike[str], name: str) -> ScoresRead:
    """Store a file's scores under `name`, matching its rows by sentence and translation."""
    if (name := slug(name)) in ASPECTS:
        raise UsageError(f'"{name}" is the judge\'s own score. Give the scores another --name.')
    rows = list(_read(SourceFile(Path(path)), name))
    scores = {pair: score for _, pair, score in rows}
    with dataset.lock():
        store, found = LlmStore(dataset), set()
        for row in list(store.translations):
            if (pair := (_spaced(row.sentence), _spaced(row.text))) in scores:
                found.add(pair)
                store.translations.put(replace(row, metrics=row.metrics | {name: scores[pair]}))
        if not found:
            raise InputError(
                f"No row of {path} matches a stored translation. Score the text that "
                "`idiomkit export --format contexts` writes."
            )
        store.save()
    unmatched = [place for place, pair, _ in rows if pair not in found]
    return ScoresRead(len(rows) - len(unmatched), unmatched)
