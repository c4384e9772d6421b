"""Divide an entry at the circled numbers of its senses.

Their hairlines wear away first, so they are often read as brackets, as digits or as nothing. The room that
one took between two words then still shows it. Lengths are in letter heights.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from idiomkit.ocr.entries.sense_numbers import CIRCLED, ExampleStart, Part
from idiomkit.ocr.layout.glyphs import Glyph, spare_width, text_of
from idiomkit.ocr.layout.rows import is_full
from idiomkit.ocr.scripts import CJK, shape

CIRCLE = 1.0  # a circled number is wider than this, and a dash is not
CIRCLE_AND_SPACE = 1.5
WIDEST_SPACE = 1.4  # between the words of a justified line
MEASURING_ERROR = 0.25
CIRCLE_AT_MARGIN = 0.9  # a little narrower, since the margin is that of the letters
SURE_LETTER = 0.7  # the certainty from which a lone "a" or "I" is a word
OPENS_LINES = 0.8  # the share of circled numbers that start a line, from which all do
_LONGEST_NUMBER = 3  # characters that a worn number is read as
_INTO_EXAMPLE = 12  # characters past a gap, which show whether an example has begun
_WORD = re.compile(r"[A-Za-z](?:[A-Za-zà-ÿ']|-\n?(?=[a-z]))*|\d[\d,]{2,}|\d\d(?<!1\d)")


def do_circles_open_lines(texts: Sequence[str]) -> bool:
    """True for a book that gives each of its circled senses a new line."""
    before = [match[1] for text in texts for match in re.finditer(rf"(?s)(?<=.)(.){CIRCLED}", text)]
    return before.count("\n") > OPENS_LINES * len(before)


def circled_parts(body: list[Glyph], example_start: ExampleStart, *, by_line: bool) -> list[Part]:
    """`by_line` says that each sense has a new line. Then a short line shows a number, and no gap does."""
    text = shape(text_of(body))
    words = list(_sure_words(body, text))
    if not words:
        return [Part(body)]
    lead = text[: words[0].start()]
    has_definition = CJK in lead and len(lead.strip()) > _LONGEST_NUMBER
    start = 0 if has_definition else len(_without_opener(lead))
    is_numbered = bool(re.search(r"[^\s(\"]", lead))

    parts: list[Part] = []
    for word, following in pairwise(words):
        gap = text[word.end() : following.start()]
        circled = re.search(CIRCLED, gap)
        example = start + example_start(body[start : following.start() + _INTO_EXAMPLE])
        is_in_example = example < following.start()
        last, first = body[word.end() - 1], body[following.start()]
        if by_line:
            is_worn = (
                last.cell is not first.cell and not last.cell.exact and not is_full(last.cell, first.cell)
            )
        else:
            is_worn = _has_worn_number(gap, last, first, len(parts) + 2)
        if not circled and (is_in_example or not is_worn):
            continue
        tail = gap[: circled.start()] if circled else gap
        if not is_in_example:
            tail = re.split(r"[\s\d(]", tail)[0]  # the word's own punctuation
        is_sure = circled or is_numbered or _shows_a_mark(body[word.end() : following.start()], first)
        warning = "" if is_sure else "a worn number may follow this sense"
        parts.append(Part(body[start : word.end() + len(tail)], warning))
        start = word.end() + len(_without_opener(gap))
        is_numbered = True
    return [*parts, Part(body[start:])]


def _sure_words(body: list[Glyph], text: str) -> Iterator[re.Match[str]]:
    """Words and numbers, but not the single letters and digits that a worn number is read as."""
    for match in _WORD.finditer(text):
        word = match[0]
        glyph = body[match.start()]
        is_ending = word in "smge" and text[: match.start()].endswith((".", "'"))  # of "one's" or "e.g."
        is_sure_word = word in "aAI" and (glyph.certainty > SURE_LETTER or glyph.other == word)
        if len(word) > 1 or is_ending or is_sure_word:
            yield match


def _without_opener(gap: str) -> str:
    """A bracket or a quotation mark just before a word is part of its sense."""
    return gap.rstrip('("')


def _shows_a_mark(gap: list[Glyph], first: Glyph) -> bool:
    """True if either reader saw something in the gap that is more than punctuation."""
    by_first_reader = shape(text_of(gap))
    by_second_reader = "".join(glyph.other or "" for glyph in gap) + (first.other or "")[:-1]
    return bool(re.search(r"[\w@©®]", by_first_reader + by_second_reader))


def _has_worn_number(gap: str, last: Glyph, first: Glyph, number: int) -> bool:
    """Whether something like this circled number stands between the last letter of a word and the next."""
    if re.search(r"—|\.\.|…", gap) or gap.count(CJK) > 1:
        return False
    if re.search(rf"(?<!\d){number}(?!\d)", gap):
        return True
    if last.cell.exact or not (last.extent and first.extent):
        return False
    if last.blotted and first.blotted:
        return True
    spare = spare_width(last, first)
    if spare is None:
        return _has_room_at_end(last, last.extent[1]) or _has_room_at_start(first, first.extent[0])
    return spare > CIRCLE + first.cell.word_gap or (spare > WIDEST_SPACE and " - " not in gap)


def _has_room_at_start(first: Glyph, word_left: float) -> bool:
    line = first.cell
    indent = line.indent + word_left - line.left
    return indent - line.body_indent > CIRCLE_AND_SPACE


def _has_room_at_end(last: Glyph, word_right: float) -> bool:
    """In justified text, even a number that wore away entirely leaves its line short of the margin."""
    line = last.cell
    if line.justified and line.word_gap < WIDEST_SPACE and line.room - line.word_gap > CIRCLE:
        return True
    unread = line.right - word_right - line.word_gap
    short = line.room if line.justified else 0
    return unread > MEASURING_ERROR and unread + short > CIRCLE_AT_MARGIN
