"""An evaluation as a paper's results section: its tables and its figure."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from idiomkit.evaluation.comparing import Interval, Paired
from idiomkit.evaluation.evaluating import Evaluation
from idiomkit.evaluation.items import LABELS, ScoredItem
from idiomkit.evaluation.people.agreement import People
from idiomkit.evaluation.summary import Rates, SystemResult
from idiomkit.evaluation.yardstick import EXPLANATIONS
from idiomkit.report.paper import write_exhibits
from idiomkit.report.plotting import COLOURS, Plot, axes, whiskers
from idiomkit.report.tables import NOT_APPLICABLE, TextTable, number

_ENDS = ("95% from", "95% to")
_EXAMPLES_OF_A_LABEL = 3
_EXAMPLE_CHARS = 120


def _row(*values: str | float | None) -> list[str]:
    """A count has commas, and any other figure one decimal."""
    return [value if isinstance(value, str) else number(value, decimals=1) for value in values]


def _ends(interval: Interval) -> Sequence[float | None]:
    return interval or (None, None)


def standing(system: Rates) -> list[str]:
    """Its rank, as in "2 to 5" since a spreadsheet takes "2-5" for a date, and its cluster."""
    if not isinstance(system, SystemResult):
        return [NOT_APPLICABLE] * 2
    return [" to ".join(map(str, dict.fromkeys(system.rank))), str(system.cluster)]


def _usual_metrics(system: Rates) -> Sequence[float | None]:
    return (system.chrf, system.bleu) if isinstance(system, SystemResult) else (None, None)


def human_note(evaluation: Evaluation) -> str:
    if not evaluation.human:
        return "No row for the dictionary: it has only one translation of each of these idioms."
    return f"{EXPLANATIONS[evaluation.human.name]} That row shows how much of a figure is the scorer's own."


def wording_table(evaluation: Evaluation) -> TextTable:
    header = ["System", "Items", "Agreement, %", "chrF", "BLEU"]
    rows = [_row(each.name, each.items, each.wording_pct, *_usual_metrics(each)) for each in evaluation.rates]
    warning = "This is no error rate: a good paraphrase can score low, and an opposite high."
    note = f"{warning} {human_note(evaluation)}"
    return TextTable("wording", "Agreement with the dictionary's wording", header, rows, note=note)


def _ranking(evaluation: Evaluation) -> TextTable:
    header = ["System", "Rank", "Cluster", "Items", "Errors, %", *_ENDS, "chrF", "BLEU"]
    rows = []
    for each in evaluation.rates:
        errors = each.error_pct, *_ends(each.error_interval)
        rows.append(_row(each.name, *standing(each), each.items, *errors, *_usual_metrics(each)))
    note = (
        "Each system of a cluster is significantly better than all of the later ones (paired tests over "
        f"idioms, 5% after Holm's correction). {human_note(evaluation)}"
    )
    return TextTable("ranking", "Systems, best first", header, rows, text_columns=2, note=note)


def _breakdown(systems: Sequence[Rates]) -> TextTable:
    header = ["System", *map(str.capitalize, LABELS), "Literal, %", *_ENDS]
    rows = [
        _row(each.name, *each.labels.values(), each.literal_pct, *_ends(each.literal_interval))
        for each in systems
    ]
    return TextTable("breakdown", "Items by label", header, rows)


def frequency_table(evaluation: Evaluation) -> TextTable:
    """It has no rows where the idioms cannot be divided by frequency."""
    header = ["System"]
    for band in evaluation.systems[0].bands:
        frequencies = "" if band.lowest is None else f" ({band.lowest:,}–{band.highest:,})"
        header += [band.name.capitalize() + frequencies, f"{band.name.capitalize()}: items"]
    rows = [
        _row(each.name, *(figure for band in each.bands for figure in (band.error_pct, band.items)))
        for each in evaluation.rates
        if each.bands
    ]
    note = f"Thirds of the idioms by their {evaluation.frequency_scale}."
    return TextTable("frequency", "Errors, % by the idiom's frequency", header, rows, note=note)


def _agreement(people: People) -> TextTable:
    header = ["Labeller", "Against", "Items", "Agree on good, %", "Cohen's kappa", "Same label, %"]
    rows = [
        _row(each.second, each.first, each.items, each.agreement_pct, number(each.kappa), each.same_label_pct)
        for each in people.agreement
    ]
    return TextTable("agreement", "Agreement with people's labels", header, rows, text_columns=2)


def _corrected(people: People, systems: Sequence[SystemResult]) -> TextTable:
    scored = {each.name: each.error_pct for each in systems}
    header = ["System", "Labelled", "Scorer's, %", "Corrected, %", *_ENDS]
    rows = [
        _row(each.system, each.labelled, scored[each.system], each.error_pct, *each.error_interval)
        for each in people.corrected
    ]
    note = "By prediction-powered inference. These intervals cover the scorer's error."
    return TextTable("corrected", "Errors, corrected by people's labels", header, rows, note=note)


def _clearest(items: Sequence[ScoredItem], label: str) -> list[ScoredItem]:
    """The items that the scorer is surest of, each of another idiom."""

    def doubt(item: ScoredItem) -> float:
        return {"good": -item.score, "literal": -item.literal}.get(label, item.score)

    by_idiom: dict[str, ScoredItem] = {}
    for item in sorted((item for item in items if item.label == label), key=doubt):
        by_idiom.setdefault(item.idiom_id, item)
    return list(by_idiom.values())[:_EXAMPLES_OF_A_LABEL]


def _examples(items: Sequence[ScoredItem]) -> TextTable:
    rows = []
    for label in LABELS:
        for item in _clearest(items, label):
            text = item.span or item.translation
            if len(text) > _EXAMPLE_CHARS:
                text = text[:_EXAMPLE_CHARS] + "…"
            line = "" if item.line is None else f" (line {item.line})"
            rows.append([label, item.idiom + line, item.system, text, item.gold])
    header = ["Label", "Idiom", "System", "Rendering", "Dictionary"]
    return TextTable("examples", "The clearest examples of each label", header, rows, len(header))


def _pairs(comparisons: Sequence[Paired]) -> TextTable:
    header = ["A", "B", "Better", "Items", "Only A good", "Only B good", "Errors, B less A", *_ENDS]
    rows = []
    for pair in comparisons:
        names = pair.first, pair.second, pair.better or "no clear difference"
        figures = pair.items, pair.losses, pair.wins, pair.difference, *_ends(pair.interval)
        rows.append(_row(*names, *figures, f"{pair.p_value:.2g}", f"{pair.p_adjusted:.2g}"))
    title = "Each pair, over the items that both have"
    return TextTable("pairs", title, [*header, "p", "Holm's p"], rows, text_columns=3)


def result_tables(evaluation: Evaluation, *, pairs: bool) -> list[TextTable]:
    tables = [_ranking(evaluation) if evaluation.is_judged else wording_table(evaluation)]
    if people := evaluation.people:
        tables += [_agreement(people), _corrected(people, evaluation.systems)]
    if evaluation.is_judged:
        tables += [_breakdown(evaluation.rates), frequency_table(evaluation)]
        tables += [_pairs(evaluation.comparisons if pairs else []), _examples(evaluation.items)]
    return [table for table in tables if table.rows]


def ranking_plots(evaluation: Evaluation, name: str = "ranking", title: str = "") -> Iterator[Plot]:
    """Each system's error rate with its interval, and beside it the rate that people's labels give."""
    if not evaluation.is_judged:
        return
    systems = [each for each in evaluation.systems if each.error_pct is not None]
    series = {"Scorer": {each.name: (each.error_pct or 0.0, each.error_interval) for each in systems}}
    if evaluation.people and evaluation.people.corrected:
        corrected = evaluation.people.corrected
        series["Corrected by people"] = {
            each.system: (each.error_pct, each.error_interval) for each in corrected
        }
    rows = {each.name: row for row, each in enumerate(systems)}
    with axes(height=1.2 + 0.22 * len(series) * len(systems)) as (canvas, ax):
        for place, (legend, rates) in enumerate(series.items()):
            xs = [rate for rate, _ in rates.values()]
            ys = [rows[system] + 0.3 * place - 0.15 * (len(series) - 1) for system in rates]
            reach = whiskers(rates.values())
            ax.errorbar(
                xs, ys, xerr=reach, fmt="os"[place], color=COLOURS[2 + place], capsize=3, label=legend
            )
        for row in range(1, len(systems)):
            if systems[row].cluster != systems[row - 1].cluster:
                ax.axhline(row - 0.5, color=COLOURS[-1], linestyle="--", linewidth=0.8)
        if (human := evaluation.human) and human.error_pct is not None:
            ax.axvline(human.error_pct, color=COLOURS[0], linestyle=":", label=human.name)
        canvas.legend(loc="outside upper center", ncols=len(series) + 1)
        ax.set_yticks(list(rows.values()), list(rows))
        ax.set(xlabel="Idioms mistranslated, %", ylim=(len(systems) - 0.5, -0.5))
        ax.set_xlim(left=0)
        ax.grid(axis="x")
    caption = "Whiskers are 95% intervals, and a dashed line parts clusters that are significantly apart."
    yield Plot(name, title + caption, canvas)


def write_results(evaluation: Evaluation, folder: Path) -> list[str]:
    """Write the tables as CSV, Markdown and LaTeX and the figure as SVG and PDF. Returns the files' names."""
    tables = [(table, evaluation.signature) for table in result_tables(evaluation, pairs=True)]
    return write_exhibits(tables, ranking_plots(evaluation), evaluation.signature, folder)
