"""What the readers do not report about a line: italics, bold and small type."""

import re

import cv2
import numpy as np

from idiomkit.dataset.text import is_han
from idiomkit.ocr.image import Floats, Grey, ink_of
from idiomkit.ocr.lines import Line

ITALIC_SLANT = 0.24  # the tangent of about 13 degrees


def describe(line: Line, grey: Grey, places: list[float], size: float) -> None:
    """Fill in a line's `italic`, `weight` and `small`. `places` holds each character's x in `grey`."""
    upright, slanted = _stems(grey, 0), _stems(grey, ITALIC_SLANT)
    for word in re.finditer(r"[A-Za-z']{2,}", line.text):
        span = _around(places[word.start()], places[word.end() - 1], 0.5 * size)
        if slanted[span].sum() > upright[span].sum():
            line.italic += range(*word.span())

    han = [at for at, char in enumerate(line.text) if is_han(char)]
    if not han:
        return
    first = [at for at in han[:4] if at < han[0] + 4]
    darkness = 1 - grey[:, _around(places[first[0]], places[first[-1]], 0.8 * size)] / 255
    outline = np.hypot(*np.gradient(darkness)).sum() if min(darkness.shape) > 1 else 0
    line.weight = round(float(2 * darkness.sum() / max(outline, 1) / size), 3)
    heights = [_height(grey[:, _around(places[at], places[at], 0.55 * size)]) for at in han]
    line.small = [at for at, height in zip(han, heights, strict=True) if size < height < 0.76 * max(heights)]


def _around(start: float, end: float, reach: float) -> slice:
    return slice(max(0, round(start - reach)), round(end + reach) + 1)


def _stems(grey: Grey, slant: float) -> Floats:
    """For each x, how strongly the edges of strokes line up at this slant."""
    shear = np.array([[1, slant, -slant * len(grey) / 2], [0, 1, 0]])
    sheared = cv2.warpAffine(grey, shear, grey.shape[::-1], borderValue=(255,))
    return np.square(np.diff(sheared.sum(axis=0, dtype=np.float64)))


def _height(grey: Grey) -> int:
    rows = np.flatnonzero(ink_of(grey).any(axis=1))
    return int(rows[-1] - rows[0]) if len(rows) else 0
