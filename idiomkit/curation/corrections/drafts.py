"""A decision in the making: the dataset's texts, with the corrections made so far applied to them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from idiomkit.dataset.catalogue import Idiom, load_catalogues
from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decisions import record_decision
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Correction, Doubt, Entry, EntryId, EntryOrResult, TextField
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import Text, corrected, new_texts, replacement_ids
from idiomkit.errors import InputError
from idiomkit.formats.spreadsheets import whole_number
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


def typed_text(text: str, field: TextField, language: str) -> str:
    """A text as a person typed it, tidied. One that the field cannot hold is refused."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"A text may have {LONGEST_TEXT:,} characters at most. Split or shorten it.")
    if text.encode(errors="ignore").decode() != text:
        raise InputError("The text has characters that were lost to a wrong encoding. Type it again.")
    if not (text := " ".join(text.split())):
        return ""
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

    With `only` it reads just those idioms, which is quicker, but is then not fit to respell one.
    """

    def __init__(
        self, dataset: Dataset, language: str | None = None, only: Collection[str] | None = None
    ) -> None:
        self.dataset = dataset
        self.catalogues = load_catalogues(dataset, language=chosen_language(language), only=only)
        self.catalogue, self.corrections = self.catalogues[0], self.catalogues[0].corrections
        self.made: list[tuple[Idiom, Correction]] = []
        self._slots: dict[str, list[Slot]] = defaultdict(list)  # by idiom
        self._targets: dict[EntryId, list[Slot]] = defaultdict(list)
        for catalogue in self.catalogues:
            for key, idiom in catalogue.idioms.items():
                for record in catalogue.entries_and_results(idiom):
                    self._slots[key].append(
                        slot := Slot(self.catalogue.idioms[key], record, self.corrections)
                    )
                    self._targets[record.id].append(slot)

    @cached_property
    def headword_corrections(self) -> list[Correction]:
        return [each for each in self.corrections.all if each.field == "headword" and each.found != each.text]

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
            self._set_headword(slot, ())
        else:
            self._apply([slot], self._correction(slot, field, old, new))

    def approve(self, slot: Slot, text: Text) -> None:
        """Say that a text is right as it reads."""
        self._apply([slot], self._correction(slot, text.field, [text], [text.value]))

    def dismiss(self, doubt: Doubt) -> None:
        """Settle a doubt that is about no text."""
        texts = (doubt.text,)
        dismissal = Correction(doubt.idiom, doubt.source, "other", texts, texts, doubt=doubt.id, entry="")
        self.made.append((self.catalogue.get(doubt.idiom) or Idiom(doubt.idiom, ""), dismissal))

    def respell(self, slots: Sequence[Slot], form: str) -> None:
        """Give entries a new headword, and with it the idiom that they belong to from now on.

        That is the idiom which is spelt so. If there is none, an idiom whose entries are all respelt keeps
        its id, and entries that leave others behind get a new one.
        """
        by_home: dict[str, dict[EntryId, Slot]] = defaultdict(dict)
        for slot in (slot for slot in slots if slot.of("headword")):
            by_home[self._homes[slot.record.id]][slot.record.id] = slot
        for home, leaving in by_home.items():
            whole = self._members[home] <= leaving.keys()
            into = self._destination(home, form, whole)
            for slot in leaving.values():
                self._move(slot, into, form)
                self._set_headword(slot, (form,), into=into, whole=whole)

    def _destination(self, home: str, form: str, whole: bool) -> str:
        language = language_of(home)
        if self.catalogue.identities.current(home) in (spelt_so := self._spellings.matches(language, form)):
            return home
        if len(spelt_so) > 1:
            raise InputError(f"{form} is a spelling of both {' and '.join(spelt_so)}. Merge those first.")
        if spelt_so:
            return spelt_so[0]
        return home if whole else self._spellings.free_id(language, form)

    def _move(self, slot: Slot, into: str, form: str) -> None:
        entry_id, current = slot.record.id, self.catalogue.identities.current
        home, listed = self._homes[entry_id], [text.value for text in slot.of("spelling")]
        self._spellings.forget(current(home), slot.of("headword")[0].value, listed)
        self._spellings.learn(current(into), form, listed)
        self._members[home].remove(entry_id)
        self._members[into].add(entry_id)
        self._homes[entry_id] = into

    @cached_property
    def _spellings(self) -> Spellings:
        return self.catalogue.read_spellings()

    @cached_property
    def _homes(self) -> dict[EntryId, str]:
        return {entry.id: self.catalogue.identities.home(entry) for entry in self.catalogue.entries}

    @cached_property
    def _members(self) -> dict[str, set[EntryId]]:
        members = defaultdict(set)
        for entry_id, home in self._homes.items():
            members[home].add(entry_id)
        return members

    def _set_headword(self, slot: Slot, new: tuple[str, ...], into: str = "", whole: bool = False) -> None:
        """An entry has one headword in all its targets, though each may have read it otherwise."""
        targets = self._targets[slot.record.id]
        for each in targets:
            old = each.of("headword")
            if old and (old[0].value,) != new:
                correction = self._correction(each, "headword", old, new)
                self._apply(targets, replace(correction, target=DEFAULT_TARGET, into=into, whole=whole))

    def _correction(
        self, slot: Slot, field: TextField, old: Sequence[Text], new: Sequence[str]
    ) -> Correction:
        record = slot.record
        if old:
            new_ids = replacement_ids(record, slot.texts, old, new)
        else:
            new_ids = tuple(text.id for text in new_texts(record, field, new, slot.texts))
        return Correction(
            record.idiom,
            record.id.source,
            field,
            found=tuple(text.value for text in old),
            text=tuple(new),
            entry=record.id.key,
            target=record.target,
            ids=tuple(text.id for text in old),
            new_ids=new_ids,
        )

    def _apply(self, slots: Sequence[Slot], correction: Correction) -> None:
        after = {slot: texts for slot in slots if (texts := corrected(slot.texts, correction)) is not None}
        if not after:
            raise InputError(f'"{" / ".join(correction.found)}" is changed twice in this decision.')
        for slot, texts in after.items():
            slot.texts = texts
        self.made.append((slots[0].idiom, correction))

    def store(self, reason: str = "") -> list[Correction]:
        """Store the corrections as one decision, if there are any."""
        if not self.made:
            return []
        with self.dataset.transaction() as transaction:
            return record_decision(
                transaction, [each for _, each in self.made], typed_text(reason, "note", "")
            )

    def finish(self, reason: str = "", dry_run: bool = False) -> Corrected:
        changes = [
            Change(
                idiom.form,
                each.source,
                each.field,
                " / ".join(each.found),
                " / ".join(filter(None, each.text)),
            )
            for idiom, each in self.made
        ]
        stored = [] if dry_run else self.store(reason)
        return Corrected(changes, stored[0].decision if stored else "")
