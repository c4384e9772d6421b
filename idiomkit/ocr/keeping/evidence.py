"""Evidence and previews: the cleaned page, the crop of an entry, and the page with its parts drawn in."""

import io
import math
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from idiomkit.ocr.layout.book import Spread
from idiomkit.ocr.layout.glyphs import Bounds, Cell, Glyph, bounds_of
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.preparing import resize
from idiomkit.ocr.readers.lines import Box

Shares = tuple[float, float, float, float]  # left, top, right and bottom

COLOURS = {
    "column": "#1f6fd6",
    "entry": "#11893b",
    "doubt": "#e67700",
    "stray": "#d61f3a",
    "margin": "#8c8c8c",
}
_MARGIN = 0.6  # letter heights beside the ink
_BORDER = 6  # pixels round each part of a crop
_GREYS = 4  # enough for smooth type, at a sixth of the bytes
PAGE_BYTES = 300_000  # of a page's picture, at most
_SHRINKING = 0.9  # of its sides at least, for each try at fitting into those


def encode(grey: Grey) -> bytes:
    """A small PNG of print."""
    image = Image.fromarray(grey // (256 // _GREYS))
    image.putpalette([level * 255 // (_GREYS - 1) for level in range(_GREYS) for _ in "rgb"])
    return _png(image, bits=2, compress_level=1)


def page_picture(grey: Grey) -> bytes:
    """A whole page, reduced as far as it must be."""
    scale, png = 1.0, encode(grey)
    while len(png) > PAGE_BYTES:
        scale *= min(_SHRINKING, math.sqrt(PAGE_BYTES / len(png)))
        png = encode(resize(grey, scale))
    return png


def load_picture(path: Path, width: int, height: int) -> Grey:
    """A page's picture at the size that its boxes refer to. One from before sizes were kept has that size."""
    with Image.open(path) as image:
        grey = image.convert("L")
    if width and grey.size != (width, height):
        grey = grey.resize((width, height), Image.Resampling.BICUBIC)
    return np.array(grey)


class Stack:
    """Where some boxes of pages stand in a crop, which has one below the other."""

    def __init__(self, parts: Sequence[Box]) -> None:
        self._parts = parts
        *self._tops, height = accumulate(
            (bottom - top + 2 * _BORDER for _, top, _, bottom in parts), initial=0
        )
        self.size = max(right - left for left, _, right, _ in parts) + 2 * _BORDER, height

    def shares(self, part: int, box: Box) -> Shares:
        """A box within one of the parts, as shares of the crop's size."""
        left, top, *_ = self._parts[part]
        shift = np.array([_BORDER - left, _BORDER - top + self._tops[part]] * 2)
        return tuple(((shift + box) / np.array(self.size * 2)).clip(0, 1).round(3).tolist())


def stacked(parts: Sequence[tuple[Grey, Box]]) -> bytes:
    """A crop: a box of each picture, one below the other."""
    width, _ = Stack([box for _, box in parts]).size
    rows = []
    for picture, (left, top, right, bottom) in parts:
        row = np.full((bottom - top + 2 * _BORDER, width), 255, np.uint8)
        part = picture[top:bottom, left:right]
        row[_BORDER:, _BORDER:][: len(part), : part.shape[1]] = part
        rows.append(row)
    return encode(np.vstack(rows))


def _in_pixels(bounds: Bounds, size: float, margin: float = 0) -> Box:
    left, top, right, bottom = bounds
    start, end = max(0, round((left - margin) * size)), round((right + margin) * size)
    return start, round(top * size), end, round(bottom * size)


class Crop:
    """Some cells as printed: a part for each column that they touch, one below the other."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        columns: dict[tuple[int, int], list[Cell]] = {}
        for cell in cells:
            columns.setdefault((cell.page, cell.column), []).append(cell)
        self.parts = {
            place: _in_pixels(bounds_of(own), own[0].size, _MARGIN) for place, own in columns.items()
        }

    def png(self, picture: Callable[[int], Grey | None]) -> bytes | None:
        """`picture` gives a page by its number. None if one is missing."""
        parts = []
        for (number, _), box in self.parts.items():
            if (page := picture(number)) is None:
                return None
            parts.append((page, box))
        return stacked(parts)

    def boxes(self, glyphs: Iterable[Glyph]) -> tuple[Shares, ...]:
        """Where each run of these characters is, as shares of the crop's size."""
        runs: list[list[Glyph]] = []
        for glyph in glyphs:
            if glyph.char.strip() and (glyph.cell.page, glyph.cell.column) in self.parts:
                if not (runs and runs[-1][-1].cell is glyph.cell and abs(glyph.left - runs[-1][-1].left) < 3):
                    runs.append([])
                runs[-1].append(glyph)
        return tuple(dict.fromkeys(map(self._shares, runs)))

    def _shares(self, run: list[Glyph]) -> Shares:
        cell = run[0].cell
        part = list(self.parts).index((cell.page, cell.column))
        return Stack(list(self.parts.values())).shares(part, _in_pixels(bounds_of(run), cell.size, 0.1))


def preview(picture: Grey, spread: Spread, size: float, boxes: Iterable[tuple[str, Box]]) -> bytes:
    """The page with its columns and margins outlined, and each box in the colour of its kind."""
    image = Image.fromarray(picture).convert("RGB")
    draw = ImageDraw.Draw(image, "RGBA")
    gap, stroke = round(size / 3), max(2, round(size / 8))
    for rows in spread.columns:
        cells = [cell for row in rows for cell in row.all_cells]
        left, top, right, bottom = _in_pixels(bounds_of(cells), size, _MARGIN)
        draw.rectangle((left - gap, top - gap, right + gap, bottom + gap), None, COLOURS["column"], stroke)
    margins = [("margin", _in_pixels(bounds_of([cell]), size, _MARGIN)) for cell in spread.margins]
    for kind, (left, top, right, bottom) in [*margins, *boxes]:
        inner = left, top + stroke, right, max(top + stroke, bottom - stroke)
        draw.rectangle(inner, COLOURS[kind] + "20", COLOURS[kind], stroke)
    return _png(image, compress_level=3)


def _png(image: Image.Image, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()
