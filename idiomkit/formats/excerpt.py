"""The part of a dataset that passes the filters of `export`, `release` or `gloss`."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from idiomkit._choices import one_of
from idiomkit._lists import as_list
from idiomkit._plural import counted
from idiomkit.cleaning.rules import chosen_rules, clean
from idiomkit.dataset.catalogue import Catalogue, Idiom, Row
from idiomkit.dataset.hosts import STAND_IN
from idiomkit.dataset.llm_records import Origin
from idiomkit.dataset.loading import engine_names, find_snapshot, load_catalogue, load_catalogues, targets
from idiomkit.dataset.names import slug
from idiomkit.dataset.ranking import source_names
from idiomkit.dataset.records import SNAPSHOTS, SOURCES
from idiomkit.dataset.selection import listed_idioms, tagged_idioms, with_only
from idiomkit.dataset.signature import signature
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.reading import read_listing
from idiomkit.formats.registry import ROLES
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.table_rows import ExportLine, Revision, TableRow, entry_rows, machine_rows
from idiomkit.languages import chosen_language
from idiomkit.languages.targets import DEFAULT_TARGET, find_target, target_code, target_name

_MISSING_SHOWN = 20


@dataclass(kw_only=True)
class Filters:
    """Which part of a dataset goes out. A filter that is not set lets everything through."""

    rules: str = "default"  # by which the translations are cleaned
    language: str | None = None
    snapshots: Sequence[str] = ()  # in place of their engines' newest results
    target: str | None = None
    source: str | Sequence[str] = ()  # dictionaries or engines
    roles: str | Sequence[str] = ()
    idioms: str | os.PathLike[str] | None = None  # any list that `import` reads
    tags: str | Sequence[str] = ()
    senses: int | None = None  # the most translations of an idiom into one target

    def __post_init__(self) -> None:
        self.rules, self.language = chosen_rules(self.rules), chosen_language(self.language)
        self.target = target_code(self.target) if self.target else None
        self.source = [slug(name) for name in as_list(self.source)]
        self.roles = [one_of(ROLES, role, "role") for role in as_list(self.roles)]
        if self.senses is not None and self.senses < 1:
            raise UsageError("--senses must be 1 or more.")

    def keeps(self, role: str, source: str) -> bool:
        return (not self.roles or role in self.roles) and self.keeps_source(source)

    def keeps_source(self, name: str) -> bool:
        return not self.source or name in self.source


class KeptText(NamedTuple):
    role: str
    text: str
    source: str  # a dictionary or an engine


def first_of_each_sense(translations: Iterable[KeptText]) -> list[KeptText]:
    """Two dictionaries' wordings of one sense may differ in case, and in a "to" before a verb."""
    by_sense: dict[str, KeptText] = {}
    for each in translations:
        by_sense.setdefault(each.text.casefold().removeprefix("to "), each)
    return list(by_sense.values())


@dataclass
class Excerpt:
    """Exporters take their rows, lines or cards from this. `open_excerpt` makes one."""

    dataset: Dataset
    catalogues: list[Catalogue]  # one for each target
    filters: Filters = field(default_factory=Filters)
    notes: list[str] = field(default_factory=list)  # an exporter says here what it had to leave out
    is_selection: bool = False  # the catalogues have only the idioms of some tags or of a list

    @property
    def catalogue(self) -> Catalogue:
        """That of the target which a format for one target takes."""
        return self.catalogues[0]

    @property
    def signature(self) -> str:
        return signature(self.catalogue, self.filters.rules)

    @property
    def narrowed(self) -> str:
        """Words for a message that something is missing, if the filters may be why."""
        is_filtered = self.filters.target or self.filters.source or self.filters.roles or self.is_selection
        return " that pass the filters" if is_filtered else ""

    def select(self, ids: set[str]) -> None:
        self.catalogues, self.is_selection = [with_only(each, ids) for each in self.catalogues], True

    def keeps_sentence(self, idiom: Idiom, origin: Origin, target: str) -> bool:
        """An engine is a source by itself. A model's sentence also goes with each source of its idiom."""
        if self.is_selection and idiom.id not in self.catalogue.idioms:
            return False
        if self.filters.target not in (None, find_target(target)):
            return False
        names = [slug(origin.model), *(entry.source for entry in idiom.entries if not origin.is_engine)]
        return any(self.filters.keeps("machine", name) for name in names)

    def note_other_targets(self) -> None:
        if names := [target_name(catalogue.target) for catalogue in self.catalogues[1:]]:
            self.notes.append(
                f"This format holds one target language, so it leaves out {', '.join(names)}. "
                "Export each with --target."
            )

    def translations(self, idiom: Idiom) -> list[KeptText]:
        """Those that pass the filters, from gold to machine."""
        every: list[KeptText] = []
        for entry in idiom.entries:
            for text in entry.translations:
                every.append(KeptText("human" if every else "gold", text, entry.source))
        for result in chain.from_iterable(map(idiom.all_results, idiom.results)):
            every += (KeptText("machine", text, result.engine) for text in result.translations)
        return [each for each in every if self.filters.keeps(each.role, each.source)]

    def rows(self) -> Iterator[Row]:
        """The rows of `catalogue`, with only the translations that pass the filters."""
        admits = _Gate(self, self.catalogue).admits
        for row in self.catalogue.rows():
            key, book, sources, machine = row.idiom.id, [], [], {}
            for place, (text, source) in enumerate(zip(row.book, row.book_sources, strict=True)):
                if admits(key, "human" if place else "gold", text, source):
                    book.append(text)
                    sources.append(source)
            for engine, texts in row.machine.items():
                machine[engine] = tuple(text for text in texts if admits(key, "machine", text, engine))
            never_had_any = not row.book and self.filters.keeps("", row.entry.source)
            if book or any(machine.values()) or never_had_any:
                yield replace(row, book=tuple(book), book_sources=tuple(sources), machine=machine)

    def table(self, *, with_revisions: bool = True) -> Iterator[TableRow]:
        """Every source's entries in order, each followed by the engines' results where it leads its idiom."""
        times_shown: Counter[str] = Counter()
        gates = {catalogue.target: _Gate(self, catalogue) for catalogue in self.catalogues}
        for row in self._whole_table():
            line = row.line
            times_shown[line.row_id] += 1
            if times_shown[line.row_id] > 1:  # one result stands under each entry of a repeated headword
                line.row_id += f".{times_shown[line.row_id]}"
            if not gates[line.target].admits(line.idiom_id, line.role, line.translation, line.source):
                continue
            line.cleaned = self.cleaned(line.translation, line.language, line.target)
            if with_revisions:
                line.revision = "-".join(Revision.of(line.cells()))
            yield row

    def credits(self, names: Collection[str]) -> str:
        """Those of the dictionaries, with their licences."""
        sources = (source for source in self.dataset.read(SOURCES) if source.name in names)
        return "; ".join(source.credit for source in sources)

    def _whole_table(self) -> Iterator[TableRow]:
        sources = dict.fromkeys(entry.source for entry in self.catalogue.entries)
        rank = {source: place for place, source in enumerate(sources)}
        dates = {source.name: source.date for source in self.dataset.read(SOURCES)}
        entries = [(catalogue, entry) for catalogue in self.catalogues for entry in catalogue.entries]
        rows = {(each.target, row.entry.id): row for each in self.catalogues for row in each.rows()}
        for catalogue, entry in sorted(entries, key=lambda pair: rank[pair[1].source]):
            row = rows.get((catalogue.target, entry.id))
            if entry.target == catalogue.target:
                date = entry.date or dates.get(entry.source, "")
                yield from entry_rows(catalogue, entry, date, gives_gold=row is not None)
            if row:
                yield from machine_rows(catalogue, row)

    def lines(self) -> Iterator[ExportLine]:
        return (row.line for row in self.table())

    def cleaned(self, text: str, language: str, target: str) -> str:
        return clean(text, self.filters.rules, language, target=target)


class _Gate:
    """Lets through the translations that pass the filters. With `senses`, each of them passes once."""

    def __init__(self, excerpt: Excerpt, catalogue: Catalogue) -> None:
        self._filters = excerpt.filters
        self._awaited: set[tuple[str, str, str]] = set()  # an idiom's id, a text and its source
        if self._filters.senses is None:
            return
        for key, idiom in catalogue.idioms.items():
            senses = first_of_each_sense(excerpt.translations(idiom))[: self._filters.senses]
            self._awaited.update((key, each.text, each.source) for each in senses)

    def admits(self, idiom_id: str, role: str, text: str, source: str) -> bool:
        is_kept = self._filters.keeps(role, source)
        if not (is_kept and role and self._filters.senses):  # a line without a role has no translation
            return is_kept
        is_awaited = (idiom_id, text, source) in self._awaited
        self._awaited.discard((idiom_id, text, source))
        return is_awaited


def refuse_unknown(excerpt: Excerpt) -> None:
    dataset, target = excerpt.dataset, excerpt.filters.target
    stored = {snapshot.engine for snapshot in dataset.read(SNAPSHOTS)}
    engines = (name for name in engine_names(dataset) if name in stored or name + STAND_IN not in stored)
    known = [*source_names(dataset), *engines]
    if unknown := [name for name in excerpt.filters.source if name not in known]:
        raise InputError(f'No source or engine is named "{unknown[0]}". Choose from: {", ".join(known)}.')
    if target and target != DEFAULT_TARGET and target not in (known := targets(dataset)):
        choices = ", ".join(known)
        raise InputError(f"Nothing is translated into {target_name(target)}. The targets are: {choices}.")


def open_excerpt(dataset: Dataset, filters: Filters) -> Excerpt:
    language, target = filters.language, filters.target
    snapshots = [find_snapshot(dataset, name) for name in as_list(filters.snapshots)]
    if target:
        if other := next((each for each in snapshots if each.target != target), None):
            raise UsageError(f"{other.id} translates into {target_name(other.target)}. Change --target.")
        catalogues = [load_catalogue(dataset, language=language, snapshots=snapshots, target=target)]
    else:
        catalogues = load_catalogues(dataset, language=language, snapshots=snapshots)
    excerpt = Excerpt(dataset, catalogues, filters)
    if filters.tags:
        in_every_target = load_catalogues(dataset, language=language) if target else catalogues
        excerpt.select(tagged_idioms(in_every_target, as_list(filters.tags)))
    if filters.idioms is not None:
        excerpt.select(_listed(excerpt, Path(filters.idioms)))
    return excerpt


def _listed(excerpt: Excerpt, path: Path) -> set[str]:
    language, known = excerpt.filters.language, excerpt.catalogue.spellings
    listing = read_listing(SourceFile(path, language, translation_columns=("none",), known=known))
    ids, missing = listed_idioms(excerpt.catalogue, [(item.language, item.form) for item in listing.items])
    if not ids:
        raise InputError(f"No idiom of {path} is among the dataset's{excerpt.narrowed}. Import it first.")
    if missing:
        lacks = f"{counted(len(missing), 'idiom')} of {path}{excerpt.narrowed}"
        excerpt.notes.append(f"The dataset lacks {lacks}: {', '.join(missing[:_MISSING_SHOWN])}.")
    for place, reason in listing.refused[:_MISSING_SHOWN]:
        excerpt.notes.append(f"Left out {path} {place}: {reason}.")
    return ids
