"""Choosing the idioms that a job works on."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.corpus_records import COUNTS
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError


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
