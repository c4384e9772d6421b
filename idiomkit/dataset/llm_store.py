"""The LLM records of a dataset: changed in memory and saved together, or streamed an idiom at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

from idiomkit.dataset import llm_records as records
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.corpus_records import TEST_SETS, read_test_set
from idiomkit.dataset.decision_records import SourceRemoval
from idiomkit.dataset.decisions import read_corrections, withdrawals
from idiomkit.dataset.hosts import STAND_IN
from idiomkit.dataset.llm_records import PLAUSIBLE, Origin, Translation
from idiomkit.dataset.record_groups import RecordGroups
from idiomkit.dataset.records import DOUBTS, SENTENCE_RESULTS
from idiomkit.dataset.search.finder import Finder
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.languages import LANGUAGES

DOUBT_SOURCE = "llm"
LANGUAGE_NAMES = LANGUAGES | {PLAUSIBLE: "Plausible Chinese"}


def plausible_idiom(form: str) -> Idiom:
    return Idiom(f"{PLAUSIBLE}:{form}", form)


def idiom_for(catalogue: Catalogue, stored_id: str) -> Idiom | None:
    """The idiom that a record is about, or None where a correction has rejected it."""
    language, _, form = stored_id.partition(":")
    return plausible_idiom(form) if language == PLAUSIBLE else catalogue.get(stored_id)


def holds_idiom(text: str, idiom: Idiom) -> bool:
    return idiom.form in text or bool(Finder.of([idiom]).find(text))


class Withdrawn:
    """The engines' answers that `llm` put beside the models' translations, and a decision then took away."""

    def __init__(self, dataset: Dataset) -> None:
        corrections = read_corrections(dataset.whole)
        self._removed_on = {each.source: each.date for each in corrections if isinstance(each, SourceRemoval)}
        self._is_in_use: dict[tuple[str, str, str], bool] = {}  # by engine, sentence and answer
        withdrawn = withdrawals(corrections)
        if not (withdrawn or self._removed_on):
            return
        for result in dataset.whole.read(SENTENCE_RESULTS):
            for text in result.translations:
                answer = result.engine, result.query, text
                if not self._is_in_use.get(answer):
                    self._is_in_use[answer] = f"{result.engine}/{result.snapshot}" not in withdrawn

    def _stands(self, translation: Translation, origin: Origin) -> bool:
        engine = origin.model.removesuffix(STAND_IN)
        went_with_engine = engine in self._removed_on and translation.date <= self._removed_on[engine]
        return self._is_in_use.get((engine, translation.sentence, translation.text), not went_with_engine)

    def without(self, translations: Iterable[Translation]) -> Iterator[Translation]:
        for row in translations:
            origins = tuple(each for each in row.origins if not each.is_engine or self._stands(row, each))
            if origins:
                yield row if len(origins) == len(row.origins) else replace(row, origins=origins)


def translations_by_idiom(
    dataset: Dataset, catalogue: Catalogue, language: str | None = None
) -> Iterator[tuple[Idiom, list[Translation]]]:
    """Each idiom's translations in the order of its sentences.

    One file is in memory at a time. An idiom that was merged or respelt may be in several, and comes last.
    """
    withdrawn = Withdrawn(dataset)
    joined: dict[str, list[Translation]] = defaultdict(list)
    for path in dataset.files(records.TRANSLATIONS, language=language):
        groups: dict[str, list[Translation]] = defaultdict(list)
        for translation in withdrawn.without(dataset.read_file(records.TRANSLATIONS, path)):
            groups[translation.idiom].append(translation)
        for stored_id, translations in groups.items():
            if not (idiom := idiom_for(catalogue, stored_id)):
                continue
            if {stored_id, *(entry.idiom for entry in idiom.entries)} == {idiom.id}:
                yield idiom, translations
            else:
                joined[idiom.id] += translations
    yield from ((catalogue.idioms[key], translations) for key, translations in joined.items())


def own_sentences(dataset: Dataset, language: str | None = None) -> Iterator[records.Sentence]:
    """Those that are the dataset's own. Any other sentence that was translated is some corpus's."""
    quoted = {line.sentence for line in dataset.read(TEST_SETS)}
    return (row for row in dataset.read(records.SENTENCES, language=language) if row.text not in quoted)


def sentences_by_idiom(dataset: Dataset, catalogue: Catalogue, test_set: str | None) -> dict[str, list[str]]:
    """The distinct lines of a test set, or else the models' sentences that hold their idiom, by its id."""
    if test_set is None:
        pairs = [(row.idiom, row.text) for row in dataset.read(records.SENTENCES)]
    else:
        pairs = [(line.idiom, line.sentence) for line in read_test_set(dataset, test_set)]
    texts: dict[str, dict[str, None]] = defaultdict(dict)
    for stored_id, text in pairs:
        if (idiom := catalogue.get(stored_id)) and (test_set or holds_idiom(text, idiom)):
            texts[idiom.id][text] = None
    return {idiom: list(own) for idiom, own in texts.items()}


def stored_bytes(dataset: Dataset) -> int:
    """The size of the translations' files."""
    return sum(path.stat().st_size for path in dataset.files(records.TRANSLATIONS))


class LlmStore:
    """Every LLM table of a dataset. Hold the dataset's lock from making this until `save`."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        key = attrgetter
        self.sentences = RecordGroups(dataset, records.SENTENCES, key("text"), order=lambda _: 0)
        self.translations = RecordGroups(
            dataset, records.TRANSLATIONS, key("sentence", "target", "text"), order=self._place
        )
        self.draws = RecordGroups(dataset, records.DRAWS, key("sentence", "target"))
        self.rejections = RecordGroups(
            dataset, records.REJECTIONS, lambda row: (row.step, row.subject, row.attempt or 0)
        )
        self.paragraphs = RecordGroups(dataset, records.PARAGRAPHS, key("sentence", "genre"))
        self.paragraph_translations = RecordGroups(
            dataset, records.PARAGRAPH_TRANSLATIONS, key("sentence", "genre", "target", "strategy", "model")
        )
        self.instructions = RecordGroups(
            dataset, records.INSTRUCTIONS, key("goal", "model"), group=key("language")
        )
        self.mined = RecordGroups(
            dataset, records.MINED_LISTS, key("initial", "run", "model"), group=lambda _: "zh"
        )
        self.verdicts = RecordGroups(dataset, records.VERDICTS, key("form", "model"), group=lambda _: "zh")
        self.doubts = RecordGroups(dataset, DOUBTS, key("text"), source=DOUBT_SOURCE)
        self._ranks: dict[str, dict[str, int]] = {}

    def _place(self, translation: Translation) -> tuple[object, ...]:
        if (ranks := self._ranks.get(translation.idiom)) is None:
            sentences = self.sentences.of(translation.idiom)
            ranks = self._ranks[translation.idiom] = {row.text: rank for rank, row in enumerate(sentences)}
        sentence = ranks.get(translation.sentence, len(ranks)), translation.sentence
        return sentence, translation.target, translation.origins[0].order, translation.text

    def current(self, translation: Translation) -> Translation:
        """The stored record with this wording, with whatever has been added to it since; else as given."""
        key = translation.sentence, translation.target, translation.text
        return self.translations.get(translation.idiom, key) or translation

    def add_translation(self, translation: Translation) -> bool:
        """Add a wording, or its origins to the record that has it. False if they were all there."""
        known = self.current(translation)
        origins = sorted({*known.origins, *translation.origins}, key=attrgetter("order"))
        return self.translations.put(replace(known, origins=tuple(origins)))

    def withdraw(self, translation: Translation, origin: Origin) -> None:
        """Take an origin from a wording, and drop the wording if it had no other."""
        known = self.current(translation)
        if origins := tuple(other for other in known.origins if other != origin):
            self.translations.put(replace(known, origins=origins))
        else:
            self.translations.remove(known)

    def write(self, transaction: Transaction) -> None:
        self._ranks.clear()
        for groups in vars(self).values():
            if isinstance(groups, RecordGroups):
                groups.write(transaction)

    def save(self) -> None:
        with self.dataset.transaction() as transaction:
            self.write(transaction)
