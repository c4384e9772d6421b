"""By which route, model and host some results came."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from idiomkit.dataset.hosts import own_hosts
from idiomkit.dataset.records import Result
from idiomkit.dataset.storage.folder import Dataset


class Provenance(NamedTuple):
    route: str  # web, API, LLM or import
    model: str
    host: str  # empty for the engine's own

    def __str__(self) -> str:
        model = f" with the model {self.model}" if self.model else ""
        host = f" from {self.host}" if self.host else ""
        return self.route + model + host


def provenances(dataset: Dataset, results: Iterable[Result]) -> list[Provenance]:
    """The commonest first."""
    found: Counter[Provenance] = Counter()
    kinds = Counter(
        (each.engine, each.method.partition(" ")[0], each.model_name, each.host) for each in results
    )
    for (engine, route, model, host), count in kinds.items():
        found[Provenance(route, model, "" if host in own_hosts(dataset, engine) else host)] += count
    return sorted(found, key=lambda each: (-found[each], each))
