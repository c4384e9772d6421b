"""Finding the lines of text in a screenshot of a result box, and leaving its icons and borders out."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps

_FAINTEST_TEXT = 40  # grey levels from the background
_FAINTEST_RULE = 8
_LONGER_THAN_A_LETTER = 90  # pixels


class InkPatch(NamedTuple):
    """A connected patch of ink."""

    left: int
    top: int
    right: int
    bottom: int
    area: int
    darkness: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True)
class ScreenLine:
    glyphs: list[InkPatch]  # from left to right
    left: int
    top: int
    right: int
    baseline: int
    x_height: int
    darkness: int
    after_rule: bool  # a thin rule lies between it and the line above
    ink: np.ndarray  # its pixels, from `left` and `top`; 0 is the background

    @property
    def em(self) -> float:
        """The font size, as near as common screen fonts let it be told."""
        return self.x_height / 0.54

    @property
    def spaces(self) -> int:
        """How many gaps are plainly wider than those within a word."""
        reached = accumulate((glyph.right for glyph in self.glyphs), max)
        return sum(
            glyph.left - end > 0.25 * self.em for end, glyph in zip(reached, self.glyphs[1:], strict=False)
        )

    def picture(self, x_height: int) -> Image.Image:
        """The line alone, black on white, at the size where small letters are `x_height` pixels high."""
        grey = 255 - np.clip(self.ink * (255 / self.darkness), 0, 255).astype(np.uint8)
        scale = x_height / self.x_height
        size = max(round(grey.shape[1] * scale), 1), max(round(grey.shape[0] * scale), 1)
        return ImageOps.expand(Image.fromarray(grey).resize(size, Image.Resampling.LANCZOS), x_height, 255)


def find_lines(image: Image.Image) -> list[ScreenLine]:
    """The lines that start at the box's left margin, from the top."""
    ink = _ink(image)
    glyphs = _glyphs(ink)
    if not glyphs:
        return []
    across = np.ones((1, max(_LONGER_THAN_A_LETTER, image.width // 3)), np.uint8)
    rules = cv2.morphologyEx((ink > _FAINTEST_RULE).astype(np.uint8), cv2.MORPH_OPEN, across)
    lines: list[ScreenLine] = []
    above = 0
    for top, bottom in _bands(glyphs, ink.shape):
        row = sorted(glyph for glyph in glyphs if top <= (glyph.top + glyph.bottom) / 2 < bottom)
        if row := _text_of(row, bottom - top, image.width):
            lines.append(_line(row, ink, after_rule=bool(lines and rules[above:top].any())))
            above = bottom
    return lines


def _ink(image: Image.Image) -> np.ndarray:
    """How far each pixel is from the background around it, in a light theme or a dark one."""
    grey = np.asarray(image.convert("L"))
    if np.median(grey) < 128:
        grey = 255 - grey
    return cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((19, 19), np.uint8))


def _glyphs(ink: np.ndarray) -> list[InkPatch]:
    _, _, stats, _ = cv2.connectedComponentsWithStats((ink > _FAINTEST_TEXT).astype(np.uint8))
    glyphs = []
    for left, top, width, height, area in stats[1:].tolist():
        long, short = max(width, height), min(width, height)
        is_border = long > _LONGER_THAN_A_LETTER and (short <= 6 or area < 0.2 * width * height)
        if not is_border:
            darkness = int(ink[top : top + height, left : left + width].max())
            glyphs.append(InkPatch(left, top, left + width, top + height, area, darkness))
    return glyphs


def _bands(glyphs: list[InkPatch], shape: tuple[int, ...]) -> list[tuple[int, int]]:
    """The top and bottom of each run of glyphs that starts near the left margin."""
    smeared = np.zeros(shape, np.uint8)
    for glyph in glyphs:
        smeared[glyph.top : glyph.bottom, glyph.left : glyph.right + glyph.height] = 1
    runs = [run for run in cv2.connectedComponentsWithStats(smeared)[2][1:].tolist() if run[3] >= 6]
    margin = min((left for left, *_ in runs), default=0)
    if margin > shape[1] / 2:  # icons beside an empty box
        return []
    bands: list[tuple[int, int]] = []
    for left, top, _, height, _ in sorted(runs, key=lambda run: run[1]):
        joins = bands and bands[-1][1] - top > min(height, bands[-1][1] - bands[-1][0]) / 3
        if joins and left < shape[1] * 0.8:
            bands[-1] = bands[-1][0], max(bands[-1][1], top + height)
        elif left <= margin + max(4 * height, shape[1] / 10):
            bands.append((top, top + height))
    # The dots of i and j, and apostrophes, may float above a line of short letters.
    padded: list[tuple[int, int]] = []
    for top, bottom in bands:
        reach = top - (bottom - top) // 2
        while padded and padded[-1][0] + (padded[-1][1] - padded[-1][0]) // 3 >= reach:
            padded.pop()
        padded.append((max(reach, padded[-1][1] if padded else 0), bottom))
    return padded


def _text_of(row: list[InkPatch], height: int, box_width: int) -> list[InkPatch]:
    """A row's glyphs without a bullet before them, or icons after them."""
    tallest = max((glyph.height for glyph in row[:12]), default=0)
    if tallest < 6:
        return []
    if len(row) > 1 and _is_bullet(row[0], row[1]):
        row = row[1:]
    darkness = np.median([glyph.darkness for glyph in row[:12]])
    right = row[0].right
    for place, glyph in enumerate(row):
        gap = glyph.left - right
        stands_out = abs(glyph.darkness - darkness) > 30 and min(glyph.width, glyph.height) > 0.55 * tallest
        if gap > 1.3 * tallest or (
            stands_out and gap > 0.2 * tallest and glyph.left > box_width - 3 * height
        ):
            return row[:place]
        right = max(right, glyph.right)
    return row


def _is_bullet(glyph: InkPatch, following: InkPatch) -> bool:
    round_and_solid = (
        0.8 < glyph.width / glyph.height < 1.25 and glyph.area > 0.7 * glyph.width * glyph.height
    )
    return round_and_solid and following.left - glyph.right > glyph.width and glyph.top > following.top


def _line(glyphs: list[InkPatch], ink: np.ndarray, *, after_rule: bool) -> ScreenLine:
    tallest = max(glyph.height for glyph in glyphs)
    letters = [glyph for glyph in glyphs if glyph.height >= 0.52 * tallest]
    baseline = int(np.percentile([glyph.bottom for glyph in letters], 25, method="lower"))
    x_height = int(np.percentile([glyph.height for glyph in letters], 15, method="lower"))
    left, top = max(glyphs[0].left - 1, 0), max(min(glyph.top for glyph in glyphs) - 1, 0)
    right, bottom = max(glyph.right for glyph in glyphs) + 1, max(glyph.bottom for glyph in glyphs) + 1
    darkness = int(np.percentile([glyph.darkness for glyph in letters], 75))
    return ScreenLine(
        glyphs, left, top, right, baseline, x_height, darkness, after_rule, ink[top:bottom, left:right]
    )
