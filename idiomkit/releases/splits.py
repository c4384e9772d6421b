"""Giving each idiom its part of a release: train, dev or test.

Variants and cognates form a group, which goes into one part, so that no test idiom has a twin in train. An
idiom's part is the one that a split file gives it, or else the one that an earlier release did, or else its
group's. A group of new idioms is drawn by a hash of its first member.
"""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from idiomkit._plural import counted
from idiomkit.cleaning.variants import find_variants
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.split_file import PARTS, SHAPE, read_split_file

DEFAULT_SHARES = (80, 10, 10)


class Splits(NamedTuple):
    part_of: dict[str, str]  # by idiom id
    divided: list[list[Idiom]]  # the groups that a file or an earlier release has put in several parts


def read_shares(given: str | Sequence[int]) -> tuple[int, ...]:
    """The percentages of train, dev and test, from "80,10,10" or from three numbers."""
    words = given.replace("/", ",").split(",") if isinstance(given, str) else map(str, given)
    numbers = [word.strip(" %") for word in words]
    if len(numbers) != len(PARTS) or not all(map(str.isdecimal, numbers)) or sum(map(int, numbers)) != 100:
        raise UsageError("--splits takes the percentages of train, dev and test, which sum to 100: 80,10,10.")
    return tuple(map(int, numbers))


def fixed_by_file(path: Path, catalogue: Catalogue, notes: list[str]) -> dict[str, str]:
    """The parts that a split file gives. An idiom in two goes to the later one, so that none leaks."""
    by_key: dict[str, Idiom] = {}
    for entry in catalogue.entries:  # where two sources use one id, the first source's entry is meant
        if entry.key is not None:
            by_key.setdefault(str(entry.key), catalogue.idiom_of(entry))
    part_of, unknown = {}, []
    for part, names in read_split_file(path).items():
        for name in names:
            idioms = [by_key[name]] if name in by_key else catalogue.named(name)
            part_of.update({idiom.id: part for idiom in idioms})
            if not idioms:
                unknown.append(name)
    if not part_of:
        raise InputError(f"{path} names no entry of this dataset. {SHAPE}")
    if unknown:
        notes.append(
            f"Warning: the dataset lacks {counted(len(unknown), 'name')} in {path}, as {unknown[0]}."
        )
    return part_of


def _twins(catalogues: Sequence[Catalogue]) -> Iterator[tuple[str, str]]:
    for pair in find_variants(catalogues):
        yield pair.first.id, pair.second.id
    first_cognate: dict[str, str] = {}
    for idiom in catalogues[0].idioms.values():
        if key := cognate_key(idiom):
            yield first_cognate.setdefault(key, idiom.id), idiom.id


def groups_of_twins(catalogues: Sequence[Catalogue]) -> Iterator[list[Idiom]]:
    """Every idiom is in one group, which starts with its first member in the dataset's order."""
    neighbours: dict[str, list[str]] = defaultdict(list)
    for one, other in _twins(catalogues):
        neighbours[one].append(other)
        neighbours[other].append(one)
    idioms, seen = catalogues[0].idioms, set()
    for first in idioms:
        group, waiting = [], [first]
        while waiting:
            if (key := waiting.pop()) not in seen:
                seen.add(key)
                group.append(idioms[key])
                waiting += neighbours[key]
        if group:
            yield group


def _drawn(idiom: Idiom, shares: Sequence[int]) -> str:
    percentile = int(hashlib.sha256(idiom.id.encode()).hexdigest(), 16) % 100
    return PARTS[bisect_right(list(accumulate(shares)), percentile)]


def assign_splits(
    catalogues: Sequence[Catalogue],
    shares: Sequence[int],
    fixed: Mapping[str, str],
    earlier: Mapping[str, str],
) -> Splits:
    """`catalogues` are of the whole dataset, so that a filter moves no idiom."""
    splits = Splits({}, [])
    for group in groups_of_twins(catalogues):
        from_file = [fixed[idiom.id] for idiom in group if idiom.id in fixed]
        kept = {} if from_file else earlier  # the file decides for the twins of what it names, too
        known = from_file or [kept[idiom.id] for idiom in group if idiom.id in kept]
        own = max(known, key=PARTS.index) if known else _drawn(group[0], shares)
        for idiom in group:
            splits.part_of[idiom.id] = fixed.get(idiom.id) or kept.get(idiom.id) or own
        if len(set(known)) > 1:
            splits.divided.append(group)
    return splits
