"""Which of the files that were imported into a source a file is a later version of.

Two people may each import a `Class notes.xlsx`, and one person may use a name again for other idioms. They
share a source, but each is a *sheet* with an id of its own, so that updating one takes nothing from another.
A sheet is known by where its file lay, and its rows only confirm that.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from idiomkit.curation.stored import StoredIdioms
from idiomkit.dataset.decision_records import Edit, NewEntry
from idiomkit.dataset.decisions import git_user
from idiomkit.dataset.names import digest, language_of, slug
from idiomkit.dataset.records import ENTRIES, SHEETS, Entry, EntryId, Sheet
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.dataset.texts import TEXT_FIELDS, values_of
from idiomkit.formats.items import Item
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages.script import fold
from idiomkit.languages.targets import DEFAULT_TARGET

_NO_SHEET = ""  # stands for the id of what `ocr` read and people added, which no sheet may take
_UNNAMED = "0"  # the id of imported entries whose file has none in its name
_ID_LENGTH = 6
_OPTIONS = ("format", "language", "target", "encoding", "idiom_column", "translation_columns")

Said = set[tuple[str, str]]  # fields and their texts
_Row = tuple[str, str, str]  # a language, a headword, and a translation or ""


def _rows(language: str, form: str, translations: Iterable[str]) -> set[_Row]:
    return {(language, fold(form), text) for text in tuple(translations) or [""]}


@dataclass
class SheetText:
    """What the imports and updates of one file have made it say, by entry and target."""

    source: str
    id: str
    record: Sheet | None = None
    said: dict[EntryId, dict[str, Said]] = field(default_factory=dict)

    def take(self, entry: Entry) -> None:
        said = self.said.setdefault(entry.id, {}).setdefault(entry.target, set())
        said.update((name, text) for name in TEXT_FIELDS for text in values_of(entry, name))

    def change(self, edit: Edit) -> None:
        targets = self.said.setdefault(edit.entry, {})
        if edit.field != "headword":  # which is the same in all targets
            targets.setdefault(edit.target, set())
        for target, said in targets.items():
            if edit.field == "headword" or target == edit.target:
                said -= {(edit.field, text) for text in edit.found}
                said |= {(edit.field, text) for text in edit.text}
        if edit.removes_entry:
            del self.said[edit.entry]

    def rows(self) -> set[_Row]:
        rows = set()
        for entry_id, targets in self.said.items():
            said = set().union(*targets.values())
            translations = [text for name, text in said if name == "translation"]
            for form in (text for name, text in said if name == "headword"):
                rows |= _rows(language_of(entry_id.idiom), form, translations)
        return rows

    def options(self) -> dict[str, Any]:
        """Those that it was given, and a language or a target that its rows may no longer give away."""
        languages = {language_of(entry_id.idiom) for entry_id in self.said}
        targets = {target for targets in self.said.values() for target in targets}
        options: dict[str, Any] = {}
        if len(languages) == 1 and languages != {"zh"}:
            options["language"] = min(languages)
        if len(targets) == 1 and targets != {DEFAULT_TARGET}:
            options["target"] = min(targets)
        return options | (self.record.options if self.record else {})

    def __str__(self) -> str:
        forms = sorted({form for _, form, _ in self.rows()})
        return f"{self.id} ({len(forms):,} idioms, such as {', '.join(forms[:3])})"


class Sheets:
    """The dataset's sheets, beside a file that is being imported."""

    def __init__(self, stored: StoredIdioms, file: SourceFile) -> None:
        self.stored, self.file = stored, file
        self._given = {name: value for name in _OPTIONS if (value := getattr(file, name))}
        records = sorted(stored.dataset.read(SHEETS), key=lambda each: each.order)
        self._records = {(each.source, each.id): each for each in records}
        self._read: dict[str, list[SheetText]] = {}
        folder, path = stored.dataset.folder.resolve(), file.path.resolve()
        ways = path, os.path.relpath(path, folder) if path.drive == folder.drive else path
        person = git_user(folder)
        self._paths = tuple(digest(f"{person}\0{way}") for way in ways)
        self.is_excerpt = False  # true once the file has turned out to be a general dictionary

    @classmethod
    def reopened(cls, stored: StoredIdioms, record: Sheet, content: bytes) -> "Sheets":
        """For the copy of a sheet's file, as if it lay where that did."""
        options: dict[str, Any] = record.options
        file = SourceFile(Path(record.name), sheet=record.id, **options)
        file.content = content
        sheets = cls(stored, file)
        sheets._paths = record.paths
        return sheets

    def kept_whole(self) -> list[Sheet]:
        return [each for each in self._records.values() if each.copy and each.source in self.stored.sources]

    def of(self, source: str) -> list[SheetText]:
        if source not in self._read:
            self._read[source] = self._read_sheets(source)
        return self._read[source]

    def _read_sheets(self, source: str) -> list[SheetText]:
        sheets: dict[str, SheetText] = {}

        def sheet(id_: str) -> SheetText:
            if id_ not in sheets:
                sheets[id_] = SheetText(source, id_, self._records.get((source, id_)))
            return sheets[id_]

        dataset = self.stored.dataset
        for path in dataset.files(ENTRIES, source=source):
            part = path.stem.partition("+")[2].split("-")  # an import's is NUMBER-SHEET-DIGEST
            entries = list(ENTRIES.read(dataset.stored(path)))
            from_this_name = {each.id for each in entries if self._is_from_this_name(each)}
            for entry in entries:
                is_anothers = entry.page or (from_this_name and entry.id not in from_this_name)
                without_id = _NO_SHEET if is_anothers else _UNNAMED
                sheet(part[1] if part[1:] else without_id).take(entry)
        for each in self.stored.catalogue.corrections.all:
            if isinstance(each, NewEntry) and each.added.source == source:
                sheet(each.sheet).take(each.added)
            elif isinstance(each, Edit) and each.sheet and each.entry.source == source:
                sheet(each.sheet).change(each)
        return list(sheets.values())

    def _is_from_this_name(self, entry: Entry) -> bool:
        return any(place.startswith(f"{self.file.origin} ") for place in entry.places)

    def imported(self, source: str) -> list[SheetText]:
        return [sheet for sheet in self.of(source) if sheet.id != _NO_SHEET]

    def _lay_here(self, record: Sheet | None) -> bool:
        """A sheet without a record may have lain anywhere."""
        return record is None or not set(record.paths).isdisjoint(self._paths)

    def recalled(self) -> Iterator[tuple[SheetText, SourceFile]]:
        """The sheets that the file may be, each with the file as that one was read."""
        sources = [slug(self.file.source or self.file.name.stem)]
        if self.file.update and not self.file.source:
            sources += [each.source for each in self._records.values() if self._lay_here(each)]
        # A file that was saved again as UTF-8 has left its encoding behind.
        is_utf_8 = self.file.content.decode(errors="ignore").encode() == self.file.content
        for source in dict.fromkeys(sources):
            for sheet in self.imported(source):
                options: dict[str, Any] = dict.fromkeys(_OPTIONS) | sheet.options()
                if is_utf_8:
                    options["encoding"] = None
                options |= self._given
                options["translation_columns"] = tuple(options["translation_columns"] or ())
                is_as_given = {name: value for name, value in options.items() if value} == self._given
                yield sheet, self.file if is_as_given else replace(self.file, **options)

    def earlier_version(self, source: str, items: Sequence[Item]) -> SheetText | None:
        """The sheet that the file carries on. None if there is none, or if that is unclear."""
        sheets = self.imported(source)
        if self.file.sheet or not sheets:
            return next((sheet for sheet in sheets if sheet.id == self.file.sheet), None)
        is_named = self.file.update and self.file.source is not None and len(sheets) == 1
        if is_named and sheets[0].record and self._lay_here(sheets[0].record):
            return sheets[0]
        rows = set().union(*(_rows(item.language, item.form, item.translations) for item in items))
        idioms = {row[:2] for row in rows}
        confirmed, contained = [], []
        for sheet in sheets:
            own = sheet.rows()
            shares_a_row, has_its_idioms = bool(own & rows), all(row[:2] in idioms for row in own)
            lay_here = self._lay_here(sheet.record)
            if (shares_a_row and (lay_here or is_named)) or (has_its_idioms and lay_here):
                confirmed.append(sheet)
            if own and own <= rows:  # wherever the file lies, it takes nothing from this one
                contained.append(sheet)
        choices = confirmed, [sheet for sheet in confirmed or contained if sheet in contained]
        return next((each[0] for each in choices if len(each) == 1), None)

    def remember(self, transaction: Transaction, source: str, sheet_id: str) -> None:
        """Note where the file lies and how it was read, unless that is known."""
        old = self._records.get((source, sheet_id), Sheet(source, sheet_id, 0, ()))
        given = json.loads(json.dumps(self._given))  # as the record will be read, with lists for tuples
        new = replace(old, order=old.order + 1, paths=self._paths, options=old.options | given)
        if self.is_excerpt:
            copy = self.stored.dataset.keep_evidence(self.file.content, ".txt")
            new = replace(new, copy=copy, name=self.file.origin)
        if not self._lay_here(old) or (new.options, new.copy) != (old.options, old.copy):
            transaction.add_part(SHEETS, [new], source=source)

    def write(
        self, transaction: Transaction, source: str, entries: Sequence[Entry], sheet: SheetText | None
    ) -> None:
        """Keep what one import brought in files of its own, after the source's earlier ones."""
        number = 1 + len(transaction.files(ENTRIES, source=source))
        sheet_id = sheet.id if sheet else digest(b"".join(map(ENTRIES.encode, entries)), _ID_LENGTH)
        transaction.add_by_language(ENTRIES, entries, f"{number:03}-{sheet_id}-", source=source)
        self.remember(transaction, source, sheet_id)
