"""Japanese: new and old kanji forms and the repeat mark, read in kana or romaji."""

import re

import Levenshtein

from idiomkit.languages import han
from idiomkit.languages.inflecting.japanese import conjugation_classes as conjugation_classes
from idiomkit.languages.inflecting.japanese import inflection as inflection
from idiomkit.languages.inflecting.japanese import likely_reading
from idiomkit.languages.script import fold, is_han, script_language, unaccented

ENCODINGS = ("cp932", "euc_jp")
_READS_IT = 0.5  # the likeness to the likely reading, which few endings and phrases reach by chance
_LONGEST_ENDING = 3  # kana that may be like the reading and still be part of the word, as in 疑わしい
_ROMAJI = re.compile(r"(?:(?:([kstpgdbz])\1?|ss?h|[tc]?ch|t?ts|[nhfmrwjv])?y?[aeiou]|n|m(?=[bpm]))++")


def keys(form: str) -> list[str]:
    plain = han.without_repeat_marks(fold(form))
    converted = han.convert(plain, "t2jp"), han.convert(plain, "s2t", "t2jp")
    return list(dict.fromkeys([fold(form), plain, *converted]))


def spellings(form: str) -> list[str]:
    plain = han.with_conversions(han.without_repeat_marks(form), ("t2jp", "jp2t"))
    return list(dict.fromkeys([form, *plain, *map(han.with_repeat_marks, plain)]))


def cognate_key(form: str, reading: str = "") -> str:
    return han.chinese_form(han.convert(fold(form), "jp2t"))


def is_kana(text: str) -> bool:
    letters = fold(text)
    return script_language(letters) == "ja" and not any(is_han(char) or char.isascii() for char in letters)


def reading_start(text: str) -> int | None:
    """Where a reading starts that follows its word with no space, as in 驚天動地きょうてんどうち."""
    tail = re.search("[ぁ-ゖー]+$", text)
    if not tail or not any(map(is_han, text)):
        return None
    starts = range(tail.start(), len(text) // 2 + 1)  # no reading is shorter than its word
    fits = {start: Levenshtein.ratio(likely_reading(text[:start]), text[start:]) for start in starts}
    best = max(fits, key=lambda start: fits[start], default=None)
    return best if best and fits[best] >= _READS_IT and len(text) - best > _LONGEST_ENDING else None


def reading_end(text: str) -> int | None:
    """The same for the end of one that comes first, as in きょうてんどうち驚天動地."""
    kana = re.match("[ぁ-ゖー]+", text)
    if not kana or kana.end() <= _LONGEST_ENDING or kana.end() == len(text):
        return None
    return kana.end() if Levenshtein.ratio(likely_reading(text[kana.end() :]), kana[0]) >= _READS_IT else None


def is_romaji(text: str) -> bool:
    words = re.split(r"[\s'’-]+", unaccented(text).lower().strip())
    return all(map(_ROMAJI.fullmatch, words))


def is_reading(text: str) -> bool:
    return is_kana(text) or is_romaji(text)
