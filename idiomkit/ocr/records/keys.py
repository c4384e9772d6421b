"""Telling which fields of two records correspond, as the cells of one column do."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from idiomkit.formats.columns.content import uses_idiom
from idiomkit.formats.columns.names import read_name, role_of
from idiomkit.languages.english import is_word
from idiomkit.ocr.entries.asides import REFERS
from idiomkit.ocr.entries.headwords import Names
from idiomkit.ocr.entries.romanisation import ReadingStyle, foreign_end, foreign_start, foreign_words
from idiomkit.ocr.layout.glyphs import text_of
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.records.fields import NUMBERED, Field
from idiomkit.ocr.records.headings import PrintedRecord
from idiomkit.ocr.records.labels import leading_sign
from idiomkit.ocr.records.looks import headword_in
from idiomkit.ocr.scripts import LATIN_WORD, reads_as_english

CONVENTION = 0.5  # the share of records from which a way of setting them is the book's
ROUGHLY_PINYIN = 0.5  # the likeness from which the words after a headword are its pinyin
# What may divide two English fields within a line: a closing quotation mark, a dash or an arrow
_SEPARATORS = (
    r"""(?:(?<=[a-z.,!?)]")|(?<=[a-z.,!?)]')(?!\s+[a-z]))[\s,;:—–-]+(?=[\w(])""",
    r"\s*(?:[—→⇒]|\s(?:–|--?|=>?|\|)\s)\s*",
)
_NAMES = ("headword", "reading")
_SENSE_NUMBER = re.compile(r"\s*(?:[①-⓿❶-➓]|\(?(?:\d\d?|[a-f])[.)]\s)")


class Key(NamedTuple):
    """What a field is like. Those of different records that have one key are a column."""

    label: str
    script: str
    kind: str  # "headword", "reading", "reference", "example", its "translation", or any other text's shape
    mark: str = ""  # a sign before it, quotation marks, or italics
    place: int = 1  # among the fields of its record that are alike in all of that


@dataclass(frozen=True)
class KeyStyle:
    """How the book sets fields side by side with no label between them."""

    language: str
    headings: Collection[str]  # the labels that have a line to themselves
    numbered: bool = False  # records start with their number
    reading_after: bool = False  # a romanisation follows the headword
    reading_before: bool = False
    separator: str = ""  # one of `_SEPARATORS`, or "italics"
    counts_from_end: bool = False  # a field's place is among those after it, as where a remark may come first


def _neighbours(record: PrintedRecord) -> tuple[Field | None, Field | None]:
    """The Latin fields nearest to the headword on each side."""
    assert record.head
    place = record.fields.index(record.head)
    before = [each for each in record.fields[max(0, place - 1) : place] if each.script == "latin"]
    after = [each for each in record.fields[place + 1 : place + 3] if each.script == "latin"]
    return (before[0] if before else None), (after[0] if after else None)


def _italic_end(field: Field) -> int:
    """Where italics that open a field give way to upright type. 0 if they do not."""
    words = list(re.finditer(r"[A-Za-z]{2}\S*", text_of(field.glyphs)))
    slanted = [field.glyphs[word.start()].italic for word in words]
    count = sum(slanted)
    return words[count - 1].end() if 1 < count < len(words) and all(slanted[:count]) else 0


def _separated(field: Field, separator: str) -> list[Field]:
    if separator == "italics":
        start = end = _italic_end(field)
    elif match := re.search(separator, text_of(field.glyphs)):
        start, end = match.span()
    else:
        return [field]
    return [field.part(0, start), field.part(end)] if start and end < len(field.glyphs) else [field]


def _reading_end(field: Field, form: str, style: KeyStyle) -> int:
    text, syllables = text_of(field.glyphs), len(form) if style.language == "zh" else 0
    end, fit = pinyin.leading_pinyin(form, text) if style.language == "zh" else (0, 0.0)
    if fit <= ROUGHLY_PINYIN:
        end = foreign_start(field.glyphs, syllables, ReadingStyle())[0] if style.reading_after else 0
    return len(text) if end and not reads_as_english(text[end:]) else end


def _reading_start(field: Field, form: str, style: KeyStyle) -> int:
    if style.language == "zh" and pinyin.likeness(form, field.text) > pinyin.FITS:
        return 0
    syllables = len(form) if style.language == "zh" else 0
    return foreign_end(field.glyphs, syllables, ReadingStyle()) if style.reading_before else len(field.glyphs)


def _parts(record: PrintedRecord, style: KeyStyle) -> Iterator[tuple[Field, bool]]:
    """The fields without the record's number, and with the reading apart. True marks a reading."""
    assert record.head
    form, (before, after) = headword_in(record.head, style.language), _neighbours(record)
    for each in record.fields:
        own = each
        if style.numbered and each is record.fields[0] and each.script == "latin":
            own = each.part(number.end()) if (number := NUMBERED.match(text_of(each.glyphs))) else each
        if role_of(each.under) == "translation":
            parts = [(own, False)]
        elif each is after:
            end = _reading_end(own, form, style)
            parts = [(own.part(0, end), True), (own.part(end), False)]
        elif each is before:
            start = _reading_start(own, form, style)
            parts = [(own.part(0, start), False), (own.part(start), True)]
        else:
            parts = [(own, False)]
        yield from (part for part in parts if re.search(r"\w", part[0].text))


def _shape(field: Field) -> str:
    text = field.text[number.end() :] if (number := _SENSE_NUMBER.match(field.text)) else field.text
    words = LATIN_WORD.findall(text)
    if field.script != "latin" or not words or words[0][0].islower():
        return "phrase"
    long_words = [word for word in words if len(word) > 3]
    if long_words and all(word[0].isupper() for word in long_words) and (long_words[1:] or not is_word(text)):
        return "name"
    return "sentence" if re.search(r"[.!?]\W?$", text) else "capital"


def _mark(field: Field) -> str:
    if field.text.lstrip("-–—: ").startswith(('"', "'")) and field.script == "latin":
        return '"'
    return leading_sign(field.text) or _slant(field)


def _slant(field: Field) -> str:
    slanted = [glyph.italic for glyph in field.glyphs if glyph.char.isalpha()]
    return "italics" if 2 * sum(slanted) > len(slanted) else ""


def _label(field: Field, previous: tuple[Key, Field] | None, section: str) -> str:
    """A label holds for the rest of its paragraph, and for further lines of senses.

    One with a line to itself, as `section`, holds until the next.
    """
    if field.label or field.under:
        is_new_cell = previous is None or previous[1].under != field.under or previous[0].kind in _NAMES
        return field.label or (field.under if is_new_cell or not previous else previous[0].label)
    if previous is None or previous[0].kind in _NAMES:
        return section
    key, before = previous
    may_be_senses = before.script == field.script and read_name(key.label).role in (None, "translation")
    return key.label if before.paragraph is field.paragraph or may_be_senses else section


def keyed_fields(record: PrintedRecord, style: KeyStyle) -> list[tuple[Key, Field]]:
    assert record.head
    form = headword_in(record.head, style.language)
    keyed: list[tuple[Key, Field]] = []
    places: Counter[Key] = Counter()
    is_divided, section = not style.separator, ""
    for whole, is_reading in _parts(record, style):
        parts = [whole]
        if not is_divided and whole.script == "latin" and not is_reading:
            parts, is_divided = _separated(whole, style.separator), True
        for each in parts:
            previous = next((pair for pair in reversed(keyed) if not pair[1].is_aside), None)
            if each.label or each.under:
                section = each.under if each.under in style.headings else ""
            label = _label(each, previous, section)
            is_named = bool(each.label or each.under)
            follows_names = all(key.kind in _NAMES or key.script == "none" for key, _ in keyed)
            if each is record.head:
                key = Key("", "cjk", "headword")
            elif each.script == "cjk" and REFERS.fullmatch(each.label or each.under):
                key = Key("", "cjk", "reference")
            elif is_reading:
                key = Key("", "latin", "reading")
            elif each.script == "cjk" and follows_names and Names(form, style.language).take(each.text):
                key = Key("", "cjk", "reading")
            elif each.script == "cjk" and (read_name(label).role == "example" or _is_example(each, form)):
                key = Key(label, "cjk", "example")
            elif each.script == "latin" and previous and _translates(each, previous):
                name = each.label or each.paragraph.first.table_column or previous[0].label
                key = Key(name, "latin", "translation")
            elif is_named:
                key = Key(label, each.script, "", _slant(each))
            else:
                key = Key(label, each.script, _shape(each), _mark(each))
            places[key] += 1
            keyed.append((key._replace(place=places[key]), each))
    if style.counts_from_end:
        return [
            (key._replace(place=places[key._replace(place=1)] + 1 - key.place), each) for key, each in keyed
        ]
    return keyed


def _is_example(field: Field, form: str) -> bool:
    return bool(re.search("[。.!?~～]", field.text)) and uses_idiom(field.text, form)


def _translates(field: Field, previous: tuple[Key, Field]) -> bool:
    """True for English that follows an example, unless its label or its shape says that it is none."""
    key, _ = previous
    name = field.label or (field.under if field.under != previous[1].under else "")
    may_be_its = not name or read_name(name).language or re.search("(?i)transl|译|譯|訳", name)
    follows = key.kind == "example" or (key.kind == "translation" and not reads_as_english(previous[1].text))
    starts_sentence = may_be_its and re.match(r"\W*[A-Z\d]", field.text)
    return follows and bool(starts_sentence or not reads_as_english(field.text))


def _first_english(record: PrintedRecord, style: KeyStyle) -> Field | None:
    parts = _parts(record, style)
    return next((each for each, is_reading in parts if each.script == "latin" and not is_reading), None)


def learn_keys(records: Sequence[PrintedRecord], language: str, headings: Collection[str]) -> KeyStyle:
    def mostly(found: Iterator[object]) -> bool:
        return sum(map(bool, found)) > CONVENTION * len(records)

    def is_foreign(field: Field | None, word: int) -> bool:
        return field is not None and any(foreign_words(field.glyphs)[word:][:1])

    numbers = (NUMBERED.match(record.fields[0].text) for record in records)
    pairs = [_neighbours(record) for record in records]
    style = KeyStyle(
        language,
        headings,
        numbered=len({number[1] for number in numbers if number}) > CONVENTION * len(records),
        reading_after=mostly(is_foreign(after, 0) for _, after in pairs),
        reading_before=mostly(is_foreign(before, -1) for before, _ in pairs),
    )
    english = [_first_english(record, style) for record in records]
    for separator in (*_SEPARATORS, "italics"):
        if mostly(len(_separated(each, separator)) > 1 for each in english if each):
            return replace(style, separator=separator)
    return style
