"""Each system's figures: its rates, the usual metrics, and its errors by how common the idioms are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from idiomkit.dataset.catalogue import Idiom
from idiomkit.evaluation.comparing import Interval, intervals, percent
from idiomkit.evaluation.items import LABELS, ScoredItem
from idiomkit.evaluation.ranking import Rank
from idiomkit.evaluation.scoring.meaning import simplified
from idiomkit.languages.lexicon import chinese_words

BANDS = ("common", "middling", "rare")


@dataclass(frozen=True)
class Band:
    """A system's errors on a third of the idioms, by frequency."""

    name: str
    lowest: int
    highest: int
    items: int
    error_pct: float | None


@dataclass(frozen=True)
class SystemResult:
    name: str
    items: int
    error_pct: float | None  # the share of items whose label is not good
    error_interval: Interval
    literal_pct: float | None  # None where literal errors cannot be told from others
    literal_interval: Interval
    mean_score: float | None
    labels: dict[str, int]
    chrf: float | None  # None without references
    bleu: float | None
    bands: list[Band]
    cluster: int  # from 1; each system of a cluster is significantly better than all of the later ones
    rank: tuple[int, int]  # the highest and the lowest place that the significant differences leave it


def frequency_bands(idioms: Sequence[Idiom]) -> dict[str, tuple[str, int]]:
    """Each idiom's band and frequency: the dataset's own where most idioms have one, else jieba's count."""
    counts = {idiom.id: idiom.frequency for idiom in idioms if idiom.frequency is not None}
    if 2 * len(counts) <= len(idioms):
        counts = {
            idiom.id: chinese_words().get(simplified(idiom), 0) for idiom in idioms if idiom.language == "zh"
        }
    if len(set(ordered := sorted(counts.values()))) < len(BANDS):
        return {}
    low, high = ordered[len(ordered) // 3], ordered[2 * len(ordered) // 3]
    return {idiom: (BANDS[(count <= low) + (count <= high)], count) for idiom, count in counts.items()}


def _bands(items: Sequence[ScoredItem], bands: Mapping[str, tuple[str, int]]) -> list[Band]:
    found = []
    for name in BANDS:
        if counts := {idiom: count for idiom, (band, count) in bands.items() if band == name}:
            errors = [item.is_error for item in items if item.idiom_id in counts]
            share = percent(sum(errors), len(errors))
            found.append(Band(name, min(counts.values()), max(counts.values()), len(errors), share))
    return found


def summarise(
    systems: Mapping[str, Sequence[ScoredItem]],
    metrics: Mapping[str, Mapping[str, float]],
    bands: Mapping[str, tuple[str, int]],
    ranks: Mapping[str, Rank],
    *,
    knows_literal: bool,
) -> list[SystemResult]:
    columns = [
        [(item.idiom_id, int(item.label in labels)) for item in items]
        for items in systems.values()
        for labels in (set(LABELS) - {"good"}, {"literal"})
    ]
    bounds = iter(intervals(columns))
    results = []
    for (name, items), errors, literal in zip(systems.items(), bounds, bounds, strict=True):
        labels = Counter(item.label for item in items)
        results.append(
            SystemResult(
                name=name,
                items=len(items),
                error_pct=percent(len(items) - labels["good"], len(items)),
                error_interval=errors,
                literal_pct=percent(labels["literal"], len(items)) if knows_literal else None,
                literal_interval=literal if knows_literal else None,
                mean_score=sum(item.score for item in items) / len(items) if items else None,
                labels={label: labels[label] for label in LABELS},
                bands=_bands(items, bands),
                cluster=ranks[name].cluster,
                rank=(ranks[name].highest, ranks[name].lowest),
                chrf=metrics.get(name, {}).get("chrf"),
                bleu=metrics.get(name, {}).get("bleu"),
            )
        )
    return results
