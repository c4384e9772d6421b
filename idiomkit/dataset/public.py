"""The one view of a dataset from which releases, the Hub's folder, cards and reports are written.

It reads as a `Dataset` does, so no writer decides what is public. `public_fields` lists what goes out.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from idiomkit.dataset import llm_records as llm
from idiomkit.dataset.corpus_records import CORPORA, TEST_SETS, read_usages
from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decision_records import Edit, NewEntry
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.evaluation_records import LABELLED, Labelled
from idiomkit.dataset.hosts import LOOPBACK, STAND_IN, StandIns, own_hosts
from idiomkit.dataset.llm_store import own_sentences
from idiomkit.dataset.names import digest
from idiomkit.dataset.public_fields import Disclosure, blank_fields, public_fields
from idiomkit.dataset.records import LLM_METHOD, SENTENCE_RESULTS, Entry, Result, Snapshot
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.table import R, Table
from idiomkit.languages.translations import is_placeholder

# Qwen/Qwen3-8B, but not models/qwen.gguf or ../qwen
_HUB_ID = re.compile(r"\w[\w.-]*/(?![^/]*\.(?:gguf|ggml|bin|pth?|safetensors|onnx|llamafile)\b)[^/\\]+")


def without_folders(model: str) -> str:
    """A model's name, which a local server takes as the path of its file or folder."""
    if _HUB_ID.fullmatch(model):
        return model
    return re.split(r"[/\\]", model.rstrip("/\\"))[-1]


class PublicDataset(Dataset):
    is_public = True

    def __init__(self, whole: Dataset, asked: Disclosure | None = None) -> None:
        super().__init__(whole.folder)
        self._lock = whole._lock
        self.whole, self.asked = whole, asked or Disclosure()
        self.stand_ins = StandIns(whole)
        self._model_names: dict[str, str] = {}
        self._published_origin = cache(self._published)  # a few recur in every translation
        self._own_hosts = cache(partial(own_hosts, whole))

    def files(self, table: Table, **parts: str | None) -> list[Path]:
        if not self._is_listed(table.record):
            return []
        if table is SENTENCE_RESULTS and not self.asked.corpus_text:
            return []
        stored_engine = (parts.get("engine") or "").removesuffix(STAND_IN)
        if self._is_renamed(stored_engine, parts.get("snapshot") or ""):
            parts["engine"] = stored_engine
        return self.whole.files(table, **parts)

    def read_file(self, table: Table[R], path: Path, only: Collection[str] | None = None) -> Iterator[R]:
        records = self.whole.read_file(table, path, only)
        return (self._published(record) for record in records if self._may_publish(record))

    def has_corpus_text(self) -> bool:
        concordances = (read_usages(self, corpus.name) for corpus in self.read(CORPORA))
        return bool(self.files(TEST_SETS)) or any(map(any, concordances))

    def foreign_hosts(self) -> dict[str, str]:
        """For each engine or model that a stand-in answered for, its host where that is recorded."""
        models = dict.fromkeys(map(without_folders, sorted(self.stand_ins.models)), "")
        return models | {engine: host for (engine, _), host in self.stand_ins.snapshots.items()}

    @cached_property
    def own_sentences(self) -> set[str]:
        return {sentence.text for sentence in own_sentences(self.whole)}

    def _is_listed(self, kind: type) -> bool:
        return bool(public_fields(kind, self.asked))

    def _may_quote(self, sentence: str) -> bool:
        return self.asked.corpus_text or sentence in self.own_sentences

    def _may_publish(self, record: object) -> bool:
        match record:
            case llm.Translation() | llm.ParagraphTranslation():
                return self._may_quote(record.sentence) and not is_placeholder(record.text)
            case llm.Paragraph():
                return self._may_quote(record.sentence)
            case llm.Sentence():
                return self._may_quote(record.text)
            case Edit(field="note"):
                return self.asked.notes
        return self._is_listed(type(record))

    def _published(self, record: Any) -> Any:
        """The record with its private fields blank, and with the names that it is published under."""
        values = blank_fields(record.__class__, self.asked) | self._public_values(record)
        changes = {name: value for name, value in values.items() if value != getattr(record, name)}
        return replace(record, **changes) if changes else record

    def _public_values(self, record: object) -> dict[str, object]:
        match record:
            case llm.Translation():
                origins = (self._origin(record, origin) for origin in record.origins)
                return {
                    "origins": tuple(map(self._published_origin, origins)),
                    "ratings": tuple(map(self._published, record.ratings)),
                    "span": record.span and self._published(record.span),
                }
            case llm.Rating():
                return {"judge": self._model(record.judge)}
            case Entry():
                return {"examples": tuple(map(self._published, record.examples))}
            case NewEntry():
                return {"added": self._published(record.added)}
            case Result():
                return self._of_result(record)
            case Snapshot() if self._is_renamed(record.engine, record.name):
                return {"engine": record.engine + STAND_IN}
            case Labelled():
                return {"labeller": self._labellers[record.labeller]}
        if model := getattr(record, "model", ""):
            return {"model": self._model(model)}
        return {}

    def _model(self, stored: str) -> str:
        """Two models whose files have one name stay two."""
        if stored not in self._model_names:
            name = without_folders(stored)
            if stored in self.stand_ins.models and not self.asked.other_hosts:
                name += STAND_IN
            if name in self._model_names.values():
                name += f"#{digest(stored, 4)}"
            self._model_names[stored] = name
        return self._model_names[stored]

    def _origin(self, translation: llm.Translation, origin: llm.Origin) -> llm.Origin:
        if self.asked.other_hosts or not self.stand_ins.joined(translation, origin):
            return origin
        return replace(origin, strategy=origin.model + STAND_IN, model=origin.model + STAND_IN)

    def _is_renamed(self, engine: str, snapshot: str) -> bool:
        if self.asked.other_hosts or not engine:
            return False
        return (engine, snapshot) in self.stand_ins.snapshots

    def _of_result(self, result: Result) -> dict[str, object]:
        values: dict[str, object] = {"host": self._host(result)}
        if result.method.startswith(LLM_METHOD):
            values["method"] = LLM_METHOD + self._model(result.model_name)
        if self._is_renamed(result.engine, result.snapshot):
            # Corrections name the engine, and would not find the result under its new name.
            corrected = self._corrections.apply(result) or result
            values |= {"engine": result.engine + STAND_IN, "translations": corrected.translations}
        return values

    def _host(self, result: Result) -> str:
        """A vendor's host is public. Of a site on this computer only that much is said."""
        if not result.host or result.host in self._own_hosts(result.engine):
            return result.host
        if self.asked.other_hosts and self.stand_ins.gave(result):
            return result.host if self.asked.addresses else "another host"
        is_local = urlsplit(f"//{result.host}").hostname in LOOPBACK
        return "localhost" if is_local and not result.method.startswith(LLM_METHOD) else ""

    @cached_property
    def _corrections(self) -> Corrections:
        return Corrections(read_corrections(self.whole))

    @cached_property
    def _labellers(self) -> dict[str, str]:
        names = dict.fromkeys(label.labeller for label in self.whole.read(LABELLED))
        return {name: f"labeller {number}" for number, name in enumerate(names, 1)}
