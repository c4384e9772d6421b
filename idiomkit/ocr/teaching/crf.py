"""Training a conditional random field, in memory."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import pycrfsuite

_TRAINING = {"c1": 0.0, "c2": 0.1, "max_iterations": 40}

Features = Sequence[Sequence[str]]  # the names of those that each item of a sequence has
Labelled = tuple[Features, Sequence[str]]


class Crf:
    def __init__(self, sequences: Iterable[Labelled]) -> None:
        trainer = pycrfsuite.Trainer(params=_TRAINING, verbose=False)
        for features, labels in sequences:
            trainer.append(features, labels)
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder) / "model"))
            self._model = Path(path).read_bytes()  # which the tagger does not copy
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def labels(self, features: Features) -> list[str]:
        return list(self._tagger.tag(features))

    def probability(self, features: Features, labels: Sequence[str]) -> float:
        self._tagger.set(features)
        return float(self._tagger.probability(labels))
