"""How a book sets its headwords and senses, learnt from records whose fields have their roles."""

import re
from collections.abc import Sequence
from dataclasses import replace

from idiomkit.ocr.entries.proofed import HeadwordStyle, Parsed, proofed
from idiomkit.ocr.entries.sense_style import learn_senses
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.records.entries import Assigned, add_details, block_of, main_fields, rejoined
from idiomkit.ocr.records.fields import Field, PrintedParagraph
from idiomkit.ocr.records.keys import MOST
from idiomkit.ocr.records.roles import Role
from idiomkit.ocr.teaching.line_ends import LineEnds

_DIVIDED = re.compile(r"[;‖/①-⓿❶-➓]|\b\d[.)] ")  # what stands between senses within a line


def _has_two(senses: Sequence[Field]) -> bool:
    return sum(bool(each.text) for each in senses) > 1


class RecordStyle:
    def __init__(
        self, records: Sequence[Assigned], language: str, overrides: Overrides, *, hangs: bool
    ) -> None:
        """`hangs` says that the book indents run-on lines, so that no line's end is in doubt."""
        self._language = language
        entries = [main_fields(assigned, language) for assigned in records]
        glosses = [each for own in records for role, each in own if role == "gloss"]
        is_said_of_lines = "lines" in (overrides.senses or ())
        if is_said_of_lines:  # which the fields already are
            marks = tuple(each for each in overrides.senses or () if each != "lines")
            overrides = replace(overrides, senses=marks or ("none",))
        bodies = [gloss for each in entries for gloss in (each.gloss, *each.further_glosses)]
        self.senses = learn_senses(bodies, overrides, by_line=False)
        sounding = sum(pinyin.likeness(each.names.form, each.romanised) > pinyin.FITS for each in entries)
        has_pinyin = language == "zh" and sounding > MOST * len(entries)
        self._headwords = HeadwordStyle.of(entries, pinyin=has_pinyin)

        several = sum(sum(role == "gloss" for role, _ in own) > 1 for own in records)
        divided = sum(bool(_DIVIDED.search(each.text)) for each in glosses)
        self.has_a_sense_a_line = is_said_of_lines or several > divided
        self._line_ends = LineEnds(glosses) if is_said_of_lines and not hangs and _has_two(glosses) else None
        dividers = [each for each in self.senses.dividers if each != "none" or not is_said_of_lines]
        if is_said_of_lines:
            dividers.insert(0, "lines")
        self.conventions = {"senses": ",".join(dividers), "examples": self.senses.examples}

    def _by_sense(self, assigned: Assigned) -> Assigned:
        if not self.has_a_sense_a_line:
            return rejoined(assigned)
        fields: list[tuple[Role | None, Field]] = []
        for role, each in assigned:
            if role == "gloss" and self._line_ends:
                fields += ((role, sense) for sense in self._line_ends.divided(each))
            else:
                fields.append((role, each))
        return fields

    def entry(self, own: Sequence[PrintedParagraph], assigned: Assigned) -> Parsed:
        found = main_fields(self._by_sense(assigned), self._language)
        block = block_of(own, starts=True)
        glosses = [each for role, each in assigned if role == "gloss"]
        block.other_fields = set(block.cells) - {glyph.cell for each in glosses for glyph in each.glyphs}
        entry = proofed(block, found, self._headwords, self.senses)
        if entry.headword:
            add_details(entry, assigned, self._language)
        return entry
