"""Telling which language some texts are in."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from idiomkit.languages import english, han
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.prose import can_write
from idiomkit.languages.script import is_cjk, is_han, script_language

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SAMPLE_CHARS = 4_000
_ENGLISH_SHARE = 0.85  # of the words, which leaves room for names
_GUESS_FROM, _SURE_FROM = 0.5, 0.95


class Guess(NamedTuple):
    language: str | None  # None where the texts do not tell
    sure: bool = False


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def is_mostly_cjk(text: str) -> bool:
    """A character counts as two letters, since it says about as much."""
    return 3 * sum(map(is_cjk, text)) > sum(map(str.isalpha, text))


def prose_language(texts: Sequence[str]) -> Guess:
    """The language of translations or definitions. Han characters alone are taken for Chinese."""
    unspaced = [text for text in texts if is_mostly_cjk(text[:200])]
    in_cjk = 2 * len(unspaced) > len(texts)
    sample = unspaced if in_cjk else texts
    text = "\n".join(text[:200] for text in sample)[:_SAMPLE_CHARS]
    if in_cjk:
        cjk = [*filter(is_cjk, text)]
        own = [char for char in cjk if not is_han(char)]
        language = script_language("".join(own)) if 10 * len(own) > len(cjk) else "zh"
        return Guess(language, sure=True)
    words = [word for word in re.findall(r"[^\W\d_]+", text) if len(word) > 2 and not is_cjk(word[0])]
    listed = sum(map(english.is_word, words))
    if listed >= _ENGLISH_SHARE * len(words):
        return Guess("en", sure=bool(words))
    language, chance = _identifier().classify(text)
    if chance >= _GUESS_FROM and len(language) == 2:  # its longer codes are dialects and "no language"
        return Guess(language, chance >= _SURE_FROM)
    return Guess("en" if 2 * listed > len(words) else None)


def _is_chinese(letters: str) -> bool:
    return can_write(letters, "gb2312") or can_write(letters, "big5")


def idiom_language(forms: Sequence[str]) -> Guess:
    """The language of a list of idioms, by its script or by characters that only one country uses."""
    scripts = Counter(map(script_language, forms))
    if 2 * scripts["ko"] > len(forms):
        return Guess("ko", sure=True)
    chinese, japanese = 0, scripts["ja"]
    for form in forms:
        if not script_language(form):
            letters = "".join(filter(is_han, form))
            in_china = "々" not in form and _is_chinese(letters)
            in_japan = can_write(letters, "shift_jis")
            chinese += in_china and not in_japan
            japanese += in_japan and not in_china and letters not in chinese_words()
    if chinese == japanese == 0:
        # Each idiom could be Chinese, but a list that mixes 会 and 強 is neither simplified nor traditional.
        letters = "".join(filter(is_han, "".join(forms)))
        mixed = can_write(letters, "shift_jis") and not _is_chinese(letters)
        return Guess("ja" if mixed and len(forms) > 2 else None)
    language = "ja" if japanese > chinese else "zh"
    return Guess(language, sure=language == "zh" or japanese > 4 * chinese)


def own_language(form: str) -> str | None:
    """The language that one idiom's characters leave no doubt of, if they do not."""
    if language := script_language(form):
        return language
    letters = "".join(filter(is_han, form))
    if not can_write(letters, "euc_jis_2004") and han.convert(letters, "s2t") != letters:
        return "zh"  # simplified, as Japan never writes
    return None
