"""What the readers tend to pass over, found in the picture of a line: unread ink, and a number such as ❶.

`size` is the letter height in pixels, and the lengths below are in letter heights.
"""

import re

import numpy as np
from numpy.typing import NDArray

from idiomkit.ocr.pages.marks import Grey, Marks, clusters, ink_of, inked_columns
from idiomkit.ocr.readers.lines import Line, Recognised
from idiomkit.ocr.scripts import shape

WORD_SPACE = 0.3  # the letters of a word stand closer
LETTER_REACH = 0.8  # to each side of where a letter was read, its ink may lie
CHARACTER_REACH = 0.6  # the same for CJK, but as a share of the line's height
NARROWEST_LETTER = 0.5
LOWEST_LETTER = 0.8

# The zones of a disc, by their distance from its centre, where its edge is at 1
MIDDLE, RIM_START, RIM_END, CORNERS = 0.5, 0.7, 0.9, 1.1
# Shares of a zone that are ink
MOST_IN_CORNERS, LEAST_IN_DISC, LEAST_IN_RIM = 0.05, 0.5, 0.8
FAINT = 0.15  # of the way from the disc's black to white, which even a blurred hairline reaches


def unread_ink(read: Recognised, grey: Grey, size: float) -> list[float]:
    """The x of each patch of ink, as large as a letter, where no character was read."""
    ink = ink_of(grey)
    line_height = _height(ink)
    is_unread = inked_columns(grey)
    for char, x in zip(shape(read.line.text), read.places, strict=True):
        if char != " ":
            reach = LETTER_REACH * size if char.isascii() else CHARACTER_REACH * line_height
            is_unread[max(0, round(x - reach)) : round(x + reach)] = False
    return [
        float(patch.mean())
        for patch in clusters(is_unread, size)
        if len(patch) > NARROWEST_LETTER * size and _height(ink[:, patch]) > LOWEST_LETTER * size
    ]


def _height(ink: NDArray[np.bool_]) -> int:
    return int(ink.any(axis=1).sum())


def with_discs(read: Recognised, grey: Grey, size: float) -> Recognised:
    """Put ❶ wherever a number stands white on a black disc, which is read as a letter or as nothing."""
    ink = ink_of(grey)
    marks = Marks.of(ink)
    space = round(WORD_SPACE * size)
    for index in np.flatnonzero(np.minimum(marks.width, marks.height) > size):
        left, right = int(marks.left[index]), int(marks.right[index])
        top, bottom = int(marks.top[index]), int(marks.bottom[index])
        following = "".join(char for char, x in zip(read.line.text, read.places, strict=True) if x > right)
        precedes_english = re.match(r" ?[(A-Za-z]|$", following)  # unlike a bold character filled with ink
        is_in_word = ink[:, max(0, left - space) : left].any() or ink[:, right : right + space].any()
        own_ink = marks.labels[top:bottom, left:right] == index + 1
        if precedes_english and not is_in_word and _is_disc(own_ink, grey[top:bottom, left:right]):
            disc = Recognised(Line(text="❶"), [(right - left) / 2])
            read = read.spliced(disc, left, right)
    return read


def _is_disc(ink: NDArray[np.bool_], grey: Grey) -> bool:
    """True for a dark mark with empty corners, a black rim and something lighter within."""
    height, width = ink.shape
    distance = np.hypot(*np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height)))
    rim = (distance > RIM_START) & (distance < RIM_END)
    is_round = ink[distance > CORNERS].mean() < MOST_IN_CORNERS and ink[rim].mean() > LEAST_IN_RIM
    if not (is_round and ink.mean() > LEAST_IN_DISC):
        return False
    black = np.median(grey[rim])
    return bool(grey[distance < MIDDLE].max() > black + FAINT * (255 - black))
