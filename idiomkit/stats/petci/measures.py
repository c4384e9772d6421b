"""PETCI's Table 4. Every measure is a ratio of two sums over idioms, which is what lets us resample them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from idiomkit._bootstrap import ratio_intervals
from idiomkit.dataset.records import PETCI_ENGINES
from idiomkit.languages.targets import is_english
from idiomkit.stats.petci.observations import (
    DICTIONARY,
    MACHINE,
    Observation,
    Observed,
    Pair,
    has_spaces,
    pairs,
)

GROUPS = (DICTIONARY, "gold", "human", MACHINE)


@dataclass(frozen=True)
class Figure:
    """A mean, or with a `scale` of 100 a share, and its 95% interval."""

    part: float
    whole: int
    scale: int = 100
    interval: tuple[float, float] | None = None

    @property
    def value(self) -> float | None:
        return round(self.scale * self.part / self.whole, 4) if self.whole else None


@dataclass(frozen=True)
class Measure:
    """The mean of a field, or the share of units whose field has a sign. Units without it are left out."""

    key: str
    label: str
    definition: str
    field: str  # of `Observed`, or for pairs of `Pair`
    sign: int = 0  # 0 for a mean
    unit: Literal["translation", "entry", "pair"] = "translation"  # an entry counts if any translation does
    skips: tuple[str, ...] = ()  # subsets that it does not apply to
    needs: Literal["", "spaces", "english"] = "spaces"  # what it asks of the target language

    @property
    def scale(self) -> int:
        return 100 if self.sign else 1

    def applies_to(self, target: str) -> bool:
        return not self.needs or (is_english if self.needs == "english" else has_spaces)(target)

    def ratio(self, units: Iterable[Observed | Pair]) -> tuple[float, int]:
        """What these translations or pairs add to the numerator and the denominator."""
        part = whole = 0
        for unit in units:
            if (value := getattr(unit, self.field)) is not None:
                part += value * self.sign > 0 if self.sign else value
                whole += 1
        return part, whole


def _than_gold(word: str, unit: str, noun: str) -> Measure:
    return Measure(
        f"{word}_{unit}_pct",
        f"% {word} ({noun})",
        f"The share of translations with {'more' if word == 'longer' else 'fewer'} {noun} than their gold.",
        f"extra_{unit}",
        1 if word == "longer" else -1,
        skips=(DICTIONARY, "gold"),
        needs="spaces" if unit == "tokens" else "",
    )


def _of_entries(field: str, label: str, definition: str) -> Measure:
    return Measure(f"{field}_pct", label, definition, field, 1, "entry", needs="english")


_WITHOUT_PAIRS = ("gold", "human", MACHINE)
MEASURES = (
    Measure(
        "tokens",
        "Mean length (tokens)",
        "Each word, punctuation mark and clitic (n't, 's) is a token; hyphenated words are one.",
        "tokens",
    ),
    Measure("chars", "Mean length (characters)", "Spaces count as characters.", "chars", needs=""),
    _than_gold("longer", "tokens", "tokens"),
    _than_gold("shorter", "tokens", "tokens"),
    _than_gold("longer", "chars", "characters"),
    _than_gold("shorter", "chars", "characters"),
    _of_entries(
        "nnp",
        "% of entries with NNP",
        "Of the entries that the source covers, those with a proper noun (NNP) in some translation. "
        "It depends much on the tagger.",
    ),
    _of_entries(
        "cc",
        "% of entries with CC",
        "Of the entries that the source covers, those with a conjunction (CC) such as “and” in some "
        "translation: a sign that the idiom's parallel halves were kept. More alternatives raise it.",
    ),
    _of_entries(
        "pinyin_name",
        "% of entries with a pinyin name",
        "Of the Chinese entries that the source covers, those where a capitalised word is made of the pinyin "
        "of the idiom's own characters. Some are rightly names, so the dictionary's rate is the baseline.",
    ),
    Measure(
        "edit_distance",
        "Mean edit distance",
        "Token edits between two translations of one idiom from the same source, ignoring case, over "
        "all pairs.",
        "distance",
        unit="pair",
        skips=_WITHOUT_PAIRS,
    ),
    Measure(
        "single_edit_pct",
        "% single edit",
        "The share of those pairs that are one token edit apart, both sides having two tokens or more.",
        "single_edit",
        1,
        "pair",
        _WITHOUT_PAIRS,
    ),
    Measure(
        "gold_distance",
        "Mean distance to gold",
        "Token edits between a translation and its gold, ignoring case.",
        "gold_distance",
        skips=(DICTIONARY, "gold"),
    ),
)


@dataclass(frozen=True)
class Subset:
    """One column of the table."""

    total: int
    entries: int  # those that have a translation in it
    figures: dict[str, Figure]  # by the key of each measure that applies

    def value(self, key: str) -> float | None:
        return self.figures[key].value if key in self.figures else None

    def as_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "idioms": self.entries,
            **{measure.key: self.value(measure.key) for measure in MEASURES},
            "intervals": {key: list(each.interval) for key, each in self.figures.items() if each.interval},
        }


def figures_of(sums: np.ndarray, scales: Sequence[int]) -> list[Figure]:
    """A figure for each column of `sums`, which has a numerator and a denominator for each idiom."""
    bounds = ratio_intervals(sums) if len(sums) > 1 else np.full((len(scales), 2), np.nan)
    totals = sums.sum(axis=0, dtype=np.float64).tolist()
    intervals = np.round(bounds * np.array(scales)[:, None], 4).tolist()
    return [
        Figure(part, int(whole), scale, None if np.isnan(low) else (low, high))
        for (part, whole), scale, (low, high) in zip(totals, scales, intervals, strict=True)
    ]


def idiom_places(observations: Iterable[Observation]) -> dict[str, int]:
    """A number for each idiom. An idiom's entries are resampled together."""
    return {key: place for place, key in enumerate(dict.fromkeys(seen.row.idiom.id for seen in observations))}


def _ratio(measure: Measure, subset: str, by_subset: dict[str, list[Observed]]) -> tuple[float, int]:
    if (texts := by_subset.get(subset)) is None:
        return 0, 0
    if measure.unit != "entry":
        return measure.ratio(pairs(texts) if measure.unit == "pair" else texts)
    # An entry with no human translation is in that column's whole, as in the paper, if gold is measured.
    return measure.ratio(texts)[0] > 0, measure.ratio(texts or by_subset[DICTIONARY])[1] > 0


def subsets_of(observations: Sequence[Observation], engines: Sequence[str]) -> dict[str, Subset]:
    """The dictionary and its parts, all engines together, and each engine. PETCI's two are always there."""
    names = list(dict.fromkeys([*GROUPS, *PETCI_ENGINES, *engines]))
    cells = [(name, measure) for name in names for measure in MEASURES if name not in measure.skips]
    places = idiom_places(observations)
    sums = np.zeros((len(places), len(cells), 2), dtype=np.float32)
    sizes: dict[str, list[int]] = {name: [] for name in names}
    for seen in observations:
        by_subset = seen.by_subset()
        for name in (name for name in names if by_subset.get(name)):
            sizes[name].append(len(by_subset[name]))
        sums[places[seen.row.idiom.id]] += [_ratio(measure, name, by_subset) for name, measure in cells]
    subsets = {name: Subset(sum(each), len(each), {}) for name, each in sizes.items()}
    figures = figures_of(sums, [measure.scale for _, measure in cells])
    for (name, measure), figure in zip(cells, figures, strict=True):
        if figure.whole and subsets[name].total:
            subsets[name].figures[measure.key] = figure
    return subsets
