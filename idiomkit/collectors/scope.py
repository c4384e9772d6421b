"""What a collection is about: which idioms, or which of their sentences, and into which language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from idiomkit.collectors.answers import EngineQuery
from idiomkit.dataset.catalogue import Catalogue, Idiom, load_catalogue
from idiomkit.dataset.llm_store import sentences_by_idiom
from idiomkit.dataset.records import RESULTS, SENTENCE_RESULTS, Snapshot
from idiomkit.dataset.selection import select_idioms
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError


@dataclass(frozen=True)
class QueryScope:
    target: str
    sentences: bool = False
    test_set: str | None = None  # its lines are the sentences, in place of those that a model wrote
    language: str | None = None
    names: Sequence[str] = ()
    frequent: int | None = None
    sample: int | None = None
    seed: int = 0
    since: str | None = None  # a date; a result from then on is fresh, and an older one is to be renewed

    @property
    def is_narrowed(self) -> bool:
        return bool(self.language or self.names or self.frequent or self.sample or self.test_set)

    def queries(self, dataset: Dataset, earlier: Sequence[Snapshot] = ()) -> list[EngineQuery]:
        """At least one. Idioms that are in the target language already are left out.

        A sample is drawn from the idioms that the `earlier` snapshots answered, so that it can be compared.
        """
        catalogue = load_catalogue(dataset, language=self.language, machine=False)
        texts = self._texts(dataset, catalogue)
        if self.test_set and not self.names:  # so that a sample is drawn from the test set's idioms
            catalogue.idioms = {key: idiom for key, idiom in catalogue.idioms.items() if key in texts}
        if self.sample and not self.names:
            catalogue.idioms = self._answered(dataset, catalogue, earlier) or catalogue.idioms
        idioms = select_idioms(
            dataset, catalogue, names=self.names, frequent=self.frequent, sample=self.sample, seed=self.seed
        )
        if queries := self._queries(idioms, texts):
            return queries
        if idioms and not any(map(self._is_foreign, idioms)):
            raise UsageError(f"These idioms are in {self.target} already. Choose another --target.")
        if self.test_set:
            raise InputError(f'The test set "{self.test_set}" has no line with these idioms.')
        if idioms:
            raise InputError(
                "The dataset has no sentences for these idioms. Make some with `idiomkit llm sentences`, "
                "or name a --test-set."
            )
        raise InputError(
            "The dataset has no such idioms. Bring some in with `idiomkit import`, `ocr` or `add`."
        )

    def purpose(self, dataset: Dataset, refresh: Snapshot) -> list[EngineQuery]:
        """All that a refresh was opened for, whatever is selected when it is continued."""
        catalogue = load_catalogue(dataset, machine=False)
        idioms = filter(None, map(catalogue.idioms.get, refresh.idioms or catalogue.idioms))
        return self._queries(idioms, self._texts(dataset, catalogue))

    def _answered(
        self, dataset: Dataset, catalogue: Catalogue, snapshots: Sequence[Snapshot]
    ) -> dict[str, Idiom]:
        table = SENTENCE_RESULTS if self.sentences else RESULTS
        results = (
            result
            for each in snapshots
            for result in dataset.read(table, engine=each.engine, snapshot=each.name)
        )
        answered = {idiom.id for result in results if (idiom := catalogue.get(result.idiom))}
        return {key: idiom for key, idiom in catalogue.idioms.items() if key in answered}

    def _is_foreign(self, idiom: Idiom) -> bool:
        return idiom.language != self.target.partition("-")[0]

    def _texts(self, dataset: Dataset, catalogue: Catalogue) -> dict[str, list[str]]:
        """What to send for each idiom."""
        if self.sentences:
            return sentences_by_idiom(dataset, catalogue, self.test_set)
        return {key: [idiom.form] for key, idiom in catalogue.idioms.items()}

    def _queries(self, idioms: Iterable[Idiom], texts: dict[str, list[str]]) -> list[EngineQuery]:
        foreign = filter(self._is_foreign, idioms)
        return [EngineQuery(idiom.id, text) for idiom in foreign for text in texts.get(idiom.id, ())]
