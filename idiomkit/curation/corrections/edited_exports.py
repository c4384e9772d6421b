"""Applying an edited table export, whose rows name their texts by id.

Rows may have been sorted, filtered or deleted, so a missing row means nothing. An emptied cell rejects, a
cell of several lines splits, and a new row adds a translation.

A row's `revision` says what it held when it was exported. So for its translation, and apart from that for
the rest of its cells, there are three values: then, now in the dataset, and typed in the file.

| Typed          | The dataset since | Outcome                                     |
|----------------|-------------------|---------------------------------------------|
| as now         | either            | unchanged, as when a file is applied twice  |
| something else | is the same       | applied                                     |
| as then        | has changed       | a translation is refused; the rest is left  |
| something else | has changed       | refused                                     |

Without a `revision`, a row counts as stale where it has a text that a decision has replaced.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from idiomkit.cleaning.rules import RULE_SETS, clean
from idiomkit.curation.corrections import naming
from idiomkit.curation.corrections.drafts import Draft, Slot, TextEdit, typed_text
from idiomkit.curation.corrections.naming import Where
from idiomkit.dataset.decision_records import SINGLE_FIELDS, Edit
from idiomkit.dataset.records import Entry, TextField
from idiomkit.dataset.texts import units
from idiomkit.errors import InputError
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.table_rows import (
    FIXED_COLUMNS,
    Cells,
    Revision,
    TableRow,
    entry_line,
    same_cell,
    untranslated_row_id,
)
from idiomkit.languages.targets import DEFAULT_TARGET

_FIELDS: dict[str, TextField] = {
    "idiom": "headword",
    "reading": "reading",
    "frequency": "frequency",
    "spellings": "spelling",
    "literal": "literal",
    "examples": "example",
    "example_translations": "example",
    "note": "note",
    "citation": "citation",
    "tags": "tag",
    "see_also": "see_also",
}
_CHANGED_SINCE = "has changed since this export. Export again, or use: idiomkit correct IDIOM OLD NEW"


class Edits:
    """What the rows of a file ask for, and what became of each row. A row is taken whole or not at all."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.applied = self.unchanged = 0
        self.refused: list[tuple[str, str]] = []
        self._wanted: dict[tuple[object, ...], tuple[str, TextEdit]] = {}

    def take(self, place: str, edits: Sequence[TextEdit]) -> None:
        for edit in edits:
            other_place, other = self._wanted.get(_subject(edit), ("", edit))
            if other.new != edit.new:
                raise InputError(f"It gives the entry another {edit.field} than {other_place} does.")
        for edit in edits:
            self._wanted.setdefault(_subject(edit), (place, edit))
        self.count(is_applied=bool(edits))

    def count(self, *, is_applied: bool) -> None:
        if is_applied:
            self.applied += 1
        else:
            self.unchanged += 1

    def is_wanted(self, edit: TextEdit) -> bool:
        return _subject(edit) in self._wanted and self._wanted[_subject(edit)][1].new == edit.new

    def add_to_draft(self) -> None:
        edits = (edit for _, edit in self._wanted.values())
        # Several rows may add the same text.
        self.draft.change_all(edit if edit.old else _only_adding(edit) for edit in edits)


def _subject(edit: TextEdit) -> tuple[object, ...]:
    """What two rows must agree on: one translation or addition, or a whole field of the entry."""
    if edit.field == "translation" or not (edit.old or edit.field in SINGLE_FIELDS):
        return edit.slot, edit.field, edit.old or edit.new
    return edit.slot.record.id if edit.field == "headword" else edit.slot, edit.field


def _examples(cells: Cells, slot: Slot) -> tuple[str, ...]:
    sentences, translations = (cells[name].split("\n") for name in ("examples", "example_translations"))
    pairs = zip_longest(sentences, translations, fillvalue="")
    texts = [[typed_text(text, "example", slot.idiom.language) for text in pair] for pair in pairs]
    if any(translation and not sentence for sentence, translation in texts) and cells["examples"].strip():
        raise InputError(
            "Its examples and their translations are out of step. Give each a line in both cells."
        )
    return tuple(text for pair in texts if pair[0] for text in pair)


def _detail_edits(slot: Slot, cells: Cells, exported: Cells) -> Iterator[TextEdit]:
    """The edits of the fields beside the translation, given what an export would have in those cells."""
    columns = (name for name in _FIELDS if not same_cell(name, cells[name], exported[name]))
    for field, name in {_FIELDS[name]: name for name in columns}.items():
        new = _examples(cells, slot) if field == "example" else slot.typed(cells[name], field)
        if field == "headword" and not new:
            raise InputError("Its idiom is empty. `idiomkit remove` removes one.")
        if new != tuple(slot.values(field)):
            yield TextEdit(slot, field, tuple(slot.of(field)), new)


def _former_texts(slot: Slot) -> set[str]:
    """What decisions have replaced in an entry or result."""
    edits = slot.corrections.edits_of(slot.record)
    return {text for each in edits for text in each.found if text not in each.text}


class _Table:
    """The rows that an export would have now, and the edits that the file's rows make to them."""

    def __init__(self, edits: Edits) -> None:
        self._edits, self._draft = edits, edits.draft
        self._rows: dict[str, TableRow] = {}
        first_rows: dict[Entry, TableRow] = {}
        for row in Excerpt(self._draft.dataset, self._draft.catalogues).table(with_revisions=False):
            self._rows[row.line.row_id] = row
            if row.record is row.entry:
                first_rows.setdefault(row.entry, row)
        for entry, row in first_rows.items():  # an entry's empty row still names it once it is translated
            empty = replace(row.line, translation="", cleaned="", role="")
            self._rows.setdefault(untranslated_row_id(entry), row._replace(line=empty, text=None))
        made = self._draft.corrections.of_kind(Edit)
        self._rejected = {id_ for each in made for id_ in each.ids if id_ not in each.new_ids}

    def edits_of(self, cells: Cells) -> list[TextEdit]:
        row_id = cells["row_id"].strip()
        if not row_id:
            return self._addition(cells)
        if row_id not in self._rows:
            if row_id in self._rejected and not cells.get("translation", "").strip():
                return []
            raise InputError(f"No text has the row_id {row_id}. It may have been removed since this export.")
        row = self._rows[row_id]
        now = row.line.cells()
        cells = now | cells  # a column may have been deleted
        if cells == now | {"revision": cells["revision"]}:
            return []
        return [*self._translation_edits(row, cells, now), *self._other_edits(row, cells, now)]

    def _translation_edits(self, row: TableRow, cells: Cells, now: Cells) -> Iterator[TextEdit]:
        slot, then, typed = self._draft.slot(row.record), Revision.read(cells), cells["translation"]
        if same_cell("translation", typed, now["translation"]):
            is_current = then is None or then.translation == Revision.of(now).translation
            if not is_current or not _was_typed_in_cleaned(cells, then, slot):
                return
            typed = cells["cleaned"]
        new = slot.typed(typed, "translation")
        if then is None:
            is_stale = typed in _former_texts(slot)
        else:
            is_stale = then.translation != Revision.of(now).translation
        if (is_stale or row.text is None) and new and set(new).issubset(slot.values("translation")):
            return  # this file was applied before
        if is_stale:
            raise InputError(f'Its translation, now "{now["translation"]}", {_CHANGED_SINCE}')
        yield TextEdit(slot, "translation", (row.text,) if row.text else (), new)

    def _other_edits(self, row: TableRow, cells: Cells, now: Cells) -> list[TextEdit]:
        then, without_note = Revision.read(cells), now | {"note": ""}
        if then and not cells["note"] and then.rest == Revision.of(without_note).rest:
            now = without_note  # as a release has the row, and the note stays
        if then and then.rest != Revision.of(now).rest and then.rest == Revision.of(cells).rest:
            return []  # the dataset has changed, and the row asks for nothing
        is_stale = then is not None and then.rest != Revision.of(now).rest
        checked = FIXED_COLUMNS if then else ("idiom_id",)
        fixed = [name for name in checked if not same_cell(name, cells[name], now[name])]
        if fixed and not is_stale:
            raise InputError(f'Its {fixed[0]} cannot be edited. Put it back to "{now[fixed[0]]}".')
        is_engines = row.record is not row.entry
        slot = self._draft.in_each_target(row.entry.id)[0] if is_engines else self._draft.slot(row.entry)
        edits = list(_detail_edits(slot, cells, now))
        if edits and then is None:
            is_stale = not _former_texts(slot).isdisjoint(text for edit in edits for text in edit.new)
        if edits and is_stale:
            raise InputError(f"Its entry {_CHANGED_SINCE}")
        if is_engines and not all(map(self._edits.is_wanted, edits)):
            field = edits[0].field
            raise InputError(f"An engine's row only repeats its entry's {field}. Edit the dictionary's row.")
        return edits

    def _addition(self, cells: Cells) -> list[TextEdit]:
        """A row without a row_id adds its texts to an entry, and never changes one."""
        name = cells.get("idiom", "").strip() or cells.get("idiom_id", "").strip()
        where = Where(cells.get("source"), cells.get("entry"), cells.get("target") or DEFAULT_TARGET)
        if not self._draft.catalogue.named(name):
            lack = f"the dataset has no {name or 'such idiom'}"
            raise InputError(f"It has no row_id, and {lack}. `idiomkit add` adds one.")
        entries = naming.entries_named(self._draft, name, where)
        if len(entries) != 1:
            raise InputError("It has no row_id, and its source and entry do not name one dictionary's entry.")
        slot = entries[0]
        assert isinstance(slot.record, Entry)
        now = entry_line(slot.record, slot.idiom).cells()
        filled = {name: cell for name, cell in cells.items() if cell.strip() and name != "idiom"}
        if "examples" in filled:
            filled.setdefault("example_translations", "")
        translations = slot.typed(cells.get("translation", ""), "translation")
        edits = [TextEdit(slot, "translation", (), translations), *_detail_edits(slot, now | filled, now)]
        return [edit for edit in map(_only_adding, edits) if edit.new]


def _only_adding(edit: TextEdit) -> TextEdit:
    """What an edit gives that its field lacks."""
    had = edit.slot.values(edit.field)
    if had and edit.field in SINGLE_FIELDS:
        other = f'another {edit.field}: "{had[-1]}"'
        raise InputError(f"It has no row_id, and its entry has {other}. Edit that row.")
    new = (each for each in units(edit.new, edit.field) if each[0] not in had)
    return edit._replace(old=(), new=tuple(text for each in new for text in each))


def _was_typed_in_cleaned(cells: Cells, then: Revision | None, slot: Slot) -> bool:
    if then and then.cleaned == Revision.of(cells).cleaned:
        return False
    language, target = slot.idiom.language, slot.record.target
    cleanings = (clean(cells["translation"], rules, language, target=target) for rules in RULE_SETS)
    return bool(cells["cleaned"].strip()) and cells["cleaned"] not in cleanings


def apply_table(edits: Edits, rows: Sequence[tuple[str, Cells]]) -> None:
    """Take each row of an export that has ids."""
    table = _Table(edits)
    uses = Counter(cells.setdefault("row_id", "").strip() for _, cells in rows)
    # An engine's row may repeat an edit of its entry's rows, so those come first.
    for place, cells in sorted(rows, key=lambda row: row[1].get("role") == "machine"):
        try:
            if (row_id := cells["row_id"].strip()) and uses[row_id] > 1:
                repeat = f"Its row_id {row_id} is in {uses[row_id]} rows."
                raise InputError(f"{repeat} Empty it in a row that you added.")
            edits.take(place, table.edits_of(cells))
        except InputError as error:
            edits.refused.append((place, f"{cells.get('idiom', '')}: {error}"))
