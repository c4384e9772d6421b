"""Find where each entry of a column starts, which need not be the row of its headword."""

from collections.abc import Sequence
from itertools import pairwise

from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.layout.rows import SHORT, PrintedRow, is_full
from idiomkit.ocr.layout.starts import StartStyle
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.scripts import CJK, is_idiom


def mark_starts(column: Sequence[PrintedRow], style: StartStyle, before: PrintedRow | None) -> None:
    """Say of each row whether it starts an entry. `before` ends the column before, if that goes on."""
    for row, indent, previous in zip(column, style.indents(column), [before, *column], strict=False):
        row.start_indent = indent
        row.start_odds = style.score(row, indent, previous)
    for at in _first_rows(column, [at for at, row in enumerate(column) if row.start_odds > 0], style):
        column[at].starts_entry = True


def _first_rows(column: Sequence[PrintedRow], likely: Sequence[int], style: StartStyle) -> set[int]:
    """The rows that start entries, given those that look like the row of a headword."""
    heads: list[int] = []
    for at in likely:
        if heads[-1:] == [at - 1]:
            above, row = column[at - 1 : at + 1]
            # A headword after its gloss may stand on the gloss's second line.
            deeper = row.cell.left > above.cell.left + 1
            awaited = style.place == "after gloss" and not style.lead(above) and deeper
            if awaited or headword_runs_on(above, row, style):
                continue
        heads.append(at)
    if not heads:
        return set()
    spans = [(before + 1, at) for before, at in pairwise([-1, *heads])]
    if column[heads[0]].cell.role != "text":
        return {_top_of_table_row(column, *span) for span in spans}
    return {_first_row(column, *span, style) for span in spans}


def _top_of_table_row(column: Sequence[PrintedRow], earliest: int, at: int) -> int:
    """The first row that has a line of the same row of the table as a headword."""
    number = (column[at].head or column[at].cell).table_row
    while at > earliest and number is not None and column[at - 1].cell.table_row == number:
        at -= 1
    return at


def _first_row(column: Sequence[PrintedRow], earliest: int, at: int, style: StartStyle) -> int:
    """Where one entry starts: at the first line of a gloss that runs on to its headword, or at its pinyin."""
    row, lead = column[at], style.lead(column[at])
    if at == earliest or not lead or not row.head or row.head.role != "text":
        return at
    above = column[at - 1]
    if style.place == "after gloss":
        while at > earliest and _fills_line(column[at - 1].cells[-1], column[at].cell):
            at -= 1
        return at
    fits = pinyin.likeness(lead.form, above.text) > max(0.8, pinyin.likeness(lead.form, row.text))
    return at - (fits and CJK not in above.cell.shape)


def _fills_line(upper: Cell, lower: Cell) -> bool:
    """True if English goes on in a line that is no further out, since its next word found no room."""
    unfinished = CJK not in upper.shape and not upper.text.endswith((".", "?", "!"))
    return unfinished and upper.left < lower.left + 0.5 and is_full(upper, lower)


def headword_runs_on(first: PrintedRow, second: PrintedRow, style: StartStyle) -> bool:
    """True if a headword is too long for the first row, and goes on in the second."""
    lead, head = style.lead(first), first.head
    if not (lead and head and second.head and second.head.shape.startswith(CJK)):
        return False
    if lead.place == "after gloss" or lead.end < len(head.text) - 1 or not head.shape.endswith((CJK, ",")):
        return False
    if head.role == "text":
        return head.room < SHORT + 1 and (len(lead.form) > 4 or not is_idiom(lead.form))
    return head.table_row is not None and head.table_row == second.head.table_row
