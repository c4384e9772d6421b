"""How an edited sheet differs from the entries that it made.

What people have corrected by hand since holds wherever the sheet still has the text that they corrected, and
what other sheets of the source brought stays.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from idiomkit.curation.sheets import Said, Sheet
from idiomkit.curation.stored import LISTS, SINGLES, StoredIdioms
from idiomkit.dataset.names import digest
from idiomkit.dataset.records import ENTRIES, Correction, Entry, EntryId, TextField
from idiomkit.dataset.texts import SINGLE_FIELDS, TEXT_FIELDS, values_of
from idiomkit.formats.items import Item

Texts = tuple[str, ...]
_Place = tuple[EntryId, str]  # an entry in one target


class Edit(NamedTuple):
    """A field of an entry is to read `new`. No headword removes the entry."""

    entry: Entry  # as it stands
    field: TextField
    new: Texts

    @property
    def only_adds(self) -> bool:
        """True where a plain import does the same."""
        old = values_of(self.entry, self.field)
        return self.new[: len(old)] == old


@dataclass
class Differences:
    edits: list[Edit] = field(default_factory=list)
    additions: list[tuple[Entry, EntryId | None]] = field(default_factory=list)  # each after another entry
    rows_changed: list[tuple[str, str]] = field(default_factory=list)  # places and idioms, as are the next
    rows_added: list[tuple[str, str]] = field(default_factory=list)
    overruled: list[tuple[str, str]] = field(default_factory=list)  # places, and the corrections that hold
    unchanged: int = 0


def _replaced(texts: Texts, old: Texts, new: Texts) -> Texts:
    for start in range(len(texts)):
        if texts[start : start + len(old)] == old:
            return (*texts[:start], *new, *texts[start + len(old) :])
    return texts


def _as_corrected(texts: Texts, name: TextField, by_hand: Sequence[Correction]) -> Texts:
    """A sheet's texts after the corrections that people have made to them in the dataset."""
    for correction in by_hand:
        if correction.field != name:
            continue
        if correction.found:
            texts = _replaced(texts, correction.found, correction.text)
        elif name in SINGLE_FIELDS:
            texts = texts or correction.text
        elif correction.text[0] not in texts:
            texts += correction.text
    return texts


def _with_others(own: Texts, standing: Texts, name: TextField, theirs: Said) -> Texts:
    """A sheet's texts among those that other sheets gave the entry, which keep their places."""
    if name in SINGLE_FIELDS:
        is_theirs = all((name, text) in theirs for text in standing)
        return standing if standing and is_theirs else own
    size = 2 if name == "example" else 1  # a sentence and its translation go together
    kept, mine = (
        [each[start : start + size] for start in range(0, len(each), size)] for each in (standing, own)
    )
    others = [each for each in kept if (name, each[0]) in theirs]
    leading = next((place for place, each in enumerate(kept) if each not in others), len(kept))
    merged = dict.fromkeys([*others[:leading], *mine, *others[leading:]])
    return tuple(text for each in merged for text in each)


class SheetComparison:
    """A file's items beside the entries of its sheet. `sheets` are all that the source has."""

    def __init__(self, stored: StoredIdioms, source: str, sheet: Sheet, sheets: Sequence[Sheet]) -> None:
        self._stored, self._source, self._sheet = stored, source, sheet
        self._others = [each for each in sheets if each is not sheet]
        self._corrections = stored.catalogue.corrections
        self._read = {
            (each.id, each.target): each for each in stored.entries.values() if each.source == source
        }
        applied = {place: self._corrections.apply(entry) for place, entry in self._read.items()}
        self._standing = {place: entry for place, entry in applied.items() if entry}
        self._standing_ids = {entry_id for entry_id, _ in self._standing}
        self._by_hand: dict[EntryId, list[Correction]] = defaultdict(list)
        for (entry_id, _), entry in self._read.items():
            made = (each for each in self._corrections.about(entry) if not each.sheet)
            self._by_hand[entry_id] += [each for each in made if each not in self._by_hand[entry_id]]
        self._removed = {entry_id for entry_id, _ in self._read} - self._standing_ids

    def differences(self, items: Sequence[Item], origin: str, *, may_remove: bool) -> Differences:
        """`origin` is the file's name. Without `may_remove`, an entry that the file lacks stays."""
        found = Differences()
        present: set[_Place] = set()
        last: EntryId | None = None
        for entry_id, (place, entries) in self._rows(items, origin).items():
            form = entries[0].form
            if self._was_removed_by_hand(entry_id):
                found.overruled.append((place, f"{form} was removed, and stays so"))
                continue
            if entry_id not in self._standing_ids:
                entry_id = entry_id._replace(key=self._free_key(entry_id, entries))
                entries = [replace(entry, key=entry_id.key) for entry in entries]
            present.update((entry_id, entry.target) for entry in entries)
            if entry_id in self._standing_ids:
                self._compare(entry_id, place, entries, last, found)
                last = entry_id
            else:
                found.additions += [(entry, last) for entry in entries]
                found.rows_added.append((place, form))
        if may_remove:
            found.edits += self._removals(present)
        return found

    def _rows(self, items: Sequence[Item], origin: str) -> dict[EntryId, tuple[str, list[Entry]]]:
        """The file as entries, one for each target, with the first row that makes each."""
        rows: dict[EntryId, tuple[str, dict[str, Entry]]] = {}
        for item in items:
            idiom, key = self._stored.entry_for(self._source, item)
            details = {name: getattr(item, name) for name in (*LISTS, *SINGLES)}
            places = (f"{origin} {item.place}",)
            entry = Entry(
                idiom, self._source, item.form, key=key, target=item.target, places=places, **details
            )
            _, targets = rows.setdefault(entry.id, (item.place, {}))
            targets[item.target] = targets.get(item.target, entry).joined(entry)
        return {entry_id: (place, list(targets.values())) for entry_id, (place, targets) in rows.items()}

    def _was_removed_by_hand(self, entry_id: EntryId) -> bool:
        rejections = (each for each in self._by_hand[entry_id] if each.field == "headword" and not each.text)
        return entry_id in self._removed and any(rejections)

    def _free_key(self, entry_id: EntryId, entries: Sequence[Entry]) -> int | str:
        """It follows from the content, so that two branches share a key only for the same entry."""
        if entry_id.key != "" and entry_id not in self._removed:
            return entry_id.key
        content = b"".join(ENTRIES.encode(replace(entry, places=())) for entry in entries)
        keys = (f"added-{digest(content + bytes(repeat), 8)}" for repeat in count())
        return next(key for key in keys if entry_id._replace(key=key) not in self._removed)

    def _theirs(self, entry_id: EntryId) -> Said:
        said = set().union(*(sheet.said.get(entry_id, ()) for sheet in self._others))
        return said - self._sheet.said.get(entry_id, set())

    def _compare(
        self,
        entry_id: EntryId,
        place: str,
        entries: Sequence[Entry],
        after: EntryId | None,
        found: Differences,
    ) -> None:
        before = len(found.edits) + len(found.additions)
        for entry in entries:
            if (standing := self._standing.get((entry_id, entry.target))) is None:
                found.additions.append((entry, after))
                continue
            for name in TEXT_FIELDS:
                given = values_of(entry, name)
                corrected = self._corrected(standing, name, given)
                found.edits += self._edits(standing, name, corrected)
                for text in (text for text in given if text not in corrected):
                    found.overruled.append((place, f'{entry.form}: "{text}" was corrected, and that holds'))
        if len(found.edits) + len(found.additions) > before:
            found.rows_changed.append((place, entries[0].form))
        else:
            found.unchanged += 1

    def _corrected(self, standing: Entry, name: TextField, texts: Texts) -> Texts:
        by_hand = self._by_hand[standing.id]
        own = [each for each in by_hand if name == "headword" or each.target == standing.target]
        return _as_corrected(texts, name, own)

    def _edits(self, standing: Entry, name: TextField, texts: Texts) -> Iterator[Edit]:
        old = values_of(standing, name)
        if texts == old:
            return
        if (new := _with_others(texts, old, name, self._theirs(standing.id))) != old:
            yield Edit(standing, name, new)

    def _removals(self, present: set[_Place]) -> Iterator[Edit]:
        """An entry that has left the sheet goes. If it is still needed, only the sheet's texts in it do."""
        needed = {entry_id for entry_id, _ in present}.union(*(sheet.said for sheet in self._others))
        for place, standing in self._standing.items():
            if place in present or standing.id not in self._sheet.said:
                continue
            if standing.id not in needed:
                yield Edit(standing, "headword", ())
                continue
            theirs = set().union(*(sheet.said.get(standing.id, ()) for sheet in self._others))
            for name in TEXT_FIELDS:
                old = values_of(standing, name)
                if name != "headword" and (new := _with_others((), old, name, theirs)) != old:
                    yield Edit(standing, name, new)
