"""The records of the dataset text, and the tables (sets of JSON Lines files) that hold them.

A field that has its default value is not written. Dates are ISO 8601. `evidence` is a SHA-256.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from pydantic import JsonValue

from idiomkit.dataset.names import digest
from idiomkit.dataset.storage.table import Record, Table
from idiomkit.languages.targets import DEFAULT_TARGET

PETCI_ENGINES = ("google", "deepl")  # the columns of its files; they are listed before any other engine
CONTRIBUTED = "contributed"  # the source that `add` writes to; it needs no line in SOURCES
# No engine may have these names: two stand for sources, and the others for roles in the statistics.
RESERVED_NAMES = (CONTRIBUTED, "llm", "dictionary", "gold", "human", "machine")

Field = Literal["headword", "translation", "other"]
# What else an entry has. A detail's name is that of one of its texts: an entry's `tags` are each a "tag".
Detail = Literal[
    "reading", "frequency", "literal", "note", "citation", "example", "spelling", "tag", "see_also"
]
TextField = Literal["headword", "translation"] | Detail

API_METHOD, LLM_METHOD = "API", "LLM "  # of a result; the second is followed by the model


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def days_ago(days: int) -> str:
    return (datetime.fromisoformat(today()) - timedelta(days)).date().isoformat()


class EntryId(NamedTuple):
    """Names an entry in all its targets, or an engine's answers for an idiom. No correction changes it."""

    idiom: str  # the id that it was stored under
    source: str  # a dictionary or an engine
    key: int | str  # the source's own id, or "" where it has none


class Region(NamedTuple):
    """A box on a scanned page, in the pixels of its `width` and `height`."""

    page: str  # its key
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True, slots=True)
class Source(Record):
    """A dictionary or a list. Sources rank by `order`, then by date and name."""

    name: str
    date: str
    method: str
    title: str = ""
    licence: str = ""
    order: int = 0
    settings: dict[str, JsonValue] = field(default_factory=dict)  # how it was read, such as a layout
    citation: str = ""  # how its makers ask to be cited

    @property
    def credit(self) -> str:
        name = self.title or self.name
        return f"{name} ({self.licence})" if self.licence else name


@dataclass(frozen=True, slots=True)
class Example(Record):
    text: str
    translation: str = ""


@dataclass(frozen=True, slots=True)
class Entry(Record):
    """One idiom's place in one source, as read. The order of the lines is the source's own.

    A source that translates into several languages has an entry for each, with the same `key`.
    """

    idiom: str
    source: str
    form: str
    translations: tuple[str, ...] = ()
    key: int | str | None = None  # the source's own id
    reading: str = ""  # pinyin, kana or hanja
    frequency: int | None = None
    places: tuple[str, ...] = ()  # where it was read, such as "list.csv row 3" or "book.pdf page 12"
    date: str = ""  # when, if not the source's date
    evidence: str = ""
    confidence: float | None = None
    raw: str = ""  # the recognised text before parsing and repairs
    repairs: tuple[str, ...] = ()  # each as "rule: before -> after"
    target: str = DEFAULT_TARGET
    spellings: tuple[str, ...] = ()  # other ways to write the headword
    literal: str = ""  # a word-for-word gloss, which is no translation
    examples: tuple[Example, ...] = ()
    note: str = ""
    citation: str = ""  # where the idiom comes from
    tags: tuple[str, ...] = ()
    see_also: tuple[str, ...] = ()  # the idioms that the source refers to
    regions: tuple[Region, ...] = ()  # where it is printed

    @property
    def page(self) -> str:
        """The key of the scanned page that it starts on, if any."""
        return str(self.key).rpartition("/")[0]

    @property
    def id(self) -> EntryId:
        return EntryId(self.idiom, self.source, "" if self.key is None else self.key)

    def joined(self, later: "Entry") -> "Entry":
        """This entry with what `later` adds: more in its lists, values for its gaps, a new frequency."""
        added: dict[str, Any] = {}
        for name in self.__slots__:
            own, other = getattr(self, name), getattr(later, name)
            if other and isinstance(own, tuple):
                known = set(own)
                added[name] = own + tuple(each for each in other if each not in known)
            elif other is not None and (own in ("", None) or name == "frequency"):
                added[name] = other
        return replace(self, **added)


@dataclass(frozen=True, slots=True)
class SourcePage(Record):
    """A page of a scanned source. The order of the lines is the book's."""

    source: str
    key: str  # its id, which outlasts any file and name
    place: str
    state: Literal["unread", "refused", "read"] = "unread"
    reason: str = ""  # why it failed or was refused
    picture: str = ""  # evidence, which may be smaller than `width` by `height`
    text: str = ""  # evidence: the boxes of text that were recognised
    width: int = 0
    height: int = 0
    scan: str = ""  # the digest of the file that it was last read from and its number there, unless `key` is


@dataclass(frozen=True, slots=True)
class Sheet(Record):
    """Where a file that was imported lay, and how it was read. The newest record of an `id` counts."""

    source: str
    id: str
    order: int
    paths: tuple[str, ...]  # digests of the person's name with its path: in full, and from the dataset
    options: dict[str, JsonValue] = field(default_factory=dict)
    copy: str = ""  # evidence: the whole file, if only a part of a general dictionary was taken
    name: str = ""  # of that file


@dataclass(frozen=True, slots=True)
class TypedEntry(Record):
    """An entry as a person says that it should be read."""

    form: str
    translations: tuple[str, ...]
    reading: str = ""
    literal: str = ""
    note: str = ""
    citation: str = ""
    see_also: tuple[str, ...] = ()

    @classmethod
    def of(cls, entry: Entry) -> "TypedEntry":
        return cls(*(getattr(entry, each.name) for each in fields(cls)))


@dataclass(frozen=True, slots=True)
class Lesson(Record):
    """A page of a scanned source with entries that a person typed for it, from which the rest is read."""

    source: str
    page: str  # its key
    place: str
    entries: tuple[TypedEntry, ...]
    boxes: dict[str, JsonValue]  # the text that was recognised on it


@dataclass(frozen=True, slots=True)
class Snapshot(Record):
    """One pass of one engine over the dataset. Newer means a later date, then a higher `order`."""

    engine: str
    name: str
    date: str
    method: str
    refresh: bool = False  # asks for every idiom again, not only for those without a result
    finished: bool = False
    sentences: bool = False  # its results are of sentences, in SENTENCE_RESULTS
    idioms: tuple[str, ...] = ()  # the selection that it is for; none means every idiom
    target: str = DEFAULT_TARGET
    order: int = 0
    source: str = ""  # the source that it was imported with, if any

    @property
    def id(self) -> str:
        return f"{self.engine}/{self.name}"


@dataclass(frozen=True, slots=True)
class Result(Record):
    """What an engine answered to `query`: its main translation, then any alternatives."""

    idiom: str
    engine: str
    snapshot: str
    query: str
    translations: tuple[str, ...]
    method: str
    date: str
    host: str = ""
    evidence: str = ""
    entry: int | str | None = None  # an imported file may hold a result for each of an idiom's entries
    target: str = DEFAULT_TARGET
    visible: bool | None = None  # for a site: whether the browser's window was shown
    model: str = ""  # where a site or an API has several and says which answered

    @property
    def model_name(self) -> str:
        """That of a language model too."""
        return self.method.removeprefix(LLM_METHOD) if self.method.startswith(LLM_METHOD) else self.model

    @property
    def could_have_alternatives(self) -> bool:
        """False for a route that gives only one translation."""
        return not (self.method == API_METHOD or self.method.startswith(LLM_METHOD))

    @property
    def id(self) -> EntryId:
        """The same in every snapshot, so that a text which the engine gives again keeps its corrections."""
        return EntryId(self.idiom, self.engine, "" if self.entry is None else self.entry)


EntryOrResult = Entry | Result  # the two kinds of record that have translations


@dataclass(frozen=True, slots=True)
class Doubt(Record):
    """Something that a person should look at.

    `source` is a source or an engine, and `text` is the whole headword or translation as stored. A doubt
    about anything else (a stray line, a failed page, a model's reply) has the field "other".
    """

    idiom: str  # empty when it belongs to no idiom
    source: str
    field: Field
    text: str
    reason: str
    score: float  # roughly the chance that the text is wrong, from 0 to 1
    suggestion: str | None = None
    evidence: str = ""
    place: str = ""
    entry: int | str | None = None  # as in `EntryId`; None for whichever entry of the source has the text
    target: str = DEFAULT_TARGET
    kind: str = ""  # a word or two for what raised it, such as "spelling"
    # Where the doubtful words are in the evidence: left, top, right and bottom, as shares of its size
    boxes: tuple[tuple[float, float, float, float], ...] = ()
    variant: str = ""  # the id of an idiom that this one may be merged into
    regions: tuple[Region, ...] = ()  # where stray lines are printed; an empty one stands for its page
    by: str = ""  # the contributor whose suggestion it is
    proposal: Entry | None = None  # what they would add

    @property
    def page(self) -> str:
        """The key of the scanned page that it is about, if it names one."""
        return self.regions[0].page if self.regions else str(self.entry).rpartition("/")[0]

    @property
    def id(self) -> str:
        place = "" if self.idiom else self.place
        parts: tuple[str, ...] = (self.idiom, self.source, self.field, self.text, place)
        if self.entry is not None or self.target != DEFAULT_TARGET:
            parts += (str(self.entry), self.target)
        if self.by:
            parts += (self.by, str(self.suggestion))
        return digest("\0".join(parts), 16)


@dataclass(frozen=True, slots=True)
class Contributor(Record):
    """Someone's consent to the publishing of a sheet that they filled in, or of their suggestions."""

    name: str  # empty for someone who would rather not be named
    licence: str
    date: str
    source: str = ""  # that the sheet went into
    doubts: tuple[str, ...] = ()  # the ids of the suggestions


@dataclass(frozen=True, slots=True)
class EarlierReading(Record):
    """A scanned page as it was until it was read again."""

    page: SourcePage
    entries: tuple[Entry, ...]
    doubts: tuple[Doubt, ...]
    settings: dict[str, JsonValue]  # those of its source that the new reading changed
    lessons: tuple[Lesson, ...] | None = None  # its source's, if they changed; the first page has them


@dataclass(frozen=True, slots=True)
class Edition(Record):
    """A release that was written."""

    version: str
    date: str
    order: int
    checksums: dict[str, str] = field(default_factory=dict)  # by file
    decisions: tuple[str, ...] = ()  # those that it includes
    shares: tuple[int, ...] = ()  # of its train, dev and test splits, in percent


@dataclass(frozen=True, slots=True)
class Released(Record):
    """An idiom at the time of a release: enough to tell what has changed since, without its texts."""

    idiom: str
    form: str
    digests: dict[str, str]  # of its translations, by source
    split: str = ""
    # By source, a digest of each text that went out. An idiom that was withheld has none.
    published: dict[str, tuple[str, ...]] = field(default_factory=dict)
    merged: tuple[str, ...] = ()  # the ids of the idioms that were part of it


def _by_rank(sources: Iterable[Source]) -> list[Source]:
    """Two branches' sources of one name are one, which has the credits that either was given."""
    ranked: dict[str, Source] = {}
    for source in sorted(sources, key=attrgetter("order", "date", "name")):
        first = ranked.get(source.name, source)
        gaps = [name for name in ("title", "licence", "citation") if not getattr(first, name)]
        ranked[source.name] = replace(first, **{name: getattr(source, name) for name in gaps})
    return list(ranked.values())


def _by_age(snapshots: Iterable[Snapshot]) -> list[Snapshot]:
    """Oldest first. Two branches' passes of one name are one snapshot, which is unfinished if either is."""
    unfinished_last = sorted(snapshots, key=lambda each: (not each.finished, not each.idioms))
    standing = {each.id: each for each in unfinished_last}
    return sorted(standing.values(), key=attrgetter("date", "order", "id"))


def _joined(additions: Iterable[Entry]) -> Iterable[Entry]:
    """Each `add` and each `import` has a file of its own, and what they say of one entry makes one."""
    entries: dict[tuple[object, ...], Entry] = {}
    for entry in additions:
        key = entry.source, entry.idiom, entry.key, entry.target
        entries[key] = entries[key].joined(entry) if key in entries else entry
    return entries.values()


def _listed_once(pages: Iterable[SourcePage]) -> Iterable[SourcePage]:
    """The file that `ocr` keeps comes first, and outranks any part."""
    listed: dict[tuple[str, str], SourcePage] = {}
    for page in pages:
        listed.setdefault((page.source, page.key), page)
    return listed.values()


SOURCES = Table(Source, "sources/{name}+{part}.jsonl", join=_by_rank, named_after="name")
SHEETS = Table(Sheet, "sheets/{source}+{part}.jsonl", named_after="source")
ENTRIES = Table(Entry, "{language}/entries/{source}+{part}.jsonl", join=_joined, named_after="source")
ADDED = Table(Entry, "{language}/contributed/{name}.jsonl", join=_joined)
SNAPSHOTS = Table(Snapshot, "snapshots/{engine}/{name}+{part}.jsonl", join=_by_age, named_after="name")
RESULTS = Table(Result, "{language}/machine/{engine}/{snapshot}+{part}.jsonl", named_after="snapshot")
SENTENCE_RESULTS = Table(
    Result, "{language}/machine-sentences/{engine}/{snapshot}+{part}.jsonl", named_after="snapshot"
)
LESSONS = Table(Lesson, "{language}/lessons/{source}.jsonl")
PAGES = Table(SourcePage, "{language}/pages/{source}+{part}.jsonl", join=_listed_once)
REPLACED = Table(EarlierReading, "{language}/replaced/{source}/{decision}.jsonl")
CHECKED = Table(Lesson, "{language}/checked/{source}/{decision}.jsonl")  # their entries are the dataset's
DOUBTS = Table(Doubt, "{language}/doubts/{source}+{part}.jsonl")
CONTRIBUTORS = Table(Contributor, "contributors/{part}.jsonl")
EDITIONS = Table(Edition, "releases/{version}/release.jsonl", order=("order", "date"))
RELEASED = Table(Released, "releases/{version}/idioms.jsonl")
