"""Saved models. Each is a folder of JSON and safetensors files, so loading one runs no code."""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from idiomkit.errors import InputError
from idiomkit.models.settings import DEFAULTS, TrainingSettings

if TYPE_CHECKING:
    from idiomkit.models.network import Network

CARD = "model.json"
WEIGHTS = "weights.safetensors"

_NETWORKS = {
    "lstm": ("classifiers.lstm", "Lstm"),
    "tree-lstm": ("classifiers.tree_lstm", "TreeLstm"),
    "bert": ("classifiers.bert", "Bert"),
    "ranker": ("classifiers.ranker", "Ranker"),
    "rewriter": ("rewriter", "Rewriter"),
}


def network_class(kind: str) -> "type[Network]":
    module, name = _NETWORKS[kind]
    return getattr(importlib.import_module(f"idiomkit.models.{module}"), name)


@dataclass(frozen=True)
class Run:
    """One training: a kind of model, a training set, its size and a seed."""

    kind: str
    data: str = "HM"
    size: int = 5
    seed: int = 1

    def __str__(self) -> str:
        return f"{self.kind} ({self.data}, size {self.size}, seed {self.seed})"

    def folder(self, root: Path) -> Path:
        return root / self.kind / f"{self.data.lower()}-size{self.size}-seed{self.seed}"

    @property
    def command(self) -> str:
        """The command that trains it."""
        usual = Run(self.kind)
        differing = [name for name in ("data", "size", "seed") if getattr(self, name) != getattr(usual, name)]
        return f"idiomkit models train {self.kind}" + "".join(
            f" --{name} {getattr(self, name)}" for name in differing
        )


class ModelCard(BaseModel):
    """All that is recorded about a trained model."""

    run: Run
    version: str
    signature: str
    job: str  # a hash of everything that went into the training
    settings: dict[str, Any]
    steps: int
    checks: list[tuple[int, float]]
    threshold: float = 0.0  # the log-odds above which a translation counts as gold
    idioms: dict[str, list[str]]  # the split


def read_card(root: Path, run: Run) -> ModelCard:
    path = run.folder(root) / CARD
    if not path.is_file():
        raise InputError(f"No {run} has been trained for this dataset. Run `{run.command}`.")
    try:
        return ModelCard.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise _damaged(root, run) from error


def trained_runs(root: Path) -> list[Run]:
    return [
        Run(kind, data.upper(), int(size.removeprefix("size")), int(seed.removeprefix("seed")))
        for kind in DEFAULTS
        for path in sorted(root.glob(f"{kind}/[hm]*-size[1-5]-seed*[0-9]/{CARD}"))
        for data, size, seed in [path.parent.name.split("-")]
    ]


def load_network(root: Path, run: Run) -> Any:
    """The trained network, ready to use."""
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    from idiomkit.models.network import best_device

    card, folder = read_card(root, run), run.folder(root)
    try:
        settings: TrainingSettings = type(DEFAULTS[run.kind])(**card.settings)
        network = network_class(run.kind).restore(settings, folder)
        # Assigned, not copied: a blank T5 ties its input and output embeddings, and Flan-T5's differ.
        network.load_state_dict(load_file(folder / WEIGHTS), assign=True)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise _damaged(root, run) from error
    return network.to(best_device()).eval()


def _damaged(root: Path, run: Run) -> InputError:
    return InputError(f"The saved {run} is damaged. Delete {run.folder(root)} and run `{run.command}`.")
