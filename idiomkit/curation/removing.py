"""Removing an idiom or a source, and merging two idioms. Each is a decision that can be taken back.

Each function asks `confirm` with a sentence that says what will happen, and `confirm` raises to prevent it.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from idiomkit._keywords import keywords_of
from idiomkit._plural import counted
from idiomkit.curation.corrections import naming
from idiomkit.curation.corrections.drafts import Draft, typed_text
from idiomkit.curation.corrections.naming import DecisionOptions
from idiomkit.dataset import records
from idiomkit.dataset.decision_records import Merge, SourceRemoval, Withdrawal
from idiomkit.dataset.decisions import read_corrections, record_decision, take_back, withdrawals
from idiomkit.dataset.loading import find_snapshot
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import ADDED, CONTRIBUTED, ENTRIES, RESULTS, SNAPSHOTS, SOURCES
from idiomkit.dataset.safeguard import orphans_in
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.dataset.validation import TABLES
from idiomkit.errors import InputError, UsageError

Confirm = Callable[[str], None]
_JOURNAL_JOB = "removed"
_BY_SOURCE = [table for table in TABLES if "{source}" in table.pattern]


def _go_ahead(question: str) -> None:
    """A program that calls these functions has decided already."""


@dataclass
class Removal(DecisionOptions):
    idiom: str | None = None
    _: KW_ONLY
    snapshot: str | None = None
    confirm: Confirm = _go_ahead


@keywords_of(Removal)
def remove(dataset: Dataset, removal: Removal) -> str:
    """Remove an idiom, its entries in `source`, or with no idiom that whole source, or a `snapshot`.

    Gives the decision's id, for `undo`, or "" if it was removed already.
    """
    is_narrowed = removal.entry or removal.language
    if removal.snapshot:
        if removal.idiom or removal.source or is_narrowed:
            raise UsageError("A --snapshot is withdrawn whole. Leave out the other choices.")
        return _withdraw(dataset, removal.snapshot, removal.confirm, removal.reason)
    if removal.idiom:
        return _remove_idiom(dataset, removal.idiom, removal)
    if removal.source and not is_narrowed:
        return _remove_source(dataset, removal.source, removal.confirm, removal.reason)
    raise UsageError("Name an IDIOM, a --snapshot, or only a --source, which is removed in every language.")


def _withdraw(dataset: Dataset, name: str, confirm: Confirm, reason: str) -> str:
    """Its results stay in the text, unused. A person's decision takes the place of `collect`'s holding it."""
    with dataset.transaction() as transaction:
        snapshot = find_snapshot(dataset, name)
        earlier = withdrawals(read_corrections(transaction)).get(snapshot.id)
        if earlier and not earlier.held:
            return ""
        confirm(f"Withdraw the snapshot {snapshot.id}, so that older results take its place?")
        if earlier:
            take_back(transaction, [earlier])
        withdrawal = Withdrawal(snapshot.engine, snapshot.name)
        return record_decision(transaction, [withdrawal], typed_text(reason, "note", ""))[0].decision


def _remove_idiom(dataset: Dataset, name: str, removal: Removal) -> str:
    """Reject each of the idiom's entries, or those that the removal names."""
    with dataset.lock():
        draft, where = Draft(dataset, removal.language), removal.where
        if naming.was_removed(draft, name, where):
            return ""
        entries = {slot.record.id: slot for slot in naming.entries_named(draft, name, where)}
        if not (slots := list(entries.values())):
            command = f'idiomkit correct {name} TEXT ""'
            raise InputError(f"{where.source} is an engine. Reject its text with: {command}")
        removal.confirm(f"Remove {slots[0].idiom.form} from {naming.listed(slots)}?")
        for slot in slots:
            draft.change(slot, "headword", slot.of("headword"), ())
        return draft.finish(removal.reason).decision


def add_merge(draft: Draft, idiom: str, into: str, confirm: Confirm = _go_ahead) -> None:
    """It adds nothing where they are one idiom already."""
    merged = draft.catalogue.identities.current  # so that a repeat by id finds the guest
    guest, host = (naming.idiom_named(draft.catalogue, merged(each)) for each in (idiom, into))
    if guest is host:
        return
    if guest.language != host.language:
        languages = f"{guest.form} is {guest.language} and {host.form} is {host.language}"
        raise InputError(f"{languages}. Only idioms of one language merge.")
    confirm(f"Merge {guest.form} into {host.form}, whose gold and spelling will stand for both?")
    draft.made.append(Merge(guest.id, guest.form, host.id))


def merge(
    dataset: Dataset,
    idiom: str,
    into: str,
    *,
    language: str | None = None,
    reason: str = "",
    confirm: Confirm = _go_ahead,
) -> str:
    """Make `idiom` another spelling of `into`, which keeps its gold and gains the other's translations.

    Gives the decision's id, for `undo`, or "" if they are one idiom already.
    """
    with dataset.lock():
        draft = Draft(dataset, language)
        add_merge(draft, idiom, into, confirm)
        return draft.finish(reason).decision


def _files_of(transaction: Transaction, name: str) -> tuple[list[Path], str]:
    """The files that hold a source's or an engine's text, and a phrase that counts it."""
    table, parts = (ADDED, {}) if name == CONTRIBUTED else (ENTRIES, {"source": name})
    paths = transaction.files(SOURCES, name=name) + (transaction.files(ADDED) if table is ADDED else [])
    paths += [path for each in _BY_SOURCE for path in transaction.files(each, source=name)]
    snapshots = [each for each in transaction.read(SNAPSHOTS) if name in (each.engine, each.source)]
    for snapshot in snapshots:
        paths += transaction.files(SNAPSHOTS, engine=snapshot.engine, name=snapshot.name)
        for results in (RESULTS, records.SENTENCE_RESULTS):
            paths += transaction.files(results, engine=snapshot.engine, snapshot=snapshot.name)
    entries = counted(len(transaction.read(table, **parts)), "entry", "entries")
    return paths, entries + "".join(f", the snapshot {snapshot.id}" for snapshot in snapshots)


def _remove_source(dataset: Dataset, source: str, confirm: Confirm, reason: str) -> str:
    """Delete a source with the machine output that it brought, or an engine's snapshots.

    The text leaves `data/`, as a licence or a second import may need. The journal keeps a copy for `undo`.
    The decisions about it end, so that they act on no later source of its name.
    """
    name = slug(source)
    if name == dataset.settings.gold:
        raise InputError(f"{name} gives gold. Change the line `gold` of {SETTINGS_FILE} first.")
    with dataset.transaction() as transaction:
        paths, contents = _files_of(transaction, name)
        in_force = read_corrections(transaction)
        own = [each for each in in_force if each.summary.source == name]
        if not paths:
            if any(isinstance(each, SourceRemoval) for each in own):
                return ""
            raise InputError(f'No source is named "{source}". `idiomkit sources` lists them.')
        texts = {
            path.relative_to(dataset.data).as_posix(): transaction.stored(path).read_bytes().decode()
            for path in paths
        }
        lost_already = set(orphans_in(transaction, in_force))
        for path in paths:
            transaction.write_bytes(path, ())
        left = {snapshot.id for snapshot in transaction.read(SNAPSHOTS)}
        ending = [each for each in own if not isinstance(each, SourceRemoval)]
        ending += [each for key, each in withdrawals(in_force).items() if key not in left]
        ending += [each for each in orphans_in(transaction, in_force) if each not in lost_already]
        if decisions := {each.decision for each in ending}:
            contents += f", and {counted(len(decisions), 'decision')} about it"
        confirm(f"Remove the source {name}: {contents}?")
        ends = tuple(dict.fromkeys(each.name for each in ending))
        [removal] = record_decision(transaction, [SourceRemoval(name, ends)], typed_text(reason, "note", ""))
        with dataset.journal() as journal:
            journal.put(_JOURNAL_JOB, removal.decision, texts)
    return removal.decision


def restore_source(dataset: Dataset, transaction: Transaction, removal: SourceRemoval) -> None:
    with dataset.journal() as journal:
        texts: dict[str, str] | None = journal.get(_JOURNAL_JOB, removal.decision)
    if texts is None:
        raise InputError(
            f"This copy of the dataset has no text of {removal.source}. Take it from git, by reverting the "
            "commit that removed it."
        )
    if _files_of(transaction, removal.source)[0]:
        raise InputError(f"There is a source {removal.source} again. Remove that one first.")
    for name, text in texts.items():
        transaction.write_bytes(dataset.data / name, [text.encode()])
