"""From what a person types to ids. This is the one place where commands resolve a spelling."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from idiomkit.curation.corrections.drafts import Draft, Slot
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.decision_records import Edit, Join
from idiomkit.dataset.loading import engine_names, stored_source
from idiomkit.dataset.names import language_of, slug
from idiomkit.dataset.ranking import source_names
from idiomkit.dataset.records import EntryId
from idiomkit.dataset.spellings import spells
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import entry_name
from idiomkit.errors import InputError
from idiomkit.languages.script import fold


class Where(NamedTuple):
    """Narrows an idiom to one source, entry or target. `entry` is the source's own id, or `entry_name`."""

    source: str | None = None
    entry: str | None = None
    target: str | None = None

    def has(self, entry_id: EntryId, target: str | None = None) -> bool:
        in_source = not self.source or entry_id.source in (self.source, slug(self.source))
        in_target = None in (self.target, target) or self.target == target
        is_entry = not self.entry or self.entry in (str(entry_id.key), entry_name(entry_id))
        return in_source and in_target and is_entry

    def holds(self, slot: Slot) -> bool:
        return self.has(slot.record.id, slot.record.target)


@dataclass(kw_only=True)
class DecisionOptions:
    """Which of an idiom's entries a command is about, and why."""

    source: str | None = None
    entry: str | None = None
    language: str | None = None
    reason: str = ""

    @property
    def where(self) -> Where:
        return Where(self.source, None if self.entry is None else str(self.entry))


def source_named(dataset: Dataset, name: str) -> str:
    """A dictionary's or an engine's name as it is stored."""
    return stored_source(name, [*source_names(dataset), *engine_names(dataset)])


def once_named(catalogue: Catalogue, name: str) -> list[Idiom]:
    """The idioms that had this spelling until it was corrected."""
    respellings = catalogue.corrections.respellings.items()
    respelt = {key for key, own in respellings if any(fold(name) == fold(each.found[0]) for each in own)}
    idioms = (catalogue.idiom_of(entry) for entry in catalogue.entries if entry.id in respelt)
    return list({idiom.id: idiom for idiom in idioms}.values())


def idiom_named(catalogue: Catalogue, name: str) -> Idiom:
    """The one idiom with this id or spelling. If there are several, the person is asked."""
    found = catalogue.named(name)
    if len(found) > 1:
        ids = " or ".join(each.id for each in found)
        raise InputError(f"{name} may be {ids}. Give one of those ids, or add --language.")
    if found:
        return found[0]
    if respelt := once_named(catalogue, name):
        raise InputError(f"{name} was corrected to {respelt[0].form}. If you mean that idiom, name it so.")
    raise InputError(f'"{name}" is not in the dataset. `idiomkit lookup` finds an idiom by a part of it.')


def slots_named(draft: Draft, name: str, where: Where) -> list[Slot]:
    """The one idiom's entries and results that `where` lets through. There is at least one."""
    slots = draft.slots_of(idiom_named(draft.catalogue, name))
    if chosen := [slot for slot in slots if where.holds(slot)]:
        return chosen
    if where.source:
        source_named(draft.dataset, where.source)
    raise InputError(f"{name} has no such entry. It has: {listed(slots)}.")


def entries_named(draft: Draft, name: str, where: Where) -> list[Slot]:
    """The same without the results, so that there may be none."""
    return [slot for slot in slots_named(draft, name, where) if slot.is_entry]


def listed(slots: list[Slot]) -> str:
    """Entries and results for a person to choose from. Those with one label get a name of their own."""
    labels = [slot.label for slot in slots]
    return "; ".join(
        label if labels.count(label) == 1 else f"{slot.record.id.source} entry {entry_name(slot.record.id)}"
        for slot, label in zip(slots, labels, strict=True)
    )


def headword_decisions(draft: Draft, name: str, where: Where) -> Iterator[Edit | Join]:
    """The decisions that took entries so named away from that name, for a repeated command to find."""
    for each in draft.headword_corrections:
        idiom = each.entry.idiom
        was_so_named = name == idiom or spells(name, each.summary.found[0], language_of(idiom))
        if was_so_named and where.has(each.entry):
            yield each


def was_removed(draft: Draft, name: str, where: Where) -> bool:
    """True if the entries that the name and `where` once meant were removed, and mean nothing else now."""
    decisions = headword_decisions(draft, name, where)
    removals = [each for each in decisions if isinstance(each, Join) or each.removes_entry]
    if not removals:
        return False
    languages = {language_of(each.entry.idiom) for each in removals}
    for idiom in draft.catalogue.named(name):
        if not any(where.has(entry.id) for entry in idiom.entries):
            continue
        if name == idiom.id or idiom.is_spelt(name):
            return False
        # 一石二鳥 must not come to mean the Chinese 一石二鸟 because the Japanese idiom is gone.
        if idiom.language in languages:
            raise InputError(f"{name} was removed. If you mean {idiom.form}, name it so.")
    return True
