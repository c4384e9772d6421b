"""The rows of delimited text, in which a stray quote spoils only its own line."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple


class DelimitedRow(NamedTuple):
    line: int  # that it starts on, from 1
    cells: list[str]
    fault: str = ""  # why it is no row of CSV. Its cells are then its first line's, with any quotes as text


def delimited_rows(
    lines: Iterable[str], separator: str, *, strict: bool = True, exact: bool = False
) -> Iterator[DelimitedRow]:
    """Stream them. With `exact`, a space after a separator belongs to its cell."""
    lines, number = iter(lines), 1
    in_row: list[str] = []
    given_back: deque[str] = deque()

    def unread() -> Iterator[str]:
        for line in chain((given_back.popleft() for _ in range(len(given_back))), lines):
            in_row.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(unread(), delimiter=separator, skipinitialspace=not exact, strict=strict):
                yield DelimitedRow(number, cells)
                number += len(in_row)
                in_row.clear()
            return
        except csv.Error as error:
            yield DelimitedRow(number, in_row[0].rstrip("\r\n").split(separator), str(error))
            number += 1
            given_back.extendleft(reversed(in_row[1:]))
            in_row.clear()
