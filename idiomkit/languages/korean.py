"""Korean: written in Hangul, with hanja or the Revised Romanisation as its reading."""

import re

from idiomkit.languages import han
from idiomkit.languages.inflecting.korean import conjugation_classes as conjugation_classes
from idiomkit.languages.inflecting.korean import inflection as inflection
from idiomkit.languages.script import fold, is_han

ENCODINGS = ("cp949",)
_ROMANISED = re.compile(
    r"(?:(?:kk|tt|pp|ss|jj|ch|[gkndtrlmbpsjh])?[wy]?(?:ae|eo|eu|oe|ui|[aeiou])(?:ng|[knltmp])??){1,16}"
)


def keys(form: str) -> list[str]:
    return [fold(form)]


def spellings(form: str) -> list[str]:
    return [form]


def is_hanja(text: str) -> bool:
    return bool(letters := fold(text)) and all(map(is_han, letters))


def cognate_key(form: str, reading: str = "") -> str:
    return han.chinese_form(fold(reading if is_hanja(reading) else form))


def is_reading(text: str) -> bool:
    words = re.split(r"[\s-]+", text.lower().strip())
    return is_hanja(text) or all(len(word) <= 32 and _ROMANISED.fullmatch(word) for word in words)
