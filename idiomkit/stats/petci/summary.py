"""A study of a dataset, or of a part of it: PETCI's section 3. Each figure is worked out when first asked."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypedDict

from pydantic import TypeAdapter

from idiomkit._choices import one_of
from idiomkit._keywords import keywords_of
from idiomkit._lists import as_list
from idiomkit.cleaning.filtering import ROW_RULES, filter_row
from idiomkit.cleaning.rules import RULE_SETS, RuleChange, chosen_rules
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.loading import find_snapshot, load_catalogue
from idiomkit.dataset.records import SOURCES, Source
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.dataset.selection import in_language, leading_language, ranked_languages
from idiomkit.dataset.signature import signature
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.freshness import catalogue_state
from idiomkit.errors import UsageError
from idiomkit.languages import chosen_language
from idiomkit.languages.glossary import literalness
from idiomkit.languages.script import is_han
from idiomkit.languages.targets import DEFAULT_TARGET, is_english, target_code, target_name
from idiomkit.stats.petci.contrasts import Contrast, contrasts_of
from idiomkit.stats.petci.measures import MEASURES, Figure, Measure, Subset, subsets_of
from idiomkit.stats.petci.observations import DICTIONARY, Observation, observe
from idiomkit.stats.petci.overlap import overlap_of
from idiomkit.stats.petci.tagging import TAGGERS


@dataclass(kw_only=True)
class StudyScope:
    """Which part of a dataset is measured, and with what."""

    rules: str = "default"
    tagger: str = "pattern"
    language: str | None = None
    source: str | None = None
    snapshots: Sequence[str] = ()
    target: str = DEFAULT_TARGET

    def __post_init__(self) -> None:
        self.rules, self.tagger = chosen_rules(self.rules), one_of(TAGGERS, self.tagger, "tagger")
        self.language, self.target = chosen_language(self.language), target_code(self.target)
        self.snapshots = as_list(self.snapshots)


class IdiomStatistics(TypedDict):
    count: int  # of entries
    distinct: int
    mean_length: float | None
    four_character_pct: float | None
    jieba_atomic_pct: float | None  # of the Chinese entries
    lengths: dict[str, int]
    languages: dict[str, int]


class Statistics(TypedDict):
    """What `stats --json` prints. docs/statistics.md defines the measures of a subset, and a contrast."""

    signature: str
    idioms: IdiomStatistics
    subsets: dict[str, dict[str, Any]]  # by role or engine, and then by measure
    alternatives: dict[str, dict[str, int]]
    cleaning: dict[str, int]
    overlap: dict[str, dict[str, float | None]]
    contrasts: list[dict[str, Any]]
    target: str
    skipped: list[str]


@cache
def _segmenter() -> Any:
    with warnings.catch_warnings(action="ignore"):  # jieba's source predates current Python
        import jieba
    jieba.setLogLevel("WARNING")
    return jieba.Tokenizer()


def _is_atomic(form: str) -> bool:
    return len(_segmenter().lcut(form)) == 1


def _texts_of(seen: Observation) -> str:
    idiom = seen.row.idiom
    readings = [entry.reading for entry in idiom.entries]
    return repr([idiom.id, idiom.form, idiom.aliases, readings, [text.text for text in seen.translations]])


def _literalness(seen: Observation) -> list[float | None]:
    characters = cognate_key(seen.row.idiom)
    if not all(map(is_han, characters)):
        return [None] * len(seen.translations)
    return [round(literalness(characters, text.text), 2) for text in seen.translations]


def _tally(values: Iterable[int]) -> dict[int, int]:
    return dict(sorted(Counter(values).items()))


def _text_keys(tally: dict[int, int]) -> dict[str, int]:
    return {str(value): count for value, count in tally.items()}


class Study:
    """Of one language: that of the scope, or else the leading dictionary's."""

    def __init__(self, dataset: Dataset, scope: StudyScope, every: Catalogue | None = None) -> None:
        """`every` is the catalogue of all languages, where a study of another has read it."""
        self.dataset, self.scope, self.target = dataset, scope, scope.target
        self.snapshots = [find_snapshot(dataset, name) for name in scope.snapshots]
        if other := next((each for each in self.snapshots if each.target != self.target), None):
            raise UsageError(
                f"{other.id} translates into {target_name(other.target)}. Add --target {other.target}."
            )
        self.all_languages = every or load_catalogue(
            dataset,
            language=scope.language,
            source=scope.source,
            snapshots=self.snapshots,
            target=self.target,
        )
        self.languages = ranked_languages(self.all_languages)
        self.language = scope.language or leading_language(self.all_languages)
        self.catalogue = in_language(self.all_languages, self.language)

    @cached_property
    def by_language(self) -> list["Study"]:
        """This study, and one of each other language that it passes over."""
        scopes = [replace(self.scope, language=code) for code in self.languages if code != self.language]
        return [self, *(Study(self.dataset, scope, self.all_languages) for scope in scopes)]

    @cached_property
    def observations(self) -> list[Observation]:
        tags = Cache(self.dataset, f"tags-{self.scope.tagger}")
        return list(observe(self.catalogue, self.scope.rules, self.scope.tagger, tags))

    @cached_property
    def signature(self) -> str:
        return self.signature_of(self.catalogue)

    def signature_of(self, catalogue: Catalogue) -> str:
        tools = {"tagger": self.scope.tagger} if is_english(self.target) else {}
        target = {} if self.target == DEFAULT_TARGET else {"target": self.target}
        return signature(catalogue, self.scope.rules, **tools, **target)

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {source.name: source for source in self.dataset.read(SOURCES)}

    @cached_property
    def with_literalness(self) -> list[Observation]:
        """The observations, with that measure for idioms in Han characters. Their glosses are English."""
        if not is_english(self.target):
            return self.observations
        measured = Cache(self.dataset, "literalness").made_once(self.observations, _texts_of, _literalness)
        for seen, shares in zip(self.observations, measured, strict=True):
            for text, share in zip(seen.translations, shares, strict=True):
                text.literalness = share
        return self.observations

    @cached_property
    def is_one_word(self) -> dict[str, bool]:
        """For each Chinese idiom's form, whether jieba keeps it whole."""
        forms = [idiom.form for idiom in self.catalogue.idioms.values() if idiom.language == "zh"]
        return dict(zip(forms, Cache(self.dataset, "jieba").made_once(forms, str, _is_atomic), strict=True))

    @property
    def skipped(self) -> list[Measure]:
        """The measures that do not apply to the target language."""
        return [measure for measure in MEASURES if not measure.applies_to(self.target)]

    @cached_property
    def subsets(self) -> dict[str, Subset]:
        """Kept until the dataset changes, which spares most of the time of `stats`."""
        adapter = TypeAdapter(dict[str, Subset])

        def measured() -> object:
            return adapter.dump_python(subsets_of(self.observations, self.catalogue.engines))

        state = catalogue_state(self.dataset, repr(self.scope), self.signature)
        return adapter.validate_python(Cache(self.dataset, "subsets").recall(state, measured))

    @cached_property
    def contrasts(self) -> list[Contrast]:
        return contrasts_of(self.observations, self.catalogue.engines, self.target)

    @cached_property
    def overlap(self) -> dict[str, dict[str, Figure]]:
        return overlap_of(self.observations)

    @cached_property
    def idioms(self) -> IdiomStatistics:
        idioms = [row.idiom for row in self.catalogue.rows()]
        lengths = [len(idiom.form) for idiom in idioms]
        are_whole = [self.is_one_word[idiom.form] for idiom in idioms if idiom.language == "zh"]
        return {
            "count": len(idioms),
            "distinct": len({idiom.id for idiom in idioms}),
            "mean_length": Figure(sum(lengths), len(lengths), scale=1).value,
            "four_character_pct": Figure(lengths.count(4), len(lengths)).value,
            "jieba_atomic_pct": Figure(sum(are_whole), len(are_whole)).value,
            "lengths": _text_keys(_tally(lengths)),
            "languages": dict(Counter(idiom.language for idiom in idioms)),
        }

    @cached_property
    def alternatives(self) -> dict[str, dict[int, int]]:
        """For the dictionary and each engine, its entries by the translations beyond their first."""
        sizes = [Counter(text.side for text in seen.translations) for seen in self.observations]
        tallies = {
            side: _tally(each[side] - 1 for each in sizes if side in each)
            for side in (DICTIONARY, *self.catalogue.engines)
        }
        return {side: tally for side, tally in tallies.items() if tally}

    @cached_property
    def changes(self) -> list[tuple[str, RuleChange]]:
        """Each change that cleaning makes, with its idiom's id."""
        return [
            (row.idiom.id, change)
            for row in self.catalogue.rows()
            for change in filter_row(row, self.scope.rules, target=self.target).changes
        ]

    @cached_property
    def cleaning(self) -> dict[str, int]:
        """The changes that each rule made."""
        counts = Counter(change.rule for _, change in self.changes)
        names = [*(rule.name for rule in RULE_SETS[self.scope.rules]), *ROW_RULES]
        return {name: counts[name] for name in names}

    def as_json(self) -> Statistics:
        return {
            "signature": self.signature,
            "idioms": self.idioms,
            "subsets": {name: subset.as_json() for name, subset in self.subsets.items()},
            "alternatives": {side: _text_keys(tally) for side, tally in self.alternatives.items()},
            "cleaning": self.cleaning,
            "overlap": {
                one: {other: share.value for other, share in shares.items()}
                for one, shares in self.overlap.items()
            },
            "contrasts": [contrast.as_json() for contrast in self.contrasts],
            "target": self.target,
            "skipped": [measure.key for measure in self.skipped],
        }


@keywords_of(StudyScope)
def statistics(dataset: Dataset, scope: StudyScope) -> Statistics:
    """PETCI's section 3 for one language, by default the leading dictionary's, or for a part of it."""
    return Study(dataset, scope).as_json()
