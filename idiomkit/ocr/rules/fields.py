"""Give each run of an entry's text its role, and learn from a book the order of the roles."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from idiomkit.ocr.entries.entry import Fields, TextBlock
from idiomkit.ocr.entries.headwords import HeadwordCandidate, Names, find_lead, labels_at_start
from idiomkit.ocr.entries.romanisation import ReadingStyle, foreign_end, foreign_start, foreign_words
from idiomkit.ocr.entries.trimming import after_class, before_class, tidied_reading, trimmed_gloss
from idiomkit.ocr.layout.first_rows import headword_runs_on
from idiomkit.ocr.layout.glyphs import Cell, Glyph, in_a_row, text_of
from idiomkit.ocr.layout.starts import POSSIBLE, StartStyle
from idiomkit.ocr.overrides import Order, Part
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.scripts import CJK, is_word_class, reads_as_english, shape

ROWS_TO_HEADWORD = 8  # at most, from the start of an entry
SURELY_PINYIN = 0.85  # a likeness that Cantonese and the like seldom reach
CONVENTION = 0.45  # the share of entries that makes a convention, since some are misread


@dataclass
class DividedEntry:
    """An entry divided at its headword."""

    names: Names
    lead: HeadwordCandidate
    head: list[Glyph]
    before: list[Glyph]
    after: list[Glyph]
    examples: list[Glyph]  # those in a table's further columns


def _head_cells(block: TextBlock, style: StartStyle) -> list[Cell]:
    """The cell that holds the headword, and the next if that goes on in it."""
    rows = block.rows if block.starts else []
    own = [row for row in rows[:ROWS_TO_HEADWORD] if style.lead(row) and style.prior(row) >= POSSIBLE]
    own += [row for row in rows[:1] if style.lead(row)]
    own += [row for row in rows[:2] if style.place == "after gloss" and row.head and CJK in row.head.shape]
    if own:
        following = [
            row for row in rows[rows.index(own[0]) + 1 :][:1] if headword_runs_on(own[0], row, style)
        ]
        return [row.head for row in [own[0], *following] if row.head]
    # It may be in the margin, or in the column of kana where a word has no kanji.
    near = [cell for row in block.rows[:3] for cell in row.beside]
    return [cell for cell in near if CJK in cell.shape and not is_word_class(cell.text)][:1]


def find_sides(block: TextBlock, style: StartStyle) -> DividedEntry | None:
    """None if the block has no headword."""
    heads, beside = _head_cells(block, style), [cell for row in block.rows for cell in row.beside]
    lead = find_lead(text_of(in_a_row(heads)), style.language) if heads else None
    if not lead:
        return None
    cells = _in_reading_order(block, heads)
    glyphs = in_a_row(cells)
    offset = sum(len(cell.glyphs) + 1 for cell in cells[: cells.index(heads[0])])
    head = glyphs[offset + lead.start : offset + lead.end]
    # Small characters after a headword are labels.
    labels = "".join(glyph.char for glyph in head if glyph.small) if style.language == "zh" else ""
    labelled = labels and lead.form.endswith(labels) and len(labels) < len(lead.form)
    names = Names(lead.form.removesuffix(labels) if labelled else lead.form, style.language)
    if labelled:
        names.tags.append(labels)
    after = glyphs[offset + lead.rest :]
    after = after[names.take_following(text_of(after)) :]
    for cell in beside:
        if cell is not heads[0]:
            names.take(cell.text)
    first = min((cell.band for cell in beside if re.search(rf"{CJK}[。.!?]", cell.shape)), default=math.inf)
    examples = sorted((cell for cell in beside if cell.band >= first), key=lambda cell: cell.band)
    return DividedEntry(
        names, lead, head, _after_labels(glyphs[: offset + lead.opening]), after, in_a_row(examples)
    )


def _after_labels(before: list[Glyph]) -> list[Glyph]:
    """What stands before a headword, less the entry's number and labels."""
    if not before or before[0].cell.role not in ("text", "headword"):
        return before
    labels = labels_at_start(shape(text_of(before)).replace(CJK, " "))
    if reads_as_english(text_of(before)):  # a gloss may open with a bracket or a word of one letter
        labels = re.sub(r'(?i)[("]?(\b[ai] )?$', "", labels)
    return before[len(labels) :]


def _in_reading_order(block: TextBlock, heads: Sequence[Cell]) -> list[Cell]:
    """A table's cells band by band. Lines that run across its bands, as examples do, follow the gloss."""
    cells, across = [], []
    for at, row in enumerate(block.rows):
        own = [cell for cell in row.cells if cell.role in ("headword", "reading") and cell not in heads]
        if at and any(CJK in cell.shape for cell in own) and set(row.cells).isdisjoint(heads):
            across += row.cells
        else:
            cells += row.cells
    return sorted(dict.fromkeys([*cells, *heads]), key=lambda cell: cell.band) + across


def learn_order(entries: Sequence[DividedEntry]) -> tuple[Order, bool]:
    """The order of most entries' parts, and whether their readings are pinyin."""
    before = [sides.before for sides in entries]
    after = [before_class(after_class(sides.after, []), []) for sides in entries]

    def mostly(found: Iterable[object]) -> bool:
        return sum(map(bool, found)) > CONVENTION * len(entries)

    def foreign(texts: Sequence[list[Glyph]], word: int) -> bool:
        """One or two unknown words may be misread English, unless they have accents."""
        found = [words[word] for words in map(foreign_words, texts) if words]
        return mostly(found) and (sum(found) > 1.5 or 1 in found)

    def sounds(texts: Sequence[list[Glyph]]) -> bool:
        return mostly(map(_starts_with_pinyin, entries, texts))

    last = [_foreign_end(text) for text in before]
    is_pinyin = sounds(before) or sounds(after) or sounds(last)
    if mostly(map(_has_gloss_first, entries)):
        if foreign(before, 0) or sounds(before):
            return ("reading", "gloss", "headword"), is_pinyin
        if sounds(last) or (foreign(before, -1) and not is_pinyin):
            return ("gloss", "reading", "headword"), is_pinyin
        read = is_pinyin or foreign(after, 0)
        return ("gloss", "headword", "reading") if read else ("gloss", "headword"), is_pinyin

    order: list[Part] = ["headword"]
    if sounds(before) or foreign(before, 0):
        order.insert(0, "reading")
    elif sounds(after):
        order.append("reading")
        after = [
            after_class(_after_pinyin(sides.names.form, text)[1], [])
            for sides, text in zip(entries, after, strict=True)
        ]
    if foreign(after, 0):
        order.append("other" if "reading" in order else "reading")
    order.append("gloss")
    if foreign(after, -1):
        order.append("other" if "reading" in order else "reading")
    return tuple(order), is_pinyin


def _starts_with_pinyin(sides: DividedEntry, text: list[Glyph]) -> bool:
    form, language = sides.names.form, sides.names.language
    return language == "zh" and pinyin.likeness(form, text_of(_after_pinyin(form, text)[0])) > SURELY_PINYIN


def _has_gloss_first(sides: DividedEntry) -> bool:
    return sides.lead.place == "after gloss" or any(glyph.cell.role == "gloss" for glyph in sides.before)


def _foreign_end(glyphs: list[Glyph]) -> list[Glyph]:
    return glyphs[foreign_end(glyphs, 0, ReadingStyle()) :]


def assign(sides: DividedEntry, order: Order, style: ReadingStyle) -> Fields:
    """Divide what stands before and after the headword into the parts that `order` names."""
    found, at = Fields(sides.names, sides.head, examples=sides.examples), order.index("headword")
    if "gloss" not in order[:at]:
        found.romanised = tidied_reading(sides.before) if at else ""
        _take_gloss(found, sides.after, order[at + 1 :], style)
        return found
    _take_gloss(found, sides.before, order[:at], style)
    rest = _take_leading(found, sides.after, order[at + 1 :], style)
    run_on = re.match(r"\n[a-z(][^\n]*", shape(text_of(rest)))  # the gloss may go on below its headword
    end = 0
    if run_on and CJK not in run_on[0] and not any(foreign_words(rest[: run_on.end()])):
        end = run_on.end()
    found.gloss, found.examples = found.gloss + rest[:end], sides.examples or rest[end:]
    return found


def _take_gloss(found: Fields, glyphs: list[Glyph], parts: Order, style: ReadingStyle) -> None:
    """Take the gloss from among the parts on one side of the headword."""
    at = parts.index("gloss")
    glyphs = _take_leading(found, glyphs, parts[:at], style)
    # In a table, whatever else stands before the gloss's own cell is no gloss.
    start = next((at for at, glyph in enumerate(glyphs) if glyph.cell.role == "gloss"), 0)
    glyphs = before_class(after_class(glyphs[start:], found.names.tags), found.names.tags)
    for part in parts[:at:-1]:
        syllables = found.syllables if part == "reading" else 0
        start = foreign_end(glyphs, syllables, style)
        glyphs, printed = glyphs[:start], glyphs[start:]
        if part == "reading":
            found.romanised = tidied_reading(printed)
    found.gloss = trimmed_gloss(
        [glyph for glyph in glyphs if glyph.cell.role != "reading" or "reading" in parts]
    )


def _take_leading(found: Fields, glyphs: list[Glyph], parts: Order, style: ReadingStyle) -> list[Glyph]:
    """Take a reading or another language from the start of a text, and give the rest."""
    names = found.names
    for part in parts:
        glyphs = after_class(glyphs, names.tags)
        printed: list[Glyph] = []
        if style.pinyin and part == "reading":
            printed, rest = _after_pinyin(names.form, glyphs)
        if not printed:
            syllables = found.syllables if part == "reading" else 0
            end, close = foreign_start(glyphs, syllables, style)
            printed, rest = glyphs[:end], glyphs[end:]
            if close:
                found.warning = "it is unclear where the English starts"
        if part == "reading":
            found.romanised = tidied_reading(printed)
        spellings = len(names.spellings)
        glyphs = rest[names.take_following(text_of(rest)) :] if CJK in shape(text_of(rest[:6])) else rest
        if len(names.spellings) > spellings:  # with a reading of its own
            glyphs = glyphs[foreign_start(glyphs, len(names.spellings[-1]), style)[0] :]
    return glyphs


def _after_pinyin(form: str, glyphs: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """The pinyin that a text starts with, and the rest."""
    end, fit = pinyin.leading_pinyin(form, text_of(glyphs))
    while end < len(glyphs) and glyphs[end].cell.role == "reading":
        end += 1
    return (glyphs[:end], glyphs[end:]) if fit > 0.5 else ([], glyphs)
