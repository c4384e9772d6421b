"""Divide an entry at the numbers or letters of its senses."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from idiomkit.languages.english import is_word
from idiomkit.ocr.layout.glyphs import Glyph, spare_width, text_of
from idiomkit.ocr.scripts import CJK, shape

CIRCLED = "[①-⒛⓫-⓾❶-➓]"
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]
_NUMERALS = {
    "a": list("abcdefghijklmnopqrstuvwxyz"),
    "A": list("ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    "i": _ROMAN,
    "I": [numeral.upper() for numeral in _ROMAN],
}
_NUMBER = re.compile(
    r"(?<![\dA-Z])(?<!\d[,.])[(\[]? ?(\d\d?|(?<![\w'])[lIi](?=[.)\]]))(?!,?\d|th\b|%)( ?[.,:)\]]{0,2})"
)
CIRCLE_WIDTH = 1.0  # letter heights; a circled number is wider than this, and a dash is not


class SenseNumber(NamedTuple):
    start: int
    end: int
    number: int  # 0 if it cannot be read
    formed: bool  # it is written as the book writes labels, so it is one even if its number is misread


class Part(NamedTuple):
    glyphs: list[Glyph]
    warning: str = ""


def first_label(text: str) -> str:
    """The label of a first sense that `text` starts with, such as "1.", "(a)" or "①"."""
    match = re.match(rf"\W*?({CIRCLED}|[(\[]?1[.)\]]?(?!\d)|[(\[]?[aAiI][.)\]](?![a-z]\.))", text)
    return match[1] if match else ""


def label_style(texts: Sequence[str]) -> str | None:
    """The label of a first sense in the book that these entries are from, if it numbers senses."""
    if sum(bool(re.search(CIRCLED, text)) for text in texts) > 0.08 * len(texts):
        return "①"  # worn ones are read as digits and brackets
    firsts = Counter(filter(None, map(first_label, texts)))
    # A "2" is read more surely than a "1".
    seconds = Counter(
        f"{found[1]}1{found[2]}" for text in texts if (found := re.search(r"\s([(\[]?)2([.)\]])", text))
    )
    labels = seconds if 2 * seconds.total() > firsts.total() else firsts
    return labels.most_common(1)[0][0] if max(firsts.total(), seconds.total()) > 0.12 * len(texts) else None


def has_numbers(text: str, style: str) -> bool:
    """True for an entry with senses 1 and 2, in a book that does not number as a rule."""
    return bool(first_label(text)) and any(label.number == 2 for label in _written(text, style))


def numbered_parts(body: list[Glyph], style: str, example_start: Callable[[list[Glyph]], int]) -> list[Part]:
    """The senses of an entry, each with its example. `style` is the book's label of a first sense."""
    text = shape(text_of(body))
    if re.match(CIRCLED, style):
        return _circled_parts(body, text, example_start)
    labels = _written(text, style)
    parts, done, expected = [], _after_first_label(text, labels), 2
    for index, (start, end, number, formed) in enumerate(labels):
        later = labels[index + 1 :]
        if start < done or not re.search("[A-Za-z]{2}", text[:start]):
            continue
        in_example = example_start(body[done : end + 3]) < start - done and not re.search(
            r"[.!?。]\W*$", text[done:start]
        )
        outranked = in_example or any(other.number == expected and other.formed for other in later)
        if number == expected:
            fits = formed or not (outranked or not done or CJK in text[end : end + 2])
        else:
            fits = formed and not outranked and bool(re.match(r"\s*[\w(\"]", text[end:]))
        if fits:
            skipped = number > expected and (not later or later[0].number == number + 1)
            parts.append(Part(body[done:start], _lost(expected) if skipped else ""))
            done, expected = end, (number if skipped else expected) + 1
    return [*parts, Part(body[done:])]


def _after_first_label(text: str, labels: list[SenseNumber]) -> int:
    """Where the first sense starts. A second label shows that there was a first, however it was read."""
    second = next((label for label in labels if label.number == 2), None)
    for start, end, number, formed in labels:
        words = re.findall("[A-Za-z]{2,}", text[:start])
        if text[start:end] in ("a", "A", "I") and not (second and second.formed):
            continue  # a word, not a label
        remains = (
            second and start < second.start and sum(map(is_word, words)) < max(len(words), 1)
        )  # of pinyin
        if (number == 1 and (not words or remains)) or (formed and not words):
            return end
    blot = re.match(r"\s*(\S{1,3})\s", text)
    return (
        blot.end()
        if second and second.formed and blot and not re.fullmatch(r'[("]?(a|[A-Za-z]{2,3})', blot[1])
        else 0
    )


def _lost(number: int) -> str:
    return f"sense {number} was not found, and may have run into this one"


def _written(text: str, style: str) -> list[SenseNumber]:
    """Whatever may be the label of a sense."""
    found = [
        SenseNumber(*match.span(), int(unicodedata.numeric(match[0])), True)
        for match in re.finditer(CIRCLED, text)
    ]
    closer = style[-1] if style[-1] in ".)]" else None
    if numerals := _NUMERALS.get(style.strip("([.)]")):
        for match in re.finditer(r"(?<![^\s;,.)])[(\[]?([A-Za-z]{1,4})([.,:)\]]|(?=\s))(?![a-z]\.)", text):
            if match[1] in numerals:
                found.append(SenseNumber(*match.span(), numerals.index(match[1]) + 1, match[2] == closer))
        return sorted(found)
    for match in _NUMBER.finditer(text):
        formed = bool(closer and closer in match[2] and match[1].isdigit())
        found.append(SenseNumber(*match.span(), int(match[1]) if match[1].isdigit() else 1, formed))
    return sorted(found)


def _circled_parts(body: list[Glyph], text: str, example_start: Callable[[list[Glyph]], int]) -> list[Part]:
    """Divide at circled numbers. Their hairlines wear away first, so the room they took counts too."""
    words = [match.span() for match in _sure_words(body, text)]
    if not words:
        return [Part(body)]
    lead = text[: words[0][0]]
    start = 0 if CJK in lead and len(lead.strip()) > 3 else words[0][0] - len(_opener(lead))
    numbered = bool(re.search(r"[^\s(\"]", lead))
    parts: list[Part] = []
    for (_, end), (following, _) in pairwise(words):
        between = text[end:following]
        circled = re.search(CIRCLED, between)
        in_example = example_start(body[start : following + 12]) < following - start
        if not circled and (in_example or not _took_room(body, end, following, between, len(parts) + 2)):
            continue
        tail = re.match(r"[^\s\d(]*", between[: circled.start() if circled else None])
        stop = (
            following - len(between) + circled.start()
            if circled and in_example
            else end + len(tail[0] if tail else "")
        )
        second = (
            "".join(glyph.other or "" for glyph in body[end:following]) + (body[following].other or "")[:-1]
        )
        sure = circled or numbered or parts or re.search(r"[\w@©®]", between + second)
        parts.append(Part(_balanced(body[start:stop]), "" if sure else "a worn number may follow this sense"))
        start = following - len(_opener(between))
    return [*parts, Part(_balanced(body[start:]) if parts or numbered else body[start:])]


def _sure_words(body: list[Glyph], text: str) -> Iterator[re.Match[str]]:
    """Words and numbers, but not the single letters and digits that a worn label is read as."""
    for match in re.finditer(r"[A-Za-z](?:[A-Za-zà-ÿ']|-\n?(?=[a-z]))*|\d[\d,]{2,}|\d\d(?<!1\d)", text):
        glyph = body[match.start()]
        after_dot = text[match.start() - 1 : match.start()] in (".", "'") and match[0] in ("s", "m", "g", "e")
        if (
            len(match[0]) > 1
            or after_dot
            or (match[0] in "aAI" and (glyph.certainty > 0.7 or glyph.other == match[0]))
        ):
            yield match


def _opener(between: str) -> str:
    found = re.search(r'[("]*$', between)
    return found[0] if found else ""


def _took_room(body: list[Glyph], end: int, following: int, between: str, number: int) -> bool:
    """Whether something as wide as a circled number stands between two words."""
    if "—" in between or ".." in between or "…" in between or between.count(CJK) > 1:
        return False
    if re.search(rf"(?<!\d){number}(?!\d)", between):
        return True
    last, first = body[end - 1], body[following]
    if last.cell.exact or not (last.extent and first.extent):
        return False
    if last.blotted and first.blotted:
        return True
    if (spare := spare_width(last, first)) is not None:
        return spare - first.cell.word_gap > CIRCLE_WIDTH or (spare > 1.4 and not re.search(" - ", between))
    before, after = last.cell, first.cell
    at_start = after.indent - after.left + first.extent[0] - after.body_indent
    at_end = before.right - last.extent[1] - before.word_gap
    # In justified text, a label that wore away entirely leaves its line short of the margin.
    squared = before.justified and before.word_gap < 1.4 and before.room - before.word_gap > CIRCLE_WIDTH
    return (
        at_start > CIRCLE_WIDTH + 0.5
        or squared
        or (at_end > 0.25 and at_end + before.room * before.justified > 0.9)
    )


def _balanced(glyphs: list[Glyph]) -> list[Glyph]:
    """Drop a bracket at either end that has no partner: it was an arc of a circle."""
    text = text_of(glyphs)
    surplus = text.count("(") - text.count(")")
    if surplus < 0 and text.rstrip().endswith(")"):
        return glyphs[: text.rindex(")")]
    return glyphs[1:] if surplus > 0 and text.startswith("(") else glyphs
