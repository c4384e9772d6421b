"""Fill in the Hangul of a line, which RapidOCR cannot read, with Tesseract's Korean model.

That model garbles Latin letters, hanja and signs, so it is shown only the ink that RapidOCR left unexplained.
RapidOCR in turn takes some syllables for hanja, so those outside brackets are shown to Tesseract too.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from idiomkit.languages.english import word_count
from idiomkit.ocr.pages.marks import Grey, Marks, clusters, ink_of, inked_columns, runs
from idiomkit.ocr.readers import tesseract, tesseract_lines
from idiomkit.ocr.readers.lines import Line, Recognised
from idiomkit.ocr.readers.reader import Deadline
from idiomkit.ocr.readers.tesseract import Word
from idiomkit.ocr.scripts import CJK, shape

NO_HANGUL_FROM = 0.85  # RapidOCR's probability from which a word is what is printed
WORD_GAP = 0.45  # letter heights
FAINT = 230  # the grey of a hairline
VIEWS = ((1.0, tesseract.LINE), (1.4, tesseract.LINE), (0.8, tesseract.RAW_LINE))  # a size and a mode
ENOUGH, AGAINST_HANJA = 0.15, 0.7  # the support, over all views, from which a reading is taken
_TOKEN = re.compile(rf"[A-Za-zà-ǜ']+|\d+[.)]?|(?<=\(){CJK}{{2,}}(?=\))|\S")


def with_hangul(
    found: Sequence[Recognised], images: Sequence[Grey], size: float, deadline: Deadline
) -> list[Recognised]:
    """The lines with their Hangul. Each stretch is read at several sizes, which vote."""
    found = [_on_the_ink(read, image) for read, image in zip(found, images, strict=True)]
    stretches = [
        (index, left, right)
        for index, (read, image) in enumerate(zip(found, images, strict=True))
        for left, right in _unexplained(read, image, size)
    ]
    crops = [images[index][:, left:right] for index, left, right in stretches]
    views = [
        tesseract_lines.read_words(crops, size * scale, "kor", deadline.left(), mode) for scale, mode in VIEWS
    ]
    lines = list(found)
    for (index, left, right), crop, *readings in zip(stretches, crops, *views, strict=True):
        votes = _votes(readings)
        text = max(filter(None, votes), key=votes.__getitem__, default="")
        if text and votes[text] >= (AGAINST_HANJA if _has_hanja(found[index], left, right) else ENOUGH):
            lines[index] = _spliced(lines[index], _placed(text, votes, crop, size), left, right, size)
    return lines


def _on_the_ink(read: Recognised, image: Grey) -> Recognised:
    """RapidOCR may place what it makes of Hangul past the end of the line."""
    inked = np.flatnonzero(inked_columns(image))
    if not len(inked):
        return read
    return read._replace(places=np.clip(read.places, inked[0], inked[-1]).tolist())


def _spliced(read: Recognised, part: Recognised, left: float, right: float, size: float) -> Recognised:
    """Brackets just inside a stretch stay, since RapidOCR places them only roughly."""
    signs = [
        (x, char) for x, char in zip(read.places, shape(read.line.text), strict=True) if left < x < right
    ]
    start = max([left, *(x + 1 for x, char in signs if char in "([" and x < left + size)])
    end = min([right, *(x - 1 for x, char in signs if char in "([)]" and x > max(start, right - size))])
    return read.spliced(Recognised(part.line, [x + left - start for x in part.places]), start, end)


def _has_hanja(read: Recognised, left: float, right: float) -> bool:
    """Whether RapidOCR is sure of hanja throughout these pixels."""
    inside = [at for at, x in enumerate(read.places) if left < x < right and read.line.text[at] != " "]
    return bool(inside) and all(
        shape(read.line.text[at]) == CJK and read.line.certainty(at) > 0.6 for at in inside
    )


def _unexplained(read: Recognised, image: Grey, size: float) -> Iterator[tuple[int, int]]:
    """The stretches of ink, as tall as a syllable, that may be Hangul."""
    ink = ink_of(image)
    pieces = np.array(runs(inked_columns(image)), int).reshape(-1, 2)
    if not len(pieces):
        return
    for first, end in runs(~(_explained(read, pieces, size) | _framed(image, pieces, size))):
        spaces = [at for at in range(first + 1, end) if pieces[at, 0] - pieces[at - 1, 1] > WORD_GAP * size]
        words = [(pieces[start, 0], pieces[stop - 1, 1]) for start, stop in pairwise([first, *spaces, end])]
        if not any(_has_hanja(read, *word) for word in words):
            words = [(words[0][0], words[-1][1])]  # they are read together
        for left, right in words:
            if right - left > size and np.ptp(np.flatnonzero(ink[:, left:right].any(axis=1))) > 0.9 * size:
                yield max(0, left - 1), right + 1


def _explained(read: Recognised, pieces: NDArray[np.int_], size: float) -> NDArray[np.bool_]:
    """Which pieces of ink are the words, signs and bracketed hanja that RapidOCR is sure of."""
    taken = np.zeros(len(pieces), bool)
    gaps = np.concatenate([[size], pieces[1:, 0] - pieces[:-1, 1], [size]])
    for token in _TOKEN.finditer(shape(read.line.text)):
        text, certainty = token[0], fmean(map(read.line.certainty, range(*token.span())))
        if CJK in text:
            reach = 0.65 * size
        elif len(text) > 1:
            reach = 0.3 * size
        else:
            reach = 0
        start, end = read.places[token.start()] - reach, read.places[token.end() - 1] + reach
        away = np.maximum(pieces[:, 0] - end, start - pieces[:, 1])
        own = away <= max(0, away.min())
        first, last = np.flatnonzero(own)[[0, -1]]
        alone = bool(min(gaps[first], gaps[last + 1]) > WORD_GAP * size)
        if len(text) > 2 or CJK in text[1:]:
            sure = certainty > (0.6 if word_count(text) or CJK in text else NO_HANGUL_FROM)
        elif text[0].isalnum():  # the strokes of a syllable pass for a letter or two
            sure = certainty > NO_HANGUL_FROM and (alone or bool(word_count(text) and len(text) > 1))
        else:
            sure = (
                text != CJK and certainty > 0.5 and (alone or pieces[last, 1] - pieces[first, 0] < 0.7 * size)
            )
        taken |= own & sure
    return taken


def _framed(image: Grey, pieces: NDArray[np.int_], size: float) -> NDArray[np.bool_]:
    """Which pieces are labels in a frame or a ring. No stroke of Hangul encloses another."""
    marks = Marks.of(image < FAINT)
    edges = np.column_stack([marks.left, marks.top, -marks.right, -marks.bottom])
    is_within = (edges[:, None] + 0.1 * size < edges).all(axis=2) & (marks.area > 0.05 * size**2)
    is_within &= (marks.width < 1.3 * marks.height)[:, None]
    frames = [outer for outer, inner in np.argwhere(is_within) if _surrounds(marks, outer, inner)]
    middles = pieces.mean(axis=1)[:, None]
    return np.asarray(((middles > marks.left[frames]) & (middles < marks.right[frames])).any(axis=1))


def _surrounds(marks: Marks, outer: int, inner: int) -> bool:
    """True if one mark has ink on all four sides of another. The ㅢ of 의 has it on two."""
    ink = marks.labels == outer + 1
    x, y = int(marks.x[inner]), int(marks.y[inner])
    return all(side.any() for side in (ink[y, :x], ink[y, x:], ink[:y, x], ink[y:, x]))


def _votes(readings: Sequence[list[Word]]) -> dict[str, float]:
    """The support, from 0 to 1, for each row of syllables that some view gives."""
    votes: dict[str, float] = defaultdict(float)
    for words in readings:
        names = ((char, unicodedata.name(char, "")) for word in words for char in word.text)
        text = "".join(char for char, name in names if name.startswith("HANGUL SYLLABLE"))
        confidence = float(np.mean([word.confidence for word in words] or [0]))
        votes[text] += max(0.31, confidence) / len(readings)  # Tesseract rates many a right word 0
    return votes


def _placed(text: str, votes: dict[str, float], crop: Grey, size: float) -> Recognised:
    """The syllables with their odds, and with spaces where the ink has them."""
    printed = clusters(inked_columns(crop), WORD_GAP * size)
    # Syllables are equally wide, so each printed word holds its share of them.
    ends = np.cumsum([np.ptp(word) + 0.15 * size for word in printed])
    line, places, done = Line(text=""), list[float](), 0
    for word, end in zip(printed, np.rint(ends / ends[-1] * len(text)).astype(int), strict=True):
        if end > done and places:
            line.text += " "
            places.append(float(word[0]) - 1)
        for at, x in enumerate(np.linspace(word[0], word[-1], 2 * (end - done) + 1)[1::2], done):
            agreed = sum(weight for other, weight in votes.items() if text[at] in other)
            if (certainty := agreed / sum(votes.values())) < 1 or agreed < 0.5:
                line.unsure[len(line.text)] = {text[at]: round(min(certainty, agreed + 0.4), 2)}
            line.text += text[at]
            places.append(float(x))
        done = end
    return Recognised(line, places)
