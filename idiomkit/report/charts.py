"""The two kinds of plot that compare sources: bars with intervals, and distributions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from idiomkit.report.plotting import COLOURS, MARKERS, Plot, axes, whiskers, whole_ticks
from idiomkit.report.tables import label
from idiomkit.stats.petci.measures import Figure
from idiomkit.stats.petci.observations import DICTIONARY

Series = Mapping[str, Counter[int]]  # for each subset, how often each value occurs


class SeriesStyle(NamedTuple):
    colour: str
    marker: str


class Bars(NamedTuple):
    label: str
    style: SeriesStyle
    figures: Sequence[Figure]  # one for each way of counting


def styles(engines: Sequence[str]) -> dict[str, SeriesStyle]:
    """Each subset's look. An engine never takes the dictionary's colour."""
    gold, human = map(SeriesStyle, COLOURS[:2], MARKERS)
    own = map(SeriesStyle, cycle(COLOURS[2:]), cycle(MARKERS[2:] + MARKERS[:2]))
    return {"gold": gold, "human": human, DICTIONARY: human} | dict(zip(engines, own, strict=False))


def bars(
    name: str, caption: str, xlabel: str, rows: Sequence[Bars], ways: Sequence[str] = ()
) -> Iterator[Plot]:
    """A plot, unless every bar would be empty. `ways` names a row's figures, where it has two."""
    if not any(figure.value for row in rows for figure in row.figures):
        return
    with axes(height=max(3.2, 0.8 + 0.45 * len(rows))) as (canvas, ax):
        for place, row in enumerate(rows):
            thickness = 0.7 / len(row.figures)
            for way, figure in enumerate(row.figures):
                value, y = figure.value or 0, place - 0.35 + thickness * (way + 0.5)
                _, (above,) = reach = whiskers([(value, figure.interval)])
                colour = row.style.colour, 0.45 if way else 1
                ax.barh(y, value, 0.9 * thickness, xerr=reach, color=colour, capsize=3)
                ax.annotate(
                    f"{value:.1f}", (value + above, y), (5, 0), textcoords="offset points", va="center"
                )
        for way, text in enumerate(ways):
            ax.fill_between([], [], color=(COLOURS[-1], 0.45 if way else 1), linewidth=0, label=text)
        if ways:
            canvas.legend(loc="outside upper center", ncols=len(ways))
        ax.set_yticks(range(len(rows)), [row.label for row in rows])
        ax.invert_yaxis()
        ax.margins(x=0.14)
        ax.set_xlim(left=0)
        ax.set_xlabel(xlabel)
    yield Plot(name, f"{caption} Whiskers are 95% intervals.", canvas)


def distribution(
    name: str, caption: str, labels: tuple[str, str], series: Series, engines: Sequence[str], cap: int
) -> Iterator[Plot]:
    """A line for each subset that has values, or no plot. The last point gathers those from `cap` up."""
    if not (series := {subset: counts for subset, counts in series.items() if counts}):
        return
    low, high = min(map(min, series.values())), max(map(max, series.values()))
    xs = range(min(low, cap), min(high, cap) + 1)
    with axes() as (canvas, ax):
        for subset, counts in series.items():
            capped = Counter(min(value, cap) for value in counts.elements())
            shares, (colour, marker) = [100 * capped[x] / counts.total() for x in xs], styles(engines)[subset]
            ax.plot(xs, shares, label=label(subset), color=colour, marker=marker, markersize=4, clip_on=False)
        whole_ticks(ax, "x")
        ax.set(xlabel=labels[0] + (f" (last point: {cap} or more)" if high > cap else ""), ylabel=labels[1])
        ax.set_ylim(bottom=0)
        ax.grid(axis="y")
        ax.legend()
    yield Plot(name, caption, canvas)
