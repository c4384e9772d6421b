"""The LLM records that pass a study's filters."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from idiomkit.dataset import llm_records as records
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.llm_store import idiom_for, translations_by_idiom
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.table import Table
from idiomkit.languages.targets import find_target

R = TypeVar("R", records.Sentence, records.Paragraph, records.ParagraphTranslation)


@dataclass(frozen=True)
class Selection:
    dataset: Dataset
    catalogue: Catalogue
    language: str | None = None
    listed_only: bool = False  # leaves out what is about no idiom of the catalogue, as mined ones are
    target: str | None = None  # a code; None for all
    passed_over: set[str] = field(default_factory=set)  # the other targets that reading has met

    def _idiom(self, stored_id: str) -> Idiom | None:
        return self.catalogue.get(stored_id) if self.listed_only else idiom_for(self.catalogue, stored_id)

    def _in_target(self, name: str) -> bool:
        if self.target in (None, code := find_target(name) or name):
            return True
        self.passed_over.add(code)
        return False

    def translations(self) -> Iterator[tuple[Idiom, list[records.Translation]]]:
        for idiom, rows in translations_by_idiom(self.dataset, self.catalogue, self.language):
            if self._idiom(idiom.id) and (kept := [row for row in rows if self._in_target(row.target)]):
                yield idiom, kept

    def read(self, table: Table[R]) -> Iterator[tuple[Idiom, R]]:
        rows = self.dataset.read(table, language=self.language)
        return ((idiom, row) for row in rows if (idiom := self._idiom(row.idiom)))

    def paragraph_translations(self) -> Iterator[tuple[Idiom, records.ParagraphTranslation]]:
        rows = self.read(records.PARAGRAPH_TRANSLATIONS)
        return ((idiom, row) for idiom, row in rows if self._in_target(row.target))

    def rejections(self) -> Iterator[records.Rejection]:
        rows = self.dataset.read(records.REJECTIONS, language=self.language)
        return (row for row in rows if not self.listed_only or self._idiom(row.idiom))
