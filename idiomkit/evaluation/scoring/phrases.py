"""Texts as words with stems and static vectors, so that two can be compared without a neural model."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
import regex
import Stemmer

from idiomkit.evaluation.entailment.model import load_tokenizer
from idiomkit.languages.english import STOP_WORDS, word_set
from idiomkit.languages.lexicon import package_file

# Letters only, since "well-mannered" must match "manners". Where there are no spaces, each is a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
WORD = regex.compile(rf"[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}])+")
_CLITIC = regex.compile(r" (s|t|d|m|ll|re|ve)\b")  # as in "one s" and "can t"
_FILLERS = STOP_WORDS | word_set("one oneself somebody someone something sb sth etc idiom s t")
_stem = lru_cache(maxsize=100_000)(Stemmer.Stemmer("english").stemWord)


@cache
def _embedding() -> tuple[Any, np.ndarray]:
    """WordLlama's tokenizer and table. Its own loader may turn to the network, so its files are read here."""
    from safetensors.numpy import load_file

    tokenizer = load_tokenizer(package_file("wordllama", "tokenizers/l2_supercat_tokenizer_config.json"))
    table = load_file(package_file("wordllama", "weights/l2_supercat_256.safetensors"))
    return tokenizer, table["embedding.weight"]


@lru_cache(maxsize=50_000)
def _vector(word: str) -> np.ndarray:
    tokenizer, table = _embedding()
    return table[tokenizer.encode(word, add_special_tokens=False).ids].sum(axis=0, dtype=np.float32)


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.sqrt(vector @ vector)


def is_content(word: str) -> bool:
    return word not in _FILLERS


class Words:
    """One or more lower-case words. A vector's length says how much meaning its word carries."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self.stems = list(map(_stem, self.words))
        vectors = np.array(list(map(_vector, self.words)))
        self.weights = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        self.directions = vectors / self.weights[:, None]
        self._codes = np.array(list(map(hash, self.stems)))

    def likeness(self, other: "Words") -> np.ndarray:
        """A row for each word here and a column for each other: 1 for the same stem, else the cosine."""
        return np.maximum(self.directions @ other.directions.T, self._codes[:, None] == other._codes)


class Phrase:
    """A text whose case and punctuation do not count. It is false if it has no word."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = WORD.findall(text.lower())
        self.content = [word for word in self.words if is_content(word)] or self.words
        self.plain = " ".join(self.words)

    def __bool__(self) -> bool:
        return bool(self.words)

    @property
    def spoken(self) -> str:
        """For a model to read: the words, with their apostrophes."""
        return _CLITIC.sub(r"'\1", self.plain)

    @cached_property
    def stems(self) -> list[str]:
        return list(map(_stem, self.words))

    @cached_property
    def direction(self) -> np.ndarray:
        return unit(sum(map(_vector, self.words[1:]), _vector(self.words[0])))

    @cached_property
    def fragments(self) -> frozenset[str]:
        """Runs of four characters, which match the parts of words that stems and vectors miss."""
        padded = f"  {self.plain} "
        return frozenset(padded[start : start + 4] for start in range(len(padded) - 3))


def content_stems(texts: Iterable[str]) -> set[str]:
    return set(map(_stem, content_words(tuple(texts))))


@lru_cache(maxsize=20_000)
def content_words(texts: tuple[str, ...]) -> tuple[str, ...]:
    """The different words of some glosses that carry meaning."""
    return tuple(dict.fromkeys(filter(is_content, WORD.findall(" ".join(texts).lower()))))
