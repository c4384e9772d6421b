"""Who has contributed to a dataset, and what they have agreed to."""

from collections.abc import Iterable
from dataclasses import replace

from idiomkit.dataset.decision_records import Dismissal, Edit
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.records import CONTRIBUTORS, SOURCES, Contributor
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.transaction import Transaction


def consents(dataset: Dataset) -> list[Contributor]:
    """Of those of whom a sheet was imported or a suggestion accepted."""
    changes = (each for each in read_corrections(dataset) if not isinstance(each, Dismissal))
    accepted = {each.doubt for each in changes if not isinstance(each, Edit) or each.found != each.text}
    sources = {source.name for source in dataset.read(SOURCES)}
    return [
        each for each in dataset.read(CONTRIBUTORS) if each.source in sources or accepted & {*each.doubts}
    ]


def credited_names(dataset: Dataset) -> list[str]:
    return sorted({each.name for each in consents(dataset)} - {""}, key=str.casefold)


def keep_consents(transaction: Transaction, given: Iterable[Contributor]) -> None:
    """Store those that are new, though what they are for may have come earlier."""
    known = {replace(each, date="") for each in transaction.read(CONTRIBUTORS)}
    transaction.add_part(CONTRIBUTORS, [each for each in given if replace(each, date="") not in known])
