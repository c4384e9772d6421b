"""Finding a table's headwords: the band that holds them, and the lines of each one's cell."""

import re
from collections.abc import Sequence
from itertools import pairwise

from idiomkit.languages.japanese import is_kana
from idiomkit.ocr.entries.headwords import Names, find_lead
from idiomkit.ocr.layout.columns import first_full
from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.layout.pieces import IN_LINE, SAME_INDENT, SAME_ROW
from idiomkit.ocr.layout.rows import SHORT, Lines, extra_space, is_full, line_spacing
from idiomkit.ocr.scripts import CJK, is_idiom, is_listed, is_word_class

LINES_AN_IDIOM = 5  # what a listed one counts for, since a band of definitions has several lines a row
ALWAYS_FITS = 2  # characters, which even the narrowest column of headwords has room for
USUAL_IDIOM = 4  # characters, which fill a column that was made for them
PADDED = 0.25  # gaps in the fullest band, for each line of headwords, from which gaps divide all rows
TALLER_LINES = 1.3  # times the table's line spacing, which a CJK font may take
FLUSH_LEFT = 0.4  # the share of a band's lines that start at its margin, if it has one
NAMED_TWICE = 0.8  # the share of headwords with a reading or spelling below, from which it is in their cell
_SENTENCE = re.compile(rf"{CJK}[。.!?]")


def headword_band(bands: Sequence[Lines]) -> int | None:
    """The first that is full of them."""
    counts = list(map(_headword_count, bands))
    return first_full(counts) if any(counts) else None


def _headword_count(band: Lines) -> float:
    """How many headwords a band may hold. A sentence counts half, however many lines it takes."""
    names, sentences, is_in_sentence = set(), 0, False
    for line in reversed(band):
        is_half_full = line.room < line.right - line.left
        if _SENTENCE.search(line.shape):
            sentences += 1
            is_in_sentence = True
        elif CJK in line.shape and not (is_in_sentence and is_half_full):
            is_in_sentence = False
            if not is_word_class(line.text.strip("()[]")):
                names.add(line.text)
    return len(names) + sentences / 2 + LINES_AN_IDIOM * sum(map(is_idiom, names))


def headword_cells(band: Lines, others: Sequence[Lines], language: str) -> list[list[Cell]]:
    """The lines of each headword's cell, with any reading or other spelling. `others` are the other bands."""
    wrapping = _Wrapping(band, others)
    cells: list[list[Cell]] = []
    for line in band:
        above = cells[-1][-1] if cells else None
        if CJK not in line.shape:
            if above and line.middle - above.middle < 2 * wrapping.spacing:
                cells[-1].append(line)
        elif above and wrapping.joins(above, line):
            cells[-1].append(line)
        else:
            cells.append([line])
    return _with_second_names(cells, language)


class _Wrapping:
    """Tells by the other bands where a headword goes on, since the longest fill their line anyway."""

    def __init__(self, band: Lines, others: Sequence[Lines]) -> None:
        self.spacing = line_spacing(band, *others)
        self._others, self._fullest = others, max(others, key=len)
        pairs, own_spacing = list(pairwise(self._fullest)), line_spacing(self._fullest)
        gaps = sum(extra_space(*pair, self.spacing) > IN_LINE for pair in pairs)
        self._is_padded = gaps > PADDED * len(band)
        run_ons = [pair for pair in pairs if is_full(*pair) and not extra_space(*pair, own_spacing)]
        self._hanging = _hanging(self._fullest, run_ons)
        self._run_ons = [] if self._hanging else [below for _, below in run_ons]

    def joins(self, above: Cell, line: Cell) -> bool:
        if len(above.text) <= ALWAYS_FITS:
            return False
        if _is_beside(line, self._hanging):
            return True
        is_long = len(above.text) > USUAL_IDIOM
        spacing = TALLER_LINES * self.spacing if is_long else self.spacing
        if extra_space(above, line, spacing):
            return False
        if above.text.endswith(","):
            return True
        if above.room > SHORT:
            return False
        lacking = sum(_is_beside(above, other) - _is_beside(line, other) for other in self._others)
        if lacking > 1 or not _is_beside(line, self._fullest):
            return True
        # Without gaps between the rows, a full line may as well be the last of its cell.
        gloss_goes_on = _is_beside(line, self._run_ons) and (self._is_padded or lacking > 0)
        return is_long and (gloss_goes_on or is_listed(above.text + line.text))


def _is_beside(line: Cell, band: Lines) -> bool:
    return any(abs(each.middle - line.middle) < SAME_ROW for each in band)


def _hanging(band: Lines, run_ons: Sequence[tuple[Cell, Cell]]) -> list[Cell]:
    """The lower lines of those pairs, if the band indents them. Centred text has no margin to indent from."""
    at_margin = {line for line in band if abs(line.indent) < SAME_INDENT}
    indented = [below for above, below in run_ons if above in at_margin and below.indent > SAME_INDENT]
    if len(indented) < 2 or len(at_margin) < FLUSH_LEFT * len(band):
        return []
    return [line for line in indented if not line.text[0].isupper()]


def second_name(cell: Lines, language: str) -> Lines:
    """The last lines of a headword's cell, if they are its reading or its other spelling."""
    for start in range(1, len(cell)):
        first, second = ("".join(line.text for line in part) for part in (cell[:start], cell[start:]))
        lead = find_lead(first, language)
        if lead and Names(lead.form, language).take(second):
            return cell[start:]
    return []


def _with_second_names(cells: list[list[Cell]], language: str) -> list[list[Cell]]:
    """Neighbours in a list may be alike by chance, so nearly every headword must have one."""
    joined: list[list[Cell]] = []
    for cell in cells:
        last = joined[-1] if joined else []
        may_go_on = not second_name(last, language) or (is_kana(cell[0].text) and last[-1].room < SHORT)
        if last and may_go_on and second_name(last + cell, language):
            joined[-1] = last + cell
        else:
            joined.append(cell)
    named_twice = sum(bool(second_name(cell, language)) for cell in joined)
    return joined if named_twice > NAMED_TWICE * len(joined) else cells
