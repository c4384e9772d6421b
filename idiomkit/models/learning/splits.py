"""Train, dev and test sets. All the entries of an idiom are in the same one."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from idiomkit.errors import InputError
from idiomkit.formats.split_file import PARTS, SHAPE, read_split_file
from idiomkit.models.candidates import Candidates, draw

_PART_ENDS = (0.8, 0.9)  # of train and dev, on a line from 0 to 1


@dataclass(frozen=True)
class Split:
    train: list[Candidates]
    dev: list[Candidates]
    test: list[Candidates]

    @property
    def entries(self) -> list[Candidates]:
        return [*self.train, *self.dev, *self.test]

    def idioms(self) -> dict[str, list[str]]:
        """The idiom ids of each part."""
        return {part: sorted({entry.idiom_id for entry in getattr(self, part)}) for part in PARTS}


def split_by_idiom(entries: Sequence[Candidates], idioms: Mapping[str, Sequence[str]]) -> Split:
    """Split by lists of idiom ids. An idiom in two lists goes to the later one, so none leaks."""
    part_of = {idiom: part for part in PARTS for idiom in idioms[part]}
    return Split(*([entry for entry in entries if part_of.get(entry.idiom_id) == part] for part in PARTS))


def stable_split(entries: Sequence[Candidates]) -> Split:
    """About 80, 10 and 10 percent, by a hash of each idiom's id, so new idioms move no old one."""
    idioms: dict[str, list[str]] = {part: [] for part in PARTS}
    for entry in entries:
        idioms[PARTS[bisect_right(_PART_ENDS, draw("split", entry.idiom_id))]].append(entry.idiom_id)
    return split_by_idiom(entries, idioms)


def read_split(path: Path, entries: Sequence[Candidates]) -> Split:
    """Split as a JSON file says. It lists entries by their source's own id, or idioms by their form."""
    listed = read_split_file(path)
    idiom_of: dict[str, str] = {}
    for entry in entries:  # where two sources use one id, the first source's entry is meant
        for name in filter(None, (entry.entry_id, entry.idiom_id, entry.form)):
            idiom_of.setdefault(name, entry.idiom_id)
    idioms = {}
    for part in PARTS:
        idioms[part] = [idiom_of[name] for name in listed[part] if name in idiom_of]
        if not idioms[part]:
            raise InputError(f'{path}: "{part}" names no translated entry of this dataset. {SHAPE}')
    return split_by_idiom(entries, idioms)
