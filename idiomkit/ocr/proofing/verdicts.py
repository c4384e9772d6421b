"""Check a headword against jieba's lexicon, the printed pinyin and the book's script.

Many true idioms are one character away from a listed one, so nearness alone changes nothing:
the reader's own second choice, a known look-alike or the pinyin must speak for the change. A change
adds a character only where the page has one that was not read; otherwise it is only suggested.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby, pairwise

from idiomkit.cleaning.confusions import HAN_LOOK_ALIKES
from idiomkit.languages.han import convert
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.script import is_cjk, is_han
from idiomkit.ocr.layout.glyphs import Glyph
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.scripts import is_listed

SURE_CHARACTER = 0.8  # the reader's probability from which a character needs no other support
LISTED = 5.0  # the log of how much likelier a listed idiom is than one unlisted spelling
LISTED_WORD = 3.0  # the same for a word of two or three characters
PINYIN_LETTER = 3.0  # the same for each letter of the printed pinyin that fits better


@dataclass(frozen=True)
class CheckedHeadword:
    form: str
    risk: float = 0.0
    reason: str = ""
    suggestion: str | None = None


def check_legible(read: str, glyphs: list[Glyph]) -> CheckedHeadword:
    """For a headword that no lexicon can speak for."""
    certainty = min((glyph.certainty for glyph in glyphs if is_cjk(glyph.char)), default=0)
    if any(
        (glyph.blotted and is_han(glyph.char)) or (glyph.char.isalpha() and not is_cjk(glyph.char))
        for glyph in glyphs
    ):
        return CheckedHeadword(read, 0.6, "a character of the headword may not have been read")
    risk = max(0.3, 1 - certainty) if certainty < SURE_CHARACTER else 0
    return CheckedHeadword(read, risk, "the headword is hard to read")


def check_headword(
    read: str, glyphs: list[Glyph], printed: str, *, traditional: bool, idioms: bool
) -> CheckedHeadword:
    """The Chinese form to store. One that differs from `read` always comes with a risk that flags it.

    Only in a book of `idioms`, or by its pinyin, does a listed idiom speak against what was read.
    """
    seen = {
        glyph.char: glyph
        for glyph in sorted(glyphs, key=lambda glyph: -glyph.certainty)
        if is_han(glyph.char)
    }
    misfit = pinyin.distance(read, printed) if printed else 0
    own = _prior(read)

    scores = {}
    if idioms or misfit:
        unlike_pinyin = printed if misfit > 2 else ""
        for listed, char, lost in _near_idioms(read, traditional, unlike_pinyin):
            gain = misfit - pinyin.distance(listed, printed) if printed else 0
            sound = PINYIN_LETTER * max(-2, min(gain, 3))
            # Misread pinyin hardly ever spells another idiom, so even one letter in its favour counts much.
            if gain > 0:
                sound += PINYIN_LETTER
            scores[listed] = _prior(listed) - own + sound + _look(char, seen.get(lost), len(read))
    if not is_listed(read):  # a word has too many neighbours to try more than the reader's runners-up
        for at, lost in enumerate(read):
            for char in filter(None, seen[lost].odds if lost in seen else ()):
                if is_han(char) and is_listed(word := read[:at] + char + read[at + 1 :]):
                    scores.setdefault(word, LISTED_WORD + _look(char, seen[lost], len(read)))
    near = max(scores, key=lambda form: scores[form], default=None)
    if near and scores[near] > 0 and (len(near) == len(read) or _is_printed(near, read, glyphs, printed)):
        witness = "the lexicon and the printed pinyin" if printed else "the lexicon"
        return CheckedHeadword(
            near, 0.4, f"the headword was read as {read} and changed to match {witness}", read
        )
    if (form := _in_script(read, traditional)) != read:
        if all(new == old or new in seen[old].odds for new, old in zip(form, read, strict=True)):
            return CheckedHeadword(
                form, 0.3, f"the headword was read as {read}, or else as the book's script has it", read
            )
        return CheckedHeadword(
            read, 0.5, "the headword has a character that is not of the book's script", form
        )

    if misfit > (3 if own else 1 + len(read) // 6):
        return CheckedHeadword(read, 0.5, f'the headword does not match the printed pinyin "{printed}"', near)
    if near and scores[near] > -2:
        return CheckedHeadword(read, 0.35, f"the headword looks much like {near}", near)
    legible = check_legible(read, glyphs)
    if len(read) > 1 and is_listed(read) and (own or not any(glyph.blotted for glyph in glyphs)):
        return replace(legible, risk=0.3 * legible.risk)
    return replace(legible, suggestion=near)


def _is_printed(longer: str, read: str, glyphs: list[Glyph], printed: str) -> bool:
    """Whether the page has a character more than was read: by its pinyin, unread ink, or an empty place."""
    if printed and pinyin.distance(longer, printed) < min(2, pinyin.distance(read, printed)):
        return True
    line = glyphs[0].cell.glyphs
    if len(longer) != len(read) + 1 or glyphs[0] not in line or glyphs[-1] not in line:
        return False
    if any(glyph.blotted for glyph in glyphs):
        return True
    around = line[max(0, line.index(glyphs[0]) - 2) : line.index(glyphs[-1]) + 3]
    own = [glyph for glyph in around if is_han(glyph.char) or glyph.char in "[]【】〔〕"]
    return any(after.left - before.right > 1 for before, after in pairwise(own))


def _prior(form: str) -> float:
    """The log of how likely a form is as a headword. The lexicon lists some misspellings, with low counts."""
    if len(form) < 4 or not is_listed(form):
        return 0.0
    words = chinese_words()
    counts = (words.get(clause) or words.get(convert(clause, "t2s"), 3) for clause in form.split("，"))
    return LISTED + math.log(min(min(counts), 100) / 3)


def _look(char: str, glyph: Glyph | None, length: int) -> float:
    """The log of the odds that `char` was printed where the reader saw `glyph`, or nothing."""
    if glyph is None:  # idioms of three characters are rare, and a thin 一 is easily lost
        return math.log(0.0003 * (20 if length == 3 else 1) * (30 if char == "一" else 1))
    alike = any(char in group and glyph.char in group for group in HAN_LOOK_ALIKES)
    odds = max(glyph.odds.get(char, 0), 0.00003 + 0.03 * (1 - glyph.certainty), 0.4 * alike)
    return math.log(odds / max(glyph.certainty, 0.01))


def _in_script(form: str, traditional: bool) -> str:
    """The form without characters that exist only in the other script, which the reader tends to mix in."""
    converted = convert(form, "s2tw" if traditional else "t2s")
    if len(converted) != len(form):
        return form
    return "".join(
        other if other != char and _only_in_other_script(char, other, traditional) else char
        for char, other in zip(form, converted, strict=True)
    )


def _only_in_other_script(char: str, other: str, traditional: bool) -> bool:
    foreign = not char.encode("big5" if traditional else "gb2312", "ignore")
    back = convert(other, "t2s" if traditional else "s2t")
    return foreign and back == char


@cache
def _listed_by_length() -> dict[int, str]:
    """The words of each length, each between line breaks."""
    by_length = groupby(sorted(chinese_words(), key=len), len)
    return defaultdict(str, {length: "\n".join(["", *words, ""]) for length, words in by_length})


@lru_cache(maxsize=4096)  # each reading that is tried asks again
def _near_idioms(form: str, traditional: bool, printed: str) -> tuple[tuple[str, str, str], ...]:
    return tuple(_neighbours(form, traditional, printed))


def _neighbours(form: str, traditional: bool, printed: str) -> Iterator[tuple[str, str, str]]:
    """Listed idioms near `form`, in its script: the idiom, the character that it has, and ours, if any.

    They are one character away, or with `printed` pinyin, sound like that and share half of `form`.
    """
    key = convert(form, "t2s") if traditional else form

    def to_script(text: str) -> str:
        return convert(text, "s2tw") if traditional else text

    for clause in re.finditer("[^，]{3,20}", key if len(key) == len(form) else ""):
        word = clause[0]
        widths = (1, 0) if len(word) > 3 else (0,)  # a character replaced, or one added
        for width in widths:
            listed = _listed_by_length()[len(word) + 1 - width]
            for at in range(len(word) + 1 - width):
                start = clause.start() + at
                for simple in _fillers(listed, word[:at], word[at + width :]):
                    if convert(simple, "t2s") != word[at : at + width]:
                        char = to_script(key[:start] + simple + key[start + width :])[start]
                        yield form[:start] + char + form[start + width :], char, form[start : start + width]
    if 3 < (syllables := len(printed.split())) < 12:
        for word in _listed_by_length()[syllables].split():
            if 2 * len(set(word) & set(key)) >= len(key) and pinyin.distance(word, printed) < 2:
                yield to_script(word), "", ""


def _fillers(listed: str, before: str, after: str) -> Iterator[str]:
    """The characters that make a listed word between `before` and `after`."""
    known = f"\n{before}" if before else f"{after}\n"
    at = listed.find(known)
    while at >= 0:
        start = at + 1 if before else at - 1
        word = listed[start : start + len(before) + 1 + len(after)]
        if word.endswith(after):
            yield word[len(before)]
        at = listed.find(known, at + 1)
