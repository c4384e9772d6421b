"""Reading a catalogue from the dataset text, and finding the sources, snapshots and targets to read."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.corrections import Corrections, PublicCorrections
from idiomkit.dataset.decisions import read_corrections, snapshots_by_age, withdrawals
from idiomkit.dataset.hosts import STAND_IN
from idiomkit.dataset.identity import Identities, with_linked
from idiomkit.dataset.names import slug
from idiomkit.dataset.ranking import ranked_entries, source_names, stored_entries
from idiomkit.dataset.records import (
    PETCI_ENGINES,
    RESULTS,
    SNAPSHOTS,
    Entry,
    Result,
    Snapshot,
)
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError
from idiomkit.languages.script import tidy
from idiomkit.languages.targets import DEFAULT_TARGET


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
    ages: dict[tuple[str, str], int] = {}
    for read in results:
        ages.setdefault((read.engine, read.snapshot), len(ages))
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
            hosts = idiom.results.setdefault(engine, [])
            if hosts and ages[engine, hosts[0].snapshot] > ages[engine, own[0].snapshot]:
                continue  # the idiom that this one was merged into has been asked since
            hosts.extend(own)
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
