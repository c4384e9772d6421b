"""Reading and storing decisions, and how two of them stand to each other."""

import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from idiomkit.dataset.decision_records import (
    DECISIONS,
    UNDONE,
    Correction,
    Edit,
    Join,
    SourceRemoval,
    Undone,
    Withdrawal,
)
from idiomkit.dataset.names import digest
from idiomkit.dataset.records import SNAPSHOTS, Snapshot, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.transaction import Transaction


def standing(corrections: Iterable[Correction], undone: Iterable[Undone]) -> list[Correction]:
    """The corrections that were not taken back, and did not go with a source that was removed."""
    taken_back = {(each.decision, each.part) for each in undone}
    kept = [each for each in corrections if (each.decision, each.part) not in taken_back]
    ended = {name for each in kept if isinstance(each, SourceRemoval) for name in each.ends}
    return [each for each in kept if each.name not in ended] if ended else kept


def read_corrections(text: Dataset | Transaction) -> list[Correction]:
    """The corrections in force, in the order made."""
    return standing(text.read(DECISIONS), text.read(UNDONE))


def withdrawals(corrections: Iterable[Correction]) -> dict[str, Withdrawal]:
    """The newest for each snapshot that has one, by the snapshot's id."""
    return {each.snapshot_id: each for each in corrections if isinstance(each, Withdrawal)}


def snapshots_by_age(dataset: Dataset, corrections: Iterable[Correction] | None = None) -> list[Snapshot]:
    """The snapshots in use, oldest first. Give the corrections in force, if they have been read."""
    withdrawn = withdrawals(read_corrections(dataset) if corrections is None else corrections)
    return [snapshot for snapshot in dataset.read(SNAPSHOTS) if snapshot.id not in withdrawn]


def _removes_host(removal: Correction, join: Correction) -> bool:
    if isinstance(removal, Edit) and isinstance(join, Join):
        return removal.removes_entry and removal.entry == join.host
    return False


def overlap(one: Correction, other: Correction) -> bool:
    return bool(one.subjects & other.subjects) or _removes_host(one, other) or _removes_host(other, one)


def are_rivals(one: Correction, other: Correction) -> bool:
    """True if two people decided about one thing, each unaware of the other, as on two branches."""
    aware = one.decision in (other.decision, *other.overrules) or other.decision in one.overrules
    return not aware and overlap(one, other)


def are_twins(one: Correction, other: Correction) -> bool:
    """True for rivals that agree."""
    return are_rivals(one, other) and one.summary == other.summary


def git_user(folder: Path) -> str:
    try:
        asked = subprocess.run(["git", "config", "user.name"], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        return ""
    return asked.stdout.decode(errors="replace").strip()


def record_decision(
    transaction: Transaction, corrections: Sequence[Correction], reason: str = ""
) -> list[Correction]:
    """Store corrections as one decision. Gives them as they will be read."""
    known = transaction.read(DECISIONS)
    by_idiom: dict[str, list[Correction]] = defaultdict(list)
    for each in known:
        for idiom in each.idioms:
            by_idiom[idiom].append(each)
    order, author = 1 + max((each.order for each in known), default=0), git_user(transaction.folder)
    dated = []
    for part, new in enumerate(corrections, 1):
        seen = sorted({old.decision for idiom in new.idioms for old in by_idiom[idiom] if overlap(old, new)})
        signed = replace(new, date=today(), author=author, reason=reason)
        dated.append(replace(signed, part=part, order=order, overrules=tuple(seen)))
    decision = digest(b"".join(map(DECISIONS.encode, dated)))
    stored = [replace(each, decision=decision) for each in dated]
    transaction.write(DECISIONS, stored, decision=decision)
    transaction.delete(UNDONE, decision=decision)  # a branch may have left marks on an equal decision
    return stored


def take_back(transaction: Transaction, corrections: Sequence[Correction]) -> None:
    """Take back some corrections of one decision, in a way that merges with any other branch.

    The decision's file goes with its last correction. Until then it stays whole, and marks say what no longer
    counts. So does a file that another branch may write again.
    """
    decision = corrections[0].decision
    marks = {Undone(decision, each.part) for each in corrections}
    every_part = {Undone(decision, each.part) for each in transaction.read(DECISIONS, decision=decision)}
    if every_part <= marks.union(transaction.read(UNDONE, decision=decision)) and not corrections[0].upgraded:
        transaction.delete(DECISIONS, decision=decision)
        transaction.delete(UNDONE, decision=decision)
        return
    for mark in marks:
        transaction.add_part(UNDONE, [mark], decision=decision)
