"""Group a book's rows into blocks, each an entry or lines that belong to none, across columns and pages."""

import re
from collections.abc import Iterable, Iterator

from idiomkit.ocr.entries.entry import MAX_ROWS, TextBlock
from idiomkit.ocr.layout.book import Spread
from idiomkit.ocr.layout.first_rows import mark_starts
from idiomkit.ocr.layout.rows import SPACED, PrintedRow
from idiomkit.ocr.layout.starts import StartStyle
from idiomkit.ocr.scripts import reads_as_english

OPEN_CALL = 1.0  # a start score nearer to 0 than this is put before a person
SET_OFF = 0.8  # line spacings of extra space that end an entry
OUTDENTED = 1.5  # letter heights left of all of an entry's lines


def find_blocks(pages: Iterable[Spread], style: StartStyle) -> Iterator[TextBlock]:
    """The blocks of pages in order. An entry goes on only to the very next number."""
    block: TextBlock | None = None
    last = None
    for spread in pages:
        if block and (last != spread.number - 1 or not block.starts):
            yield _ended(block)
            block = None
        last = spread.number
        for column in spread.columns:
            mark_starts(column, style, block.rows[-1] if block else None)
            for row in column:
                indent = row.start_indent
                if row.gloss and row.gloss.role == "text":
                    row.gloss.indent = row.gloss.left - row.gloss.drift - style.anchor(row) + indent
                    row.gloss.body_indent = style.indent
                apart = block and block.starts and _stands_apart(row, indent, style)
                if block and (row.starts_entry or apart or len(block.rows) >= MAX_ROWS):
                    yield block
                    block = None
                block = block or TextBlock([], row.starts_entry)
                block.rows.append(row)
                if abs(row.start_odds) < OPEN_CALL and style.lead(row):
                    block.warnings.append(f'it is unclear whether "{row.text}" starts an entry')
    if block:
        yield _ended(block)


def _stands_apart(row: PrintedRow, indent: float, style: StartStyle) -> bool:
    """True for a heading or a paragraph that is no part of the entry above it."""
    first = row.cell
    hangs = first.role == "text" and style.indent > 1 and abs(indent - style.indent) < 1.5
    if row.drop > max(SET_OFF, style.drop) and not hangs:
        return True
    if first.role != "text" or style.centred:
        return False
    if style.indent > 1 and abs(indent) < 0.3 * style.indent and re.match(r"[\[【]?[A-Z\ufffd]", first.text):
        is_word = re.match("[A-Z]([a-z]| )", first.text) and reads_as_english(first.text.split()[0])
        return not is_word  # but a headword that was read as letters
    centred = indent > 8 and first.room > 5 and (len(row.text) < 4 or abs(indent - first.room) < 4)
    return indent < min(0, style.indent) - OUTDENTED or (centred and row.drop > SPACED)


def _ended(block: TextBlock) -> TextBlock:
    """Warn if the entry looks cut off by the end of the pages read."""
    last = block.rows[-1].cells[-1]
    is_full = last.role == "text" and last.room < 1.5 and len(block.rows) > 1
    if last.text.endswith(("-", ";", ",")) or (is_full and last.text[-1].isalpha()):
        block.warnings.append("the entry may go on, on a page that was not read")
    return block
