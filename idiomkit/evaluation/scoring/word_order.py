"""Telling the dictionary's words in a senseless order, which the model of entailment reads past."""

from collections import Counter
from itertools import pairwise

from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import Phrase
from idiomkit.languages.english import word_set
from idiomkit.languages.lexicon import english_bigrams

_CONJUNCTIONS = word_set("and or nor")  # the words that they join may change places


def _keeps_order(stems: list[str], sense: list[str]) -> bool:
    remaining = iter(sense)
    return all(stem in remaining for stem in stems)


def is_scrambled(meaning: Meaning, phrase: Phrase) -> bool:
    """True if `phrase` is one sense's words in an order that neither the dictionary nor English has."""
    senses = [Phrase(sense).stems for sense in (*meaning.translations, *meaning.senses)]
    sources = [sense for sense in senses if Counter(phrase.stems) <= Counter(sense)]
    if not sources or any(_keeps_order(phrase.stems, sense) for sense in sources):
        return False
    for words, stems in zip(pairwise(phrase.words), pairwise(phrase.stems), strict=True):
        is_usual = stems in meaning.word_pairs or " ".join(words) in english_bigrams()
        if not is_usual and _CONJUNCTIONS.isdisjoint(words):
            return True
    return False
