"""Corrections from a file: a table of errata, or an export that someone has edited."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from idiomkit.curation.corrections import naming
from idiomkit.curation.corrections.drafts import Corrected, Draft
from idiomkit.curation.corrections.edited_exports import Edits, apply_table
from idiomkit.curation.corrections.edited_petci import apply_petci
from idiomkit.curation.corrections.naming import Where
from idiomkit.curation.corrections.texts import CorrectOptions, TypedCorrection, correct_one
from idiomkit.curation.removing import add_merge
from idiomkit.curation.suggestions import accept_proposal
from idiomkit.dataset.names import slug
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import TEXT_FIELDS
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.detect import detect_format
from idiomkit.formats.reading import read_listing, read_records
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.table_rows import Cells
from idiomkit.languages.script import fold
from idiomkit.languages.targets import find_target

_COLUMNS = {
    "idiom": ("idiom", "headword", "chinese", "chengyu", "成语", "成語", "idiomid"),
    "source": ("source", "dictionary", "engine"),
    "entry": ("entry", "id"),
    "target": ("target",),
    "field": ("field",),
    "doubt": ("doubt",),
    "old": ("old", "found", "wrong", "before", "from", "error", "oldtext", "original"),
    "new": ("new", "shouldbe", "right", "after", "to", "correct", "corrected", "correction", "newtext"),
}

Records = list[tuple[str, Cells]]


def _erratum(cells: Cells) -> Cells:
    folded = {fold(name): text.strip() for name, text in cells.items()}
    return {role: folded[name] for role, names in _COLUMNS.items() for name in names[::-1] if name in folded}


def _request(row: Cells, idiom: str, options: CorrectOptions) -> TypedCorrection:
    field = next((name for name in TEXT_FIELDS if name == row.get("field", "").lower()), None)
    if not idiom or not (row["old"] or field):
        raise InputError("It lacks the idiom, or the old text. To add a text, name its field.")
    request = TypedCorrection(idiom, row["old"].replace("\n", " "), row["new"], field=field)
    request.source, request.entry = row.get("source") or options.source, row.get("entry")
    return replace(request, target=row.get("target") or options.target, everywhere=options.everywhere)


def _apply_row(draft: Draft, row: Cells, idiom: str, options: CorrectOptions) -> None:
    """The sheet of `audit` also has merges, and contributors' additions."""
    made, field = len(draft.made), row.get("field", "").lower()
    if row.get("doubt") and (row["old"] == row["new"] or draft.corrections.has_decided(row["doubt"])):
        return
    if field == "merge":
        add_merge(draft, row["old"], row["new"])
    elif field == "addition":
        accept_proposal(draft, row.get("doubt", ""), row["new"])
    else:
        correct_one(draft, _request(row, idiom, options))
    draft.made[made:] = [replace(each, doubt=row.get("doubt", "")) for each in draft.made[made:]]


def _apply_errata(edits: Edits, records: Records, options: CorrectOptions) -> None:
    draft = edits.draft
    by_key: dict[str, list[tuple[str, str]]] = defaultdict(list)  # for rows that give only an entry's id
    for slot in draft.all_slots():
        if slot.is_entry and options.where.has(slot.record.id):
            by_key[str(slot.record.id.key)].append((slot.record.id.source, slot.idiom.id))
    for place, cells in records:
        row, made = {"old": "", "new": ""} | _erratum(cells), len(draft.made)
        keyed = by_key[row["entry"]] if row.get("entry") and not row.get("idiom") else []
        in_source = {idiom for source, idiom in keyed if source == slug(row.get("source", ""))}
        idioms = in_source or {idiom for _, idiom in keyed}
        try:
            if len(idioms) > 1:
                raise InputError(f"Several sources have an entry {row['entry']}. Name one with --source.")
            _apply_row(draft, row, row.get("idiom") or "".join(idioms), options)
            edits.count(is_applied=len(draft.made) > made)
        except (InputError, UsageError) as error:
            edits.refused.append((place, str(error)))


def _passes(cells: Cells, where: Where, language: str | None) -> bool:
    in_source = not where.source or slug(cells.get("source") or where.source) == slug(where.source)
    in_target = not where.target or find_target(cells.get("target") or where.target) == where.target
    return in_source and in_target and (not language or cells.get("language", "") in ("", language))


def correct_from(dataset: Dataset, path: Path, options: CorrectOptions) -> Corrected:
    """Make a file's corrections as one decision. Each row is applied, unchanged or refused.

    A row outside `source`, `language` or `target` counts as unchanged.
    """
    file, language = SourceFile(path), options.language
    is_petci = detect_format(file).startswith("petci")
    every_record = [] if is_petci else read_records(file)
    names = {name: "" for _, cells in every_record for name in cells}
    where = Where(options.source and naming.source_named(dataset, options.source), target=options.target)
    records: Records = []
    with dataset.lock():
        edits = Edits(Draft(dataset, language))
        if {"old", "new"} <= _erratum(names).keys():
            records = [row for row in every_record if _passes(_erratum(row[1]), where, None)]
            _apply_errata(edits, records, options)
        elif options.everywhere:
            raise UsageError("--all is for a table of errata. A row of an export names one text.")
        elif is_petci:
            apply_petci(edits, read_listing(file).items, where)
        elif "row_id" in names:
            records = [row for row in every_record if _passes(row[1], where, language)]
            apply_table(edits, records)
        elif {"idiom", "translation", "source"} <= names.keys():
            raise InputError(
                f"{path} has no row_id to name each text by, so export again and edit that file."
            )
        else:
            raise InputError(
                f"{path} has the columns {', '.join(names) or 'none'}. Give a table with the header idiom, "
                "source, old, new; or an edited export in csv, tsv, xlsx, jsonl or petci-raw."
            )
        edits.add_to_draft()
        unchanged = edits.unchanged + len(every_record) - len(records)
        if edits.refused and not (edits.applied or unchanged):
            place, reason = edits.refused[0]
            raise InputError(f"No row of {path} fits the dataset. The first, {place}: {reason}")
        done = edits.draft.finish(options.reason, options.dry_run)
    in_order = sorted(edits.refused, key=lambda row: (len(row[0]), row[0]))
    return replace(done, refused=in_order, applied=edits.applied, unchanged=unchanged)
