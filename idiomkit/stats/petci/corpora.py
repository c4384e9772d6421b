"""What `poi` stored of each corpus, narrowed to the idioms that are being studied."""

from collections.abc import Iterator
from typing import NamedTuple

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.corpus_records import CORPORA, COUNTS, Corpus, Usage, read_usages
from idiomkit.dataset.names import language_of
from idiomkit.stats.petci.measures import Figure
from idiomkit.stats.petci.summary import Study


class Find(NamedTuple):
    """One idiom in one corpus. `lines` are the few of its sentences that were kept."""

    idiom: Idiom
    sentences: int
    lines: list[Usage]


class CorpusFinds(NamedTuple):
    corpus: Corpus
    finds: list[Find]
    sentences: int  # in the study's language
    with_idiom: int | None  # None where the stored counts cannot tell

    @property
    def poi(self) -> float | None:
        return None if self.with_idiom is None else Figure(self.with_idiom, self.sentences).value


def _with_idiom(study: Study, corpus: Corpus, finds: list[Find], counted: int) -> int | None:
    """The sentences that hold one of `finds`, which may be only some of the idioms that were `counted`."""
    if corpus.needs_recount:
        return None
    if not study.scope.source or len(finds) == counted:
        return corpus.languages.get(study.language, 0) if corpus.languages else corpus.with_idiom
    if all(len(find.lines) == find.sentences for find in finds):
        return len({usage.line for find in finds for usage in find.lines})
    return None  # since a sentence may hold two idioms


def corpus_finds(study: Study) -> Iterator[CorpusFinds]:
    """Each corpus that has the study's language. With a source, each that holds one of its idioms."""
    for corpus in study.dataset.read(CORPORA):
        every = list(study.dataset.read(COUNTS, corpus=corpus.name))
        counts = [count for count in every if language_of(count.idiom) == study.language]
        finds: dict[str, Find] = {}
        for count in counts:
            if idiom := study.catalogue.get(count.idiom):  # two that were merged since are one
                earlier = finds[idiom.id].sentences if idiom.id in finds else 0
                finds[idiom.id] = Find(idiom, earlier + count.sentences, [])
        for usage in read_usages(study.dataset, corpus.name):
            if (idiom := study.catalogue.get(usage.idiom)) and idiom.id in finds:
                finds[idiom.id].lines.append(usage)
        found = sorted(finds.values(), key=lambda find: -find.sentences)
        has_language = study.language in corpus.written_in if corpus.written_in else not every
        if found or (has_language and not study.scope.source):
            sentences = corpus.written_in.get(study.language, corpus.sentences)
            counted = len({study.catalogue.identities.current(count.idiom) for count in counts})
            yield CorpusFinds(corpus, found, sentences, _with_idiom(study, corpus, found, counted))
