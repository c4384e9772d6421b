"""Mending where a source's entries begin and end: adding one, splitting one, and joining two."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import count

from idiomkit._keywords import keywords_of
from idiomkit._lists import as_list
from idiomkit.curation.corrections import naming
from idiomkit.curation.corrections.drafts import Corrected, Draft, Slot, typed_text
from idiomkit.curation.corrections.naming import DecisionOptions, Where
from idiomkit.dataset.decision_records import Join, NewEntry
from idiomkit.dataset.names import digest, language_of
from idiomkit.dataset.ranking import source_names
from idiomkit.dataset.records import CONTRIBUTED, Entry, EntryId
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.languages import chosen_language
from idiomkit.languages.script import script_language
from idiomkit.languages.targets import DEFAULT_TARGET, target_code


def _one_entry(draft: Draft, name: str, where: Where) -> list[Slot]:
    """The entry that is meant, in each target that `where` lets through."""
    slots = naming.entries_named(draft, name, where)
    entries = {slot.record.id: slot for slot in slots}
    if len(entries) != 1:
        choices = naming.listed(list(entries.values())) or "none"
        raise InputError(f"Name one entry of {name} with --source and --entry. It has: {choices}.")
    return slots


def _key(form: str, after: EntryId | None, page: str, repeat: int) -> str:
    """The same on every branch, so that two people who add one entry add it once."""
    key = f"added-{digest(repr((form, after and tuple(after), repeat)), 8)}"
    return f"{page}/{key}" if page else key


def _is_added(draft: Draft, source: str, form: str, after: EntryId | None, texts: Collection[str]) -> bool:
    for each in draft.corrections.of_kind(NewEntry):
        is_alike = (each.added.source, each.added.form, each.after) == (source, form, after)
        if is_alike and {*texts} <= {*each.added.translations} and draft.in_each_target(each.added.id):
            return True
    return False


def insert(draft: Draft, entry: Entry, language: str, after: EntryId | None, page: str = "") -> None:
    """Add an entry to a draft, after another or first on its page or in its source.

    It gets its idiom and key here.
    """
    if entry.source == CONTRIBUTED:
        raise InputError("Contributions are in no order. Add one with `idiomkit add`.")
    used = {each.added.key for each in draft.corrections.of_kind(NewEntry)}
    key = next(key for repeat in count() if (key := _key(entry.form, after, page, repeat)) not in used)
    idiom = draft.catalogue.spellings.id_for(language, entry.form)
    draft.made.append(NewEntry(replace(entry, idiom=idiom, key=key), after))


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
    """Make an entry the end of the one before it in its source."""
    own = (each for each in draft.catalogue.entries if each.source == entry.source)
    forms = {each.id: each.form for each in own if language_of(each.idiom) == language_of(entry.idiom)}
    order = list(forms)
    if entry.source == CONTRIBUTED or order[0] == entry:
        raise InputError(f"No entry of {entry.source} comes before that one.")
    host = order[order.index(entry) - 1]
    needed, had = ({slot.record.target for slot in draft.in_each_target(each)} for each in (entry, host))
    if needed - had:
        raise InputError(f"The entry before it has no translations into {min(needed - had)} to join.")
    draft.made.append(Join(entry, host, forms[entry], forms[host]))


@dataclass
class MissedEntry(DecisionOptions):
    idiom: str
    translations: Sequence[str]
    _: KW_ONLY
    source: str = field()
    after: str | None = None
    place: str = ""
    target: str = DEFAULT_TARGET


@keywords_of(MissedEntry)
def add_entry(dataset: Dataset, missed: MissedEntry) -> Corrected:
    """Add an entry that a source has and its reading missed: after the idiom `after`, or else first."""
    language, target = chosen_language(missed.language), target_code(missed.target)
    with dataset.lock():
        if (source := naming.source_named(dataset, missed.source)) not in source_names(dataset):
            raise InputError(f"{source} is an engine, and only a dictionary has entries.")
        draft = Draft(dataset, language)
        before = _one_entry(draft, missed.after, missed.where)[0].record.id if missed.after else None
        own = (each.id for each in draft.catalogue.entries if each.source == source)
        neighbour = before or next(own, None)
        usual_language = language_of(neighbour.idiom) if neighbour else "zh"
        language = language or script_language(missed.idiom) or usual_language
        if not (form := typed_text(missed.idiom, "headword", language)):
            raise InputError("The idiom is empty. Type its headword.")
        typed = (typed_text(text, "translation", language) for text in as_list(missed.translations))
        texts = tuple(filter(None, typed))
        if not _is_added(draft, source, form, before, texts):
            places = (missed.place,) if missed.place else ()
            insert(draft, Entry("", source, form, texts, places=places, target=target), language, before)
        return draft.finish(missed.reason)


@dataclass
class NamedEntry(DecisionOptions):
    idiom: str


@dataclass
class EntrySplit(NamedEntry):
    text: str
    headword: str


@keywords_of(EntrySplit)
def split_entry(dataset: Dataset, request: EntrySplit) -> Corrected:
    """Start a new entry, for `headword`, at the translation `text`."""
    idiom, text = request.idiom, request.text
    with dataset.lock():
        draft = Draft(dataset, request.language)
        slots = _one_entry(draft, idiom, request.where)
        if not (form := typed_text(request.headword, "headword", slots[0].idiom.language)):
            raise InputError("The new entry's headword is empty. Type it.")
        if _is_added(draft, slots[0].record.id.source, form, slots[0].record.id, [text]):
            return Corrected()
        if (slot := next((slot for slot in slots if text in slot.record.translations), None)) is None:
            raise InputError(f'{idiom} has no translation "{text}". `idiomkit lookup` shows what it has.')
        split(draft, slot, slot.record.translations.index(text), form)
        return draft.finish(request.reason)


@keywords_of(NamedEntry)
def join_entry(dataset: Dataset, named: NamedEntry) -> Corrected:
    """Join an entry that is only the end of the one before it to that one."""
    with dataset.lock():
        draft = Draft(dataset, named.language)
        if not naming.was_removed(draft, named.idiom, named.where):
            join(draft, _one_entry(draft, named.idiom, named.where)[0].record.id)
        return draft.finish(named.reason)
