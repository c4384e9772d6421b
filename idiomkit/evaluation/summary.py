"""Each system's figures: its rates, the usual metrics, and its errors by how common the idioms are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.frequencies import Scale, jieba_scale, listed_scales
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.comparing import Interval, error_pct, intervals, percent
from idiomkit.evaluation.items import LABELS, ScoredItem, judged

_THIRDS = ("common", "middling", "rare")
_UNKNOWN = "unknown"

Bands = Mapping[str, tuple[str, int | None]]  # each idiom's band and frequency, by its id


@dataclass(frozen=True)
class Band:
    """A system's errors on a third of the idioms by frequency, or on those whose frequency is unknown."""

    name: str
    lowest: int | None
    highest: int | None
    items: int
    error_pct: float | None


@dataclass(frozen=True)
class Rates:
    """Where meaning was not judged, the only figure is `wording_pct`."""

    name: str
    items: int
    error_pct: float | None  # the share of items whose label is not good
    error_interval: Interval
    literal_pct: float | None
    literal_interval: Interval
    mean_score: float | None
    wording_pct: float | None  # the mean agreement with the dictionary's wording
    labels: dict[str, int]
    bands: list[Band]


@dataclass(frozen=True, kw_only=True)
class SystemResult(Rates):
    chrf: float | None = None  # None without references
    bleu: float | None = None
    cluster: int  # from 1; each system of a cluster is significantly better than all of the later ones
    rank: tuple[int, int]  # the highest and the lowest place that the significant differences leave it


def banding_scale(dataset: Dataset, idioms: Sequence[Idiom]) -> Scale:
    """The list that gives most of the idioms a frequency, or else jieba's counts. No corpus has a say."""
    for scale in listed_scales(idioms):
        if 2 * len(scale.counts) > len(idioms):
            return scale
    forms = repr([(idiom.id, idiom.form) for idiom in idioms])
    return Scale(*Cache(dataset, "frequencies").recall(forms, lambda: jieba_scale(idioms)))


def frequency_bands(idioms: Sequence[Idiom], counts: Mapping[str, int]) -> Bands:
    if len(set(ordered := sorted(counts.values()))) < len(_THIRDS):
        return {}
    low, high = ordered[len(ordered) // 3], ordered[2 * len(ordered) // 3]
    bands: dict[str, tuple[str, int | None]] = {idiom.id: (_UNKNOWN, None) for idiom in idioms}
    return bands | {key: (_THIRDS[(count <= low) + (count <= high)], count) for key, count in counts.items()}


def _bands(items: Sequence[ScoredItem], bands: Bands) -> list[Band]:
    found = []
    for name in (*_THIRDS, _UNKNOWN):
        if counts := {idiom: count for idiom, (band, count) in bands.items() if band == name}:
            own = [item for item in items if item.idiom_id in counts]
            known = [count for count in counts.values() if count is not None]
            lowest, highest = min(known, default=None), max(known, default=None)
            found.append(Band(name, lowest, highest, len(own), error_pct(own)))
    return found


def rates_of(scored: Sequence[ScoredItem], bands: Bands) -> Rates:
    """From the items of one system, of which there must be some."""
    items = judged(scored)
    errors = [(item.idiom_id, item.is_error) for item in items]
    literal = [(item.idiom_id, item.label == "literal") for item in items]
    error_interval, literal_interval = intervals([errors, literal])
    labels = Counter(item.label for item in items)
    return Rates(
        name=scored[0].system,
        items=len(items or scored),
        error_pct=error_pct(items),
        error_interval=error_interval,
        literal_pct=percent(labels["literal"], len(items)),
        literal_interval=literal_interval,
        mean_score=fmean(item.score for item in items) if items else None,
        wording_pct=None if items else 100 * fmean(item.score for item in scored),
        labels={label: labels[label] for label in LABELS},
        bands=_bands(items, bands) if items else [],
    )
