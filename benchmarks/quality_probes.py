"""Whether `idiomkit evaluate` sees lines that are out of step, and whether its corrected intervals hold.

    python benchmarks/quality_probes.py [lines] [coverage]

`lines` moves the lines of WMT22's systems, which the check of alignment was not fitted to. `coverage`
simulates people's labels.
"""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from quality_data import LABELLED, WMT22, lines_of, petci

import idiomkit
from idiomkit.evaluation.people.agreement import corrected_rate

TRIALS = 400


def _evaluate(outputs):
    """The evaluation of some lists of lines, as translations of WMT22."""
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, name) for name in outputs}
        for name, lines in outputs.items():
            files[name].write_text("\n".join(lines) + "\n", encoding="utf-8")
        return idiomkit.evaluate(petci(), corpus=f"{WMT22}.src.zh", systems=files)


def lines():
    real = {path.stem: lines_of(path) for path in sorted((LABELLED / "wmt22").iterdir())}
    generator = random.Random(0)
    moves = {
        "As given": lambda own: own,
        "Off by one": lambda own: own[1:] + own[:1],
        "Off by one from the middle": lambda own: own[:900] + own[901:] + own[900:901],
        "Shuffled": lambda own: generator.sample(own, len(own)),
    }
    for title, move in moves.items():
        evaluation = _evaluate({name: move(own) for name, own in real.items()})
        good = np.mean([not item.is_error for item in evaluation.items])
        warned = sum("out of step" in warning for warning in evaluation.warnings)
        bands = np.mean([[band.error_pct for band in each.bands] for each in evaluation.systems], axis=0)
        print(f"{title}: {good:.1%} pass, {warned} files warned of; errors by frequency {bands.round()}")

    # One line in ten is replaced, so that its neighbours say nothing.
    for title, other in (
        ("a random line", lambda _: generator.randrange(1875)),
        ("the next", lambda at: at + 1),
    ):
        outputs = {
            f"{name}-{part}": [
                own[other(at) % len(own)] if at % 10 == part else text for at, text in enumerate(own)
            ]
            for name, own in real.items()
            for part in range(10)
        }
        moved = [item for item in _evaluate(outputs).items if (item.line - 1) % 10 == int(item.system[-1])]
        print(f"Single lines replaced by {title}: {np.mean([not item.is_error for item in moved]):.1%} pass")


def _trial(generator, idioms, lines_each, labelled, rate):
    """Whether the corrected interval holds the true rate, its width, and the scorer's own rate."""
    idiom_rates = generator.beta(2 * rate, 2 * (1 - rate), idioms)  # an idiom's lines fail together
    owners = np.repeat(np.arange(idioms), lines_each)
    truth = generator.random(len(owners)) < idiom_rates[owners]
    said = generator.random(len(owners)) < np.where(truth, 0.7, 0.2)
    found = np.full(len(owners), np.nan)
    sample = generator.choice(len(owners), labelled, replace=False)
    found[sample] = truth[sample]
    _, low, high = corrected_rate(owners, said, found)
    return low <= rate <= high, high - low, said.mean()


def coverage():
    generator = np.random.default_rng(0)
    print("Idioms, lines of each, labelled, true rate: covered, mean width, the scorer's rate")
    for setting in (
        (80, 1, 13, 0.25),
        (80, 3, 40, 0.25),
        (500, 1, 100, 0.05),
        (1000, 1, 100, 0.4),
        (40, 5, 200, 0.4),
    ):
        covered, width, said = np.mean([_trial(generator, *setting) for _ in range(TRIALS)], axis=0)
        print(f"  {setting}: {covered:.1%}, {100 * width:.0f} points, {said:.0%}")


if __name__ == "__main__":
    parts = {"lines": lines, "coverage": coverage}
    for name in sys.argv[1:] or parts:
        parts[name]()
