"""A first guess at the entry that some words make, for a person to correct."""

import re
from collections.abc import Sequence

from idiomkit.languages.script import tidy
from idiomkit.ocr.entries.examples import joined_text, read_examples
from idiomkit.ocr.entries.headwords import find_lead
from idiomkit.ocr.entries.romanisation import ReadingStyle, foreign_start
from idiomkit.ocr.entries.sense_numbers import CIRCLED
from idiomkit.ocr.entries.trimming import tidied_reading
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.scripts import CJK, LATIN_WORD, reads_as_english, shape
from idiomkit.proofreading.forms import Form, completed
from idiomkit.proofreading.words import PageWord, glyphs_in

_BETWEEN_SENSES = re.compile(rf"[;‖]|\s//?\s|{CIRCLED}|(?:^|\s)\(?\d\d?[.)]\s")
_UNTIL_CJK = re.compile(rf"(?:\([^()]*\)|[^{CJK}])*")  # but for a remark in brackets


def trimmed(text: str) -> str:
    """Without the marks that divided it from its neighbours."""
    return re.sub(r"^[\s,;:.)\]】/‖—–-]+|[\s,;:.(\[【/‖—–◇-]+$", "", text)


def senses_in(glyphs: list[Glyph]) -> list[str]:
    parts = _BETWEEN_SENSES.split(" ".join(joined_text(glyphs).split()))
    return [trimmed(part) for part in parts if re.search(r"\w", part)]


def headword_in(glyphs: list[Glyph], language: str) -> str:
    """All of the text, but for a number before it and brackets round it."""
    text = re.sub(r"^\W*\d+\W*", "", text_of(glyphs)).strip("【】〖〗〔〕[] \n.,;:")
    return tidy(text if language == "ko" else text.replace(",", "，"))


def _reading_end(glyphs: list[Glyph], form: str, language: str) -> int:
    if language == "zh":
        end, fit = pinyin.leading_pinyin(form, text_of(glyphs))
        if fit > pinyin.FITS:
            return end
    if not LATIN_WORD.search(text_of(glyphs)):
        return 0
    return foreign_start(glyphs, len(form) if language == "zh" else 0, ReadingStyle())[0]


def _until_cjk(glyphs: list[Glyph]) -> int:
    run = _UNTIL_CJK.match(shape(text_of(glyphs)))
    return run.end() if run else 0


def prefilled(words: Sequence[PageWord], language: str) -> Form:
    """A headword, its reading, the English that follows or else precedes it, and then examples."""
    glyphs, form = glyphs_in(words), completed({})
    lead = find_lead(text_of(glyphs), language)
    if lead is None:
        return form | {"translation": senses_in(glyphs)}
    before, after = glyphs[: lead.opening], glyphs[lead.rest :]
    latin, rest = after[: _until_cjk(after)], after[_until_cjk(after) :]
    reading_end = _reading_end(latin, lead.form, language)
    gloss = latin[reading_end:]
    if not reads_as_english(text_of(gloss)) and reads_as_english(text_of(before)):
        gloss = before
    form["headword"] = [lead.form]
    if reading := tidied_reading(latin[:reading_end]):
        form["reading"] = [reading]
    form["translation"] = senses_in(gloss)
    for example in read_examples([rest], language):
        form["example"] += [example.text, example.translation]
    return form
