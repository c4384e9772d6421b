"""Prepare a page image: even light, level lines, and letters of the size that the readers like."""

from dataclasses import dataclass

import cv2
import numpy as np

from idiomkit.ocr.pages.clutter import without_clutter
from idiomkit.ocr.pages.marks import Floats, Grey, Marks, grown, ink_of

# Sizes, in pixels
WORKING_SIDE = 3600  # a larger scan is reduced first
LARGEST_SIDE = 5400  # to which a page of small print is enlarged
LETTER_RANGE = (17, 26)  # the page is scaled until a typical letter is this tall
LIGHT_SIDE = 1200  # at which the paper's brightness is found
THICKEST_STROKE = 19  # at that size
SMALLEST_LETTER = 5
LEAST_INK = 20

# Brightness
DIMMEST_PAPER = 110
EVEN_PAPER = 235
OFF_PAGE = 0.3  # of the paper's
MIN_CONTRAST = 0.12  # of the paper's
DUST_CONTRAST = 0.3  # of the paper's
GRAIN = 0.08  # of the way from paper to ink, which is made white
OUTLIERS = 10  # per cent of the pixels, which do not count as the lightest or the darkest

# Marks
MOST_DUST = 0.002  # of a blank page
MIN_MARKS = 8
MAX_MARKS = 80_000  # more are the grain of a picture
FEWEST_LINES = 12  # that a page has room for
WIDEST_SHAPE = 4  # times as wide as high
ASCENDERS = 0.68  # the quantile of the marks' heights at which letters have one
OF_ASCENDER = 0.8  # the letter height

# Slope
MAX_SKEW = 10.0  # degrees
COARSE_STEP, FINE_STEP = 0.25, 0.025  # degrees
ROWS_TO_A_LETTER = 6
SMOOTHING = (1, 2, 3, 2, 1)  # over neighbouring rows
SAMPLED_LETTERS = 200
SAME_LETTER = 0.3  # letter heights between two of its marks
SIDEWAYS = 0.7  # the share of letters whose nearest is above or below, from which a page lies on its side


@dataclass(frozen=True)
class PreparedPage:
    """A level page of black on white, without borders, rules and loose specks."""

    grey: Grey
    size: float  # the height of a typical letter, the unit of all measures


def prepare(scan: Grey) -> PreparedPage | None:
    """Clean and level a scan. Return None if nothing on it looks like print."""
    grey = _stretched(_evenly_lit(_at_most(scan, WORKING_SIDE)))
    if grey is None:
        return None
    marks = Marks.of(ink_of(grey))
    size = _letter_size(marks)
    if size is None:
        return None
    letters = marks.letters(size)
    x, y = marks.x[letters], marks.y[letters]
    if _is_sideways(x, y, size):
        x, y = y, grey.shape[1] - x
        grey = np.ascontiguousarray(np.rot90(grey))
        size = _letter_size(Marks.of(ink_of(grey))) or size
    scale = min(float(np.clip(size, *LETTER_RANGE)) / size, LARGEST_SIDE / max(grey.shape))
    if scale < 1:
        grey = resize(grey, scale)
    level = _turn(grey, _skew(x, y, size), max(1, scale))
    return PreparedPage(without_clutter(level, size * scale), size * scale)


def is_blank(scan: Grey) -> bool:
    """True for bare paper, allowing for dust, show-through and the scan's borders."""
    top, left = (side // 10 for side in scan.shape)
    middle = scan[top : scan.shape[0] - top : 3, left : scan.shape[1] - left : 3]
    paper = np.median(middle)
    dust = np.mean(np.abs(middle - paper) > DUST_CONTRAST * paper)
    return bool(paper > DIMMEST_PAPER and dust < MOST_DUST)


def resize(grey: Grey, scale: float, scale_y: float | None = None) -> Grey:
    """Scale an image, by another factor vertically if `scale_y` is given."""
    scale_y = scale_y or scale
    shape = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale_y))
    method = cv2.INTER_AREA if max(scale, scale_y) <= 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(grey, shape, interpolation=method), np.uint8)


def _at_most(grey: Grey, side: int) -> Grey:
    return resize(grey, min(1.0, side / max(grey.shape)))


def _evenly_lit(grey: Grey) -> Grey:
    """Divide by the paper's local brightness. What is far darker, such as a desk, becomes paper too."""
    # Strokes are closed before the picture is made small, so that a table's shaded row counts as paper.
    stroke = np.ones((THICKEST_STROKE, THICKEST_STROKE), np.uint8)
    closed = cv2.morphologyEx(_at_most(grey, LIGHT_SIDE), cv2.MORPH_CLOSE, stroke)
    paper = resize(np.asarray(closed, np.uint8), 1 / 2)
    light = cv2.resize(cv2.blur(paper, (3, 3)), grey.shape[::-1])
    even = np.asarray(cv2.divide(grey, cv2.max(light, np.ones_like(light)), scale=EVEN_PAPER), np.uint8)
    off_page = paper < OFF_PAGE * np.percentile(paper, 100 - OUTLIERS)
    if off_page.any():
        border = grown(off_page.astype(np.uint8))
        even[cv2.resize(border, grey.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0] = EVEN_PAPER
    return even


def _stretched(even: Grey) -> Grey | None:
    """With black ink on white paper. None if there is no ink."""
    sample = np.ascontiguousarray(even[::2, ::2])
    paper = float(np.median(sample))
    dark = sample[sample < paper * (1 - MIN_CONTRAST)]
    if dark.size < LEAST_INK:
        return None
    threshold, _ = cv2.threshold(sample, 0, 255, cv2.THRESH_OTSU)
    black = float(np.percentile(dark[dark <= max(threshold, dark.min())], OUTLIERS))
    white = paper - GRAIN * (paper - black)
    levels = np.interp(np.arange(256), [black, white], [0, 255]).astype(np.uint8)
    return np.asarray(cv2.LUT(even, levels), np.uint8)


def _letter_size(marks: Marks) -> float | None:
    """About half the type size, from the letters with ascenders. Dust is given little weight."""
    tallest = max(marks.labels.shape) / FEWEST_LINES
    is_as_tall = (marks.height >= SMALLEST_LETTER) & (marks.height < tallest)
    heights = np.sort(marks.height[is_as_tall & (marks.width < WIDEST_SHAPE * marks.height)])
    if not MIN_MARKS <= len(heights) <= MAX_MARKS:
        return None
    running = np.cumsum(heights)
    return OF_ASCENDER * float(heights[np.searchsorted(running, ASCENDERS * running[-1])])


def _sharpness(x: Floats, y: Floats, size: float, degrees: float) -> float:
    """How tightly points gather into rows that slope by `degrees`."""
    rows = (y - x * np.tan(np.radians(degrees))) / (size / ROWS_TO_A_LETTER)
    counts = np.bincount((rows - rows.min()).astype(int))
    return float(np.square(np.convolve(counts, SMOOTHING)).sum())


def _skew(x: Floats, y: Floats, size: float) -> float:
    best = 0.0
    for reach, step in ((MAX_SKEW, COARSE_STEP), (COARSE_STEP, FINE_STEP)):
        angles = sorted(np.arange(-reach, reach + step / 2, step), key=abs)
        best += max(angles, key=lambda angle: _sharpness(x, y, size, best + angle))
    return float(best)


def _is_sideways(x: Floats, y: Floats, size: float) -> bool:
    """Letters stand closer along a line than across lines."""
    chosen = slice(None, None, max(1, len(x) // SAMPLED_LETTERS))
    across = np.abs(x[chosen, None] - x)
    down = np.abs(y[chosen, None] - y)
    distance = np.hypot(across, down)
    distance[distance < SAME_LETTER * size] = np.inf
    nearest = np.arange(len(distance)), distance.argmin(axis=1)
    return bool(np.mean(down[nearest] > across[nearest]) > SIDEWAYS)


def _turn(grey: Grey, degrees: float, scale: float) -> Grey:
    """Rotate and enlarge onto a canvas that loses no corner."""
    height, width = grey.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    canvas = np.abs(matrix[:, :2]) @ [width, height]
    matrix[:, 2] += (canvas - [width, height]) / 2
    shape = round(canvas[0]), round(canvas[1])
    turned = cv2.warpAffine(grey, matrix, shape, flags=cv2.INTER_CUBIC, borderValue=(255,))
    return np.asarray(turned, np.uint8)
