"""What each column of a book's records is, by its name and its contents, as for the columns of a list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Literal

from idiomkit.formats.columns.content import Column
from idiomkit.formats.columns.names import read_name, role_of
from idiomkit.languages import source_language
from idiomkit.languages.glossary import literalness
from idiomkit.ocr.records.keys import CONVENTION, Key
from idiomkit.ocr.scripts import reads_as_english

Role = Literal[
    "headword",
    "reading",
    "gloss",
    "literal",
    "example",
    "example translation",
    "citation",
    "note",
    "see_also",
    "number",
]
RecordTexts = Mapping[Key, str]

REGULAR = 0.8  # the share of records in which a column is there, is English or differs, if it is so as a rule
ALL_BUT_ONE = 0.94  # the share that must have two lines alike, for them to be two fields and not senses
MORE_LITERAL = 0.12  # the share of an idiom's characters that a literal gloss renders beyond its meaning
SURELY_LITERAL = 0.5
LITERAL_ENOUGH = 0.35  # the meanings of idioms render fewer of their characters
PER_PLACE = 0.5  # what a column's claim to be the gloss loses for each that comes before it
CLOSE_CALL = 0.6  # between two such claims
NEIGHBOURING = 1.5  # the mean distance between two columns, in fields
_BY_KIND: dict[str, Role] = {
    "headword": "headword",
    "reading": "reading",
    "reference": "see_also",
    "example": "example",
    "translation": "example translation",
}
_BY_NAME: dict[str | None, Role] = {
    "literal": "literal",
    "citation": "citation",
    "source": "citation",
    "reading": "reading",
    "example": "example",
    "note": "note",
    "other": "note",
    "tags": "note",
    "frequency": "number",
}


def plain_role(key: Key) -> Role | None:
    """The role that a field's own label and script give it. None for English that may be a gloss."""
    if key.kind in _BY_KIND:
        return _BY_KIND[key.kind]
    if key.script == "none":
        return "number"
    if role := _BY_NAME.get(read_name(key.label).role):
        return role
    return "note" if key.script == "cjk" else None


@dataclass(frozen=True)
class Roles:
    by_key: dict[Key, Role]
    gloss: Key | None  # the first column of translations
    rival: str = ""  # the start of a field that might as well be the gloss

    def of(self, key: Key) -> Role | None:
        """A further line of a column has its role. None for a kind of field that the sample did not have."""
        for place in range(key.place, 0, -1):
            if role := self.by_key.get(key._replace(place=place)):
                return role
        if role_of(key.label) == "translation" and key.script == "latin" and not key.kind:
            return "gloss"
        return plain_role(key)


class _Table:
    """The records' English columns that no label or script has settled."""

    def __init__(self, records: Sequence[RecordTexts], forms: Sequence[str], language: str) -> None:
        self.forms, self.language = forms, language
        self.rows: dict[Key, set[int]] = defaultdict(set)
        self.ranks: dict[Key, list[int]] = defaultdict(list)  # how many such fields each comes after
        for row, texts in enumerate(records):
            for rank, key in enumerate(key for key in texts if plain_role(key) is None):
                self.rows[key].add(row)
                self.ranks[key].append(rank)
        self.columns = {
            key: Column(index, key.label, [texts.get(key, "") for texts in records])
            for index, key in enumerate(self.rows)
        }

    def coverage(self, *keys: Key) -> float:
        return len(set().union(*(self.rows[key] for key in keys))) / len(self.forms)

    def variety(self, key: Key) -> float:
        texts = self.columns[key].texts
        return len(set(texts)) / len(texts)

    def role_by_content(self, key: Key) -> Role | None:
        column = self.columns[key]
        kind = column.kind(self.forms, self.language, self.language)
        if kind == "reading" and not column.share(reads_as_english) > REGULAR:
            return "reading"
        if kind in ("date", "number", "row number"):
            return "number"
        if column.share(reads_as_english) <= 0.5 and column.name.role != "translation":
            return "citation" if key.kind == "name" else "note"
        return None

    def literalness(self, key: Key, rows: set[int]) -> float:
        characters = source_language(self.language).cognate_key
        return mean(
            literalness(characters(self.forms[row]), self.columns[key].every_cell[row]) for row in rows
        )

    def is_literal(self, key: Key, other: Key) -> bool:
        """True if a column that seldom comes without the other renders the characters far more closely."""
        is_quoted_beside_senses = key.mark == '"' and other.mark != '"' and self.variety(other) > REGULAR
        if is_quoted_beside_senses and self.literalness(key, self.rows[key]) > LITERAL_ENOUGH:
            return True
        both = self.rows[key] & self.rows[other]
        if len(both) < max(2, REGULAR * len(self.rows[key])) or key.place > 1 + (other.place == 1):
            return False
        if key.label and (key.kind or key.place > 1) and not key.mark:
            return False  # it is a further line of a labelled field
        look_alike = key._replace(place=other.place) == other
        if look_alike and len(both) < ALL_BUT_ONE * len(self.forms):
            return False  # they are senses, of which some records have one
        is_prose = self.columns[other].are_sentences > self.columns[key].are_sentences
        if self.claim(other) < self.claim(key) - 1 or (
            is_prose and self.literalness(key, both) < SURELY_LITERAL
        ):
            return False  # the other is a note, which renders no characters at all
        marked = MORE_LITERAL * (bool(key.mark) - bool(other.mark))
        return self.literalness(key, both) - self.literalness(other, both) + marked > MORE_LITERAL

    def claim(self, key: Key) -> float:
        """How much a column is like the translations: always there, never the same, and not prose."""
        column = self.columns[key]
        named = {"translation": 2.0, "idiom": 1.0, "explanation": 0.5}.get(role_of(key.label) or "", 0.0)
        prose = column.tell_events + column.are_sentences / 2 + (key.kind == "name")
        return 3 * self.coverage(key) + 2 * self.variety(key) + named - prose

    def earliness(self, key: Key) -> float:
        return -PER_PLACE * min(mean(self.ranks[key]), 3)


def _glosses(table: _Table, candidates: list[Key]) -> tuple[list[Key], Key | None]:
    """The columns of translations, and one that was nearly chosen instead."""
    claims = {key: table.claim(key) + table.earliness(key) for key in candidates}
    best, *others = sorted(candidates, key=lambda key: -claims[key])
    chosen, rival = [best], None
    for key in others:
        beside = table.rows[key] & set().union(*(table.rows[each] for each in chosen))
        is_named = role_of(key.label) == "translation" and not key.kind
        is_next_line = any(key[:2] == each[:2] and _are_alike(table, key, each) for each in chosen)
        takes_their_place = 2 * len(beside) < len(table.rows[key]) and key.kind != "name"
        if is_named or is_next_line or takes_their_place:
            chosen.append(key)
        elif rival is None and _is_rival(table, key, best, claims[best] - claims[key]):
            rival = key
    return chosen, rival


def _is_rival(table: _Table, key: Key, best: Key, behind: float) -> bool:
    """True for a neighbour with nearly as good a claim, or that may be the meaning beside a literal gloss."""
    is_neighbour = abs(mean(table.ranks[key]) - mean(table.ranks[best])) < NEIGHBOURING
    is_same_text = table.columns[key].share_beside(table.columns[best].every_cell, str.__eq__) > CONVENTION
    if not is_neighbour or is_same_text:
        return False
    is_each_its_own = table.coverage(key) > CONVENTION and table.variety(key) > REGULAR
    own, of_best = (table.literalness(each, table.rows[each]) for each in (key, best))
    is_best_literal = of_best > max(LITERAL_ENOUGH, own + MORE_LITERAL)
    return behind < CLOSE_CALL or (is_each_its_own and is_best_literal)


def _are_alike(table: _Table, key: Key, first: Key) -> bool:
    """True for the further lines of one field. The first has no shape or mark if it has the label."""
    if first.kind:
        return key[2:4] == first[2:4] and key.place > first.place
    own, other = table.columns[key], table.columns[first]
    is_marked_alike = key.mark in ("", "•", first.mark)
    return own.are_sentences == other.are_sentences and key.kind != "name" and is_marked_alike


def judge_roles(
    records: Sequence[RecordTexts], forms: Sequence[str], language: str, shown: Mapping[Key, Role | None]
) -> Roles:
    """`shown` says of some keys what a person typed their text as, or that it is at least no translation."""
    table = _Table(records, forms, language)
    roles = {
        key: role for key in table.columns if not shown.get(key) and (role := table.role_by_content(key))
    }
    candidates = [key for key in table.columns if key not in roles]
    for key in candidates:
        others = (other for other in candidates if other != key and table.coverage(other) > 0.5)
        if not shown.get(key) and any(table.is_literal(key, other) for other in others):
            roles[key] = "literal"
    candidates = [key for key in candidates if key not in roles]
    allowed = [key for key in candidates if shown.get(key, "gloss") == "gloss"]
    chosen, rival = _glosses(table, allowed) if allowed else ([], None)
    if typed := [key for key, role in shown.items() if role == "gloss"]:
        chosen, rival = [*typed, *(chosen if set(chosen) & set(typed) else ())], None
    roles |= {key: "citation" if key.kind == "name" else "note" for key in candidates}
    roles |= dict.fromkeys(chosen, "gloss")
    roles |= {key: role for key, role in shown.items() if role}
    return Roles(roles, next(iter(chosen), None), table.columns[rival].shown if rival else "")
