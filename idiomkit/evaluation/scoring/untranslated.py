"""Renderings that only spell the idiom: in its own script, or in pinyin."""

from functools import lru_cache

from idiomkit.evaluation.scoring.meaning import Meaning
from idiomkit.evaluation.scoring.phrases import WORD
from idiomkit.languages import chinese, pinyin
from idiomkit.languages.english import is_word
from idiomkit.languages.script import fold, is_cjk

_is_pinyin = lru_cache(maxsize=50_000)(pinyin.is_pinyin)


def untranslated(meaning: Meaning, text: str) -> str:
    """The part of `text` that spells half of the idiom or more, unless a dictionary spells it so too."""
    form = fold(meaning.idiom.form)
    places = list(WORD.finditer(text))
    if text.isascii():
        words = [place[0].lower() for place in places]
    else:
        words = [place[0] if is_cjk(place[0][0]) else pinyin.toneless(place[0]) for place in places]
    runs = _runs(list(form), words) if not text.isascii() else []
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
