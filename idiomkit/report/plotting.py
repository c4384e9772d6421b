"""The look that every figure shares, and turning one into a file or a part of a page."""

from __future__ import annotations

import base64
import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # `stats` prints the sections' tables without loading matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers do the same in grey print.
COLOURS = ("#E69F00", "#009E73", "#0072B2", "#D55E00", "#CC79A7", "#56B4E9", "#555555")
MARKERS = "osD^vPX"
_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "idiomkit",
    "pdf.fonttype": 42,
}


@dataclass
class Plot:
    name: str  # for file names
    caption: str
    figure: Figure

    @cached_property
    def url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(render(self, "svg")).decode()


@contextmanager
def axes(width: float = 4.8, height: float = 3.2) -> Iterator[tuple[Figure, Axes]]:
    """A new figure, to draw on inside the block. The default size still reads on a phone."""
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure, figure.subplots()


def whiskers(values: Iterable[tuple[float, tuple[float, float] | None]]) -> list[list[float]]:
    """How far each value's interval reaches below it, and how far above."""
    ranges = [(value, *(interval or (value, value))) for value, interval in values]
    below = [max(0, value - low) for value, low, _ in ranges]
    return [below, [max(0, high - value) for value, _, high in ranges]]


def whole_ticks(ax: Axes, axis: Any = "both") -> None:
    ax.locator_params(axis, integer=True, min_n_ticks=1)


def render(plot: Plot, format: str) -> bytes:
    """The figure as "svg" or "pdf", the same bytes on every run."""
    import matplotlib

    out, undated = io.BytesIO(), {"Date" if format == "svg" else "CreationDate": None}
    # It would warn of the glyphs of CJK source names.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        plot.figure.savefig(out, format=format, metadata=undated)
    return out.getvalue()
