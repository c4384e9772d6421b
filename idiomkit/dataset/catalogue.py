"""The dataset as stages read it: idioms with their corrected entries and newest machine results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.identity import Identities
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import (
    Doubt,
    Entry,
    EntryOrResult,
    Result,
)
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.texts import values_of
from idiomkit.languages import LANGUAGES
from idiomkit.languages.script import fold
from idiomkit.languages.targets import DEFAULT_TARGET


@dataclass(slots=True)
class Idiom:
    """A form in a language. Its entries come gold source first; `results` holds each engine's newest.

    An entry or result keeps the id it was stored under, which differs from `id` once a corrected
    headword or a merge has joined it to another idiom. A correction names the stored id.
    """

    id: str
    form: str
    aliases: tuple[str, ...] = ()  # its other spellings
    entries: list[Entry] = field(default_factory=list)
    results: dict[str, list[Result]] = field(default_factory=dict)
    # Older ones, where `results` has none
    alternatives: dict[str, list[Result]] = field(default_factory=dict)
    frequencies: dict[str, int] = field(default_factory=dict)  # by source

    @property
    def frequency(self) -> int | None:
        """The highest that any source gives."""
        return max(self.frequencies.values(), default=None)

    @property
    def frequency_source(self) -> str:
        return max(self.frequencies, key=self.frequencies.__getitem__, default="")

    @property
    def language(self) -> str:
        return language_of(self.id)

    @property
    def lead(self) -> Entry:
        """The entry that gives gold."""
        return next((entry for entry in self.entries if entry.translations), self.entries[0])

    def is_spelt(self, name: str) -> bool:
        """True if some entry has this headword, in this script."""
        return any(fold(form) == fold(name) for form in (self.form, *(entry.form for entry in self.entries)))

    def all_results(self, engine: str) -> list[Result]:
        return self.results[engine] + self.alternatives.get(engine, [])

    @property
    def reading(self) -> str:
        return next((entry.reading for entry in self.entries if entry.reading), "")


@dataclass(frozen=True, slots=True)
class Row:
    """What statistics and the PETCI formats count: an entry, with the other sources' translations."""

    idiom: Idiom
    entry: Entry
    book: tuple[str, ...]  # dictionary translations, gold first
    book_sources: tuple[str, ...]  # the source of each
    machine: dict[str, tuple[str, ...]]  # by engine


@dataclass
class Catalogue:
    """The dataset in one target language.

    Every idiom is here. One that a source translates only into other languages has that entry without its
    translations.
    """

    idioms: dict[str, Idiom]  # by id, in the order of the sources
    entries: list[Entry]
    engines: list[str]  # those that have results: Google, DeepL, then any others
    corrections: Corrections
    identities: Identities
    target: str = DEFAULT_TARGET
    other_targets: frozenset[str] = frozenset()  # those that some entry has

    def get(self, stored_id: str) -> Idiom | None:
        return self.idioms.get(stored_id) or self.idioms.get(self.identities.successor(stored_id) or "")

    def id_of(self, entry: Entry) -> str:
        return self.identities.current(self.identities.home(entry))

    def idiom_of(self, entry: Entry) -> Idiom:
        """The idiom of one of `entries`."""
        return self.idioms[self.id_of(entry)]

    def read_spellings(self) -> Spellings:
        """How the entries spell their idioms now. A spelling that was corrected away names nothing."""
        identities = self.identities
        spellings = Spellings([*self.idioms, *identities.merged, *identities.aliases], identities.current)
        for idiom in self.idioms.values():
            for entry in idiom.entries:
                spellings.learn(identities.spelt_id(entry), entry.form, entry.spellings)
        return spellings

    spellings = cached_property(read_spellings)

    def spelt(self, language: str, form: str) -> Idiom | None:
        """The idiom of a language that a spelling fits best."""
        return self.idioms.get(self.spellings.find(language, form) or "")

    def named(self, name: str) -> list[Idiom]:
        """What a person may mean by an id or a spelling. Idioms spelt exactly so hide the others."""
        if name in self.idioms:
            return [self.idioms[name]]
        found = [self.idioms[key] for code in LANGUAGES for key in self.spellings.matches(code, name)]
        return [idiom for idiom in found if idiom.is_spelt(name)] or found

    def _has_row(self, entry: Entry, lead: Entry) -> bool:
        if entry is lead:
            return True
        beside_lead = (entry.source, entry.target) == (lead.source, lead.target)
        adds_to_lead = entry.idiom != lead.idiom and entry.idiom in self.identities.aliases
        return beside_lead and not adds_to_lead and not self.identities.is_guest(entry)

    def answers(self, row_entry: Entry, engine: str) -> list[Result]:
        """An engine's result for a row's entry, then any older alternatives.

        On an idiom's first row, the results of merged idioms follow.
        """
        idiom = self.idiom_of(row_entry)
        results = idiom.results[engine]
        answers = [next((result for result in results if result.entry == row_entry.key), results[0])]
        if older := idiom.alternatives.get(engine):
            answers.append(next((result for result in older if result.entry == row_entry.key), older[0]))
        if len(results) == 1 or row_entry is not idiom.lead:
            return answers
        home_of, merged = self.identities.home_of_result, self.identities.merged
        guests = (each for each in idiom.all_results(engine) if home_of(each) in merged)
        return answers + [each for each in guests if each not in answers]

    def _machine(self, entry: Entry, engine: str) -> tuple[str, ...]:
        own, *others = self.answers(entry, engine)
        texts = own.translations
        for other in others:
            texts += tuple(text for text in other.translations if text not in texts)
        return texts

    def rows(self) -> Iterator[Row]:
        """One row for each entry of an idiom's leading source, in the sources' own order.

        The leading source is the first that translates the idiom. Other dictionaries add to its first row.
        """
        for entry in self.entries:
            idiom = self.idiom_of(entry)
            lead = idiom.lead
            if not self._has_row(entry, lead):
                continue
            book, sources = list(entry.translations), [entry.source] * len(entry.translations)
            if entry is lead and len(idiom.entries) > 1:
                known = {text.casefold() for text in book}
                for other in idiom.entries:
                    if not self._has_row(other, lead):
                        new = [text for text in other.translations if text.casefold() not in known]
                        known.update(text.casefold() for text in new)
                        book += new
                        sources += [other.source] * len(new)
            engines = (engine for engine in self.engines if engine in idiom.results)
            machine = {engine: self._machine(entry, engine) for engine in engines}
            yield Row(idiom, entry, tuple(book), tuple(sources), machine)

    def entries_and_results(self, idiom: Idiom) -> list[EntryOrResult]:
        """The idiom's entries in this target, then each engine's newest results."""
        entries = (entry for entry in idiom.entries if entry.target == self.target)
        return [*entries, *chain.from_iterable(map(idiom.all_results, idiom.results))]

    @cached_property
    def _by_stored_id(self) -> dict[str, list[EntryOrResult]]:
        found: dict[str, list[EntryOrResult]] = {}
        for idiom in self.idioms.values():
            for record in self.entries_and_results(idiom):
                found.setdefault(record.idiom, []).append(record)
        return found

    def stored_under(self, stored_id: str) -> Sequence[EntryOrResult]:
        """The entries and results that have this id, whichever idioms they now belong to."""
        return self._by_stored_id.get(stored_id, ())

    def open_doubts(self, doubts: Iterable[Doubt]) -> Iterator[Doubt]:
        """The doubts of this target that nobody has settled and whose text is still there.

        A doubt names its entry only where the idiom has several in that source, so that one text's doubts
        have one id, whoever raised them.
        """
        for doubt in doubts:
            if doubt.target != self.target:
                continue
            if doubt.field == "other":
                if not self.corrections.settling(doubt):
                    yield doubt
                continue
            records = [each for each in self.stored_under(doubt.idiom) if each.id.source == doubt.source]
            keys = (record.id.key for record in records if doubt.text in values_of(record, doubt.field))
            for key in dict.fromkeys(key for key in keys if doubt.entry in (None, key)):
                named = replace(doubt, entry=key if len(records) > 1 else None)
                if not self.corrections.settling(named):
                    yield named
