"""All that the engines have answered for some idioms, of which the index has only the newest."""

from collections.abc import Sequence

from idiomkit.dataset.decisions import snapshots_by_age
from idiomkit.dataset.identity import with_linked
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.records import RESULTS
from idiomkit.dataset.search.lookup import FoundAnswer, FoundIdiom
from idiomkit.dataset.storage.folder import Dataset


def add_history(dataset: Dataset, found: Sequence[FoundIdiom], target: str | None) -> None:
    histories = {record["id"]: record.setdefault("history", []) for record in found}
    catalogue = load_catalogue(dataset, machine=False, only=histories.keys())
    identities, corrections = catalogue.identities, catalogue.corrections
    stored_ids = with_linked(histories.keys(), corrections.all)
    snapshots = [each for each in snapshots_by_age(dataset, corrections.all) if target in (None, each.target)]
    for snapshot in sorted(snapshots, key=lambda each: (each.engine, each.target)):
        for read in dataset.read(RESULTS, stored_ids, engine=snapshot.engine, snapshot=snapshot.name):
            result = corrections.apply(read) or read
            answer = FoundAnswer(
                engine=result.engine,
                target=result.target,
                date=result.date,
                snapshot=result.snapshot,
                method=result.method,
                host=result.host,
                model=result.model,
                translations=list(result.translations),
            )
            history = histories.get(identities.current_of_result(read) or "")
            if history is not None and answer not in history:
                history.append(answer)
