"""Learning curves, as in Figure 1 of the PETCI paper, with balanced accuracy added."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from idiomkit._progress import Progress, no_progress
from idiomkit.dataset.storage.files import replacing
from idiomkit.errors import InputError
from idiomkit.models import metrics
from idiomkit.models.candidates import SIZES, Candidates
from idiomkit.models.evaluation import held_out, require_comparable, score_run
from idiomkit.models.learning.runs import ModelCard, Run, read_card

PANELS = ("overall", "gold", "human", "machine", "balanced")
COLOURS = {"lstm": "#0072b2", "tree-lstm": "#009e73", "bert": "#d55e00", "ranker": "#cc79a7"}
STYLES = {"H": (":", "^"), "M": ("--", "s"), "HM": ("-", "o")}
SUFFIXES = (".png", ".svg", ".pdf")

Curves = dict[tuple[str, str], dict[int, list[metrics.Figures]]]
"""Kind and training set -> size -> each seed's figures."""


def plot_curves(
    root: Path,
    runs: Sequence[Run],
    entries: Sequence[Candidates],
    path: Path,
    progress: Progress = no_progress,
) -> None:
    """Draw the test accuracy of `runs` against training size: the mean of the seeds, and their spread."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write a plot as {path.name}. End the name in one of {', '.join(SUFFIXES)}.")
    cards = [read_card(root, run) for run in runs]
    lines: dict[tuple[str, str], list[ModelCard]] = defaultdict(list)
    for card in cards:
        lines[card.run.kind, card.run.data].append(card)
        if card.idioms["test"] != cards[0].idioms["test"]:
            raise InputError(
                f"{cards[0].run} and {card.run} have different test sets, so they cannot share a plot. "
                "Train them with the same split, or name one kind."
            )
    for line in lines.values():
        require_comparable(line)
    test = held_out(cards[0], entries, "test")
    curves: Curves = defaultdict(lambda: defaultdict(list))
    for done, card in enumerate(cards):
        progress(done, len(cards))
        curves[card.run.kind, card.run.data][card.run.size].append(score_run(root, card, test).figures())
    with replacing(path) as temporary:
        _draw(curves, metrics.baselines(test, entries)["random"]).savefig(temporary, dpi=150)


def _draw(curves: Curves, random: metrics.Figures) -> Figure:
    figure = Figure(figsize=(11, 6.5), layout="constrained")
    *panels, key = figure.subplots(2, 3).flat
    for name, axes in zip(PANELS, panels, strict=True):
        axes.set(title=name.capitalize(), xticks=SIZES, xlim=(0.7, 5.3))
        axes.set(xlabel="Training set size", ylabel="Test accuracy (%)")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        if random[name] is None:
            continue
        axes.axhline(random[name], color="grey", linewidth=1, label="random baseline")
        for (kind, data), points in curves.items():
            sizes = sorted(points)
            axes.errorbar(
                sizes,
                [metrics.mean(points[size])[name] for size in sizes],
                [metrics.deviation(points[size])[name] or 0 for size in sizes],
                color=COLOURS[kind],
                linestyle=STYLES[data][0],
                marker=STYLES[data][1],
                markersize=4,
                label=f"{kind}, {data}",
            )
    key.axis("off")
    key.legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False, handlelength=3)
    return figure
