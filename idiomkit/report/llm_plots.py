"""The Pareto plot and the saturation curves."""

from collections.abc import Iterator

from idiomkit.dataset.names import slug
from idiomkit.report.llm_tables import exhibit_name, heading, pair_name, system_name
from idiomkit.report.plotting import COLOURS, Plot, axes, whole_ticks
from idiomkit.stats.contexts.saturation import Curve
from idiomkit.stats.contexts.scores import StrategyComparison
from idiomkit.stats.contexts.summary import LlmSummary, Saturation

CURVES_SHOWN = 50
_FRONT, _OTHER, _ENGINE = COLOURS[3], COLOURS[2], COLOURS[6]


def _pareto_plot(comparison: StrategyComparison) -> Iterator[Plot]:
    points = [
        (row, x, y) for row in comparison.strategies if (x := row.faithfulness) and (y := row.creativity)
    ]
    if not points:
        return
    points.sort(key=lambda point: (point[2].mean, point[1].mean))
    with axes(5.6, max(3.2, 0.8 + 0.2 * len(points))) as (figure, ax):
        front = [(x.mean, y.mean) for row, x, y in points if row.on_front]
        ax.plot(*zip(*front, strict=True), color=_FRONT, linestyle="--", linewidth=1)
        for place, (row, x, y) in enumerate(points):
            if row.on_front:
                colour, marker = _FRONT, "D"
            elif row.strategy == row.model:
                colour, marker = _ENGINE, "s"
            else:
                colour, marker = _OTHER, "o"
            if x.interval and y.interval:
                bars = x.interval, [y.mean] * 2, [x.mean] * 2, y.interval
                ax.plot(*bars, color=colour, linewidth=0.8, alpha=0.45)
            ax.plot(x.mean, y.mean, marker, color=colour, markersize=5)
            # Many strategies score alike, so the names stand in a column beside the plot.
            ax.annotate(
                system_name(comparison, (row.strategy, row.model)),
                (x.mean, y.mean),
                (1.04, (place + 0.5) / len(points)),
                textcoords="axes fraction",
                va="center",
                color=colour,
                fontsize=9,
                fontweight="bold" if row.on_front else "normal",
                arrowprops={"arrowstyle": "-", "color": "#bbbbbb", "linewidth": 0.5, "relpos": (0, 0.5)},
                zorder=1,
            )
        ax.margins(0.08)
        ax.locator_params("x", nbins=5)
        ax.set(xlabel="Mean faithfulness", ylabel="Mean creativity")
    caption = (
        f"{heading(comparison)}. No other strategy beats a diamond on both scores. Bars are 95% intervals."
    )
    yield Plot(exhibit_name("pareto", comparison), caption, figure)


def _spread(curves: list[Curve]) -> list[Curve]:
    """Curves at even steps from the lowest to the highest."""
    ordered = sorted(curves, key=lambda curve: curve.counts[-1])
    count = min(CURVES_SHOWN, len(ordered))
    return [ordered[step * (len(ordered) - 1) // max(count - 1, 1)] for step in range(count)]


def _saturation_plot(saturation: Saturation) -> Plot:
    curves = _spread(saturation.curves)
    with axes(5.6) as (figure, ax):
        for curve in curves:
            ax.plot([0, *curve.counts], color=_OTHER, linewidth=0.7, alpha=0.35)
        ax.plot([0, *saturation.mean], color=_FRONT, linewidth=2, label="Mean")
        whole_ticks(ax)
        ax.set(xlabel="Spans", ylabel="Distinct unigrams", xlim=0, ylim=0)
        ax.legend(loc="upper left")
    caption = (
        f"{pair_name(saturation)}: unigram saturation, a line for each of {len(curves):,} "
        f"of {len(saturation.curves):,} idioms."
    )
    return Plot(slug(f"saturation {saturation.language} {saturation.target}"), caption, figure)


def llm_plots(summary: LlmSummary) -> list[Plot]:
    fronts = [plot for comparison in summary.comparisons for plot in _pareto_plot(comparison)]
    return fronts + [_saturation_plot(saturation) for saturation in summary.saturation]
