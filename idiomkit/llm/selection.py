"""Choosing the idioms that a command of the stage works on."""

from collections.abc import Sequence
from dataclasses import dataclass

from idiomkit._lists import as_list
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_store import sentences_by_idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.selection import select_idioms
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.languages import chosen_language
from idiomkit.llm.prompts.fixed import language_name
from idiomkit.llm.session import ModelJob, check_counts
from idiomkit.llm.steps.mining import plausible_idioms

Lines = dict[str, list[str]]  # a test set's sentences, by idiom


@dataclass(kw_only=True)
class IdiomJob(ModelJob):
    target: str | None = None  # by default that of `llm`
    language: str | None = None
    names: Sequence[str] = ()
    frequent: int | None = None
    sample: int | None = None
    seed: int = 0
    plausible: bool = False

    def __post_init__(self) -> None:
        check_counts(1, frequent=self.frequent, sample=self.sample)
        self.llm = self.llm.into(self.target)

    def find(self, dataset: Dataset, test_set: str | None = None) -> tuple[list[Idiom], Lines | None]:
        """At least one idiom, and with a test set its lines for each."""
        idioms, lines = self._chosen(dataset, test_set)
        if not idioms:
            raise InputError("There are no idioms to work on. Add some with `idiomkit import` or `add`.")
        if same := next((idiom for idiom in idioms if language_name(idiom.id) == self.llm.target), None):
            raise UsageError(
                f"{same.form} is already {self.llm.target}. Choose other idioms with --language."
            )
        return idioms, lines

    def _chosen(self, dataset: Dataset, test_set: str | None) -> tuple[list[Idiom], Lines | None]:
        language, names = chosen_language(self.language), as_list(self.names)
        if self.plausible:
            if self.frequent or test_set or language not in (None, "zh"):
                raise UsageError("--plausible goes with --idiom or --sample only.")
            return plausible_idioms(dataset, names, self.sample, self.seed), None
        catalogue = load_catalogue(dataset, language=language, machine=False)
        lines = None if test_set is None else sentences_by_idiom(dataset, catalogue, test_set)
        if lines is not None and not names:
            catalogue.idioms = {key: idiom for key, idiom in catalogue.idioms.items() if key in lines}
        idioms = select_idioms(
            dataset, catalogue, names=names, frequent=self.frequent, sample=self.sample, seed=self.seed
        )
        if lines is not None and not any(idiom.id in lines for idiom in idioms):
            raise InputError(f'The test set "{test_set}" has no line with these idioms.')
        return idioms, lines
