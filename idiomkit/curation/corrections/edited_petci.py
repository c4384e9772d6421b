"""Applying an edited export in PETCI's format, which has no ids for its texts.

A row must name its entry by its exact headword, so that it renames nothing. An edit is made only where it
leaves no doubt which text it replaces.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain

from idiomkit.curation.corrections.drafts import Draft, Slot, TextEdit
from idiomkit.curation.corrections.edited_exports import Edits
from idiomkit.curation.corrections.naming import Where
from idiomkit.dataset.catalogue import Row
from idiomkit.dataset.decision_records import SourceRemoval
from idiomkit.dataset.records import ENTRIES, RESULTS, EntryOrResult
from idiomkit.dataset.texts import Text
from idiomkit.errors import InputError
from idiomkit.formats.dictionaries.petci import numbered
from idiomkit.formats.items import Item
from idiomkit.languages.script import fold
from idiomkit.languages.targets import DEFAULT_TARGET

NEVER_RENAMES = "A file without ids renames nothing"
_UNCLEAR = "Use an export with ids, such as xlsx, or: idiomkit correct IDIOM OLD NEW"


class _PetciRecords:
    """Compares each list of a PETCI file with the one that an export would have now."""

    def __init__(self, draft: Draft, where: Where) -> None:
        self._draft, self._where = draft, where
        self._by_number = dict(numbered(draft.catalogue.rows()))
        self._by_form: dict[str, list[Row]] = defaultdict(list)
        for row in self._by_number.values():
            self._by_form[row.entry.form].append(row)
        decisions = draft.corrections.all
        self._decided = set().union(*(each.idioms for each in decisions))
        self._lost_a_source = bool(draft.corrections.of_kind(SourceRemoval))
        self._earlier: dict[str, set[str]] = defaultdict(set)  # all that was ever stored under each id
        for record in chain[EntryOrResult](draft.dataset.read(ENTRIES), draft.dataset.read(RESULTS)):
            self._earlier[record.idiom].update(record.translations)
        for each in (each.summary for each in decisions):
            self._earlier[each.idiom].update(each.found, each.text)

    def edits_of(self, item: Item) -> list[TextEdit]:
        row = self._row_of(item)
        entries = [entry for entry in row.idiom.entries if entry.target == self._draft.catalogue.target]
        edits = list(self._list_edits(row.book, item.translations, [row.entry, *entries]))
        for engine, texts in item.machine.items():
            if engine in row.machine:
                results = self._draft.catalogue.answers(row.entry, engine)
                edits += self._list_edits(row.machine[engine], texts, results)
        return [edit for edit in edits if self._where.holds(edit.slot)]

    def _row_of(self, item: Item) -> Row:
        same_id = self._by_number.get(item.key) if isinstance(item.key, int) else None
        rows = self._by_form[item.form]
        if same_id in rows:
            return same_id
        if same_id and not rows:
            form = same_id.entry.form
            raise InputError(f"The entry with that id is {form}. {NEVER_RENAMES}: use `idiomkit correct`.")
        if not rows:
            raise InputError(f"There is no such entry for {item.form}. `idiomkit add` adds an idiom.")
        if len(rows) > 1 or rows[0].entry.key not in (None, item.key):
            raise InputError(f"No entry for {item.form} has the id {item.key}. {_UNCLEAR}")
        return rows[0]

    def _list_edits(
        self, shown: Sequence[str], typed: Sequence[str], records: Sequence[EntryOrResult]
    ) -> Iterator[TextEdit]:
        if tuple(shown) == tuple(typed):
            return
        own = (each for each in records if each.target == DEFAULT_TARGET)
        slots = list(dict.fromkeys(map(self._draft.slot, own)))
        left = [(slot, text) for slot in slots for text in slot.of("translation")]
        owned = [left.pop([text.value for _, text in left].index(value)) for value in shown]
        ids = {record.idiom for record in records}
        may_add = slots and slots[0].is_entry and not (self._lost_a_source or ids & self._decided)
        differences = SequenceMatcher(None, shown, typed, autojunk=False).get_opcodes()
        for kind, start, end, first, last in differences:
            old, new = owned[start:end], typed[first:last]
            if kind == "equal":
                continue
            if any(text in self._earlier[id_] for text in new for id_ in ids):
                raise InputError(f'It has changed since this export, or "{new[0]}" was moved. {_UNCLEAR}')
            if kind == "insert" and may_add:
                yield _edit(slots[0], (), new)
            else:
                yield from _replacements(old, new)


def _edit(slot: Slot, old: tuple[Text, ...], new: Sequence[str]) -> TextEdit:
    return TextEdit(slot, "translation", old, slot.typed("\n".join(new), "translation"))


def _replacements(old: Sequence[tuple[Slot, Text]], new: Sequence[str]) -> Iterator[TextEdit]:
    """Texts that are edited one for one, or one that is split, or some of one entry that are joined."""
    if len(old) == len(new):
        for (slot, text), typed in zip(old, new, strict=True):
            yield _edit(slot, (text,), [typed])
        return
    slots, texts = {slot for slot, _ in old}, tuple(text for _, text in old)
    same_words = fold("".join(text.value for text in texts)) == fold("".join(new))
    if len(slots) != 1 or not same_words:
        doubt = f'"{new[0] if new else texts[0].value}" was edited here, or in the dataset since'
        raise InputError(f"Nothing tells whether {doubt}. {_UNCLEAR}")
    yield _edit(slots.pop(), texts, new)


def apply_petci(edits: Edits, items: Iterable[Item], where: Where) -> None:
    records = _PetciRecords(edits.draft, where)
    for item in items:
        try:
            edits.take(item.place, records.edits_of(item))
        except InputError as error:
            edits.refused.append((item.place, f"{item.form}: {error}"))
