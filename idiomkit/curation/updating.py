"""Making a source say what its edited sheet now says, as one decision."""

from collections.abc import Sequence
from dataclasses import replace

from idiomkit.curation.corrections.drafts import Draft, Slot
from idiomkit.curation.differences import Differences, SheetComparison, Texts
from idiomkit.curation.sheets import Sheet, earlier_version, likeness, read_sheets
from idiomkit.curation.stored import StoredIdioms, facts_of
from idiomkit.curation.summary import ImportSummary
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.records import Correction, TextField
from idiomkit.errors import InputError
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile


def count_outdated(stored: StoredIdioms, source: str, items: Sequence[Item]) -> int:
    """How many of a source's entries an update would change in a way that a plain import cannot."""
    sheets = read_sheets(stored, source)
    if (sheet := earlier_version(sheets, items, stored)) is None:
        return 0
    found = SheetComparison(stored, source, sheet, sheets).differences(
        _of_dictionary(items), "", may_remove=True
    )
    outdated = {edit.entry.idiom for edit in found.edits if not edit.only_adds}
    returning = {entry.idiom for entry, _ in found.additions if stored.has_entry(source, entry.idiom)}
    return len(outdated | returning)


def update_source(
    stored: StoredIdioms, source: str, file: SourceFile, listing: Listing, reason: str
) -> ImportSummary:
    """Change, add and remove the entries of the sheet that the file is a later version of."""
    if any(item.exported for item in listing.items):
        raise InputError(
            f"{file.path} is an export. Make its edits with: idiomkit correct --from {file.path}"
        )
    if file.engine or file.untranslated:
        raise InputError("An update needs the dictionary's own translations. Leave out --update to only add.")
    items, sheets = _of_dictionary(listing.items), read_sheets(stored, source)
    sheet = _edited_sheet(stored, source, sheets, items, file)
    # A refused row may be any entry's.
    found = SheetComparison(stored, source, sheet, sheets).differences(
        items, file.origin, may_remove=not listing.refused
    )
    draft = Draft(stored.dataset)
    _draft_update(draft, found, sheet)
    done = draft.finish(reason or f"as {file.origin} now has it", file.dry_run)

    summary = ImportSummary(found.rows_added, found.rows_changed, found.unchanged, warnings=found.overruled)
    summary.decision = done.decision
    for change in done.changes:
        if change.field == "headword" and not change.new:
            summary.removed.append(change.idiom)
        elif change.field != "entry":
            summary.changes.append(change)
    if listing.refused:
        summary.notes.append("No entry is removed while a row is refused. Mend those rows, and update again.")
    if len(sheets) > 1:
        summary.notes.append(f"Other files were imported into {source} too, and what they brought stays.")
    if any(item.machine for item in listing.items):
        summary.notes.append("An update leaves machine output alone. An import without --update adds it.")
    return summary


def _of_dictionary(items: Sequence[Item]) -> list[Item]:
    """The items but for rows that hold only an engine's output, which make no entry."""
    return [item for item in items if not item.machine or item.verbatim or any(facts_of(item))]


def _edited_sheet(
    stored: StoredIdioms, source: str, sheets: Sequence[Sheet], items: Sequence[Item], file: SourceFile
) -> Sheet:
    if not sheets:
        known = ", ".join(stored.sources) or "none yet"
        raise InputError(
            f'There is no source "{source}" to update. Name it with --source (there are: {known}), '
            "or leave out --update to import the file as a new one."
        )
    shared = {sheet.id: likeness(sheet, items, stored) for sheet in sheets}
    sheet = max(sheets, key=lambda sheet: shared[sheet.id])
    is_named = file.source is not None and len(sheets) == 1
    if not (shared[sheet.id].idioms or shared[sheet.id].translations or is_named):
        raise InputError(
            f"{file.path} has nothing in common with the source {source}, so it may be another file of that "
            "name. Leave out --update to add it."
        )
    return sheet


def _change(draft: Draft, slot: Slot, name: TextField, new: Texts) -> None:
    """Name only the texts that differ, so that another branch may correct the others."""
    old = slot.of(name)
    if name != "example":
        while old and new and old[0].value == new[0]:
            old, new = old[1:], new[1:]
        # A text that is put before others needs one of them to say where.
        while old and new and old[-1].value == new[-1] and (len(old) > 1 or len(new) == 1):
            old, new = old[:-1], new[:-1]
    draft.change(slot, name, old, new)


def _draft_update(draft: Draft, found: Differences, sheet: Sheet) -> None:
    for entry, name, new in found.edits:
        slot = next(each for each in draft.in_each_target(entry.id) if each.record.target == entry.target)
        _change(draft, slot, name, new)
    for entry, after in reversed(found.additions):  # since each goes right after its neighbour
        addition = Correction(entry.idiom, entry.source, "entry", (), (entry.form,), entry=entry.id.key)
        addition = replace(addition, target=entry.target, added=entry, after=after)
        draft.made.append((Idiom(entry.idiom, entry.form), addition))
    draft.made = [(idiom, replace(each, sheet=sheet.id)) for idiom, each in draft.made]
