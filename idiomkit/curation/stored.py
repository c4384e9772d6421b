"""What a dataset holds already, as read and as corrected, so that an import brings none of it back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count

from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.decision_records import Edit, Join
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.ranking import stored_entries, with_added
from idiomkit.dataset.records import CONTRIBUTED, RESULTS, SOURCES, Entry, Example, Result
from idiomkit.dataset.spellings import Spellings, spells
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.formats.items import Item
from idiomkit.languages.script import fold

EntryKey = tuple[str, str, int | str | None, str]  # source, idiom, the source's own id, target
Fact = tuple[str, str | int | Example]  # a field of an entry, and its value or one of its values

LISTS = ("translations", "spellings", "examples", "tags", "see_also")
SINGLES = ("reading", "frequency", "literal", "note", "citation")


def facts_of(record: Entry | Item) -> Iterator[Fact]:
    yield from ((name, each) for name in LISTS for each in getattr(record, name))
    yield from ((name, value) for name in SINGLES if (value := getattr(record, name)) not in ("", None))


def _rejoined(texts: tuple[str, ...], whole: str) -> tuple[str, ...]:
    """The texts, with `whole` in place of any run of them that makes it up."""
    for start in (place for place, text in enumerate(texts) if whole.startswith(f"{text} ")):
        for end in range(start + 2, len(texts) + 1):
            if " ".join(texts[start:end]) == whole:
                return (*texts[:start], whole, *texts[end:])
    return texts


class StoredIdioms:
    """The entries and results in every target, found by any spelling that their idiom has or had."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.catalogue = load_catalogue(dataset, machine=False)
        self.spellings, self._corrections = self.catalogue.spellings, self.catalogue.corrections
        self.sources = {source.name: source for source in dataset.read(SOURCES)}
        additions = self._corrections.additions_to(self.sources)
        entries = with_added(stored_entries(dataset), additions)
        self.entries = {(entry.source, entry.idiom, entry.key, entry.target): entry for entry in entries}
        self._entries_of: dict[str, list[Entry]] = defaultdict(list)  # by stored id, as is the next
        self._results_of: dict[str, list[Result]] = defaultdict(list)
        for entry in self.entries.values():
            self._entries_of[entry.idiom].append(entry)
        for result in dataset.read(RESULTS):
            self._results_of[result.idiom].append(result)
        # The catalogue no longer has the forms that were removed or respelt.
        self._former = Spellings()
        for each in self._corrections.all:
            is_of_headword = isinstance(each, Join) or (isinstance(each, Edit) and each.field == "headword")
            if is_of_headword and each.summary.idiom in self._entries_of:
                self._former.learn(each.summary.idiom, each.summary.found[0])
        self._ids: dict[tuple[str, str], list[str]] = {}
        self._facts: dict[tuple[str, str, str], set[Fact]] = {}

    def ids(self, item: Item) -> list[str]:
        """Every id that the item's idiom is, or was, stored under."""
        if (name := (item.language, item.form)) not in self._ids:
            former = self._former.matches(*name) if self._corrections.all else []
            current = self.spellings.matches(*name) if self.entries else []
            idioms = filter(None, map(self.catalogue.get, current))
            entries = [entry for idiom in idioms for entry in idiom.entries]
            stored = (entry.idiom for entry in entries)
            homes = map(self.catalogue.identities.spelt_id, entries)
            self._ids[name] = list(dict.fromkeys([*former, *stored, *homes, *current]))
        return self._ids[name]

    def _entries(self, item: Item) -> list[Entry]:
        return [entry for idiom in self.ids(item) for entry in self._entries_of.get(idiom, ())]

    def keep_whole(self, source: str, item: Item, *, may_divide: bool) -> None:
        """Make one translation of the item's lines that the source has stored as one.

        With `may_divide`, only where a person has corrected it.
        """
        if len(item.translations) < 2:
            return
        for entry in self._entries(item):
            if (entry.source, entry.target) != (source, item.target):
                continue
            now = self._corrections.apply(entry) or entry
            for whole in entry.translations:
                if whole not in item.translations and not (may_divide and whole in now.translations):
                    item.translations = _rejoined(item.translations, whole)

    def corrected(self, idiom: Idiom) -> list[Entry]:
        """The idiom's entries in every target, as they stand."""
        own = {entry.id for entry in idiom.entries}
        read = (entry for each in {each.idiom for each in own} for entry in self._entries_of[each])
        return [entry for each in read if each.id in own and (entry := self._corrections.apply(each))]

    def uses(self, idiom: str) -> bool:
        return bool(self._entries_of.get(idiom))

    def has_entry(self, source: str, idiom: str) -> bool:
        return any(entry.source == source for entry in self._entries_of.get(idiom, ()))

    def entry_for(self, source: str, item: Item) -> tuple[str, int | str | None]:
        """The stored id and the key of the entry that a file's row joins, or starts.

        It is the entry that the row made before, be that respelt, merged or removed since.
        """
        own = [each for each in self._entries(item) if each.source == source and self._is_its_row(each, item)]
        if not own:
            return self.spellings.id_for(item.language, item.form), item.key
        own = [entry for entry in own if not self.has_left_its_sheet(entry)] or own
        form = fold(item.form)
        best = min(own, key=lambda entry: (form not in map(fold, self._forms(entry)), entry.key != item.key))
        if item.key is None or item.key == best.key:
            return best.idiom, best.key
        return next(iter(self.spellings.stored_ids(item.language, item.form)), best.idiom), item.key

    def _texts_given(self, entry: Entry, field: str) -> list[str]:
        edits = self._corrections.edits_of(entry)
        return [text for each in edits if each.field == field for text in each.text]

    def _forms(self, entry: Entry) -> list[str]:
        return [entry.form, *self._texts_given(entry, "headword")]

    def _is_its_row(self, entry: Entry, item: Item) -> bool:
        """A row with an entry's corrected headword is its row only if its key or a text says so too."""

        def fits(forms: Sequence[str]) -> bool:
            return item.form in forms or any(spells(item.form, form, item.language) for form in forms)

        if fits([entry.form, *entry.spellings]):
            return True
        shared = {("translations", text) for text in item.translations} & self.facts(entry)
        has_its_key = entry.key is not None and entry.key == item.key
        return fits(self._forms(entry)) and bool(shared or has_its_key or not item.translations)

    def has_left_its_sheet(self, entry: Entry) -> bool:
        """True for an entry that `import --update` removed. If its row comes back, that is a new entry."""
        return any(each.removes_entry and each.sheet for each in self._corrections.edits_of(entry))

    def contribution_for(self, item: Item) -> tuple[str, int | str | None]:
        """The same for `add`, which names the idiom as it is now, and so never an entry that has left it."""
        idiom = self.spellings.id_for(item.language, item.form)
        used = [entry for entry in self._entries_of.get(idiom, ()) if entry.source == CONTRIBUTED]
        for entry in used:
            if self._corrections.apply(entry) and self.catalogue.identities.spelt_id(entry) == idiom:
                return idiom, entry.key
        return idiom, next(key for key in chain([None], count(2)) if all(entry.key != key for entry in used))

    def facts(self, entry: Entry) -> set[Fact]:
        """All that an entry says or has said."""
        texts = self._texts_given(entry, "translation")
        corrected = self._corrections.apply(entry) or entry
        return {*facts_of(entry), *facts_of(corrected), *(("translations", text) for text in texts)}

    def _results(self, item: Item, engine: str | None = None) -> list[Result]:
        read = (result for idiom in self.ids(item) for result in self._results_of.get(idiom, ()))
        own = [result for result in read if result.target == item.target and engine in (None, result.engine)]
        return [*own, *filter(None, map(self._corrections.apply, own))]

    def has_result(self, item: Item, engine: str, texts: tuple[str, ...]) -> bool:
        return any(result.translations == texts for result in self._results(item, engine))

    def has_answer(self, item: Item, engine: str) -> bool:
        """True if the engine has given each of the item's texts, in the item's snapshot if it names one."""
        results = self._results(item, engine)
        names = {result.snapshot for result in results}
        names |= {name.rpartition(".")[0] for name in names}  # an import numbers one whose name is taken
        given = {text for result in results for text in result.translations}
        return bool(results) and item.snapshot in ("", *names) and given.issuperset(item.machine[engine])

    def holds(self, item: Item) -> bool:
        """True if the dataset, in whichever source, has or had everything that the item brings."""
        if (name := (item.language, item.form, item.target)) not in self._facts:
            answers = (text for result in self._results(item) for text in result.translations)
            facts: set[Fact] = {("translations", text) for text in answers}
            for entry in self._entries(item):
                in_target = entry.target == item.target
                facts.update(fact for fact in self.facts(entry) if in_target or fact[0] != "translations")
            self._facts[name] = facts
        answered = all(self.has_answer(item, engine) for engine, texts in item.machine.items() if texts)
        return bool(self.ids(item)) and answered and self._facts[name].issuperset(facts_of(item))
