"""How well each engine translates bare idioms, as `evaluate` scores it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from idiomkit._plural import counted
from idiomkit.evaluation.comparing import Paired
from idiomkit.evaluation.evaluating import Evaluation, bare_renderings, evaluate_catalogue
from idiomkit.evaluation.items import LABEL_MEANINGS, LABELS, ScoredItem
from idiomkit.evaluation.summary import Rates
from idiomkit.evaluation.yardstick import DICTIONARY
from idiomkit.languages import LANGUAGES
from idiomkit.report.charts import Bars, bars, styles
from idiomkit.report.lists import Collection, Query, Record, Where, fields_of
from idiomkit.report.plotting import Plot
from idiomkit.report.results import frequency_table, human_note, wording_table
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell, interval, label, listed
from idiomkit.stats.petci.measures import Figure


def rate_cells(rates: Rates, of: str, own: Where) -> list[str]:
    """A system's items, error rate and interval. They open its `own` records in the collection `of`."""
    items, errors = cell(rates.items, Query(of, counted=own)), Query(of, own, {"error": True})
    return [items, cell(rates.error_pct, errors), cell(interval(rates.error_interval), errors)]


def label_cells(rates: Rates, of: str, own: Where) -> list[str]:
    return [cell(rates.labels[name], Query(of, own, {"label": name})) for name in LABELS]


def _verdict(pair: Paired) -> str:
    better = pair.better and label(pair.better)
    return replace(pair, first=label(pair.first), second=label(pair.second), better=better).verdict


def _certainty(evaluation: Evaluation) -> str:
    """Which engine is better, and how sure that is."""
    if not evaluation.comparisons:
        return ""
    first, second = [each.name for each in evaluation.systems if each.error_pct is not None][:2]
    pair = next(each for each in evaluation.comparisons if {each.first, each.second} == {first, second})
    if not pair.interval:
        return f"{label(first)} and {label(second)} share too few idioms to tell which is better."
    sign = -1 if pair.second == first else 1
    low, high = sorted(sign * bound for bound in pair.interval)
    lead = f"{low:.1f} to {high:.1f} points (95% interval, over {counted(pair.items, 'idiom')})"
    if pair.better == first:
        return f"{label(first)} is better than {label(second)}, by {lead}."
    return f"The gap between {label(first)} and {label(second)} may be chance: it is {lead}."


def _rates(system: Rates) -> list[str]:
    own = {"engine": system.name}
    literal = Query("scores", own, {"label": "literal"})
    cells = [label(system.name), *rate_cells(system, "scores", own)]
    cells += [cell(system.literal_pct, literal), cell(interval(system.literal_interval), literal)]
    return [*cells, cell(system.mean_score, Query("scores", own, field="score"))]


def _bands(system: Rates) -> list[str]:
    cells = [label(system.name)]
    for band in system.bands:
        own = {"engine": system.name, "band": band.name}
        cells.append(cell(band.error_pct, Query("scores", own, {"error": True})))
        cells.append(cell(band.items, Query("scores", counted=own)))
    return cells


def _wording(system: Rates) -> list[str]:
    query = Query("scores", counted={"engine": system.name})
    return [label(system.name), cell(system.items, query), cell(system.wording_pct, query)]


def _duel(pair: Paired) -> list[str]:
    def query(engine: str, other: str, **where: str) -> Query:
        return Query("scores", {"engine": engine, "_beside": other}, where, ("scores", {"engine": other}))

    return [
        f"{label(pair.first)}, {label(pair.second)}",
        label(pair.better) if pair.better else "no clear difference",
        cell(pair.items, query(pair.first, pair.second)),
        cell(pair.losses, query(pair.first, pair.second, _beats=pair.second)),
        cell(pair.wins, query(pair.second, pair.first, _beats=pair.first)),
    ]


class Quality(Section):
    id, title = "quality", "Quality"
    scores_translations = True

    @cached_property
    def _evaluation(self) -> Evaluation:
        dataset, catalogue = self.study.dataset, self.study.catalogue
        return evaluate_catalogue(
            dataset, catalogue, bare_renderings(catalogue), self.scorer, with_bleu=False
        )

    @property
    def signature(self) -> str:
        return self._evaluation.signature

    def cautions(self) -> Iterator[str]:
        if self._evaluation.systems and not self._evaluation.is_judged:
            yield self._evaluation.verdict

    def headlines(self) -> Iterator[str]:
        evaluation = self._evaluation
        if not evaluation.is_judged:
            return
        language = LANGUAGES[evaluation.language]
        first, *others = (each for each in evaluation.systems if each.error_pct is not None)
        rates = [f"{label(first.name)} misses the meaning of {first.error_pct:.1f}% of the {language} idioms"]
        rates += [f"{label(each.name)} of {each.error_pct:.1f}%" for each in others]
        sentences = [f"By an automatic score, {listed(rates)}."]
        if evaluation.human and evaluation.human.error_pct is not None:
            sentences.append(
                f"The same score fails {evaluation.human.error_pct:.1f}% of the dictionary's own."
            )
        yield " ".join(filter(None, [*sentences, _certainty(evaluation)]))

    def findings(self) -> Iterator[str]:
        evaluation = self._evaluation
        yield from (_verdict(pair) for pair in evaluation.comparisons if pair.items)
        named = {
            each.warning: replace(each, system=label(each.system)).warning for each in evaluation.copying
        }
        yield from (named.get(text, text) for text in evaluation.warnings)

    def introduction(self) -> str:
        if not self._evaluation.is_judged:
            return self._evaluation.verdict
        return (
            "Each engine's first translation of each idiom is scored from 0 to 1 by whether it means what "
            "the dictionary's do, and labelled. One label is a hint, and a rate over many a measurement."
        )

    def terms(self) -> dict[str, str]:
        if not self._evaluation.is_judged:
            return {}
        return {name.capitalize(): meaning for name, meaning in LABEL_MEANINGS.items()}

    def tables(self) -> Iterator[TextTable]:
        evaluation = self._evaluation
        systems = evaluation.rates
        if not evaluation.is_judged:
            header = ["Engine", "Scored", "% agreement"]
            yield wording_table(evaluation)._replace(header=header, rows=[*map(_wording, systems)])
            return
        header = ["Engine", "Scored", "% errors", "95% interval", "% literal", "95% interval", "Mean score"]
        rows = [*map(_rates, systems)]
        yield TextTable("quality", "Errors by engine", header, rows, note=human_note(evaluation))

        rows = [[label(each.name), *label_cells(each, "scores", {"engine": each.name})] for each in systems]
        yield TextTable(
            "quality-labels", "Translations by label", ["Engine", *map(str.capitalize, LABELS)], rows
        )

        header = ["Engines", "Better", "Idioms", "Only the first is good", "Only the second is good"]
        rows = [_duel(pair) for pair in evaluation.comparisons if pair.items]
        note = "Over the idioms that both translate, by paired tests at 5% after Holm's correction."
        yield TextTable("quality-pairs", "Engine against engine", header, rows, 2, note)

        header = ["Engine", *(name for band in systems[0].bands for name in (band.name.capitalize(), "Of"))]
        rows, note = [_bands(each) for each in systems if each.bands], frequency_table(evaluation).note
        yield TextTable("quality-frequency", "% errors by the idiom's frequency", header, rows, note=note)

    def plots(self) -> Iterator[Plot]:
        style = styles(self.study.catalogue.engines)
        style[DICTIONARY] = style["gold"]
        rows = []
        for each in self._evaluation.rates:
            if each.error_pct is not None:
                errors = Figure(each.items - each.labels["good"], each.items, interval=each.error_interval)
                rows.append(Bars(label(each.name), style[each.name], [errors]))
        return bars("errors", "First translations that miss the idiom's meaning.", "% errors", rows)

    def _scores(self) -> Iterator[Record]:
        by_idiom: dict[str, list[ScoredItem]] = {}
        for item in (*self._evaluation.items, *self._evaluation.human_items):
            by_idiom.setdefault(item.idiom_id, []).append(item)
        for key, items in by_idiom.items():
            engines, wrong = (item.system for item in items), (item.system for item in items if item.is_error)
            beside, beaten = tuple(engines), tuple(wrong)
            for item in items:
                yield {
                    "id": key,
                    "engine": item.system,
                    **fields_of(item, "translation", "gold", "label"),
                    "error": item.is_error,
                    **fields_of(item, "score", "literal", "reason"),
                    "band": self._evaluation.bands.get(key, ""),
                    "_heading": f"{label(item.system)}: {item.label or 'wording'}",
                    "_beside": beside,
                    "_beats": () if item.is_error else beaten,
                }

    def collections(self) -> Iterator[Collection]:
        yield Collection(
            "scores",
            "score",
            self._scores(),
            line="translation",
            heading="_heading",
            notes={"score": "score:", "reason": ""},
            title="Quality",
        )
