"""Find the columns of a prepared page and cut them into straight lines of print."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from idiomkit.ocr.image import Floats, Grey, Marks, Sheet, ink_of

# All lengths are in letter heights (Sheet.size), which is about half the type size.
MIN_TEXT_COLUMN = 16
MIN_TABLE_COLUMN = 2.5
MIN_GUTTER = 0.9
PHRASE_GAP = 5  # a wider space divides a running header into its parts


@dataclass(frozen=True)
class Strip:
    """One line of print, cut out without any ink of its neighbours."""

    grey: Grey
    left: int  # of the image, on the page
    top: int
    ink_left: float  # where the print starts, allowing for a slanted margin
    ink_right: float


@dataclass(frozen=True)
class Band:
    """A row at the top or foot of the page that may be a running header or a page number."""

    top: int
    bottom: int
    phrases: list[tuple[int, int]]  # left and right of each group of words
    ruled: bool  # a rule divides it from the body
    apart: bool  # more space than usual divides it from the body


def edge_bands(sheet: Sheet) -> list[Band]:
    """Return the first and last rows, and any others outside the page's rules."""
    marks, size = Marks.of(ink_of(sheet.grey)), sheet.size
    letters = marks.letters(size)
    if letters.sum() < 3:
        return []
    left, right = np.percentile(marks.x[letters], [2, 98])
    letters &= (marks.x > left - 3 * size) & (marks.x < right + 4 * size)  # not the scan's ragged edge
    counts = np.cumsum(np.bincount(marks.y[letters].astype(int), minlength=len(sheet.grey) + 1))
    rows = _runs(_cover(marks.top[letters], marks.bottom[letters]) > 0)
    # A lone mark is dirt, unless it is the last row and so may be a page number.
    rows = [row for row in rows[:-1] if counts[row[1]] - counts[row[0]] > 1] + rows[-1:]
    if len(rows) < 2:
        return []
    gaps = [below[0] - above[1] for above, below in pairwise(rows)]
    usual = float(np.median(gaps)) if len(gaps) > 4 else 0.7 * size
    bands = []
    for index, (top, bottom) in enumerate(rows):
        at_top = index < len(rows) / 2
        depth = index if at_top else len(rows) - 1 - index
        if depth > 2 or bottom - top > 4.5 * size:
            continue
        inner = rows[min(2, len(rows) - 2) + 1][0] if at_top else rows[max(-3, 1 - len(rows)) - 1][1]
        ruled = any(bottom < y < inner if at_top else inner < y < top for y in sheet.rules)
        ruled &= at_top or len(rows) > 6
        apart = gaps[index if at_top else index - 1] > usual + 0.8 * size
        if ruled or depth == 0 or (apart and depth == 1):
            inside = letters & (marks.y > top) & (marks.y < bottom)
            reach = PHRASE_GAP * size / 2
            spans = _runs(_cover(marks.left[inside], marks.right[inside] + 2 * reach) > 0)
            phrases = [(left, round(right - 2 * reach)) for left, right in spans]
            bands.append(Band(top, bottom, phrases, ruled, apart))
    return bands


def find_columns(
    grey: Grey, size: float, *, table: bool = False, count: int | None = None
) -> list[tuple[int, int]]:
    """Return the left and right edge of each column, divided where next to no line crosses."""
    marks = Marks.of(ink_of(grey))
    letters = marks.letters(size)
    if not letters.any():
        return []
    # Count, for each x, the rows of print that have a letter there or close on both sides.
    cells = np.zeros((int(grey.shape[0] / size) + 1, grey.shape[1]), np.uint8)
    for left, right, y in zip(
        marks.left[letters], marks.right[letters], marks.y[letters] / size, strict=True
    ):
        cells[int(y), int(left) : int(right)] = 1
    cells[1:] |= cells[:-1].copy()
    bridge = np.ones((1, int(0.8 * size) | 1), np.uint8)
    rows = cv2.morphologyEx(cells, cv2.MORPH_CLOSE, bridge).sum(axis=0) / 2
    full = float(np.percentile(rows[rows > 0], 90))
    narrowest = (MIN_TABLE_COLUMN if table else MIN_TEXT_COLUMN) * size

    if count:
        return _even_columns(rows, count, size)

    blocks = _runs(rows > (0.2 if table else 0.1) * full)
    if table:  # the ragged ends of long cells are no column
        blocks = [(a, b) for a, b in blocks if b - a >= narrowest or rows[a:b].max() > 0.4 * full] or blocks
    cuts = []
    for (_, start), (end, _) in pairwise(blocks):
        if end - start >= MIN_GUTTER * size * (1 if full > 5 else 2.5):
            cuts.append(start + _emptiest(rows[start:end], size))
    inked = _runs(rows > 0)
    # A column of a few lines, as on a book's last page, is too faint to count as a block.
    for (_, start), (end, _) in pairwise(inked):
        outside = end > blocks[-1][1] or start < blocks[0][0]
        if outside and end - start >= 1.5 * size:
            cuts.append((start + end) // 2)

    columns: list[tuple[int, int]] = []
    pending = None  # where a part too narrow to be a column began
    for left, right in pairwise([0, *sorted(cuts), grey.shape[1]]):
        start = left if pending is None else pending
        used = np.flatnonzero(rows[start:right])
        own = letters & (marks.x >= left) & (marks.x < right)
        if _is_dirt(marks, own, size) and (not columns or left >= blocks[-1][1]) and pending is None:
            continue
        pending = start if used[-1] - used[0] < narrowest else None
        if pending is None:
            columns.append((start, right))
    if pending is not None:
        alone = not columns or pending >= blocks[-1][1]
        columns.append((pending if alone else columns.pop()[0], grey.shape[1]))
    return columns


def _even_columns(rows: Floats, count: int, size: float) -> list[tuple[int, int]]:
    """Divide into a given number of columns, at the emptiest place near each equal share."""
    left, *_, right = np.flatnonzero(rows > 0.1 * rows.max()).tolist() * 2
    share = (right - left) / count
    starts = [round(left + share * (index - 0.35)) for index in range(1, count)]
    cuts = [start + _emptiest(rows[start : start + max(1, round(0.7 * share))], size) for start in starts]
    return [(start, end) for start, end in pairwise([0, *cuts, len(rows)]) if end > start]


def _is_dirt(marks: Marks, chosen: NDArray[np.bool_], size: float) -> bool:
    """Print has letters side by side; the ragged edge of a scan does not."""
    x, y = marks.x[chosen][:400], marks.y[chosen][:400]
    apart = np.abs(x[:, None] - x)
    beside = (apart > 0.4 * size) & (apart < 3 * size) & (np.abs(y[:, None] - y) < 0.5 * size)
    return len(x) < 3 or float(beside.any(axis=1).mean()) < 0.6


def _emptiest(rows: Floats, size: float) -> int:
    """The middle of the widest stretch of a gutter that the fewest lines cross."""
    smooth = np.convolve(np.pad(rows, int(size / 4), "edge"), np.ones(2 * int(size / 4) + 1), "valid")
    start, end = max(_runs(smooth <= smooth.min()), key=lambda run: run[1] - run[0])
    return (start + end) // 2


def straighten(grey: Grey, size: float) -> Grey:
    """Undo the curl and leftover slope of a column.

    Neighbouring letters of equal height stand on one baseline, so the steps between them
    sample the slope of the paper. A smooth surface is fitted to those steps.
    """
    marks = Marks.of(ink_of(grey))
    chosen = np.flatnonzero(marks.letters(size))
    chosen = chosen[np.argsort(marks.y[chosen])]
    x, foot, tall = marks.x[chosen], marks.bottom[chosen], marks.height[chosen]
    first = np.repeat(np.arange(len(x)), 80)
    second = np.clip(first + np.tile(np.arange(-40, 40), len(x)), 0, len(x) - 1)
    run, step = x[second] - x[first], foot[second] - foot[first]
    paired = (run > 2 * size) & (run < 9 * size) & (np.abs(step) < 0.4 * size)
    paired &= np.abs(tall[second] - tall[first]) < 0.1 * size
    first, second, step = first[paired], second[paired], step[paired]
    if len(step) < 300:
        return grey

    def terms(across: Floats, down: Floats) -> Floats:
        u = np.clip(2 * (across - x.min()) / np.ptp(x) - 1, -1.05, 1.05)
        v = np.clip(2 * (down - foot.min()) / max(np.ptp(foot), 20 * size) - 1, -1, 1)
        return np.stack([u**i * v**j for i in (1, 2, 3) for j in (0, 1, 2)], axis=-1)

    design = terms(x[second], foot[first]) - terms(x[first], foot[first])
    weights = np.ones(len(step))
    for _ in range(5):
        weighted = design.T * weights
        fit = np.linalg.solve(weighted @ design + 0.3 * np.eye(9), weighted @ step)
        weights = 1 / (1 + np.square((step - design @ fit) / (0.08 * size)))
    height, width = grey.shape
    drop = terms(*np.meshgrid(np.linspace(0, width, 48), np.linspace(0, height, 48))) @ fit
    if np.abs(drop).max() < 0.1 * size:
        return grey
    xs, ys = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    ys += cv2.resize(drop.astype(np.float32), (width, height))
    return np.asarray(cv2.remap(grey, xs, ys, cv2.INTER_CUBIC, borderValue=(255,)), np.uint8)


def find_lines(grey: Grey, size: float, offset: int = 0) -> list[Strip]:
    """Cut a straight column, which stands `offset` pixels from the page's left, into lines."""
    marks = Marks.of(ink_of(grey))
    centres = _line_centres(marks, size)
    if not len(centres):
        return []
    distance = np.abs(marks.y[:, None] - centres)
    owner = np.where(distance.min(axis=1) < 1.7 * size, distance.argmin(axis=1), -1)
    # A mark that joins two lines is shown in both.
    shared = ((marks.top[:, None] < centres) & (marks.bottom[:, None] > centres)).sum(axis=1) > 1
    solid = (np.maximum(marks.width, marks.height) > 0.62 * size) & (marks.area > 0.05 * size**2)

    found = []
    for index, centre in enumerate(centres):
        own = np.where(shared, (marks.top < centre) & (marks.bottom > centre), owner == index)
        if not (body := own & solid).any():
            continue
        tall = body & ~shared
        top = min(marks.top[tall].min(initial=centre), centre - 1.0 * size) - 0.2 * size
        bottom = max(marks.bottom[tall].max(initial=centre), centre + 0.85 * size) + 0.2 * size
        left, right = marks.left[body].min(), marks.right[body].max()
        dashes = own & (marks.width > 0.33 * size) & (marks.width > 1.45 * marks.height)
        start = marks.left[dashes & (marks.left > left - 2.5 * size)].min(initial=left)
        end = marks.right[dashes & (marks.right < right + 2.5 * size)].max(initial=right)
        rows = slice(max(0, round(top)), round(bottom))
        span = slice(max(0, round(start - 0.6 * size)), round(max(right + 0.5 * size, end) + 0.6 * size))
        foreign = np.concatenate([[False], ~own]).astype(np.uint8).take(marks.labels[rows, span])
        foreign = cv2.dilate(foreign, np.ones((3, 3), np.uint8))
        image = np.where(foreign, np.uint8(255), grey[rows, span])
        found.append((image, span.start, rows.start, left, right, centre))
    if not found:
        return []
    lefts, ys = np.array([(line[3], line[5]) for line in found]).T
    drift = _margin_slope(lefts, ys, size) * (ys - ys.mean()) - offset
    return [
        Strip(image, x + offset, y, float(left - shift), float(right - shift))
        for (image, x, y, left, right, _), shift in zip(found, drift, strict=True)
    ]


def _line_centres(marks: Marks, size: float) -> Floats:
    """The heights at which letters gather, at least a line apart."""
    letters = marks.letters(size) | ((marks.width > 1.4 * size) & (marks.height < size))
    weight = np.minimum(marks.width, 2 * size)[letters]
    profile = np.bincount(marks.y[letters].astype(int), weight, len(marks.labels) + 2)
    profile = cv2.GaussianBlur(profile[:, None], (1, 0), 0, sigmaY=0.35 * size).ravel()
    peaks = 1 + np.flatnonzero((profile[1:-1] > profile[:-2]) & (profile[1:-1] >= profile[2:]))
    centres: list[int] = []
    for peak in peaks[np.argsort(-profile[peaks], kind="stable")]:
        if all(abs(peak - centre) > 1.45 * size for centre in centres):
            centres.append(peak)
    return np.sort(np.array(centres, np.float64))


def _margin_slope(lefts: Floats, ys: Floats, size: float) -> float:
    """The slope at which line starts agree best: a photographed margin is seldom upright."""
    if len(lefts) < 8:
        return 0.0

    def agreement(slope: float) -> float:
        upright = lefts - slope * ys
        return float(np.exp(-np.square((upright[:, None] - upright) / (0.3 * size))).sum())

    return float(max(sorted(np.arange(-0.04, 0.04, 0.001), key=abs), key=agreement))


def _cover(starts: Floats, ends: Floats) -> NDArray[np.int64]:
    """How many of the spans cover each whole position."""
    length = int(ends.max(initial=0)) + 1
    opened = np.bincount(starts.astype(int), minlength=length)
    return np.cumsum(opened - np.bincount(ends.astype(int), minlength=length))


def _runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))
