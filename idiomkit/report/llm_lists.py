"""The records that the LLM tables count, and that an idiom's card shows."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import ASPECTS, PARAGRAPHS, SENTENCES, Translation
from idiomkit.dataset.llm_store import holds_idiom
from idiomkit.dataset.names import language_of
from idiomkit.report.lists import Collection, Record, fields_of
from idiomkit.report.llm_tables import score_field
from idiomkit.report.tables import label
from idiomkit.stats.contexts.saturation import sentence_places
from idiomkit.stats.contexts.selection import Selection
from idiomkit.stats.contexts.summary import LlmSummary

MOST_TRANSLATIONS = 24_000  # in the page, where they take about 5 MB


def quota(sizes: Sequence[int]) -> int:
    """The most translations that each idiom can show within the page's limit; at least one."""
    quotas = range(1, max(sizes, default=1) + 1)
    return max(1, bisect_right(quotas, MOST_TRANSLATIONS, key=lambda most: sum(min(most, n) for n in sizes)))


def _by_origin(idiom: Idiom, row: Translation, has_idiom: bool) -> Iterator[Record]:
    """A record for each model and strategy that arrived at the wording."""
    before, span, _ = row.around_span()
    scores = {
        score_field(aspect, rating.judge): rating.mean(aspect) for rating in row.ratings for aspect in ASPECTS
    }
    scores |= {score_field(name): value for name, value in row.metrics.items()}
    shown = " · ".join(f"{name}: {value:.3g}" for name, value in scores.items() if value is not None)
    for place, origin in enumerate(row.origins):
        yield {
            **fields_of(idiom, "id", "language"),
            **fields_of(row, "target", "sentence"),
            "translation": row.text,
            **fields_of(origin, "model", "strategy"),
            "date": row.date,
            "span": row.span.text if row.span else "",
            "span_exact": row.span.exact if row.span else None,
            **scores,
            "_by": label(origin.model) if origin.is_engine else f"{origin.model}, {origin.strategy}",
            "_scores": shown,
            "_marked": (len(before), len(before) + len(span)) if span else None,
            "_warning": "" if has_idiom else "the sentence lacks the idiom",
            "_distinct": place == 0,
            "_spanned": place == 0 and row.span is not None,
        }


def _translations(selection: Selection, most: int) -> Iterator[Record]:
    """Each idiom's `most` best, by sentence."""
    for idiom, rows in selection.translations():
        places = sentence_places(rows)
        best = sorted(rows, key=lambda row: -row.merit())[:most]
        has_idiom = {sentence: holds_idiom(sentence, idiom) for sentence in {row.sentence for row in best}}
        for row in sorted(best, key=lambda row: places[row.sentence]):
            yield from _by_origin(idiom, row, has_idiom[row.sentence])


def _sentences(selection: Selection) -> Iterator[Record]:
    seen: set[str] = set()
    for idiom, row in selection.read(SENTENCES):
        own = {"sentence": row.text, "model": row.model, "date": row.date}
        has_idiom = holds_idiom(row.text, idiom)
        yield {
            **fields_of(idiom, "id", "language"),
            **own,
            "has_idiom": has_idiom,
            "_first": idiom.id not in seen,
        }
        seen.add(idiom.id)


def _paragraphs(selection: Selection) -> Iterator[Record]:
    for idiom, row in selection.read(PARAGRAPHS):
        own = {"paragraph": row.text, **fields_of(row, "genre", "model", "date")}
        yield {**fields_of(idiom, "id", "language"), **own, "has_sentence": row.sentence in row.text}


def _translated_paragraphs(selection: Selection) -> Iterator[Record]:
    for idiom, row in selection.paragraph_translations():
        made = {"genre": row.genre, "model": row.model, "strategy": row.strategy, "date": row.date}
        yield {"id": idiom.id, "sentence": row.sentence, "translation": row.text, **made}


def _rejections(selection: Selection) -> Iterator[Record]:
    for row in selection.rejections():
        why = {"step": row.step.partition(":")[0], "reason": row.reason, "model": row.model}
        yield {"id": row.idiom, "language": language_of(row.idiom), **why}


def _curves(selection: Selection, summary: LlmSummary) -> Iterator[Record]:
    ids = {(idiom.language, idiom.form): idiom.id for idiom in selection.catalogue.idioms.values()}
    for row in summary.saturation:
        for curve in row.curves:
            yield {
                "id": ids.get((row.language, curve.idiom), f"{row.language}:{curve.idiom}"),
                "language": row.language,
                "spans": len(curve.counts),
                "unigrams": curve.counts[len(row.mean) - 1] if len(curve.counts) >= len(row.mean) else None,
                "rising": curve.rising,
            }


def llm_collections(selection: Selection, summary: LlmSummary) -> Iterator[Collection]:
    most = quota(summary.sizes)
    yield Collection(
        "contexts",
        "translation",
        _translations(selection, most),
        line="translation",
        heading="sentence",
        notes={"_warning": "", "_by": "", "date": "", "_scores": ""},
        native=("sentence",),
        searched=("translation", "sentence"),
        title="In context",
        complete=most >= max(summary.sizes, default=0),
    )
    made = {"genre": "", "model": "", "strategy": "", "date": ""}
    limited = partial(Collection, notes=made, limit=MOST_TRANSLATIONS)
    folded = partial(limited, limit=MOST_TRANSLATIONS // 10)
    yield limited("sentences", "sentence", _sentences(selection), "sentence", native=("sentence",))
    records = _paragraphs(selection)
    yield folded("paragraphs", "paragraph", records, "paragraph", native=("paragraph",), title="Paragraphs")
    records = _translated_paragraphs(selection)
    yield folded("prose", "translation", records, "translation", title="Translated paragraphs")
    records = _rejections(selection)
    yield limited("rejections", "rejection", records, "reason", notes={"step": "step:", "model": ""})
    yield Collection("curves", "idiom", _curves(selection, summary), notes={"spans": "spans:"})
