"""Han characters, which all three source languages use: their regional forms and the repeat mark."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from idiomkit.languages.script import is_han


@cache
def _converter(name: str) -> Any:
    from opencc import OpenCC

    return OpenCC(name)


def convert(text: str, *conversions: str) -> str:
    """The text after each of OpenCC's conversions in turn."""
    for name in conversions:
        text = _converter(name).convert(text)
    return text


def with_conversions(form: str, conversions: Iterable[str]) -> list[str]:
    """`form` itself, then what each conversion makes of it."""
    return list(dict.fromkeys([form, *(convert(form, name) for name in conversions)]))


def without_repeat_marks(text: str) -> str:
    """正々堂々 as 正正堂堂. Two marks repeat two characters: 後手々々 is 後手後手."""
    if "々" not in text:
        return text
    return re.sub(r"([^々]{2})々々|([^々])々", r"\1\1\2\2", text)


def with_repeat_marks(text: str) -> str:
    return re.sub(r"(.)\1", lambda match: f"{match[1]}々" if is_han(match[1]) else match[0], text)


def shared_form(text: str) -> str:
    """One spelling for Chinese, Japanese and Korean forms of the same characters."""
    # Simplified Chinese and new Japanese forms overlap (芸, 弁), so each language maps to this on its own.
    return convert(without_repeat_marks(text), "tw2s")


def _is_usual(char: str) -> bool:
    """True for a character of everyday simplified Chinese, and for whatever is no Han character."""
    return not is_han(char) or bool(char.encode("gb2312", "ignore"))


@cache
def _usual_form(char: str) -> str:
    """The everyday character that a leftover of OpenCC's is a form of, such as 举 for 擧, or else itself."""
    from idiomkit.languages.cedict import variant_characters

    forms = [char, convert(char, "t2jp"), convert(char, "jp2t")]
    forms += [variant_characters().get(form, form) for form in forms]
    return next(filter(_is_usual, (convert(form, "t2s") for form in forms)), char)


def chinese_form(text: str) -> str:
    """The `shared_form`, with old and rare forms of characters as everyday ones too."""
    return "".join(char if _is_usual(char) else _usual_form(char) for char in shared_form(text))


def shared_characters() -> list[tuple[str, str, str]]:
    """Each character that a cognate key changes, with what it is in Chinese text and in Japanese."""
    old = "\n".join(char for char in map(chr, range(0x10000)) if is_han(char) and char != "々")
    columns = (text.split("\n") for text in (old, chinese_form(old), chinese_form(convert(old, "jp2t"))))
    return [row for row in zip(*columns, strict=True) if len(set(row)) > 1]
