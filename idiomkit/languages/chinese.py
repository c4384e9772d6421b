"""Chinese: simplified and traditional characters, read in pinyin or, in Cantonese, jyutping."""

import re

from idiomkit.languages import han, pinyin
from idiomkit.languages.cedict import listed_phrases
from idiomkit.languages.script import fold

ENCODINGS = ("gb18030", "cp950")
_TO_SIMPLIFIED = ("t2s", "tw2s")
_TO_TRADITIONAL = ("s2t", "s2tw", "s2hk")
_JYUTPING = re.compile(
    r"(?:(?:ng|[gk]w|[bpmfdtnlgkhwzcsj])?(?:(?:aa|oe|eo|yu|[aeiou])(?:ng|[iumnptk])?|m|ng)[1-6])+"
)


def keys(form: str) -> list[str]:
    # Conversion does not round-trip (旋乾转坤 becomes 旋干转坤), so the unconverted form is a key too.
    return han.with_conversions(fold(form), _TO_SIMPLIFIED)


def spellings(form: str) -> list[str]:
    return han.with_conversions(form, _TO_SIMPLIFIED + _TO_TRADITIONAL)


def cognate_key(form: str, reading: str = "") -> str:
    return han.chinese_form(fold(form))


def is_jyutping(text: str) -> bool:
    return _JYUTPING.fullmatch(fold(text)) is not None


def is_reading(text: str) -> bool:
    return pinyin.is_pinyin(text) or is_jyutping(text)


def usual_reading(form: str) -> str:
    """Pinyin with tone marks, for an idiom that no source gives one for.

    It is CC-CEDICT's where that has the idiom. Elsewhere a polyphone may come out wrong.
    """
    if listed := listed_phrases().get(form):
        return pinyin.with_tone_marks(listed.reading.replace(" r5", " er5"))

    from pypinyin import Style, lazy_pinyin

    return " ".join(lazy_pinyin(han.convert(form, "t2s"), style=Style.TONE, errors="ignore"))


def inflection(form: str) -> None:
    """Chinese idioms are written the same in every sentence."""


def conjugation_classes(form: str) -> tuple[str, ...]:
    return ()
