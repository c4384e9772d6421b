"""A page's ink as separate marks. `size` is the letter height in pixels, the unit of all measures."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Floats = NDArray[np.float64]
Chosen = NDArray[np.bool_]

INK = 175  # a pixel of a prepared image that is darker is inked
LOWEST_LETTER = 0.6
TALLEST_LETTER = 3.0
WIDEST_LETTERS = 8.0  # that have run together
_ONE_PIXEL_ROUND = np.ones((3, 3), np.uint8)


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

    @property
    def length(self) -> Floats:
        """The longer side."""
        return np.maximum(self.width, self.height)

    @property
    def boxes(self) -> Floats:
        return np.column_stack([self.left, self.top, self.right, self.bottom])

    def letters(self, size: float) -> NDArray[np.bool_]:
        """Which marks are about as tall as a letter or a character."""
        is_as_tall = (self.height > LOWEST_LETTER * size) & (self.height < TALLEST_LETTER * size)
        return is_as_tall & (self.width < WIDEST_LETTERS * size)

    def mask(self, chosen: NDArray[np.bool_]) -> Grey:
        """An image that is 1 on the chosen marks."""
        return np.concatenate([[False], chosen]).astype(np.uint8).take(self.labels)


def ink_of(grey: Grey) -> Chosen:
    """Where a prepared image is inked."""
    return grey < INK


def grown(mask: NDArray, pixels: int = 1) -> Grey:
    """A mask with this many pixels added on every side."""
    return np.asarray(cv2.dilate(mask, _ONE_PIXEL_ROUND, iterations=pixels), np.uint8)


def runs(flags: Chosen) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def clusters(flags: Chosen, gap: float) -> list[NDArray[np.intp]]:
    """The places of the true values, divided wherever two are further apart than `gap`."""
    places = np.flatnonzero(flags)
    return np.split(places, np.flatnonzero(np.diff(places) > gap) + 1) if len(places) else []


def inked_columns(grey: Grey) -> Chosen:
    return np.asarray(ink_of(grey).any(axis=0))
