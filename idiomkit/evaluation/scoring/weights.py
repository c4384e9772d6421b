"""The fitted weights. `benchmarks/fit_quality.py` writes them."""

import hashlib
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel, TypeAdapter

FILE = files(__package__).joinpath("weights.json")


class Linear(BaseModel):
    """A logistic regression. A signal that is not given counts as average."""

    bias: float
    terms: dict[str, tuple[float, float]]  # each signal's mean and weight

    def log_odds(self, signals: Mapping[str, Any]) -> Any:
        """A number for numbers, and an array for arrays."""
        terms = self.terms.items()
        return self.bias + sum(
            weight * (signals[name] - mean) for name, (mean, weight) in terms if name in signals
        )

    def chance(self, signals: Mapping[str, float]) -> float:
        return (1 + math.tanh(self.log_odds(signals) / 2)) / 2


class Weights(BaseModel):
    """The regressions for one set of signals. Each cuts at 0.5 as often as the labelled data does."""

    span: Linear
    good: Linear
    literal: Linear
    omitted: Linear
    # These two take the place of `good` where a model of entailment was asked.
    entailed: Linear | None = None
    entailed_in_sentence: Linear | None = None
    aligned: Linear | None = None  # that a sentence translates its own line and not the next, at even odds
    least_aligned: float = 0  # the log-odds of that below which one line alone is taken for another's


WEIGHT_SETS = TypeAdapter(dict[str, Weights])


@cache
def fitted() -> dict[str, Weights]:
    return WEIGHT_SETS.validate_json(FILE.read_bytes())


def weights_id() -> str:
    return hashlib.sha256(WEIGHT_SETS.dump_json(fitted())).hexdigest()[:8]
