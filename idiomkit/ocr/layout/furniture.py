"""Running headers and footers, known by recurring at the ends of a book's pages."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from idiomkit.ocr.layout.columns import without_margins, without_ruby
from idiomkit.ocr.layout.pieces import Piece, in_rows, pieces_of
from idiomkit.ocr.readers.lines import Page


def _pieces(page: Page, language: str) -> list[Piece]:
    pieces = pieces_of(page)
    return without_ruby(pieces) if language == "ja" else pieces


def _letters_of(row: Sequence[Piece]) -> str:
    return re.sub(r"[\W\d]", "", "".join(piece.text for piece in row))


def find_furniture(pages: Iterable[Page], language: str) -> set[str]:
    """The letters of each line that recurs at the top or the foot of pages, and stands nowhere else."""
    at_ends: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for page in pages:
        texts = [text for row in in_rows(_pieces(page, language)) if (text := _letters_of(row))]
        at_ends.update({*texts[:1], *texts[-1:]})
        anywhere.update(texts)
    return {text for text, count in at_ends.items() if count == anywhere[text] > 1}


def body_and_margins(
    page: Page, language: str, furniture: Collection[str] = ()
) -> tuple[list[Piece], list[Piece]]:
    """A page's pieces, and those of its running header and footer: known ones, and any that stand apart."""
    body, margins = without_margins(_pieces(page, language))
    rows = in_rows(body) if furniture else []
    known = [piece for row in (*rows[:1], *rows[1:][-1:]) if _letters_of(row) in furniture for piece in row]
    return [piece for piece in body if piece not in known], margins + known
