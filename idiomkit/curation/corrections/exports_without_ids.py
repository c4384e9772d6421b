"""Applying an edited export that has no ids: PETCI's format, or a table from before them.

A row must name its entry by its exact headword, so that it renames nothing. An edit is made only where it
leaves no doubt which text it replaces.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain

from idiomkit.curation.corrections.drafts import Draft, Slot
from idiomkit.curation.corrections.edited_exports import (
    CellEdit,
    Edits,
    cleanings,
    detail_edits,
    former_texts,
    typed_lines,
)
from idiomkit.curation.corrections.naming import Where
from idiomkit.dataset.catalogue import Row
from idiomkit.dataset.identity import linked_ids
from idiomkit.dataset.records import ENTRIES, RESULTS, Entry, EntryOrResult, Result
from idiomkit.dataset.texts import Text
from idiomkit.errors import InputError
from idiomkit.formats.dictionaries.petci import numbered
from idiomkit.formats.items import Item
from idiomkit.formats.reading import read_items
from idiomkit.formats.table_rows import Cells, cells_of, entry_line
from idiomkit.languages.script import fold
from idiomkit.languages.targets import DEFAULT_TARGET

NEVER_RENAMES = "A file without ids renames nothing"
_UNCLEAR = "Use an export with ids, such as xlsx, or: idiomkit correct IDIOM OLD NEW"


def _no_such_entry(form: str, same_id: Sequence[EntryOrResult]) -> InputError:
    if forms := [record.form for record in same_id if isinstance(record, Entry)]:
        return InputError(f"The entry with that id is {forms[0]}. {NEVER_RENAMES}: use `idiomkit correct`.")
    return InputError(f"There is no such entry for {form}. `idiomkit add` adds an idiom.")


def _slot_of(draft: Draft, cells: Cells) -> Slot:
    where = Where(cells["source"].strip(), None, cells.get("target") or DEFAULT_TARGET)
    form, key = cells["idiom"].strip(), cells.get("entry", "").strip()
    idioms = [
        idiom for idiom in draft.catalogue.named(form) if cells.get("language", "") in ("", idiom.language)
    ]
    slots = [
        slot
        for idiom in idioms
        for slot in draft.slots_of(idiom)
        if where.has(slot.record.id, slot.record.target)
    ]
    # An engine's row has the id of the entry that it stands under, which a collected result lacks.
    named = [slot for slot in slots if not isinstance(slot.record, Entry) or slot.record.form.strip() == form]
    keyed = [slot for slot in named if str(slot.record.id.key) == key]
    candidates = keyed or [slot for slot in named if not (slot.is_entry and key)]
    results = [slot for slot in named if not slot.is_entry]  # a merged idiom's stand under its host's entry
    having = [slot for slot in candidates if cells["translation"] in slot.record.translations]
    having = having or [slot for slot in results if cells["translation"] in slot.record.translations][:1]
    candidates = having or candidates
    if len(candidates) > 1:
        raise InputError(f"It may be any of {len(candidates)} entries. {_UNCLEAR}")
    if not candidates:
        same_id = (slot for slot in draft.all_slots() if key and Where(where.source, key).has(slot.record.id))
        raise _no_such_entry(form, [slot.record for slot in same_id])
    record, snapshot = candidates[0].record, cells.get("snapshot", "").rpartition("/")[2]
    if isinstance(record, Result) and snapshot not in ("", record.snapshot):
        raise InputError(f"{record.engine} has a newer result than {snapshot}. Export again.")
    return candidates[0]


def _translation_edits(draft: Draft, slot: Slot, cells: Cells, fellows: Sequence[Cells]) -> list[CellEdit]:
    """`fellows` are all the file's rows of this entry. A row's cleaned text shows which text it was."""
    typed, cleaned, former = cells["translation"], cells.get("cleaned", ""), former_texts(draft, slot)
    texts = slot.of("translation")
    if same := [text for text in texts if text.value == typed]:
        known = (
            cleaning for text in (*slot.record.translations, *former) for cleaning in cleanings(text, slot)
        )
        if not cleaned.strip() or cleaned in known:
            return []
        typed, candidates = cleaned, same  # the edit was made in the other column
    elif typed in former or any(cleaned in cleanings(text, slot) for text in former):
        if not typed.strip():
            return []
        raise InputError(f"Its translation has changed since this export. {_UNCLEAR}")
    else:
        missing = [text for text in texts if all(text.value != each["translation"] for each in fellows)]
        candidates = [text for text in missing if cleaned in cleanings(text.value, slot)]
        if not (typed.strip() or candidates):
            return []
        if not missing and slot.is_entry:
            return [CellEdit(slot, "translation", (), typed_lines(typed, "translation", slot))]
        if not candidates and len(fellows) == len(texts):
            candidates = missing
    if len(candidates) != 1:
        raise InputError(f'Nothing tells which text "{typed}" replaces. {_UNCLEAR}')
    return [CellEdit(slot, "translation", tuple(candidates), typed_lines(typed, "translation", slot))]


def _detail_edits(draft: Draft, slot: Slot, cells: Cells) -> list[CellEdit]:
    """An empty cell may be older than its text, and a frequency another source's, so neither counts."""
    if not isinstance(slot.record, Entry):
        return []
    now = cells_of(entry_line(slot.record, slot.idiom))
    filled = {name: cell for name, cell in cells.items() if cell.strip() and name != "frequency"}
    former = former_texts(draft, slot)
    return [edit for edit in detail_edits(slot, now | filled, now) if former.isdisjoint(edit.new)]


def apply_older_table(edits: Edits, rows: Sequence[tuple[str, Cells]]) -> None:
    by_slot: dict[Slot, list[tuple[str, Cells]]] = defaultdict(list)
    for place, cells in rows:
        try:
            by_slot[_slot_of(edits.draft, cells)].append((place, cells))
        except InputError as error:
            edits.refused.append((place, f"{cells['idiom']}: {error}"))
    for slot, own in by_slot.items():
        for place, cells in own:
            try:
                translations = _translation_edits(edits.draft, slot, cells, [each for _, each in own])
                edits.take(place, [*translations, *_detail_edits(edits.draft, slot, cells)])
            except InputError as error:
                edits.refused.append((place, f"{cells['idiom']}: {error}"))


class _PetciRecords:
    """Compares each list of a PETCI file with the one that an export would have now."""

    def __init__(self, draft: Draft, where: Where) -> None:
        self._draft, self._where = draft, where
        self._by_number = dict(numbered(draft.catalogue.rows()))
        self._by_form: dict[str, list[Row]] = defaultdict(list)
        for row in self._by_number.values():
            self._by_form[row.entry.form].append(row)
        decisions = draft.corrections.all
        self._decided = set().union(*map(linked_ids, decisions))
        self._lost_a_source = any(each.field == "source" for each in decisions)
        self._earlier: dict[str, set[str]] = defaultdict(set)  # all that was ever stored under each id
        for record in chain[EntryOrResult](draft.dataset.read(ENTRIES), draft.dataset.read(RESULTS)):
            self._earlier[record.idiom].update(record.translations)
        for each in decisions:
            self._earlier[each.idiom].update(each.found, each.text)

    def edits_of(self, item: Item) -> list[CellEdit]:
        row = self._row_of(item)
        entries = [entry for entry in row.idiom.entries if entry.target == self._draft.catalogue.target]
        edits = list(self._list_edits(row.book, item.translations, [row.entry, *entries]))
        for engine, texts in item.machine.items():
            if engine in row.machine:
                results = self._draft.catalogue.answers(row.entry, engine)
                edits += self._list_edits(row.machine[engine], texts, results)
        return [edit for edit in edits if self._where.has(edit.slot.record.id, edit.slot.record.target)]

    def _row_of(self, item: Item) -> Row:
        same_id = self._by_number.get(item.key) if isinstance(item.key, int) else None
        rows = self._by_form[item.form]
        if same_id in rows:
            return same_id
        if not rows:
            raise _no_such_entry(item.form, [same_id.entry] if same_id else [])
        if len(rows) > 1 or rows[0].entry.key not in (None, item.key):
            raise InputError(f"No entry for {item.form} has the id {item.key}. {_UNCLEAR}")
        return rows[0]

    def _list_edits(
        self, shown: Sequence[str], typed: Sequence[str], records: Sequence[EntryOrResult]
    ) -> Iterator[CellEdit]:
        if tuple(shown) == tuple(typed):
            return
        slots = list(
            dict.fromkeys(self._draft.slot(each) for each in records if each.target == DEFAULT_TARGET)
        )
        left = [(slot, text) for slot in slots for text in slot.of("translation")]
        owned = [left.pop([text.value for _, text in left].index(value)) for value in shown]
        ids = {record.idiom for record in records}
        for kind, start, end, first, last in SequenceMatcher(
            None, shown, typed, autojunk=False
        ).get_opcodes():
            old, new = owned[start:end], typed[first:last]
            if kind == "equal":
                continue
            if any(text in self._earlier[id_] for text in new for id_ in ids):
                raise InputError(f'It has changed since this export, or "{new[0]}" was moved. {_UNCLEAR}')
            if (
                kind == "insert"
                and slots
                and slots[0].is_entry
                and not (self._lost_a_source or ids & self._decided)
            ):
                yield CellEdit(
                    slots[0], "translation", (), typed_lines("\n".join(new), "translation", slots[0])
                )
            else:
                yield from _replacements(old, new)


def _replacements(old: Sequence[tuple[Slot, Text]], new: Sequence[str]) -> Iterator[CellEdit]:
    """Texts that are edited one for one, or one that is split, or some of one entry that are joined."""
    if len(old) == len(new):
        for (slot, text), typed in zip(old, new, strict=True):
            yield CellEdit(slot, "translation", (text,), typed_lines(typed, "translation", slot))
        return
    slots, texts = {slot for slot, _ in old}, tuple(text for _, text in old)
    same_words = fold("".join(text.value for text in texts)) == fold("".join(new))
    if len(slots) != 1 or not same_words:
        unclear = new[0] if new else texts[0].value
        raise InputError(
            f'Nothing tells whether "{unclear}" was edited here, or in the dataset since. {_UNCLEAR}'
        )
    yield CellEdit(
        slot := slots.pop(), "translation", texts, typed_lines("\n".join(new), "translation", slot)
    )


def apply_petci(edits: Edits, path: str | os.PathLike[str], where: Where) -> None:
    records = _PetciRecords(edits.draft, where)
    for item in read_items(path):
        try:
            edits.take(item.place, records.edits_of(item))
        except InputError as error:
            edits.refused.append((item.place, f"{item.form}: {error}"))
