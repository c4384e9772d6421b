"""Finding where the record of each headword starts, which may be some paragraphs above it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from idiomkit.languages import source_language
from idiomkit.languages.glossary import literalness
from idiomkit.ocr.layout.pieces import SAME_INDENT
from idiomkit.ocr.layout.rows import SPACED
from idiomkit.ocr.records.fields import NUMBERED, Field, PrintedParagraph
from idiomkit.ocr.records.looks import HeadwordLook, headword_in
from idiomkit.ocr.scripts import CJK
from idiomkit.ocr.teaching.locating import Located

AS_A_RULE = 0.85  # the share of records that must have a number, or English first, for the book to have it
SPACED_BY_CHANCE = 0.1  # the share of the other paragraphs that may be set off as records are
MOST_OF_GAP = 0.75  # of the usual space above a record, which still sets one off
MOST_LEADING = 3  # paragraphs of a record before that of its headword
PER_LITERALNESS = 4.0  # the evidence of English that renders all of a headword's characters; a gap has 1


class PrintedRecord(NamedTuple):
    paragraphs: list[PrintedParagraph]
    fields: list[Field]
    head: Field | None  # None for text outside every record


@dataclass(frozen=True)
class HeadingStyle:
    look: HeadwordLook
    leading: int = 0  # how many paragraphs of a record come before that of its headword
    gap: float = 0.0  # the usual extra space above a record, in line spacings
    spaces_only_records: bool = False  # no field of a record has that much
    numbers_records: bool = False  # their first paragraphs count upwards
    leading_varies: bool = False  # a record has all the unlabelled English above its headword

    def records(
        self, paragraphs: Sequence[PrintedParagraph], fields: Sequence[Field]
    ) -> Iterator[PrintedRecord]:
        """All the text in order. A paragraph that is set off like a record and has no headword is in none."""
        number_of = {paragraph: number for number, paragraph in enumerate(paragraphs)}
        heads = {number_of[each.paragraph]: each for each in self._with_english(fields)}
        closing = [number_of[each.paragraph] for each in fields if each.label or each.script == "cjk"]
        starts: dict[int, Field | None] = {0: None}
        for earlier, number in pairwise([-1, *heads]):
            start = self._start(paragraphs, earlier + 1, number)
            if self.leading_varies:
                start = max([earlier, *(each for each in closing if each < number)]) + 1
            starts[start] = heads[number]
        owner = None
        for number, paragraph in enumerate(paragraphs):
            owner = starts.get(number, owner)
            is_past_heading = owner and number > number_of[owner.paragraph] + 1
            is_set_off = paragraph.first.drop > max(MOST_OF_GAP * self.gap, 2 * SPACED)
            if is_past_heading and is_set_off and self.spaces_only_records:
                starts[number] = owner = None
        yield from records_at(paragraphs, fields, starts)

    def _with_english(self, fields: Sequence[Field]) -> list[Field]:
        """A line of synonyms may look like a headword, but has no English of its own."""
        heads, place_of = self.look.headwords(fields), {each: place for place, each in enumerate(fields)}
        places = [place_of[each] for each in heads]
        kept = []
        for head, start, end in zip(heads, places, [*places[1:], len(fields)], strict=False):
            is_last = end == len(fields)  # whose text may go on, on the next page
            has_english = any(each.script == "latin" for each in fields[start:end])
            if has_english or is_last or self.leading or not head.opens_paragraph:
                kept.append(head)
        return kept

    def _start(self, paragraphs: Sequence[PrintedParagraph], earliest: int, head: int) -> int:
        if not self.leading:
            return head
        choices = range(head, max(earliest, head - 2 * MOST_LEADING) - 1, -1)
        for number in choices[1:]:
            if self._is_set_off(paragraphs[number]):
                return number
        if self.gap > SPACED:  # which does not show at the top of a column
            for number in choices[1:]:
                if paragraphs[number].first.at_top:
                    return number
        return max(earliest, head - self.leading)

    def _is_set_off(self, paragraph: PrintedParagraph) -> bool:
        """True if it has the number, or the space above it, that the book's records start with."""
        if self.numbers_records:
            return bool(NUMBERED.match(paragraph.first.cell.text))
        return self.gap > SPACED and paragraph.first.drop > MOST_OF_GAP * self.gap


def records_at(
    paragraphs: Sequence[PrintedParagraph], fields: Sequence[Field], starts: dict[int, Field | None]
) -> Iterator[PrintedRecord]:
    """`starts` has the number of each record's first paragraph, and its headword."""
    fields_of: dict[PrintedParagraph, list[Field]] = {paragraph: [] for paragraph in paragraphs}
    for each in fields:
        fields_of[each.paragraph].append(each)
    for start, end in pairwise([*sorted(starts), len(paragraphs)]):
        if own := list(paragraphs[start:end]):
            yield PrintedRecord(
                own, [each for paragraph in own for each in fields_of[paragraph]], starts[start]
            )


def _opening_evidence(paragraphs: Sequence[PrintedParagraph], number: int) -> float:
    """How much a paragraph looks like the first of a record."""
    line = paragraphs[number].first
    if line.at_top:
        return 1.0
    evidence = min(max(line.drop, 0.0), 1.0)
    is_outdented = line.cell.indent < paragraphs[number - 1].first.cell.indent - SAME_INDENT
    if is_outdented:
        evidence += 0.5
    if NUMBERED.match(line.cell.text):
        evidence += 0.5
    return evidence


def _leading(paragraphs: Sequence[PrintedParagraph], characters: dict[int, str]) -> int:
    """How many paragraphs of a record come before its headword. `characters` has each by its paragraph.

    The type tells, and so does which headword the English renders. Failing both, the book's end does.
    """
    heads = list(characters)
    usual_length = median(later - earlier for earlier, later in pairwise(heads))

    def rendered(leading: int) -> float:
        bounds = [*(max(0, head - leading) for head in heads), len(paragraphs)]
        return sum(
            max((literalness(characters[head], each.text) for each in paragraphs[start:end]), default=0)
            for head, (start, end) in zip(heads, pairwise(bounds), strict=True)
        )

    def evidence(leading: int) -> float:
        starts = [head - leading for earlier, head in pairwise([-1, *heads]) if head - leading > earlier]
        ends_as_usual = len(paragraphs) - heads[-1] + leading == usual_length
        in_latin = sum(CJK not in paragraphs[start].first.cell.shape[:2] for start in starts)
        if leading and in_latin < AS_A_RULE * len(heads):
            return -1
        by_type = sum(_opening_evidence(paragraphs, start) for start in starts)
        return round(by_type + PER_LITERALNESS * rendered(leading) + 2 * ends_as_usual)

    return max(range(min(MOST_LEADING + 1, int(usual_length))), key=evidence)


def _room_above(
    typed: Sequence[Located], number_of: dict[PrintedParagraph, int], heads: Collection[int]
) -> int:
    """How many paragraphs usually stand between all that was typed of a record and the next headword."""
    room = []
    for each in typed:
        if later := [head for head in heads if head > number_of[each.head_field.paragraph]]:
            room.append(min(later) - max(number_of[paragraph] for paragraph in each.paragraphs) - 1)
    return median_low(room or [MOST_LEADING])


def learn_headings(
    paragraphs: Sequence[PrintedParagraph],
    fields: Sequence[Field],
    language: str,
    typed: Sequence[Located] = (),
) -> HeadingStyle:
    """`typed` are the entries that a person has shown."""
    look = HeadwordLook(fields, language, [each.head_field for each in typed])
    number_of = {paragraph: number for number, paragraph in enumerate(paragraphs)}
    characters = source_language(language).cognate_key
    heads = {
        number_of[each.paragraph]: characters(headword_in(each, language)) for each in look.headwords(fields)
    }
    if len(heads) < 2:
        return HeadingStyle(look)
    leading = _leading(paragraphs, heads)
    above = [
        number_of[each.head_field.paragraph] - min(map(number_of.__getitem__, each.paragraphs))
        for each in typed
    ]
    if typed:
        leading = max(median_low(above), min(leading, _room_above(typed, number_of, heads)))
    starts = {max(0, head - leading) for head in heads}
    drops = [paragraphs[start].first.drop for start in starts if not paragraphs[start].first.at_top]
    gap = median(drops or [0.0])
    others = [each for number, each in enumerate(paragraphs) if number not in starts]
    spaced_others = sum(each.first.drop > MOST_OF_GAP * gap for each in others)
    numbers = {found[1] for each in paragraphs if (found := NUMBERED.match(each.first.cell.text))}
    return HeadingStyle(
        look,
        leading=leading,
        leading_varies=len(set(above)) > 1 and all(above),
        gap=gap,
        spaces_only_records=spaced_others <= SPACED_BY_CHANCE * len(others),
        numbers_records=len(numbers) > AS_A_RULE * len(heads),
    )
