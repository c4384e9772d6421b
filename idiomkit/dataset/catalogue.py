"""The dataset as stages read it: idioms with their corrected entries and newest machine results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from idiomkit.dataset.corrections import Corrections, PublicCorrections
from idiomkit.dataset.decisions import read_corrections, snapshots_by_age, withdrawals
from idiomkit.dataset.hosts import STAND_IN
from idiomkit.dataset.identity import Identities, with_linked
from idiomkit.dataset.names import language_of, slug
from idiomkit.dataset.ranking import ranked_entries, source_names, stored_entries
from idiomkit.dataset.records import (
    PETCI_ENGINES,
    RESULTS,
    SNAPSHOTS,
    Doubt,
    Entry,
    EntryOrResult,
    Result,
    Snapshot,
)
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import values_of
from idiomkit.errors import InputError
from idiomkit.languages import LANGUAGES
from idiomkit.languages.script import fold, tidy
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


def engine_names(dataset: Dataset) -> list[str]:
    """The names that stand for engines in this dataset, and that no dictionary may therefore take."""
    return list(dict.fromkeys([*PETCI_ENGINES, *(snapshot.engine for snapshot in dataset.read(SNAPSHOTS))]))


def targets(dataset: Dataset, of_entries: Collection[str] | None = None) -> list[str]:
    """The languages that the dataset translates bare idioms into. The default is always first.

    Give those of the entries, if they have been read.
    """
    if of_entries is None:
        of_entries = {entry.target for entry in stored_entries(dataset)}
    every = {*of_entries, *(snapshot.target for snapshot in dataset.read(SNAPSHOTS))}
    return [DEFAULT_TARGET, *sorted(every - {DEFAULT_TARGET})]


def find_snapshot(dataset: Dataset, name: str) -> Snapshot:
    """The snapshot with this id ("deepl/2026-12-25"), or the only one with this name. It may be withdrawn."""
    snapshots = list(dataset.read(SNAPSHOTS))
    matches = [each for each in snapshots if name in (each.id, each.id.replace(STAND_IN, ""), each.name)]
    if len(matches) != 1:
        known = ", ".join(each.id for each in matches or snapshots) or "none yet; run `idiomkit collect`"
        raise InputError(f'"{name}" does not name one snapshot. Choose from: {known}.')
    return matches[0]


def _in_target(entries: list[Entry], target: str) -> Iterator[Entry]:
    """The entries of one target, and an untranslated one for each place that has only other targets."""
    covered = {entry.id for entry in entries if entry.target == target}
    for entry in entries:
        if entry.target == target:
            yield entry
        elif entry.id not in covered:
            covered.add(entry.id)
            yield replace(entry, translations=(), literal="", examples=())


def gather_idioms(
    stored: list[Entry], corrections: Corrections, source: str | None = None, target: str = DEFAULT_TARGET
) -> Catalogue:
    """A catalogue of entries as read, without the engines' results."""
    corrections.meet(stored)
    entries = [entry for read in stored if (entry := corrections.apply(read))]
    identities = Identities(entries, corrections)
    chosen = [entry for entry in _in_target(entries, target) if source in (None, entry.source)]
    others = frozenset(entry.target for entry in stored) - {target}
    catalogue = Catalogue({}, chosen, [], corrections, identities, target, others)
    for entry in sorted(chosen, key=identities.is_guest):
        key = catalogue.id_of(entry)
        if (idiom := catalogue.idioms.get(key)) is None:
            idiom = catalogue.idioms[key] = Idiom(key, tidy(entry.form))
        idiom.entries.append(entry)
        for form in (entry.form, *entry.spellings):
            if form != idiom.form and form not in idiom.aliases:
                idiom.aliases += (form,)
    for entry in entries:
        if entry.frequency is not None and (idiom := catalogue.idioms.get(catalogue.id_of(entry))):
            idiom.frequencies[entry.source] = max(entry.frequency, idiom.frequencies.get(entry.source, 0))
    return catalogue


def _alternatives_beside(main: Result, older: Iterable[Result], corrections: Corrections) -> Iterator[Result]:
    """What is left of older results, where a route without alternatives has given a new main translation."""
    for result in older:
        if others := tuple(text for text in result.translations[1:] if text not in main.translations):
            yield corrections.narrowed(result, others)


def _add_results(catalogue: Catalogue, results: Iterable[Result]) -> None:
    """Give each idiom the results of its newest snapshot, for each engine. `results` come oldest first."""
    identities = catalogue.identities
    newest: dict[tuple[str, str], list[Result]] = {}
    with_alternatives: dict[tuple[str, str], list[Result]] = {}
    for read in results:
        if home := identities.home_of_result(read):
            key = home, read.engine
            same_pass = [each for each in newest.get(key, ()) if each.snapshot == read.snapshot]
            newest[key] = [*same_pass, catalogue.corrections.apply(read) or read]
            if read.could_have_alternatives:
                with_alternatives[key] = newest[key]
    engines = set()
    for home, engine in sorted(newest, key=lambda key: key[0] in identities.merged):
        if idiom := catalogue.idioms.get(identities.current(home)):
            own, older = newest[home, engine], with_alternatives.get((home, engine), [])
            idiom.results.setdefault(engine, []).extend(own)
            if older and older[0].snapshot != own[0].snapshot:
                alternatives = _alternatives_beside(own[0], older, catalogue.corrections)
                idiom.alternatives.setdefault(engine, []).extend(alternatives)
            engines.add(engine)
    leading = [name for name in PETCI_ENGINES if name in engines]
    catalogue.engines = leading + sorted(engines.difference(leading))


def stored_source(typed: str, names: Sequence[str]) -> str:
    """The one of `names` that a source is stored under: "my-book" for "My Book"."""
    for name in (typed, slug(typed)):
        if name in names:
            return name
    raise InputError(f'No source is named "{typed}". The sources are: {", ".join(names) or "none"}.')


def load_catalogue(
    dataset: Dataset,
    *,
    language: str | None = None,
    source: str | None = None,
    snapshots: Sequence[Snapshot] = (),
    machine: bool = True,
    target: str = DEFAULT_TARGET,
    only: Collection[str] | None = None,
) -> Catalogue:
    """Read the dataset text and apply the corrections.

    `language` and `source` narrow it to those entries. An engine with one of `snapshots` is read from that
    snapshot alone. `machine=False` skips the engines' results. `only` reads just the idioms with those
    ids and any that decisions link to them, which is much quicker.
    """
    if source is not None:
        source = stored_source(source, source_names(dataset))
    in_force = read_corrections(dataset)
    corrections = PublicCorrections(in_force) if dataset.is_public else Corrections(in_force)
    only = None if only is None else with_linked(only, corrections.all)
    entries = ranked_entries(dataset, corrections, language, only)
    catalogue = gather_idioms(entries, corrections, source, target)
    if not machine:
        return catalogue
    pinned = {snapshot.engine.removesuffix(STAND_IN) for snapshot in snapshots}
    pinned |= {engine + STAND_IN for engine in pinned}
    usable = snapshots_by_age(dataset, corrections.all)
    if withdrawn := [snapshot for snapshot in snapshots if snapshot not in usable]:
        withdrawal = withdrawals(corrections.all)[withdrawn[0].id]
        raise InputError(f"A decision {withdrawal}. To use it: idiomkit undo {withdrawal.decision}")
    results = (
        dataset.read(RESULTS, only, language=language, engine=snapshot.engine, snapshot=snapshot.name)
        for snapshot in usable
        if snapshot.target == target and (snapshot.engine not in pinned or snapshot in snapshots)
    )
    _add_results(catalogue, chain.from_iterable(results))
    return catalogue


def load_catalogues(
    dataset: Dataset,
    *,
    language: str | None = None,
    only: Collection[str] | None = None,
    snapshots: Sequence[Snapshot] = (),
) -> list[Catalogue]:
    """One catalogue for each target, the default first."""

    def load(target: str) -> Catalogue:
        own = [snapshot for snapshot in snapshots if snapshot.target == target]
        return load_catalogue(dataset, language=language, only=only, snapshots=own, target=target)

    first = load(DEFAULT_TARGET)
    return [first, *map(load, targets(dataset, first.other_targets)[1:])]
