"""The LLM figures as tables of text, the same for the terminal and the report."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from idiomkit._plural import counted
from idiomkit.dataset.llm_records import ASPECTS
from idiomkit.dataset.llm_store import LANGUAGE_NAMES
from idiomkit.dataset.names import slug
from idiomkit.report.lists import Query, Where
from idiomkit.report.tables import TextTable, cell, interval, label, number
from idiomkit.stats.contexts.noise import Noise, Rejected
from idiomkit.stats.contexts.scores import Score, StrategyComparison, System
from idiomkit.stats.contexts.summary import LlmSummary, Saturation
from idiomkit.stats.petci.measures import FEW_IDIOMS

_SCORE_TERMS = {
    "Faithfulness, Creativity": "A judging model's scores from 1 to 5, as the mean ± standard deviation "
    "over the translations. Intervals resample idioms.",
    "Unbeaten": "No other strategy has a higher mean on one score and at least its mean on the other. Where "
    "intervals overlap, that may be chance.",
}
_SPAN = {"Span": "The words of a translation that render the idiom, as a model marked them."}
_SATURATION_TERMS = _SPAN | {
    "Distinct unigrams": "The different lower-cased words and marks in an idiom's spans, less English stop "
    "words, after the median number of spans.",
    "Still gaining words": "The idioms whose last tenth of spans brought a new unigram.",
}
_SPAN_TERMS = _SPAN | {
    "Distinct": "A wording that several strategies gave for one sentence counts once.",
    "Mended": "A span that is in its translation only if case and punctuation are ignored.",
}


def language_name(code: str) -> str:
    return LANGUAGE_NAMES.get(code, code)


def pair_name(row: StrategyComparison | Saturation) -> str:
    return f"{language_name(row.language)} to {row.target}"


def _models(comparison: StrategyComparison) -> list[str]:
    return sorted({row.model for row in comparison.strategies if row.model != row.strategy})


def heading(comparison: StrategyComparison) -> str:
    judged = f"judged by {comparison.judge}" if comparison.judge else "not judged yet"
    if 0 < (idioms := comparison.front_idioms) < FEW_IDIOMS:
        judged += f" on as few as {counted(idioms, 'idiom')}"
    models = _models(comparison)
    return f"{pair_name(comparison)}{f' by {models[0]}' if len(models) == 1 else ''}, {judged}"


def system_name(comparison: StrategyComparison, system: System) -> str:
    """The strategy, with its model where several models are compared."""
    return (
        f"{system[0]} ({system[1]})"
        if len(_models(comparison)) > 1 and system[0] != system[1]
        else label(system[0])
    )


def score_field(name: str, judge: str = "") -> str:
    """The field that holds a judge's aspect, or an outside score, in the page's records."""
    return f"{name} by {judge}" if judge else f"{name} score"


def _mean(score: Score | None) -> str:
    spread = f" ± {score.sd:.2f}" if score and score.sd is not None else ""
    return number(score.mean if score else None) + spread


def _share(part: int, whole: int, query: Query) -> str:
    return cell(f"{part:,} ({part / whole:.2%})" if whole else None, query)


def _name(kind: str, comparison: StrategyComparison) -> str:
    return slug(f"{kind} {comparison.language} {comparison.target} {comparison.judge}")


def _strategy_table(comparison: StrategyComparison) -> TextTable:
    metrics = sorted({name for row in comparison.strategies for name in row.outside})
    judged = ["Judged", "Faithfulness", "95% interval", "Creativity", "95% interval", "Unbeaten"]
    pair = {"language": comparison.language, "target": comparison.target}
    rows = []
    for row in comparison.strategies:
        own = {"strategy": row.strategy, "model": row.model}
        cells = [
            system_name(comparison, (row.strategy, row.model)),
            cell(row.translations, Query("contexts", pair, own)),
        ]
        if comparison.judge:
            queries = [
                Query("contexts", pair | own, field=score_field(each, comparison.judge)) for each in ASPECTS
            ]
            cells.append(cell(row.faithfulness.count if row.faithfulness else 0, queries[0]))
            for score, query in zip((row.faithfulness, row.creativity), queries, strict=True):
                cells += [cell(_mean(score), query), cell(interval(score.interval if score else None), query)]
            cells.append("yes" if row.on_front else "")
        outside = (
            cell(_mean(row.outside.get(name)), Query("contexts", pair | own, field=score_field(name)))
            for name in metrics
        )
        rows.append([*cells, *outside])
    header = ["Strategy", "Translations", *(judged if comparison.judge else []), *metrics]
    terms = _SCORE_TERMS if comparison.judge else {}
    return TextTable(_name("strategies", comparison), heading(comparison), header, rows, terms=terms)


def _agreement_table(comparison: StrategyComparison) -> TextTable:
    def ranking(systems: list[System], means: list[float]) -> str:
        ranks = groupby(zip(systems, means, strict=True), key=itemgetter(1))
        return " > ".join(
            " = ".join(system_name(comparison, system) for system, _ in tied) for _, tied in ranks
        )

    rows = []
    for metric in dict.fromkeys(agreement.metric for agreement in comparison.agreements):
        found = [agreement for agreement in comparison.agreements if agreement.metric == metric]
        rows.append([metric, ranking(found[0].metric_ranking, found[0].metric_means), "", ""])
        rows += [
            [
                f"{row.aspect}, against {metric}",
                ranking(row.aspect_ranking, row.aspect_means),
                number(row.kendall_tau),
                number(row.pearson),
            ]
            for row in found
        ]
    header = ["Score", "Ranking of strategies", "Kendall's tau (strategies)", "Pearson's r (translations)"]
    note = "Both coefficients run from -1 to 1, where the two scores agree fully. “=” is a tie."
    return TextTable(_name("outside", comparison), "Outside scores beside the judge's", header, rows, 2, note)


def _saturation_row(row: Saturation) -> list[str]:
    own, count = {"language": row.language}, len(row.curves)
    median = f"{count:,} of {counted(count, 'idiom')}, with a median of {counted(len(row.mean), 'span')}"
    return [
        pair_name(row),
        cell(count, Query("curves", own)),
        cell(len(row.mean), Query("curves", own, stated=median)),
        cell(f"{row.mean[-1]:.1f}", Query("curves", own, field="unigrams")),
        _share(row.rising, count, Query("curves", own, {"rising": True})),
    ]


def result_tables(summary: LlmSummary) -> Iterator[TextTable]:
    for comparison in summary.comparisons:
        yield _strategy_table(comparison)
        if comparison.agreements:
            yield _agreement_table(comparison)
    if rows := [*map(_saturation_row, summary.saturation)]:
        header = ["Languages", "Idioms", "Spans (median)", "Distinct unigrams (mean)", "Still gaining words"]
        yield TextTable("saturation", "Unigram saturation", header, rows, terms=_SATURATION_TERMS)


def _sentence_cells(own: Where, n: Noise) -> list[str]:
    query = Query("sentences", own, unlisted=n.dropped_sentences)
    return [
        cell(n.idioms, Query("sentences", {**own, "_first": True}, noun="idiom")),
        cell(n.sentences, query),
        _share(n.sentences_with_idiom, n.sentences, replace(query, counted={"has_idiom": True})),
    ]


def _span_cells(own: Where, n: Noise) -> list[str]:
    unlisted = n.spans - n.exact_spans - n.mended_spans
    spans = Query("contexts", {**own, "_spanned": True}, unlisted=unlisted, noun="span")
    return [
        cell(n.translations, Query("contexts", own)),
        _share(n.distinct_translations, n.translations, Query("contexts", own, {"_distinct": True})),
        cell(n.spans, spans),
        _share(n.exact_spans, n.spans, replace(spans, counted={"span_exact": True})),
        _share(n.mended_spans, n.spans, replace(spans, counted={"span_exact": False})),
    ]


def _paragraph_cells(own: Where, n: Noise) -> list[str]:
    query = Query("paragraphs", own, unlisted=n.paragraphs - n.paragraphs_with_idiom)
    return [
        cell(n.paragraphs, query),
        _share(n.paragraphs_with_idiom, n.paragraphs, query),
        _share(n.paragraphs_with_sentence, n.paragraphs, replace(query, counted={"has_sentence": True})),
    ]


def noise_tables(summary: LlmSummary) -> Iterator[TextTable]:
    """Only the tables that have a row."""

    def rows(total: str, cells: Callable[[Where, Noise], list[str]]) -> list[list[str]]:
        filled = ((code, noise) for code, noise in summary.noise.items() if getattr(noise, total))
        return [[language_name(code), *cells({"language": code}, noise)] for code, noise in filled]

    def rejected(row: Rejected) -> list[str]:
        query = Query(
            "rejections", counted={"language": row.language, "step": row.step, "reason": row.reason}
        )
        return [language_name(row.language), row.step, row.reason, cell(row.count, query)]

    tables = [
        TextTable(
            "noise-sentences",
            "Sentences",
            ["Language", "Idioms", "Sentences", "With the idiom"],
            rows("sentences", _sentence_cells),
            note="A total counts what the model wrote, whether or not it was kept.",
        ),
        TextTable(
            "noise-spans",
            "Translations and spans",
            ["Language", "Translations", "Distinct", "Spans", "Exact", "Mended"],
            rows("translations", _span_cells),
            terms=_SPAN_TERMS,
        ),
        TextTable(
            "noise-paragraphs",
            "Paragraphs",
            ["Language", "Paragraphs", "With the idiom", "With the whole sentence"],
            rows("paragraphs", _paragraph_cells),
        ),
        TextTable(
            "noise-rejected",
            "Rejected replies and sentences",
            ["Language", "Step", "Reason", "Count"],
            [*map(rejected, summary.rejected)],
            3,
        ),
    ]
    return (table for table in tables if table.rows)
