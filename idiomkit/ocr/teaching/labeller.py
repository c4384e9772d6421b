"""A CRF that learns from a person's examples which words of a book are headwords, and which translations.

It sees each word with its neighbours, its place, and the field that the record parser put it in. So it can
follow that parser where the examples agree with it, and overrule it where they do not.
"""

import copy
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Self

from idiomkit.ocr.entries.proofed import Pages, Parsed
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.records.entries import block_of
from idiomkit.ocr.records.fields import Field, PrintedParagraph
from idiomkit.ocr.records.parsing import RecordParser
from idiomkit.ocr.records.roles import Role
from idiomkit.ocr.records.style import RecordStyle
from idiomkit.ocr.scripts import CJK, shape
from idiomkit.ocr.teaching.crf import Crf, Labelled
from idiomkit.ocr.teaching.features import Features, Stretch, Token, stretches
from idiomkit.ocr.teaching.locating import Located

HEADWORD, GLOSS, OTHER = "headword", "gloss", "other"
SURE = 0.9  # the probability of a stretch's labels from which the labeller learns from them in turn
MOST_SELF_TAUGHT = 40  # stretches
ADJACENT = 4  # stretches; typed entries that are never further apart follow each other in the book
FOLDS = 5
_MARKS = re.compile(r"[(\"']*$")
_NUMBER_AND_MARKS = re.compile(rf"(?:\(?1[.)]\s|[①❶]\s?)?{_MARKS.pattern}")
_SECOND_NUMBER = re.compile(r"\s\(?2[.)]\s|[②❷]")

Part = tuple[Role | None, Field]
Tagged = tuple[Stretch, Sequence[str]]
Gathered = tuple[list[PrintedParagraph], list[Part]]  # an entry, or without a headword a stray passage


def _typed_labels(tokens: Sequence[Token], examples: Sequence[Located]) -> list[str]:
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


def _parts(tokens: Sequence[Token], labels: Sequence[str]) -> Iterator[Part]:
    """The fields, divided where the label changes. Other text keeps any lesser role it had."""
    for (field, label), run in groupby(
        zip(tokens, labels, strict=True), lambda pair: (pair[0].field, pair[1])
    ):
        own = [token for token, _ in run]
        part = field.part(own[0].start, own[-1].end)
        if label == GLOSS:  # with the marks that close it, which a typed text is not matched by
            closing = re.match(r"[.!?)\"']*", text_of(field.glyphs[own[-1].end :]))
            marks = _NUMBER_AND_MARKS if _SECOND_NUMBER.search(field.text) else _MARKS
            opening = marks.search(text_of(field.glyphs[: own[0].start]))
            assert closing and opening
            yield "gloss", field.part(opening.start(), own[-1].end + closing.end())
        elif label == HEADWORD and CJK in shape(part.text):
            yield "headword", part
        elif re.search(r"[^\W\d]", part.text):
            yield "note" if own[0].role in ("headword", "gloss", None) else own[0].role, part


def _with_one_gloss(parts: Sequence[Part]) -> list[Part]:
    """Neighbouring parts of the translation are one text, where only marks divide the book's senses."""
    joined: list[Part] = []
    for role, part in parts:
        if role == "gloss" and joined and joined[-1][0] == "gloss" and not part.label:
            start = joined[-1][1]
            joined[-1] = role, replace(start, glyphs=[*start.glyphs, Glyph("\n"), *part.glyphs])
        else:
            joined.append((role, part))
    return joined


class Labeller:
    name = "labeller"

    def __init__(self, parser: RecordParser, overrides: Overrides, checked: Collection[int] = ()) -> None:
        """On `checked` pages every entry was typed, so that all other text there is none."""
        self._parser, examples = parser, parser.located
        self._sample = [each for each in stretches(parser.sample, parser) if each.tokens]
        self._labels = [_typed_labels(each.tokens, examples) for each in self._sample]
        self._gloss_first = 2 * sum(each.is_gloss_first for each in examples) > len(examples)
        wanted = (
            token.text
            for each, labels in zip(self._sample, self._labels, strict=True)
            for token, label in zip(each.tokens, labels, strict=True)
            if label != OTHER
        )
        self._extract = Features(self._sample, set(wanted))
        self._features = [self._extract.of(each.tokens) for each in self._sample]
        self._taught = self._taught_stretches(checked)
        self._crf = Crf(self._taught.values())
        self._crf = Crf([*self._taught.values(), *self._self_taught()])
        self._held_out = self._labels_held_out()
        tagged = zip(self._sample, map(self._crf.labels, self._features), strict=True)
        self._records = [parts for _, parts in self._gathered(tagged) if _has(parts, "headword")]
        self._set_style(overrides)

    def _set_style(self, overrides: Overrides) -> None:
        """What it labels as a translation has no example in it."""
        overrides = replace(overrides, examples="none")
        self._style = RecordStyle(self._records, self._parser.language, overrides, hangs=self._parser.hangs)
        self.conventions = self._parser.conventions | {"senses": self._style.conventions["senses"]}

    def restyled(self, overrides: Overrides) -> Self:
        other = copy.copy(self)
        other._set_style(overrides)
        return other

    def _taught_stretches(self, checked: Collection[int]) -> dict[int, Labelled]:
        """Where translations come first, the first and the last have a part of an entry that is untyped."""
        typed = [number for number, labels in enumerate(self._labels) if set(labels) - {OTHER}]
        if typed and all(later - earlier <= ADJACENT for earlier, later in pairwise(typed)):
            typed = list(range(typed[0], typed[-1] + 1))
        taught: dict[int, Labelled] = {}
        for number, (stretch, labels) in enumerate(zip(self._sample, self._labels, strict=True)):
            is_checked = all(token.page in checked for token in stretch.tokens)
            if number not in typed and not (is_checked and typed and typed[0] < number < typed[-1]):
                continue
            start, end = 0, len(labels)
            if self._gloss_first and HEADWORD not in labels and number - 1 not in typed:
                start = min(_second_field(stretch.tokens), labels.index(GLOSS) if GLOSS in labels else 0)
            if self._gloss_first and GLOSS not in labels and number + 1 not in typed:
                end = _second_field(stretch.tokens)
            taught[number] = self._features[number][start:end], labels[start:end]
        return taught

    def _self_taught(self) -> list[Labelled]:
        sure: list[Labelled] = []
        for number, features in enumerate(self._features):
            if number not in self._taught and len(sure) < MOST_SELF_TAUGHT:
                labels = self._crf.labels(features)
                if {HEADWORD, GLOSS} <= set(labels) and self._crf.probability(features, labels) > SURE:
                    sure.append((features, labels))
        return sure

    def _labels_held_out(self) -> list[Tagged]:
        numbers = list(self._taught)
        folds = min(FOLDS, len(numbers))
        labels: dict[int, list[str]] = {}
        for fold in range(folds if folds > 1 else 0):
            left_out = numbers[fold::folds]
            crf = Crf(labelled for number, labelled in self._taught.items() if number not in left_out)
            labels |= {number: crf.labels(self._features[number]) for number in left_out}
        return [(self._sample[number], labels[number]) for number in sorted(labels)]

    def held_out(self) -> list[Parsed]:
        """The taught entries as they are read when each was not learnt from, which is how others will be."""
        return [self._entry(*each) for each in self._gathered(self._held_out)]

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        found = stretches(self._parser.records(pages), self._parser)
        tagged = ((each, self._crf.labels(self._extract.of(each.tokens))) for each in found)
        return (self._entry(*each) for each in self._gathered(tagged))

    def _gathered(self, tagged: Iterable[Tagged]) -> Iterator[Gathered]:
        """The parts of each entry, with their paragraphs and any that have only a label or a mark."""
        paragraphs: list[PrintedParagraph] = []
        entry: list[Part] = []
        for stretch, labels in tagged:
            parts = list(_parts(stretch.tokens, labels))
            if paragraphs and _stands_apart(stretch.paragraphs[0], paragraphs[-1]):
                yield paragraphs, entry
                paragraphs, entry = [], []
            for paragraph in stretch.paragraphs:
                own = [part for part in parts if part[1].paragraph is paragraph]
                for role, part in own:
                    if self._starts_another(entry, role, part):
                        yield paragraphs, entry
                        paragraphs, entry = [], []
                    if paragraph not in paragraphs[-1:]:
                        paragraphs.append(paragraph)
                    if role == "headword" and entry and entry[-1][0] == "headword":
                        entry[-1] = role, replace(entry[-1][1], glyphs=entry[-1][1].glyphs + part.glyphs)
                    else:
                        entry.append((role, part))
                if not own:
                    paragraphs.append(paragraph)
        if paragraphs:
            yield paragraphs, entry

    def _starts_another(self, entry: Sequence[Part], role: Role | None, part: Field) -> bool:
        if not entry:
            return False
        last_role, last = entry[-1]
        if not _has(entry, "headword"):
            opening = "gloss" if self._gloss_first else "headword"
            return role == opening and not _has(entry, opening) and last.paragraph is not part.paragraph
        if role == "headword":
            return last_role != "headword" or part.paragraph is not last.paragraph
        return role == "gloss" and self._gloss_first

    def _entry(self, paragraphs: Sequence[PrintedParagraph], parts: Sequence[Part]) -> Parsed:
        if not _has(parts, "headword"):
            return Parsed(block_of(paragraphs, starts=False))
        if not self._style.has_a_sense_a_line:
            parts = _with_one_gloss(parts)
        return self._style.entry(paragraphs, parts)


def _has(parts: Sequence[Part], role: Role) -> bool:
    return any(own == role for own, _ in parts)


def _second_field(tokens: Sequence[Token]) -> int:
    return next((at for at, token in enumerate(tokens) if token.field is not tokens[0].field), len(tokens))


def _stands_apart(paragraph: PrintedParagraph, before: PrintedParagraph) -> bool:
    is_near = paragraph.first.cell.page - before.lines[-1].cell.page in (0, 1)
    return not is_near or paragraph.first.is_stray != before.first.is_stray
