"""A page as pieces of text, with its furniture set aside: running headers and footers, and furigana."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from statistics import median

from idiomkit.languages.japanese import is_kana
from idiomkit.ocr.layout.pieces import Piece, in_rows, pieces_of
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.scripts import CJK, shape

APART = 0.8  # letter heights of extra space that set a header off
_PAGE_NUMBER = re.compile(r"\W*(\d{1,4}|[ivxlc]{1,7})[^\w.)]*")
_PROSE = re.compile(r"(?<![^\W\d])(?!(?:of|and|the|for|to|in)\b)[a-z]{2,}\b")  # titles have capitals


class PrintedPage:
    """It is worked out once, however many readings are tried."""

    def __init__(self, number: int, page: Page, language: str) -> None:
        self.number, self.size, self.exact = number, page.size, page.exact
        self.pieces = pieces_of(page)
        if language == "ja":
            self.pieces = without_ruby(self.pieces)
        self.row_letters = [text for row in in_rows(self.pieces) if (text := _letters_of(row))]
        self._body, self._margins = without_margins(self.pieces)
        rows = in_rows(self._body)
        self._end_rows = [*rows[:1], *rows[1:][-1:]]

    def body_and_margins(self, furniture: Collection[str]) -> tuple[list[Piece], list[Piece]]:
        """Its pieces, and those of its running header and footer: known ones, and any that stand apart."""
        known = [piece for row in self._end_rows if _letters_of(row) in furniture for piece in row]
        return [piece for piece in self._body if piece not in known], self._margins + known


def _letters_of(row: Sequence[Piece]) -> str:
    return re.sub(r"[\W\d]", "", "".join(piece.text for piece in row))


def find_furniture(pages: Iterable[PrintedPage]) -> set[str]:
    """The letters of each line that recurs at the top or the foot of pages, and stands nowhere else."""
    at_ends: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for page in pages:
        if 2 * sum(text in anywhere for text in page.row_letters) > len(page.row_letters):
            continue  # it was scanned twice
        at_ends.update({*page.row_letters[:1], *page.row_letters[-1:]})
        anywhere.update(page.row_letters)
    return {text for text, count in at_ends.items() if count == anywhere[text] > 1}


def without_margins(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The body of a page, and its running header and footer."""
    rows = in_rows(pieces)
    gaps = [
        min(piece.top for piece in below) - max(piece.bottom for piece in above)
        for above, below in pairwise(rows)
    ]
    usual = max(0.0, median(gaps)) if len(gaps) > 4 else 0.3
    aside: set[Piece] = set()
    for edge, between, foot in ((rows, gaps, False), (rows[::-1], gaps[::-1], True)):
        for depth, gap in enumerate(between[:3]):
            band = [piece for row in edge[: depth + 1] for piece in row]
            is_all_cjk = all(piece.kind == "cjk" for piece in edge[depth])
            is_apart = gap > usual + APART * (2 if is_all_cjk else 1)
            if _is_running(edge[depth], apart=is_apart, foot=foot) and (not depth or _is_short(band, aside)):
                aside.update(band)
    return [piece for piece in pieces if piece not in aside], [piece for piece in pieces if piece in aside]


def _is_short(band: Sequence[Piece], aside: set[Piece]) -> bool:
    """Whether a header may reach as deep as this band: all in it are titles and numbers."""
    return all(piece in aside or (piece.kind != "cjk" and not _PROSE.search(piece.text)) for piece in band)


def _is_running(row: Sequence[Piece], *, apart: bool, foot: bool) -> bool:
    kinds = {piece.kind for piece in row}
    numbered = any(_PAGE_NUMBER.fullmatch(piece.text) for piece in row)
    prose = any(piece.kind in ("english", "cjk") and _PROSE.search(piece.text) for piece in row)
    if "cjk" in kinds and (prose or not apart):
        return False  # an entry
    if numbered or (apart and re.search(r"^\d{2,4} | \d{2,4}$", " ".join(piece.text for piece in row))):
        return apart or not prose
    may_be_entry = "sentence" in kinds or ("cjk" in kinds and (foot or "english" in kinds))
    return apart and not prose and not may_be_entry


def without_ruby(pieces: Sequence[Piece]) -> list[Piece]:
    """Leave out the small kana that stand above kanji."""
    large = [piece for piece in pieces if CJK in shape(piece.text) and not is_kana(piece.text)]

    def is_ruby(piece: Piece) -> bool:
        return is_kana(piece.text) and any(
            base.left - 1 < piece.left < base.right
            and 0.5 < base.middle - piece.middle < base.bottom - base.top
            and (_pitch(piece) < 0.7 * _pitch(base) or _is_spread(piece))
            for base in large
        )

    return [piece for piece in pieces if not is_ruby(piece)]


def _is_spread(piece: Piece) -> bool:
    """True for characters with a space after each, as ruby has where its base is wider."""
    return re.fullmatch(r"\S(?: \S)+", piece.text) is not None


def _pitch(piece: Piece) -> float:
    """The width that one of its CJK characters takes."""
    own = [glyph for glyph in piece.glyphs if shape(glyph.char) == CJK] or piece.glyphs
    steps = [after.right - before.right for before, after in pairwise(own)]
    return median(steps) if steps else own[0].right - own[0].left
