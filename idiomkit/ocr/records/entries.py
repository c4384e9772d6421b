"""Making entries of records whose fields have their roles, as the book sets its headwords and senses."""

import re
from collections.abc import Sequence
from dataclasses import replace

from idiomkit.formats.columns.names import read_name
from idiomkit.languages.script import fold, tidy
from idiomkit.ocr.entries.asides import FULL_WIDTH, detail_text
from idiomkit.ocr.entries.entry import Fields, Parsed, TextBlock
from idiomkit.ocr.entries.headwords import Names, find_lead
from idiomkit.ocr.entries.proofed import HeadwordStyle, proofed
from idiomkit.ocr.entries.sense_style import learn_senses
from idiomkit.ocr.entries.trimming import after_class, before_class, tidied_reading, trimmed_gloss
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.records.fields import NUMBERED, Field, PrintedParagraph
from idiomkit.ocr.records.keys import CONVENTION
from idiomkit.ocr.records.labels import leading_sign
from idiomkit.ocr.records.roles import Role

Assigned = Sequence[tuple[Role | None, Field]]  # a record's fields; one of no known kind has no role


def block_of(paragraphs: Sequence[PrintedParagraph], *, starts: bool) -> TextBlock:
    return TextBlock([line for paragraph in paragraphs for line in paragraph.lines], starts)


def _names(head: Field, language: str) -> tuple[Names, list[Glyph]]:
    """The headword is all of its field, but for a number, and for a reading or a spelling at its end."""
    if number := NUMBERED.match(text_of(head.glyphs)):
        head = head.part(number.end())
    text = text_of(head.glyphs)
    if lead := find_lead(text, language):
        names = Names(lead.form, language)
        taken = lead.rest + names.take_following(text[lead.rest :], remarks=False)
        has_other_words = re.search(r"[^\W\d]", text[: lead.start] + text[taken:])
        if not has_other_words and "(" not in text[lead.start : lead.end]:
            return names, head.glyphs[lead.start : lead.end]
    text = re.sub(r"^\W*?[【〖〔](.*)[】〗〕]$", r"\1", " ".join(text.split())).strip(" .。:-–—•")
    text = text.removeprefix(leading_sign(text))
    return Names(tidy(text if language == "ko" else text.translate(FULL_WIDTH)), language), head.glyphs


def _gloss(field: Field, tags: list[str]) -> list[Glyph]:
    own = field.part(1) if leading_sign(field.text) and not field.text[0].isnumeric() else field
    return trimmed_gloss(before_class(after_class(own.glyphs, tags), tags))


def _rejoined(assigned: Assigned) -> Assigned:
    """In a book that gives no sense a line of its own, a line after the translation is its end."""
    joined = list(assigned[:1])
    for role, each in assigned[1:]:
        last_role, last = joined[-1]
        goes_on = (
            each.script == "latin" and each.text[0].islower() and each.opens_paragraph and not each.label
        )
        if goes_on and role == last_role == "gloss" and last.under == each.under:
            joined[-1] = role, replace(last, glyphs=[*last.glyphs, Glyph("\n"), *each.glyphs])
        else:
            joined.append((role, each))
    return joined


def _main_fields(assigned: Assigned, language: str) -> Fields:
    """The headword with its readings, the glosses and the examples."""
    found = Fields(*_names(next(each for role, each in assigned if role == "headword"), language))
    glosses = [_gloss(each, found.names.tags) for role, each in assigned if role == "gloss"]
    # A card may have its English as a title too.
    distinct = {fold(text_of(gloss)): gloss for gloss in glosses}
    if distinct:
        found.gloss, *found.further_glosses = distinct.values()
    for role, each in assigned:
        if role == "reading" and each.script == "cjk":
            found.names.take(each.text)
        elif role == "reading":
            found.romanised = found.romanised or tidied_reading(each.glyphs)
        elif role in ("example", "example translation"):
            found.examples += [Glyph("\n"), *each.glyphs] if found.examples else each.glyphs
    return found


def _add_details(entry: Parsed, assigned: Assigned, language: str) -> None:
    """Give an entry its details. The note takes what is left, with its label."""
    for role, each in assigned:
        text, name = detail_text(each.glyphs, language), each.label or each.under
        if role in ("literal", "citation", "see_also"):
            entry.add_detail(role, text)
        elif role in (None, "note"):
            is_named_otherwise = name and read_name(name).role != "note" and not name.isdigit()
            entry.add_detail("note", f"{name}: {text}" if is_named_otherwise else text)
        if role is None and each.script == "latin":
            entry.block.warnings.append(f'"{each.text[:40]}" is unlike every field of the other entries')


class RecordStyle:
    def __init__(self, records: Sequence[Assigned], language: str, overrides: Overrides) -> None:
        self._language = language
        entries = [_main_fields(assigned, language) for assigned in records]
        glosses = [each for own in records for role, each in own if role == "gloss"]
        is_said_of_lines = "lines" in (overrides.senses or ())
        if is_said_of_lines:  # which the fields already are
            marks = tuple(each for each in overrides.senses or () if each != "lines")
            overrides = replace(overrides, senses=marks or ("none",))
        bodies = [gloss for each in entries for gloss in (each.gloss, *each.further_glosses)]
        self.senses = learn_senses(bodies, overrides, by_line=False)
        sounding = sum(pinyin.likeness(each.names.form, each.romanised) > pinyin.FITS for each in entries)
        has_pinyin = language == "zh" and sounding > CONVENTION * len(entries)
        self._headwords = HeadwordStyle.of(entries, has_pinyin=has_pinyin)

        several = sum(sum(role == "gloss" for role, _ in own) > 1 for own in records)
        has_marks = self.senses.dividers != ("semicolons",) and overrides.senses != ("none",)
        divided = sum(";" in each.text for each in glosses)
        self.has_a_sense_a_line = is_said_of_lines or (several > divided and not has_marks)
        dividers = [each for each in self.senses.dividers if each != "none" or not is_said_of_lines]
        if is_said_of_lines:
            dividers.insert(0, "lines")
        self.conventions = {"senses": ",".join(dividers), "examples": self.senses.examples}

    def entry(self, own: Sequence[PrintedParagraph], assigned: Assigned) -> Parsed:
        found = _main_fields(assigned if self.has_a_sense_a_line else _rejoined(assigned), self._language)
        block = block_of(own, starts=True)
        glosses = [each for role, each in assigned if role == "gloss"]
        block.other_fields = set(block.cells) - {glyph.cell for each in glosses for glyph in each.glyphs}
        entry = proofed(block, found, self._headwords, self.senses)
        if entry.headword:
            _add_details(entry, assigned, self._language)
        return entry
