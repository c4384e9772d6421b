"""Reading a column line by line, where its bands of headwords, readings and glosses each get a role."""

from collections.abc import Sequence

from idiomkit.languages import source_language
from idiomkit.ocr.layout.columns import CROSSING, divided, first_full
from idiomkit.ocr.layout.glyphs import Role
from idiomkit.ocr.layout.pieces import Piece, gutters, in_rows
from idiomkit.ocr.layout.rows import Lines, PrintedRow, cells_of, link_rows
from idiomkit.ocr.layout.table_heads import headword_band
from idiomkit.ocr.layout.table_rows import number_rows
from idiomkit.ocr.overrides import Layout
from idiomkit.ocr.scripts import CJK, shape

OVERRUNNING = 1 / 15  # of a band's lines, which in dense print may have run into the next column
LEVEL = 1.3  # letter heights; a cell further from every row of glosses makes a row of its own
_ORDER: list[Role] = ["text", "gloss", "headword", "reading", "other"]  # in which bands make rows


def banded_rows(pieces: list[Piece], language: str, layout: Layout | None) -> list[PrintedRow]:
    """A column's rows, each with a cell for every band that it has text in."""
    cuts = [gutter.cut for gutter in gutters(pieces, 2 * CROSSING if layout == "table" else CROSSING)]
    bands = [band for band in divided(pieces, cuts) if band]
    roles = _roles(bands, language)
    main = [at for at, role in enumerate(roles) if role != "other"]
    # Beside a few lines of running text, spaces line up by chance.
    after = bands[main[-1] + 1 :][:1]
    chance = roles[main[-1]] == "text" and after and len(in_rows(after[0])) < 3 and _purity(after[0]) > 0.5
    if chance:
        main.append(main[-1] + 1)
    if layout == "entries" or chance:
        span = slice(main[0], main[-1] + 1)
        bands[span], roles[span] = [[piece for band in bands[span] for piece in band]], ["text"]

    lines = [cells_of(band, roles[at], at, OVERRUNNING) for at, band in enumerate(bands)]
    if "headword" in roles:
        number_rows(lines, roles.index("headword"), language)

    rows: list[PrintedRow] = []
    for band in sorted(lines, key=lambda band: _ORDER.index(band[0].role)):
        _add_band(rows, band)
    rows.sort(key=lambda row: row.middle)
    link_rows(rows)
    return rows


def _add_band(rows: list[PrintedRow], band: Lines) -> None:
    """Put each line into the nearest of the rows that other bands have made, or into a row of its own."""
    others, sentence = list(rows), None
    in_band = set(band)
    for cell in band:
        own = [row for row in others if row.cell.table_row == cell.table_row]
        row = min(own or others, key=lambda row: abs(row.middle - cell.middle), default=None)
        if row and (cell.role == "other" or cell.is_second_name):
            row = sentence if sentence and cell.text[0].islower() else row  # a sentence stays together
            row.beside.append(cell)
            begun = row is sentence or (cell.text[0].isupper() and " " in cell.text)
            sentence = row if begun and cell.text[-1].isalpha() else None
        elif row and abs(row.middle - cell.middle) < LEVEL and in_band.isdisjoint(row.cells):
            row.cells = sorted([*row.cells, cell], key=lambda each: each.band)
        else:
            rows.append(PrintedRow([cell]))


def _roles(bands: Sequence[Sequence[Piece]], language: str) -> list[Role]:
    """The first bands that are full of headwords and of English, and the likeliest one of readings."""

    def variety(band: Sequence[Piece], kind: str) -> int:
        """In rows. A column of labels repeats itself."""
        own = [piece for piece in band if piece.kind == kind]
        return min(len({piece.text for piece in own}), len(in_rows(own)))

    heads = max(variety(band, "cjk") for band in bands)
    head = headword_band([cells_of(band, "text", at) for at, band in enumerate(bands)])
    english = [
        variety(band, "english") * (1 if at == head else _purity(band)) for at, band in enumerate(bands)
    ]
    gloss = first_full(english)
    if not max(english):  # a page that will be refused, or a part of an entry
        gloss = max(range(len(bands)), key=lambda at: sum(piece.end - piece.start for piece in bands[at]))
    head = gloss if head is None else head
    roles: list[Role] = ["other"] * len(bands)
    roles[head], roles[gloss] = "headword", "gloss" if head != gloss else "text"

    def readings(band: Sequence[Piece]) -> float:
        is_reading = source_language(language).is_reading
        return sum(CJK not in shape(piece.text) and is_reading(piece.text.strip("()[]/")) for piece in band)

    # The headwords' own band has their readings only if nearly every row there has one.
    enough = [heads * (0.8 if role != "other" else 0.4) for role in roles]
    foreign = [at for at, band in enumerate(bands) if variety(band, "foreign") > enough[at]]
    best = max(foreign, key=lambda at: (readings(bands[at]) > 0.4 * heads, -abs(at - head), at), default=head)
    if roles[best] == "other":
        roles[best] = "reading"
    return roles


def _purity(band: Sequence[Piece]) -> float:
    """The share of a band's Latin text that is English: other languages have English-looking words too."""
    english, foreign = (
        sum(len(piece.text) for piece in band if piece.kind == kind) for kind in ("english", "foreign")
    )
    return english / max(english + foreign, 1)
