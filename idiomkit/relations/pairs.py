"""Cognates in other languages, and variants and near-synonyms in an idiom's own."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from idiomkit.cleaning.variants import find_variants
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.phrases import Phrase
from idiomkit.languages import chosen_language
from idiomkit.languages.glossary import glosses
from idiomkit.languages.targets import DEFAULT_TARGET, is_english, target_code
from idiomkit.relations.divergence import divergences

Kind = Literal["cognate", "variant", "synonym"]

_MOST_SYNONYMS = 5  # that are sought for one idiom; it may be among those of more
_FEWEST_SHARED_WORDS = 2  # in the senses that near-synonyms share
_MOST_IDIOMS_OF_A_SENSE = 50  # one that more have says little of any
_SHORTEST_REORDERED = 4  # characters; shorter words mean other things in another order
_SENSES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class RelationRecord:
    """Two related idioms. A meaning is the dictionaries' first few translations, with "; " between."""

    kind: Kind
    id: str
    idiom: str
    language: str
    meaning: str
    other_id: str
    other_idiom: str
    other_language: str
    other_meaning: str
    basis: str  # why they are related, in words
    divergence: float | None  # of two translated cognates' meanings: 0 for the same, about 1 for unrelated

    def reversed(self) -> "RelationRecord":
        one = self.id, self.idiom, self.language, self.meaning
        other = self.other_id, self.other_idiom, self.other_language, self.other_meaning
        return RelationRecord(self.kind, *other, *one, self.basis, self.divergence)


class _Relations:
    def __init__(self, dataset: Dataset, catalogue: Catalogue) -> None:
        self._dataset, self._catalogue = dataset, catalogue
        self._senses = {key: _senses(idiom, catalogue.target) for key, idiom in catalogue.idioms.items()}
        self._meanings = {key: "; ".join(senses[:_SENSES_SHOWN]) for key, senses in self._senses.items()}

    def _record(self, kind: Kind, one: Idiom, other: Idiom, basis: str) -> RelationRecord:
        own, theirs = ((each.id, each.form, each.language, self._meanings[each.id]) for each in (one, other))
        return RelationRecord(kind, *own, *theirs, basis, divergence=None)

    def _every_sense(self, key: str) -> list[str]:
        idiom = self._catalogue.idioms[key]
        listed = glosses(cognate_key(idiom)) if idiom.language == "zh" else ()
        return list(dict.fromkeys([*self._senses[key], *filter(Phrase, listed)]))

    def _with_divergence(self, pairs: list[RelationRecord]) -> list[RelationRecord]:
        """The model knows only English."""
        is_measured = is_english(self._catalogue.target)
        translated = [pair for pair in pairs if is_measured and pair.meaning and pair.other_meaning]
        meanings = [(self._every_sense(pair.id), self._every_sense(pair.other_id)) for pair in translated]
        measured = dict(zip(translated, divergences(self._dataset, meanings), strict=True))
        return [replace(pair, divergence=measured.get(pair)) for pair in pairs]

    def cognates(self) -> list[RelationRecord]:
        """Those that diverge most come first."""
        idioms = self._catalogue.idioms.values()
        if len({idiom.language for idiom in idioms}) < 2:
            return []
        by_characters: dict[str, list[tuple[Idiom, str]]] = defaultdict(list)
        for idiom in idioms:
            key = cognate_key(idiom)
            characters = "".join(sorted(key)) if len(key) >= _SHORTEST_REORDERED else key
            by_characters[characters].append((idiom, key))
        found = []
        for group in by_characters.values():
            for (one, key), (other, other_key) in combinations(group, 2):
                if one.language != other.language:
                    basis = "the same characters" if key == other_key else "the same characters, reordered"
                    found.append(self._record("cognate", one, other, basis))
        found = self._with_divergence(found)
        return sorted(found, key=lambda each: (each.divergence is None, -(each.divergence or 0)))

    def variants(self) -> list[RelationRecord]:
        return [self._record("variant", *pair) for pair in find_variants([self._catalogue])]

    def synonyms(self, variants: list[RelationRecord]) -> Iterator[RelationRecord]:
        """Idioms that share senses of two words in all. "Outstanding" alone is not enough."""
        idioms = self._catalogue.idioms
        senses = {key: {_gist(sense): sense for sense in reversed(own)} for key, own in self._senses.items()}
        sharing: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
        for key, own in senses.items():
            for gist in own:
                sharing[idioms[key].language, gist].append(key)

        seen = {frozenset([each.id, each.other_id]) for each in variants}
        for key, own in senses.items():
            shared_words: Counter[str] = Counter()
            for gist in own:
                if len(others := sharing[idioms[key].language, gist]) <= _MOST_IDIOMS_OF_A_SENSE:
                    shared_words.update({other: len(gist) for other in others if other != key})
            for other, words in shared_words.most_common(_MOST_SYNONYMS):
                if words >= _FEWEST_SHARED_WORDS and (pair := frozenset([key, other])) not in seen:
                    seen.add(pair)
                    shared = [f'"{sense}"' for gist, sense in reversed(own.items()) if gist in senses[other]]
                    basis = f"both mean {' and '.join(shared[:_SENSES_SHOWN])}"
                    yield self._record("synonym", idioms[key], idioms[other], basis)


def _senses(idiom: Idiom, target: str) -> list[str]:
    texts = dictionary_translations(idiom, target)
    return list(dict.fromkeys(sense.strip() for text in texts for sense in text.split(";") if Phrase(sense)))


def _gist(sense: str) -> tuple[str, ...]:
    """What two dictionaries' wordings of one sense share. A negation counts, and "to be" does not."""
    phrase = Phrase(sense)
    kept = {*phrase.content, "not", "no", "never", "without", "nothing"}
    return tuple(stem for word, stem in zip(phrase.words, phrase.stems, strict=True) if word in kept)


def find_relations(dataset: Dataset, catalogue: Catalogue) -> list[RelationRecord]:
    relations = _Relations(dataset, catalogue)
    variants = relations.variants()
    return [*relations.cognates(), *variants, *relations.synonyms(variants)]


def relation_records(
    dataset: Dataset, *, language: str | None = None, source: str | None = None, target: str = DEFAULT_TARGET
) -> list[RelationRecord]:
    """One record for each pair of cognates, the most divergent first, then of variants and near-synonyms."""
    language, target = chosen_language(language), target_code(target)
    catalogue = load_catalogue(dataset, language=language, source=source, machine=False, target=target)
    return find_relations(dataset, catalogue)
