"""Training one model, from a split to a saved folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock, Timeout
from safetensors.torch import save_file

from idiomkit._progress import Progress, no_progress
from idiomkit._version import __version__
from idiomkit.dataset.storage.commit import ignore_in_git
from idiomkit.errors import InputError, StoppedError
from idiomkit.models.candidates import GOLD, Candidates, data_signature, fingerprint, training_set
from idiomkit.models.learning.loop import fit, weights_of
from idiomkit.models.learning.runs import CARD, WEIGHTS, ModelCard, Run, network_class, read_card
from idiomkit.models.learning.splits import Split
from idiomkit.models.network import Classifier, Network, best_device
from idiomkit.models.settings import TrainingSettings

FEWEST_TRAIN, FEWEST_DEV = 20, 3


def train_run(
    root: Path, run: Run, split: Split, settings: TrainingSettings, progress: Progress = no_progress
) -> ModelCard:
    """Train a model and save it under `root`.

    The same call goes on from the last dev check after a stop, and does nothing once it has
    finished. An older model of the same name stays usable until the new one is whole.
    """
    train, dev = training_set(split.train, run.data, run.size), training_set(split.dev, run.data)
    _require_enough(run, train, dev)
    signature = data_signature(split.entries)
    job = fingerprint(run, settings.model_dump(), signature, split.idioms())
    with _workplace(run.folder(root), job) as work:
        ignore_in_git(root)
        if (run.folder(root) / CARD).exists() and (card := read_card(root, run)).job == job:
            return card
        texts = [text for entry in split.entries for text in entry.texts]
        torch.manual_seed(run.seed)
        network = network_class(run.kind).create(settings, texts)
        network.to(best_device())
        course = fit(network, train, dev, settings, run.seed, work / "checkpoint.pt", progress)
        card = ModelCard(
            run=run,
            version=__version__,
            signature=signature,
            job=job,
            settings=settings.model_dump(),
            steps=course.step,
            checks=course.checks,
            threshold=_threshold(network, dev) if getattr(settings, "objective", "") != "paper" else 0.0,
            idioms=split.idioms(),
        )
        _save(network, card, work, run.folder(root))
    return card


def _require_enough(run: Run, train: list[Candidates], dev: list[Candidates]) -> None:
    if len(train) < FEWEST_TRAIN or len(dev) < FEWEST_DEV:
        other = {"H": "a second dictionary", "M": "a machine", "HM": "some other"}[run.data]
        raise InputError(
            f"Too little data: the {run.data} set has {len(train)} entries in train and {len(dev)} in dev, "
            f"and needs {FEWEST_TRAIN} and {FEWEST_DEV}. Each needs a gold and {other} translation. "
            "Add more with `idiomkit import petci`, `import FILE` or `collect`."
        )


@contextmanager
def _workplace(folder: Path, job: str) -> Iterator[Path]:
    """A folder that outlives a stop, held by one process and removed when the job ends well."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = folder.with_name(f".{folder.name}.unfinished")
    try:
        with FileLock(folder.with_name(f".{folder.name}.lock"), timeout=0):
            (unfinished / job).mkdir(parents=True, exist_ok=True)
            yield unfinished / job
            shutil.rmtree(unfinished)
    except Timeout:
        raise StoppedError(f"Another command is training {folder}. Wait for it or stop it.") from None


def _threshold(network: Network, dev: list[Candidates]) -> float:
    """The cut with the best balanced accuracy on dev, smoothed so that no few texts decide it."""
    if not isinstance(network, Classifier):
        return 0.0
    scores = np.concatenate(network.scores([entry.texts for entry in dev]))
    is_gold = np.array([label == GOLD for entry in dev for label in entry.labels])
    cuts = np.linspace(scores.min(), scores.max(), 401)
    width = max(0.25 * float(scores.std()), 1e-9)
    above = [np.tanh((scores - cut) / width) for cut in cuts]
    return float(cuts[np.argmax([side[is_gold].mean() - side[~is_gold].mean() for side in above])])


def _save(network: Network, card: ModelCard, work: Path, folder: Path) -> None:
    new, old = work / "new", work / "old"
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    new.mkdir()
    network.save_assets(new)
    save_file(weights_of(network), new / WEIGHTS)
    (new / CARD).write_text(card.model_dump_json(indent=1), encoding="utf-8")
    if folder.exists():
        folder.rename(old)
    new.rename(folder)
