"""The open doubts as a table of errata, for those who would rather decide them in a spreadsheet."""

import os
from pathlib import Path

from idiomkit.dataset.records import Doubt
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.formats.tables.xlsx import write_table
from idiomkit.review.choices import ReviewItem, accepted_sides
from idiomkit.review.queue import ReviewQueue

_COLUMNS = ("idiom", "source", "field", "old", "new", "reason", "score", "entry", "target", "doubt")


def _row(item: ReviewItem, doubt: Doubt) -> list[object]:
    """Without a suggestion `new` repeats `old`, which changes nothing."""
    field: str = doubt.field
    old = new = doubt.text
    if item.text:
        texts, suggested = accepted_sides(item, item.text)
        old, new = "\n".join(text.value for text in texts), "\n".join(suggested)
    elif doubt.variant:
        field, old, new = "merge", doubt.idiom, doubt.variant
    elif doubt.proposal:
        field, old = "addition", ""
    entry = "" if doubt.entry is None else str(doubt.entry)
    change = [item.spelling, doubt.source, field, old, new]
    return [*change, doubt.reason, doubt.score, entry, doubt.target, doubt.id]


def write_doubts(dataset: Dataset, doubts: list[Doubt], path: str | os.PathLike[str]) -> None:
    """Write what `audit` gives as a sheet, whose rows `correct --from` applies."""
    if Path(path).is_file():
        raise InputError(f"{path} exists, and may have been edited. Name a new file.")
    items = ReviewQueue(dataset, stored=doubts).all_items()
    write_table(_COLUMNS, (_row(item, item.doubt) for item in items if item.doubt), Path(path))
