"""How common the idioms are in each corpus that `poi` has counted, with its concordance."""

from collections.abc import Iterator
from functools import cached_property

from idiomkit._plural import counted
from idiomkit.report.lists import Collection, Query, Record, fields_of
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell, listed
from idiomkit.stats.petci.corpora import CorpusFinds, corpus_finds

_UNKNOWN = (
    "A sentence may hold two idioms, so the PoI of only some idioms needs every sentence that was found. "
    "To fill in a dash, run “idiomkit poi --examples N” with N above any idiom's count."
)
_TERMS = {
    "PoI %": "The percentage of a corpus's sentences that held at least one of the idioms when it was "
    "counted. The dataset keeps each idiom's count, and its first few sentences.",
    "Counted by": "What was taken for a sentence: a line of the file, a sentence of its paragraphs, or a "
    "subtitle.",
}


def _why_unknown(found: CorpusFinds) -> str:
    return found.corpus.recount_notice if found.corpus.needs_recount else _UNKNOWN


def _row(found: CorpusFinds) -> list[str]:
    name, sentences = found.corpus.name, found.sentences
    shows = "lines", {"corpus": name}
    idioms = Query("finds", {"corpus": name}, shows=shows)
    if found.with_idiom is None:
        stated = f"Some of {counted(sentences, 'sentence')} hold one of these idioms"
    else:
        stated = f"{found.with_idiom:,} of {counted(sentences, 'sentence')} ({found.poi:.2f}%) hold an idiom"
    query = Query("finds", {"corpus": name}, shows=shows, stated=stated)
    numbers = (cell(value, query) for value in (sentences, found.with_idiom, found.poi))
    return [name, *numbers, cell(len(found.finds), idioms), found.corpus.unit]


def _lines(found: CorpusFinds) -> Iterator[Record]:
    name = found.corpus.name
    for find in found.finds:
        count = counted(find.sentences, "sentence")
        kept = count if len(find.lines) == find.sentences else f"{len(find.lines):,} of {count}"
        shared = {"id": find.idiom.id, "corpus": name, "_heading": f"{name}: {kept}"}
        for usage in find.lines:
            own = fields_of(usage, "line", "sentence", "translation")
            yield {**shared, **own, "_marked": (usage.start, usage.end)}


class Corpora(Section):
    id, title = "corpora", "Corpora"

    @cached_property
    def _corpora(self) -> list[CorpusFinds]:
        return list(corpus_finds(self.study))

    def headlines(self) -> Iterator[str]:
        shares = [
            f"{each.poi:.2f}% of the {each.sentences:,} in {each.corpus.name}"
            for each in self._corpora
            if each.poi is not None
        ]
        if shares:
            yield f"Sentences that hold one of these idioms: {listed(shares)}."

    def tables(self) -> Iterator[TextTable]:
        header = ["Corpus", "Sentences", "With an idiom", "PoI %", "Idioms found", "Counted by"]
        rows = [*map(_row, self._corpora)]
        note = " ".join(dict.fromkeys(_why_unknown(each) for each in self._corpora if each.poi is None))
        yield TextTable("corpora", "Sentences with an idiom (PoI)", header, rows, note=note, terms=_TERMS)

    def collections(self) -> Iterator[Collection]:
        finds: Iterator[Record] = (
            {"id": find.idiom.id, "corpus": each.corpus.name, "sentences": find.sentences}
            for each in self._corpora
            for find in each.finds
        )
        yield Collection("finds", "idiom", finds, notes={"sentences": "sentences:"})
        yield Collection(
            "lines",
            "sentence",
            (line for each in self._corpora for line in _lines(each)),
            line="sentence",
            heading="_heading",
            notes={"translation": "", "corpus": "", "line": "line"},
            native=("sentence",),
            searched=("sentence", "translation"),
            title="In corpora",
            limit=30_000,
        )
