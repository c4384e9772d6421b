"""Shapes that the readers tend to pass over, found in the picture: unread ink, a ❶ and a semicolon."""

import re

import numpy as np
from numpy.typing import NDArray

from idiomkit.ocr.pages.preparing import Grey, Marks, ink_of
from idiomkit.ocr.readers.lines import WORD, Line, Recognised
from idiomkit.ocr.scripts import shape

WORD_SPACE = 0.3  # letter heights; the letters of a word stand closer


def unread_ink(read: Recognised, grey: Grey, size: float) -> list[float]:
    """The x of each patch of ink, as large as a letter, where no character was read."""
    ink = ink_of(grey)
    unread, height = np.asarray(ink.any(axis=0)), ink.any(axis=1).sum()
    for char, x in zip(shape(read.line.text), read.places, strict=True):
        if char == " ":
            continue
        reach = 0.8 * size if char.isascii() else 0.6 * height
        unread[max(0, round(x - reach)) : round(x + reach)] = False
    if unread.sum() <= 0.5 * size:
        return []
    columns = np.flatnonzero(unread)
    patches = np.split(columns, np.flatnonzero(np.diff(columns) > size) + 1)
    return [
        float(patch.mean())
        for patch in patches
        if len(patch) > 0.5 * size and ink[:, patch].any(axis=1).sum() > 0.8 * size
    ]


def with_discs(read: Recognised, grey: Grey, size: float) -> Recognised:
    """Put ❶ wherever a number stands white on a black disc, which is read as a letter or as nothing."""
    ink = ink_of(grey)
    marks, space = Marks.of(ink), round(WORD_SPACE * size)
    for index in np.flatnonzero(np.minimum(marks.width, marks.height) > size):
        left, top = int(marks.left[index]), int(marks.top[index])
        right, bottom = int(marks.right[index]), int(marks.bottom[index])
        following = "".join(char for char, x in zip(read.line.text, read.places, strict=True) if x > right)
        precedes_english = re.match(r" ?[(A-Za-z]|$", following)  # unlike a bold character filled with ink
        is_in_word = ink[:, max(0, left - space) : left].any() or ink[:, right : right + space].any()
        if (
            precedes_english
            and not is_in_word
            and _is_disc(marks.labels[top:bottom, left:right] == index + 1)
        ):
            read = read.spliced(Recognised(Line(text="❶"), [(right - left) / 2]), left, right)
    return read


def _is_disc(ink: NDArray[np.bool_]) -> bool:
    """True for a mark with empty corners, a black rim and some white within."""
    height, width = ink.shape
    radius = np.hypot(*np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height)))
    corners, rim, middle = ink[radius > 1.1], ink[(radius > 0.7) & (radius < 0.9)], ink[radius < 0.5]
    return bool(corners.mean() < 0.05 and rim.mean() > 0.8 and middle.mean() < 0.9 and ink.mean() > 0.5)


def find_semicolons(line: Line, places: list[float], grey: Grey, size: float) -> list[int]:
    """The end of each word after which one small mark stands above another, as in ";" and ":"."""
    marks = Marks.of(ink_of(grey))
    letters = marks.letters(size)
    if not letters.any():
        return []
    baseline = np.median(marks.bottom[letters])
    small = (marks.width < 0.48 * size) & (marks.area > 0.012 * size**2)
    low = small & (marks.top > baseline - 0.42 * size) & (marks.bottom > baseline - 0.15 * size)
    high = small & (marks.height < 0.42 * size) & (np.abs(baseline - marks.y - 0.72 * size) < 0.25 * size)
    stacked = (np.abs(marks.x[low, None] - marks.x[high] + 0.04 * size) < 0.19 * size).any(axis=1)
    words, found = list(WORD.finditer(line.text)), []
    for x in marks.x[low][stacked]:
        word = max((word for word in words if places[word.end() - 1] < x), key=re.Match.end, default=None)
        later = [places[other.start()] for other in words if word and other.start() > word.start()]
        if word and x - places[word.end() - 1] < 2.4 * size and x < min(later, default=np.inf):
            found.append(word.end() - 1)
    return found
