"""Prepare a page image: even light, level lines, and its ink as separate marks."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Floats = NDArray[np.float64]

WORKING_SIDE = 3600  # pixels; a larger scan is reduced first
LETTER_RANGE = (17, 26)  # pixels; the page is scaled until a typical letter is this tall
MAX_SKEW = 10.0  # degrees
MAX_MARKS = 80_000  # more are the grain of a picture
RULE = 5  # letter heights; no stroke of print is this tall, or twice as long
MIN_CONTRAST = 0.12  # of the paper's brightness


@dataclass(frozen=True)
class Marks:
    """The connected patches of ink. Mark `i` has the value `i + 1` in `labels`."""

    labels: NDArray[np.int32]
    left: Floats
    top: Floats
    width: Floats
    height: Floats
    area: Floats

    @classmethod
    def of(cls, ink: NDArray[np.bool_]) -> "Marks":
        _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8), connectivity=8)
        return cls(np.asarray(labels, np.int32), *stats[1:].T.astype(np.float64))

    @property
    def right(self) -> Floats:
        return self.left + self.width

    @property
    def bottom(self) -> Floats:
        return self.top + self.height

    @property
    def x(self) -> Floats:
        return self.left + self.width / 2

    @property
    def y(self) -> Floats:
        return self.top + self.height / 2

    def letters(self, size: float) -> NDArray[np.bool_]:
        """Which marks are about as tall as a letter or a character."""
        return (self.height > 0.6 * size) & (self.height < 3 * size) & (self.width < 8 * size)

    def mask(self, chosen: NDArray[np.bool_]) -> Grey:
        """An image that is 1 on the chosen marks."""
        return np.concatenate([[False], chosen]).astype(np.uint8).take(self.labels)


@dataclass(frozen=True)
class PreparedPage:
    """A level page of black on white, without borders, rules and loose specks."""

    grey: Grey
    size: float  # the height of a typical letter, the unit of all measures


def ink_of(grey: Grey) -> NDArray[np.bool_]:
    """Where a prepared image is inked."""
    return grey < 175


def prepare(scan: Grey) -> PreparedPage | None:
    """Clean and level a scan. Return None if nothing on it looks like print."""
    grey = _even_light(resize(scan, min(1.0, WORKING_SIDE / max(scan.shape))))
    if grey is None:
        return None
    marks = Marks.of(ink_of(grey))
    size = _letter_size(marks)
    if size is None:
        return None
    letters = marks.letters(size)
    x, y = marks.x[letters], marks.y[letters]
    if _is_sideways(x, y, size):
        grey, x, y = np.ascontiguousarray(np.rot90(grey)), y, grey.shape[1] - x
        size = _letter_size(Marks.of(ink_of(grey))) or size
    scale = float(np.clip(size, *LETTER_RANGE)) / size
    scale = min(scale, 1.5 * WORKING_SIDE / max(grey.shape))
    if scale < 1:
        return _without_clutter(_turn(resize(grey, scale), _skew(x, y, size), 1), size * scale)
    return _without_clutter(_turn(grey, _skew(x, y, size), scale), size * scale)


def is_blank(scan: Grey) -> bool:
    """True for bare paper, allowing for dust, show-through and the scan's borders."""
    height, width = scan.shape
    middle = scan[height // 10 : height - height // 10 : 3, width // 10 : width - width // 10 : 3]
    paper = np.median(middle)
    return bool(paper > 110 and np.mean(np.abs(middle - paper) > 0.3 * paper) < 0.002)


def resize(grey: Grey, scale: float, scale_y: float | None = None) -> Grey:
    """Scale an image, by another factor vertically if `scale_y` is given."""
    scale_y = scale_y or scale
    shape = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale_y))
    method = cv2.INTER_AREA if max(scale, scale_y) <= 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(grey, shape, interpolation=method), np.uint8)


def _even_light(grey: Grey) -> Grey | None:
    """Divide by the paper's local brightness, then stretch ink to black and paper to white."""
    # Strokes are closed before the picture is made small, so that a table's shaded row counts as paper.
    small = resize(grey, min(1.0, 1200 / max(grey.shape)))
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((19, 19), np.uint8))
    paper = resize(np.asarray(closed, np.uint8), 1 / 2)
    off_page = paper < 0.3 * np.percentile(paper, 90)
    light = cv2.resize(cv2.blur(paper, (3, 3)), grey.shape[::-1])
    even = np.asarray(cv2.divide(grey, cv2.max(light, np.ones_like(light)), scale=235), np.uint8)
    if off_page.any():
        border = cv2.dilate(off_page.astype(np.uint8), np.ones((3, 3), np.uint8))
        even[cv2.resize(border, grey.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0] = 235
    sample = np.ascontiguousarray(even[::2, ::2])
    white = float(np.median(sample))
    dark = sample[sample < white * (1 - MIN_CONTRAST)]
    if dark.size < 20:
        return None
    threshold, _ = cv2.threshold(sample, 0, 255, cv2.THRESH_OTSU)
    black = float(np.percentile(dark[dark <= max(threshold, dark.min())], 10))
    white -= 0.08 * (white - black)
    levels = np.interp(np.arange(256), [black, white], [0, 255]).astype(np.uint8)
    return np.asarray(cv2.LUT(even, levels), np.uint8)


def _letter_size(marks: Marks) -> float | None:
    """About half the type size, from the letters with ascenders. Dust is given little weight."""
    tallest = max(marks.labels.shape) / 12
    plausible = (marks.height >= 5) & (marks.height < tallest) & (marks.width < 4 * marks.height)
    heights = np.sort(marks.height[plausible])
    if not 8 <= len(heights) <= MAX_MARKS:
        return None
    running = np.cumsum(heights)
    return 0.8 * float(heights[np.searchsorted(running, 0.68 * running[-1])])


def _sharpness(x: Floats, y: Floats, size: float, degrees: float) -> float:
    """How tightly points gather into rows that slope by `degrees`."""
    rows = (y - x * np.tan(np.radians(degrees))) / (size / 6)
    counts = np.bincount((rows - rows.min()).astype(int))
    return float(np.square(np.convolve(counts, [1, 2, 3, 2, 1])).sum())


def _skew(x: Floats, y: Floats, size: float) -> float:
    best = 0.0
    for reach, step in ((MAX_SKEW, 0.25), (0.25, 0.025)):
        angles = sorted(np.arange(-reach, reach + step / 2, step), key=abs)
        best += max(angles, key=lambda angle: _sharpness(x, y, size, best + angle))
    return float(best)


def _is_sideways(x: Floats, y: Floats, size: float) -> bool:
    """Letters stand closer along a line than across lines."""
    chosen = slice(None, None, max(1, len(x) // 200))
    across, down = np.abs(x[chosen, None] - x), np.abs(y[chosen, None] - y)
    distance = np.hypot(across, down)
    distance[distance < 0.3 * size] = np.inf
    nearest = np.arange(len(distance)), distance.argmin(axis=1)
    return bool(np.mean(down[nearest] > across[nearest]) > 0.7)


def _turn(grey: Grey, degrees: float, scale: float) -> Grey:
    """Rotate and enlarge onto a canvas that loses no corner."""
    height, width = grey.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    canvas = np.abs(matrix[:, :2]) @ [width, height]
    matrix[:, 2] += (canvas - [width, height]) / 2
    shape = round(canvas[0]), round(canvas[1])
    turned = cv2.warpAffine(grey, matrix, shape, flags=cv2.INTER_CUBIC, borderValue=(255,))
    return np.asarray(turned, np.uint8)


def _without_clutter(grey: Grey, size: float) -> PreparedPage:
    """Whiten rules, borders, pictures, and all that is not near a letter."""
    rules = _rules(grey, size)
    grey = np.where(rules, np.uint8(255), grey)
    marks = Marks.of(ink_of(grey))
    # What is left of a bent or worn rule is thin, and upright or next to the part that was straight.
    thin = marks.area < 0.3 * size * (marks.width + marks.height)
    touching = np.isin(
        np.arange(len(thin)) + 1, marks.labels[cv2.dilate(rules, np.ones((3, 3), np.uint8)) > 0]
    )
    remains = thin & touching & (np.maximum(marks.width, marks.height) > 2 * size)
    flat = (marks.width > 8 * size) & (marks.area < 0.45 * size * marks.width)
    flat &= (marks.width > 14 * size) | (marks.height < 0.6 * size)
    upright = (marks.height > 2.4 * size) & (marks.width < 0.3 * size)
    large = flat | remains | upright | (marks.height > 7 * size) | (marks.width > 26 * size)
    solid = ~large & (np.maximum(marks.width, marks.height) > 0.6 * size)
    dash = ~large & (marks.width > 0.33 * size) & (marks.width > 1.45 * marks.height)

    # Dust falls singly; several small marks together are dots or a worn, thin character.
    small = np.flatnonzero(~large & ~solid)
    cells = (np.column_stack([marks.y[small], marks.x[small]]) / (0.4 * size)).astype(int)
    counts = np.zeros(np.array(grey.shape) // int(0.4 * size) + 1, np.float32)
    np.add.at(counts, tuple(cells.T), 1)
    solid[small] = cv2.boxFilter(counts, -1, (5, 3), normalize=False)[tuple(cells.T)] > 2.5

    near = np.zeros(grey.shape, np.uint8)
    reach = np.array([-0.65, -0.7, 1.25, 0.35]) * size  # where dots and punctuation stand
    boxes = np.column_stack([marks.left, marks.top, marks.right, marks.bottom])[solid] + reach
    for left, top, right, bottom in np.maximum(boxes, 0).astype(int):
        near[top:bottom, left:right] = 1
    keep = ~large & (dash | (near[marks.y.astype(int), marks.x.astype(int)] > 0))

    halo = np.ones((3, 3), np.uint8)
    near[cv2.dilate(marks.mask(keep), halo, iterations=2) > 0] = 1
    near[cv2.dilate(marks.mask(~keep), halo, iterations=2) > 0] = 0
    return PreparedPage(np.where(near, grey, np.uint8(255)), size)


def _rules(grey: Grey, size: float) -> Grey:
    """An image that is 1 on long straight strokes, so that letters which touch one can come free."""
    ink, length = ink_of(grey).view(np.uint8), round(RULE * size) | 1
    across, down = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, 2 * length - 1), (length, 1))
    )
    return np.asarray(cv2.dilate(cv2.max(across, down), np.ones((3, 3), np.uint8)), np.uint8)
