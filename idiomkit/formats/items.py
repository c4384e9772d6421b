"""What importers read from a file, and what an import reports."""

from dataclasses import dataclass, field

from idiomkit.dataset.records import Source


@dataclass(slots=True)
class Item:
    """One row or record of a file."""

    place: str
    form: str
    translations: tuple[str, ...] = ()
    machine: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by engine
    key: int | str | None = None
    reading: str = ""
    frequency: int | None = None
    language: str | None = None  # None for the import's own
    source: str | None = None
    verbatim: bool = False  # from a format of ours or PETCI's, so its headword is kept exactly


@dataclass
class Reading:
    items: list[Item] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # place, reason
    notes: list[str] = field(default_factory=list)
    source: Source | None = None  # where the file is a known publication


@dataclass
class ImportSummary:
    """What an import did, or with a dry run would do. Each list holds a place in the file and a text."""

    added: list[tuple[str, str]] = field(default_factory=list)
    merged: list[tuple[str, str]] = field(default_factory=list)
    unchanged: int = 0
    refused: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
