"""The LLM figures as tables of text, the same for the terminal and the report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from idiomkit._plural import counted
from idiomkit.dataset.llm_records import ASPECTS
from idiomkit.dataset.llm_store import LANGUAGE_NAMES
from idiomkit.dataset.names import slug
from idiomkit.report.lists import Query, Where
from idiomkit.report.tables import TextTable, cell, interval, label, number
from idiomkit.stats.contexts.noise import Noise, Rejected
from idiomkit.stats.contexts.scores import Score, StrategyComparison, StrategyScores, System
from idiomkit.stats.contexts.summary import LlmSummary, Saturation
from idiomkit.stats.petci.contrasts import IDIOMS_TO_RESAMPLE

_JUDGED_HEADER = ["Judged", "Faithfulness", "95% interval", "Creativity", "95% interval", "Unbeaten"]
_SCORE_TERMS = {
    "Faithfulness, Creativity": "A judging model's scores from 1 to 5, as the mean ± standard deviation "
    "over the translations. Intervals resample idioms.",
    "Unbeaten": "No other strategy is better on one score and at least as good on the other. Where "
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
    """Such as "Chinese to English by gpt-4, judged by gpt-4"."""
    subject = pair_name(comparison)
    models = _models(comparison)
    if len(models) == 1:
        subject += f" by {models[0]}"
    judged = f"judged by {comparison.judge}" if comparison.judge else "not judged yet"
    if 0 < comparison.front_idioms < IDIOMS_TO_RESAMPLE:
        judged += f" on as few as {counted(comparison.front_idioms, 'idiom')}"
    return f"{subject}, {judged}"


def system_name(comparison: StrategyComparison, system: System) -> str:
    """The strategy, with its model where several models are compared."""
    strategy, model = system
    is_engine = strategy == model
    if len(_models(comparison)) > 1 and not is_engine:
        return f"{strategy} ({model})"
    return label(strategy)


def score_field(name: str, judge: str = "") -> str:
    """The field that holds a judge's aspect, or an outside score, in the page's records."""
    return f"{name} by {judge}" if judge else f"{name} score"


def _mean(score: Score | None) -> str:
    if score is None:
        return number(None)
    if score.sd is None:
        return number(score.mean)
    return f"{number(score.mean)} ± {score.sd:.2f}"


def _share(part: int, whole: int, query: Query, **counted: bool) -> str:
    """`query` opens the whole, and `counted` picks the part."""
    return cell(f"{part:,} ({part / whole:.2%})" if whole else None, replace(query, counted=counted))


def exhibit_name(kind: str, comparison: StrategyComparison) -> str:
    return slug(f"{kind} {comparison.language} {comparison.target} {comparison.judge}")


def _judged_cells(row: StrategyScores, own: Where, judge: str) -> list[str]:
    """The cells under `_JUDGED_HEADER`. `own` picks the strategy's translations."""
    faithfulness, creativity = (Query("contexts", own, field=score_field(each, judge)) for each in ASPECTS)
    cells = [cell(row.faithfulness.count if row.faithfulness else 0, faithfulness)]
    for score, query in ((row.faithfulness, faithfulness), (row.creativity, creativity)):
        cells.append(cell(_mean(score), query))
        cells.append(cell(interval(score.interval if score else None), query))
    cells.append("yes" if row.on_front else "")
    return cells


def _strategy_row(comparison: StrategyComparison, row: StrategyScores, metrics: list[str]) -> list[str]:
    pair = {"language": comparison.language, "target": comparison.target}
    system = {"strategy": row.strategy, "model": row.model}
    name = system_name(comparison, (row.strategy, row.model))
    cells = [name, cell(row.translations, Query("contexts", pair, system))]
    if comparison.judge:
        cells += _judged_cells(row, pair | system, comparison.judge)
    for metric in metrics:
        query = Query("contexts", pair | system, field=score_field(metric))
        cells.append(cell(_mean(row.outside.get(metric)), query))
    return cells


def _strategy_table(comparison: StrategyComparison) -> TextTable:
    metrics = sorted({name for row in comparison.strategies for name in row.outside})
    header = ["Strategy", "Translations"]
    if comparison.judge:
        header += _JUDGED_HEADER
    header += metrics
    rows = [_strategy_row(comparison, row, metrics) for row in comparison.strategies]
    terms = _SCORE_TERMS if comparison.judge else {}
    return TextTable(exhibit_name("strategies", comparison), heading(comparison), header, rows, terms=terms)


def _ranking(comparison: StrategyComparison, systems: list[System], means: list[float]) -> str:
    """Such as "few-shot > baseline = succinct". The systems come best first."""
    tied: dict[float, list[str]] = defaultdict(list)
    for system, mean in zip(systems, means, strict=True):
        tied[mean].append(system_name(comparison, system))
    return " > ".join(" = ".join(names) for names in tied.values())


def _agreement_table(comparison: StrategyComparison) -> TextTable:
    """Each outside score's ranking of the strategies, and under it the judge's for each aspect."""
    rows = []
    for metric in dict.fromkeys(agreement.metric for agreement in comparison.agreements):
        aspects = [agreement for agreement in comparison.agreements if agreement.metric == metric]
        ranking = _ranking(comparison, aspects[0].metric_ranking, aspects[0].metric_means)
        rows.append([metric, ranking, "", ""])
        for each in aspects:
            ranking = _ranking(comparison, each.aspect_ranking, each.aspect_means)
            name = f"{each.aspect}, against {metric}"
            rows.append([name, ranking, number(each.kendall_tau), number(each.pearson)])
    header = ["Score", "Ranking of strategies", "Kendall's tau (strategies)", "Pearson's r (translations)"]
    title = "Outside scores beside the judge's"
    note = "Both coefficients run from -1 to 1, where the two scores agree fully. “=” is a tie."
    return TextTable(exhibit_name("outside", comparison), title, header, rows, text_columns=2, note=note)


def _saturation_row(row: Saturation) -> list[str]:
    own = {"language": row.language}
    count = len(row.curves)
    median = f"{count:,} of {counted(count, 'idiom')}, with a median of {counted(len(row.mean), 'span')}"
    return [
        pair_name(row),
        cell(count, Query("curves", own)),
        cell(len(row.mean), Query("curves", own, stated=median)),
        cell(f"{row.mean[-1]:.1f}", Query("curves", own, field="unigrams")),
        _share(row.rising, count, Query("curves", own), rising=True),
    ]


def result_tables(summary: LlmSummary) -> Iterator[TextTable]:
    for comparison in summary.comparisons:
        yield _strategy_table(comparison)
        if comparison.agreements:
            yield _agreement_table(comparison)
    if rows := [*map(_saturation_row, summary.saturation)]:
        header = ["Languages", "Idioms", "Spans (median)", "Distinct unigrams (mean)", "Still gaining words"]
        yield TextTable("saturation", "Unigram saturation", header, rows, terms=_SATURATION_TERMS)


def _sentence_row(code: str, noise: Noise) -> list[str]:
    idioms = Query("sentences", {"language": code, "_first": True}, noun="idiom")
    every = Query("sentences", {"language": code}, unlisted=noise.dropped_sentences)
    with_idiom = _share(noise.sentences_with_idiom, noise.sentences, every, has_idiom=True)
    return [language_name(code), cell(noise.idioms, idioms), cell(noise.sentences, every), with_idiom]


def _span_row(code: str, noise: Noise) -> list[str]:
    own, unlisted = {"language": code}, noise.spans - noise.exact_spans - noise.mended_spans
    spans = Query("contexts", {**own, "_spanned": True}, unlisted=unlisted, noun="span")
    return [
        language_name(code),
        cell(noise.translations, Query("contexts", own)),
        _share(noise.distinct_translations, noise.translations, Query("contexts", own), _distinct=True),
        cell(noise.spans, spans),
        _share(noise.exact_spans, noise.spans, spans, span_exact=True),
        _share(noise.mended_spans, noise.spans, spans, span_exact=False),
    ]


def _paragraph_row(code: str, noise: Noise) -> list[str]:
    total, kept = noise.paragraphs, noise.paragraphs_with_idiom
    every = Query("paragraphs", {"language": code}, unlisted=total - kept)
    with_sentence = _share(noise.paragraphs_with_sentence, total, every, has_sentence=True)
    return [language_name(code), cell(total, every), _share(kept, total, every), with_sentence]


def _rejected_row(row: Rejected) -> list[str]:
    query = Query("rejections", counted={"language": row.language, "step": row.step, "reason": row.reason})
    return [language_name(row.language), row.step, row.reason, cell(row.count, query)]


def noise_tables(summary: LlmSummary) -> list[TextTable]:
    """Only the tables that have a row."""
    noise = summary.noise.items()
    header = ["Language", "Idioms", "Sentences", "With the idiom"]
    rows = [_sentence_row(code, own) for code, own in noise if own.sentences]
    note = "A total counts what the model wrote, whether or not it was kept."
    sentences = TextTable("noise-sentences", "Sentences", header, rows, note=note)

    header = ["Language", "Translations", "Distinct", "Spans", "Exact", "Mended"]
    rows = [_span_row(code, own) for code, own in noise if own.translations]
    spans = TextTable("noise-spans", "Translations and spans", header, rows, terms=_SPAN_TERMS)

    header = ["Language", "Paragraphs", "With the idiom", "With the whole sentence"]
    rows = [_paragraph_row(code, own) for code, own in noise if own.paragraphs]
    paragraphs = TextTable("noise-paragraphs", "Paragraphs", header, rows)

    header, rows = ["Language", "Step", "Reason", "Count"], [*map(_rejected_row, summary.rejected)]
    rejected = TextTable("noise-rejected", "Rejected replies and sentences", header, rows, text_columns=3)
    return [table for table in (sentences, spans, paragraphs, rejected) if table.rows]
