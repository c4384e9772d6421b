"""A release: the dataset as exporters see it."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from idiomkit._lists import as_list
from idiomkit._plural import counted
from idiomkit.cleaning.rules import clean, rule_set
from idiomkit.dataset.catalogue import (
    Catalogue,
    Idiom,
    Row,
    engine_names,
    find_snapshot,
    load_catalogue,
    targets,
)
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import CONTRIBUTED, SOURCES
from idiomkit.dataset.selection import listed_idioms, tagged_idioms, with_only
from idiomkit.dataset.storage.files import refuse_own
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError, explaining_file_errors
from idiomkit.formats.detect import detect_format
from idiomkit.formats.reading import read_listing
from idiomkit.formats.registry import EXPORTERS, ROLES, SENTENCE_FORMATS, UNCREDITED_FORMATS, load
from idiomkit.formats.source_file import SourceFile
from idiomkit.formats.table_rows import ExportLine, TableRow, entry_rows, machine_rows, with_revision
from idiomkit.languages import chosen_language
from idiomkit.languages.targets import find_target, target_code, target_name

_MISSING_SHOWN = 20


def sense_key(text: str) -> str:
    """What two dictionaries' wordings of one sense share. Only some put "to" before a verb."""
    return text.casefold().removeprefix("to ")


@dataclass
class Release:
    dataset: Dataset
    catalogue: Catalogue  # in the target that a format for one target takes
    rules: str
    language: str | None
    notes: list[str] = field(default_factory=list)  # an exporter says here what it had to leave out
    other_targets: Sequence[Catalogue] = ()
    target: str | None = None  # this and the next two are filters, which let all through unless set
    sources: Collection[str] = ()
    roles: Collection[str] = ()
    only: Collection[str] | None = None  # the ids of the idioms that the catalogues were narrowed to
    senses: int | None = None  # the most translations of an idiom into one target
    with_notes: bool = False  # whether cards show the entries' notes

    @property
    def catalogues(self) -> list[Catalogue]:
        return [self.catalogue, *self.other_targets]

    @property
    def narrowed(self) -> str:
        """Words for a message that something is missing, if the filters may be why."""
        is_filtered = self.target or self.sources or self.roles or self.only is not None
        return " that pass the filters" if is_filtered else ""

    def keeps(self, role: str, source: str) -> bool:
        return (not self.roles or role in self.roles) and (not self.sources or source in self.sources)

    def keeps_sentence(self, idiom: Idiom, model: str, target: str) -> bool:
        """A translated sentence is a model's, and goes with each dictionary that has its idiom too."""
        if self.only is not None and idiom.id not in self.only:
            return False
        names = [slug(model), *(entry.source for entry in idiom.entries)]
        return self.target in (None, find_target(target)) and any(
            self.keeps("machine", name) for name in names
        )

    def note_other_targets(self) -> None:
        if names := [target_name(catalogue.target) for catalogue in self.other_targets]:
            self.notes.append(
                f"This format holds one target language, so it leaves out {', '.join(names)}. "
                "Export each with --target."
            )

    def translations(self, idiom: Idiom) -> Iterator[tuple[str, str, str]]:
        """The role, the text and the source of each that passes the filters, from gold to machine."""
        book = [(text, entry.source) for entry in idiom.entries for text in entry.translations]
        every = [("human" if place else "gold", *pair) for place, pair in enumerate(book)]
        for result in chain.from_iterable(idiom.results.values()):
            every += [("machine", text, result.engine) for text in result.translations]
        return ((role, text, source) for role, text, source in every if self.keeps(role, source))

    def _has_room(self, catalogue: Catalogue) -> Callable[[str, str, str], bool]:
        """A test of an idiom's id, a text and its source, which each of the first `senses` passes once."""
        if self.senses is None:
            return lambda *translation: True
        waiting: dict[tuple[str, ...], bool] = {}
        for idiom in catalogue.idioms.values():
            distinct: dict[str, tuple[str, str, str]] = {}
            for _, text, source in self.translations(idiom):
                distinct.setdefault(sense_key(text), (idiom.id, text, source))
            waiting |= dict.fromkeys(islice(distinct.values(), self.senses), True)
        return lambda *translation: waiting.pop(translation, False)

    def rows(self) -> Iterator[Row]:
        """The rows of `catalogue`, with only the translations that pass the filters."""
        has_room = self._has_room(self.catalogue)
        for row in self.catalogue.rows():
            pairs = enumerate(zip(row.book, row.book_sources, strict=True))
            book = [pair for place, pair in pairs if self.keeps("human" if place else "gold", pair[1])]
            book = [pair for pair in book if has_room(row.idiom.id, *pair)]
            machine = {
                engine: tuple(text for text in texts if has_room(row.idiom.id, text, engine))
                for engine, texts in row.machine.items()
                if self.keeps("machine", engine)
            }
            if book or any(machine.values()) or (not row.book and self.keeps("", row.entry.source)):
                texts, sources = zip(*book, strict=True) if book else ((), ())
                yield replace(row, book=texts, book_sources=sources, machine=machine)

    def table(self) -> Iterator[TableRow]:
        """Every source's entries in order, each followed by the engines' results where it leads its idiom."""
        shown: Counter[str] = Counter()
        has_room = {catalogue.target: self._has_room(catalogue) for catalogue in self.catalogues}
        for row in self._whole_table():
            line, row_id = row.line, row.line.row_id
            shown[row_id] += 1
            if shown[row_id] > 1:  # one result stands under each entry of a repeated headword
                line = line._replace(row_id=f"{row_id}.{shown[row_id]}")
            if not self.keeps(line.role, line.source):
                continue
            if not line.role or has_room[line.target](line.idiom_id, line.translation, line.source):
                cleaned = self.cleaned(line.translation, line.language, line.target)
                yield row._replace(line=line._replace(cleaned=cleaned))

    def credits(self, names: Collection[str]) -> str:
        """Those of the dictionaries, with their licences."""
        sources = (source for source in self.dataset.read(SOURCES) if source.name in names)
        return "; ".join(source.credit for source in sources)

    def _whole_table(self) -> Iterator[TableRow]:
        sources = dict.fromkeys(entry.source for entry in self.catalogue.entries)
        rank = {source: place for place, source in enumerate(sources)}
        dates = {source.name: source.date for source in self.dataset.read(SOURCES)}
        entries = [(catalogue, entry) for catalogue in self.catalogues for entry in catalogue.entries]
        rows = {
            (catalogue.target, row.entry.id): row for catalogue in self.catalogues for row in catalogue.rows()
        }
        for catalogue, entry in sorted(entries, key=lambda pair: rank[pair[1].source]):
            row = rows.get((catalogue.target, entry.id))
            if entry.target == catalogue.target:
                date = entry.date or dates.get(entry.source, "")
                yield from entry_rows(catalogue, entry, date, gives_gold=row is not None)
            if row:
                yield from machine_rows(catalogue, row)

    def lines(self) -> Iterator[ExportLine]:
        return (with_revision(row.line) for row in self.table())

    def cleaned(self, text: str, language: str, target: str) -> str:
        return clean(text, self.rules, language, target=target)


def refuse_unknown(release: Release) -> None:
    dataset = release.dataset
    known = [*(source.name for source in dataset.read(SOURCES)), CONTRIBUTED, *engine_names(dataset)]
    if unknown := [name for name in release.sources if name not in known]:
        raise InputError(f'No source or engine is named "{unknown[0]}". Choose from: {", ".join(known)}.')
    if release.target and release.target not in (known := targets(dataset)):
        raise InputError(
            f"Nothing is translated into {target_name(release.target)}. The targets are: {', '.join(known)}."
        )


def open_release(
    dataset: Dataset,
    *,
    rules: str = "default",
    language: str | None = None,
    snapshots: Sequence[str] = (),
    target: str | None = None,
    source: str | Sequence[str] = (),
    roles: str | Sequence[str] = (),
    idioms: str | os.PathLike[str] | None = None,
    tags: str | Sequence[str] = (),
    senses: int | None = None,
) -> Release:
    """The dataset through the filters that `export` describes."""
    rule_set(rules)
    language = chosen_language(language)
    if unknown := set(as_list(roles)) - set(ROLES):
        raise UsageError(f'There is no role "{min(unknown)}". Choose from: {", ".join(ROLES)}.')
    if senses is not None and senses < 1:
        raise UsageError("--senses must be 1 or more.")
    chosen = [find_snapshot(dataset, name) for name in as_list(snapshots)]
    code = target_code(target) if target else None
    codes = [code] if code else targets(dataset)
    first, *others = (
        load_catalogue(
            dataset, language=language, snapshots=[pin for pin in chosen if pin.target == each], target=each
        )
        for each in codes
    )
    names = [*map(slug, as_list(source))]
    release = Release(
        dataset,
        first,
        rules,
        language,
        other_targets=others,
        target=code,
        sources=names,
        roles=as_list(roles),
        senses=senses,
    )
    if tags:
        _narrow(release, tagged_idioms(release.catalogues, as_list(tags)))
    if idioms is not None:
        _narrow(release, _listed(release, Path(idioms)))
    return release


def _narrow(release: Release, ids: set[str]) -> None:
    release.catalogue, *release.other_targets = (with_only(each, ids) for each in release.catalogues)
    release.only = release.catalogue.idioms.keys()


def _listed(release: Release, path: Path) -> set[str]:
    file = SourceFile(
        path, release.language, translation_columns=("none",), known=release.catalogue.spellings
    )
    listing = read_listing(file, detect_format(file))
    ids, missing = listed_idioms(release.catalogue, ((item.language, item.form) for item in listing.items))
    if not ids:
        raise InputError(f"No idiom of {path} is among the dataset's{release.narrowed}. Import it first.")
    if missing:
        lacks = f"{counted(len(missing), 'idiom')} of {path}{release.narrowed}"
        release.notes.append(f"The dataset lacks {lacks}: {', '.join(missing[:_MISSING_SHOWN])}.")
    release.notes += (
        f"Left out {path} {place}: {reason}." for place, reason in listing.refused[:_MISSING_SHOWN]
    )
    return ids


def _note_licences(release: Release) -> None:
    used = {
        entry.source
        for entry in release.catalogue.entries
        if not release.sources or entry.source in release.sources
    }
    licensed = {source.name for source in release.dataset.read(SOURCES) if source.licence}
    if credits := release.credits(used & licensed):
        release.notes.append(
            f"This format has no place for licences. Pass these on with the file: {credits}."
        )


@explaining_file_errors()
def export(
    dataset: Dataset,
    path: str | os.PathLike[str],
    *,
    format: str,
    rules: str = "default",
    language: str | None = None,
    snapshots: Sequence[str] = (),
    target: str | None = None,
    source: str | Sequence[str] = (),
    roles: str | Sequence[str] = (),
    idioms: str | os.PathLike[str] | None = None,
    tags: str | Sequence[str] = (),
    senses: int | None = None,
    notes: bool = False,
    sources: str | Sequence[str] = (),
) -> list[str]:
    """Write a release, from each engine's newest results unless `snapshots` names others.

    `target`, `source` (dictionaries or engines) and `roles` keep only those translations, and `senses`
    only so many of each idiom's. `idioms`, the path of any list, and `tags` keep only those idioms. `notes`
    puts the entries' notes on cards. Returns notes on anything that the format could not hold.
    `sources` is an older name for `source`.
    """
    write = load(EXPORTERS, format)
    refuse_own(Path(path))
    release = open_release(
        dataset,
        rules=rules,
        language=language,
        snapshots=snapshots,
        target=target,
        source=source or sources,
        roles=roles,
        idioms=idioms,
        tags=tags,
        senses=senses,
    )
    release.with_notes = notes
    if format not in SENTENCE_FORMATS:  # which have models and targets of their own
        refuse_unknown(release)
    elif senses:
        release.notes.append("Sentences have no senses, so --senses changes nothing.")
    write(release, Path(path))
    if format in UNCREDITED_FORMATS:
        _note_licences(release)
    return release.notes
