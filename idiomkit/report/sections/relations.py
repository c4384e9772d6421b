"""Cognates side by side, and each idiom's variants and near-synonyms."""

from collections.abc import Iterator
from functools import cached_property

from idiomkit._plural import counted
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.languages import LANGUAGES
from idiomkit.relations.pairs import Kind, RelationRecord, find_relations
from idiomkit.report.lists import Collection, Query, Record, fields_of
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell

_COGNATES_SHOWN = 15
_TITLES: dict[Kind, str] = {"cognate": "Cognates", "variant": "Variants", "synonym": "Near-synonyms"}
_TERMS = {
    "Cognates": "Idioms of two languages that have the same characters, perhaps in another order.",
    "Variants": "Idioms that agree in meaning and differ by a character, by the order of their halves or "
    "only in spelling, or of which a dictionary refers to the other.",
    "Near-synonyms": "Other idioms of one language that share translations of two words or more in all.",
}
_DIVERGENCE = (
    "How far apart a model finds the two meanings, from 0 for the same to 1 for unrelated. "
    "It goes by the dictionaries' words, so read both."
)


def _on_card(pair: RelationRecord, *, is_counted: bool) -> Record:
    """The pair as its first idiom's card has it."""
    return {
        **fields_of(pair, "id", "kind", "meaning", "other_id", "other_idiom", "other_meaning"),
        **fields_of(pair, "basis", "divergence"),
        "_heading": _TITLES[pair.kind],
        "_language": LANGUAGES[pair.other_language] if pair.kind == "cognate" else "",
        "_languages": (pair.language, pair.other_language),
        "_counted": is_counted,
    }


def _side_by_side(pair: RelationRecord) -> list[str]:
    query = Query("relations", {"id": pair.id, "other_id": pair.other_id}, field="divergence")
    one = f"{pair.idiom} ({LANGUAGES[pair.language]})"
    other = f"{pair.other_idiom} ({LANGUAGES[pair.other_language]})"
    return [one, pair.meaning, other, pair.other_meaning, cell(pair.divergence, query)]


class Relations(Section):
    id, title = "relations", "Relations"
    spans_languages = True

    @cached_property
    def _pairs(self) -> list[RelationRecord]:
        return find_relations(self.study.dataset, self.study.all_languages)

    def _of_kind(self, kind: Kind) -> list[RelationRecord]:
        return [pair for pair in self._pairs if pair.kind == kind]

    def _count(self, kind: Kind, language: str) -> str:
        """A pair of cognates counts for both of its languages."""
        count = sum(language in (pair.language, pair.other_language) for pair in self._of_kind(kind))
        return cell(count, Query("relations", {"_counted": True, "_languages": language}, {"kind": kind}))

    def _most_divergent(self) -> list[RelationRecord]:
        """Of several spellings and orders of the same characters, the pair that agrees best stands."""
        distinct: dict[tuple[frozenset[str], frozenset[str]], RelationRecord] = {}
        for pair in self._of_kind("cognate"):
            characters = frozenset(cognate_key(self.study.all_languages.idioms[pair.id]))
            if pair.divergence is not None:
                distinct[characters, frozenset([pair.language, pair.other_language])] = pair
        return sorted(distinct.values(), key=lambda pair: -(pair.divergence or 0))[:_COGNATES_SHOWN]

    @property
    def signature(self) -> str:
        return self.study.signature_of(self.study.all_languages)

    def headlines(self) -> Iterator[str]:
        if cognates := self._of_kind("cognate"):
            yield f"{counted(len(cognates), 'pair')} of idioms are cognates: two languages share them."

    def tables(self) -> Iterator[TextTable]:
        if not self._pairs:
            return
        languages = self.study.languages
        rows = [[title, *(self._count(kind, code) for code in languages)] for kind, title in _TITLES.items()]
        columns = [f"{LANGUAGES[code]} pairs" for code in languages] if languages[1:] else ["Pairs"]
        yield TextTable("relations", "Related idioms", ["Relation", *columns], rows, terms=_TERMS)
        header = ["Idiom", "Its meaning", "Cognate", "The cognate's meaning", "Divergence"]
        rows = [*map(_side_by_side, self._most_divergent())]
        note = "For all of them, select the number of cognates in the table above."
        title = "The cognates whose meanings diverge most"
        yield TextTable("cognates", title, header, rows, 4, note, {"Divergence": _DIVERGENCE})

    def _records(self) -> Iterator[Record]:
        for pair in self._pairs:
            yield _on_card(pair, is_counted=True)
            yield _on_card(pair.reversed(), is_counted=False)

    def collections(self) -> Iterator[Collection]:
        yield Collection(
            "relations",
            "pair",
            self._records(),
            line="other_idiom",
            link="other_id",
            heading="_heading",
            notes={"_language": "", "other_meaning": "", "basis": "", "divergence": "divergence:"},
            title="Related idioms",
            limit=60_000,
        )
