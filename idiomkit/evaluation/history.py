"""An engine's error rate over its snapshots."""

from collections.abc import Sequence
from typing import NamedTuple

from idiomkit._progress import Progress
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.records import RESULTS, Result, Snapshot
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.evaluation.items import Rendering, ScoredItem
from idiomkit.evaluation.provenance import Provenance, provenances
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.evaluation.yardstick import BesideHuman, score_beside_human


class Pass(NamedTuple):
    snapshot: Snapshot
    routes: list[Provenance]
    items: list[ScoredItem]


class History(NamedTuple):
    passes: list[Pass]  # oldest first, all over the same idioms
    left_out: list[Snapshot]
    scored: BesideHuman


def _answers(dataset: Dataset, catalogue: Catalogue, snapshot: Snapshot) -> dict[str, Result]:
    """By idiom, for those of the catalogue that a dictionary translates."""
    answers: dict[str, Result] = {}
    for read in dataset.read(RESULTS, engine=snapshot.engine, snapshot=snapshot.name):
        idiom = catalogue.idioms.get(catalogue.identities.current_of_result(read) or "")
        if idiom and idiom.lead.translations:
            answers.setdefault(idiom.id, catalogue.corrections.apply(read) or read)
    return answers


def history_of(
    dataset: Dataset, catalogue: Catalogue, snapshots: Sequence[Snapshot], scorer: Scorer, progress: Progress
) -> History | None:
    """A snapshot that would take away over half of the shared idioms is left out. Two must remain."""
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
    scored = score_beside_human(scorer, renderings, catalogue.target, progress)
    passes = [
        Pass(
            snapshot,
            provenances(dataset, (answers[snapshot][idiom.id] for idiom in idioms)),
            [item for item in scored.items if item.system == snapshot.id],
        )
        for snapshot in kept
    ]
    return History(passes, [snapshot for snapshot in snapshots if snapshot not in kept], scored)
