"""Dividing a table's bands into rows, for both parsers: each headword gets the cells in line with it."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from idiomkit.ocr.layout.glyphs import Cell
from idiomkit.ocr.layout.pieces import IN_LINE, SAME_ROW
from idiomkit.ocr.layout.rows import Lines, extra_space, is_full, line_spacing
from idiomkit.ocr.layout.table_heads import headword_cells, second_name

CLEARLY_BETTER = 0.5  # times the misfit of cells that are aligned at their tops
MOST_LINES_ABOVE = 30  # by which a cell may start above its headword
# What speaks against a way of dividing a band, in letter heights
MOST_FOR_OFFSET = 2.0  # of a cell from its headword
MOST_FOR_GAP = 1.0  # within a cell
FOR_SHORT_LINE = 0.5  # within a cell, where the next word would have found room
FOR_STRAYS = 1.5  # lines that are left out just above the first row, or just below the last

Level = Callable[[Lines], float]  # the height at which the cells of a row are aligned
_LEVELS: tuple[Level, ...] = (
    lambda cell: cell[0].middle,
    lambda cell: (cell[0].top + cell[-1].bottom) / 2,
    lambda cell: cell[-1].middle,  # as a spreadsheet prints
)


class _Division(NamedTuple):
    """A band's lines as cells, one for each row so far."""

    cells: tuple[Lines, ...] = ()
    misfit: float = 0.0  # of those cells
    open_ends: int = 0  # of the band's two, at which lines are left out

    @property
    def cost(self) -> float:
        return self.misfit + FOR_STRAYS * self.open_ends


def number_rows(bands: Sequence[Lines], head: int, language: str) -> None:
    """Give each line its `table_row`, where the band `head` has the headwords. Some lines may be in none."""
    others = [band for at, band in enumerate(bands) if at != head]
    headwords = headword_cells(bands[head], others, language)
    if not headwords:
        return
    for headword in headwords:
        for line in second_name(headword, language):
            line.is_second_name = True
    for cells in (headwords, *_aligned([_near(band, headwords) for band in others], headwords)):
        for number, cell in enumerate(cells):
            for line in cell:
                line.table_row = number


def _aligned(bands: Sequence[Lines], headwords: Sequence[Lines]) -> list[Sequence[Lines]]:
    """Each band's cells, aligned at their tops unless their middles or feet fit clearly better.

    Lines that are left out tell nothing of that, since a row may have begun on the page before.
    """

    def misfit(table: Sequence[_Division]) -> float:
        return sum(band.misfit for band in table)

    at_tops, *others = ([_divided(band, headwords, level) for band in bands] for level in _LEVELS)
    best = min(others, key=misfit)
    table = best if misfit(best) < CLEARLY_BETTER * misfit(at_tops) else at_tops
    return [band.cells for band in table]


def _near(band: Lines, headwords: Sequence[Lines]) -> list[Cell]:
    """Its lines, but for those that an empty line sets off from every headword, such as a footnote."""
    reach = 2 * line_spacing(band)
    runs: list[list[Cell]] = []
    for line in band:
        if not runs or line.middle - runs[-1][-1].middle > reach:
            runs.append([])
        runs[-1].append(line)
    near = []
    for run in runs:
        if any(run[0].middle - reach < cell[0].middle < run[-1].middle + reach for cell in headwords):
            near += run
    return near


def _divided(band: Lines, headwords: Sequence[Lines], level: Level) -> _Division:
    """The cells that are best in line with the headwords. A line beside a headword is in its row."""
    spacing = line_spacing(band)
    # For each line, how much it looks as if cells end between the top of the band and it
    ends_above = [0.0, *accumulate(_like_an_end(*pair, spacing) for pair in pairwise(band))]

    def with_cell(so_far: _Division, start: int, end: int, headword: Lines) -> _Division:
        cell, misfit = band[start:end], so_far.misfit
        if cell:
            offset = max(0.0, abs(level(cell) - level(headword)) - IN_LINE)
            misfit += min(offset, MOST_FOR_OFFSET) + ends_above[end - 1] - ends_above[start]
        return _Division((*so_far.cells, cell), misfit, so_far.open_ends)

    # For each line with which the next cell may start, the best way to divide those before it
    first_starts, *later_starts = _possible_starts(band, headwords)
    best = {start: _Division(open_ends=int(start > 0)) for start in first_starts}
    for headword, ends in zip(headwords, later_starts, strict=True):
        earlier, best = best, {}
        for end in ends:
            ways = (with_cell(so_far, start, end, headword) for start, so_far in earlier.items())
            best[end] = min(ways, key=lambda way: way.cost)
    wholes = (way._replace(open_ends=way.open_ends + (end < len(band))) for end, way in best.items())
    return min(wholes, key=lambda way: way.cost)


def _possible_starts(band: Lines, headwords: Sequence[Lines]) -> Iterator[range]:
    """The numbers of the lines with which each row's cell may start, and then what follows the last row."""
    heights = [line.middle for line in band]
    past_the_row_above = [0, *(bisect(heights, cell[-1].middle + SAME_ROW) for cell in headwords)]
    level_with_its_own = [*(bisect(heights, cell[0].middle - SAME_ROW) for cell in headwords), len(band)]
    for earliest, latest in zip(past_the_row_above, level_with_its_own, strict=True):
        yield range(max(min(earliest, latest), latest - MOST_LINES_ABOVE), latest + 1)


def _like_an_end(above: Cell, below: Cell, spacing: float) -> float:
    """How much it looks as if a cell ends between two lines."""
    for_gap = min(extra_space(above, below, spacing), MOST_FOR_GAP)
    return for_gap if is_full(above, below) else for_gap + FOR_SHORT_LINE
