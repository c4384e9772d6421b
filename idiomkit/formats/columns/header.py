"""Finding a table's header, and with it the titles above."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from idiomkit.formats.columns.content import looks_like_idiom
from idiomkit.formats.columns.names import role_of
from idiomkit.languages.lexicon import chinese_words
from idiomkit.languages.script import has_cjk, is_cjk

Cells = Sequence[str]

SEARCH_ROWS = 30
_TITLE = re.compile("成语|成語|词典|詞典|熟語|慣用句|사자성어|고사성어|관용구|列表|一览|一覧|목록")


class Top(NamedTuple):
    titles: int  # how many rows come before the header, or before the data where there is none
    has_header: bool


def _count_names(rows: Sequence[Cells], chosen: Collection[str]) -> list[int]:
    """How many cells of each row are names of columns. One that recurs down a column is a tag."""
    given = {name.casefold() for name in chosen if not name.isdecimal()}
    wide = {tuple(cells) for cells in rows if sum(map(bool, cells)) > 1}
    seen = Counter(pair for cells in wide for pair in enumerate(cells))

    def is_name(column: int, cell: str) -> bool:
        return seen[column, cell] < 3 and (role_of(cell) is not None or cell.casefold() in given)

    return [sum(is_name(*pair) for pair in enumerate(cells) if pair[1]) for cells in rows]


def _is_data(cells: Cells, names: int) -> bool:
    """A row of data can hold a header's word by chance, but a header holds no idiom."""
    others = [cell for cell in cells if not role_of(cell) and not _TITLE.search(cell)]
    if names > 1:
        words = (cell for cell in others if looks_like_idiom(cell) and len(cell) == 4)
        return 2 * names <= len(cells) and any(word in chinese_words() for word in words)
    return any(sum(map(is_cjk, cell)) > 2 or (not names and looks_like_idiom(cell)) for cell in others)


def _are_short_names(cells: Cells, below: Cells) -> bool:
    """True for Chinese names that are not known, such as 名称 and 内容, above longer cells."""
    short = all(has_cjk(cell) and len(cell) < 4 for cell in cells)
    return short and all(len(cell) > 3 or cell.isascii() for cell in below)


def find_top(rows: Sequence[Cells], chosen: Collection[str] = ()) -> Top:
    """`rows` are the first that are not empty, and `chosen` the names that the user gave for columns."""
    named = _count_names(rows, chosen)
    filled = [[cell for cell in cells if cell] for cells in rows]
    data = [row for row, cells in enumerate(filled) if _is_data(cells, named[row])]
    if not data and not any(named):  # nothing here is an idiom, and the message will name these columns
        return Top(0, len(filled) > 1 and len(filled[0]) > 1 and not has_cjk("".join(filled[0])))
    # Above the first data of several cells, a row of one cell can be a title even if it looks like an idiom.
    wide = [row for row in data if len(filled[row]) > 1]
    start = next(iter(wide), len(filled))
    above = [row for row in range(start) if row not in data]
    if above:
        header = max(above, key=lambda row: (named[row], len(filled[row]) > 1, row))
        if len(filled[header]) > 1 and (named[header] or header == start - 1):
            return Top(header, True)
        if named[header] and not any(row < header for row in data):
            return Top(header, True)
    if start + 1 in wide and _are_short_names(filled[start], filled[start + 1]):
        return Top(start, True)
    first = next(iter(data), 0)
    doubtful = (row for row in range(first) if len(filled[row]) > 1 and has_cjk("".join(filled[row])))
    return Top(next(doubtful, first), False)
