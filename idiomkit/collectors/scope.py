"""What a collection is about: which idioms, or which of their sentences, and into which language."""

from collections.abc import Iterable, Sequence

from idiomkit.collectors.answers import EngineQuery
from idiomkit.collectors.options import Options
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.llm_store import sentences_by_idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import RESULTS, SENTENCE_RESULTS, Snapshot
from idiomkit.dataset.selection import select_idioms
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError


def chosen_queries(dataset: Dataset, options: Options, earlier: Sequence[Snapshot]) -> list[EngineQuery]:
    """At least one. Idioms that are in the target language already are left out.

    A sample is drawn from the idioms that the `earlier` snapshots answered, so that it can be compared.
    """
    catalogue = load_catalogue(dataset, language=options.language, machine=False)
    texts, names = _texts(dataset, catalogue, options), options.names
    if options.test_set and not names:  # so that a sample is drawn from the test set's idioms
        catalogue.idioms = {key: idiom for key, idiom in catalogue.idioms.items() if key in texts}
    if options.sample and not names:
        catalogue.idioms = _answered(dataset, catalogue, earlier) or catalogue.idioms
    idioms = select_idioms(
        dataset, catalogue, names=names, frequent=options.frequent, sample=options.sample, seed=options.seed
    )
    if queries := _queries(idioms, texts, options.target):
        return queries
    if idioms and not _foreign(idioms, options.target):
        raise UsageError(f"These idioms are in {options.target} already. Choose another --target.")
    if options.test_set:
        raise InputError(f'The test set "{options.test_set}" has no line with these idioms.')
    if idioms:
        raise InputError(
            "The dataset has no sentences for these idioms. Make some with `idiomkit llm sentences`, "
            "or name a --test-set."
        )
    raise InputError("The dataset has no such idioms. Bring some in with `idiomkit import`, `ocr` or `add`.")


def purpose_of(refresh: Snapshot, dataset: Dataset, options: Options) -> list[EngineQuery]:
    """All that a refresh was opened for, whatever is selected when it is continued."""
    catalogue = load_catalogue(dataset, machine=False)
    idioms = filter(None, map(catalogue.idioms.get, refresh.idioms or catalogue.idioms))
    return _queries(idioms, _texts(dataset, catalogue, options), options.target)


def _answered(dataset: Dataset, catalogue: Catalogue, snapshots: Sequence[Snapshot]) -> dict[str, Idiom]:
    answered: set[str] = set()
    for each in snapshots:
        table = SENTENCE_RESULTS if each.sentences else RESULTS
        results = dataset.read(table, engine=each.engine, snapshot=each.name)
        answered.update(idiom.id for result in results if (idiom := catalogue.get(result.idiom)))
    return {key: idiom for key, idiom in catalogue.idioms.items() if key in answered}


def _foreign(idioms: Iterable[Idiom], target: str) -> list[Idiom]:
    return [idiom for idiom in idioms if idiom.language != target.partition("-")[0]]


def _texts(dataset: Dataset, catalogue: Catalogue, options: Options) -> dict[str, list[str]]:
    """What to send for each idiom."""
    if options.sentences:
        return sentences_by_idiom(dataset, catalogue, options.test_set)
    return {key: [idiom.form] for key, idiom in catalogue.idioms.items()}


def _queries(idioms: Iterable[Idiom], texts: dict[str, list[str]], target: str) -> list[EngineQuery]:
    foreign = _foreign(idioms, target)
    return [EngineQuery(idiom.id, text) for idiom in foreign for text in texts.get(idiom.id, ())]
