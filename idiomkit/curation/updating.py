"""Making a source say what its edited sheet now says, as one decision."""

from collections.abc import Sequence
from dataclasses import replace

from idiomkit.curation.corrections.drafts import Draft
from idiomkit.curation.differences import Differences, SheetComparison
from idiomkit.curation.sheets import Sheets, SheetText
from idiomkit.curation.stored import facts_of
from idiomkit.curation.summary import ImportSummary
from idiomkit.dataset.decision_records import Edit, NewEntry
from idiomkit.dataset.texts import values_of
from idiomkit.errors import InputError
from idiomkit.formats.items import Item, Listing


def count_outdated(sheets: Sheets, source: str, items: Sequence[Item]) -> int:
    """How many of a source's entries an update would change in a way that a plain import cannot."""
    if (sheet := sheets.earlier_version(source, items)) is None:
        return 0
    found = SheetComparison(sheets, sheet).differences(_of_dictionary(items), may_remove=True)
    outdated = {entry.idiom for entry, _ in found.additions if sheets.stored.has_entry(source, entry.idiom)}
    for entry, name, new in found.edits:
        old = values_of(entry, name)
        if new[: len(old)] != old:
            outdated.add(entry.idiom)
    return len(outdated)


def update_source(sheets: Sheets, source: str, listing: Listing) -> ImportSummary:
    """Change, add and remove the entries of the sheet that the file is a later version of."""
    file, dataset = sheets.file, sheets.stored.dataset
    if any(item.exported for item in listing.items):
        command = f"idiomkit correct --from {file.path}"
        raise InputError(f"{file.path} is an export. Make its edits with: {command}")
    if file.engine or file.untranslated:
        raise InputError("An update needs the dictionary's own translations. Leave out --update to only add.")
    sheet = _edited_sheet(sheets, source, listing.items)
    may_remove = file.update and not listing.refused  # a refused row may be any entry's
    found = SheetComparison(sheets, sheet).differences(_of_dictionary(listing.items), may_remove=may_remove)
    draft = Draft(dataset)
    _draft_update(draft, found, sheet)
    done = draft.finish(file.reason or "as its sheet now has it", file.dry_run)
    if done.decision or (file.sheet and not file.dry_run):
        with dataset.transaction() as transaction:
            sheets.remember(transaction, source, sheet.id)

    summary = replace(found.rows, decision=done.decision, notes=done.notes)
    for change in done.changes:
        if change.field == "headword" and not change.new:
            summary.removed.append(change.idiom)
        elif change.field != "entry":
            summary.changes.append(change)
    if listing.refused and file.update:
        summary.notes.append("No entry is removed while a row is refused. Mend those rows, and update again.")
    if len(sheets.of(source)) > 1:
        summary.notes.append(f"{source} has more than this sheet, and the rest stays.")
    if any(item.machine for item in listing.items):
        summary.notes.append("An update leaves machine output alone. An import without --update adds it.")
    return summary


def _of_dictionary(items: Sequence[Item]) -> list[Item]:
    """The items but for rows that hold only an engine's output, which make no entry."""
    return [item for item in items if not item.machine or item.verbatim or any(facts_of(item))]


def _edited_sheet(sheets: Sheets, source: str, items: Sequence[Item]) -> SheetText:
    if sheet := sheets.earlier_version(source, items):
        return sheet
    if known := sheets.imported(source):
        raise InputError(
            f'It is not clear which sheet of "{source}" the file {sheets.file.path} replaces. It lies '
            "elsewhere, is another person's, or has nothing in common with just one. Leave out --update to "
            f"add it as a new sheet, or choose with --sheet ID from: {'; '.join(map(str, known))}."
        )
    raise InputError(
        f'No file was imported into a source "{source}". Name the one to update with --source (there are: '
        f"{', '.join(sheets.stored.sources) or 'none yet'}), or leave out --update to import the file."
    )


def _draft_update(draft: Draft, found: Differences, sheet: SheetText) -> None:
    for entry, name, new in found.edits:
        draft.rewrite(draft.slot(entry), name, new)
    draft.made = [replace(each, sheet=sheet.id) for each in draft.made if isinstance(each, Edit)]
    # Each goes right after its neighbour, so the last comes first.
    draft.made += [NewEntry(entry, after, sheet.id) for entry, after in reversed(found.additions)]
