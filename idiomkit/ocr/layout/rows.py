"""Arrange a page as columns of rows. Where a column is a table, each of its bands gets a role."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from idiomkit.languages import source_language
from idiomkit.ocr.layout.columns import (
    CROSSING,
    are_columns,
    divided,
    find_columns,
)
from idiomkit.ocr.layout.furniture import body_and_margins
from idiomkit.ocr.layout.glyphs import Cell, Glyph, Role
from idiomkit.ocr.layout.pieces import SAME_INDENT, Piece, commonest, gutters, in_rows, upright
from idiomkit.ocr.overrides import Overrides
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.scripts import CJK, shape

NEARLY_ALL = 0.6  # a band with this share of the fullest one's headwords or glosses is as good a choice
LEVEL = 1.3  # letter heights; a cell further from every row of glosses makes a row of its own


@dataclass(eq=False)
class PrintedRow:
    cells: list[Cell]  # from the left: headword, reading and gloss, or the one of running text
    beside: list[Cell] = field(default_factory=list)  # in the other bands
    above: "PrintedRow | None" = None  # in its column
    below: "PrintedRow | None" = None
    drop: float = 0.0  # how much further than usual it stands below the row above, in line spacings

    @cached_property
    def head(self) -> Cell | None:
        """The cell in which a headword would stand."""
        return next((cell for cell in self.cells if cell.role in ("text", "headword")), None)

    @cached_property
    def gloss(self) -> Cell | None:
        return next((cell for cell in self.cells if cell.role in ("text", "gloss")), None)

    @property
    def middle(self) -> float:
        return (self.gloss or self.cells[0]).middle

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)


@dataclass
class Spread:
    """A page's rows, column by column, and what stands outside them."""

    columns: list[list[PrintedRow]]
    margins: list[Cell]


def columns_of(body: list[Piece], how: Overrides, usual: int = 1) -> list[list[Piece]]:
    upright(body)
    parts = find_columns(body, how.columns, usual)
    if how.layout == "table" and len(parts) > 1 and not are_columns(parts):
        parts = [body]  # the user counted the columns of the table
    parts = [part for part in parts if part]
    for part in parts:
        upright(part)
    return parts


def place_cells(cells: Iterable[Cell], page: Page, number: int, column: int) -> None:
    for cell in cells:
        cell.page, cell.column, cell.size, cell.exact = number, column, page.size, page.exact


def arrange(
    page: Page, number: int, language: str, how: Overrides, furniture: Collection[str] = ()
) -> Spread:
    body, margins = body_and_margins(page, language, furniture)
    parts = columns_of(body, how)
    spread = Spread([_rows(part, language, how) for part in parts], [Cell(piece.glyphs) for piece in margins])
    place_cells(spread.margins, page, number, 0)
    for column, rows in enumerate(spread.columns):
        place_cells((cell for row in rows for cell in row.cells + row.beside), page, number, column)
    return spread


def _rows(pieces: list[Piece], language: str, how: Overrides) -> list[PrintedRow]:
    cuts = [gutter.cut for gutter in gutters(pieces, 2 * CROSSING if how.layout == "table" else CROSSING)]
    bands = [band for band in divided(pieces, cuts) if band]
    roles = _roles(bands, language, how)
    main = [at for at, role in enumerate(roles) if role != "other"]
    # Beside a few lines of running text, spaces line up by chance.
    after = bands[main[-1] + 1 :][:1]
    chance = roles[main[-1]] == "text" and after and len(in_rows(after[0])) < 3 and _purity(after[0]) > 0.5
    if chance:
        main.append(main[-1] + 1)
    if how.layout == "entries" or chance:
        span = slice(main[0], main[-1] + 1)
        bands[span], roles[span] = [[piece for band in bands[span] for piece in band]], ["text"]

    rows: list[PrintedRow] = []
    order: list[Role] = ["text", "gloss", "headword", "reading", "other"]
    for at in sorted(range(len(bands)), key=lambda at: order.index(roles[at])):
        others, sentence = list(rows), None
        for cell in cells_of(bands[at], roles[at], at):
            row = min(others, key=lambda row: abs(row.middle - cell.middle), default=None)
            if row and cell.role == "other":
                row = sentence if sentence and cell.text[0].islower() else row  # a sentence stays together
                row.beside.append(cell)
                begun = row is sentence or (cell.text[0].isupper() and " " in cell.text)
                sentence = row if begun and cell.text[-1].isalpha() else None
            elif row and abs(row.middle - cell.middle) < LEVEL and all(each.band != at for each in row.cells):
                row.cells = sorted([*row.cells, cell], key=lambda each: each.band)
            else:
                rows.append(PrintedRow([cell]))
    rows.sort(key=lambda row: row.middle)
    link_rows(rows)
    return rows


def link_rows(rows: Sequence[PrintedRow]) -> None:
    """Give each row of a column its neighbours, and the extra space above it."""
    # By their feet too, since a row of large type has its middle higher.
    steps = [
        min(below.middle - above.middle, max(2.0, below.cells[0].bottom - above.cells[0].bottom))
        for above, below in pairwise(rows)
    ]
    spacing = max(2.0, sorted(steps)[len(steps) // 3]) if steps else 2.0
    for (above, row), step in zip(pairwise(rows), steps, strict=True):
        above.below, row.above, row.drop = row, above, step / spacing - 1


def _follows_closely(last: Glyph, piece: Piece) -> bool:
    """True within a word that furigana have broken into pieces."""
    return shape(last.char + piece.text[0]) == 2 * CJK and piece.left - last.right < SAME_INDENT


def cells_of(band: Sequence[Piece], role: Role, index: int) -> list[Cell]:
    """A band's lines from the top."""
    if not band:
        return []
    cells = []
    for row in in_rows(band):
        glyphs: list[Glyph] = []
        for piece in row:
            if (
                glyphs
                and glyphs[-1].char != " "
                and not (piece.joined or _follows_closely(glyphs[-1], piece))
            ):
                last = glyphs[-1]
                glyphs.append(
                    Glyph(" ", last.right, last.top, piece.left, last.bottom, missed=last.missed_after)
                )
            glyphs += piece.glyphs
        cells.append(Cell(glyphs[: len(glyphs) - (glyphs[-1].char == " ")], role, index, drift=row[0].drift))
    margin = commonest([cell.left - cell.drift for cell in cells])
    ends = sorted(cell.right - cell.drift for cell in cells)
    edge = ends[-1 - len(ends) // 15]
    justified = sum(edge - end < 0.7 for end in ends) > len(ends) / 2
    for cell in cells:
        cell.indent, cell.room = cell.left - cell.drift - margin, edge - cell.right + cell.drift
        cell.justified = justified
    return cells


def _roles(bands: Sequence[Sequence[Piece]], language: str, how: Overrides) -> list[Role]:
    """The first bands that are full of headwords and of English, and the likeliest one of readings."""

    def variety(band: Sequence[Piece], kind: str) -> int:
        """In rows. A column of labels repeats itself."""
        own = [piece for piece in band if piece.kind == kind]
        return min(len({piece.text for piece in own}), len(in_rows(own)))

    def choose(counts: list[float]) -> int:
        return next(at for at, count in enumerate(counts) if count >= NEARLY_ALL * max(counts))

    heads = [variety(band, "cjk") + 0.5 * variety(band, "sentence") for band in bands]
    head = choose(heads)
    english = [
        variety(band, "english") * (1 if at == head else _purity(band)) for at, band in enumerate(bands)
    ]
    gloss = choose(english)
    if not max(english):  # a page that will be refused, or a part of an entry
        gloss = max(range(len(bands)), key=lambda at: sum(piece.end - piece.start for piece in bands[at]))
    head = head if max(heads) else gloss
    roles: list[Role] = ["other"] * len(bands)
    roles[head], roles[gloss] = "headword", "gloss" if head != gloss else "text"

    def readings(band: Sequence[Piece]) -> float:
        is_reading = source_language(language).is_reading
        return sum(CJK not in shape(piece.text) and is_reading(piece.text.strip("()[]/")) for piece in band)

    # The headwords' own band has their readings only if nearly every row there has one.
    enough = [max(heads) * (0.8 if role != "other" else 0.4) for role in roles]
    foreign = [at for at, band in enumerate(bands) if variety(band, "foreign") > enough[at]]
    best = max(
        foreign, key=lambda at: (readings(bands[at]) > 0.4 * max(heads), -abs(at - head), at), default=head
    )
    if roles[best] == "other":
        roles[best] = "reading"
    return roles


def _purity(band: Sequence[Piece]) -> float:
    """The share of a band's Latin text that is English: other languages have English-looking words too."""
    english, foreign = (
        sum(len(piece.text) for piece in band if piece.kind == kind) for kind in ("english", "foreign")
    )
    return english / max(english + foreign, 1)
