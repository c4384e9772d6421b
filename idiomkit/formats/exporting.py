"""A release: the dataset as exporters see it."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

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
from idiomkit.dataset.storage.files import refuse_own
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.registry import EXPORTERS, ROLES, SENTENCE_FORMATS, load
from idiomkit.formats.table_rows import Line, TableRow, entry_rows, machine_rows, with_revision
from idiomkit.languages.targets import find_target, target_code, target_name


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

    @property
    def catalogues(self) -> list[Catalogue]:
        return [self.catalogue, *self.other_targets]

    @property
    def narrowed(self) -> str:
        """Words for a message that something is missing, if the filters may be why."""
        return " that pass the filters" if self.target or self.sources or self.roles else ""

    def keeps(self, role: str, source: str) -> bool:
        return (not self.roles or role in self.roles) and (not self.sources or source in self.sources)

    def keeps_sentence(self, idiom: Idiom, model: str, target: str) -> bool:
        """A translated sentence is a model's, and goes with each dictionary that has its idiom too."""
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

    def rows(self) -> Iterator[Row]:
        """The rows of `catalogue`, with only the translations that pass the filters."""
        for row in self.catalogue.rows():
            pairs = enumerate(zip(row.book, row.book_sources, strict=True))
            book = [pair for place, pair in pairs if self.keeps("human" if place else "gold", pair[1])]
            machine = {
                engine: texts for engine, texts in row.machine.items() if self.keeps("machine", engine)
            }
            if book or machine or (not row.book and self.keeps("", row.entry.source)):
                texts, sources = zip(*book, strict=True) if book else ((), ())
                yield replace(row, book=texts, book_sources=sources, machine=machine)

    def table(self) -> Iterator[TableRow]:
        """Every source's entries in order, each followed by the engines' results where it leads its idiom."""
        shown: Counter[str] = Counter()
        for row in self._whole_table():
            line, row_id = row.line, row.line.row_id
            shown[row_id] += 1
            if shown[row_id] > 1:  # one result stands under each entry of a repeated headword
                line = line._replace(row_id=f"{row_id}.{shown[row_id]}")
            if self.keeps(line.role, line.source):
                cleaned = self.cleaned(line.translation, line.language, line.target)
                yield row._replace(line=line._replace(cleaned=cleaned))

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

    def lines(self) -> Iterator[Line]:
        return (with_revision(row.line) for row in self.table())

    def cleaned(self, text: str, language: str, target: str) -> str:
        return clean(text, self.rules, language, target=target)


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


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
    sources: str | Sequence[str] = (),
    roles: str | Sequence[str] = (),
) -> Release:
    """The dataset through the filters that `export` describes."""
    rule_set(rules)
    if unknown := set(_as_list(roles)) - set(ROLES):
        raise UsageError(f'There is no role "{min(unknown)}". Choose from: {", ".join(ROLES)}.')
    chosen = [find_snapshot(dataset, name) for name in snapshots]
    code = target_code(target) if target else None
    first, *others = (
        load_catalogue(
            dataset, language=language, snapshots=[pin for pin in chosen if pin.target == each], target=each
        )
        for each in ([code] if code else targets(dataset))
    )
    names = [*map(slug, _as_list(sources))]
    return Release(
        dataset,
        first,
        rules,
        language,
        other_targets=others,
        target=code,
        sources=names,
        roles=_as_list(roles),
    )


def export(
    dataset: Dataset,
    path: str | os.PathLike[str],
    *,
    format: str,
    rules: str = "default",
    language: str | None = None,
    snapshots: Sequence[str] = (),
    target: str | None = None,
    sources: str | Sequence[str] = (),
    roles: str | Sequence[str] = (),
) -> list[str]:
    """Write a release, from each engine's newest results unless `snapshots` names others.

    `target`, `sources` (dictionaries or engines) and `roles` keep only those translations. Returns notes
    on anything that the format could not hold.
    """
    write = load(EXPORTERS, format)
    refuse_own(Path(path))
    release = open_release(
        dataset,
        rules=rules,
        language=language,
        snapshots=snapshots,
        target=target,
        sources=sources,
        roles=roles,
    )
    if format not in SENTENCE_FORMATS:  # which have models and targets of their own
        refuse_unknown(release)
    write(release, Path(path))
    return release.notes
