"""What an import reports."""

from dataclasses import dataclass, field

from idiomkit.curation.corrections.drafts import Change


@dataclass
class ImportSummary:
    """What an import did, or with a dry run would do. A pair is a place in the file and a text."""

    added: list[tuple[str, str]] = field(default_factory=list)
    merged: list[tuple[str, str]] = field(default_factory=list)  # or, in an update, changed
    unchanged: int = 0
    refused: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: int = 0  # rows of idioms that the dataset lacks, when only existing ones are wanted
    outdated: int = 0  # entries that the file has edited or dropped, which only an update would change
    # Of an update: the idioms whose entries it removed, the texts that it changed, and its id for `undo`
    removed: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    decision: str = ""
