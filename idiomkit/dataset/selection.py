"""Choosing the idioms that a job works on."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.corpus_records import COUNTS
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError

_TAGS_SHOWN = 20


def _named(catalogue: Catalogue, names: Sequence[str]) -> list[Idiom]:
    chosen: dict[str, Idiom] = {}
    for name in names:
        if not (idioms := catalogue.named(name)):
            raise InputError(f'"{name}" is not in the dataset. Add it first with `idiomkit add`.')
        chosen |= {idiom.id: idiom for idiom in idioms}
    return list(chosen.values())


def _most_frequent(dataset: Dataset, idioms: list[Idiom], count: int) -> list[Idiom]:
    counted: Counter[str] = Counter()
    for row in dataset.read(COUNTS):
        counted[row.idiom] += row.sentences
    listed = {idiom.id: idiom.frequency or 0 for idiom in idioms}
    if not counted and not any(listed.values()):
        raise InputError("The dataset has no frequencies. Run `idiomkit poi CORPUS` or import THUOCL first.")
    return sorted(idioms, key=lambda idiom: (-counted[idiom.id], -listed[idiom.id]))[:count]


def select_idioms(
    dataset: Dataset,
    catalogue: Catalogue,
    *,
    names: Sequence[str] = (),
    frequent: int | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> list[Idiom]:
    """All idioms, narrowed in turn to those named, the most frequent, and a seeded sample.

    A larger sample holds the smaller one, and new idioms do not reshuffle it.
    """
    idioms = _named(catalogue, names) if names else list(catalogue.idioms.values())
    if frequent is not None:
        idioms = _most_frequent(dataset, idioms, frequent)
    if sample is not None:
        idioms = sorted(idioms, key=lambda idiom: hashlib.sha256(f"{seed}:{idiom.id}".encode()).digest())[
            :sample
        ]
    return idioms


def listed_idioms(catalogue: Catalogue, listed: Iterable[tuple[str, str]]) -> tuple[set[str], list[str]]:
    """The ids for a list's pairs of a likely language and any spelling, and the forms that are not found."""
    ids, missing = set(), []
    for language, form in listed:
        named = catalogue.named(form)
        ids.update(
            [idiom.id for idiom in named if idiom.language == language] or [idiom.id for idiom in named]
        )
        if not named:
            missing.append(form)
    return ids, list(dict.fromkeys(missing))


def tagged_idioms(catalogues: Sequence[Catalogue], tags: Sequence[str]) -> set[str]:
    """The ids of the idioms that some entry gives one of the tags, whatever its case and spaces."""
    by_tag: dict[str, set[str]] = defaultdict(set)
    for catalogue in catalogues:
        for entry in catalogue.entries:
            for tag in entry.tags:
                by_tag[tag].add(catalogue.idiom_of(entry).id)
    ids: set[str] = set()
    for wanted in tags:
        if not (same := [tag for tag in by_tag if _tag_key(tag) == _tag_key(wanted)]):
            known = ", ".join(sorted(by_tag, key=lambda tag: -len(by_tag[tag]))[:_TAGS_SHOWN]) or "none"
            raise InputError(f'No idiom has the tag "{wanted}". The commonest tags are: {known}.')
        ids.update(*(by_tag[tag] for tag in same))
    return ids


def _tag_key(tag: str) -> str:
    return "".join(tag.casefold().replace("_", " ").split())


def with_only(catalogue: Catalogue, ids: Collection[str]) -> Catalogue:
    return replace(
        catalogue,
        idioms={key: idiom for key, idiom in catalogue.idioms.items() if key in ids},
        entries=[entry for entry in catalogue.entries if catalogue.idiom_of(entry).id in ids],
    )
