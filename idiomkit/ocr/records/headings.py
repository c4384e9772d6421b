"""Finding the headwords among a book's CJK fields, and where the record of each starts.

Some fields are plainly headwords: a person typed them, or they are listed idioms in large type, with their
reading beside them. What nearly all of those have in common is how this book sets a headword.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from idiomkit.formats.columns.content import uses_idiom
from idiomkit.formats.columns.names import role_of
from idiomkit.languages import source_language
from idiomkit.languages.glossary import literalness
from idiomkit.languages.script import fold
from idiomkit.ocr.entries.headwords import Names, find_lead
from idiomkit.ocr.entries.romanisation import foreign_words
from idiomkit.ocr.layout.pieces import SAME_INDENT
from idiomkit.ocr.layout.rows import SPACED
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.records.fields import NUMBERED, Field, PrintedParagraph
from idiomkit.ocr.records.labels import leading_sign
from idiomkit.ocr.scripts import CJK, is_idiom, shape
from idiomkit.ocr.teaching.locating import Located

LARGER = 1.12  # times the usual size of the book's CJK
LONGEST_IDIOM = 14  # characters; more are a sentence, with or without a stop
NEARBY = 6  # CJK fields, within which an example stands to its headword
NEARLY_ALL = 0.85  # of the plain headwords, whose look is then the book's
AS_PLAIN = 2.0  # a field with this much less evidence than the best is still plainly a headword
UNLIKE = 2.5  # the sum of differences from which a field is no headword
FEW = 0.1  # of the paragraphs
MOST_OF_GAP = 0.75  # of the usual space above a record, which still sets one off
MOST_LEADING = 3  # paragraphs of a record before that of its headword
PER_LITERALNESS = 4.0  # the evidence of English that renders all of a headword's characters; a gap has 1
_BRACKETED_READING = re.compile(rf"(?<={CJK}) ?[(\[【][{CJK} ]+[)\]】]$")  # 図書館(としょかん)


class _Weights(NamedTuple):
    evidence: float  # that a field with the feature is a headword
    cost: float  # of differing in it from the book's headwords


_FEATURES = {
    "listed": _Weights(2.0, 0.0),
    "read": _Weights(2.5, 1.0),
    "large": _Weights(3.0, 2.0),
    "spaced": _Weights(1.0, 1.0),
    "numbered": _Weights(1.5, 1.5),
    "bracketed": _Weights(1.5, 1.5),
    "quoted": _Weights(1.5, 0.0),
    "sentence": _Weights(-2.0, 1.5),
    "several": _Weights(-2.0, 1.0),
    "quoting": _Weights(-4.0, 3.0),
    "second name": _Weights(-4.0, 3.0),
    "later in its paragraph": _Weights(-4.0, 3.0),
    "label": _Weights(-5.0, 3.0),
    "sign": _Weights(0.0, 1.0),
    "opens paragraph": _Weights(0.5, 2.0),
    "indented": _Weights(-0.5, 1.5),
    "before": _Weights(0.0, 0.5),
    "after": _Weights(0.0, 1.0),
}
_NAMED_AS_IDIOM = 9.0  # added where the label is such as "Idiom:"

Look = dict[str, Hashable]


class PrintedRecord(NamedTuple):
    paragraphs: list[PrintedParagraph]
    fields: list[Field]
    head: Field | None  # None for text outside every record


def headword_in(field: Field, language: str) -> str:
    lead = find_lead(field.text, language)
    return lead.form if lead else fold(field.text)


def type_size(field: Field) -> float:
    """The usual distance between two of its characters."""
    own = [glyph for glyph in field.glyphs if shape(glyph.char) == CJK]
    steps = [
        (after.left + after.right - before.left - before.right) / 2
        for before, after in pairwise(own)
        if before.cell is after.cell
    ]
    return median(steps) if steps else 0.0


def _has_reading(form: str, beside: Sequence[Field], language: str) -> bool:
    for other in beside:
        if other.script == "cjk":
            names = Names(form, language)
            if names.take(other.text) and names.reading:
                return True
        elif language == "zh":
            if pinyin.leading_pinyin(form, other.text)[1] > pinyin.FITS:
                return True
        elif sum(foreign_words(other.glyphs)[:2]) > 1:
            return True
    return False


def _kind(field: Field | None) -> tuple[str, str] | None:
    return (field.script, field.label) if field else None


def looks_of(fields: Sequence[Field], language: str, usual_size: float) -> dict[Field, Look]:
    """The features of each CJK field. One that cannot be told is left out."""
    places = [place for place, each in enumerate(fields) if each.script == "cjk"]
    forms = [headword_in(fields[place], language) for place in places]
    looks = {}
    for number, (place, form) in enumerate(zip(places, forms, strict=True)):
        own, line = fields[place], fields[place].paragraph.first
        before = fields[place - 1] if place else None
        after = fields[place + 1] if place + 1 < len(fields) else None
        earlier, text = forms[max(0, number - NEARBY) : number], shape(own.text)
        later = (fields[each].text for each in places[number + 1 : number + NEARBY])
        reading = _BRACKETED_READING.search(text)
        is_long = len(fold(own.text[: reading.start() if reading else None])) > LONGEST_IDIOM
        is_sentence = "。" in text or is_long or text.endswith((".", "!", "?"))
        beside = [each for each in (after, before) if each and not (each is before and each.script == "cjk")]
        look: Look = {
            "listed": is_idiom(form),
            "read": bool(reading) or _has_reading(form, beside, language),
            "numbered": bool(NUMBERED.match(line.cell.text) or (before and before.script == "none")),
            "bracketed": bool(re.match(rf"[^A-Za-z{CJK}]*[【〖〔\[]{CJK}", text)),
            "quoted": len(form) > 2 and any(uses_idiom(other, form) for other in later),
            "sentence": is_sentence,
            "several": language == "zh" and "、" in text,
            "quoting": is_sentence
            and any(len(other) > 1 and uses_idiom(own.text, other) for other in earlier),
            "second name": bool(
                before and before.script == "cjk" and Names(earlier[-1], language).take(own.text)
            ),
            "later in its paragraph": number > 0 and fields[places[number - 1]].paragraph is own.paragraph,
            "label": own.label,
            "sign": leading_sign(own.text),
            "opens paragraph": own.opens_paragraph,
            "indented": line.cell.indent > 2 * SAME_INDENT,
            "before": _kind(before),
            "after": _kind(after),
        }
        if size := type_size(own):
            look["large"] = size > LARGER * usual_size
        if not line.at_top:
            look["spaced"] = line.drop > SPACED
        looks[own] = look
    return looks


def _evidence(look: Look) -> float:
    named = _NAMED_AS_IDIOM if role_of(str(look["label"])) == "idiom" else 0.0
    weights = [_FEATURES[name].evidence for name, value in look.items() if value]
    return named + sum(weights)


def _common_look(looks: Sequence[Look]) -> Look:
    common = {}
    for name in _FEATURES:
        values = Counter(look[name] for look in looks if name in look)
        for value, count in values.most_common(1):
            if count >= NEARLY_ALL * values.total():
                common[name] = value
    return common


@dataclass(frozen=True)
class HeadingStyle:
    language: str
    usual_size: float
    look: Look
    leading: int = 0  # how many paragraphs of a record come before that of its headword
    gap: float = 0.0  # the usual extra space above a record, in line spacings
    spaces_only_records: bool = False  # no field of a record has that much
    numbers_records: bool = False  # their first paragraphs count upwards
    leading_varies: bool = False  # a record has all the unlabelled English above its headword

    def unlikeness(self, look: Look) -> float:
        differing = (name for name, value in self.look.items() if look.get(name, value) != value)
        cost = sum(_FEATURES[name].cost for name in differing)
        return cost - _FEATURES["read"].cost if look["read"] and self.look.get("read") else cost

    def headwords(self, fields: Sequence[Field]) -> list[Field]:
        looks = looks_of(fields, self.language, self.usual_size)
        heads = [each for each, look in looks.items() if self.unlikeness(look) < UNLIKE]
        return list({each.paragraph: each for each in reversed(heads)}.values())[::-1]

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
        heads, place_of = self.headwords(fields), {each: place for place, each in enumerate(fields)}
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
        if leading and in_latin < NEARLY_ALL * len(heads):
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
    sizes = [size for each in fields if each.script == "cjk" for size in [type_size(each)] * len(each.text)]
    usual_size = median(filter(None, sizes)) if any(sizes) else 0.0
    looks = looks_of(fields, language, usual_size)
    evidence = {each: _evidence(look) for each, look in looks.items()}
    # One or two fields, such as titles, may outdo the headwords.
    best = min(sorted(evidence.values())[-3:], default=0.0)
    plain = [each for each in looks if evidence[each] >= best - AS_PLAIN]
    shown = [each.head_field for each in typed if each.head_field in looks]
    if shown and not 2 * len(set(shown) & set(plain)) > len(shown):
        plain = []
    style = HeadingStyle(language, usual_size, _common_look([looks[each] for each in {*plain, *shown}]))

    number_of = {paragraph: number for number, paragraph in enumerate(paragraphs)}
    characters = source_language(language).cognate_key
    heads = {
        number_of[each.paragraph]: characters(headword_in(each, language)) for each in style.headwords(fields)
    }
    if len(heads) < 2:
        return style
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
    return replace(
        style,
        leading=leading,
        leading_varies=len(set(above)) > 1 and all(above),
        gap=gap,
        spaces_only_records=spaced_others <= FEW * len(others),
        numbers_records=len(numbers) > NEARLY_ALL * len(heads),
    )
