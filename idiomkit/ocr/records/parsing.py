"""Learning a book's record from some of its pages, and turning its pages into entries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import fmean, mode
from typing import NamedTuple

from idiomkit.ocr.entries.asides import REFERENCES, find_aside
from idiomkit.ocr.entries.entry import MAX_ROWS, Parsed
from idiomkit.ocr.layout.book import BookLayout, Flow, Pages, Sample, Spread
from idiomkit.ocr.layout.first_rows import mark_starts
from idiomkit.ocr.layout.glyphs import Glyph
from idiomkit.ocr.layout.rows import PrintedRow, is_full
from idiomkit.ocr.layout.starts import learn_starts
from idiomkit.ocr.layout.tables import continued
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.records.entries import Assigned, RecordStyle, block_of
from idiomkit.ocr.records.fields import Field, PrintedParagraph, do_lines_hang, find_fields, paragraphs
from idiomkit.ocr.records.headings import PrintedRecord, learn_headings, records_at
from idiomkit.ocr.records.keys import CONVENTION, Key, KeyStyle, keyed_fields, learn_keys
from idiomkit.ocr.records.labels import Labels
from idiomkit.ocr.records.looks import headword_in
from idiomkit.ocr.records.roles import REGULAR, Role, judge_roles
from idiomkit.ocr.scripts import letters, reads_as_english
from idiomkit.ocr.teaching.locating import Located, Typed, locate

RARE = 0.12  # the share of records under which a way of setting them is none of the book's

Votes = dict[Key, list[Role | None]]  # what a person typed each field as; None for untyped English
NumberedLines = Iterable[tuple[int, list[PrintedRow]]]  # by page


class Teaching(NamedTuple):
    """What a parser is told of a book's fields, in place of inferring it."""

    typed: Typed  # a person's entries, by the numbers of their pages in the sample
    shows_headwords: bool  # they decide what a headword looks like too
    gloss: Key | None  # the field that holds the translations


class RecordParser:
    def __init__(
        self, sample: Sample, language: str, overrides: Overrides, likely_columns: int, teaching: Teaching
    ) -> None:
        self.language, self._is_table = language, overrides.layout == "table"
        flow: Flow = "cells" if self._is_table else "lines"
        self._layout = BookLayout(sample, language, overrides, flow, likely_columns)
        spreads = list(map(self._layout.spread, sample))
        columns = [column for each in spreads for column in each.columns]
        self._starts = None if self._is_table else learn_starts(columns, language)
        lines = {each.number: self._rows(each) for each in spreads}
        every_line = [line for own in lines.values() for line in own]
        self._labels = Labels([line.cell for line in every_line], language)
        self.hangs = not self._is_table and do_lines_hang(every_line, self._labels)

        found, fields = self._fields(every_line)
        self.located = locate(teaching.typed, fields)
        typed_heads = {each.head_field for each in self.located}
        if self._is_table and not all(map(_is_table_heading, typed_heads)):
            self._layout.headword_column = mode(each.under for each in typed_heads)
            lines = {page.number: self._rows(self._layout.spread(page)) for page in sample}
            self.located = locate(
                teaching.typed, self._fields([line for own in lines.values() for line in own])[1]
            )
        shown = self.located if teaching.shows_headwords else []
        self._headings = learn_headings(found, [] if self._is_table else fields, language, shown)
        self.has_header = self._layout.has_header
        self.heads_open_lines = bool(self._headings.look.common.get("opens paragraph"))
        self._sample = list(self._records(lines.items()))
        self._learn_fields([record for record in self._sample if record.head], overrides, teaching.gloss)

    def _rows(self, spread: Spread) -> list[PrintedRow]:
        if self._starts:
            for column in spread.columns:
                mark_starts(column, self._starts, None)
        rows = spread.rows
        for row in rows:
            row.cell.body_indent = row.cell.indent  # fields have indents of their own
        return rows

    def _learn_fields(
        self, records: Sequence[PrintedRecord], overrides: Overrides, gloss: Key | None
    ) -> None:
        self._keys = learn_keys(records, self.language, self._labels.headings)
        if self.located:
            either_way = self._keys, replace(self._keys, counts_from_end=True)
            self._keys = min(either_way, key=lambda keys: _dissent(_votes(records, keys, self.located)))
        keyed = [keyed_fields(record, self._keys) for record in records]
        forms = [headword_in(record.head, self.language) for record in records if record.head]
        texts = [{key: each.text for key, each in own} for own in keyed]
        shown = {key: _majority(own) for key, own in _votes(records, self._keys, self.located).items()}
        if gloss:
            shown[gloss] = "gloss"
        self._roles = judge_roles(texts, forms, self.language, shown)
        self.gloss, self.has_rival = self._roles.gloss, bool(self._roles.rival)
        recurring = Counter(key for own in keyed for key, each in own if reads_as_english(each.text))
        self.other_english = [
            key
            for key, count in recurring.items()
            if count > CONVENTION * len(keyed) and self._roles.of(key) != "gloss"
        ]
        typed_notes = " ".join(each.typed.note for each in self.located)
        self._bare_notes = {
            key for key, role in shown.items() if role == "note" and key.label not in typed_notes
        }
        self._recurring = Counter(text for own in texts for text in set(own.values()))
        assigned = [self._with_roles(own) for own in keyed]
        self._measure(assigned)
        self._style = RecordStyle(assigned, self.language, overrides)
        self.conventions = {
            "layout": "table" if self._is_table else "entries",
            "columns": str(self._layout.columns),
            "fields": ",".join(role for role in self.shares if role != "number"),
            **self._style.conventions,
        }

    def _measure(self, assigned: Sequence[Assigned]) -> None:
        """What the sample's records are like, by which this reading is compared with others."""
        self._steps = Counter(step for own in assigned for step in _steps_to_gloss(own))
        roles = Counter(role for own in assigned for role in dict.fromkeys(role for role, _ in own) if role)
        self.shares = {role: count / len(assigned) for role, count in roles.items()}
        self.named_share = fmean([any(map(_is_named, own)) for own in assigned] or [0])
        set_apart = sum(any(map(_is_set_apart, pairwise(own))) for own in assigned)
        self.set_apart_share = set_apart / len(assigned) if set_apart > 1 else 0.0  # once is no convention
        gloss_first = sum(_opens_with_gloss(own) for own in assigned)
        self.has_gloss_above = bool(self._headings.leading) and gloss_first > REGULAR * len(assigned)

    def _fields(self, lines: Sequence[PrintedRow]) -> tuple[list[PrintedParagraph], list[Field]]:
        found = paragraphs(lines, self._labels, hangs=self.hangs)
        return found, find_fields(found, self._labels, self.language)

    def _divided(self, lines: Sequence[PrintedRow]) -> list[PrintedRecord]:
        found, fields = self._fields(lines)
        if not self._is_table:
            return list(map(_with_reference_apart, self._headings.records(found, fields)))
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
            last, records = number, self._divided(continued(held, lines))
            yield from records[:-1]
            waiting = records[-1:]
        yield from waiting

    def _with_roles(self, keyed: Sequence[tuple[Key, Field]]) -> Assigned:
        """A text that many records share, such as a book's title, is no further sense of one."""
        assigned: list[tuple[Role | None, Field]] = []
        for key, each in keyed:
            role = self._roles.of(key)
            is_further = role == "gloss" and any(earlier == "gloss" for earlier, _ in assigned)
            own = replace(each, label="", under="") if key in self._bare_notes else each
            assigned.append(("note" if is_further and self._recurring[each.text] > 1 else role, own))
        return assigned

    def sample_entries(self) -> list[Parsed]:
        return list(map(self._entry, self._sample))

    def parse(self, pages: Pages) -> Iterator[Parsed]:
        spreads = map(self._layout.spread, pages)
        return map(self._entry, self._records((each.number, self._rows(each)) for each in spreads))

    def _entry(self, record: PrintedRecord) -> Parsed:
        if record.head is None:
            return Parsed(block_of(record.paragraphs, starts=False))
        assigned = self._with_roles(keyed_fields(record, self._keys))
        entry = self._style.entry(record.paragraphs, _with_a_gloss(assigned))
        if entry.senses or not entry.see_also:
            entry.block.warnings += self._warnings(assigned, entry)
        return entry

    def _warnings(self, assigned: Assigned, entry: Parsed) -> Iterator[str]:
        if self._roles.rival:
            yield f"the translations might as well be in {self._roles.rival}; --teach settles that"
        glosses = [each for role, each in assigned if role == "gloss"]
        if not glosses:
            yield "the translation is not set as in the other entries"
        is_wrapped = any(glyph.char == "\n" for each in glosses for glyph in each.glyphs)
        if is_wrapped and self._style.has_a_sense_a_line and not self.hangs:
            yield "a line of the translation is full, so the next may be a sense of its own"
        if any(self._steps[step] < RARE * self._steps.total() for step in _steps_to_gloss(assigned)):
            yield "a part of the translation stands where those of other entries do not"
        if inner := _headword_between_glosses(assigned):
            yield f'"{inner}" may be the headword of the translation after it'
        if self.shares.get("literal", 0) > REGULAR and not entry.literal:
            yield "the literal gloss was not found, and may have run into the translation"


def _with_reference_apart(record: PrintedRecord) -> PrintedRecord:
    """A cross-reference such as "see 多此一举" spans fields of two scripts, and becomes one with a label."""
    if record.head is None:
        return record
    start = record.fields.index(record.head) + 1
    later = record.fields[start:]
    glyphs = [
        glyph for each in later for glyph in (Glyph("\n" if each.opens_paragraph else " "), *each.glyphs)
    ]
    match = next(filter(None, (find_aside(glyphs, aside) for aside in REFERENCES)), None)
    if match is None:
        return record
    taken = set(glyphs[slice(*match.span())])
    rest = [replace(each, glyphs=[glyph for glyph in each.glyphs if glyph not in taken]) for each in later]
    reference = Field(glyphs[slice(*match.span(1))], "cjk", later[-1].paragraph, label="see", is_aside=True)
    return record._replace(
        fields=[*record.fields[:start], *(each for each in rest if letters(each.text)), reference]
    )


def _steps_to_gloss(assigned: Assigned) -> set[tuple[Role | None, bool]]:
    """The role of the field before each run of translations, and whether that run is the record's first."""
    runs = [None, *(role for role, _ in groupby(role for role, _ in assigned))]
    before = [earlier for earlier, role in pairwise(runs) if role == "gloss"]
    return {(role, place == 0) for place, role in enumerate(before)}


def _headword_between_glosses(assigned: Assigned) -> str:
    """A line of CJK that is neither labelled nor a sentence, as where two records were read as one."""
    places = [place for place, (role, _) in enumerate(assigned) if role == "gloss"]
    for role, each in assigned[min(places, default=0) : max(places, default=0)]:
        is_bare = role in (None, "note") and each.opens_paragraph and not (each.label or each.under)
        if is_bare and each.script == "cjk" and each.text.isalpha():
            return each.text
    return ""


def _opens_with_gloss(assigned: Assigned) -> bool:
    return next((role for role, _ in assigned if role in ("gloss", "headword")), None) == "gloss"


def _is_named(field: tuple[Role | None, Field]) -> bool:
    """True for a field with a label or a header. The rules for running entries know those of examples."""
    role, own = field
    return not (own.label or own.under or "1").isdigit() and role not in ("example", "example translation")


def _is_set_apart(pair: tuple[tuple[Role | None, Field], tuple[Role | None, Field]]) -> bool:
    """True for a detail on a line of its own, for which the line before had room."""
    (_, before), (role, own) = pair
    starts_line = own.opens_paragraph and not is_full(
        before.paragraph.lines[-1].cell, own.paragraph.first.cell
    )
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


def _votes(records: Sequence[PrintedRecord], keys: KeyStyle, located: Sequence[Located]) -> Votes:
    votes: Votes = defaultdict(list)
    by_head = {each.head[0]: each for each in located}
    for record in records:
        assert record.head
        if entry := next((by_head[glyph] for glyph in record.head.glyphs if glyph in by_head), None):
            for key, each in keyed_fields(record, keys):
                role = entry.typed_as(each.glyphs)
                if key.kind != "headword" and (role or each.script == "latin"):
                    votes[key].append(role)
    return votes


def _majority(roles: list[Role | None]) -> Role | None:
    return "gloss" if 2 * roles.count("gloss") >= len(roles) else mode(roles)


def _dissent(votes: Votes) -> int:
    """How many typed fields are not what most others of their key are."""
    return sum(len(roles) - roles.count(_majority(roles)) for roles in votes.values())
