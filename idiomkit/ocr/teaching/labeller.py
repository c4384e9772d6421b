"""A CRF that learns from a person's examples which words of a book are headwords, and which translations.

It sees each word with its neighbours, its place, and the field that the record parser put it in. So it can
follow that parser where the examples agree with it, and overrule it where they do not.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import pycrfsuite

from idiomkit.ocr.entries.proofed import Pages, Parsed
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.records.entries import block_of
from idiomkit.ocr.records.fields import SPACED, Field
from idiomkit.ocr.records.headings import Record
from idiomkit.ocr.records.keys import Key
from idiomkit.ocr.records.parsing import RecordParser
from idiomkit.ocr.records.roles import Role
from idiomkit.ocr.scripts import CJK, LATIN_WORD, englishness, is_idiom, shape
from idiomkit.ocr.teaching.locating import Located

HEADWORD, GLOSS, OTHER = "headword", "gloss", "other"
_TRAINING = {"c1": 0.02, "c2": 0.1, "max_iterations": 60}
SURE = 0.9  # the probability of a record's labels from which the labeller learns from them in turn
MOST_SELF_TAUGHT = 40  # records
ADJACENT = 4  # records; typed entries that are never further apart follow each other in the book
FOLDS = 5
_TOKEN = re.compile(rf"{CJK}+|{LATIN_WORD.pattern}|\d+|\S")

Labelled = tuple[list[dict[str, float]], list[str]]  # a record's features and labels, by token
Part = tuple[Role | None, Field]


class _Token(NamedTuple):
    field: Field
    key: Key | None
    role: Role | None  # of its field, by the record parser
    start: int
    end: int

    @property
    def glyphs(self) -> list[Glyph]:
        return self.field.glyphs[self.start : self.end]


def _tokens(record: Record, parser: RecordParser) -> list[_Token]:
    fields: list[tuple[Key | None, Role | None, Field]] = [(None, None, each) for each in record.fields]
    if record.head:
        fields = [(key, parser.role_of(key), each) for key, each in parser.keyed(record)]
    return [
        _Token(each, key, role, *match.span())
        for key, role, each in fields
        for match in _TOKEN.finditer(shape(text_of(each.glyphs)))
    ]


def _latin_class(word: str) -> str:
    score = englishness(word)
    if score > 0.3:
        return "english"
    return "short" if score > 0 else "foreign"


def _word_class(text: str) -> str:
    if CJK in shape(text):
        if is_idiom(text):
            return "idiom"
        return "long cjk" if len(text) > 4 else "cjk"
    if not text[0].isalpha():
        return "number" if text[0].isnumeric() else text
    kind = _latin_class(text)
    return kind.capitalize() if text[0].isupper() else kind


def _features(tokens: Sequence[_Token]) -> list[dict[str, float]]:
    texts = [text_of(token.glyphs) for token in tokens]
    classes = ["start", "start", *map(_word_class, texts), "end", "end"]
    found, last_mark, depth = [], "", 0
    for place, (token, text) in enumerate(zip(tokens, texts, strict=True)):
        first, own = token.glyphs[0], classes[place + 2]
        last_mark = last_mark if token.start else ""
        depth = max(0, (depth if token.start else 0) + (text in "([") - (text in ")]"))
        names = [
            f"class {own}",
            f"script {token.field.script}",
            f"key {token.key}",
            f"role {token.role}",
            f"role {token.role} {own.lower()}",
            f"label {token.field.label or token.field.under}",
            f"after mark {last_mark} {token.role}",
            f"italic {first.italic}",
            f"in brackets {depth > 0} {token.role}",
            f"opens field {not token.start} {token.field.opens_paragraph} {token.field.script}",
            *(f"{step} {classes[place + 2 + step]}" for step in (-2, -1, 1, 2)),
            f"pair {classes[place + 1]} {own}",
            f"word {text.lower()}",
        ]
        if first is first.cell.glyphs[0]:
            line = token.field.paragraph.first
            names.append(
                f"opens line {round(first.cell.indent / 2)} {line.drop > SPACED} {token.field.script}"
            )
        found.append(dict.fromkeys(names, 1.0))
        last_mark = last_mark if text[0].isalnum() or text in ",'-()" else text
    return found


def _typed_labels(tokens: Sequence[_Token], examples: Sequence[Located]) -> list[str]:
    heads = {glyph for each in examples for glyph in each.head}
    glosses = {glyph for each in examples for glyph in each.gloss}
    labels = []
    for token in tokens:
        if heads.intersection(token.glyphs):
            labels.append(HEADWORD)
        elif glosses.intersection(token.glyphs):
            labels.append(GLOSS)
        else:
            labels.append(OTHER)
    return labels


def _train(records: Iterable[Labelled]) -> bytes:
    trainer = pycrfsuite.Trainer(params=_TRAINING, verbose=False)
    for features, labels in records:
        trainer.append(features, labels)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(model := str(Path(folder) / "model"))
        return Path(model).read_bytes()


def _parts(tokens: Sequence[_Token], labels: Sequence[str]) -> Iterator[Part]:
    """The record's fields, divided where the label changes. Other text keeps any lesser role it had."""
    for (field, label), run in groupby(
        zip(tokens, labels, strict=True), lambda pair: (pair[0].field, pair[1])
    ):
        own = [token for token, _ in run]
        part = field.part(own[0].start, own[-1].end)
        if label == GLOSS:  # with the marks that close it, which a typed text is not matched by
            closing = re.match(r"[.!?)\"']*", text_of(field.glyphs[own[-1].end :]))
            opening = re.search(r"[(\"']*$", text_of(field.glyphs[: own[0].start]))
            assert closing and opening
            yield "gloss", field.part(opening.start(), own[-1].end + closing.end())
        elif label == HEADWORD and CJK in shape(part.text):
            yield "headword", part
        elif re.search(r"[^\W\d]", part.text):
            yield "note" if own[0].role in ("headword", "gloss", None) else own[0].role, part


class Labeller:
    name = "labeller"

    def __init__(self, parser: RecordParser, checked_pages: Iterable[int] = ()) -> None:
        """On `checked_pages` every entry was typed, so that all other text there is none."""
        self._parser, self._examples = parser, parser.located
        self.conventions = parser.conventions
        self._tokens = [_tokens(record, parser) for record in parser.sample]
        self._features = [_features(tokens) for tokens in self._tokens]
        self._labels = [_typed_labels(tokens, self._examples) for tokens in self._tokens]
        self._taught = self._taught_records(set(checked_pages))
        places = {
            glyph: (number, place)
            for number, own in enumerate(self._tokens)
            for place, token in enumerate(own)
            for glyph in token.glyphs
        }
        first = sum(
            places.get(each.senses[0][0], (0, 0)) < places.get(each.head[0], (0, 0))
            for each in self._examples
        )
        self._gloss_first = 2 * first > len(self._examples)
        self._tagger = pycrfsuite.Tagger()
        self._learn(self._taught)
        self._learn(self._taught, self._self_taught())

    def _taught_records(self, checked_pages: set[int]) -> list[int]:
        typed = [number for number, labels in enumerate(self._labels) if set(labels) - {OTHER}]
        if typed and all(later - earlier <= ADJACENT for earlier, later in pairwise(typed)):
            typed = list(range(typed[0], typed[-1] + 1))
        pages = (record.paragraphs[0].first.cell.page for record in self._parser.sample)
        checked = (number for number, page in enumerate(pages) if page in checked_pages)
        return [number for number in sorted({*typed, *checked}) if self._tokens[number]]

    def _learn(self, taught: Iterable[int], more: Iterable[Labelled] = ()) -> None:
        self._model = _train([*((self._features[each], self._labels[each]) for each in taught), *more])
        self._tagger.open_inmemory(self._model)

    def _self_taught(self) -> list[Labelled]:
        sure = []
        for number, features in enumerate(self._features):
            if features and number not in self._taught:
                labels = self._tagger.tag(features)
                if {HEADWORD, GLOSS} <= set(labels) and self._tagger.probability(labels) > SURE:
                    sure.append((features, labels))
        return sure[:MOST_SELF_TAUGHT]

    def held_out(self) -> list[Parsed]:
        """The taught entries as they are read when each was not learnt from, which is how others will be."""
        model, folds = self._model, min(FOLDS, len(self._taught))
        labels: dict[int, list[str]] = {}
        for fold in range(folds if folds > 1 else 0):
            left_out = self._taught[fold::folds]
            self._learn(each for each in self._taught if each not in left_out)
            labels |= {each: self._tagger.tag(self._features[each]) for each in left_out}
        self._model = model
        self._tagger.open_inmemory(model)
        return list(
            self._entries(
                (self._parser.sample[each], self._tokens[each], labels[each]) for each in sorted(labels)
            )
        )

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        tokenised = ((record, _tokens(record, self._parser)) for record in self._parser.records(pages))
        return self._entries(
            (record, tokens, self._tagger.tag(_features(tokens))) for record, tokens in tokenised
        )

    def _entries(self, records: Iterable[tuple[Record, list[_Token], list[str]]]) -> Iterator[Parsed]:
        """A record with no headword belongs to the entry before it, unless it is far off or empty."""
        entry: list[Part] = []
        for record, tokens, labels in records:
            parts = list(_parts(tokens, labels))
            roles = {role for role, _ in parts}
            if entry and (not parts or not self._goes_on(entry, parts[0][1], roles)):
                yield self._entry(entry)
                entry = []
            if not parts:
                yield Parsed(block_of(record.paragraphs, starts=False))
            for role, part in parts:
                if self._starts_another(entry, role, part):
                    yield self._entry(entry)
                    entry = []
                if role == "headword" and entry and entry[-1][0] == "headword":
                    entry[-1] = role, replace(entry[-1][1], glyphs=entry[-1][1].glyphs + part.glyphs)
                else:
                    entry.append((role, part))
        if entry:
            yield self._entry(entry)

    def _goes_on(self, entry: Sequence[Part], first: Field, roles: set[Role | None]) -> bool:
        had = {role for role, _ in entry}
        is_near = first.glyphs[0].cell.page - entry[-1][1].glyphs[0].cell.page in (0, 1)
        if self._gloss_first and "headword" not in had:
            return is_near and "gloss" in had and "gloss" not in roles
        is_stray = first.paragraph.first.is_stray or (self._gloss_first and "gloss" in roles)
        return is_near and "headword" not in roles and not is_stray

    def _starts_another(self, entry: Sequence[Part], role: Role | None, part: Field) -> bool:
        had = [own for own, _ in entry]
        if "headword" not in had:
            return False
        if role == "headword":
            return had[-1] != "headword" or part.paragraph is not entry[-1][1].paragraph
        return role == "gloss" and self._gloss_first and "gloss" in had[: had.index("headword")]

    def _entry(self, parts: Sequence[Part]) -> Parsed:
        paragraphs = list(dict.fromkeys(part.paragraph for _, part in parts))
        if all(role != "headword" for role, _ in parts):
            return Parsed(block_of(paragraphs, starts=False))
        return self._parser.entry(paragraphs, parts)
