"""Every figure about the LLM translations, from one pass over them."""

import hashlib
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from typing import Any

from idiomkit._build import build_signature
from idiomkit.dataset.llm_records import TRANSLATIONS, Translation
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.languages import chosen_language
from idiomkit.stats.contexts.noise import Noise, Rejected, count_noise
from idiomkit.stats.contexts.saturation import Curve, mean_curve, saturation_curve
from idiomkit.stats.contexts.scores import ScoreTally, StrategyComparison
from idiomkit.stats.contexts.selection import Selection


@dataclass(frozen=True)
class Saturation:
    language: str
    target: str
    rising: int  # how many of the curves still rise at their end
    mean: list[float]
    curves: list[Curve]


@dataclass(frozen=True)
class LlmSummary:
    signature: str  # covers the translations, their scores and spans, and no dates
    comparisons: list[StrategyComparison]
    saturation: list[Saturation]
    noise: dict[str, Noise]  # by language
    rejected: list[Rejected]
    sizes: list[int]  # the number of distinct translations of each idiom

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "sizes"}


def summarise_llm(dataset: Dataset, *, language: str | None = None) -> LlmSummary:
    """`llm stats`: mean scores, Pareto fronts, saturation and noise, for every target language."""
    language = chosen_language(language)
    return summarise(Selection(dataset, load_catalogue(dataset, language=language, machine=False), language))


def summarise(selection: Selection) -> LlmSummary:
    tallies: dict[tuple[str, str], ScoreTally] = {}
    curves: dict[tuple[str, str], list[Curve]] = defaultdict(list)
    noise: dict[str, Noise] = defaultdict(Noise)
    sizes, digest = [], hashlib.sha256()
    for idiom, rows in selection.translations():
        sizes.append(len(rows))
        by_target: dict[str, list[Translation]] = defaultdict(list)
        for row in rows:
            by_target[row.target].append(row)
            noise[idiom.language].add(row)
            digest.update(TRANSLATIONS.encode(replace(row, date="")))
        for target, group in by_target.items():
            if (pair := (idiom.language, target)) not in tallies:
                tallies[pair] = ScoreTally(*pair)
            for row in group:
                tallies[pair].add(row)
            if (curve := saturation_curve(idiom.form, group)).counts:
                curves[pair].append(curve)
    rejected = count_noise(selection, noise)
    order = sorted(tallies, key=lambda pair: (_rank(pair[0]), pair[1]))
    return LlmSummary(
        f"contexts:{digest.hexdigest()[:8]}|{build_signature()}",
        [comparison for pair in order for comparison in tallies[pair].comparisons()],
        [
            Saturation(*pair, sum(curve.rising for curve in found), mean_curve(found), found)
            for pair in order
            if (found := curves[pair])
        ],
        {name: noise[name] for name in sorted(noise, key=_rank)},
        rejected,
        sizes,
    )


def _rank(language: str) -> tuple[bool, str]:
    return language != "zh", language
