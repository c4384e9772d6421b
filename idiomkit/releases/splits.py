"""Giving each idiom its part of a release: train, dev or test.

Variants and cognates form a group, which goes into one part, so that no test idiom has a twin in train. What
was once released in test stays there. Any other idiom's part is the one that a split file gives it, or else
an earlier release, or else PETCI's paper, or else its group's. A new group is drawn by a hash of its first
member.
"""

import hashlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from idiomkit._plural import counted
from idiomkit.cleaning.variants import find_variants
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.decision_records import Respelling
from idiomkit.dataset.loading import load_catalogues
from idiomkit.dataset.names import digest, idiom_id
from idiomkit.dataset.records import ENTRIES, RELEASED, Edition, Released
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.formats.exchange.huggingface import HubFolder
from idiomkit.formats.split_file import PARTS, SHAPE, read_split_file
from idiomkit.releases.history import source_label

DEFAULT_SHARES = (80, 10, 10)
NO_SPLITS = "none"
_TEST = PARTS[-1]
# PETCI's paper shuffles its ids with this seed, and cuts them at these places.
_PETCI_SIZE, _PETCI_SEED, _PETCI_CUTS = 4310, 41, (3448, 3879)
_PETCI_ENDS = {0: "zh:一波未平一波又起", _PETCI_SIZE - 1: "zh:龙争虎斗"}  # which tell it under any name


class Move(NamedTuple):
    idiom: str
    before: str
    after: str


class Placed(NamedTuple):
    """What stands from before, by the idioms' present ids."""

    parts: dict[str, str]
    tested: set[str]


class Splits(NamedTuple):
    part_of: dict[str, str]  # by idiom id
    divided: list[list[Idiom]]  # the groups that a file, a release or the paper has put in several parts
    shares: Sequence[int]

    def part(self, idiom: Idiom) -> str:
        """An idiom that only a model has listed gets the part that it would get in the dataset."""
        return self.part_of.get(idiom.id) or _drawn(idiom_id("zh", idiom.form), self.shares)


def read_shares(given: str | Sequence[int]) -> tuple[int, ...]:
    """The percentages of train, dev and test, from "80,10,10" or from three numbers."""
    if given == NO_SPLITS:
        return ()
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
        lacking = counted(len(unknown), "name")
        notes.append(f"Warning: the dataset lacks {lacking} in {path}, as {unknown[0]}.")
    return part_of


def _later(one: str, other: str) -> str:
    """Where an idiom has two parts, test wins over dev, and dev over train."""
    return max(one, other, key=PARTS.index)


def petci_parts(dataset: Dataset, catalogue: Catalogue) -> dict[str, str]:
    """The paper's split, if PETCI was imported."""
    ends = dataset.read(ENTRIES, set(_PETCI_ENDS.values()), language="zh")
    found = {(entry.source, entry.key, entry.idiom) for entry in ends}
    sources = {name for name, _, _ in found if all((name, *end) in found for end in _PETCI_ENDS.items())}
    shuffled = np.random.RandomState(_PETCI_SEED).permutation(_PETCI_SIZE).tolist()
    by_key = {key: PARTS[bisect_right(_PETCI_CUTS, place)] for place, key in enumerate(shuffled)}
    parts: dict[str, str] = {}
    for entry in catalogue.entries:
        if entry.source in sources and (part := by_key.get(entry.key)):
            key = catalogue.idiom_of(entry).id
            parts[key] = _later(part, parts.get(key, part))
    return parts


def _heirs_of_test(released: Sequence[Released], catalogues: Sequence[Catalogue]) -> set[str]:
    """The idioms that have gained a dictionary's translation which an idiom in test has lost."""
    held: set[tuple[str, str, str]] = set()  # an idiom's id, a source and a text's digest
    had: set[tuple[str, str, str]] = set()
    for catalogue in catalogues:
        for entry in catalogue.entries:
            key, label = catalogue.id_of(entry), source_label(entry.source, entry.target)
            held.update((key, label, digest(text)) for text in entry.translations)
    for was in released:
        had.update((was.idiom, label, text) for label, own in was.published.items() for text in own)
    tested = {was.idiom for was in released if was.split == _TEST}
    lost = {(label, text) for key, label, text in had - held if key in tested}
    return {key for key, label, text in held - had if (label, text) in lost}


def _released_parts(
    dataset: Dataset, catalogues: Sequence[Catalogue], edition: Edition
) -> Iterator[tuple[Idiom, str]]:
    """A release's parts, for what its idioms are now: merged, parted, respelt or in another script."""
    catalogue, included, respelt = catalogues[0], set(edition.decisions), defaultdict(list)
    for each in catalogue.corrections.of_kind(Respelling):
        if each.decision not in included:
            respelt[each.entry.idiom].append(each.into)
    released = list(dataset.read(RELEASED, version=edition.version))
    for was in released:
        if not was.split:
            continue
        ids = [was.idiom, *was.merged, *respelt[was.idiom]]
        heirs = list(filter(None, map(catalogue.get, ids)))
        for idiom in heirs or catalogue.named(was.form):
            yield idiom, was.split
    for key in sorted(_heirs_of_test(released, catalogues)):
        yield catalogue.idioms[key], _TEST


def placed_before(
    dataset: Dataset, catalogues: Sequence[Catalogue], editions: Sequence[Edition], shares: Sequence[int]
) -> Placed:
    """Other percentages than before draw train and dev anew."""
    placed = Placed(petci_parts(dataset, catalogues[0]), set())
    if shares != DEFAULT_SHARES:
        placed = Placed({key: part for key, part in placed.parts.items() if part == _TEST}, set())
    for edition in editions:
        parts: dict[str, str] = {}
        for idiom, part in _released_parts(dataset, catalogues, edition):
            parts[idiom.id] = _later(part, parts.get(idiom.id, part))
        placed.tested.update(key for key in parts if parts[key] == _TEST)
        if edition.shares == shares:
            placed.parts.update(parts)
    return placed


def moves_since(
    dataset: Dataset, catalogues: Sequence[Catalogue], edition: Edition, part_of: Mapping[str, str]
) -> list[Move]:
    """Of the idioms in `part_of`."""
    earlier = _released_parts(dataset, catalogues, edition)
    moves = (Move(idiom.form, part, part_of.get(idiom.id, part)) for idiom, part in earlier)
    return list(dict.fromkeys(move for move in moves if move.before != move.after))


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


def _drawn(key: str, shares: Sequence[int]) -> str:
    percentile = int(hashlib.sha256(key.encode()).hexdigest(), 16) % 100
    return PARTS[bisect_right(list(accumulate(shares)), percentile)]


def assign_splits(
    catalogues: Sequence[Catalogue], shares: Sequence[int], fixed: Mapping[str, str], earlier: Placed
) -> Splits:
    """`catalogues` are of the whole dataset, so that a filter moves no idiom."""
    splits = Splits({}, [], shares)
    for group in groups_of_twins(catalogues):
        ids = [idiom.id for idiom in group]
        is_in_file = any(key in fixed for key in ids)  # which then decides for the twins of what it names
        given = fixed if is_in_file else earlier.parts
        known = {key: given[key] for key in ids if key in given}
        known |= {key: _TEST for key in ids if key in earlier.tested}
        own = max(known.values(), key=PARTS.index) if known else _drawn(ids[0], shares)
        splits.part_of.update({key: known.get(key, own) for key in ids})
        if len(set(known.values())) > 1:
            splits.divided.append(group)
    return splits


def chosen_shares(given: str | Sequence[int] | None, has_file: bool, last: Edition | None) -> tuple[int, ...]:
    """Unless they are given, those of the last release."""
    if not given:
        kept = last.shares if last else ()
        return kept or (DEFAULT_SHARES if has_file else ())
    shares = read_shares(given)
    if has_file and not shares:
        raise UsageError("--split places idioms in splits, and --splits none makes none. Give one of them.")
    return shares


def split_release(
    hub: HubFolder, shares: tuple[int, ...], file: Path | None, before: Sequence[Edition]
) -> Splits:
    dataset, notes = hub.dataset.whole, hub.excerpt.notes
    catalogues = load_catalogues(dataset)
    fixed = fixed_by_file(file, catalogues[0], notes) if file else {}
    splits = assign_splits(catalogues, shares, fixed, placed_before(dataset, catalogues, before, shares))
    if overruled := [key for key, part in fixed.items() if splits.part_of[key] != part]:
        example = catalogues[0].idioms[overruled[0]].form
        notes.append(
            f"Warning: {file} is overruled for {counted(len(overruled), 'idiom')}, such as {example}. "
            "What was released in test stays there."
        )
    hub.part_of = {row.line.idiom_id: splits.part_of[row.line.idiom_id] for row in hub.rows}
    shown = ([idiom for idiom in group if idiom.id in hub.part_of] for group in splits.divided)
    if divided := [group for group in shown if len({hub.part_of[idiom.id] for idiom in group}) > 1]:
        example = " and ".join(idiom.form for idiom in divided[0])
        limit = (
            f"The splits divide {counted(len(divided), 'group')} of variants or cognates, such as {example}, "
            "whose idioms a split file, an earlier release or PETCI's paper had placed."
        )
        hub.limits.append(limit)
        notes.append(f"Warning: {limit}")
    return splits
