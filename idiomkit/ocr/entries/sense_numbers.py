"""Divide an entry at the numbers or letters of its senses, such as "2." and "(b)".

OCR misreads and loses them, and a translation may have numbers of its own. So a number divides where it is
the next in order, or where it is written just as the book writes its sense numbers.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from idiomkit.languages.english import is_word
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.scripts import CJK, shape

CIRCLED = "[①-⒛⓫-⓾❶-➓]"
FEW_CIRCLED = 0.08  # of the entries, from which a book circles its numbers; worn ones are read as digits
FEW_NUMBERED = 0.12  # of the entries, from which it numbers its senses at all
_INTO_EXAMPLE = 3  # characters past a number, which show whether an example has begun

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]
_NUMERALS = {
    "a": list(ascii_lowercase),
    "A": list(ascii_uppercase),
    "i": _ROMAN,
    "I": [numeral.upper() for numeral in _ROMAN],
}
_FIRST_NUMBER = re.compile(rf"\W*?({CIRCLED}|[(\[]?1[.)\]]?(?!\d)|[(\[]?[aAiI][.)\]](?![a-z]\.))")
_SECOND_NUMBER = re.compile(r"\s(?P<opener>[(\[]?)2(?P<closer>[.)\]])")
_IN_DIGITS = re.compile(
    r"(?<![\dA-Z])(?<!\d[,.])[(\[]? ?"
    r"(?P<numeral>\d\d?|(?<![\w'])[lIi](?=[.)\]]))"  # a 1 is often read as a letter
    r"(?!,?\d|th\b|%)"
    r"(?P<closer> ?[.,:)\]]{0,2})"
)
_IN_LETTERS = re.compile(
    r"(?<![^\s;,.)])[(\[]?(?P<numeral>[A-Za-z]{1,4})(?P<closer>[.,:)\]]|(?=\s))(?![a-z]\.)"
)

ExampleStart = Callable[[list[Glyph]], int]  # where the first example of a text starts


class SenseNumber(NamedTuple):
    start: int
    end: int
    number: int
    is_well_formed: bool  # it is written as the book's are, so it is one even if its number is misread


class Part(NamedTuple):
    """A sense with its example."""

    glyphs: list[Glyph]
    warning: str = ""


def _first_number(text: str) -> str:
    """The number of a first sense that `text` starts with, such as "1.", "(a)" or "①"."""
    match = _FIRST_NUMBER.match(text)
    return match[1] if match else ""


def number_style(texts: Sequence[str]) -> str | None:
    """How the book of these entries writes the number of a first sense, if it numbers senses."""
    with_circles = sum(bool(re.search(CIRCLED, text)) for text in texts)
    if with_circles > FEW_CIRCLED * len(texts):
        return "①"
    by_first = Counter(filter(None, map(_first_number, texts)))
    seconds = filter(None, map(_SECOND_NUMBER.search, texts))
    by_second = Counter(f"{second['opener']}1{second['closer']}" for second in seconds)
    if max(by_first.total(), by_second.total()) <= FEW_NUMBERED * len(texts):
        return None
    # A "2" is read more surely than a "1".
    styles = by_second if 2 * by_second.total() > by_first.total() else by_first
    return styles.most_common(1)[0][0]


def has_numbers(text: str, style: str) -> bool:
    """True for an entry with senses 1 and 2, in a book that does not number as a rule."""
    return bool(_first_number(text)) and any(each.number == 2 for each in _candidates(text, style))


def numbered_parts(body: list[Glyph], style: str, example_start: ExampleStart) -> list[Part]:
    """The senses of an entry. `style` is how the book writes the number of a first sense."""
    text = shape(text_of(body))
    candidates = _candidates(text, style)
    parts = []
    start = _first_sense_start(text, candidates)
    expected = 2
    for index, candidate in enumerate(candidates):
        if candidate.start < start or not re.search("[A-Za-z]{2}", text[: candidate.start]):
            continue
        later = candidates[index + 1 :]
        example = start + example_start(body[start : candidate.end + _INTO_EXAMPLE])
        ends_sentence = re.search(r"[.!?。]\W*$", text[start : candidate.start])
        is_in_example = example < candidate.start and not ends_sentence
        is_outranked = is_in_example or any(each.number == expected and each.is_well_formed for each in later)
        if not _divides(text, candidate, expected, outranked=is_outranked, has_first=start > 0):
            continue

        warning = ""
        counts_on = not later or later[0].number == candidate.number + 1
        if candidate.number > expected and counts_on:
            warning = f"sense {expected} was not found, and may have run into this one"
            expected = candidate.number
        parts.append(Part(body[start : candidate.start], warning))
        start = candidate.end
        expected += 1
    return [*parts, Part(body[start:])]


def _divides(text: str, candidate: SenseNumber, expected: int, *, outranked: bool, has_first: bool) -> bool:
    following = text[candidate.end :]
    if candidate.number != expected:
        return candidate.is_well_formed and not outranked and bool(re.match(r"\s*[\w(\"]", following))
    if candidate.is_well_formed:
        return True
    counts_something = CJK in following[:2]
    return has_first and not outranked and not counts_something


def _first_sense_start(text: str, candidates: list[SenseNumber]) -> int:
    """A second number shows that there was a first, however that was read."""
    second = next((each for each in candidates if each.number == 2), None)
    is_surely_numbered = second is not None and second.is_well_formed
    for candidate in candidates:
        if text[candidate.start : candidate.end] in ("a", "A", "I") and not is_surely_numbered:
            continue  # it is a word
        words = re.findall("[A-Za-z]{2,}", text[: candidate.start])
        if not words and (candidate.number == 1 or candidate.is_well_formed):
            return candidate.end
        follows_pinyin = not all(map(is_word, words))
        if candidate.number == 1 and follows_pinyin and second and candidate.start < second.start:
            return candidate.end
    blot = re.match(r"\s*(\S{1,3})\s", text)
    if is_surely_numbered and blot and not re.fullmatch(r'[("]?(a|[A-Za-z]{2,3})', blot[1]):
        return blot.end()
    return 0


def _candidates(text: str, style: str) -> list[SenseNumber]:
    """Whatever may be the number of a sense, in order."""
    circled = [
        SenseNumber(*match.span(), int(unicodedata.numeric(match[0])), is_well_formed=True)
        for match in re.finditer(CIRCLED, text)
    ]
    closer = style[-1] if style[-1] in ".)]" else None
    numerals = _NUMERALS.get(style.strip("([.)]"))
    others = _in_letters(text, numerals, closer) if numerals else _in_digits(text, closer)
    return sorted([*circled, *others])


def _in_letters(text: str, numerals: list[str], closer: str | None) -> Iterator[SenseNumber]:
    for match in _IN_LETTERS.finditer(text):
        if match["numeral"] in numerals:
            number = numerals.index(match["numeral"]) + 1
            yield SenseNumber(*match.span(), number, is_well_formed=match["closer"] == closer)


def _in_digits(text: str, closer: str | None) -> Iterator[SenseNumber]:
    for match in _IN_DIGITS.finditer(text):
        if match["numeral"].isdigit():
            is_well_formed = closer is not None and closer in match["closer"]
            yield SenseNumber(*match.span(), int(match["numeral"]), is_well_formed)
        else:
            yield SenseNumber(*match.span(), 1, is_well_formed=False)
