"""Strategies compared: mean scores with intervals, the Pareto front, and agreement with outside scores."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

import numpy as np

from idiomkit._bootstrap import ratio_intervals
from idiomkit.dataset.llm_records import ASPECTS, Translation

K = TypeVar("K")
System = tuple[str, str]  # a strategy and the model that followed it


@dataclass(frozen=True)
class Score:
    """`interval` is the 95% bootstrap interval over idioms; a single idiom gives none."""

    count: int
    mean: float
    sd: float | None
    interval: tuple[float, float] | None
    idioms: int


@dataclass(frozen=True)
class StrategyScores:
    strategy: str
    model: str
    translations: int
    faithfulness: Score | None
    creativity: Score | None
    outside: dict[str, Score]
    on_front: bool


@dataclass(frozen=True)
class Correlation:
    """How an outside score ranks strategies and translations, beside one aspect of the judge's."""

    metric: str
    aspect: str
    metric_ranking: list[System]  # best first, over the translations that have both scores
    aspect_ranking: list[System]
    kendall_tau: float | None  # between those rankings
    pearson: float | None  # between the scores of single translations
    metric_means: list[float]  # in the order of each ranking; equal means are a tie
    aspect_means: list[float]


@dataclass(frozen=True)
class StrategyComparison:
    language: str
    target: str
    judge: str  # empty where nothing is judged yet
    strategies: list[StrategyScores]
    agreements: list[Correlation]

    @property
    def front_idioms(self) -> int:
        """The fewest idioms that a strategy on the front was judged on; 0 without a front."""
        scores = (
            score for row in self.strategies if row.on_front for score in (row.faithfulness, row.creativity)
        )
        return min((score.idioms for score in scores if score), default=0)


def pareto_front(points: Mapping[K, tuple[float, float]]) -> list[K]:
    """The keys of the points that no other point equals or beats on both axes while beating on one."""
    return [
        key
        for key, point in points.items()
        if not any(
            other != point and other[0] >= point[0] and other[1] >= point[1] for other in points.values()
        )
    ]


def kendall_tau(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Tau-b, which allows for ties. None where either side is all ties."""
    signs = np.sign([(a[0] - b[0], a[1] - b[1]) for a, b in combinations(zip(first, second, strict=True), 2)])
    untied = np.abs(signs).sum(axis=0).prod() if len(signs) else 0
    return float(signs.prod(axis=1).sum() / untied**0.5) if untied else None


def _score(by_idiom: Iterable[list[float]]) -> Score | None:
    """Translations of one idiom are alike, so idioms are resampled and not translations."""
    if not (groups := [group for group in by_idiom if group]):
        return None
    values = np.concatenate(groups)
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    interval = None
    if len(groups) > 1:
        [(low, high)] = ratio_intervals(np.array([[(sum(group), len(group))] for group in groups], float))
        interval = float(low), float(high)
    return Score(len(values), float(values.mean()), sd, interval, len(groups))


class ScoreTally:
    """The scores of one language and target, gathered a translation at a time."""

    def __init__(self, language: str, target: str) -> None:
        self._language, self._target = language, target
        self._made: dict[System, int] = defaultdict(int)
        self._order: dict[System, tuple[object, ...]] = {}
        # (judge, or "" for an outside score; measure; system) -> idiom -> scores
        self._scores: dict[tuple[str, str, System], dict[str, list[float]]] = defaultdict(
            lambda: defaultdict(list)
        )
        # (judge, metric, aspect) -> system -> the two scores of each translation
        self._pairs: dict[tuple[str, str, str], dict[System, list[tuple[float, float]]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def add(self, row: Translation) -> None:
        judged = [
            (rating.judge, aspect, mean)
            for rating in row.ratings
            for aspect in ASPECTS
            if (mean := rating.mean(aspect)) is not None
        ]
        for origin in row.origins:
            system = origin.strategy, origin.model
            self._made[system] += 1
            self._order.setdefault(system, origin.order)
            for judge, aspect, mean in judged:
                self._scores[judge, aspect, system][row.idiom].append(mean)
                for metric, value in row.metrics.items():
                    self._pairs[judge, metric, aspect][system].append((value, mean))
            for metric, value in row.metrics.items():
                self._scores["", metric, system][row.idiom].append(value)

    def comparisons(self) -> list[StrategyComparison]:
        """One for each judge, since different judges' scores do not share a scale."""
        scores = {key: score for key, values in self._scores.items() if (score := _score(values.values()))}
        judges = sorted({judge for judge, _, _ in scores if judge}) or [""]
        return [
            StrategyComparison(
                self._language, self._target, judge, self._rows(judge, scores), self._agreements(judge)
            )
            for judge in judges
        ]

    def _rows(self, judge: str, scores: dict[tuple[str, str, System], Score]) -> list[StrategyScores]:
        systems = sorted(self._made, key=self._order.__getitem__)
        judged = {system: [scores.get((judge, aspect, system)) for aspect in ASPECTS] for system in systems}
        # Rounding keeps equal means equal, whatever order they were summed in.
        front = pareto_front(
            {system: (round(a.mean, 9), round(b.mean, 9)) for system, (a, b) in judged.items() if a and b}
        )
        return [
            StrategyScores(
                *system,
                self._made[system],
                faithfulness,
                creativity,
                {name: score for (by, name, of), score in scores.items() if not by and of == system},
                system in front,
            )
            for system, (faithfulness, creativity) in judged.items()
        ]

    def _agreements(self, judge: str) -> list[Correlation]:
        return [
            _agreement(metric, aspect, pairs)
            for (by, metric, aspect), pairs in self._pairs.items()
            if by == judge
        ]


def _agreement(metric: str, aspect: str, pairs: Mapping[System, list[tuple[float, float]]]) -> Correlation:
    means = {system: np.mean(values, axis=0).round(9) for system, values in sorted(pairs.items())}
    both = np.concatenate(list(pairs.values()))
    varied = np.ptp(both, axis=0).all()
    return Correlation(
        metric,
        aspect,
        sorted(means, key=lambda system: -means[system][0]),
        sorted(means, key=lambda system: -means[system][1]),
        kendall_tau([mean[0] for mean in means.values()], [mean[1] for mean in means.values()]),
        float(np.corrcoef(both.T)[0, 1]) if varied else None,
        sorted((float(mean[0]) for mean in means.values()), reverse=True),
        sorted((float(mean[1]) for mean in means.values()), reverse=True),
    )
