"""The one training loop: seeded, stopped early on the dev set, and resumable."""

import copy
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from idiomkit._progress import Progress, no_progress
from idiomkit.dataset.storage.files import replacing
from idiomkit.errors import InputError
from idiomkit.models.candidates import Candidates
from idiomkit.models.network import Network, chunks, has_bfloat16
from idiomkit.models.settings import TrainingSettings

AVERAGE_EVERY = 10
"""Steps between updates of the running mean of the weights."""
SORT_WINDOW = 50
"""Batches that are sorted by length together."""


@dataclass
class Course:
    """Where a training stands."""

    total_steps: int
    step: int = 0
    checks: list[tuple[int, float]] = field(default_factory=list)
    """The step and the dev figure of each check so far."""

    @property
    def checks_since_best(self) -> int:
        figures = [figure for _, figure in self.checks]
        return len(figures) - 1 - figures.index(max(figures)) if figures else 0


def fit(
    network: Network,
    train: Sequence[Candidates],
    dev: Sequence[Candidates],
    settings: TrainingSettings,
    seed: int,
    checkpoint: Path,
    progress: Progress = no_progress,
) -> Course:
    """Train, and leave in `network` the weights that did best on `dev`.

    Each dev check is saved in `checkpoint`. A call that finds one goes on from there, and on
    a CPU ends with the same weights as a call that was never stopped.
    """
    examples = network.examples(train)
    epoch_steps = math.ceil(len(examples) / settings.batch_size)
    check_steps = min(settings.check_steps or epoch_steps, epoch_steps)
    trainer = _Trainer(network, settings, Course(epoch_steps * settings.epochs))
    if checkpoint.exists():
        trainer.load(checkpoint)
    course = trainer.course
    batches: list[Sequence[Any]] = []
    while course.step < course.total_steps and course.checks_since_best < settings.patience:
        epoch, place = divmod(course.step, epoch_steps)
        if place == 0 or not batches:
            order = random.Random(f"{seed}/{epoch}")
            batches = _batches(examples, settings.batch_size, network.length, order)
        torch.manual_seed(random.Random(f"{seed}:{course.step}").getrandbits(32))
        trainer.learn(batches[place])
        if course.step % check_steps == 0 or course.step == course.total_steps:
            trainer.check(dev)
            trainer.save(checkpoint)
        progress(course.step, course.total_steps)
    network.load_state_dict(trainer.best)
    network.eval()
    return course


def _batches(
    examples: list[Any], size: int, length: Callable[[Any], int], order: random.Random
) -> list[Sequence[Any]]:
    shuffled = order.sample(examples, len(examples))
    batches = [
        batch
        for window in chunks(shuffled, size * SORT_WINDOW)
        for batch in chunks(sorted(window, key=length), size)
    ]
    order.shuffle(batches)
    return batches


class _Trainer:
    """All that changes in a training, and so all that a checkpoint holds."""

    def __init__(self, network: Network, settings: TrainingSettings, course: Course) -> None:
        self.network, self.settings, self.course = network, settings, course
        self.judged = copy.deepcopy(network) if settings.average_steps else network
        self.best: dict[str, Tensor] = {}
        groups, rate, decay = network.parameter_groups(), settings.learning_rate, settings.weight_decay
        self.optimizer = (
            torch.optim.AdamW(groups, lr=rate, weight_decay=decay, fused=True)
            if settings.optimizer == "adamw"
            else torch.optim.Adagrad(groups, lr=rate, weight_decay=decay)
        )
        self.rates = [group["lr"] for group in self.optimizer.param_groups]
        self.bfloat16 = network.mixed_precision and has_bfloat16(network.device)

    def learn(self, batch: Sequence[Any]) -> None:
        self.network.train()
        with self._precision():
            loss = self.network.loss(batch)
        if not loss.isfinite():
            raise InputError("The training has diverged. Lower the setting learning_rate.")
        loss.backward()
        if self.settings.optimizer == "adamw":
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
                group["lr"] = rate * self._schedule()
        with torch.sparse.check_sparse_tensor_invariants(False):  # the default, but it warns if unsaid
            self.optimizer.step()
        self.optimizer.zero_grad()
        self.course.step += 1
        if self.course.step % AVERAGE_EVERY == 0:
            self._average()

    def check(self, dev: Sequence[Candidates]) -> None:
        if self.course.step % AVERAGE_EVERY:
            self._average()
        self.judged.eval()
        with torch.no_grad(), self._precision():
            self.course.checks.append((self.course.step, self.judged.quality(dev)))
        if self.course.checks_since_best == 0:
            self.best = weights_of(self.judged)

    def _changing(self) -> dict[str, Any]:
        return {"network": self.network, "judged": self.judged, "optimizer": self.optimizer}

    def save(self, path: Path) -> None:
        states = {name: part.state_dict() for name, part in self._changing().items()}
        with replacing(path) as unfinished:
            torch.save(states | {"best": self.best, "course": asdict(self.course)}, unfinished)

    def load(self, path: Path) -> None:
        saved = torch.load(path, map_location="cpu", weights_only=True)  # which runs no code
        self.course, self.best = Course(**saved["course"]), saved["best"]
        for name, part in self._changing().items():
            part.load_state_dict(saved[name])

    def _schedule(self) -> float:
        """A linear rise over the warm-up (a fifth of a short run at most), then a linear fall."""
        step, total = self.course.step, self.course.total_steps
        warmup = min(self.settings.warmup_steps, total // 5)
        return (step + 1) / warmup if step < warmup else (total - step) / (total - warmup)

    @torch.no_grad()
    def _average(self) -> None:
        if self.judged is self.network:
            return
        # The span grows with the run, so the untrained first weights are soon forgotten.
        span = min(self.settings.average_steps, self.course.step / 3)
        for mean, weight in zip(self.judged.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(weight, min(1.0, AVERAGE_EVERY / span))

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.network.device.type, torch.bfloat16, enabled=self.bfloat16)


def weights_of(network: Network) -> dict[str, Tensor]:
    """A copy of the weights in which no two share memory, as safetensors requires."""
    return {name: weight.to("cpu", copy=True) for name, weight in network.state_dict().items()}
