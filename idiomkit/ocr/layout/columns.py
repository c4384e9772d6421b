"""Divide a page's body into columns, and a column into bands."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import partial

from idiomkit.ocr.layout.pieces import Gutter, Kind, Piece, gutters, in_rows

MAX_COLUMNS = 6  # unless the user counts more
CROSSING = 0.25  # the share of lines, such as headings, that may cross a gutter
FURTHEST_GUTTER = 0.3  # how far, in column widths, a gutter may be from where equal columns would have it
MORE_SENTENCES = 2  # times the share of sentences in the first column's CJK, from which another is unlike it
AS_FULL = 0.6  # a band with this share of the fullest one's headwords or glosses is as good a choice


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


def first_full(counts: Sequence[float]) -> int:
    """The first of some bands that has about as much as any."""
    return next(at for at, count in enumerate(counts) if count >= AS_FULL * max(counts))


def _even_cuts(pieces: Sequence[Piece], found: Sequence[Gutter], count: int, *, force: bool) -> list[float]:
    """The gutters nearest to equal shares of the text, of those with text on their right like the first."""
    starts, ends = sorted(piece.start for piece in pieces), sorted(piece.end for piece in pieces)
    left, right = starts[len(starts) // 50], ends[-1 - len(ends) // 50]
    width = (right + 2 - left) / count

    def opening(x: float) -> Counter[str]:
        kinds = [piece.kind for piece in pieces if x - 1 < piece.start < x + 3]
        return Counter({kind: kinds.count(kind) / len(kinds) for kind in set(kinds)})

    def misfit(gutter: Gutter, ideal: float) -> float:
        return 2 * abs(gutter.end - ideal) / width + (first - opening(gutter.end)).total()

    first, cuts = opening(left), []
    for ideal in (left + width * index for index in range(1, count)):
        near = [gutter for gutter in found if abs(gutter.end - ideal) < FURTHEST_GUTTER * width]
        if not (near or force):
            return []
        cuts.append(min(near, key=partial(misfit, ideal=ideal), default=Gutter(ideal - 1, ideal)).cut)
    return cuts


def are_columns(parts: Sequence[Sequence[Piece]]) -> bool:
    """Whether each part holds whole entries, or the run-on end of one."""
    counts = [Counter(piece.kind for piece in part) for part in parts]
    whole = [count["cjk"] > 0 and count["english"] >= 0.3 * count["cjk"] for count in counts]
    if not whole[0] or not all(parts) or len(in_rows(parts[0])) < 3:
        return False
    top, foot = min(piece.top for piece in parts[0]), max(piece.bottom for piece in parts[0])
    running = not gutters(parts[0], CROSSING)
    if not running and any(_has_more_sentences(count, counts[0]) for count in counts):
        return False  # they are a table's examples
    for part, count, complete in list(zip(parts, counts, whole, strict=True))[1:]:
        short = part is parts[-1] and max(piece.bottom for piece in part) < (top + foot) / 2
        if not (complete or (count["english"] and (running or short))):
            return False
    return True


def _has_more_sentences(count: Counter[Kind], first: Counter[Kind]) -> bool:
    """As if the first column had one more."""
    return count["sentence"] * first["cjk"] > MORE_SENTENCES * (first["sentence"] + 1) * max(1, count["cjk"])
