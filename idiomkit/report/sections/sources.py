"""Where the translations come from, and how far the sources agree."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import urlsplit

from idiomkit._plural import counted
from idiomkit.dataset.decisions import snapshots_by_age
from idiomkit.dataset.hosts import LOOPBACK
from idiomkit.dataset.records import Result, Snapshot
from idiomkit.report.charts import distribution
from idiomkit.report.lists import Query
from idiomkit.report.plotting import Plot
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell, label, listed

_METHODS = {
    "import": "imported from a file",
    "ocr": "read from scanned pages by OCR",
    "add": "added one by one",
    "web": "collected from a web page",
    "api": "collected through an API",
    "llm": "asked of a language model",
}


def _is_practice(snapshot: Snapshot, results: list[Result]) -> bool:
    """True for the answers of a web page on the same computer, which no public translator is."""
    hosts = {urlsplit(f"//{result.host}").hostname for result in results}
    return snapshot.method == "web" and hosts <= LOOPBACK


class Sources(Section):
    id, title = "sources", "Sources"
    measures_translations = True

    @cached_property
    def _snapshots(self) -> list[tuple[Snapshot, list[Result]]]:
        """Those that are measured, each with the results that no newer one replaces."""
        found: dict[str, list[Result]] = {}
        for idiom in self.study.catalogue.idioms.values():
            for result in (result for engine in idiom.results for result in idiom.all_results(engine)):
                found.setdefault(f"{result.engine}/{result.snapshot}", []).append(result)
        return [(each, found[each.id]) for each in snapshots_by_age(self.study.dataset) if each.id in found]

    def cautions(self) -> Iterator[str]:
        engines = {label(each.engine) for each, results in self._snapshots if _is_practice(each, results)}
        if engines:
            yield (
                f"Answers of {listed(sorted(engines))} came from a page served on the same computer, "
                "such as the demo's practice site, whose answers are made up. They say nothing of any real "
                "translator."
            )

    def _dictionaries(self) -> Iterator[tuple[str, str]]:
        entries = self.study.catalogue.entries
        translating = {entry.source for entry in entries if entry.translations}
        for name, count in Counter(entry.source for entry in entries).items():
            kind = "A dictionary" if name in translating else "A list without translations"
            text = f"{kind}: {counted(count, 'entry', 'entries')}"
            if source := self.study.sources.get(name):
                origin = f"{text} {_METHODS.get(source.method, source.method)}, dated {source.date}"
                facts = origin, source.title, source.licence and f"Licence: {source.licence}"
                yield name, ". ".join(filter(None, facts)) + "."
            else:
                yield name, f"{text} {_METHODS['add']}."

    def _engines(self) -> Iterator[tuple[str, str]]:
        for snapshot, results in self._snapshots:
            how = _METHODS.get(snapshot.method, snapshot.method)
            if _is_practice(snapshot, results):
                how += " served on the same computer"
            elif hosts := sorted({result.host for result in results} - {""}):
                how += f" at {listed(hosts)}"
            state = "" if snapshot.finished else " The pass is unfinished."
            text = f"An engine: {counted(len(results), 'answer')} {how}, dated {snapshot.date}.{state}"
            yield f"{label(snapshot.engine)}, snapshot {snapshot.name}", text

    def introduction(self) -> str:
        return (
            "A snapshot is one pass of an engine over the idioms. Unless one is chosen, each idiom's newest "
            "answer is measured."
        )

    def terms(self) -> dict[str, str]:
        return dict([*self._dictionaries(), *self._engines()])

    def _alternatives(self) -> TextTable:
        def query(side: str, count: int) -> Query:
            shows = "translations", {"_subsets": side}
            return Query("entries", {"_covered": side}, {"_alternatives": f"{side} {count}"}, shows)

        tallies = self.study.alternatives
        rows = [
            [str(count), *(cell(tally.get(count, 0), query(side, count)) for side, tally in tallies.items())]
            for count in sorted({count for tally in tallies.values() for count in tally})
        ]
        header = ["Alternatives", *map(label, tallies)]
        terms = {"Alternatives": "A source's translations of an entry beyond its first."}
        return TextTable("alternatives", "Idioms by number of alternatives", header, rows, terms=terms)

    def _overlap(self) -> TextTable:
        overlap = self.study.overlap
        others = dict.fromkeys(["gold", *overlap, *(name for shares in overlap.values() for name in shares)])

        def share(one: str, other: str) -> str:
            query = Query("translations", {"_distinct_in": one, "_sources": other}, {"_given_by": other})
            return cell(overlap[one][other].value if other in overlap[one] else None, query)

        header = ["From", *(f"In {label(name)}" for name in others)]
        rows = [[label(one), *(share(one, other) for other in others)] for one in overlap]
        note = "Distinct translations of one idiom, ignoring case, among the entries that both sources cover."
        return TextTable(
            "overlap", "% of a source's translations that another also gives", header, rows, note=note
        )

    def tables(self) -> list[TextTable]:
        return [self._alternatives(), self._overlap()]

    def plots(self) -> Iterator[Plot]:
        series = {side: Counter(tally) for side, tally in self.study.alternatives.items()}
        caption, labels = "Alternatives beside the first translation.", ("Alternatives", "% of entries")
        return distribution("alternatives", caption, labels, series, self.study.catalogue.engines, 10)
