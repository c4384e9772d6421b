"""Telling idioms from other set phrases, with no dataset, by the word lists of our dependencies."""

import re
from collections.abc import Iterator
from functools import cache

from idiomkit.languages import glossary, japanese
from idiomkit.languages.inflecting.japanese import is_one_word
from idiomkit.languages.lexicon import chinese_words_tagged
from idiomkit.languages.script import is_han

_USUAL_LENGTH = 4


def is_collocation(form: str) -> bool:
    """True for two ordinary simplified words, as 滥用 and 职权, unless CC-CEDICT marks the whole."""
    is_two_words = len(form) == _USUAL_LENGTH and all(map(glossary.is_listed, (form[:2], form[2:])))
    return is_two_words and form not in glossary.marked_idioms()


@cache
def chinese_idioms() -> frozenset[str]:
    """Those that CC-CEDICT marks, and those that jieba does if a dictionary has them too.

    jieba alone also marks names from novels, halves of sayings and everyday phrases.
    """
    from pypinyin.constants import PHRASES_DICT

    tagged = (form for form in chinese_words_tagged("i") - glossary.names() if len(form) == _USUAL_LENGTH)
    attested = (form for form in tagged if glossary.is_listed(form) or form in PHRASES_DICT)
    marked = (form for form in glossary.marked_idioms() if len(form) >= _USUAL_LENGTH)
    return frozenset([*marked, *(form for form in attested if not is_collocation(form))])


def japanese_idioms_in(text: str) -> Iterator[str]:
    """The runs of four kanji that are idioms in Chinese, or one word to IPADIC, as 株式会社 is too."""
    kanji = "".join(char if is_han(char) else " " for char in text)
    for run in dict.fromkeys(re.findall(rf"(?<!\S)\S{{{_USUAL_LENGTH}}}(?!\S)", kanji)):
        if japanese.cognate_key(run) in chinese_idioms() or is_one_word(run):
            yield run
