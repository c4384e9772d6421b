"""Flatten a page, guided by a map of where the middles of its lines run. Lengths are in letter heights."""

import cv2
import numpy as np
from numpy.typing import NDArray

from idiomkit.ocr.pages.marks import Floats, Grey, Marks

Middles = NDArray[np.float32]  # from 0 to 1 along the middle of each line, at a smaller scale than the page

ON_LINE = 0.3  # on that map
LEVEL = 0.3  # a line that strays further from level is straightened
FEWEST_LINES = 4  # that a surface is fitted to
LOWEST_TEXT = 20  # a surface is fitted as if the text were at least this high
OVERHANG = 1.1  # of the text's width, beyond which the surface is not continued
POWERS_ACROSS, POWERS_DOWN = (1, 2, 3, 4), (0, 1, 2)
RIDGE = 0.02  # the penalty on large terms
ROUNDS = 5  # of fitting, each with less weight on the slopes that did not fit
MISFIT = 0.08  # at which a slope's weight is halved
GRID_POINTS = 48  # a side, at which the surface is worked out


def courses_of(
    middles: Middles, shape: tuple[int, ...]
) -> tuple[NDArray[np.int32], list[tuple[Floats, Floats]]]:
    """The numbered regions of the map, and the x and y of points along each, in the page's pixels."""
    regions = Marks.of(middles > ON_LINE)
    courses = []
    for index, box in enumerate(regions.boxes):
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
    _, courses = courses_of(middles, grey.shape)
    points = [np.column_stack(course)[stride // 2 :: stride] for course in courses]
    pairs = [np.hstack([along[:-2], along[2:]]) for along in points if len(along) > 2]
    if len(pairs) < FEWEST_LINES:
        return grey, middles
    x, y, next_x, next_y = np.vstack(pairs).T

    def terms(across: Floats, down: Floats) -> Floats:
        u = np.clip(2 * (across - x.min()) / (next_x.max() - x.min()) - 1, -OVERHANG, OVERHANG)
        v = np.clip(2 * (down - y.min()) / max(np.ptp(y), LOWEST_TEXT * size) - 1, -1, 1)
        return np.stack([u**i * v**j for i in POWERS_ACROSS for j in POWERS_DOWN], axis=-1)

    fit = _robust_fit(terms(next_x, y) - terms(x, y), next_y - y, MISFIT * size)
    if np.abs((terms(x, y) * fit).sum(axis=1)).max() < LEVEL * size:
        return grey, middles
    grid = np.meshgrid(np.linspace(0, width, GRID_POINTS), np.linspace(0, height, GRID_POINTS))
    drop = (terms(*grid) * fit).sum(axis=2)
    return lifted(grey, drop, 255), lifted(middles, drop * len(middles) / height, 0)


def _robust_fit(design: Floats, wanted: Floats, misfit: float) -> Floats:
    """Least squares that outliers do not sway. It uses einsum, since a matrix product would start threads."""
    weights = np.ones(len(wanted))
    for _ in range(ROUNDS):
        weighted = design * weights[:, None]
        normal = np.einsum("ni,nj->ij", weighted, design) + RIDGE * np.eye(design.shape[1])
        fit = np.linalg.solve(normal, np.einsum("ni,n->i", weighted, wanted))
        errors = wanted - (design * fit).sum(axis=1)
        weights = 1 / (1 + np.square(errors / misfit))
    return np.asarray(fit, np.float64)


def lifted(image: NDArray, drop: Floats, background: int) -> NDArray:
    """The image with each pixel moved up by `drop`, which is stretched to its size."""
    xs, ys = np.meshgrid(*(np.arange(length, dtype=np.float32) for length in image.shape[::-1]))
    ys += cv2.resize(drop.astype(np.float32), image.shape[::-1])
    return cv2.remap(image, xs, ys, cv2.INTER_CUBIC, borderValue=(background,))
