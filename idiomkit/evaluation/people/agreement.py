"""How far the scorer and people agree, and each system's error rate as people would find it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from idiomkit._bootstrap import RESAMPLES, middle_95
from idiomkit.dataset.evaluation_records import DRAWN, LABELLED, Label
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import ScoredItem
from idiomkit.evaluation.people.sample import randomly_drawn, row_id

SCORER = "the scorer"
_PRIOR = 0.5  # Jeffreys's: half an error and half a good item in each group


@dataclass(frozen=True)
class Agreement:
    """Two labellers, of whom the first may be the scorer, over the texts that both labelled."""

    first: str
    second: str
    items: int
    agreement_pct: float  # on whether the text is good
    kappa: float | None  # Cohen's, of the same; None where both always say the same one thing
    same_label_pct: float


@dataclass(frozen=True)
class CorrectedRate:
    """A system's error rate by people's labels. The interval covers the scorer's error too."""

    system: str
    labelled: int  # of its items
    error_pct: float
    error_interval: tuple[float, float]


@dataclass(frozen=True)
class People:
    agreement: list[Agreement]
    corrected: list[CorrectedRate]  # of the systems that have a random sample labelled


def agreement_of(first: str, second: str, pairs: Sequence[tuple[Label, Label]]) -> Agreement:
    is_good = np.array(pairs) == "good"
    observed = float((is_good[:, 0] == is_good[:, 1]).mean())
    first_good, second_good = is_good.mean(axis=0).tolist()
    by_chance = first_good * second_good + (1 - first_good) * (1 - second_good)
    kappa = (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None
    return Agreement(first, second, len(pairs), 100 * observed, kappa, 100 * fmean(a == b for a, b in pairs))


def corrected_rate(idioms: Sequence[str], said: np.ndarray, found: np.ndarray) -> tuple[float, float, float]:
    """Prediction-powered inference: the share of errors, and its 95% interval.

    `said` is whether the scorer calls each item an error, and `found` the share of people who do, or NaN. The
    scorer's verdict divides all items into two groups, and the labelled items give each group's true rate.
    The interval is a Bayesian bootstrap over idioms, which stays wide where few labels happen to agree.
    """
    rows = np.unique(idioms, return_inverse=True)[1]
    is_labelled = ~np.isnan(found)
    # For each idiom and group: its items, its labelled items, and the errors among those
    counts = np.zeros((rows.max() + 1, 2, 3))
    values = np.column_stack([np.ones(len(rows)), is_labelled, np.nan_to_num(found)])
    np.add.at(counts, (rows, said.astype(int)), values)

    items, labelled, errors = counts.sum(axis=0).T
    rates = np.divide(errors, labelled, out=np.array([0.0, 1.0]), where=labelled > 0)
    estimate = float(items @ rates / items.sum())

    generator = np.random.default_rng(0)
    draws = []
    for _ in range(RESAMPLES):
        items, labelled, errors = np.tensordot(generator.exponential(size=len(counts)), counts, 1).T
        prior_errors, prior_good = generator.gamma(_PRIOR, size=(2, 2))
        rates = (errors + prior_errors) / (labelled + prior_errors + prior_good)
        draws.append(items @ rates / items.sum())
    low, high = middle_95(draws)
    return estimate, min(low, estimate), max(high, estimate)


def compare_with_people(dataset: Dataset, systems: Mapping[str, Sequence[ScoredItem]]) -> People | None:
    """By the stored labels for these items' texts, if there are any."""
    if not (stored := list(dataset.read(LABELLED))):
        return None
    by_id = {row_id(item): item for items in systems.values() for item in items}
    scorer = {key: item.label for key, item in by_id.items() if item.label}
    by_labeller: dict[str, dict[str, Label]] = defaultdict(dict)
    errors = defaultdict(list)
    for each in stored:
        if each.id in by_id:
            by_labeller[each.labeller][each.id] = each.label
            errors[each.id].append(each.label != "good")
    if not by_labeller:
        return None

    agreement = []
    for (first, one), (second, other) in combinations([(SCORER, scorer), *by_labeller.items()], 2):
        if pairs := [(one[key], label) for key, label in other.items() if key in one]:
            agreement.append(agreement_of(first, second, pairs))

    corrected, drawn = [], list(dataset.read(DRAWN))
    for name, items in systems.items():
        sample = {key: fmean(errors[key]) for key in randomly_drawn(items, drawn) if key in errors}
        if not sample:
            continue
        found = np.array([sample.get(row_id(item), np.nan) for item in items])
        said = np.array([item.is_error for item in items])
        rate, low, high = corrected_rate([item.idiom_id for item in items], said, found)
        corrected.append(
            CorrectedRate(name, int((~np.isnan(found)).sum()), 100 * rate, (100 * low, 100 * high))
        )
    return People(agreement, corrected)
