"""Unigram saturation: how many different words an idiom's spans have used, span after span."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from idiomkit.dataset.llm_records import ENGLISH, Translation
from idiomkit.languages.english import STOP_WORDS, tokenise


@dataclass(frozen=True)
class Curve:
    idiom: str
    counts: list[int]  # distinct unigrams after each span

    @property
    def rising(self) -> bool:
        """True if the last tenth of the spans brought a new word."""
        return len(self.counts) > 1 and self.counts[-1] > self.counts[-1 - max(1, len(self.counts) // 10)]


def unigrams(span: str, target: str = ENGLISH) -> set[str]:
    """Lower-cased tokens. Only English has a stop list."""
    tokens = set(tokenise(span.lower().replace("’", "'")))
    return tokens - STOP_WORDS if target == ENGLISH else tokens


def sentence_places(rows: Iterable[Translation]) -> dict[str, int]:
    return {text: place for place, text in enumerate(dict.fromkeys(row.sentence for row in rows))}


def saturation_curve(idiom: str, translations: Sequence[Translation]) -> Curve:
    """One idiom's curve in one target language, by sentence and then by strategy. Engines are left out."""
    sentences = sentence_places(translations)
    spans = sorted(
        (sentences[row.sentence], origin.order, row.span.text, row.target)
        for row in translations
        for origin in row.origins
        if row.span and not origin.is_engine
    )
    seen: set[str] = set()
    counts = []
    for _, _, span, target in spans:
        seen |= unigrams(span, target)
        counts.append(len(seen))
    return Curve(idiom, counts)


def mean_curve(curves: Iterable[Curve]) -> list[float]:
    """The mean count after each span, over the idioms that have at least the median number of spans."""
    ordered = sorted((curve.counts for curve in curves), key=len)
    length = len(ordered[len(ordered) // 2]) if ordered else 0
    long_enough = [counts for counts in ordered if len(counts) >= length]
    return [sum(counts[place] for counts in long_enough) / len(long_enough) for place in range(length)]
