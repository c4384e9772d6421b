"""Cut out the lines of a flat page, guided by a map of where their middles run.

All lengths are in letter heights (`size`), which is about half the type size.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from idiomkit.ocr.pages.flattening import LEVEL, Middles, courses_of, lifted
from idiomkit.ocr.pages.marks import Chosen, Floats, Grey, Marks, grown, ink_of, runs

REACH = 1.2  # a mark further above or below every line belongs to none; twice this to the side
TALLEST = 3.4  # a line that is taller may be several
SOLID_LENGTH, SOLID_AREA = 0.62, 0.05  # from which a mark is a letter or a stroke, and no dot
SHORTEST_SLOPE, SHORTEST_CURVE = 8, 20  # of a line whose course is followed
SHORTEST_WORD = 3.2  # with a letter height added on each side
LINE_GAP = 0.3
LOWEST_LINE = 0.9
TALLEST_MARK, TALLER_THAN_USUAL = 2.8, 1.2  # past both, it has run together with another line's
HALF_LINE = 0.9  # the least that a strip reaches above and below its middle
MARGIN, LEFT_MARGIN, RIGHT_MARGIN = 0.2, 0.6, 0.8  # round a strip's ink
LARGEST_SPECK = 0.4
BASELINE = 70  # the percentile of the marks' bottoms
BELOW_BASELINE = 0.1


@dataclass(frozen=True)
class Strip:
    """One line of print, cut out without any ink of its neighbours."""

    grey: Grey
    left: int  # of the image, on the page
    top: int
    ink_left: float  # in the image
    ink_right: float


def cut_lines(grey: Grey, middles: Middles, size: float) -> list[Strip]:
    """Give each mark of ink to the nearest line, and cut each line out with its own marks alone."""
    marks = Marks.of(ink_of(grey))
    regions, courses = courses_of(middles, grey.shape)
    if not courses:
        return []
    owner = _nearest(regions, marks, size)
    if (missed := marks.letters(size) & (owner == 0)).any():
        regions, courses = courses_of(_with_missed(middles, marks, missed, size), grey.shape)
        owner = _nearest(regions, marks, size)
    solid = (marks.length > SOLID_LENGTH * size) & (marks.area > SOLID_AREA * size**2)
    strips: list[Strip] = []
    for number, (xs, ys) in enumerate(courses, 1):
        own = owner == number
        if not (own & solid).any():
            continue
        if np.ptp(xs) > TALLEST * size:  # a mark that joins two lines is shown in both
            middle = np.interp(marks.x, xs, ys)
            own |= (marks.top < middle) & (marks.bottom > middle) & (marks.x > xs[0]) & (marks.x < xs[-1])
        if (curve := _curve(xs, ys, size)) is not None:
            strips.append(_strip(grey, marks, own, solid, size, curve))
            continue
        for part in _unstacked(marks, own, size):
            if (part & solid).any():
                level = np.median(ys) if part is own else np.median(marks.y[part & solid])
                strips.append(_strip(grey, marks, part, solid, size, Polynomial([level])))
    return strips


def _curve(xs: Floats, ys: Floats, size: float) -> Polynomial | None:
    """The course of a line that is long enough to show one, unless it is level."""
    length = np.ptp(xs) / size
    if length <= SHORTEST_SLOPE:
        return None
    curve = Polynomial.fit(xs, ys, 2 if length > SHORTEST_CURVE else 1)
    return curve if np.ptp(curve(xs)) > 2 * LEVEL * size else None


def _with_missed(middles: Middles, marks: Marks, missed: Chosen, size: float) -> Middles:
    """The map with a line through each group of these marks: the detector passes over some short words."""
    scale = np.tile(np.divide(middles.shape, marks.labels.shape)[::-1], 2)
    boxes = np.column_stack([marks.left - size, marks.top, marks.right + size, marks.bottom])[missed]
    painted = np.zeros(middles.shape, bool)
    for left, top, right, bottom in np.maximum(boxes * scale, 0).astype(int):
        painted[top:bottom, left:right] = True
    groups = Marks.of(painted)
    unit = size * scale[0]
    words = (groups.width > SHORTEST_WORD * unit) & (groups.height > unit) & (groups.height < TALLEST * unit)
    middles = middles.copy()
    for left, y, right in np.column_stack([groups.left, groups.y, groups.right])[words].astype(int):
        middles[max(0, y - 1) : y + 2, left:right] = 1
    return middles


def _nearest(regions: NDArray[np.int32], marks: Marks, size: float) -> NDArray[np.int32]:
    """For each mark the number of the nearest region, or 0 if none is in reach."""
    narrow = np.maximum(regions[:, :-1:2], regions[:, 1::2])  # so that a step sideways counts half
    distance, nearest = cv2.distanceTransformWithLabels(
        (narrow == 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    down, across = np.divide(narrow.shape, marks.labels.shape)
    at = (marks.y * down).astype(int), (marks.x * across).astype(int)
    numbers = np.concatenate([[0], narrow[narrow > 0]])
    return np.where(distance[at] < REACH * size * down, numbers[nearest[at]], 0)


def _unstacked(marks: Marks, own: Chosen, size: float) -> Iterator[Chosen]:
    """Part short lines that stand one above another, which the map tends to take for one upright line."""
    inked = np.zeros(len(marks.labels), bool)
    for top, bottom in zip(marks.top[own].astype(int), marks.bottom[own].astype(int), strict=True):
        inked[top:bottom] = True
    spans = runs(inked)
    top, bottom = spans[0][0], spans[-1][1]
    cuts = [top]
    if bottom - top > TALLEST * size:
        for (_, end), (start, _) in pairwise(spans):
            if start - end > LINE_GAP * size and min(end - cuts[-1], bottom - start) > LOWEST_LINE * size:
                cuts.append(start)
    if len(cuts) == 1:
        yield own
    else:
        yield from (own & (marks.y > top) & (marks.y < end) for top, end in pairwise([*cuts, len(inked)]))


def _strip(grey: Grey, marks: Marks, own: Chosen, solid: Chosen, size: float, curve: Polynomial) -> Strip:
    """The chosen marks, which follow `curve`, as a level line."""
    body = own & solid
    left, right = marks.left[body].min(), marks.right[body].max()
    centre = float(curve((left + right) / 2))
    drops = curve(marks.x) - centre
    tops, bottoms = marks.top - drops, marks.bottom - drops
    usual = np.median(marks.height[body])
    single = body & (marks.height < max(TALLEST_MARK * size, TALLER_THAN_USUAL * usual))
    top = min(tops[single].min(initial=centre), centre - HALF_LINE * size) - MARGIN * size
    bottom = max(bottoms[single].max(initial=centre), centre + HALF_LINE * size) + MARGIN * size
    # RapidOCR silently drops a letter that has a dot beneath it.
    specks = marks.length < LARGEST_SPECK * size
    own = own & ~(specks & (tops > np.percentile(bottoms[body], BASELINE) + BELOW_BASELINE * size))
    # Dots, dashes and the remains of thin characters may stand beyond the letters.
    start, end = marks.left[own].min(), marks.right[own].max()
    right = end if np.sum(own & (marks.left > right)) > 2 else right
    start = max(0, round(start - LEFT_MARGIN * size))
    end = min(grey.shape[1], round(end + RIGHT_MARGIN * size))
    span = slice(start, end)
    drop = curve(np.arange(span.start, span.stop)) - centre
    rows = slice(max(0, round(top + drop.min())), round(bottom + drop.max()))
    foreign = np.concatenate([[False], ~own]).astype(np.uint8).take(marks.labels[rows, span])
    image = np.where(grown(foreign), np.uint8(255), grey[rows, span])
    if drop.any():
        image = lifted(image, drop[None] + top - rows.start, 255)[: round(bottom - top)]
    return Strip(image, span.start, max(0, round(top)), left - span.start, right - span.start)
