"""Flatten a page and cut out its lines, guided by a map of where their middles run.

All lengths are in letter heights (`size`), which is about half the type size.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from idiomkit.ocr.pages.preparing import Floats, Grey, Marks, ink_of

Chosen = NDArray[np.bool_]
Middles = NDArray[np.float32]  # from 0 to 1 along the middle of each line, at a smaller scale than the page

REACH = 1.2  # a mark further above or below every line belongs to none; twice this to the side
TALLEST = 3.4  # a line that is taller may be several
LEVEL = 0.3  # a line that strays further from level is straightened by itself


@dataclass(frozen=True)
class Strip:
    """One line of print, cut out without any ink of its neighbours."""

    grey: Grey
    left: int  # of the image, on the page
    top: int
    ink_left: float  # in the image
    ink_right: float


def runs(flags: Chosen) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def _courses(
    middles: Middles, shape: tuple[int, ...]
) -> tuple[NDArray[np.int32], list[tuple[Floats, Floats]]]:
    """The numbered regions of the map, and the x and y of points along each, in the page's pixels."""
    regions = Marks.of(middles > 0.3)
    courses = []
    for index, box in enumerate(np.column_stack([regions.left, regions.top, regions.right, regions.bottom])):
        left, top, right, bottom = box.astype(int)
        in_region = regions.labels[top:bottom, left:right] == index + 1
        weights = np.where(in_region, middles[top:bottom, left:right], 0)
        ys = (weights * np.arange(top, bottom)[:, None]).sum(axis=0) / weights.sum(axis=0) + 0.5
        xs = np.arange(left, right) + 0.5
        courses.append((xs * shape[1] / middles.shape[1], ys * shape[0] / middles.shape[0]))
    return regions.labels, courses


def flatten(grey: Grey, middles: Middles, size: float) -> tuple[Grey, Middles]:
    """Undo the curl and perspective of a page, by a smooth surface fitted to the slopes of its lines."""
    height, width = grey.shape
    stride = max(1, round(2 * size * middles.shape[1] / width))
    points = [np.column_stack(course)[stride // 2 :: stride] for course in _courses(middles, grey.shape)[1]]
    pairs = [np.hstack([along[:-2], along[2:]]) for along in points if len(along) > 2]
    if len(pairs) < 4:
        return grey, middles
    x, y, next_x, next_y = np.vstack(pairs).T

    def terms(across: Floats, down: Floats) -> Floats:
        u = np.clip(2 * (across - x.min()) / (next_x.max() - x.min()) - 1, -1.1, 1.1)
        v = np.clip(2 * (down - y.min()) / max(np.ptp(y), 20 * size) - 1, -1, 1)
        return np.stack([u**i * v**j for i in (1, 2, 3, 4) for j in (0, 1, 2)], axis=-1)

    design, step = terms(next_x, y) - terms(x, y), next_y - y
    weights = np.ones(len(step))
    for _ in range(5):
        weighted = design * weights[:, None]  # einsum, since a matrix product would start threads
        normal = np.einsum("ni,nj->ij", weighted, design) + 0.02 * np.eye(design.shape[1])
        fit = np.linalg.solve(normal, np.einsum("ni,n->i", weighted, step))
        weights = 1 / (1 + np.square((step - (design * fit).sum(axis=1)) / (0.08 * size)))
    if np.abs((terms(x, y) * fit).sum(axis=1)).max() < LEVEL * size:
        return grey, middles
    drop = (terms(*np.meshgrid(np.linspace(0, width, 48), np.linspace(0, height, 48))) * fit).sum(axis=2)
    return _lifted(grey, drop, 255), _lifted(middles, drop * len(middles) / height, 0)


def _lifted(image: NDArray, drop: Floats, background: int) -> NDArray:
    """The image with each pixel moved up by `drop`, which is stretched to its size."""
    xs, ys = np.meshgrid(*(np.arange(length, dtype=np.float32) for length in image.shape[::-1]))
    ys += cv2.resize(drop.astype(np.float32), image.shape[::-1])
    return cv2.remap(image, xs, ys, cv2.INTER_CUBIC, borderValue=(background,))


def cut_lines(grey: Grey, middles: Middles, size: float) -> list[Strip]:
    """Give each mark of ink to the nearest line, and cut each line out with its own marks alone."""
    marks = Marks.of(ink_of(grey))
    regions, courses = _courses(middles, grey.shape)
    if not courses:
        return []
    owner = _nearest(regions, marks, size)
    if (missed := marks.letters(size) & (owner == 0)).any():
        regions, courses = _courses(_with_missed(middles, marks, missed, size), grey.shape)
        owner = _nearest(regions, marks, size)
    solid = (np.maximum(marks.width, marks.height) > 0.62 * size) & (marks.area > 0.05 * size**2)
    strips = []
    for index, (xs, ys) in enumerate(courses):
        middle = np.interp(marks.x, xs, ys)
        # A mark that joins two lines is shown in both.
        crossing = (marks.top < middle) & (marks.bottom > middle) & (marks.x > xs[0]) & (marks.x < xs[-1])
        if not ((owner == index + 1) & solid).any():
            continue
        own = (owner == index + 1) | (crossing & (np.ptp(xs) > TALLEST * size))
        if np.ptp(xs) > 8 * size:
            curve = np.polynomial.Polynomial.fit(xs, ys, 1 + (np.ptp(xs) > 20 * size))
            if np.ptp(curve(xs)) > 2 * LEVEL * size:
                strips.append(_strip(grey, marks, own, solid, size, curve))
                continue
        for part in _unstacked(marks, own, size):
            if (part & solid).any():
                level = np.median(ys) if part is own else np.median(marks.y[part & solid])
                strips.append(_strip(grey, marks, part, solid, size, np.polynomial.Polynomial([level])))
    return strips


def _with_missed(middles: Middles, marks: Marks, missed: Chosen, size: float) -> Middles:
    """The map with a line through each group of these marks: the detector passes over some short words."""
    scale = np.tile(np.divide(middles.shape, marks.labels.shape)[::-1], 2)
    boxes = np.column_stack([marks.left - size, marks.top, marks.right + size, marks.bottom])[missed]
    painted = np.zeros(middles.shape, bool)
    for left, top, right, bottom in np.maximum(boxes * scale, 0).astype(int):
        painted[top:bottom, left:right] = True
    groups, middles, unit = Marks.of(painted), middles.copy(), size * scale[0]
    words = (groups.width > 3.2 * unit) & (groups.height > unit) & (groups.height < TALLEST * unit)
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
            if start - end > 0.3 * size and min(end - cuts[-1], bottom - start) > 0.9 * size:
                cuts.append(start)
    if len(cuts) == 1:
        yield own
    else:
        yield from (own & (marks.y > top) & (marks.y < end) for top, end in pairwise([*cuts, len(inked)]))


def _strip(
    grey: Grey, marks: Marks, own: Chosen, solid: Chosen, size: float, curve: np.polynomial.Polynomial
) -> Strip:
    """The chosen marks, which follow `curve`, as a level line."""
    body = own & solid
    left, right = marks.left[body].min(), marks.right[body].max()
    centre = float(curve((left + right) / 2))
    drops = curve(marks.x) - centre
    tops, bottoms = marks.top - drops, marks.bottom - drops
    usual = np.median(marks.height[body])
    single = body & (marks.height < max(2.8 * size, 1.2 * usual))  # not run together with another line
    top = min(tops[single].min(initial=centre), centre - 0.9 * size) - 0.2 * size
    bottom = max(bottoms[single].max(initial=centre), centre + 0.9 * size) + 0.2 * size
    # RapidOCR silently drops a letter that has a dot beneath it.
    specks = np.maximum(marks.width, marks.height) < 0.4 * size
    own = own & ~(specks & (tops > np.percentile(bottoms[body], 70) + 0.1 * size))
    # Dots, dashes and the remains of thin characters may stand beyond the letters.
    start, end = marks.left[own].min(), marks.right[own].max()
    right = end if np.sum(own & (marks.left > right)) > 2 else right
    span = slice(max(0, round(start - 0.6 * size)), min(grey.shape[1], round(end + 0.8 * size)))
    drop = curve(np.arange(span.start, span.stop)) - centre
    rows = slice(max(0, round(top + drop.min())), round(bottom + drop.max()))
    foreign = np.concatenate([[False], ~own]).astype(np.uint8).take(marks.labels[rows, span])
    image = np.where(cv2.dilate(foreign, np.ones((3, 3), np.uint8)), np.uint8(255), grey[rows, span])
    if drop.any():
        image = _lifted(image, drop[None] + top - rows.start, 255)[: round(bottom - top)]
    return Strip(image, span.start, max(0, round(top)), left - span.start, right - span.start)
