"""Mending where a source's entries begin and end: adding one, splitting one, and joining two."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from idiomkit._lists import as_list
from idiomkit.curation.corrections import naming
from idiomkit.curation.corrections.drafts import Corrected, Draft, Slot, typed_text
from idiomkit.curation.corrections.naming import Where
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.ranking import source_names
from idiomkit.dataset.records import CONTRIBUTED, Correction, Entry, EntryId, Region, TextField
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, explaining_file_errors
from idiomkit.languages import chosen_language
from idiomkit.languages.script import script_language
from idiomkit.languages.targets import DEFAULT_TARGET, target_code

# What goes to the entry before in a join. The rest belongs to the headword, which was none.
_JOINED_LISTS: tuple[TextField, ...] = ("translation", "example", "tag", "see_also")
_JOINED_TEXTS: tuple[TextField, ...] = ("literal", "note", "citation")


def _one_entry(draft: Draft, name: str, where: Where) -> list[Slot]:
    """The entry that is meant, in each target that `where` lets through."""
    slots = [slot for slot in naming.slots_named(draft, name, where) if slot.is_entry]
    entries = {slot.record.id: slot for slot in slots}
    if len(entries) != 1:
        choices = naming.listed(list(entries.values())) or "none"
        raise InputError(f"Name one entry of {name} with --source and --entry. It has: {choices}.")
    return slots


def _key(form: str, after: EntryId | None, page: str, repeat: int) -> str:
    """The same on every branch, so that two people who add one entry add it once."""
    key = f"added-{digest(repr((form, after and tuple(after), repeat)), 8)}"
    return f"{page}/{key}" if page else key


def _is_added(draft: Draft, source: str, form: str, after: EntryId | None) -> bool:
    return any(
        (each.source, each.text, each.after) == (source, (form,), after)
        and draft.in_each_target(each.entry_id)
        for each in draft.corrections.added_entries()
    )


def insert(draft: Draft, entry: Entry, language: str, after: EntryId | None, page: str = "") -> None:
    """Add an entry to a draft, after another or first on its page or in its source.

    It gets its idiom and key here.
    """
    if entry.source == CONTRIBUTED:
        raise InputError("Contributions are in no order. Add one with `idiomkit add`.")
    used = {each.entry for each in draft.corrections.added_entries()}
    key = next(key for repeat in count() if (key := _key(entry.form, after, page, repeat)) not in used)
    idiom = draft.catalogue.spellings.id_for(language, entry.form)
    added = replace(entry, idiom=idiom, key=key)
    correction = Correction(
        idiom, entry.source, "entry", (), (entry.form,), entry=key, added=added, after=after
    )
    draft.made.append((Idiom(idiom, entry.form), correction))


def split(draft: Draft, slot: Slot, place: int, form: str) -> None:
    """Make a new entry of the translations from `place` on. It has the page and the crop of the old one."""
    old = slot.record
    assert isinstance(old, Entry)
    tail = slot.of("translation")[place:]
    texts = tuple(text.value for text in tail)
    new = Entry("", old.source, form, texts, places=old.places, evidence=old.evidence, target=old.target)
    insert(draft, new, slot.idiom.language, old.id)
    draft.change(slot, "translation", tail, ())


def join(draft: Draft, entry: EntryId) -> None:
    """Give an entry's texts to the one before it in its source, and remove it."""
    order = list(dict.fromkeys(each.id for each in draft.catalogue.entries if _is_beside(each.id, entry)))
    if entry.source == CONTRIBUTED or order[0] == entry:
        raise InputError(f"No entry of {entry.source} comes before that one.")
    before = {slot.record.target: slot for slot in draft.in_each_target(order[order.index(entry) - 1])}
    for slot in draft.in_each_target(entry):
        if (host := before.get(slot.record.target)) is None:
            raise InputError(f"The entry before it has no translations into {slot.record.target} to join.")
        start = len(draft.made)
        for field in _JOINED_LISTS:
            draft.change(host, field, (), [text.value for text in slot.of(field)])
        for field in filter(slot.of, _JOINED_TEXTS):
            both = "; ".join(text.value for text in [*host.of(field), *slot.of(field)])
            draft.change(host, field, host.of(field), [both])
        take_in(draft, start, _regions_of(draft, slot))
    draft.change(slot, "headword", slot.of("headword"), ())


def _regions_of(draft: Draft, slot: Slot) -> list[Region]:
    assert isinstance(slot.record, Entry)
    taken_in = (region for each in draft.corrections.about(slot.record) for region in each.regions)
    return [*slot.record.regions, *taken_in]


def take_in(draft: Draft, start: int, regions: Sequence[Region]) -> None:
    """Let the entry that the draft has changed from its correction `start` on cover more of the print."""
    if start < len(draft.made):
        idiom, correction = draft.made[start]
        draft.made[start] = idiom, replace(correction, regions=tuple(regions))


def _is_beside(one: EntryId, other: EntryId) -> bool:
    return one.source == other.source and language_of(one.idiom) == language_of(other.idiom)


@explaining_file_errors()
def add_entry(
    dataset: Dataset,
    idiom: str,
    translations: Sequence[str],
    *,
    source: str,
    after: str | None = None,
    entry: str | None = None,
    place: str = "",
    language: str | None = None,
    target: str = DEFAULT_TARGET,
    reason: str = "",
) -> Corrected:
    """Add an entry that a source has and its reading missed: after the idiom `after`, or else first."""
    language, target = chosen_language(language), target_code(target)
    with dataset.lock():
        if (source := naming.source_named(dataset, source)) not in source_names(dataset):
            raise InputError(f"{source} is an engine, and only a dictionary has entries.")
        draft = Draft(dataset, language)
        before = _one_entry(draft, after, Where(source, entry))[0].record.id if after else None
        neighbour = before or next(
            (each.id for each in draft.catalogue.entries if each.source == source), None
        )
        language = language or script_language(idiom) or (language_of(neighbour.idiom) if neighbour else "zh")
        if not (form := typed_text(idiom, "headword", language)):
            raise InputError("The idiom is empty. Type its headword.")
        if not _is_added(draft, source, form, before):
            typed = (typed_text(text, "translation", language) for text in as_list(translations))
            texts = tuple(filter(None, typed))
            new = Entry("", source, form, texts, places=(place,) if place else (), target=target)
            insert(draft, new, language, before)
        return draft.finish(reason)


@explaining_file_errors()
def split_entry(
    dataset: Dataset,
    idiom: str,
    text: str,
    headword: str,
    *,
    source: str | None = None,
    entry: str | None = None,
    language: str | None = None,
    reason: str = "",
) -> Corrected:
    """Start a new entry, for `headword`, at the translation `text`."""
    where = Where(source, entry)
    with dataset.lock():
        draft = Draft(dataset, language)
        slots = _one_entry(draft, idiom, where)
        if not (form := typed_text(headword, "headword", slots[0].idiom.language)):
            raise InputError("The new entry's headword is empty. Type it.")
        if _is_added(draft, slots[0].record.id.source, form, slots[0].record.id):
            return Corrected()
        if (slot := next((slot for slot in slots if text in slot.record.translations), None)) is None:
            raise InputError(f'{idiom} has no translation "{text}". `idiomkit lookup` shows what it has.')
        split(draft, slot, slot.record.translations.index(text), form)
        return draft.finish(reason)


@explaining_file_errors()
def join_entry(
    dataset: Dataset,
    idiom: str,
    *,
    source: str | None = None,
    entry: str | None = None,
    language: str | None = None,
    reason: str = "",
) -> Corrected:
    """Join an entry that is only the end of the one before it to that one."""
    where = Where(source, entry)
    with dataset.lock():
        draft = Draft(dataset, language)
        if not naming.was_removed(draft, idiom, where):
            join(draft, _one_entry(draft, idiom, where)[0].record.id)
        return draft.finish(reason)
