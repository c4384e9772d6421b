"""Learning a book's record from some of its pages, and turning its pages into entries."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean, mode
from typing import Self

from idiomkit.ocr.entries.blocks import MAX_ROWS
from idiomkit.ocr.entries.proofed import Pages, Parsed
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.records.entries import Assigned, block_of
from idiomkit.ocr.records.fields import (
    Field,
    PrintedParagraph,
    do_lines_hang,
    find_fields,
    is_full,
    paragraphs,
)
from idiomkit.ocr.records.headings import PrintedRecord, headword_in, learn_headings, records_at
from idiomkit.ocr.records.keys import Key, keyed_fields, learn_keys
from idiomkit.ocr.records.labels import Labels
from idiomkit.ocr.records.lines import TextLine
from idiomkit.ocr.records.ordering import LayoutGuess, Ordering
from idiomkit.ocr.records.roles import NEARLY_ALL, Role, judge_roles
from idiomkit.ocr.records.style import RecordStyle
from idiomkit.ocr.teaching.locating import Located, Typed, locate

RARE = 0.12  # the share of records under which a way of setting them is none of the book's

NumberedLines = Iterable[tuple[int, list[TextLine]]]  # by page


class RecordParser:
    """`typed` has the entries that a person gave for some pages of the sample, by their numbers."""

    name = "records"

    def __init__(
        self,
        sample: Sequence[tuple[int, Page]],
        language: str,
        overrides: Overrides,
        view: LayoutGuess,
        typed: Typed,
    ) -> None:
        self.language, self._overrides, self.view = language, overrides, view
        self._ordering = Ordering(sample, language, overrides, view)
        if typed:
            self._ordering.hold_to_usual_columns()
        lines = {number: self._ordering.lines(number, page) for number, page in sample}
        every_line = [line for own in lines.values() for line in own]
        self._labels = Labels([line.cell for line in every_line], language)
        self.hangs = not view.is_table and do_lines_hang(every_line, self._labels)

        found, fields = self._fields(every_line)
        self.located = locate(typed, fields)
        typed_heads = {each.head_field for each in self.located}
        if view.is_table and not all(map(_is_table_heading, typed_heads)):
            self._ordering.headword_column = mode(each.under for each in typed_heads)
            lines = {number: self._ordering.lines(number, page) for number, page in sample}
            self.located = locate(typed, self._fields([line for own in lines.values() for line in own])[1])
        self._headings = learn_headings(found, [] if view.is_table else fields, language, self.located)
        self.has_header = self._ordering.has_header
        self.heads_open_lines = bool(self._headings.look.get("opens paragraph"))
        self.sample = list(self._records(lines.items()))
        self._learn_fields([record for record in self.sample if record.head])

    def _learn_fields(self, records: Sequence[PrintedRecord]) -> None:
        self._keys = learn_keys(records, self.language, self._labels.headings)
        keyed = [self.keyed(record) for record in records]
        forms = [headword_in(record.head, self.language) for record in records if record.head]
        texts = [{key: each.text for key, each in own} for own in keyed]
        self._roles = judge_roles(texts, forms, self.language, _shown(keyed, self.located))
        self._recurring = Counter(text for own in texts for text in set(own.values()))
        assigned = [self._with_roles(own) for own in keyed]
        self._steps = Counter(step for own in assigned for step in _steps_to_gloss(own))
        roles = Counter(role for own in assigned for role in dict.fromkeys(role for role, _ in own) if role)
        self.shares = {role: count / len(records) for role, count in roles.items()}
        self.named_share = fmean([any(map(_is_named, own)) for own in assigned] or [0])
        set_apart = sum(any(map(_is_set_apart, pairwise(own))) for own in assigned)
        self.set_apart_share = set_apart / len(records) if set_apart > 1 else 0.0  # once is no convention
        gloss_first = sum(_opens_with_gloss(own) for own in assigned)
        self.has_gloss_above = bool(self._headings.leading) and gloss_first > NEARLY_ALL * len(assigned)
        self._assigned = assigned
        self._set_style(self._overrides)

    def _set_style(self, overrides: Overrides) -> None:
        self._style = RecordStyle(self._assigned, self.language, overrides, hangs=self.hangs)
        self.conventions = {
            "layout": "table" if self.view.is_table else "entries",
            "columns": str(self._ordering.columns),
            "fields": ",".join(role for role in self.shares if role != "number"),
            **self._style.conventions,
        }

    def restyled(self, overrides: Overrides) -> Self:
        """This parser, with other ways of dividing senses and keeping remarks."""
        other = copy.copy(self)
        other._set_style(overrides)
        return other

    def _fields(self, lines: Sequence[TextLine]) -> tuple[list[PrintedParagraph], list[Field]]:
        found = paragraphs(lines, self._labels, hangs=self.hangs)
        return found, find_fields(found, self._labels, self.language)

    def _divided(self, lines: Sequence[TextLine]) -> list[PrintedRecord]:
        found, fields = self._fields(lines)
        if not self.view.is_table:
            return list(self._headings.records(found, fields))
        starts: dict[int, Field | None] = {0: None}
        for number, paragraph in enumerate(found):
            if paragraph.first.starts_row or (
                paragraph.first.is_stray and not found[number - 1].first.is_stray
            ):
                starts[number] = None
        rows = records_at(found, fields, starts)
        return [row._replace(head=next(filter(_is_table_heading, row.fields), None)) for row in rows]

    def _records(self, pages: NumberedLines) -> Iterator[PrintedRecord]:
        """A page's last record waits for the next page, on which it may go on."""
        waiting: list[PrintedRecord] = []
        last = None
        for number, lines in pages:
            held = [line for record in waiting for paragraph in record.paragraphs for line in paragraph.lines]
            if last != number - 1 or len(held) > MAX_ROWS:
                yield from waiting
                held = []
            last, records = number, self._divided([*held, *lines])
            yield from records[:-1]
            waiting = records[-1:]
        yield from waiting

    def records(self, pages: Pages) -> Iterator[PrintedRecord]:
        return self._records((number, self._ordering.lines(number, page)) for number, page in pages)

    def keyed(self, record: PrintedRecord) -> list[tuple[Key, Field]]:
        return keyed_fields(record, self._keys)

    def role_of(self, key: Key) -> Role | None:
        return self._roles.of(key)

    def _with_roles(self, keyed: Sequence[tuple[Key, Field]]) -> Assigned:
        """A text that many records share, such as a book's title, is no further sense of one."""
        assigned: list[tuple[Role | None, Field]] = []
        for key, each in keyed:
            role = self._roles.of(key)
            is_further = role == "gloss" and any(earlier == "gloss" for earlier, _ in assigned)
            assigned.append(("note" if is_further and self._recurring[each.text] > 1 else role, each))
        return assigned

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        for record in self.records(pages):
            if record.head is None:
                yield Parsed(block_of(record.paragraphs, starts=False))
                continue
            assigned = self._with_roles(self.keyed(record))
            entry = self._style.entry(record.paragraphs, _with_a_gloss(assigned))
            entry.block.warnings += self._warnings(assigned)
            yield entry

    def _warnings(self, assigned: Assigned) -> Iterator[str]:
        if self._roles.rival:
            yield f"the translations might as well be in {self._roles.rival}; --teach settles that"
        glosses = [each for role, each in assigned if role == "gloss"]
        if not glosses:
            yield "the translation is not set as in the other entries"
        elif (
            self._style.has_a_sense_a_line
            and not self.hangs
            and any(glyph.char == "\n" for each in glosses for glyph in each.glyphs)
        ):
            yield "a line of the translation is full, so the next may be a sense of its own"
        if any(self._steps[step] < RARE * self._steps.total() for step in _steps_to_gloss(assigned)):
            yield "a part of the translation stands where those of other entries do not"
        if self.shares.get("literal", 0) > NEARLY_ALL and all(role != "literal" for role, _ in assigned):
            yield "the literal gloss was not found, and may have run into the translation"


def _steps_to_gloss(assigned: Assigned) -> set[tuple[Role | None, bool]]:
    """The role of the field before each run of translations, and whether that run is the record's first."""
    runs = [None, *(role for role, _ in groupby(role for role, _ in assigned))]
    before = [earlier for earlier, role in pairwise(runs) if role == "gloss"]
    return {(role, place == 0) for place, role in enumerate(before)}


def _opens_with_gloss(assigned: Assigned) -> bool:
    return next((role for role, _ in assigned if role in ("gloss", "headword")), None) == "gloss"


def _is_named(field: tuple[Role | None, Field]) -> bool:
    """True for a field with a label or a header. The rules for running entries know those of examples."""
    role, own = field
    return not (own.label or own.under or "1").isdigit() and role not in ("example", "example translation")


def _is_set_apart(pair: tuple[tuple[Role | None, Field], tuple[Role | None, Field]]) -> bool:
    """True for a detail on a line of its own, for which the line before had room."""
    (_, before), (role, own) = pair
    starts_line = own.opens_paragraph and not is_full(before.paragraph.lines[-1], own.paragraph.first)
    return starts_line and role in ("note", "literal", "citation")


def _with_a_gloss(assigned: Assigned) -> Assigned:
    """Where no field is set as the book's translations are, the first English without a label stands in."""
    if any(role == "gloss" for role, _ in assigned):
        return assigned
    spare = (each for role, each in assigned if role in (None, "note", "citation", "literal"))
    first = next((each for each in spare if each.script == "latin" and not (each.label or each.under)), None)
    return [("gloss" if each is first else role, each) for role, each in assigned]


def _is_table_heading(field: Field) -> bool:
    return field.script == "cjk" and field.paragraph.first.holds_headword


def _shown(records: Sequence[Sequence[tuple[Key, Field]]], located: Sequence[Located]) -> dict[Key, bool]:
    """For the English fields of the typed entries, whether most of them were typed as translations."""
    votes: dict[Key, list[bool]] = defaultdict(list)
    by_head = {each.head[0]: each for each in located}
    for keyed in records:
        heads = (glyph for key, each in keyed if key.kind == "headword" for glyph in each.glyphs)
        if entry := next((by_head[glyph] for glyph in heads if glyph in by_head), None):
            for key, each in keyed:
                letters = [glyph in entry.gloss for glyph in each.glyphs if glyph.char.isalpha()]
                if each.script == "latin":
                    votes[key].append(3 * sum(letters) > len(letters))
    return {key: 2 * sum(own) >= len(own) for key, own in votes.items()}
