"""Finding the words of a translated sentence that render its idiom."""

from itertools import pairwise

import numpy as np

from idiomkit.evaluation.items import Context
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD, Words, content_words, is_content
from idiomkit.languages import han
from idiomkit.languages.glossary import glosses, listed_words

_CONTEXT_CHARS = 100  # of the source, on each side of the idiom
_CANDIDATES = 20
_LONGEST_SPAN = 16  # words
_GENEROSITY = 1.0  # log-odds added to each word, since a span cut short does more harm than a word too many


def _other_words(context: Context) -> list[str]:
    """English words that would translate the rest of the sentence."""
    before = context.sentence[max(0, context.start - _CONTEXT_CHARS) : context.start]
    rest = han.shared_form(f"{before} {context.sentence[context.end : context.end + _CONTEXT_CHARS]}")
    return list(dict.fromkeys(word for each in listed_words(rest) for word in content_words(glosses(each))))


def _neighbours(values: np.ndarray, reach: int) -> np.ndarray:
    return np.convolve(np.pad(values, reach), [1] * reach + [0] + [1] * reach, "valid")


def word_signals(meaning: Meaning, context: Context, translation: str) -> dict[str, np.ndarray]:
    """For each word of a translation that has some, the signs that it renders the idiom."""
    words = Words(word.lower() for word in WORD.findall(translation))
    count = len(words.words)
    content = np.array(list(map(is_content, words.words)), dtype=float)
    paired = np.array([pair in meaning.word_pairs for pair in pairwise(words.stems)], dtype=float)
    expected = count * (context.start + context.end) / 2 / len(context.sentence)
    signals = {
        "content": content,
        "in_sense": (own := content * meaning.words.likeness(words).max(axis=0)),
        "in_sense_pair": np.maximum(np.append(paired, 0), np.append(0, paired)),
        "similarity": content * (words.directions @ meaning.direction),
        "distance": np.log1p(abs(np.arange(count) + 0.5 - expected)),
    }
    if meaning.glosses:
        others = _other_words(context)
        explained = content * (Words(others).likeness(words).max(axis=0) if others else 0)
        signals["in_gloss"] = content * meaning.glosses.likeness(words).max(axis=0)
        signals["explained"] = explained
        signals["neighbours_explained"] = _neighbours(explained, 1)
        own = np.maximum(own, signals["in_gloss"]) * (1 - explained / 2)
    return signals | {"neighbours": _neighbours(own, 1), "surroundings": _neighbours(own, 3)}


def likeliest_spans(odds: np.ndarray, translation: str) -> list[str]:
    """The runs of words whose log-odds have the highest sums, the likeliest first."""
    sums = np.append(0, np.cumsum(odds + _GENEROSITY))
    words = list(WORD.finditer(translation))
    firsts, extra = np.divmod(np.arange(len(words) * _LONGEST_SPAN), _LONGEST_SPAN)
    inside = firsts + extra < len(words)
    firsts, lasts = firsts[inside], (firsts + extra)[inside]
    best = np.argsort(sums[firsts] - sums[lasts + 1], kind="stable")[:_CANDIDATES]
    return [translation[words[firsts[run]].start() : words[lasts[run]].end()] for run in best]
