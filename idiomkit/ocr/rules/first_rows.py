"""Find where each entry of a column starts, which need not be the row of its headword."""

from collections.abc import Sequence
from itertools import pairwise

from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.layout.rows import SPACED, PrintedRow, is_full
from idiomkit.ocr.proofing import pinyin
from idiomkit.ocr.rules.starts import SHORT, StartStyle
from idiomkit.ocr.scripts import CJK, is_idiom

OFF_CENTRE = 1.1  # letter heights, or half a line, by which the ends of a centred cell may differ
ALL_ALIKE = 0.8  # the share of a column's entries that shows how all are set


def first_rows(column: Sequence[PrintedRow], likely: Sequence[int], style: StartStyle) -> set[int]:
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
    tabled = column[heads[0]].cell.role != "text"
    starts = _centred(column, heads) if tabled else _spaced(column, heads)
    return set(starts or (_first_row(column, before + 1, at, style) for before, at in pairwise([-1, *heads])))


def _centred(column: Sequence[PrintedRow], heads: Sequence[int]) -> list[int]:
    """In a table whose headwords stand at the middle of their glosses, the top rows of those."""
    lines = [at for at, row in enumerate(column) if row.gloss]
    cells = [column[at].head or column[at].cell for at in heads]
    middles = [(cell.top + cell.bottom) / 2 for cell in cells]
    steps = sorted(column[below].middle - column[above].middle for above, below in pairwise(lines))
    starts, fits, shown = list[int](), [], False
    for head, middle, following in zip(heads, middles, [*middles[1:], float("inf")], strict=True):
        while not starts and lines and 2 * middle - column[lines[0]].middle > following - 1:
            del lines[0]  # a heading, or the end of an entry from the page before
        top = column[lines[0]].middle if lines else middle
        own = [at for at in lines if column[at].middle < 2 * middle - top + OFF_CENTRE]
        if len(own) != 1:
            ys = [column[at].middle for at in own]
            fits.append(
                bool(own) and abs(ys[0] + ys[-1] - 2 * middle) < OFF_CENTRE and ys[-1] < following - 1
            )
            # Lines that start level with the headwords can pass for centred, if they are evenly spaced.
            shown |= fits[-1] and (len(own) % 2 == 0 or steps[len(steps) // 2] > 1.1 * (ys[1] - ys[0]))
        start = min([head, *own])
        while start and not column[start - 1].gloss and middle - column[start - 1].middle < 2:
            start -= 1  # another of its cells is taller
        starts.append(start)
        del lines[: len(own)]
    return starts if shown and sum(fits) >= ALL_ALIKE * len(fits) else []


def _spaced(column: Sequence[PrintedRow], heads: Sequence[int]) -> list[int]:
    """Where the widest space between two headwords is not just above the second, the rows below it."""
    widest = [
        max(range(at, min(before + 1, at - 1), -1), key=lambda row: column[row].drop)
        for before, at in pairwise(heads)
    ]
    above = sum(
        column[row].drop > column[at].drop + SPACED for row, at in zip(widest, heads[1:], strict=True)
    )
    if len(heads) < 3 or above < ALL_ALIKE * len(widest):
        return []
    spaced = [row for row in range(heads[0] + 1) if column[row].drop > SPACED]
    return [max(spaced, default=0), *widest]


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


def _gloss_runs_on(upper: Cell | None, lower: Cell | None) -> bool:
    """True where a table's gloss starts at its margin in one row, and hangs indented in the next."""
    if not (upper and lower) or lower.text[0].isupper():
        return False
    hangs = abs(upper.indent) < 0.5 and 0.8 < lower.indent < 5
    return hangs and (upper.text.endswith("-") or _fills_line(upper, lower))


def headword_runs_on(first: PrintedRow, second: PrintedRow, style: StartStyle) -> bool:
    """True if a headword is too long for the first row, and goes on in the second."""
    lead, head = style.lead(first), first.head
    if not (lead and head and second.head and second.head.shape.startswith(CJK)):
        return False
    if lead.place == "after gloss" or lead.end < len(head.text) - 1 or not head.shape.endswith((CJK, ",")):
        return False
    if head.role == "text" or head.text.endswith(","):
        return head.room < SHORT + 1 and (len(lead.form) > 4 or not is_idiom(lead.form))
    # In a table the longest headwords fill their cells too, but then the next row has all that this one has.
    filled = [len({cell.band for cell in row.cells + row.beside}) for row in (first, second)]
    emptier = head.room < SHORT and (not second.gloss or filled[1] < filled[0] - 1)
    return len(lead.form) > 2 and (emptier or _gloss_runs_on(first.gloss, second.gloss))
