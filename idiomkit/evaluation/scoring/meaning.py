"""What is known of one idiom: how dictionaries translate it, and what its characters say one by one."""

import re
from functools import cached_property, lru_cache
from itertools import accumulate, filterfalse, pairwise

import numpy as np

from idiomkit.cleaning.rules import clean
from idiomkit.dataset.catalogue import Idiom
from idiomkit.evaluation.scoring.phrases import WORD, Phrase, Words, content_words, unit
from idiomkit.languages import source_language
from idiomkit.languages.glossary import glosses
from idiomkit.languages.targets import is_english
from idiomkit.languages.translations import is_placeholder

_BETWEEN_SENSES = re.compile(r";| [-–—/] ")
_clean = lru_cache(maxsize=50_000)(clean)  # an evaluation asks for an idiom's translations several times


def sourced_translations(idiom: Idiom, target: str) -> dict[str, str]:
    """Every translation that has a word, cleaned, gold first, with the first source that gives it."""
    sources: dict[str, str] = {}
    for entry in idiom.entries:
        for text in filterfalse(is_placeholder, entry.translations):
            if WORD.search(cleaned := _clean(text, language=idiom.language, target=target)):
                sources.setdefault(cleaned, entry.source)
    return sources


def dictionary_translations(idiom: Idiom, target: str) -> list[str]:
    return list(sourced_translations(idiom, target))


def simplified(idiom: Idiom) -> str:
    """The idiom in simplified characters, as far as it is written or read in characters."""
    return source_language(idiom.language).cognate_key(idiom.form, idiom.reading)


def _pieces(translation: str) -> list[str]:
    return [piece.strip() for piece in _BETWEEN_SENSES.split(translation)]


class Meaning:
    """An idiom that has a dictionary translation, prepared for scoring renderings in one target.

    `without_gold`, it is for scoring gold itself against the other translations, of which it must have one.
    """

    def __init__(self, idiom: Idiom, target: str, *, without_gold: bool = False) -> None:
        self.idiom, self.target = idiom, target
        self._sources = sourced_translations(idiom, target)
        key = simplified(idiom) if is_english(target) else ""
        # The same characters can mean something else in Japanese or Korean.
        listed = [clean(sense) for sense in glosses(key)] if idiom.language == "zh" else []
        self.translations = list(self._sources)
        if without_gold:
            if set(Phrase(" ".join(listed)).words) <= set(Phrase(" ".join(self.translations)).words):
                listed = []  # they were imported, and have gold among them
            del self.translations[0]
        pieces = (piece for text in (*self.translations, *listed) for piece in _pieces(text))
        self.senses = {piece: phrase for piece in pieces if (phrase := Phrase(piece))}
        self.words = Words(word for phrase in self.senses.values() for word in phrase.content)
        self._starts = [0, *accumulate(len(phrase.content) for phrase in self.senses.values())][:-1]
        self.direction = unit(np.add.reduce([phrase.direction for phrase in self.senses.values()]))
        self.characters = {char: words for char in key if (words := content_words(glosses(char)))}

    def quoted(self, sense: str) -> str:
        """A translation or a sense, with the dictionary that has it."""
        holding = (
            source for text, source in self._sources.items() if sense in _pieces(text) or sense == text
        )
        return f'"{sense}" ({next(holding, "CC-CEDICT")})'

    def recall(self, likeness: np.ndarray) -> np.ndarray:
        """For each sense, the weighted share of its words that are found, given how well each word is."""
        found = np.add.reduceat(likeness * self.words.weights, self._starts)
        return found / np.add.reduceat(self.words.weights, self._starts)

    @cached_property
    def word_pairs(self) -> set[tuple[str, str]]:
        return {pair for phrase in self.senses.values() for pair in pairwise(phrase.stems)}

    @cached_property
    def glosses(self) -> Words | None:
        """The words that gloss single characters, in the order of `glossed`."""
        words = [word for words in self.characters.values() for word in words]
        return Words(words) if words else None

    @cached_property
    def glossed(self) -> list[str]:
        return [char for char, words in self.characters.items() for _ in words]

    def literal_words(self) -> list[str]:
        """The idiom's blacklist: words that gloss a character and are in no dictionary translation."""
        if self.glosses is None:
            return []
        known = set(self.words.stems)
        pairs = zip(self.glosses.words, self.glosses.stems, strict=True)
        return list(dict.fromkeys(word for word, stem in pairs if stem not in known))
