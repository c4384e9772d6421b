"""Finding the words of a translated sentence that render its idiom."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from idiomkit.evaluation.items import Context
from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD, Words, content_words, is_content
from idiomkit.evaluation.scoring.weights import Linear
from idiomkit.languages import han
from idiomkit.languages.glossary import glosses, listed_words

_CONTEXT_CHARS = 100  # of the source, on each side of the idiom
_LONGEST_SPAN = 16  # words
# Log-odds added to each word, since a span cut short does more harm than a word too many
_WORD_BONUS, _WIDER_WORD_BONUS = 1.0, 3.0
_NEGATION = r"\b(?:not|no|never|without|cannot|hardly|\w+n['’]t)"
_ENDS_NEGATED = re.compile(rf"{_NEGATION}(?: \w+)? $", re.IGNORECASE)  # "it was not ", "it isn't a "
_PAST_NEGATION = re.compile(rf".*?{_NEGATION} +(?=[^\W\d_])", re.IGNORECASE)  # "was not " of "was not kind"
# Chinese words that a translator may render with a negation
_CHINESE_NEGATION = "(?:[不没沒无無非别別未勿莫毋甭否免忌禁难難缺少岂豈何哪]|杜绝|杜絕|防止|拒)"
_DENIES_WHAT_FOLLOWS = re.compile(rf"{_CHINESE_NEGATION}\w{{0,2}}$")  # 并不是, 不能再


class FoundSpan(NamedTuple):
    text: str
    wider: str  # with the words around it that may belong to it
    absence: float  # the log-odds against the likeliest word, or 0
    unexplained: float  # about how many words of `wider` translate nothing else in the line

    @property
    def is_likely(self) -> bool:
        """False where the words are only the least unlikely, as when a translation omits the idiom."""
        return self.absence < _WORD_BONUS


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


def _likeliest_run(odds: np.ndarray) -> slice:
    """The run of words whose log-odds have the highest sum."""
    sums = np.append(0, np.cumsum(odds))
    firsts, extra = np.divmod(np.arange(len(odds) * _LONGEST_SPAN), _LONGEST_SPAN)
    inside = firsts + extra < len(odds)
    firsts, ends = firsts[inside], (firsts + extra + 1)[inside]
    best = np.argmax(sums[ends] - sums[firsts])
    return slice(firsts[best], ends[best])


def find_span(meaning: Meaning, context: Context, translation: str, weights: Linear) -> FoundSpan:
    """A negation of the span belongs to it, unless the rest of a Chinese line accounts for one."""
    words, signals = list(WORD.finditer(translation)), word_signals(meaning, context, translation)
    odds = weights.log_odds(signals)
    is_chinese = meaning.idiom.language == "zh"
    is_affirmed = is_chinese and not re.search(_CHINESE_NEGATION, context.without_idiom())
    is_denied = is_chinese and _DENIES_WHAT_FOLLOWS.search(context.sentence, endpos=context.start)

    def text_of(run: slice) -> str:
        start, end = words[run][0].start(), words[run][-1].end()
        if is_affirmed and (negation := _ENDS_NEGATED.search(translation, endpos=start)):
            start = negation.start()
        elif is_denied and (negation := _PAST_NEGATION.match(translation, start, end)):
            start = negation.end()
        return translation[start:end]

    likeliest, wider = _likeliest_run(odds + _WORD_BONUS), _likeliest_run(odds + _WIDER_WORD_BONUS)
    unexplained = (signals["content"] - signals.get("explained", 0))[wider].sum()
    return FoundSpan(text_of(likeliest), text_of(wider), max(0.0, -float(odds.max())), float(unexplained))
