"""What people decide. A decision is one command or click, and its file has a line for each correction.

A new kind is a subclass of `Correction` with a name of its own. It is then stored, listed and undone like the
others. If it can lose what it is about, it also needs a case in `safeguard.orphans`.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from idiomkit.dataset.records import Entry, EntryId, Region, TextField
from idiomkit.dataset.storage.table import Record, Table, TableOfKinds
from idiomkit.languages.targets import DEFAULT_TARGET

SINGLE_FIELDS: tuple[TextField, ...] = ("headword", "reading", "frequency", "literal", "note", "citation")


class Summary(NamedTuple):
    """A correction of any kind, as lists show it."""

    idiom: str
    source: str
    field: str
    found: tuple[str, ...]
    text: tuple[str, ...]
    target: str = DEFAULT_TARGET


@dataclass(frozen=True, kw_only=True)
class Correction(Record):
    """One part of a decision. `str` gives it as a sentence."""

    kind: ClassVar[str]

    decision: str = ""  # the id that all corrections of one command or click share
    part: int = 0  # its place in the decision, from 1
    order: int = 0
    date: str = ""
    author: str = ""
    reason: str = ""
    doubt: str = ""  # the id of the doubt that it settles
    overrules: tuple[str, ...] = ()  # the earlier decisions on its subjects that its maker could see
    upgraded: bool = False  # an upgrade wrote its file, and may write it again on another branch

    @property
    def name(self) -> str:
        return f"{self.decision}.{self.part}"

    @property
    def summary(self) -> Summary:
        raise NotImplementedError

    @property
    def idioms(self) -> set[str]:
        """The stored ids of the idioms that it bears on, which have to be read together."""
        return {self.summary.idiom}

    @property
    def subjects(self) -> set[Hashable]:
        """What it decides. Two corrections that share a subject must know of each other, or agree."""
        return set()


def _quoted(texts: tuple[str, ...]) -> str:
    return " + ".join(f'"{text}"' for text in texts if text)


@dataclass(frozen=True)
class Edit(Correction):
    """In an entry or a result, the texts with these `ids` become `text`.

    One for one is an edit, one for two a split, two for one a join, none for one an addition, and one for
    none a rejection (of the whole entry, for a headword). Equal sides approve a text and change nothing.
    """

    kind = "edit"

    entry: EntryId
    field: TextField
    found: tuple[str, ...]  # what the texts read, which is checked
    text: tuple[str, ...]
    ids: tuple[str, ...] = ()  # of `found`
    new_ids: tuple[str, ...] = ()  # of `text`
    target: str = DEFAULT_TARGET
    unread: bool = False  # made by a replacement in every text, so that the rest of it may still be doubted
    regions: tuple[Region, ...] = ()  # more print that the entry takes in
    sheet: str = ""  # for a part of `import --update`, the id of the sheet that was edited

    def __post_init__(self) -> None:
        if (len(self.ids), len(self.new_ids)) != (len(self.found), len(self.text)):
            raise ValueError('there is one of "ids" for each of "found", and of "new_ids" for each of "text"')
        if self.field == "headword" and (len(self.found) != 1 or len(self.text) > 1):
            raise ValueError('a headword has one text in "found" and at most one in "text"')

    @property
    def removes_entry(self) -> bool:
        return self.field == "headword" and not self.text

    @property
    def summary(self) -> Summary:
        return Summary(self.entry.idiom, self.entry.source, self.field, self.found, self.text, self.target)

    @property
    def subjects(self) -> set[Hashable]:
        if self.field in SINGLE_FIELDS:
            return {(self.entry, self.target, self.field)}
        return {*self.ids, *self.new_ids}

    def __str__(self) -> str:
        if self.removes_entry:
            return f"removed {self.found[0]} from {self.entry.source}"
        where = f"{self.entry.idiom.partition(':')[2]} in {self.entry.source}"
        found, text = _quoted(self.found), _quoted(self.text)
        if found == text:
            return f"{where}: kept {found}"
        if found and text:
            return f"{where}: {found} → {text}"
        return f"{where}: added {text}" if text else f"{where}: deleted {found}"


@dataclass(frozen=True)
class Respelling(Edit):
    """A new headword, and with it the idiom that the entry belongs to from now on."""

    kind = "respelling"

    into: str = ""  # that idiom's id
    whole: bool = False  # all entries of the old idiom were respelt together
    joins: bool = False  # `into` was there before, and keeps its gold
    alias: str = ""  # where an idiom keeps its id, the id under which its new spelling is stored

    @property
    def idioms(self) -> set[str]:
        return {self.entry.idiom, self.into, self.alias or self.into}

    def __str__(self) -> str:
        return super().__str__() + (", which was an idiom already and keeps its gold" if self.joins else "")


@dataclass(frozen=True)
class NewEntry(Correction):
    kind = "entry"

    added: Entry
    after: EntryId | None = None  # the entry that it follows; None for the start of its page or source
    sheet: str = ""  # as in `Edit`

    @property
    def summary(self) -> Summary:
        entry = self.added
        return Summary(entry.idiom, entry.source, self.kind, (), (entry.form,), entry.target)

    @property
    def idioms(self) -> set[str]:
        return {self.added.idiom, (self.after or self.added).idiom}

    @property
    def subjects(self) -> set[Hashable]:
        return {self.added}

    def __str__(self) -> str:
        return f"added the entry {self.added.form} to {self.added.source}"


@dataclass(frozen=True)
class Join(Correction):
    """An entry is only the end of `host`, which has its texts, however they come to read."""

    kind = "join"

    entry: EntryId
    host: EntryId
    form: str
    host_form: str

    @property
    def summary(self) -> Summary:
        return Summary(self.entry.idiom, self.entry.source, self.kind, (self.form,), (self.host_form,))

    @property
    def idioms(self) -> set[str]:
        return {self.entry.idiom, self.host.idiom}

    @property
    def subjects(self) -> set[Hashable]:
        return {(self.entry, DEFAULT_TARGET, "headword")}

    def __str__(self) -> str:
        return f"joined {self.form} to {self.host_form} in {self.entry.source}"


@dataclass(frozen=True)
class Merge(Correction):
    kind = "merge"

    idiom: str
    form: str
    into: str

    @property
    def summary(self) -> Summary:
        return Summary(self.idiom, "", "idiom", (self.form,), (self.into,))

    @property
    def idioms(self) -> set[str]:
        return {self.idiom, self.into}

    @property
    def subjects(self) -> set[Hashable]:
        return {(self.idiom, self.into)}

    def __str__(self) -> str:
        return f"merged {self.form} into {self.into.partition(':')[2]}"


@dataclass(frozen=True)
class Dismissal(Correction):
    """Settles a doubt that is about no text of an entry."""

    kind = "dismissal"

    idiom: str
    source: str
    text: str
    page: str = ""  # the key of the scanned page, which outlasts the name in the doubt's id

    @property
    def summary(self) -> Summary:
        return Summary(self.idiom, self.source, "other", (self.text,), (self.text,))

    def __str__(self) -> str:
        where = f"{self.idiom.partition(':')[2]} in {self.source}" if self.idiom else self.source
        return f'{where}: kept "{self.text}"'


@dataclass(frozen=True)
class PageCheck(Correction):
    """A scanned page has the entries that it has now, and no others."""

    kind = "page"

    source: str
    page: str  # its key
    place: str  # its name at the time
    covers: tuple[str, ...] = ()  # its idioms, whose doubts there it settles

    @property
    def summary(self) -> Summary:
        return Summary("", self.source, self.kind, (self.place,), (self.place,))

    @property
    def subjects(self) -> set[Hashable]:
        return {(self.source, self.page)}

    def __str__(self) -> str:
        return f"checked {self.place} of {self.source}"


@dataclass(frozen=True)
class Rereading(Correction):
    """Pages have other entries than they had. `REPLACED` keeps the old ones."""

    kind = "rereading"

    source: str
    pages: tuple[str, ...]  # their keys

    @property
    def summary(self) -> Summary:
        return Summary("", self.source, self.kind, (), ())

    @property
    def subjects(self) -> set[Hashable]:
        return {(self.source, page) for page in self.pages}

    def __str__(self) -> str:
        return f"read {len(self.pages):,} of the pages of {self.source} again"


@dataclass(frozen=True)
class SourceRemoval(Correction):
    kind = "source"

    source: str
    ends: tuple[str, ...] = ()  # the names of the corrections that went with it

    @property
    def summary(self) -> Summary:
        return Summary("", self.source, self.kind, (self.source,), ())

    def __str__(self) -> str:
        return f"removed the source {self.source}"


@dataclass(frozen=True)
class Withdrawal(Correction):
    """Nothing uses this snapshot. `collect` holds back one that seems to be junk, until a person decides."""

    kind = "snapshot"

    engine: str
    snapshot: str  # its name
    held: bool = False

    @property
    def snapshot_id(self) -> str:
        return f"{self.engine}/{self.snapshot}"

    @property
    def summary(self) -> Summary:
        return Summary("", self.engine, self.kind, (self.snapshot,), ())

    @property
    def subjects(self) -> set[Hashable]:
        return {self.snapshot_id}

    def __str__(self) -> str:
        return f"{'held back' if self.held else 'withdrew'} the snapshot {self.snapshot_id}"


@dataclass(frozen=True, slots=True)
class Undone(Record):
    """A correction that was taken back, though its line stays."""

    decision: str
    part: int


DECISIONS = TableOfKinds(
    Correction, "decisions/{decision}.jsonl", order=("order", "date", "decision"), named_after="decision"
)
UNDONE = Table(Undone, "undone/{decision}+{part}.jsonl")
