"""What importers read from a file."""

from dataclasses import dataclass, field
from itertools import chain

from idiomkit.dataset.records import Contributor, Example, Source
from idiomkit.languages.targets import DEFAULT_TARGET


@dataclass(slots=True)
class Item:
    """What one row or record of a file says in one target language. The details are those of an `Entry`."""

    place: str
    form: str
    translations: tuple[str, ...] = ()
    machine: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by engine
    key: int | str | None = None
    reading: str = ""
    frequency: int | None = None
    language: str = "zh"
    source: str | None = None  # None for the import's own
    verbatim: bool = False  # from a format of ours or PETCI's, so its texts are kept exactly
    target: str = DEFAULT_TARGET
    spellings: tuple[str, ...] = ()
    literal: str = ""
    examples: tuple[Example, ...] = ()
    note: str = ""
    citation: str = ""
    tags: tuple[str, ...] = ()
    see_also: tuple[str, ...] = ()
    exported: bool = False  # from the table that `export` writes, which also remembers the rest
    date: str = ""
    snapshot: str = ""
    idiom_id: str = ""
    gives_gold: bool = False

    def details(self) -> list[str]:
        """Its texts beside the headword and the translations."""
        examples = (text for each in self.examples for text in (each.text, each.translation))
        lists = (*self.spellings, *self.tags, *self.see_also, *examples)
        return [self.reading, self.literal, self.note, self.citation, *lists]

    def all_translations(self) -> list[str]:
        return list(chain(self.translations, *self.machine.values()))


@dataclass
class Listing:
    """What a reader makes of a file. A refusal or a warning is a place in the file and a text."""

    items: list[Item] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    format: str = ""
    source: Source | None = None  # where the file is a known publication
    contributors: list[Contributor] = field(default_factory=list)  # who filled in a sheet of `wanted`
    is_excerpt: bool = False  # of a general dictionary, which has more for idioms that the dataset may gain
    skipped: set[str] = field(default_factory=set)  # the places of other idioms than the existing ones

    def extend(self, other: "Listing") -> None:
        self.items += other.items
        self.refused += other.refused
        self.warnings += other.warnings
        self.notes += other.notes
        self.contributors += other.contributors
