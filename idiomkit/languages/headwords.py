"""What a headword must be like, wherever it comes from: a file, a scan, a command or the review page."""

import re
import unicodedata
from typing import NamedTuple

from idiomkit.languages import LANGUAGES, han, japanese, source_language
from idiomkit.languages.korean import is_hanja
from idiomkit.languages.script import has_cjk, is_cjk, is_han, script_language, tidy

MAX_HEADWORD_CHARS = 64
_MARKS = " ,，、。·・‧!！?？;；:：…—–~～〜ー〆○'‘’\"“”「」『』"  # what sayings are printed with
_BRACKETED = re.compile(r"\s*[(（\[［【〔]([^()（）\[\]［］【】〔〕]+)[)）\]］】〕]\s*$")
_FURIGANA = re.compile(r"([^\W\dぁ-ヿ]+)[(（\[]([ぁ-ヿ]+)[)）\]]")
FULL_STOPS = ("。", ".", "．", "｡")
_EITHER_CHARACTER = re.compile(r"(\w)[/／](\w)")
_LONGEST_TEXT = 8 * MAX_HEADWORD_CHARS  # a headword with its reading and spellings


class Headword(NamedTuple):
    form: str
    spellings: tuple[str, ...] = ()  # other ways to write it
    reading: str = ""


def _is_spelling(text: str, form: str, language: str) -> bool:
    return not headword_fault(text, language) and 2 * len(text) > len(form) and 2 * len(form) > len(text)


def _without_furigana(text: str) -> Headword:
    """一石[いっせき]二鳥[にちょう], as Anki and web pages write a reading."""
    form, reading = _FURIGANA.sub(r"\1", text), _FURIGANA.sub(r"\2", text).replace(" ", "")
    glossed = form != text and not any(map(is_han, reading))
    return Headword(tidy(form), reading=reading) if glossed else Headword(text)


def _is_other_script(one: str, other: str) -> bool:
    return han.shared_form(one) == han.shared_form(other)


def _without_slashes(headword: Headword, language: str) -> Headword:
    """Two spellings of the whole, as in 画蛇添足/畫蛇添足, or of single characters, as in 一言难/難尽."""
    form, *others = (part.strip() for part in re.split("[/／|]", headword.form))
    if not others:
        return headword
    is_whole = all(_is_other_script(form, other) for other in others)
    pairs = _EITHER_CHARACTER.findall(headword.form)
    if not is_whole and pairs and all(one != other and _is_other_script(one, other) for one, other in pairs):
        return headword._replace(form=_EITHER_CHARACTER.sub(r"\1", headword.form))
    if is_whole or (len(form) > 2 and all(_is_spelling(other, form, language) for other in others)):
        return headword._replace(form=form, spellings=(*others, *headword.spellings))
    return headword


def _without_glued_reading(headword: Headword, language: str) -> Headword:
    """一石二鳥いっせきにちょう and 유비무환有備無患, as text that is copied from a page has them."""
    form = headword.form
    if language == "ja" and (start := japanese.reading_start(form)):
        return headword._replace(form=form[:start], reading=form[start:])
    hanja, hangul = sorted([form[: len(form) // 2], form[len(form) // 2 :]])
    are_halves = len(hanja) == len(hangul) > 2
    if language == "ko" and are_halves and is_hanja(hanja) and not any(map(is_han, hangul)):
        return headword._replace(form=hangul, reading=hanja)
    return headword


def split_headword(text: str, language: str) -> Headword:
    """The tidied headword, less its full stop, and a reading or second spelling that follows it.

    Brackets that hold anything else stay in the form, for `headword_fault` to name.
    """
    headword = Headword(_without_stop(tidy(text)))
    if len(text) > _LONGEST_TEXT:
        return headword
    while (match := _BRACKETED.search(headword.form)) and has_cjk(form := headword.form[: match.start()]):
        inside = match[1].strip()
        if language == "ja" and _FURIGANA.search(form):
            break
        if language == "ko" and script_language(inside) == "ko" and not script_language(form):
            form, inside = inside, form  # the hanja came first
        if source_language(language).is_reading(inside) and not headword.reading:
            headword = headword._replace(form=form, reading=inside)
        elif _is_spelling(inside, _BRACKETED.sub("", form), language):
            headword = headword._replace(form=form, spellings=(inside, *headword.spellings))
        else:
            break
    if language == "ja" and not headword.reading:
        headword = _without_furigana(headword.form)._replace(spellings=headword.spellings)
    headword = _without_slashes(headword, language)
    if not headword.reading:
        headword = _without_glued_reading(headword, language)
    return headword._replace(form=_without_stop(headword.form))


def _without_stop(text: str) -> str:
    return text[:-1].rstrip() if text.endswith(FULL_STOPS) else text


def headword_fault(form: str, language: str) -> str | None:
    """Why `form` cannot be a headword of the language, if it cannot."""
    if not form.strip():
        return "it has no idiom"
    if len(form) > MAX_HEADWORD_CHARS:
        return f"the idiom is past the limit of {MAX_HEADWORD_CHARS} characters"
    if not has_cjk(form):
        return f'"{form}" is not {LANGUAGES[language]} text'
    strays = [
        char for char in form if not (is_cjk(char) or char in _MARKS or unicodedata.category(char) == "Mn")
    ]
    if strays:
        return f'"{form}" has "{"".join(strays)}", which is no part of a {LANGUAGES[language]} headword'
    if (other := script_language(form) or language) != language:
        return f'"{form}" looks {LANGUAGES[other]}; use --language {other}'
    return None
