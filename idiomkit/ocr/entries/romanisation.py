"""Find where a romanisation, or another language, meets the English beside it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from idiomkit.languages.script import unaccented
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.layout.pieces import WIDE
from idiomkit.ocr.scripts import CJK, LATIN_WORD, englishness, shape

# What speaks for a cut, in the units of `englishness`
OWN_COLUMN = 3.0  # a word stands in a table's column of readings, or of glosses beside one
USUAL_MARK = 1.2  # the book's own mark stands at the cut
OTHER_MARK = 0.5  # a dash, a bracket, a comma or a wide space does
SYLLABLE = 0.4  # each syllable, up to three, more or less than the headword has characters
CLOSE_CALL = 0.35
_MARK = re.compile(r"[—–:=|/)\],;]|(?<!\w)-|-(?!\w)")


@dataclass(frozen=True)
class ReadingStyle:
    pinyin: bool = False
    mark: str = ""  # between a reading and the English after it


def _words(glyphs: Sequence[Glyph]) -> list[re.Match[str]]:
    """The Latin words before any CJK."""
    return list(LATIN_WORD.finditer(shape(text_of(glyphs)).partition(CJK)[0]))


def count_syllables(reading: str) -> int:
    """In a romanisation, apart from any other reading in brackets."""
    words = re.findall(r"[^\W\d]+", re.sub(r"\(.*?\)", " ", unaccented(reading.lower())))
    return sum(max(1, len(re.findall("[aeiouy]+", word))) for word in words)


def foreign_words(glyphs: Sequence[Glyph]) -> list[float]:
    """For each Latin word before any CJK, how surely it is not English, from 0 to 1. Remarks are left out."""
    text = text_of(glyphs)
    return [
        1 if glyphs[word.start()].cell.role == "reading" else max(0, -englishness(word[0]))
        for at, word in enumerate(_words(glyphs))
        if not at or text.count("(", 0, word.start()) <= text.count(")", 0, word.start())
    ]


def learn_reading_style(texts: Sequence[Sequence[Glyph]], *, pinyin: bool) -> ReadingStyle:
    """From texts that start with a reading and go on in English."""
    marks: Counter[str] = Counter()
    for glyphs in texts:
        end = foreign_start(glyphs, 0, ReadingStyle())[0]
        marks[text_of(glyphs[:end]).rstrip()[-1:]] += 1
    mark, count = marks.most_common(1)[0] if marks else ("", 0)
    return ReadingStyle(pinyin, mark if _MARK.fullmatch(mark) and count > len(texts) / 2 else "")


def foreign_start(glyphs: Sequence[Glyph], syllables: int, style: ReadingStyle) -> tuple[int, bool]:
    """Where the foreign words at the start of a text end, and whether that is a close call."""
    scores = _cuts(glyphs, syllables, style, 1)
    best, *others = sorted(scores, key=lambda at: -scores[at])
    return best, bool(others) and scores[best] - scores[others[0]] < CLOSE_CALL


def foreign_end(glyphs: Sequence[Glyph], syllables: int, style: ReadingStyle) -> int:
    """Where the foreign words at the end of a text start."""
    scores = _cuts(glyphs, syllables, style, -1)
    return max(scores, key=lambda at: scores[at])


def _cuts(glyphs: Sequence[Glyph], syllables: int, style: ReadingStyle, side: int) -> dict[int, float]:
    """The merit of each place between words as the edge of a foreign start (`side` 1) or end (-1)."""
    text, words = text_of(glyphs), _words(glyphs)
    tabled = any(glyph.cell.role == "reading" for glyph in glyphs)

    def foreignness(word: re.Match[str]) -> float:
        column = 0.0
        if tabled:
            column = OWN_COLUMN if glyphs[word.end() - 1].cell.role == "reading" else -OWN_COLUMN
        return column - englishness(word[0])

    evidence = [0, *accumulate(map(foreignness, words))]
    spoken = [0, *accumulate(count_syllables(word[0]) for word in words)]
    scores = {}
    for index in range(len(words) + 1):
        start = words[index - 1].end() if index else 0
        end = words[index].start() if index < len(words) else len(shape(text).partition(CJK)[0])
        marks = list(_MARK.finditer(text, start, end)) if index else []
        label = re.search(r"[①-⓿❶-➓]|(?<!\S)\(?\d+[.)]", text[start:end])
        marks = [mark for mark in marks if not label or mark.start() < start + label.start()]
        at = marks[-1].end() if marks else start
        if text.count("(", 0, at) > text.count(")", 0, at) and ")" in text[at:] and index < len(words):
            continue
        inner = 0 < index < len(words)
        wide = inner and (
            glyphs[end].left - glyphs[start - 1].right > WIDE * 1.5
            or glyphs[end].cell.band != glyphs[start - 1].cell.band
        )
        boundary = 0.0
        if inner and any(mark[0] == style.mark for mark in marks):
            boundary = USUAL_MARK
        elif inner and (marks or wide or label):
            boundary = OTHER_MARK
        own = spoken[index] if side > 0 else spoken[-1] - spoken[index]
        misfit = SYLLABLE * min(abs(own - syllables), 3) if syllables else 0
        scores[at] = side * evidence[index] + boundary - misfit
    return scores
