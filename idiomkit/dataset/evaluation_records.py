"""The records that `evaluate` adds to the dataset text."""

from dataclasses import dataclass
from typing import Literal

from idiomkit.dataset.storage.table import Record, Table
from idiomkit.languages.targets import DEFAULT_TARGET

Label = Literal["good", "literal", "pinyin", "omitted", "wrong"]


@dataclass(frozen=True, slots=True)
class Output(Record):
    """What a user's own system made of one sentence of a test set."""

    system: str
    sentence: str
    translation: str
    target: str = DEFAULT_TARGET


@dataclass(frozen=True, slots=True)
class Drawn(Record):
    """One row of a sheet for people to label. Systems that gave the same text share it."""

    id: str
    form: str  # of the idiom
    translation: str
    sentence: str = ""  # none for a bare idiom
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Labelled(Record):
    """A person's label for a row that was drawn."""

    id: str
    labeller: str
    label: Label


OUTPUTS = Table(Output, "test-sets/{name}/{target}/{system}.jsonl")
DRAWN = Table(Drawn, "labels/samples/{name}.jsonl")
LABELLED = Table(Labelled, "labels/by/{labeller}.jsonl")
