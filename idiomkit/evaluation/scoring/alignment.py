"""Whether an English sentence translates its Chinese line, or some other one."""

import math

import numpy as np

from idiomkit.evaluation.scoring.phrases import Phrase, Words, content_words
from idiomkit.languages import han
from idiomkit.languages.glossary import glosses, listed_words

FEWEST_WORDS = 3  # of several characters; a shorter line shows too little
_LETTERS_PER_CHARACTER = 3.5  # in WMT21's English translations of Chinese news


def alignment_signals(source: str, translation: str) -> dict[str, float]:
    """How far each side accounts for the other's words and length. A short line gives no signals.

    Sums are divided by the root of their count, so that the evidence grows with the line as a z-score does.
    """
    source_words = dict.fromkeys(listed_words(han.shared_form(source)))
    glossed = {word: english for word in source_words if (english := content_words(glosses(word)))}
    is_long = np.array([len(word) > 1 for word in glossed])  # a single character has too many senses
    phrase = Phrase(translation)
    if is_long.sum() < FEWEST_WORDS or not phrase:
        return {}

    translated = Words(dict.fromkeys(phrase.content))
    likeness = Words(word for english in glossed.values() for word in english).likeness(translated)
    starts = np.cumsum([0, *map(len, glossed.values())])[:-1]
    rendered = np.maximum.reduceat(likeness.max(axis=1), starts)
    explained = np.average(likeness.max(axis=0), weights=translated.weights)

    source_size, translation_size = math.sqrt(is_long.sum()), math.sqrt(len(translated.words))
    expected_length = _LETTERS_PER_CHARACTER * len(source)
    return {
        "source_size": source_size,
        "rendered": float(rendered[is_long].mean()) * source_size,
        "translation_size": translation_size,
        "explained": float(explained) * translation_size,
        "length_gap": abs(len(translation) - expected_length) / math.sqrt(len(translation) + expected_length),
    }
