"""A decision in the making: the dataset's texts, with the corrections made so far applied to them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decision_records import SINGLE_FIELDS, Correction, Dismissal, Edit, Join, Respelling
from idiomkit.dataset.decisions import record_decision
from idiomkit.dataset.loading import load_catalogues
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Doubt, Entry, EntryId, EntryOrResult, TextField
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import Text, corrected, new_texts, replacement_ids
from idiomkit.errors import InputError
from idiomkit.formats.spreadsheets import error_value_in, whole_number
from idiomkit.languages import chosen_language
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.script import tidy
from idiomkit.languages.targets import DEFAULT_TARGET

LONGEST_TEXT = 2000
_WRITTEN_AS_IDIOMS = ("headword", "spelling", "see_also")


@dataclass(frozen=True)
class Change:
    """One corrected text. An empty `new` is a rejection, and an empty `old` an addition."""

    idiom: str
    source: str
    field: str
    old: str
    new: str


@dataclass
class Corrected:
    """What a call did, or with `dry_run` would do."""

    changes: list[Change] = field(default_factory=list)
    decision: str = ""  # its id, for `undo`; empty if nothing was stored
    refused: list[tuple[str, str]] = field(default_factory=list)  # a file's rows, each with the reason
    applied: int = 0  # the file's other rows are these, and those that ask for no change
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)  # what else a change does


class _Place(NamedTuple):
    """Where an entry belongs, as `Identities` has it."""

    home: str
    spelt_id: str


@dataclass(eq=False)
class Slot:
    """An entry in one target, or a result. `texts` follow the draft; the rest is as the draft found it."""

    idiom: Idiom
    record: EntryOrResult
    corrections: Corrections

    @cached_property
    def texts(self) -> list[Text]:
        return self.corrections.texts(self.record)

    def of(self, field: TextField) -> list[Text]:
        return [text for text in self.texts if text.field == field]

    def values(self, field: TextField) -> list[str]:
        return [text.value for text in self.of(field)]

    def typed(self, cell: str, field: TextField) -> tuple[str, ...]:
        """The texts that a person typed, tidied. In a field that is a list, each line is one."""
        lines = [cell] if field in SINGLE_FIELDS else cell.split("\n")
        return tuple(text for line in lines if (text := typed_text(line, field, self.idiom.language)))

    @property
    def is_entry(self) -> bool:
        return isinstance(self.record, Entry)

    @property
    def label(self) -> str:
        parts = [self.record.id.source]
        if self.record.id.key != "":
            parts.append(f"entry {self.record.id.key}")
        if self.record.target != DEFAULT_TARGET:
            parts.append(self.record.target)
        return " ".join(parts)


class TextEdit(NamedTuple):
    """The arguments of `Draft.change`."""

    slot: Slot
    field: TextField
    old: tuple[Text, ...]
    new: tuple[str, ...]


def typed_text(text: str, field: TextField, language: str) -> str:
    """A text as a person typed it, tidied. One that the field cannot hold is refused."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A text may have {LONGEST_TEXT:,} characters at most. Split or shorten it.")
    if text.encode(errors="ignore").decode() != text:
        raise InputError("The text has characters that were lost to a wrong encoding. Type it again.")
    if not (text := " ".join(text.split())):
        return ""
    if error := error_value_in(text):
        raise InputError(f"{error}.")
    if field in _WRITTEN_AS_IDIOMS:
        if fault := headword_fault(tidy(text), language):
            raise InputError(f"That cannot be the {field}: {fault}.")
        return tidy(text)
    if field == "frequency":
        if (number := whole_number(text)) is None:
            raise InputError(f'The frequency must be a whole number, not "{text}".')
        return str(number)
    return text


class Draft:
    """Hold the dataset's lock from making this until it is stored.

    With `only` it reads just those idioms, which is quicker. To give a headword, include its `namesakes`.
    """

    def __init__(
        self, dataset: Dataset, language: str | None = None, only: Collection[str] | None = None
    ) -> None:
        self.dataset = dataset
        self.catalogues = load_catalogues(dataset, language=chosen_language(language), only=only)
        self.catalogue, self.corrections = self.catalogues[0], self.catalogues[0].corrections
        self.made: list[Correction] = []
        self._slots: dict[str, list[Slot]] = defaultdict(list)  # by idiom
        self._targets: dict[EntryId, list[Slot]] = defaultdict(list)
        for catalogue in self.catalogues:
            for key, idiom in catalogue.idioms.items():
                for record in catalogue.entries_and_results(idiom):
                    slot = Slot(self.catalogue.idioms[key], record, self.corrections)
                    self._slots[key].append(slot)
                    self._targets[record.id].append(slot)

    @cached_property
    def headword_corrections(self) -> list[Edit | Join]:
        edits = (each for each in self.corrections.of_kind(Edit) if each.field == "headword")
        return [*(each for each in edits if each.found != each.text), *self.corrections.of_kind(Join)]

    def all_slots(self) -> Iterator[Slot]:
        return (slot for slots in self._slots.values() for slot in slots)

    def slots_of(self, idiom: Idiom) -> list[Slot]:
        return self._slots[idiom.id]

    def in_each_target(self, entry_id: EntryId) -> list[Slot]:
        return self._targets.get(entry_id, [])

    def slot(self, record: EntryOrResult) -> Slot:
        return next(slot for slot in self._targets[record.id] if slot.record == record)

    def change(self, slot: Slot, field: TextField, old: Sequence[Text], new: Sequence[str]) -> None:
        """Put `new`, as `typed_text` gives them, in place of `old`. No `old` adds, and no `new` rejects."""
        if [text.value for text in old] == list(new):
            return
        if field == "headword" and new:
            self.respell([slot], new[0])
        elif field == "headword":
            for removal in self._headword_edits(slot, ()):
                self._apply(self._targets[slot.record.id], removal)
        else:
            self._apply([slot], self._correction(slot, field, old, new))

    def change_all(self, edits: Iterable[TextEdit]) -> None:
        """New headwords come last and together, so that an idiom can keep its id."""
        respelt: dict[str, list[Slot]] = defaultdict(list)
        for edit in edits:
            if edit.field == "headword" and edit.new:
                respelt[edit.new[0]].append(edit.slot)
            else:
                self.change(*edit)
        for form, slots in respelt.items():
            self.respell(slots, form)

    def rewrite(self, slot: Slot, field: TextField, new: Sequence[str]) -> None:
        """Make a field read so. Only what differs is named, so another branch may correct the rest."""
        old = slot.of(field)
        if field != "example":
            while old and new and old[0].value == new[0]:
                old, new = old[1:], new[1:]
            # A text that is put before others needs one of them to say where.
            while old and new and old[-1].value == new[-1] and (len(old) > 1 or len(new) == 1):
                old, new = old[:-1], new[:-1]
        self.change(slot, field, old, new)

    def approve(self, slot: Slot, text: Text) -> None:
        """Say that a text is right as it reads."""
        self._apply([slot], self._correction(slot, text.field, [text], [text.value]))

    def dismiss(self, doubt: Doubt) -> None:
        """Settle a doubt that is about no text."""
        self.made.append(Dismissal(doubt.idiom, doubt.source, doubt.text, doubt.page, doubt=doubt.id))

    def respell(self, slots: Sequence[Slot], form: str) -> None:
        """Give entries a new headword, and with it the idiom that they belong to from now on.

        That is the idiom which is spelt so. If there is none, an idiom whose entries are all respelt keeps
        its id, and entries that leave others behind get a new one.
        """
        by_home: dict[str, dict[EntryId, Slot]] = defaultdict(dict)
        for slot in (slot for slot in slots if slot.of("headword")):
            by_home[self._places[slot.record.id].home][slot.record.id] = slot
        for home, leaving in by_home.items():
            whole = self._members[home] <= leaving.keys()
            place, joins = self._destination(home, form, whole)
            for entry_id, slot in leaving.items():
                self._move(slot, place, form)
                is_guest = joins or (place.home == home and self.catalogue.identities.has_joined(entry_id))
                alias = "" if place.spelt_id == place.home else place.spelt_id
                for edit in self._headword_edits(slot, (form,)):
                    respelling = Respelling(
                        **vars(edit), into=place.home, whole=whole, joins=is_guest, alias=alias
                    )
                    self._apply(self._targets[entry_id], respelling)

    def _destination(self, home: str, form: str, whole: bool) -> tuple[_Place, bool]:
        """Where a new headword leads, and whether that is another idiom which is there already."""
        language, identities = language_of(home), self.catalogue.identities
        spelt_so = self._spellings.matches(language, form)
        stored_ids = self._spellings.stored_ids(language, form)
        if identities.current(home) in spelt_so:
            aliases = (each for each in stored_ids if identities.aliases.get(each) == home)
            return _Place(home, next(aliases, home)), False
        if len(spelt_so) > 1:
            raise InputError(f"{form} is a spelling of both {' and '.join(spelt_so)}. Merge those first.")
        if spelt_so:
            return _Place(stored_ids[0], stored_ids[0]), True
        new_id = self._spellings.free_id(language, form)
        return _Place(home if whole else new_id, new_id), False

    def _move(self, slot: Slot, new: _Place, form: str) -> None:
        entry_id, listed = slot.record.id, slot.values("spelling")
        old, self._places[entry_id] = self._places[entry_id], new
        self._spellings.forget(old.spelt_id, slot.values("headword")[0], listed)
        self._spellings.learn(new.spelt_id, form, listed)
        self._members[old.home].remove(entry_id)
        self._members[new.home].add(entry_id)

    @cached_property
    def _spellings(self) -> Spellings:
        return self.catalogue.read_spellings()

    @cached_property
    def _places(self) -> dict[EntryId, _Place]:
        entries, identities = self.catalogue.entries, self.catalogue.identities
        return {each.id: _Place(identities.home(each), identities.spelt_id(each)) for each in entries}

    @cached_property
    def _members(self) -> dict[str, set[EntryId]]:
        members = defaultdict(set)
        for entry_id, place in self._places.items():
            members[place.home].add(entry_id)
        return members

    def _headword_edits(self, slot: Slot, new: tuple[str, ...]) -> Iterator[Edit]:
        """An entry has one headword in all its targets, though each may have read it otherwise."""
        for each in self._targets[slot.record.id]:
            if (old := each.of("headword")) and (old[0].value,) != new:
                yield replace(self._correction(each, "headword", old, new), target=DEFAULT_TARGET)

    def _correction(self, slot: Slot, field: TextField, old: Sequence[Text], new: Sequence[str]) -> Edit:
        record = slot.record
        if old:
            new_ids = replacement_ids(record, slot.texts, old, new)
        else:
            new_ids = tuple(text.id for text in new_texts(record, field, new, slot.texts))
        found, ids = tuple(text.value for text in old), tuple(text.id for text in old)
        return Edit(record.id, field, found, tuple(new), ids, new_ids, record.target)

    def _apply(self, slots: Sequence[Slot], correction: Edit) -> None:
        after = {slot: texts for slot in slots if (texts := corrected(slot.texts, correction)) is not None}
        if not after:
            raise InputError(f'"{" / ".join(correction.found)}" is changed twice in this decision.')
        for slot, texts in after.items():
            slot.texts = texts
        self.made.append(correction)

    def store(self, reason: str = "") -> list[Correction]:
        """Store the corrections as one decision, if there are any."""
        if not self.made:
            return []
        with self.dataset.transaction() as transaction:
            return record_decision(transaction, self.made, typed_text(reason, "note", ""))

    def _listed(self, correction: Correction) -> Change:
        idiom, source, field, found, text, _ = correction.summary
        slots = self.in_each_target(correction.entry) if isinstance(correction, Edit | Join) else []
        form = slots[0].idiom.form if slots else (*found, *text, idiom)[0]
        return Change(form, source, field, " / ".join(found), " / ".join(filter(None, text)))

    def finish(self, reason: str = "", dry_run: bool = False) -> Corrected:
        joined = (each.text[0] for each in self.made if isinstance(each, Respelling) and each.joins)
        outcome = "is an idiom already. It keeps its gold, and gains these translations."
        notes = [f"{form} {outcome}" for form in dict.fromkeys(joined)]
        stored = [] if dry_run else self.store(reason)
        return Corrected([*map(self._listed, self.made)], stored[0].decision if stored else "", notes=notes)
