"""How well scores tell gold from the rest. Accuracies are percentages, AUCs run from 0 to 1."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from idiomkit._bootstrap import middle_95, resampled_weights
from idiomkit.models.candidates import GOLD, HUMAN, MACHINE, Candidates

Figures = dict[str, float | None]
"""None where the test set cannot give a figure, such as `machine` with no machine translations."""


class Scored:
    """One model's scores for some entries. A score above zero says "gold".

    `not_machine` is its answer to another question, whether a text is a dictionary's. Without
    it, the gold score answers that too.
    """

    def __init__(
        self,
        entries: Sequence[Candidates],
        scores: Sequence[np.ndarray],
        not_machine: Sequence[np.ndarray] = (),
    ) -> None:
        self.scores, self.not_machine = np.concatenate(scores), np.concatenate(not_machine or scores)
        self.labels = np.array([label for entry in entries for label in entry.labels])
        self.sizes = np.array([len(entry.texts) for entry in entries])
        # A tie for first place shares the credit.
        self.first = np.array([(row[0] == row.max()) / np.sum(row == row.max()) for row in scores])

    def figures(self, entry_weights: np.ndarray | None = None) -> Figures:
        by_entry = np.ones(len(self.sizes)) if entry_weights is None else entry_weights
        weights = np.repeat(by_entry, self.sizes)
        is_gold = self.labels == GOLD
        right = (self.scores > 0) == is_gold

        def right_among(chosen: np.ndarray) -> float | None:
            return _percent(right[chosen], weights[chosen])

        gold, others = right_among(is_gold), right_among(~is_gold)
        has_rivals = self.sizes > 1
        return {
            "overall": _percent(right, weights),
            "gold": gold,
            "human": right_among(self.labels == HUMAN),
            "machine": right_among(self.labels == MACHINE),
            "balanced": None if gold is None or others is None else (gold + others) / 2,
            "auc": _auc(is_gold, self.scores, weights),
            "gold_first": _percent(self.first[has_rivals], by_entry[has_rivals]),
            "dictionary_auc": _auc(self.labels != MACHINE, self.not_machine, weights),
            "dictionary_by_score_auc": _auc(self.labels != MACHINE, self.scores, weights),
        }


def _auc(positive: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> float | None:
    if not (weights[positive].any() and weights[~positive].any()):
        return None
    return float(roc_auc_score(positive, scores, sample_weight=weights))


def _percent(values: np.ndarray, weights: np.ndarray) -> float | None:
    return 100 * float(np.average(values, weights=weights)) if weights.any() else None


def _across(runs: Sequence[Figures]) -> dict[str, list[float]]:
    return {name: [value for run in runs if (value := run[name]) is not None] for name in runs[0]}


def mean(runs: Sequence[Figures]) -> Figures:
    return {name: float(np.mean(values)) if values else None for name, values in _across(runs).items()}


def deviation(runs: Sequence[Figures]) -> Figures:
    """The sample standard deviation over seeds."""
    across = _across(runs)
    return {name: float(np.std(values, ddof=1)) if values[1:] else None for name, values in across.items()}


def intervals(runs: Sequence[Scored]) -> dict[str, list[float] | None]:
    """95% bootstrap intervals of the runs' mean. Whole entries are drawn, as their texts are related."""
    draws = np.concatenate(list(resampled_weights(len(runs[0].sizes))))
    across = _across([mean([run.figures(weights) for run in runs]) for weights in draws])
    return {name: middle_95(values) if values else None for name, values in across.items()}


def baselines(test: Sequence[Candidates], everything: Sequence[Candidates]) -> dict[str, Figures]:
    """Always saying "not gold", and the paper's baseline: saying "gold" at random, as often as it occurs."""
    never, always = (
        Scored(test, [np.full(len(entry.texts), answer) for entry in test]).figures() for answer in (-1, 1)
    )
    share = len(everything) / sum(len(entry.texts) for entry in everything)
    random: Figures = {
        name: None if value is None else value + share * ((always[name] or 0) - value)
        for name, value in never.items()
    }
    return {"random": random, "never_gold": never}
