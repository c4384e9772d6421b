"""The noise in what a model wrote, as in the paper's Tables 9 and 10, and the replies that were rejected."""

from collections import Counter
from dataclasses import dataclass

from idiomkit.dataset.llm_records import NO_IDIOM, NOT_A_SPAN, PARAGRAPHS, SENTENCES, Translation
from idiomkit.dataset.llm_store import holds_idiom
from idiomkit.dataset.names import language_of
from idiomkit.stats.contexts.selection import Selection


@dataclass
class Noise:
    """One language. A total counts what the model wrote, whether or not it was kept."""

    idioms: int = 0
    sentences: int = 0
    sentences_with_idiom: int = 0
    dropped_sentences: int = 0  # those that were not kept, for lack of the idiom
    paragraphs: int = 0
    paragraphs_with_idiom: int = 0
    paragraphs_with_sentence: int = 0
    translations: int = 0
    distinct_translations: int = 0
    spans: int = 0
    exact_spans: int = 0
    mended_spans: int = 0  # found in the translation once case and punctuation were ignored

    def add(self, row: Translation) -> None:
        self.translations += len(row.origins)
        self.distinct_translations += 1
        if row.span:
            self.spans += 1
            self.exact_spans += row.span.exact
            self.mended_spans += not row.span.exact


@dataclass(frozen=True)
class Rejected:
    language: str
    step: str
    reason: str
    count: int


def count_noise(selection: Selection, noise: dict[str, Noise]) -> list[Rejected]:
    """Add sentences, paragraphs and rejections to `noise`, and list the rejections by step and reason."""
    idioms = set()
    for idiom, sentence in selection.read(SENTENCES):
        counts = noise[idiom.language]
        counts.idioms += idiom.id not in idioms
        idioms.add(idiom.id)
        counts.sentences += 1
        counts.sentences_with_idiom += holds_idiom(sentence.text, idiom)
    for idiom, paragraph in selection.read(PARAGRAPHS):
        counts = noise[idiom.language]
        counts.paragraphs += 1
        counts.paragraphs_with_idiom += 1
        counts.paragraphs_with_sentence += paragraph.sentence in paragraph.text
    rejected: Counter[tuple[str, str, str]] = Counter()
    for row in selection.rejections():
        step, counts = row.step.partition(":")[0], noise[language_of(row.idiom)]
        rejected[language_of(row.idiom), step, row.reason] += 1
        dropped = row.attempt is None and row.reason == NO_IDIOM
        counts.sentences += dropped
        counts.dropped_sentences += dropped
        counts.paragraphs += step == "paragraphs" and row.reason == NO_IDIOM
        counts.spans += row.reason == NOT_A_SPAN
    return [Rejected(*key, count) for key, count in sorted(rejected.items())]
