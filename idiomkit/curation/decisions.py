"""Past decisions: listing them, and taking one back."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from idiomkit.curation.removing import restore_source
from idiomkit.dataset.decision_records import Correction, Edit, Join, PageCheck, Rereading, SourceRemoval
from idiomkit.dataset.decisions import are_twins, read_corrections, take_back
from idiomkit.dataset.records import CHECKED
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.languages.script import fold
from idiomkit.ocr.keeping.replacing import restore_pages

_SHORTEST_ID = 4


@dataclass(frozen=True)
class Decision:
    """The corrections of one command or one click."""

    id: str
    date: str
    corrections: tuple[Correction, ...]
    author: str
    reason: str

    def as_json(self) -> dict[str, Any]:
        parts = []
        for each in self.corrections:
            key = each.entry.key if isinstance(each, Edit | Join) else ""
            parts.append(asdict(each) | each.summary._asdict() | {"kind": each.kind, "entry": key})
        return vars(self) | {"corrections": parts}

    def mentions(self, words: str) -> bool:
        texts = (text for each in self.corrections for text in (str(each), *each.idioms))
        return any(fold(words) in fold(text) for text in (*texts, self.author, self.reason))


def list_decisions(dataset: Dataset) -> list[Decision]:
    """The newest first."""
    groups = (tuple(group) for _, group in groupby(read_corrections(dataset), attrgetter("decision")))
    return [Decision(own[0].decision, own[0].date, own, own[0].author, own[0].reason) for own in groups][::-1]


def _refuse_if_hidden(taken: Sequence[Correction], everything: Sequence[Correction]) -> None:
    """Taking back a change to an entry that was removed since would show nowhere."""
    edited = {each.entry for each in taken if isinstance(each, Edit) and not each.removes_entry}
    for each in everything:
        is_later = each.order > taken[0].order
        if is_later and isinstance(each, Edit) and each.removes_entry and each.entry in edited:
            raise InputError(
                f"A later decision builds on this one: {each.decision}, {each}. Undo that first."
            )


def undo(dataset: Dataset, decision_id: str) -> list[Correction]:
    """Take back a decision, by its id or the start of it. "ID.3" takes back only its third correction.

    Where two branches made the same correction, both go.
    """
    start, _, part = decision_id.strip().lower().partition(".")
    with dataset.transaction() as transaction:
        everything = read_corrections(transaction)
        own = [each for each in everything if len(start) >= _SHORTEST_ID and each.decision.startswith(start)]
        taken = [each for each in own if part in ("", str(each.part))]
        if not taken or len({each.decision for each in own}) > 1:
            advice = "`idiomkit decisions` lists them"
            raise InputError(f'"{decision_id}" does not name one decision in force. {advice}.')
        _refuse_if_hidden(taken, everything)
        alike = {each.summary: each for each in taken}
        similar = (each for each in everything if each.summary in alike)
        twins = [each for each in similar if are_twins(each, alike[each.summary])]
        for each in (*taken, *twins):
            match each:
                case SourceRemoval():
                    restore_source(dataset, transaction, each)
                case Rereading():
                    restore_pages(transaction, each)
                case PageCheck():
                    transaction.delete(CHECKED, decision=each.decision)
        for _, group in groupby([*taken, *twins], attrgetter("decision")):
            take_back(transaction, list(group))
    return taken
