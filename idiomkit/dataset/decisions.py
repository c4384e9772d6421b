"""Reading and storing decisions. A decision is the corrections of one command or click, in one file."""

import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from idiomkit.dataset.corrections import overlap
from idiomkit.dataset.names import digest
from idiomkit.dataset.records import CORRECTIONS, UNDONE, Correction, Undone, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.transaction import Transaction


def standing(corrections: Iterable[Correction], undone: Iterable[Undone]) -> list[Correction]:
    """The corrections that were not taken back, each with its number in its decision.

    The updates of a sheet are a part of its source's text, so they lapse when the source is removed.
    """
    taken_back = set(undone)
    kept = [
        replace(correction, part=part)
        for decision, own in groupby(corrections, attrgetter("decision"))
        for part, correction in enumerate(own, 1)
        if Undone(decision, part) not in taken_back
    ]
    removed_at = {each.source: each.order for each in kept if each.field == "source"}
    return [each for each in kept if not each.sheet or each.order > removed_at.get(each.source, 0)]


def read_corrections(text: Dataset | Transaction) -> list[Correction]:
    """The corrections in force, in the order made."""
    return standing(text.read(CORRECTIONS), text.read(UNDONE))


def _author(folder: Path) -> str:
    try:
        asked = subprocess.run(["git", "config", "user.name"], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        return ""
    return asked.stdout.decode(errors="replace").strip()


def record_decision(
    transaction: Transaction, corrections: Sequence[Correction], reason: str = ""
) -> list[Correction]:
    """Store corrections as one decision. Gives them as they will be read."""
    known = transaction.read(CORRECTIONS)
    by_idiom: dict[str, list[Correction]] = defaultdict(list)
    for each in known:
        by_idiom[each.idiom].append(each)
    order, author = 1 + max((each.order for each in known), default=0), _author(transaction.folder)
    dated = []
    for new in corrections:
        seen = tuple(dict.fromkeys(old.decision for old in by_idiom[new.idiom] if overlap(old, new)))
        dated.append(replace(new, date=today(), order=order, overrules=seen, author=author, reason=reason))
    decision = digest(b"".join(map(CORRECTIONS.encode, dated)))
    stored = [replace(each, decision=decision) for each in dated]
    transaction.write(CORRECTIONS, stored, decision=decision)
    transaction.delete(UNDONE, decision=decision)  # a branch may have left marks on an equal decision
    return standing(stored, ())


def take_back(transaction: Transaction, corrections: Sequence[Correction]) -> None:
    """Take back some corrections of one decision, in a way that merges with any other branch.

    The decision's file goes with its last correction. Until then it stays whole, and marks say what no longer
    counts. So does a decision of format 1, whose file another branch may write again when it upgrades.
    """
    decision = corrections[0].decision
    is_all = len(corrections) == sum(each.decision == decision for each in read_corrections(transaction))
    is_of_format_1 = corrections[0].entry is None
    if is_all and not is_of_format_1:
        transaction.delete(CORRECTIONS, decision=decision)
        transaction.delete(UNDONE, decision=decision)
        return
    for each in corrections:
        transaction.add_part(UNDONE, [Undone(decision, each.part)], decision=decision)
