"""Choosing the idioms that a command of the stage works on."""

from collections.abc import Sequence
from dataclasses import dataclass

from idiomkit._lists import as_list
from idiomkit.dataset.catalogue import Idiom, load_catalogue
from idiomkit.dataset.llm_store import sentences_by_idiom
from idiomkit.dataset.selection import select_idioms
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.languages import chosen_language
from idiomkit.llm.steps.mining import plausible_idioms

Lines = dict[str, list[str]]  # a test set's sentences, by idiom


@dataclass(frozen=True)
class IdiomChoice:
    language: str | None
    names: Sequence[str]
    frequent: int | None
    sample: int | None
    seed: int
    plausible: bool
    test_set: str | None = None

    def find(self, dataset: Dataset) -> tuple[list[Idiom], Lines | None]:
        """The chosen idioms, and with a test set its lines for each."""
        language, names = chosen_language(self.language), as_list(self.names)
        if self.plausible:
            if self.frequent or self.test_set or language not in (None, "zh"):
                raise UsageError("--plausible goes with --idiom or --sample only.")
            return plausible_idioms(dataset, names, self.sample, self.seed), None
        catalogue = load_catalogue(dataset, language=language, machine=False)
        lines = None if self.test_set is None else sentences_by_idiom(dataset, catalogue, self.test_set)
        if lines is not None and not names:
            catalogue.idioms = {key: idiom for key, idiom in catalogue.idioms.items() if key in lines}
        idioms = select_idioms(
            dataset, catalogue, names=names, frequent=self.frequent, sample=self.sample, seed=self.seed
        )
        if lines is not None and not any(idiom.id in lines for idiom in idioms):
            raise InputError(f'The test set "{self.test_set}" has no line with these idioms.')
        return idioms, lines
