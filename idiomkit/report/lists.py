"""The records that a page holds, and the queries with which its numbers open them.

The page's script knows nothing of any section. It filters, draws and exports whatever is described here.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

Value = str | int | float | bool | tuple[str | int, ...] | None
Record = Mapping[str, Value]
Where = Mapping[str, Value]  # each field must be this value or, if it is a tuple, hold it


def fields_of(source: object, *names: str) -> dict[str, Value]:
    """A part of a record: those attributes of an object."""
    return {name: getattr(source, name) for name in names}


@dataclass(frozen=True)
class Collection:
    """Flat records of one kind, and how they appear on an idiom's card.

    A record's `id` is its idiom's. `_marked` is the start and end of what to mark in its line, and
    `_marked_heading` in its heading. Other fields whose names begin with an underscore serve queries, and are
    left out of a download too.
    """

    name: str
    noun: str  # what one record is called
    records: Iterable[Record]
    line: str = ""  # the field to show; without one, the notes stand beside the headword
    heading: str = ""  # the field that groups the lines
    notes: Mapping[str, str] = field(default_factory=dict)  # fields to show under a line, each with its label
    native: tuple[str, ...] = ()  # the fields that are in the idiom's language
    link: str = ""  # the field with the id of an idiom that the line links to
    searched: tuple[str, ...] = ()
    # With neither of these two, it is on no card, and appears only in a list of its own records.
    in_columns: bool = False
    title: str = ""  # that it is folded under
    limit: int = 1_000_000  # the most records that a page holds
    complete: bool = True  # False where `records` is itself a selection


@dataclass(frozen=True)
class Query:
    """What a number counts: of the records that match `among`, those that match `counted`.

    With `field`, the number is that field's mean. With `sign` too, it is the share of records in which the
    field has that sign, among those that have the field.
    """

    of: str  # a collection's name
    among: Where = field(default_factory=dict)
    counted: Where = field(default_factory=dict)
    shows: tuple[str, Where] | None = None  # other records to pick out on each card
    unlisted: int = 0  # more of the whole, of which the dataset has no record
    stated: str = ""  # replaces the count, where the records are only examples of what was counted
    noun: str = ""  # where each record stands for something else
    sign: int = 0
    field: str = ""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}


class LinkedCell(str):
    """A table's cell that opens the records behind it in a page, and is plain text everywhere else."""

    query: Query

    def __new__(cls, text: str, query: Query) -> "LinkedCell":
        cell = super().__new__(cls, text)
        cell.query = query
        return cell
