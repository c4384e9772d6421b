"""The fitted weights. `benchmarks/fit_quality.py` writes them."""

import hashlib
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel

from idiomkit.evaluation.items import Rendering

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


def chance(log_odds: float) -> float:
    return round((1 + math.tanh(log_odds / 2)) / 2, 4)


class Labelling(BaseModel):
    """The regressions that label bare idioms, or spans. Each says yes from even odds up."""

    first: Linear  # that it is good, after the first round of questions
    decisive: float  # the log-odds, either way, that make a second round needless
    second: Linear  # that it is good, after both rounds
    literal: Linear


class Weights(BaseModel):
    bare: Labelling
    in_sentence: Labelling
    span: Linear  # that a word of a sentence renders the idiom
    omitted: Linear
    aligned: Linear  # that a sentence translates its own line and not the next, at even odds
    least_aligned: float  # the log-odds of that below which one line alone is taken for another's

    def labelling(self, rendering: Rendering) -> Labelling:
        return self.in_sentence if rendering.context else self.bare


@cache
def fitted() -> Weights:
    return Weights.model_validate_json(FILE.read_bytes())


def weights_id() -> str:
    return hashlib.sha256(fitted().model_dump_json().encode()).hexdigest()[:8]
