"""Importing a file: find its format, read it, vet its items and merge them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from idiomkit._keywords import keywords_of
from idiomkit._plural import counted
from idiomkit.curation.corrections.drafts import Draft
from idiomkit.curation.corrections.edited_exports import Edits, apply_table
from idiomkit.curation.corrections.edited_petci import NEVER_RENAMES, apply_petci
from idiomkit.curation.corrections.naming import Where
from idiomkit.curation.general_dictionaries import top_ups
from idiomkit.curation.merging import Merger
from idiomkit.curation.merging_contexts import merge_contexts
from idiomkit.curation.sheets import Sheets
from idiomkit.curation.stored import StoredIdioms
from idiomkit.curation.suggestions import import_suggestions
from idiomkit.curation.summary import ImportSummary
from idiomkit.curation.updating import count_outdated, update_source
from idiomkit.dataset.contributors import keep_consents
from idiomkit.dataset.loading import engine_names
from idiomkit.dataset.names import slug
from idiomkit.dataset.ranking import source_names
from idiomkit.dataset.records import CONTRIBUTED, PETCI_ENGINES, RESERVED_NAMES, Source, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.columns.exported import refuse_respelt_dates
from idiomkit.formats.columns.names import engine_named
from idiomkit.formats.detect import detect_format
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.reading import read_items, read_listing, read_records
from idiomkit.formats.registry import IMPORTER_KEYS, IMPORTERS, SUGGESTIONS, TABLES, load
from idiomkit.formats.source_file import ImportOptions, SourceFile
from idiomkit.languages import LANGUAGES
from idiomkit.languages.cedict import cedict_file

GENERAL_DICTIONARIES = ("cedict", "edict", "kaikki")


@keywords_of(ImportOptions)
def import_file(dataset: Dataset, options: ImportOptions) -> ImportSummary:
    """Add a file's idioms and translations. Doing it again, or failing, changes nothing.

    `target` is the language of translations whose column names none, and `engine` stores them as that
    engine's output. `only_existing` passes over the idioms that the dataset lacks. `update` makes the source
    say what the file now says, as one decision, for which `reason` says why. `sheet` is the id of the sheet
    that it replaces, where that is unclear. A sheet is read as it was before, unless told otherwise. The path
    "cc-cedict" stands for the copy of that dictionary that is installed.
    """
    if options.update and options.engine:
        raise UsageError("--update is for a dictionary. Import an engine's new output without it.")
    if (options.reason or options.sheet) and not options.update:
        raise UsageError(f"{'--reason' if options.reason else '--sheet'} goes with --update only.")
    file = SourceFile(**vars(options))
    file.path = cedict_file() if str(options.path).lower() == "cc-cedict" else Path(options.path)
    with dataset.lock():
        file.engines = engine_names(dataset)
        sheets = Sheets(StoredIdioms(dataset), file)
        format = _apparent_format(file)
        _refuse_idle_options(file, format)
        if format == SUGGESTIONS:
            summary = import_suggestions(dataset, file)
        elif format in IMPORTERS:
            summary = merge_contexts(sheets, load(IMPORTERS, format)(file))
        else:
            _settle_engine(file)
            listing, dictionary = _read(sheets)
            file, format, sheets.is_excerpt = sheets.file, listing.format, listing.is_excerpt
            _refuse_mixed_names(dataset, file, listing.items)
            for item in listing.items:
                sheets.stored.keep_whole(dictionary.name, item, may_divide=file.update)
            if file.update or _is_new_edition(sheets, dictionary, listing):
                summary = update_source(sheets, dictionary.name, listing)
            else:
                summary = _merge(sheets, dictionary, listing)
            if listing.contributors and dictionary.name in source_names(dataset) and not file.dry_run:
                with dataset.transaction() as transaction:
                    given = (replace(each, source=dictionary.name) for each in listing.contributors)
                    keep_consents(transaction, given)
            _add_findings(summary, listing)
    summary.notes.insert(0, f"Read as {format}" + (f", encoding {file.encoding}." if file.encoding else "."))
    return summary


def _apparent_format(file: SourceFile) -> str:
    with suppress(InputError):  # the encoding that its sheet remembers may yet make it readable
        return detect_format(file)
    return ""


def _refuse_idle_options(options: ImportOptions, format: str) -> None:
    has_entries = format not in IMPORTER_KEYS
    has_columns = format in ("", "anki", *TABLES)
    is_idle = {
        "--update": options.update and not has_entries,
        "--translation-column": options.translation_columns and not has_entries,
        "--idiom-column": options.idiom_column and not has_columns,
        "--encoding": options.encoding and format == "xlsx",
    }
    if idle := [option for option in is_idle if is_idle[option]]:
        raise UsageError(f"{idle[0]} has no effect on a file in the format {format}. Leave it out.")


def _read(sheets: Sheets) -> tuple[Listing, Source]:
    """Read the file as the sheet that it carries on was read, or else afresh."""
    sheets.file.known = sheets.stored.spellings
    for sheet, file in sheets.recalled():
        with suppress(InputError):
            listing = read_listing(file)
            if sheets.earlier_version(sheet.source, listing.items) is sheet:
                sheets.file = file
                return listing, sheets.stored.sources[sheet.source]
    listing = read_listing(sheets.file)
    return listing, _source(sheets.file, listing)


def _settle_engine(file: SourceFile) -> None:
    """Keep machine output from being filed as a dictionary, whose first translation would be gold."""
    if file.engine in RESERVED_NAMES:
        raise UsageError(f'"{file.engine}" is reserved. Give the engine another name.')
    if not file.source or file.engine:
        return
    if slug(file.source) in PETCI_ENGINES:
        file.engine, file.source = slug(file.source), None
    elif engine := engine_named(file.source, file.engines):
        raise UsageError(
            f'"{file.source}" names a machine translator, and --source is for dictionaries. '
            f"Store its output with --engine {engine}, or give the dictionary another name."
        )


def _refuse_mixed_names(dataset: Dataset, file: SourceFile, items: Sequence[Item]) -> None:
    """Corrections and exports tell a dictionary from an engine by its name alone."""
    dictionaries = set(source_names(dataset))
    named = {item.source for item in items if item.source} | ({slug(file.source)} if file.source else set())
    engines = {engine for item in items for engine in item.machine}
    if clash := (engines - {*file.engines}) & dictionaries or named & {*engines, *file.engines}:
        raise InputError(
            f'"{min(clash)}" cannot name both a dictionary and an engine. Give one another name.'
        )


def _refuse_edited_export(dataset: Dataset, file: SourceFile, *, is_table: bool) -> None:
    """An import only adds, so it would keep each old text beside its correction."""
    records = read_records(file) if is_table else []
    if is_table and not any(cells.get("row_id") for _, cells in records):
        return
    edits = Edits(Draft(dataset))
    if is_table:
        apply_table(edits, records)
    else:
        apply_petci(edits, read_items(file.path), Where())
    renamed = sum(NEVER_RENAMES in reason for _, reason in edits.refused)
    edited, strangers = edits.applied + renamed, len(edits.refused) - renamed
    # Another dataset may have sources of the same names, but then few of its rows are ours.
    is_ours = is_table or edits.unchanged >= max(edited, strangers)
    if edited and is_ours:
        raise InputError(
            f"{file.path} is an export of this dataset with {counted(edited, 'edited row')}, so nothing was "
            f"imported. Make the edits with: idiomkit correct --from {file.path}"
        )


def _source(file: SourceFile, listing: Listing) -> Source:
    if file.source:
        return replace(listing.source or Source("", today(), "import"), name=slug(file.source))
    name = slug(file.name.stem)
    engines = {engine for item in listing.items for engine in item.machine}
    taken = name in (CONTRIBUTED, "gold", *engines) or engine_named(name, file.engines)
    if taken and engine_named(name, file.engines) and any(item.translations for item in listing.items):
        listing.notes.append(
            f"The file is read as a dictionary, in spite of its name. Machine output needs --engine {name}."
        )
    return listing.source or Source(f"{name}-list" if taken else name, today(), "import")


def _is_new_edition(sheets: Sheets, source: Source, listing: Listing) -> bool:
    """True where a published dictionary now reads otherwise, so that adding would keep its old golds."""
    is_published = listing.source is not None and listing.format in GENERAL_DICTIONARIES
    has_senses = not (sheets.file.engine or sheets.file.untranslated)
    return is_published and has_senses and count_outdated(sheets, source.name, listing.items) > 0


def _merge(sheets: Sheets, source: Source, listing: Listing) -> ImportSummary:
    stored, file, items = sheets.stored, sheets.file, listing.items
    held, is_petci = all(map(stored.holds, items)), listing.format == "petci-raw"
    if is_petci and not (held or file.language):  # an export in it does not name its languages
        held = all(any(stored.holds(replace(item, language=code)) for code in LANGUAGES) for item in items)
    is_table = any(item.exported for item in items)
    if stored.catalogue.idioms and (is_table or (is_petci and not file.source and not held)):
        _refuse_edited_export(stored.dataset, file, is_table=is_table)
    outdated = 0 if is_table else count_outdated(sheets, source.name, items)
    # The same list saved under another name is not a second dictionary, unless the user says so.
    if held and file.source is None and not file.engine:
        return ImportSummary(unchanged=len({item.place for item in items}), outdated=outdated)
    refuse_respelt_dates(items, file)
    merger = Merger(stored, source, sheets)
    new = [item for item in items if not stored.ids(item)]
    merger.keep_ids(items)
    for item in items:
        merger.take(item)
    mergers = [merger, *top_ups(sheets, source.name, new, listing.notes)]
    if not file.dry_run:
        with stored.dataset.transaction() as transaction:
            for each in mergers:
                each.write(transaction)
    return replace(merger.summary(), outdated=outdated)


def _add_findings(summary: ImportSummary, listing: Listing) -> None:
    """Add what reading the file found to what storing it did."""
    summary.refused, summary.skipped = listing.refused, len(listing.skipped)
    summary.warnings[:0] = listing.warnings
    summary.notes[:0] = listing.notes
    if first := list(dict.fromkeys(item.form for item in listing.items[:100])):
        summary.notes.append(f"First idioms: {', '.join(first[:3])}")
