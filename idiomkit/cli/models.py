from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import product, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from idiomkit.cli._shared import json_option, open_dataset, progress_bar, say, show, show_json, show_table
from idiomkit.models import require_extra
from idiomkit.models.candidates import SIZES, TRAINING_SETS

if TYPE_CHECKING:
    from idiomkit.models.workbench import Workbench

CLASSIFIERS = ["lstm", "tree-lstm", "bert", "ranker"]
KIND = click.Choice([*CLASSIFIERS, "rewriter"], case_sensitive=False)
CLASSIFIER = click.Choice(CLASSIFIERS, case_sensitive=False)
FILE = click.Path(path_type=Path, dir_okay=False)
HEADINGS = {
    "overall": "Overall",
    "gold": "Gold",
    "human": "Human",
    "machine": "Machine",
    "balanced": "Balanced",
    "auc": "AUC",
    "gold_first": "Gold first",
    "dictionary_auc": "Dictionary AUC",
    "dictionary_by_score_auc": "  by the gold score",
    "chrf": "chrF",
    "bleu": "BLEU",
    "length": "Length, % of gold",
    "unchanged": "Unchanged, %",
}
BASELINES = {
    "random": "Random",
    "never_gold": 'Always "not gold"',
    "copy": "Copy the input",
    "no_network": "Choose, with no network",
}

seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**31),
    default=1,
    metavar="N",
    help="The seed of the training's random choices. Default: 1.",
)
seeds_option = click.option(
    "--seeds", type=click.IntRange(1, 100), default=1, metavar="N", help="N seeds, counting up from --seed."
)


def _workbench() -> Workbench:
    require_extra("`idiomkit models`")
    from idiomkit.models.workbench import Workbench

    return Workbench(open_dataset())


@click.group("models")
def command() -> None:
    """Tell good translations from poor ones (the "models" extra)."""


@command.command()
@click.argument("kind", type=KIND)
@click.option(
    "--split", type=FILE, help="JSON lists of train, dev and test ids. Default: a hash of each idiom."
)
@click.option(
    "--data",
    type=click.Choice([*TRAINING_SETS, "all"], case_sensitive=False),
    default="HM",
    help="Set gold against human translations, machine ones, or both (the default).",
)
@click.option(
    "--size",
    type=click.Choice([*map(str, SIZES), "all"]),
    default="5",
    help="How much of the set: 1 to 5 (all).",
)
@seed_option
@seeds_option
@click.option("--glove", type=click.Path(exists=True, dir_okay=False), help="Word vectors for the LSTMs.")
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a setting; may repeat.")
def train(
    kind: str, split: Path | None, data: str, size: str, seed: int, seeds: int, glove: str, changes: list[str]
) -> None:
    """Train a model, or go on with a stopped training."""
    from idiomkit.models.learning.runs import Run

    if not all("=" in change for change in changes):
        raise click.BadParameter("write it as NAME=VALUE, such as epochs=2.", param_hint="--set")
    settings = dict(change.split("=", 1) for change in changes) | ({"glove": glove} if glove else {})
    workbench = _workbench()
    sets = TRAINING_SETS if data == "all" else [data]
    sizes = SIZES if size == "all" else [int(size)]
    for run in starmap(Run, product([kind], sets, sizes, range(seed, seed + seeds))):
        say(f"Training {run}.")
        with progress_bar("Steps, at most") as progress:
            card = workbench.train(run, split=split, settings=settings, progress=progress)
        step, figure = max(card.checks, key=lambda check: check[1])
        measure = "log-probability of a token" if kind == "rewriter" else "AUC"
        show(f"{run.folder(workbench.root)}: dev {measure} {figure:.3f} at step {step:,} of {card.steps:,}")
    say(f"Measure it with `idiomkit models evaluate {kind}`.")


@command.command()
@click.argument("kind", type=KIND)
@click.option(
    "--data",
    type=click.Choice(TRAINING_SETS, case_sensitive=False),
    help="Its training set. Default: HM, if trained.",
)
@click.option("--size", type=click.IntRange(1, 5), help="Its training size. Default: the largest trained.")
@click.option(
    "--seed", type=click.IntRange(0, 2**31), metavar="N", help="Its seed. Default: the first trained."
)
@seeds_option
@json_option
def evaluate(
    kind: str, data: str | None, size: int | None, seed: int | None, seeds: int, as_json: bool
) -> None:
    """Measure a model on the test set of the split it was trained with."""
    workbench = _workbench()
    run = workbench.find(kind, data=data, size=size, seed=seed)
    with progress_bar("Evaluating") as progress:
        result = workbench.evaluate([replace(run, seed=run.seed + more) for more in range(seeds)], progress)
    if result["data_changed"]:
        say(f"Some translations have changed since {run} was trained. Train it again to catch up.")
    if as_json:
        show_json(result)
    else:
        show_evaluation(result)


def show_evaluation(result: Mapping[str, Any]) -> None:
    names = [name for name in HEADINGS if name in result]

    def cell(name: str, value: float | list[float] | None) -> str:
        if isinstance(value, list):
            return "–".join(cell(name, end) for end in value)
        return "-" if value is None else f"{value:.{3 if name.endswith('auc') else 1}f}"

    rows = {f"{result['kind']}, {result['data']}, size {result['size']}": result}
    if "intervals" in result:
        rows["95% interval"] = result["intervals"]
    if len(result["seeds"]) > 1:
        rows[f"SD of {len(result['seeds'])} seeds"] = result["deviations"]
    rows |= {BASELINES[name]: figures for name, figures in result["baselines"].items()}
    show_table(
        ["", *rows], ([HEADINGS[name], *(cell(name, row[name]) for row in rows.values())] for name in names)
    )
    counts = ", ".join(f"{count:,} {name}" for name, count in result["counts"].items())
    show(f"\nThe {result['part']} set: {counts}. {result['signature']}")
    if result["kind"] == "ranker":
        show("The ranker also sees an idiom's other candidates, so its task is easier than the paper's.")
    if "beats_copying" in result:
        verdict = "beats" if result["beats_copying"] else "does not beat"
        show(f"The rewriter {verdict} copying on both chrF and BLEU.")


@command.command()
@click.argument("kinds", nargs=-1, type=CLASSIFIER, metavar="[KIND]...")
@click.option("-o", "--output", type=FILE, required=True, help="A .png, .svg or .pdf file.")
def curve(kinds: tuple[str, ...], output: Path) -> None:
    """Plot test accuracy against training size, for all that was trained."""
    workbench = _workbench()
    with progress_bar("Evaluating") as progress:
        runs = workbench.plot(output, kinds, progress)
    say(f"Wrote {output}. Trained models in it: {len(runs)}.")


@command.command()
@click.argument("idiom")
@click.argument("texts", nargs=-1, required=True, metavar="TEXT...")
@click.option(
    "--model", "kind", type=CLASSIFIER, help="What scores them. Default: the strongest kind trained."
)
@json_option
def rank(idiom: str, texts: tuple[str, ...], kind: str | None, as_json: bool) -> None:
    """Score your own translations of IDIOM, best first. Above 0.5 reads like gold."""
    run, known, scores = _workbench().rank(idiom, texts, kind)
    say(f"Scored by {run}. It judges style, not meaning.")
    if not known and run.kind == "ranker":
        say(f"The dataset has no translation of {idiom}, so these were compared only with each other.")
    if as_json:
        show_json([{"text": text, "score": score} for text, score in scores])
    else:
        for text, score in scores:
            show(f"{score:.2f}  {text}")


@command.command()
@click.argument("texts", nargs=-1, required=True, metavar="TEXT...")
@click.option("--idiom", default="", metavar="IDIOM", help="The idiom that they translate, which helps.")
@click.option("--network", is_flag=True, help="Ask the trained rewriter even if the idiom has translations.")
def rewrite(texts: tuple[str, ...], idiom: str, network: bool) -> None:
    """Rewrite translations in the style of gold ones, one a line."""
    for text in _workbench().rewrite(texts, idiom, network=network):
        show(text)
