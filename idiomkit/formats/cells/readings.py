"""Telling an idiom's reading from a translation, when either may be in Latin letters."""

import re
from functools import lru_cache
from itertools import islice, takewhile

from idiomkit.languages import chinese, english, pinyin, source_language
from idiomkit.languages.script import fold, has_cjk, is_cjk, is_han

_LONGEST_READING_CHARS = 400
_LEAST_SHARE_OF_READING_WORDS = 0.75  # of a sentence's words, which leaves room for names and loanwords
_LEADING = re.compile(r"\s*[(（\[［【]([^()（）\[\]［］【】]+)[)）\]］】]")
_TRAILING = re.compile(r"[(（\[［【]([^()（）\[\]［］【】]+)[)）\]］】]\s*$")
_WORD = re.compile(r"[^\s:：—–(（]+")
_is_pinyin = lru_cache(maxsize=20_000)(pinyin.is_pinyin)
GAP = " \u00a0\u3000\t\n:：=,，;；|／—–-"  # what people put between the parts of an entry


def reads(text: str, form: str, language: str) -> bool:
    """True if `text` is plainly how `form` is read, in any usual notation."""
    if not text or len(text) > _LONGEST_READING_CHARS:
        return False
    if language == "zh":
        # Other languages have accents too, and "à la mode" is spelt like pinyin.
        if pinyin.tone_count(text) >= max(2, sum(map(is_han, form)) / 2):
            return pinyin.is_pinyin(text) or chinese.is_jyutping(text)
        return pinyin.is_zhuyin(text) or pinyin.spells(text, form)
    if not source_language(language).is_reading(text):
        return False
    if has_cjk(text):
        written, spoken = (sum(map(is_cjk, each)) for each in (form, text))
        return spoken == written if language == "ko" else spoken >= written
    shortest = sum(1 + is_han(char) for char in form if is_cjk(char))
    return len(pinyin.toneless(text)) >= shortest and not english.is_word(text)


def reads_sentence(text: str, sentence: str, language: str) -> bool:
    """True if `text` is a whole sentence in pinyin, kana or a romanisation."""
    words = re.findall(r"[^\W\d]+", text)
    read = sum(map(source_language(language).is_reading, words))
    return len(fold(text)) >= len(fold(sentence)) and read > _LEAST_SHARE_OF_READING_WORDS * len(words)


def _leading_reading(text: str, form: str, language: str) -> tuple[str, str]:
    """The reading that `text` starts with, if it does, and the rest."""
    if (match := _LEADING.match(text)) and reads(match[1].strip(), form, language):
        return match[1].strip(), text[match.end() :].lstrip(GAP)
    words = list(islice(_WORD.finditer(text[:_LONGEST_READING_CHARS]), 2 * len(form)))
    if language == "zh":  # the longest first, since "tiān" could also be two syllables
        words = list(takewhile(lambda word: _is_pinyin(word[0].strip(GAP)), words))[::-1]
    for end in (word.end() for word in words):
        start = text[:end].strip(GAP)
        whole = pinyin.looks_like_pinyin(start, form) if language == "zh" else has_cjk(start)
        if whole and reads(start, form, language):
            return start, text[end:].lstrip(GAP)
    return "", text


def split_reading(text: str, form: str, language: str) -> tuple[str, str]:
    """The reading that `text` starts with, or ends with in brackets, and the rest."""
    if (match := _TRAILING.search(text[-_LONGEST_READING_CHARS:])) and reads(
        match[1].strip(), form, language
    ):
        return match[1].strip(), text[: -len(match[0])].rstrip()
    return _leading_reading(text, form, language)
