"""The promise that a person's work is never lost. Every transaction passes through `refuse_losses`."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decision_records import (
    DECISIONS,
    UNDONE,
    Correction,
    Edit,
    Join,
    Merge,
    NewEntry,
    PageCheck,
    Rereading,
    SourceRemoval,
)
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.identity import with_linked
from idiomkit.dataset.ranking import stored_entries, with_added
from idiomkit.dataset.records import ADDED, CONTRIBUTED, ENTRIES, PAGES, RESULTS, SOURCES, Entry, Result
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.dataset.texts import texts_as_read
from idiomkit.errors import InputError

_MOST_LISTED = 20


def orphans(
    corrections: Sequence[Correction],
    read: Sequence[Entry],
    results: Iterable[Result],
    sources: Collection[str],
    pages: Collection[tuple[str, str]],
) -> Iterator[Correction]:
    """The corrections that have nothing to act on. `pages` are pairs of a source and a key."""
    applier = Corrections(corrections)
    entries = with_added(read, applier.additions_to(sources))
    applier.meet(entries)
    for entry in entries:
        applier.apply(entry)
    for result in results:
        applier.apply(result)
    entry_ids = {entry.id for entry in entries}
    respellings = chain.from_iterable(applier.respellings.values())
    idioms = {entry.idiom for entry in entries}.union(*(each.idioms for each in respellings))
    for each in corrections:
        match each:
            case Edit() | Join():
                has_effect = each in applier.applied
            case NewEntry():
                has_effect = each.added.id in entry_ids
            case Merge():
                has_effect = each.idioms <= idioms
            case PageCheck():
                has_effect = (each.source, each.page) in pages
            case _:
                has_effect = True
        if not has_effect:
            yield each


def orphans_in(text: Transaction, corrections: Sequence[Correction]) -> list[Correction]:
    """Those of the corrections that are orphans in a text. They come with all that are linked to them."""
    ids = set().union(*(each.idioms for each in corrections))
    sources = {CONTRIBUTED, *(source.name for source in text.read(SOURCES))}
    of_engines = {each.summary.idiom for each in corrections if each.summary.source not in ("", *sources)}
    results = text.read(RESULTS, of_engines) if of_engines else []
    has_checks = any(isinstance(each, PageCheck) for each in corrections)
    pages = {(page.source, page.key) for page in text.read(PAGES)} if has_checks else set()
    return list(orphans(corrections, stored_entries(text, ids), results, sources, pages))


def _replaced_entries(before: Transaction, after: Transaction) -> list[Entry]:
    """The stored entries that would be gone, or would lack a text that they had."""
    old = [*before.differing(ENTRIES, after), *before.differing(ADDED, after)]
    if not old:
        return []
    names = {(entry.id, entry.target) for entry in old}
    now = stored_entries(after, {entry.idiom for entry in old})
    kept = {text for entry in now if (entry.id, entry.target) in names for text in texts_as_read(entry)}
    return [entry for entry in old if not kept.issuperset(texts_as_read(entry))]


def _touched(before: Transaction, after: Transaction, changed: Iterable[Correction]) -> set[str] | None:
    """The ids of the idioms whose decisions may act otherwise. None stands for all."""
    if before.differing(SOURCES, after):
        return None
    records = chain[Entry | Result](
        *(before.differing(table, after) for table in (ENTRIES, ADDED, RESULTS)),
        *(after.differing(table, before) for table in (ENTRIES, ADDED)),
    )
    return {record.idiom for record in records}.union(*(each.idioms for each in changed))


def _left_behind(
    kept: Sequence[Correction], made: list[Correction], undone: list[Correction]
) -> Iterator[Correction]:
    """What `orphans` cannot tell from the outcome alone.

    That is work by hand on an entry whose row leaves its sheet, an entry whose place is taken back, and the
    check of a page that changes.
    """
    leaving = {each.entry for each in made if isinstance(each, Edit) and each.removes_entry and each.sheet}
    places = {each.added.id for each in undone if isinstance(each, NewEntry)}
    places -= {each.added.id for each in kept if isinstance(each, NewEntry)}
    rereadings = (each for each in made + undone if isinstance(each, Rereading))
    pages = {(each.source, key) for each in rereadings for key in each.pages}
    for each in kept:
        match each:
            case Edit(sheet="") if each.entry in leaving and each.text not in ((), each.found):
                yield each
            case Join() if each.host in leaving:
                yield each
            case NewEntry() if each.after in places:
                yield each
            case PageCheck() if (each.source, each.page) in pages:
                yield each


def refusal(lost: Sequence[Correction]) -> InputError:
    lines = [f"  {each.name}  {each}" for each in lost[:_MOST_LISTED]]
    if lost[_MOST_LISTED:]:
        lines.append(f"  and {len(lost) - _MOST_LISTED:,} more")
    return InputError(
        "Nothing was stored, since these decisions would be left without effect:\n"
        + "\n".join(lines)
        + "\nIs one no longer wanted? Undo that first, with `idiomkit undo ID`, or `remove` its entry."
    )


def refuse_losses(before: Transaction, after: Transaction) -> None:
    """Refuse a write that leaves a decision without effect, or takes an entry and cannot be undone."""
    if not after.changes_any(DECISIONS, UNDONE, SOURCES, ENTRIES, ADDED, RESULTS, PAGES):
        return
    old, new = read_corrections(before), read_corrections(after)
    old_names, new_names = {each.name for each in old}, {each.name for each in new}
    made = [each for each in new if each.name not in old_names]
    undone = [each for each in old if each.name not in new_names]
    # A source's removal or rereading keeps what it replaces, and so may its undoing.
    asked = {each.source for each in made + undone if isinstance(each, SourceRemoval | Rereading)}
    if unasked := [entry for entry in _replaced_entries(before, after) if entry.source not in asked]:
        listed = ", ".join(f"{entry.form} in {entry.source}" for entry in unasked[:_MOST_LISTED])
        raise InputError(f"Nothing was stored, since these entries would be lost: {listed}.")
    if not (kept := [each for each in new if each.name in old_names]):
        return
    lost = list(_left_behind(kept, made, undone))
    if (touched := _touched(before, after, made + undone)) is not None:
        ids = with_linked(touched, [*old, *new])
        if before.differing(PAGES, after):
            ids.add("")  # which stands for the corrections that are about no idiom
        old, new = ([each for each in own if not ids.isdisjoint(each.idioms)] for own in (old, new))
    if any(each.name in old_names for each in new) and (orphaned := orphans_in(after, new)):
        working = set(old).difference(orphans_in(before, old))
        lost += [each for each in orphaned if each in working]
    if lost:
        raise refusal(lost)
