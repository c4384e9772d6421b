"""What each engine's newest snapshot changed, and whether for the better."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from idiomkit.evaluation.changes import KINDS, Comparison, IdiomChange, compare_snapshots
from idiomkit.evaluation.comparing import Paired
from idiomkit.evaluation.history import studied_histories
from idiomkit.report.lists import Collection, Query, Record
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell, label, listed

_TERMS = {
    "Lost": "A finished refresh or an import has no answer for the idiom, which keeps its older one.",
    "Better, Worse": "The first translation became good, or stopped being good, as Quality labels it.",
}


def _outcome(quality: Paired) -> str:
    if quality.better is None:
        return "show no clear difference"
    return "are better" if quality.better == quality.second else "are worse"


def _row(comparison: Comparison) -> list[str]:
    counts = {kind: comparison.count(kind) for kind in KINDS} | {"unchanged": comparison.unchanged}
    turns: dict[str, int | None] = {"better": comparison.quality.wins, "worse": comparison.quality.losses}
    if not comparison.quality.items:
        turns = dict.fromkeys(turns)
    cells = (
        cell(count, Query("changes", {"snapshot": comparison.new.id}, {field: value}, noun="idiom"))
        for field, tally in (("kind", counts), ("became", turns))
        for value, count in tally.items()
    )
    return [comparison.new.id, comparison.quality.first, *cells]


def _record(change: IdiomChange) -> Record:
    labels = change.label_before, change.label_after
    return {
        "kind": change.kind,
        "before": " | ".join(change.before),
        "after": " | ".join(change.after),
        "became": change.became,
        "gain": change.gain,
        "_labels": " → ".join(filter(None, dict.fromkeys(labels))),
    }


class SnapshotChanges(Section):
    id, title = "changes", "Changes"
    scores_translations = True

    @cached_property
    def _comparisons(self) -> list[Comparison]:
        """Each engine's newest snapshot against all before it, or a chosen one against the one before."""
        study, found = self.study, []
        histories, scope = studied_histories(study), replace(study.scope, language=study.language)
        for engine in filter(histories.get, study.catalogue.engines):
            *olds, new = histories[engine]
            olds = olds[-1:] if new in study.snapshots else olds
            found.append(compare_snapshots(study.dataset, olds, new, scope, self.scorer))
        return [each for each in found if each.changes or each.unchanged]

    def headlines(self) -> Iterator[str]:
        passes = [
            f"{label(each.new.engine)}'s of {each.new.date} {_outcome(each.quality)}"
            for each in self._comparisons
            if each.quality.items
        ]
        if passes:
            yield f"Beside an engine's earlier translations, {listed(passes)}."

    def findings(self) -> Iterator[str]:
        for each in self._comparisons:
            yield "\n".join(filter(None, [each.verdict, each.yardstick, each.routes, *each.warnings]))

    def introduction(self) -> str:
        return (
            "A snapshot is one pass of an engine over the idioms. “idiomkit diff -o changes.html” sorts the "
            "changes by gain, and gives the shift in each measure."
        )

    def tables(self) -> Iterator[TextTable]:
        header = ["Snapshot", "Against", *map(str.capitalize, KINDS), "Unchanged", "Better", "Worse"]
        rows = [*map(_row, self._comparisons)]
        yield TextTable("changes", "Idioms by what a snapshot did to them", header, rows, 2, terms=_TERMS)

    def _records(self, comparison: Comparison) -> Iterator[Record]:
        new, changes = comparison.new, {change.idiom_id: change for change in comparison.changes}
        for key, idiom in self.study.catalogue.idioms.items():
            if key in changes:
                yield {"id": key, "snapshot": new.id, **_record(changes[key])}
            elif (results := idiom.results.get(new.engine)) and results[0].snapshot == new.name:
                after = " | ".join(results[0].translations)
                yield {"id": key, "snapshot": new.id, "kind": "unchanged", "after": after}

    def collections(self) -> Iterator[Collection]:
        records = (record for comparison in self._comparisons for record in self._records(comparison))
        notes = {"kind": "", "before": "before:", "_labels": ""}
        yield Collection("changes", "comparison", records, "after", "snapshot", notes, title="Changes")
