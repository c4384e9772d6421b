"""An engine's snapshots: how each was asked, and the error rate over all of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.decisions import snapshots_by_age
from idiomkit.dataset.hosts import own_hosts
from idiomkit.dataset.records import RESULTS, Result, Snapshot
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import Rendering, judged
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.evaluation.summary import Rates, rates_of
from idiomkit.evaluation.yardstick import BesideHuman, score_beside_human
from idiomkit.stats.petci.summary import Study


@dataclass(frozen=True, order=True)
class Provenance:
    """By which route, model and host some results came."""

    route: str  # web, API, LLM or import
    model: str
    host: str  # empty for the engine's own

    def __str__(self) -> str:
        model = f" with the model {self.model}" if self.model else ""
        host = f" from {self.host}" if self.host else ""
        return self.route + model + host


class Pass(NamedTuple):
    snapshot: Snapshot
    routes: list[Provenance]
    rates: Rates


class History(NamedTuple):
    passes: list[Pass]  # oldest first, all over the same idioms
    left_out: list[Snapshot]
    human: Rates | None
    scored: BesideHuman


def provenances(dataset: Dataset, results: Iterable[Result]) -> list[Provenance]:
    """The commonest first."""
    found: Counter[Provenance] = Counter()
    kinds = Counter(
        (each.engine, each.method.partition(" ")[0], each.model_name, each.host) for each in results
    )
    for (engine, route, model, host), count in kinds.items():
        found[Provenance(route, model, "" if host in own_hosts(dataset, engine) else host)] += count
    return sorted(found, key=lambda each: (-found[each], each))


def has_answers(dataset: Dataset, snapshot: Snapshot, language: str) -> bool:
    return bool(dataset.files(RESULTS, language=language, engine=snapshot.engine, snapshot=snapshot.name))


def histories(dataset: Dataset, language: str) -> dict[tuple[str, str], list[Snapshot]]:
    """By engine and target, the snapshots that have results for a language's bare idioms, oldest first."""
    found: dict[tuple[str, str], list[Snapshot]] = {}
    for snapshot in snapshots_by_age(dataset):
        if has_answers(dataset, snapshot, language):
            found.setdefault((snapshot.engine, snapshot.target), []).append(snapshot)
    return found


def studied_histories(study: Study) -> dict[str, list[Snapshot]]:
    """By engine, its snapshots up to the one that a study is about, where those are two or more."""
    found = {}
    for (engine, target), every in histories(study.dataset, study.language).items():
        last = max((place for place, each in enumerate(every) if each in study.snapshots), default=len(every))
        if target == study.target and len(snapshots := every[: last + 1]) > 1:
            found[engine] = snapshots
    return found


def _answers(dataset: Dataset, catalogue: Catalogue, snapshot: Snapshot) -> dict[str, Result]:
    """By idiom, for those that a dictionary translates. Its own answer counts before a merged idiom's."""
    answers: dict[str, Result] = {}
    identities = catalogue.identities
    results = dataset.read(RESULTS, engine=snapshot.engine, snapshot=snapshot.name)
    for read in sorted(results, key=lambda result: identities.home_of_result(result) in identities.merged):
        idiom = catalogue.idioms.get(identities.current_of_result(read) or "")
        if idiom and idiom.lead.translations:
            answers.setdefault(idiom.id, catalogue.corrections.apply(read) or read)
    return answers


def history_of(study: Study, snapshots: Sequence[Snapshot], scorer: Scorer) -> History | None:
    """A snapshot that would take away over half of the shared idioms is left out. Two must remain."""
    dataset, catalogue = study.dataset, study.catalogue
    answers = {snapshot: _answers(dataset, catalogue, snapshot) for snapshot in snapshots}
    largest, *others = sorted(snapshots, key=lambda snapshot: -len(answers[snapshot]))
    shared, kept = set(answers[largest]), [largest]
    for snapshot in others:
        remaining = shared & answers[snapshot].keys()
        if remaining and (len(kept) == 1 or 2 * len(remaining) >= len(shared)):
            shared = remaining
            kept.append(snapshot)
    idioms = [catalogue.idioms[key] for key in sorted(shared)]
    idioms = [idiom for idiom in idioms if dictionary_translations(idiom, catalogue.target)]
    if len(kept) < 2 or not idioms:
        return None

    kept.sort(key=snapshots.index)
    renderings = [
        Rendering(snapshot.id, idiom, next(iter(answers[snapshot][idiom.id].translations), ""))
        for snapshot in kept
        for idiom in idioms
    ]
    scored = score_beside_human(scorer, renderings, catalogue.target)
    if not judged(scored.items):
        return None
    passes = []
    for snapshot in kept:
        routes = provenances(dataset, (answers[snapshot][idiom.id] for idiom in idioms))
        items = [item for item in scored.items if item.system == snapshot.id]
        passes.append(Pass(snapshot, routes, rates_of(items, {})))
    human = rates_of(scored.human, {}) if scored.human else None
    return History(passes, [snapshot for snapshot in snapshots if snapshot not in kept], human, scored)
