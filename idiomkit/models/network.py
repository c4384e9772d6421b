"""What the training loop asks of a network, and what all classifiers share."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from idiomkit.models.candidates import GOLD, HUMAN, Candidates, plain

MAX_TOKENS = 64
"""A model reads this many tokens of a translation and ignores the rest."""


class Network(nn.Module):
    """A model with its own way to batch, to lose and to be judged on the dev set."""

    mixed_precision = False
    """Whether it is large enough to gain from bfloat16."""

    def __init__(self, settings: Any) -> None:
        super().__init__()
        self.settings = settings

    @classmethod
    def create(cls, settings: Any, texts: Sequence[str]) -> Self:
        """Start from pretrained weights. `texts` are those that it must have words for."""
        raise NotImplementedError

    @classmethod
    def restore(cls, settings: Any, folder: Path) -> Self:
        """Rebuild it, with blank weights, from what `save_assets` wrote."""
        raise NotImplementedError

    def save_assets(self, folder: Path) -> None:
        """Write what it needs besides weights, such as its vocabulary."""
        raise NotImplementedError

    def examples(self, entries: Sequence[Candidates]) -> list[Any]:
        raise NotImplementedError

    def length(self, example: Any) -> int:
        """Examples of like length are batched together, so that little is padding."""
        return 0

    def loss(self, batch: Sequence[Any]) -> Tensor:
        raise NotImplementedError

    def quality(self, entries: Sequence[Candidates]) -> float:
        """The figure that early stopping watches. Higher is better."""
        raise NotImplementedError

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": [weight for weight in self.parameters() if weight.requires_grad]}]

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class Classifier(Network):
    """A network with three outputs for a translation: gold, human and machine."""

    def logits(self, groups: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each idiom's candidates, a row of the three outputs each."""
        raise NotImplementedError

    def scores(self, groups: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each idiom's candidates, the log-odds that each is gold."""
        return [log_odds(rows, GOLD) for rows in self.logits(groups)]

    def quality(self, entries: Sequence[Candidates]) -> float:
        scores = np.concatenate(self.scores([entry.texts for entry in entries]))
        is_gold = [label == GOLD for entry in entries for label in entry.labels]
        return float(roc_auc_score(is_gold, scores))


class TextClassifier(Classifier):
    """A classifier that sees one translation at a time, as the paper's do."""

    def encode(self, texts: Sequence[str]) -> list[Any]:
        """Turn plain texts into the inputs of `forward`."""
        raise NotImplementedError

    def examples(self, entries: Sequence[Candidates]) -> list[tuple[Any, int]]:
        rows: list[tuple[str, int]] = []
        for entry in entries:
            if self.settings.objective == "paper":
                for other in entry.others:
                    rows += [(entry.gold, GOLD), (other, HUMAN)]
            else:
                rows += zip(entry.texts, entry.labels, strict=True)
        inputs = self.encode([plain(text) for text, _ in rows])
        return [(encoded, label) for encoded, (_, label) in zip(inputs, rows, strict=True)]

    def loss(self, batch: Sequence[tuple[Any, int]]) -> Tensor:
        labels = torch.tensor([label for _, label in batch], device=self.device)
        return cross_entropy(self([encoded for encoded, _ in batch]).float(), labels)

    @torch.no_grad()
    def logits(self, groups: Sequence[Sequence[str]]) -> list[np.ndarray]:
        texts = sorted({plain(text) for group in groups for text in group})
        inputs = dict(zip(texts, self.encode(texts), strict=True))
        texts.sort(key=lambda text: len(inputs[text]))
        found: dict[str, list[float]] = {}
        for chunk in chunks(texts, 128):
            found.update(zip(chunk, self([inputs[text] for text in chunk]).tolist(), strict=True))
        return [np.array([found[plain(text)] for text in group]) for group in groups]


def log_odds(logits: np.ndarray, label: int) -> np.ndarray:
    """Of one class against the other two."""
    return logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, axis=1), axis=1)


def chunks(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """Token ids as one matrix, and the mask of its real tokens."""
    width = max(map(len, rows))
    ids = torch.tensor([[*row, *[0] * (width - len(row))] for row in rows], device=device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return ids, torch.arange(width, device=device) < lengths[:, None]


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
