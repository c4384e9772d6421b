"""What `count_in_corpora` gives, which is also what `poi --json` prints."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import NotRequired, TypedDict, cast

from idiomkit.dataset.corpus_records import Unit, Usage
from idiomkit.stats.poi.plan import SearchPlan
from idiomkit.stats.poi.tally import Occurrence, Tally


class ConcordanceLine(TypedDict):
    idiom: str
    line: int  # from 1
    sentence: str
    start: int  # of the idiom in the sentence
    end: int
    translation: str
    rendering: NotRequired[str]  # the translation's words for the idiom, which `poi --idiom` adds


class LanguageFigures(TypedDict):
    sentences: int
    with_idiom: int
    poi_pct: float


class CorpusFigures(LanguageFigures):
    path: str
    name: str  # that it is stored under
    language: str  # of most sentences
    unit: str  # what was counted as a sentence
    languages: dict[str, LanguageFigures]  # the same for the sentences of each language
    idioms: dict[str, int]  # the sentences that have each, the commonest first
    per_million: dict[str, float]
    concordance: list[ConcordanceLine]
    notes: list[str]


class CorpusCounts(TypedDict):
    corpora: list[CorpusFigures]


@dataclass
class CorpusCount:
    path: str
    unit: Unit
    tally: Tally
    examples: list[Occurrence]
    usages: list[Usage]
    notes: list[str]
    header_lines: int
    name: str = ""  # in the dataset, once it is kept


def _names(plan: SearchPlan, tally: Tally) -> dict[str, str]:
    """The forms of the idioms that were found, by id. Two languages' idioms of one form go by their ids."""
    forms = {plan.ids[number]: plan.forms[number] for number in tally.counts}
    repeats = Counter(forms.values())
    return {key: form if repeats[form] == 1 else key for key, form in forms.items()}


def _share(with_idiom: int, sentences: int) -> LanguageFigures:
    share = round(100 * with_idiom / sentences, 4)
    return {"sentences": sentences, "with_idiom": with_idiom, "poi_pct": share}


def corpus_figures(counted: CorpusCount, plan: SearchPlan) -> CorpusFigures:
    tally = counted.tally
    forms = _names(plan, tally)
    ranked = sorted(tally.counts.items(), key=lambda pair: (-pair[1], pair[0]))
    counts = {forms[plan.ids[number]]: count for number, count in ranked}
    by_language = {code: _share(tally.languages[code], size) for code, size in tally.written_in.most_common()}
    lines = (asdict(usage) | {"idiom": forms[usage.idiom]} for usage in counted.usages)
    return {
        "path": counted.path,
        "name": counted.name,
        "language": next(iter(by_language)),
        "unit": counted.unit,
        **_share(tally.with_idiom, tally.lines),
        "languages": by_language,
        "idioms": counts,
        "per_million": {form: round(1e6 * count / tally.lines, 2) for form, count in counts.items()},
        "concordance": [cast(ConcordanceLine, line) for line in lines],
        "notes": counted.notes,
    }
