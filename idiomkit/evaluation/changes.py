"""What changed between two snapshots, and whether it changed for the better."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from statistics import fmean
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from idiomkit._keywords import keywords_of
from idiomkit._plural import counted
from idiomkit.cleaning.rules import chosen_rules
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.loading import engine_names, find_snapshot, load_catalogue
from idiomkit.dataset.records import Snapshot
from idiomkit.dataset.selection import with_only
from idiomkit.dataset.signature import signature
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import UsageError
from idiomkit.evaluation.cautions import caveats
from idiomkit.evaluation.comparing import Paired, compare_systems
from idiomkit.evaluation.copying import find_copying
from idiomkit.evaluation.evaluating import bare_renderings
from idiomkit.evaluation.history import Provenance, has_answers, histories, provenances
from idiomkit.evaluation.items import Label, Rendering, ScoredItem, judged
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import Scorer, ScoringOptions
from idiomkit.evaluation.summary import Rates, rates_of
from idiomkit.evaluation.yardstick import score_beside_human
from idiomkit.languages import LANGUAGES, chosen_language
from idiomkit.languages.targets import target_code, target_name
from idiomkit.stats.petci.measures import MEASURES, subsets_of
from idiomkit.stats.petci.observations import MACHINE, observe
from idiomkit.stats.petci.summary import StudyScope

KINDS = ("changed", "added", "lost")
Mark = Literal["", "reordered", "recased"]


@dataclass(frozen=True, slots=True)
class IdiomChange:
    """Scores and labels are of the main translation, and None where it was not judged."""

    idiom: str
    kind: str  # changed, added (only the new snapshot has it) or lost (only the old one has)
    before: tuple[str, ...]
    after: tuple[str, ...]
    mark: Mark  # where nothing but the order, or the case and perhaps the order, differs
    gold: str
    score_before: float | None
    score_after: float | None
    gain: float | None
    label_before: Label | None
    label_after: Label | None
    reason: str  # for the newest label
    idiom_id: str

    @property
    def became(self) -> str:
        """The word for a main translation that became good, or stopped being good."""
        labels = self.label_before, self.label_after
        if not all(labels) or labels.count("good") != 1:
            return ""
        return "better" if self.label_after == "good" else "worse"


@dataclass
class Comparison:
    """`pandas.DataFrame(comparison.changes)` has a row for each idiom that differs."""

    old: Snapshot  # the one that gave most of the earlier results
    new: Snapshot
    language: str  # of the idioms
    baseline: dict[str, int]  # each snapshot that gave some, oldest first, with how many were compared
    old_routes: list[Provenance]
    new_routes: list[Provenance]
    main_only: int  # the idioms whose alternatives were not compared, as one route has none
    verdict: str
    human: Rates | None  # of the dictionary's gold, left out, on the same idioms
    quality: Paired  # of the main translations, over the idioms that both have
    changes: list[IdiomChange]
    unchanged: int
    pending: int  # in the old snapshot, and not yet asked for in the new one
    shifts: dict[str, tuple[float | None, float | None]]  # by measure, over the idioms that both have
    signatures: tuple[str, str]
    warnings: list[str]

    def count(self, kind: str) -> int:
        return sum(change.kind == kind for change in self.changes)

    @property
    def routes(self) -> str:
        """How each side was asked, in a sentence or two."""
        before, after = (" and ".join(map(str, own)) for own in (self.old_routes, self.new_routes))
        sentences = [f"Before: {before or 'nothing'}. After: {after or 'nothing'}."]
        if self.main_only:
            idioms = counted(self.main_only, "idiom")
            sentences.append(
                f"One route has no alternatives, so for {idioms} only the main translations are compared."
            )
        return " ".join(sentences)

    @property
    def yardstick(self) -> str:
        """The dictionary's figure, in a sentence."""
        if not self.human:
            return ""
        if self.human.error_pct is None:
            figure = f"agrees with its other wording at {self.human.wording_pct:.1f}%"
        else:
            figure = f"has {self.human.error_pct:.1f}% errors"
        idioms = counted(self.human.items, "idiom")
        return f"The dictionary's own gold, left out and scored in the same way, {figure} over {idioms}."

    def as_json(self) -> dict[str, Any]:
        named = {"old": self.old.id, "new": self.new.id, "target": self.new.target}
        counts = {kind: self.count(kind) for kind in KINDS}
        shifts = {key: {"old": old, "new": new} for key, (old, new) in self.shifts.items()}
        others = to_jsonable_python(self, exclude={"old", "new", "shifts"})
        return named | counts | others | {"statistics": shifts}


class _Side:
    """Each idiom's newest result in some snapshots of one engine."""

    def __init__(self, dataset: Dataset, snapshots: Sequence[Snapshot], scope: StudyScope) -> None:
        self.engine = engine = snapshots[-1].engine
        self.catalogue = load_catalogue(
            dataset, language=scope.language, source=scope.source, snapshots=snapshots, target=scope.target
        )
        self.renderings = bare_renderings(self.catalogue, [engine])
        # Where a git merge left two answers for an idiom, the first stands, as in the statistics.
        self.results = {each.idiom.id: each.idiom.results[engine][0] for each in self.renderings}

    def answers(self, main_only: Container[str]) -> dict[str, tuple[str, ...]]:
        return {
            key: result.translations[:1] if key in main_only else result.translations
            for key, result in self.results.items()
        }

    def figures(self, idioms: set[str], rules: str, main_only: Container[str]) -> dict[str, float | None]:
        narrowed = replace(with_only(self.catalogue, idioms), engines=[self.engine])
        for key, idiom in narrowed.idioms.items():
            results = idiom.results[self.engine]
            if key in main_only:
                results = [replace(each, translations=each.translations[:1]) for each in results]
            narrowed.idioms[key] = replace(idiom, results={self.engine: results}, alternatives={})
        subset = subsets_of(list(observe(narrowed, rules, "pattern")), narrowed.engines)[MACHINE]
        return {"total": subset.total} | {each.key: subset.value(each.key) for each in MEASURES}


def _by_side(sides: Sequence[list[Rendering]], items: Sequence[ScoredItem]) -> list[dict[str, ScoredItem]]:
    """Each side's items by idiom, from those of all sides in turn. Some idioms may not have been scored."""
    scored, remaining = {item.idiom_id for item in items}, iter(items)
    return [{each.idiom.id: next(remaining) for each in side if each.idiom.id in scored} for side in sides]


def _verdict(quality: Paired, shared: Sequence[Sequence[ScoredItem]], why_none: str) -> str:
    """`shared` has each side's items for the idioms that both have."""
    if quality.items:
        return quality.verdict
    if not all(shared):
        return "No verdict: no idiom that both snapshots have has a dictionary translation."
    before, after = (100 * fmean(item.score for item in items) for items in shared)
    return (
        f"{why_none} Agreement with the dictionary's wording is {after:.1f}% for {quality.second}, and "
        f"{before:.1f}% for {quality.first}."
    )


def _mark(before: Sequence[str], after: Sequence[str]) -> Mark:
    if set(before) == set(after):
        return "reordered"
    return "recased" if set(map(str.casefold, before)) == set(map(str.casefold, after)) else ""


def _change(
    idiom: Idiom, gold: str, answers: Sequence[tuple[str, ...] | None], items: Sequence[ScoredItem | None]
) -> IdiomChange:
    before, after = answers
    old, new = (item if item and item.label else None for item in items)
    latest = new or old
    if before is None:
        kind = "added"
    elif after is None:
        kind = "lost"
    else:
        kind = "changed"
    return IdiomChange(
        idiom=idiom.form,
        kind=kind,
        before=before or (),
        after=after or (),
        mark=_mark(before or (), after or ()),
        gold=gold,
        score_before=old.score if old else None,
        score_after=new.score if new else None,
        gain=round(new.score - old.score, 4) if old and new else None,
        label_before=old.label if old else None,
        label_after=new.label if new else None,
        reason=latest.reason if latest else "",
        idiom_id=idiom.id,
    )


def _baseline_name(baseline: dict[str, int]) -> str:
    """As in "deepl/2022 (77 idioms) with deepl/2026 (40 idioms)", or one snapshot's id."""
    if len(baseline) == 1:
        return next(iter(baseline))
    return " with ".join(f"{name} ({counted(count, 'idiom')})" for name, count in baseline.items())


def compare_snapshots(
    dataset: Dataset, olds: Sequence[Snapshot], new: Snapshot, scope: StudyScope, scorer: Scorer
) -> Comparison:
    """In the language and target of `scope`. The old side, from all `olds`, may be of another engine."""
    sides = old_side, new_side = _Side(dataset, olds, scope), _Side(dataset, [new], scope)
    idioms, old_results, new_results = new_side.catalogue.idioms, old_side.results, new_side.results
    both = old_results.keys() & new_results.keys()
    # Where one route has alternatives and the other has none, only the main translations are alike in kind.
    main_only = {
        key
        for key in both
        if old_results[key].could_have_alternatives != new_results[key].could_have_alternatives
    }
    before, after = (side.answers(main_only) for side in sides)
    # A pass that is unfinished, only filled gaps or was for a selection has not lost what it never asked for.
    is_whole_import = new.method == "import" and 2 * len(both) >= len(before)
    complete = new.finished and (new.refresh or is_whole_import)
    asked = (set(new.idioms) or before.keys()) if complete else set()
    pending = before.keys() - after.keys() - asked
    golds = {
        key: texts[0]
        for key in (before.keys() | after.keys()) - pending
        if (texts := dictionary_translations(idioms[key], new.target))
    }
    renderings = [[each for each in side.renderings if each.idiom.id in golds] for side in sides]
    scored = score_beside_human(scorer, [*renderings[0], *renderings[1]], new.target)
    old_items, new_items = _by_side(renderings, scored.items)
    shared = [[item for key, item in items.items() if key in both] for items in (old_items, new_items)]
    human = [item for item in scored.human if item.idiom_id in both]
    copying = find_copying(renderings[1], list(new_items.values()))
    origins = Counter(old_results[key].snapshot for key in old_items.keys() & new_items.keys() or both)
    baseline = {old.id: origins[old.name] for old in olds if origins[old.name]} or {olds[-1].id: 0}
    (quality,) = compare_systems([(_baseline_name(baseline), judged(shared[0])), (new.id, judged(shared[1]))])
    old_figures, new_figures = (side.figures(both, scope.rules, main_only) for side in sides)
    old_signature, new_signature = (
        signature(side.catalogue, scope.rules, tagger="pattern", scorer=scorer.name(new.target))
        for side in sides
    )
    return Comparison(
        old=max(reversed(olds), key=lambda old: origins[old.name]),
        new=new,
        language=scope.language or "",
        baseline=baseline,
        old_routes=provenances(dataset, [old_results[key] for key in both] or old_results.values()),
        new_routes=provenances(dataset, new_results.values()),
        main_only=len(main_only),
        verdict=_verdict(quality, shared, scorer.why_no_verdict(new.target)),
        human=rates_of(human, {}) if human else None,
        quality=quality,
        changes=[
            _change(idiom, golds.get(key, ""), (was, now), (old_items.get(key), new_items.get(key)))
            for key, idiom in idioms.items()
            if ((was := before.get(key)) or ()) != ((now := after.get(key)) or ()) and key not in pending
        ],
        unchanged=sum(before[key] == after[key] for key in both),
        pending=len(pending),
        shifts={key: (old_figures[key], new_figures[key]) for key in old_figures},
        signatures=(old_signature, new_signature),
        warnings=scored.warnings
        + [each.warning for each in copying]
        + caveats(new_side.catalogue, shared[1]),
    )


@dataclass
class DiffOptions(ScoringOptions):
    old: str | None = None
    new: str | None = None
    _: KW_ONLY
    rules: str = "default"
    language: str | None = None
    source: str | None = None
    target: str | None = None

    def __post_init__(self) -> None:
        self.rules, self.language = chosen_rules(self.rules), chosen_language(self.language)
        self.target = self.target and target_code(self.target)
        if self.old is None and self.new is not None:
            raise UsageError(f'Name the snapshot that "{self.new}" is to be compared with.')


def _require_comparable(old: Snapshot, new: Snapshot, target: str) -> None:
    for snapshot in (old, new):
        if snapshot.sentences:
            raise UsageError(
                f"{snapshot.id} holds sentences, and `diff` compares bare idioms. "
                "`idiomkit evaluate --test-set NAME` compares translations of sentences."
            )
        if snapshot.target != target:
            raise UsageError(
                f"{snapshot.id} translates into {target_name(snapshot.target)}, not {target_name(target)}. "
                "Name two snapshots of one target; `idiomkit diff --list` shows them."
            )


def _to_compare(dataset: Dataset, options: DiffOptions, language: str) -> list[list[Snapshot]]:
    """For each comparison in one language, the snapshots of its old side and then its new one."""
    old, new, target = options.old, options.new, options.target
    by_engine = histories(dataset, language)
    engines = {name.casefold() for name in engine_names(dataset)}
    if old is None or (new is None and old.casefold() in engines):
        return [
            history
            for (engine, into), history in by_engine.items()
            if len(history) > 1 and target in (None, into) and (old or engine).casefold() == engine.casefold()
        ]
    first = find_snapshot(dataset, old)
    second = find_snapshot(dataset, new) if new else by_engine.get((first.engine, first.target), [first])[-1]
    _require_comparable(first, second, target or first.target)
    return [[first, second]] if has_answers(dataset, second, language) else []


@keywords_of(DiffOptions)
def diff(dataset: Dataset, options: DiffOptions) -> list[Comparison]:
    """What changed between snapshots, with a verdict on each comparison.

    By default each engine's newest snapshot is compared with all that came before it, for each language and
    target, or only for those named. `old` may name an engine, to take only that one, or a snapshot, to
    compare it with `new` or else with its engine's newest. `scorer` is as for `evaluate`.
    """
    jobs, languages = [], [options.language] if options.language else LANGUAGES
    for language in languages:
        for *olds, new in _to_compare(dataset, options, language):
            scope = StudyScope(
                rules=options.rules, language=language, source=options.source, target=new.target
            )
            jobs.append((olds, new, scope))

    def compare_all(scorer: Scorer) -> list[Comparison]:
        return [compare_snapshots(dataset, *job, scorer) for job in jobs]

    scorer = options.scorer_or(Scorer(dataset))
    scorer.prepare(compare_all)
    return compare_all(scorer)
