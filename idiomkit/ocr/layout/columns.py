"""Set a page's running header and footer aside, and divide the rest into columns."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from idiomkit.languages.japanese import is_kana
from idiomkit.ocr.layout.pieces import Gutter, Piece, gutters, in_rows
from idiomkit.ocr.scripts import CJK, shape

MAX_COLUMNS = 6  # unless the user counts more
CROSSING = 0.25  # the share of lines, such as headings, that may cross a gutter
OFF_CENTRE = 0.3  # how far, in column widths, a gutter may be from where equal columns would have it
APART = 0.8  # letter heights of extra space that set a header off
_PAGE_NUMBER = re.compile(r"\W*(\d{1,4}|[ivxlc]{1,7})[^\w.)]*")
_PROSE = re.compile(r"(?<![^\W\d])(?!(?:of|and|the|for|to|in)\b)[a-z]{2,}\b")  # titles have capitals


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
            if _is_running(
                edge[depth],
                apart=gap > usual + APART * (1 + all(piece.kind == "cjk" for piece in edge[depth])),
                foot=foot,
            ) and (not depth or _is_short(band, aside)):
                aside.update(band)
    return [piece for piece in pieces if piece not in aside], [piece for piece in pieces if piece in aside]


def _is_short(band: Sequence[Piece], aside: set[Piece]) -> bool:
    """Whether a header may reach as deep as this band: all in it are titles and numbers."""
    return all(piece in aside or (piece.kind != "cjk" and not _PROSE.search(piece.text)) for piece in band)


def _is_running(row: Sequence[Piece], *, apart: bool, foot: bool) -> bool:
    kinds = {piece.kind for piece in row}
    numbered = any(_PAGE_NUMBER.fullmatch(piece.text) for piece in row)
    prose = any(piece.kind == "english" and _PROSE.search(piece.text) for piece in row)
    if "cjk" in kinds and (prose or not apart):
        return False  # an entry
    if numbered or (apart and re.search(r"^\d{2,4} | \d{2,4}$", " ".join(piece.text for piece in row))):
        return apart or not prose
    return (
        apart
        and not prose
        and not ("cjk" in kinds and (foot or "english" in kinds))
        and "sentence" not in kinds
    )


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


def find_columns(pieces: Sequence[Piece], count: int | None = None, usual: int = 1) -> list[list[Piece]]:
    """The pieces of each column. Unlike a table's, columns are equally wide and alike in content.

    The book's `usual` number needs only its gutters, and a given `count` not even those.
    """
    if not pieces or count == 1:
        return [list(pieces)]
    found = gutters(pieces, CROSSING)
    counts = [count] if count else range(MAX_COLUMNS, 1, -1)
    for tried in counts:
        cuts = _even_cuts(pieces, found, tried, force=bool(count))
        parts = divided(pieces, cuts) if cuts else []
        if count or (parts and (tried == usual or are_columns(parts))):
            return [part for part in parts if part]
    return [list(pieces)]


def divided(pieces: Sequence[Piece], cuts: Sequence[float]) -> list[list[Piece]]:
    """The pieces that start between each two cuts. One that runs over a cut is parted where a cell starts."""
    parts: list[list[Piece]] = [[] for _ in range(len(cuts) + 1)]
    for piece in pieces:
        parts[bisect(cuts, piece.start)].append(piece)
    for index, cut in enumerate(cuts):
        starts = sorted(piece.start for piece in parts[index + 1])
        for piece in [piece for piece in parts[index] if starts and piece.end > cut]:
            margin = starts[len(starts) // 4] + piece.drift
            spaces = (at + 1 for at, glyph in enumerate(piece.glyphs[:-1]) if glyph.char == " ")
            if at := next((at for at in spaces if abs(piece.glyphs[at].left - margin) < 0.4), 0):
                parts[index][parts[index].index(piece)] = Piece(piece.glyphs[:at], piece.joined, piece.drift)
                parts[index + 1].append(Piece(piece.glyphs[at:], False, piece.drift))
    return parts


def _even_cuts(pieces: Sequence[Piece], found: Sequence[Gutter], count: int, *, force: bool) -> list[float]:
    """The gutters nearest to equal shares of the text, of those with text on their right like the first."""
    starts, ends = sorted(piece.start for piece in pieces), sorted(piece.end for piece in pieces)
    left, right = starts[len(starts) // 50], ends[-1 - len(ends) // 50]
    width = (right + 2 - left) / count

    def opening(x: float) -> Counter[str]:
        kinds = [piece.kind for piece in pieces if x - 1 < piece.start < x + 3]
        return Counter({kind: kinds.count(kind) / len(kinds) for kind in set(kinds)})

    first, cuts = opening(left), []
    for ideal in (left + width * index for index in range(1, count)):
        near = [gutter for gutter in found if abs(gutter.end - ideal) < OFF_CENTRE * width]
        if not (near or force):
            return []
        near = near or [Gutter(ideal - 1, ideal)]
        cuts.append(
            min(
                near, key=lambda each: 2 * abs(each.end - ideal) / width + (first - opening(each.end)).total()
            ).cut
        )
    return cuts


def are_columns(parts: Sequence[Sequence[Piece]]) -> bool:
    """Whether each part holds whole entries, or the run-on end of one."""
    counts = [Counter(piece.kind for piece in part) for part in parts]
    whole = [count["cjk"] > 0 and count["english"] >= 0.3 * count["cjk"] for count in counts]
    if not whole[0] or not all(parts) or len(in_rows(parts[0])) < 3:
        return False
    top, foot = min(piece.top for piece in parts[0]), max(piece.bottom for piece in parts[0])
    running = not gutters(parts[0], CROSSING)

    def shortest_runs(part: Sequence[Piece]) -> int:
        lengths = sorted(shape(piece.text).count(CJK) for piece in part if piece.kind in ("cjk", "sentence"))
        return lengths[len(lengths) // 4]

    for part, count, complete in list(zip(parts, counts, whole, strict=True))[1:]:
        short = part is parts[-1] and max(piece.bottom for piece in part) < (top + foot) / 2
        like_first = complete and (running or shortest_runs(part) - shortest_runs(parts[0]) < 4)
        if not (like_first or (count["english"] and (running or short))):
            return False
    return True
