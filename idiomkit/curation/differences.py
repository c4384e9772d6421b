"""How an edited sheet differs from the entries that it made.

A sheet changes only the texts that it alone gave. What people have corrected by hand since holds wherever the
sheet still has the text that they corrected.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, product
from typing import NamedTuple

from idiomkit.curation.sheets import Said, Sheets, SheetText
from idiomkit.curation.stored import LISTS, SINGLES
from idiomkit.curation.summary import ImportSummary
from idiomkit.dataset.decision_records import SINGLE_FIELDS, Edit
from idiomkit.dataset.names import digest
from idiomkit.dataset.records import ENTRIES, Entry, EntryId, TextField
from idiomkit.dataset.spellings import is_near
from idiomkit.dataset.texts import TEXT_FIELDS, units, values_of
from idiomkit.formats.items import Item

Texts = tuple[str, ...]


class FieldEdit(NamedTuple):
    """A field of an entry is to read `new`. No headword removes the entry."""

    entry: Entry  # as it stands
    field: TextField
    new: Texts


@dataclass
class Differences:
    edits: list[FieldEdit] = field(default_factory=list)
    additions: list[tuple[Entry, EntryId | None]] = field(default_factory=list)  # each after another entry
    rows: ImportSummary = field(default_factory=ImportSummary)  # it warns of the corrections that hold


class _Row(NamedTuple):
    """All that a file says of one entry."""

    place: str  # the first
    targets: dict[str, Entry]

    @property
    def form(self) -> str:
        return next(iter(self.targets.values())).form


def _as_corrected(texts: Texts, name: TextField, by_hand: Sequence[Edit]) -> Texts:
    """A sheet's texts after the corrections that people have made to them in the dataset."""
    for edit in (each for each in by_hand if each.field == name and each.found):
        for start in range(len(texts)):
            if texts[start : start + len(edit.found)] == edit.found:
                texts = (*texts[:start], *edit.text, *texts[start + len(edit.found) :])
                break
    return texts


def _traced(said: Said, by_hand: Sequence[Edit]) -> Said:
    """The texts, and all that people have made of them."""
    traced = set(said)
    for edit in by_hand:
        if any((edit.field, text) in traced for text in edit.found):
            traced.update((edit.field, text) for text in edit.text)
    return traced


def _among_others(given: Texts, standing: Texts, name: TextField, own: Said) -> Texts:
    """The texts that a sheet gives in place of its `own`. All others keep their places."""
    if name in SINGLE_FIELDS:
        return given if all((name, text) in own for text in standing) else standing
    old, new = units(standing, name), units(given, name)
    others = [each for each in old if (name, each[0]) not in own]
    if [each for each in old if each in new or each not in others] == new:
        return standing
    leading = next((place for place, each in enumerate(old) if each not in others), len(old))
    merged = dict.fromkeys([*others[:leading], *new, *others[leading:]])
    return tuple(text for each in merged for text in each)


class SheetComparison:
    """A file's items beside the entries of its sheet."""

    def __init__(self, sheets: Sheets, sheet: SheetText) -> None:
        self._stored, self._sheet, self._origin = sheets.stored, sheet, sheets.file.origin
        self._others = [each for each in sheets.of(sheet.source) if each is not sheet]
        self._corrections = self._stored.catalogue.corrections
        self._read = {each.id: each for each in self._stored.entries.values() if each.source == sheet.source}
        self._standing: dict[EntryId, dict[str, Entry]] = {}
        for read in self._stored.entries.values():
            if read.source == sheet.source and (entry := self._corrections.apply(read)):
                self._standing.setdefault(entry.id, {})[entry.target] = entry

    def differences(self, items: Sequence[Item], *, may_remove: bool) -> Differences:
        """Without `may_remove`, an entry that the file lacks stays."""
        found, rows = Differences(), self._rows(items)
        respelt = self._respelt(rows)
        rows = {respelt.get(entry_id, entry_id): row for entry_id, row in rows.items()}
        last: EntryId | None = None
        for entry_id, row in rows.items():
            if entry_id in self._standing:
                self._compare(entry_id, row, last, found)
                last = entry_id
            elif entry_id in self._read and not self._stored.has_left_its_sheet(self._read[entry_id]):
                found.rows.warnings.append((row.place, f"{row.form} was removed or joined, and stays so"))
            else:
                key = self._free_key(entry_id, row)
                found.additions += [(replace(entry, key=key), last) for entry in row.targets.values()]
                found.rows.added.append((row.place, row.form))
        if may_remove:
            found.edits += self._removals(rows)
        return found

    def _rows(self, items: Sequence[Item]) -> dict[EntryId, _Row]:
        rows: dict[EntryId, _Row] = {}
        for item in items:
            idiom, key = self._stored.entry_for(self._sheet.source, item)
            details = {name: getattr(item, name) for name in (*LISTS, *SINGLES)}
            details["places"] = (f"{self._origin} {item.place}",)
            entry = Entry(idiom, self._sheet.source, item.form, key=key, target=item.target, **details)
            targets = rows.setdefault(entry.id, _Row(item.place, {})).targets
            targets[item.target] = targets.get(item.target, entry).joined(entry)
        return rows

    def _is_alone(self, entry_id: EntryId) -> bool:
        return entry_id in self._sheet.said and all(entry_id not in each.said for each in self._others)

    def _respelt(self, rows: dict[EntryId, _Row]) -> dict[EntryId, EntryId]:
        """The new rows that are a missing entry with its headword mended, each with that entry."""
        new = [entry_id for entry_id in rows if entry_id not in self._read]
        missing = [each for each in self._standing if each not in rows and self._is_alone(each)]
        pairs = [(one, other) for one, other in product(new, missing) if self._mends(rows[one], other)]
        uses = Counter(entry_id for pair in pairs for entry_id in pair)
        return {one: other for one, other in pairs if uses[one] == uses[other] == 1}

    def _mends(self, row: _Row, entry_id: EntryId) -> bool:
        """True if the headwords differ by a slip, and the row has the entry's key or a translation."""
        for target, entry in row.targets.items():
            standing = self._standing[entry_id].get(target)
            if standing and entry.form == standing.form:  # the dataset had it mended first
                return True
            if standing and is_near(entry.form, standing.form):
                said = _traced(self._sheet.said[entry_id].get(target, set()), self._by_hand(standing))
                has_a_translation = any(("translation", each) in said for each in entry.translations)
                return entry.key == entry_id.key or has_a_translation
        return False

    def _free_key(self, entry_id: EntryId, row: _Row) -> int | str:
        """It follows from the content, so that two branches share a key only for the same entry."""
        if entry_id.key != "" and entry_id not in self._read:
            return entry_id.key
        content = b"".join(ENTRIES.encode(replace(entry, places=())) for entry in row.targets.values())
        keys = (f"added-{digest(content + bytes(repeat), 8)}" for repeat in count())
        return next(key for key in keys if entry_id._replace(key=key) not in self._read)

    def _compare(self, entry_id: EntryId, row: _Row, after: EntryId | None, found: Differences) -> None:
        before = len(found.edits) + len(found.additions)
        for target, entry in row.targets.items():
            if (standing := self._standing[entry_id].get(target)) is None:
                found.additions.append((replace(entry, idiom=entry_id.idiom, key=entry_id.key), after))
                continue
            by_hand = self._by_hand(standing)
            for name in TEXT_FIELDS:
                given = values_of(entry, name)
                corrected = _as_corrected(given, name, by_hand)
                found.edits += self._edits(standing, name, corrected)
                for text in (text for text in given if text not in corrected):
                    warning = f'{entry.form}: "{text}" was corrected, and that holds'
                    found.rows.warnings.append((row.place, warning))
        if len(found.edits) + len(found.additions) > before:
            found.rows.merged.append((row.place, row.form))
        else:
            found.rows.unchanged += 1

    def _by_hand(self, entry: Entry) -> list[Edit]:
        return [each for each in self._corrections.edits_of(entry) if not each.sheet]

    def _edits(self, standing: Entry, name: TextField, given: Texts) -> Iterator[FieldEdit]:
        if given == (old := values_of(standing, name)):
            return
        own, *others = (
            _traced(sheet.said.get(standing.id, {}).get(standing.target, set()), self._by_hand(standing))
            for sheet in (self._sheet, *self._others)
        )
        if (new := _among_others(given, old, name, own.difference(*others))) != old:
            yield FieldEdit(standing, name, new)

    def _removals(self, rows: dict[EntryId, _Row]) -> Iterator[FieldEdit]:
        """An entry that has left the sheet goes. If it is still needed, only the sheet's texts in it do."""
        for entry_id, targets in self._standing.items():
            present = rows[entry_id].targets if entry_id in rows else {}
            for standing in (entry for target, entry in targets.items() if target not in present):
                if not present and self._is_alone(entry_id):
                    yield FieldEdit(standing, "headword", ())
                elif entry_id in self._sheet.said:
                    details = (name for name in TEXT_FIELDS if name != "headword")
                    yield from (edit for name in details for edit in self._edits(standing, name, ()))
