"""What the readers do not report about a line: where its words stand, italics and small type."""

import re

import cv2
import numpy as np

from idiomkit.languages.script import is_han
from idiomkit.ocr.pages.cutting import Strip
from idiomkit.ocr.pages.marks import Floats, Grey, ink_of
from idiomkit.ocr.readers.lines import WORD, Line, Recognised
from idiomkit.ocr.readers.strokes import unread_ink

ITALIC_SLANT = 0.24  # the tangent of about 13 degrees


def describe(line: Line, strip: Strip, places: list[float], size: float) -> None:
    """Fill in a line's measures. `places` holds each character's x in the strip's image."""
    grey = strip.grey
    line.box = strip.left, strip.top, strip.left + grey.shape[1], strip.top + len(grey)
    line.xs = [round(strip.left + x) for x in places]
    _measure_words(line, strip, places, size)
    visible = [at for at, char in enumerate(line.text) if char != " "]
    for x in unread_ink(Recognised(line, places), grey, size):
        before = [at for at in visible if places[at] < x]
        after = [at for at in visible if places[at] > x]
        line.blots += before[-1:] + after[:1]
    upright, slanted = _stems(grey, 0), _stems(grey, ITALIC_SLANT)
    for word in re.finditer(r"[A-Za-z']{2,}", line.text):
        span = _around(places[word.start()], places[word.end() - 1], 0.5 * size)
        if slanted[span].sum() > upright[span].sum():
            line.italic += range(*word.span())

    han = [at for at, char in enumerate(line.text) if is_han(char)]
    if not han:
        return
    # A label after a headword is small and raised; a character that is merely flat is centred.
    spans = [_ink_rows(grey[:, _around(places[at], places[at], 0.55 * size)]) for at in han]
    top, bottom = max(spans[:2], key=lambda span: span[1] - span[0])
    line.small = [
        at
        for at, (upper, lower) in zip(han[1:], spans[1:], strict=True)
        if upper < top + 0.09 * (bottom - top) and lower < bottom - 0.2 * (bottom - top)
    ]


def _measure_words(line: Line, strip: Strip, places: list[float], size: float) -> None:
    """Find the ink of each word, with the punctuation that clings to it, and of the whole line."""
    profile = ink_of(strip.grey).sum(axis=0)
    inked = np.flatnonzero(profile)
    if not len(inked):
        return
    breaks = np.flatnonzero(np.diff(inked) > 0.33 * size)
    starts, ends = inked[np.r_[0, breaks + 1]], inked[np.r_[breaks, -1]]
    # Specks stand apart and are narrow; so are some stops, which do not matter here.
    solid = np.add.reduceat(profile, starts) > 0.1 * size**2
    starts, ends = (starts[solid], ends[solid]) if solid.any() else (starts, ends)

    def on_page(x: float) -> float:
        return round(float(strip.left + x) / size, 2)

    def nearest(x: float) -> int:
        return int(np.maximum(starts - x, x - ends).argmin())

    for word in WORD.finditer(line.text):
        first, last = places[word.start()], places[word.end() - 1]
        left = max(starts[nearest(min(first + 0.3 * size, (first + last) / 2))], first - 1.5 * size)
        line.words[word.start()] = (
            on_page(left),
            on_page(min(ends[nearest(max(last - 0.3 * size, (first + last) / 2))], last + 1.8 * size)),
        )
    blot = (
        len(starts) > 1
        and ends[0] - starts[0] < 0.7 * size
        and np.ptp(_ink_rows(strip.grey[:, starts[0] : ends[0] + 1])) < 0.8 * size
    )
    start = max(
        strip.ink_left, starts[1] if blot and nearest(places[0]) > 0 and line.text[0].isascii() else 0
    )
    line.left, line.right = on_page(start), on_page(strip.ink_right)


def _around(start: float, end: float, reach: float) -> slice:
    return slice(max(0, round(start - reach)), round(end + reach) + 1)


def _stems(grey: Grey, slant: float) -> Floats:
    """For each x, how strongly the edges of strokes line up at this slant."""
    shear = np.array([[1, slant, -slant * len(grey) / 2], [0, 1, 0]])
    sheared = cv2.warpAffine(grey, shear, grey.shape[::-1], borderValue=(255,))
    return np.square(np.diff(sheared.sum(axis=0, dtype=np.float64)))


def _ink_rows(grey: Grey) -> tuple[int, int]:
    rows = np.flatnonzero(ink_of(grey).any(axis=1))
    return (int(rows[0]), int(rows[-1])) if len(rows) else (0, 0)
