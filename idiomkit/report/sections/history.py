"""Each engine's error rate over its snapshots, with the changes of its model."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from idiomkit.evaluation.history import History, history_of, studied_histories
from idiomkit.evaluation.summary import Rates
from idiomkit.evaluation.yardstick import DICTIONARY, EXPLANATIONS
from idiomkit.report.charts import styles
from idiomkit.report.lists import Collection, Record
from idiomkit.report.plotting import COLOURS, Plot, axes
from idiomkit.report.section import Section
from idiomkit.report.sections.quality import rate_cells
from idiomkit.report.tables import NOT_APPLICABLE, TextTable, label, listed

_SCORES = "history-scores"


def _new_models(history: History) -> dict[int, str]:
    """By place, the passes whose models are not those of the one before."""
    models = [sorted({route.model for route in each.routes} - {""}) for each in history.passes]
    changes = enumerate(pairwise(models), 1)
    return {place: listed(new) or "unknown" for place, (old, new) in changes if new != old}


def _figures(engine: str, rates: Rates) -> list[str]:
    return rate_cells(rates, _SCORES, {"engine": engine, "snapshot": rates.name})


class EngineHistory(Section):
    id, title = "history", "History"
    scores_translations = True

    @cached_property
    def _histories(self) -> dict[str, History]:
        return {
            engine: history
            for engine, snapshots in studied_histories(self.study).items()
            if (history := history_of(self.study, snapshots, self.scorer))
        }

    def introduction(self) -> str:
        return "Each engine's snapshots are scored as in Quality, on the idioms that all of them have."

    def findings(self) -> Iterator[str]:
        for engine, history in self._histories.items():
            for place, model in _new_models(history).items():
                yield f"{label(engine)}'s model became {model} in {history.passes[place].snapshot.id}."
            if history.left_out:
                yield f"Left out for having too few idioms: {listed([each.id for each in history.left_out])}."
            yield from history.scored.warnings

    def tables(self) -> Iterator[TextTable]:
        header = ["Snapshot", "Asked by", "Idioms", "% errors", "95% interval"]
        for engine, history in self._histories.items():
            rows = [
                [each.snapshot.name, listed([*map(str, each.routes)]), *_figures(engine, each.rates)]
                for each in history.passes
            ]
            if history.human:
                rows.append([DICTIONARY, NOT_APPLICABLE, *_figures(engine, history.human)])
            title = f"{label(engine)}'s errors by snapshot"
            yield TextTable(f"history-{engine}", title, header, rows, 2, EXPLANATIONS[DICTIONARY])

    def plots(self) -> Iterator[Plot]:
        for engine, history in self._histories.items():
            rates = [each.rates for each in history.passes]
            values, places = [each.error_pct or 0.0 for each in rates], range(len(rates))
            lows, highs = zip(*(each.error_interval or [each.error_pct] * 2 for each in rates), strict=True)
            colour, marker = styles(self.study.catalogue.engines)[engine]
            with axes() as (canvas, ax):
                ax.plot(places, values, color=colour, marker=marker, label=label(engine))
                ax.vlines(places, lows, highs, color=colour)
                if history.human and history.human.error_pct is not None:
                    ax.axhline(history.human.error_pct, color=COLOURS[0], linestyle=":", label=DICTIONARY)
                for place, model in _new_models(history).items():
                    ax.axvline(place - 0.5, color=COLOURS[-1], linestyle="--", linewidth=0.8)
                    ax.annotate(
                        model, (place - 0.5, 98), (3, 0), textcoords="offset points", rotation=90, va="top"
                    )
                dates = [each.snapshot.date for each in history.passes]
                ax.set_xticks(places, dates, rotation=45, ha="right")
                ax.set(ylabel="% errors", ylim=(0, 100))
                ax.grid(axis="y")
                canvas.legend(loc="outside upper center", ncols=2)
            caption = f"{label(engine)}'s errors with their 95% intervals. A dashed line marks a new model."
            yield Plot(f"history-{engine}", caption, canvas)

    def _scores(self) -> Iterator[Record]:
        for engine, history in self._histories.items():
            for item in (*history.scored.items, *history.scored.human):
                whose = {"id": item.idiom_id, "engine": engine, "snapshot": item.system}
                yield {**whose, "translation": item.translation, "label": item.label, "error": item.is_error}

    def collections(self) -> Iterator[Collection]:
        yield Collection(_SCORES, "score", self._scores(), "translation", "snapshot", {"label": ""})
