"""Renderings that their words alone decide, so that the model need not be asked."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise

from idiomkit.evaluation.items import Assessment
from idiomkit.evaluation.scoring.examining import Examined
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD, Phrase
from idiomkit.evaluation.scoring.weights import Weights
from idiomkit.languages import chinese, pinyin
from idiomkit.languages.english import is_word, word_set
from idiomkit.languages.lexicon import english_bigrams
from idiomkit.languages.script import fold, is_cjk

ANOTHER_LINE = "The sentence seems to translate another line."
NO_WORD = Assessment("", 0.0, 0.0, "omitted", "The translation has no word.")
_SCRAMBLED = "It has the dictionary's words in an order that English does not."
_CONJUNCTIONS = word_set("and or nor")  # the words that they join may change places
_is_pinyin = lru_cache(maxsize=50_000)(pinyin.is_pinyin)


def _untranslated(meaning: Meaning, text: str) -> str:
    """The part of `text` that spells half of the idiom or more, unless a dictionary spells it so too."""
    form = fold(meaning.idiom.form)
    places = list(WORD.finditer(text))
    if text.isascii():
        words, runs = [place[0].lower() for place in places], []
    else:
        words = [place[0] if is_cjk(place[0][0]) else pinyin.toneless(place[0]) for place in places]
        runs = _runs(list(form), words)
    if meaning.idiom.language == "zh" and any(map(_is_pinyin, words)):
        runs += _runs([pinyin.toneless(each) for each in chinese.usual_reading(form).split()], words)
    for count, first, last in sorted(runs, reverse=True):
        spelt = words[first : last + 1]
        # Two syllables can be English by chance, as "long" and "man" are.
        by_chance = count < 3 and all(word.isascii() and is_word(word) for word in spelt)
        in_dictionary = any("".join(spelt) in fold(sense) for sense in meaning.senses)
        if 2 * count >= len(form) and not by_chance and not in_dictionary:
            return text[places[first].start() : places[last].end()]
    return ""


def _runs(syllables: list[str], words: list[str]) -> list[tuple[int, int, int]]:
    """Where whole words spell two or more neighbouring syllables: how many, the first word and the last."""
    counts = {
        "".join(syllables[start:end]): end - start
        for start in range(len(syllables))
        for end in range(start + 1, len(syllables) + 1)
    }
    runs = []
    for first in range(len(words)):
        last = first
        while last < len(words) and (count := counts.get("".join(words[first : last + 1]))) and words[last]:
            if count > 1:
                runs.append((count, first, last))
            last += 1
    return runs


def _keeps_order(stems: list[str], sense: list[str]) -> bool:
    remaining = iter(sense)
    return all(stem in remaining for stem in stems)


def _is_scrambled(meaning: Meaning, phrase: Phrase) -> bool:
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


def evident(examined: Examined, weights: Weights) -> Assessment | None:
    """Its assessment, or None where that takes the model."""
    meaning, rendering, phrase = examined.meaning, examined.rendering, examined.phrase
    if spelt := _untranslated(meaning, rendering.translation):
        reason = f'"{spelt}" spells the idiom and does not translate it.'
        return Assessment(spelt if rendering.context else examined.span, 0.0, 0.0, "pinyin", reason)
    aligned = examined.aligned(weights)
    if aligned is not None and aligned < weights.least_aligned:
        return Assessment("", 0.0, 0.0, "wrong", ANOTHER_LINE, aligned)
    for text, sense in meaning.senses.items():
        if sense.words == phrase.words:
            return Assessment(examined.span, 1.0, 0.0, "good", f"It is {meaning.quoted(text)}.", aligned)
    if rendering.context is None and _is_scrambled(meaning, phrase):
        return Assessment(examined.span, 0.0, 0.0, "wrong", _SCRAMBLED)
    return None
