"""Cognates side by side, and each idiom's variants and near-synonyms."""

from collections.abc import Iterator
from functools import cached_property

from idiomkit._plural import counted
from idiomkit.languages import LANGUAGES
from idiomkit.relations.pairs import Kind, RelationRecord, find_relations
from idiomkit.report.lists import Collection, Query, Record
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell

_COGNATES_SHOWN = 15
_TITLES: dict[Kind, str] = {"cognate": "Cognates", "variant": "Variants", "synonym": "Near-synonyms"}
_TERMS = {
    "Cognates": "Idioms of two languages that have the same characters, perhaps in another order.",
    "Variants": "Idioms that share a translation and differ by a character or by the order of their halves, "
    "or of which a dictionary refers to the other.",
    "Near-synonyms": "Other idioms of one language that share translations of two words or more in all.",
}
_DIVERGENCE = (
    "How far apart the two idioms' figurative translations are, by word vectors: 0 for the same, and about 1 "
    "for unrelated. Another wording of one meaning can score high too, so read both."
)


def _on_card(pair: RelationRecord, *, is_counted: bool) -> Record:
    """The pair as its first idiom's card has it."""
    return {
        "id": pair.id,
        "kind": pair.kind,
        "meaning": pair.meaning,
        "other_id": pair.other_id,
        "other_idiom": pair.other_idiom,
        "other_meaning": pair.other_meaning,
        "basis": pair.basis,
        "divergence": pair.divergence,
        "_heading": _TITLES[pair.kind],
        "_language": LANGUAGES[pair.other_language] if pair.kind == "cognate" else "",
        "_counted": is_counted,
    }


def _side_by_side(pair: RelationRecord) -> list[str]:
    query = Query("relations", {"id": pair.id, "other_id": pair.other_id}, field="divergence")
    return [
        f"{pair.idiom} ({LANGUAGES[pair.language]})",
        pair.meaning,
        f"{pair.other_idiom} ({LANGUAGES[pair.other_language]})",
        pair.other_meaning,
        cell(pair.divergence, query),
    ]


class Relations(Section):
    id, title = "relations", "Relations"

    @cached_property
    def _pairs(self) -> list[RelationRecord]:
        return find_relations(self.study.catalogue)

    def _of_kind(self, kind: Kind) -> list[RelationRecord]:
        return [pair for pair in self._pairs if pair.kind == kind]

    def headlines(self) -> Iterator[str]:
        if cognates := self._of_kind("cognate"):
            yield f"{counted(len(cognates), 'pair')} of idioms are cognates: two languages share them."

    def tables(self) -> Iterator[TextTable]:
        if not self._pairs:
            return
        rows = [
            [title, cell(len(self._of_kind(kind)), Query("relations", {"_counted": True}, {"kind": kind}))]
            for kind, title in _TITLES.items()
        ]
        yield TextTable("relations", "Related idioms", ["Relation", "Pairs"], rows, terms=_TERMS)
        if cognates := [pair for pair in self._of_kind("cognate") if pair.divergence is not None]:
            header = ["Idiom", "Its meaning", "Cognate", "The cognate's meaning", "Divergence"]
            rows = [*map(_side_by_side, cognates[:_COGNATES_SHOWN])]
            note = "The number of cognates above opens them all, in this order."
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
            layout="folded",
            title="Related idioms",
            limit=60_000,
        )
