"""Past decisions: listing them, and taking one back."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from idiomkit.curation.removing import restore_source
from idiomkit.dataset.corrections import overlap
from idiomkit.dataset.decisions import read_corrections, take_back
from idiomkit.dataset.identity import linked_ids
from idiomkit.dataset.records import CHECKED, Correction
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, explaining_file_errors
from idiomkit.languages.script import fold

_SHORTEST_ID = 4


@dataclass(frozen=True)
class Decision:
    """The corrections of one command or one click."""

    id: str
    date: str
    corrections: tuple[Correction, ...]
    author: str
    reason: str

    def mentions(self, words: str) -> bool:
        texts = (
            text for each in self.corrections for text in (each.idiom, each.source, *each.found, *each.text)
        )
        return any(fold(words) in fold(text) for text in (*texts, self.author, self.reason))


def describe(correction: Correction) -> str:
    """A correction as a sentence for a list."""
    idiom = correction.idiom.partition(":")[2]
    found, text = (
        " + ".join(f'"{each}"' for each in side if each) for side in (correction.found, correction.text)
    )
    match correction:
        case Correction(field="source"):
            return f"removed the source {correction.source}"
        case Correction(field="page"):
            return f"checked {correction.found[0]} of {correction.source}"
        case Correction(field="idiom"):
            return f"merged {correction.found[0]} into {correction.text[0].partition(':')[2]}"
        case Correction(field="entry"):
            return f"added the entry {correction.text[0]} to {correction.source}"
        case Correction(field="headword", text=()):
            return f"removed {correction.found[0]} from {correction.source}"
    where = f"{idiom} in {correction.source}" if idiom else correction.source
    if found == text:
        return f"{where}: kept {found}"
    if found and text:
        return f"{where}: {found} → {text}"
    return f"{where}: added {text}" if text else f"{where}: deleted {found}"


@explaining_file_errors()
def list_decisions(dataset: Dataset) -> list[Decision]:
    """The newest first."""
    groups = (tuple(group) for _, group in groupby(read_corrections(dataset), lambda each: each.decision))
    return [Decision(own[0].decision, own[0].date, own, own[0].author, own[0].reason) for own in groups][::-1]


def _builds_on(later: Correction, earlier: Correction) -> bool:
    if earlier.added:
        return earlier.entry_id in (later.entry_id, later.after)
    made = set(earlier.text) - set(earlier.found)
    return later.idiom == earlier.idiom and overlap(earlier, later) and not made.isdisjoint(later.found)


def _refuse_if_needed(taken: Sequence[Correction], everything: Sequence[Correction]) -> None:
    """Refuse to take back a change whose result a later one has changed again."""
    going, earlier = set(taken), dict[str, list[Correction]]()
    for correction in everything:
        if correction in going:
            earlier.setdefault(correction.idiom, []).append(correction)
            continue
        concerned = (each for idiom in linked_ids(correction) for each in earlier.get(idiom, ()))
        if any(_builds_on(correction, each) for each in concerned):
            raise InputError(
                f"A later decision builds on this one: {correction.decision}, {describe(correction)}. "
                "Undo that first."
            )


@explaining_file_errors()
def undo(dataset: Dataset, decision_id: str) -> list[Correction]:
    """Take back a decision, by its id or the start of it. "ID.3" takes back only its third correction."""
    start, _, part = decision_id.strip().lower().partition(".")
    with dataset.transaction() as transaction:
        everything = read_corrections(transaction)
        own = [each for each in everything if len(start) >= _SHORTEST_ID and each.decision.startswith(start)]
        taken = [each for each in own if part in ("", str(each.part))]
        if not taken or len({each.decision for each in own}) > 1:
            raise InputError(
                f'"{decision_id}" does not name one decision in force. `idiomkit decisions` lists them.'
            )
        _refuse_if_needed(taken, everything)
        for removal in (each for each in taken if each.field == "source"):
            restore_source(dataset, transaction, removal)
        if any(each.field == "page" for each in taken):
            transaction.delete(CHECKED, decision=taken[0].decision)
        take_back(transaction, taken)
    return taken
