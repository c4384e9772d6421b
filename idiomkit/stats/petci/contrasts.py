"""Each engine beside the dictionary, in a way that the number of alternatives cannot decide.

Table 4 asks whether any of an idiom's translations has a feature, which favours whoever gives the most.
Here translations are counted, over the entries that both sides cover: all of them, then each side's first.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from idiomkit._bootstrap import middle_95, resampled_weights
from idiomkit.stats.petci.measures import MEASURES, Figure, Measure, figures_of, idiom_places
from idiomkit.stats.petci.observations import DICTIONARY, Observation, has_spaces

Direction = Literal["higher", "lower", "mixed", "unclear", "too few"]

IDIOMS_TO_RESAMPLE = 30  # with fewer, a bootstrap says little
_BY_KEY = {measure.key: measure for measure in MEASURES}
_FEATURES = (
    replace(_BY_KEY["cc_pct"], label="% of translations with a conjunction", unit="translation"),
    replace(_BY_KEY["pinyin_name_pct"], label="% of translations with a pinyin name", unit="translation"),
)


class EngineAndDictionary(NamedTuple):
    engine: Figure
    dictionary: Figure


@dataclass(frozen=True)
class Contrast:
    """The engine is higher or lower only if both ways of counting say so, each by a paired bootstrap.

    The verdict is "mixed" where they disagree, and "unclear" where neither finds a difference.
    """

    engine: str
    measure: Measure
    every: EngineAndDictionary
    first: EngineAndDictionary
    verdict: Direction

    @property
    def entries(self) -> int:
        return self.first.engine.whole

    def as_json(self) -> dict[str, Any]:
        views = {
            view: {side: figure.value for side, figure in sides._asdict().items()}
            for view, sides in (("all", self.every), ("first", self.first))
        }
        named = {"engine": self.engine, "measure": self.measure.key, "entries": self.entries}
        return named | views | {"verdict": self.verdict}


def _verdict(sums: np.ndarray) -> Direction:
    """`sums` has each idiom's ratios for engine and dictionary: over all translations, then the first."""
    if len(sums) < IDIOMS_TO_RESAMPLE:
        return "too few"
    flat = sums.reshape(len(sums), -1)
    totals = np.concatenate([weights @ flat for weights in resampled_weights(len(sums))])
    means = totals[:, 0::2] / totals[:, 1::2]
    bounds = (middle_95(means[:, view] - means[:, view + 1]) for view in (0, 2))
    verdicts = {_side_of_zero(low, high) for low, high in bounds}
    return verdicts.pop() if len(verdicts) == 1 else "mixed"


def _side_of_zero(low: float, high: float) -> Direction:
    if low > 0:
        return "higher"
    return "lower" if high < 0 else "unclear"


def _engine_contrasts(
    observations: Sequence[Observation], engine: str, measures: Sequence[Measure]
) -> Iterator[Contrast]:
    places = idiom_places(observations)
    sums = np.zeros((len(measures), len(places), 4, 2))
    for seen in observations:
        by_subset = seen.by_subset()
        if by_subset.get("gold") and (texts := by_subset.get(engine)):
            views = texts, by_subset[DICTIONARY], texts[:1], by_subset["gold"]
            sums[:, places[seen.row.idiom.id]] += [[each.ratio(view) for view in views] for each in measures]
    for measure, by_idiom in zip(measures, sums, strict=True):
        if len(measured := by_idiom[by_idiom[:, 0, 1] > 0]):
            figures = figures_of(measured, [measure.scale] * 4)
            every, first = EngineAndDictionary(*figures[:2]), EngineAndDictionary(*figures[2:])
            yield Contrast(engine, measure, every, first, _verdict(measured))


def contrasts_of(observations: Sequence[Observation], engines: Sequence[str], target: str) -> list[Contrast]:
    """Length, conjunctions and pinyin names, as far as they apply to the target."""
    measures = [_BY_KEY["tokens" if has_spaces(target) else "chars"], *_FEATURES]
    return [each for engine in engines for each in _engine_contrasts(observations, engine, measures)]
