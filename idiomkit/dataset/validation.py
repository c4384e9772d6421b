"""`check`: every fault in the dataset text, with its file and line."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from idiomkit._plural import counted
from idiomkit.dataset import corpus_records, decision_records, evaluation_records, llm_records, records
from idiomkit.dataset.catalogue import Catalogue, Idiom
from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decision_records import DECISIONS, Correction, Edit, Undone
from idiomkit.dataset.decisions import standing
from idiomkit.dataset.llm_records import stands_apart
from idiomkit.dataset.loading import gather_idioms
from idiomkit.dataset.names import file_stem, language_of
from idiomkit.dataset.ranking import with_added
from idiomkit.dataset.records import (
    ADDED,
    CONTRIBUTED,
    ENTRIES,
    Entry,
    Released,
    Result,
    Snapshot,
    Source,
    SourcePage,
)
from idiomkit.dataset.safeguard import orphans
from idiomkit.dataset.storage.commit import MARKED_FILE, is_half_written
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.dataset.storage.table import MISNAMED, BrokenLineError, Record, Table
from idiomkit.languages import LANGUAGES, source_language
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.script import has_cjk
from idiomkit.languages.translations import translation_warning

TABLES = [  # of the dataset text, in the order of their modules
    table
    for module in (records, decision_records, corpus_records, evaluation_records, llm_records)
    for table in vars(module).values()
    if isinstance(table, Table) and table is not corpus_records.LOCAL_USAGES
]
_SYSTEM_FILES = {"desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r"}
_HIDDEN = (".", "~$", "@eaDir")  # how the names of hidden files, Office's locks and Synology's folders start


class DatasetFault(NamedTuple):
    """`path` is relative to the dataset folder. A warning does not fail `check`."""

    path: str
    line: int
    message: str
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {'warning: ' if self.warning else ''}{self.message}"


class _Place(NamedTuple):
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class _Checker:
    """Sees the tables in the order of `TABLES`, where a record comes before those that refer to it."""

    def __init__(self) -> None:
        self.first_line: dict[tuple[object, ...], _Place] = {}
        self.sources = {CONTRIBUTED}
        self.snapshots: set[str] = set()
        self.entries: dict[Entry, _Place] = {}  # as read
        self.ranks: dict[str, tuple[int, _Place]] = {}  # each source's order
        self.mentions: dict[str, list[tuple[int, str]]] = {}  # each file's lines, with the idiom of each
        self.decided: dict[Correction, _Place] = {}
        self.undone: list[Undone] = []
        self.results: list[Result] = []
        self.pages: set[tuple[str, str]] = set()

    def file(self, dataset: Dataset, table: Table, path: Path) -> Iterator[DatasetFault]:
        name = path.relative_to(dataset.folder).as_posix()
        for count, (line, record) in enumerate(table.scan(dataset.stored(path))):
            if isinstance(record, str):
                yield DatasetFault(name, line, record)
            elif count == 0 and table.is_misnamed(path, record):
                yield DatasetFault(name, 1, f"this file {MISNAMED}")
                return
            else:
                texts = self.faults(record, table, path, _Place(name, line))
                yield from (DatasetFault(name, line, text) for text in texts)

    def repeats(self, place: _Place, *key: object) -> Iterator[str]:
        if (first := self.first_line.setdefault(key, place)) != place:
            yield f"repeats {first}; keep one of the two"

    def entry(self, entry: Entry, table: Table, path: Path, place: _Place) -> Iterator[str]:
        language = language_of(entry.idiom)
        if language not in LANGUAGES or not entry.idiom[3:]:
            yield f'the id "{entry.idiom}" is not like "zh:画蛇添足"'
        elif path.parts[-3] != language or table.is_misnamed(path, entry):
            yield f"belongs in {ENTRIES.path(Path('data'), language=language, source=entry.source)}"
        if entry.source not in self.sources:
            yield f'the source "{entry.source}" is not in data/sources/'
        if not has_cjk(entry.form):
            yield f'the idiom "{entry.form}" is not Chinese, Japanese or Korean'
        elif language in LANGUAGES:
            self.entries[entry] = place
        if table is ADDED and not all(text.strip() for text in entry.translations):
            yield "a translation is empty"
        yield from self.repeats(place, "entry", path, entry.source, entry.idiom, entry.key, entry.target)

    def result(self, result: Result, path: Path, place: _Place) -> Iterator[str]:
        self.results.append(result)
        snapshot = f"{result.engine}/{result.snapshot}"
        its_file = file_stem(result.engine), file_stem(result.snapshot)
        if snapshot not in self.snapshots:
            yield f'the snapshot "{snapshot}" is not in data/snapshots/'
        elif (path.parent.name, path.stem.partition("+")[0]) != its_file:
            yield f"belongs in the file of the snapshot {snapshot}"
        if not result.translations:
            yield "the result has no translation"
        yield from self.repeats(place, place.path, result.idiom, result.query, result.entry)

    def faults(self, record: Record, table: Table, path: Path, place: _Place) -> Iterator[str]:
        idiom = getattr(record, "idiom", "")
        if idiom and not isinstance(record, Entry | Correction | Released) and not stands_apart(idiom):
            self.mentions.setdefault(place.path, []).append((place.line, idiom))
        match record:
            case Source():
                self.sources.add(record.name)
                self.ranks[record.name] = record.order, place
                yield from self.repeats(place, "source", path, record.name)
            case Snapshot():
                self.snapshots.add(record.id)
                yield from self.repeats(place, "snapshot", path, record.id)
            case Entry():
                yield from self.entry(record, table, path, place)
            case Result():
                yield from self.result(record, path, place)
            case Correction():
                self.decided[record] = place
            case Undone():
                self.undone.append(record)
            case SourcePage():
                self.pages.add((record.source, record.key))

    def of_the_whole(self, gold: str) -> Iterator[DatasetFault]:
        """The faults that show once every line has been seen."""
        corrections = Corrections(standing(DECISIONS.arrange(self.decided), self.undone))
        additions = corrections.additions_to(self.sources)
        places = {(entry.id, entry.target): place for entry, place in reversed(self.entries.items())}
        places |= {(each.added.id, each.added.target): self.decided[each] for each in additions}
        read = list(ENTRIES.arrange(self.entries))
        self.entries = {entry: places[entry.id, entry.target] for entry in with_added(read, additions)}
        catalogue = gather_idioms(list(self.entries), corrections)
        yield from self.decisions(corrections, read)
        yield from self.ties(catalogue, gold)
        yield from self.headwords(catalogue)
        yield from self.unused_lines(corrections)

    def decisions(self, corrections: Corrections, read: list[Entry]) -> Iterator[DatasetFault]:
        rivals: set[Correction] = set()
        for earlier, later in dict.fromkeys(corrections.contradictions()):
            rivals.update([earlier, later])
            idiom, found = later.summary.idiom, " / ".join(later.summary.found)
            subject = f'"{found}" of {idiom}' if idiom else earlier.summary.found[0]
            yield DatasetFault(
                *self.decided[later],
                f"contradicts {self.decided[earlier]}: {subject} was decided in two ways. Take one back: "
                f"idiomkit undo {earlier.decision}, or idiomkit undo {later.decision}",
            )
        for each in orphans(corrections.all, read, self.results, self.sources, self.pages):
            is_approval = isinstance(each, Edit) and each.found == each.text  # whose text is no loss
            if each not in rivals and not is_approval:
                message = f"this decision has lost what it was about ({each}). Make it anew if it is wanted, "
                yield DatasetFault(*self.decided[each], f"{message}and run: idiomkit undo {each.name}")

    def ties(self, catalogue: Catalogue, gold: str) -> Iterator[DatasetFault]:
        """Two branches that each add a source give both the same rank."""
        tied: Counter[tuple[str, ...]] = Counter()
        for idiom in catalogue.idioms.values():
            names = {entry.source for entry in idiom.entries if entry.translations} & self.ranks.keys()
            best = min((self.ranks[name][0] for name in names), default=0)
            leading = sorted(name for name in names if self.ranks[name][0] == best)
            if len(leading) > 1 and gold not in names:
                tied[tuple(leading)] += 1
        for sources, count in tied.items():
            message = (
                f"{' and '.join(sources)} tie for the lead, so only their dates and names decide the gold of "
                f"{counted(count, 'idiom')}. Choose one with: idiomkit sources NAME --before OTHER"
            )
            yield DatasetFault(*self.ranks[sources[-1]][1], message, warning=True)

    def headwords(self, catalogue: Catalogue) -> Iterator[DatasetFault]:
        spelt: dict[tuple[str, str], Idiom] = {}
        for read, place in self.entries.items():
            if (entry := catalogue.corrections.apply(read)) is None:
                continue
            idiom, messages = catalogue.idiom_of(entry), [*_entry_warnings(entry)]
            for key in source_language(idiom.language).keys(entry.form):
                if (other := spelt.setdefault((idiom.language, key), idiom)) is not idiom:
                    names = (idiom.id, other.id) if idiom.form == other.form else (entry.form, other.form)
                    command = f"idiomkit merge {' '.join(names)}"
                    messages.append(f"{entry.form} is {other.form} in another spelling; try: {command}")
            yield from (DatasetFault(*place, message, warning=True) for message in dict.fromkeys(messages))

    def unused_lines(self, corrections: Corrections) -> Iterator[DatasetFault]:
        known = {entry.idiom for entry in self.entries}.union(*(each.idioms for each in corrections.all))
        for path, mentions in self.mentions.items():
            if not (unused := [(line, idiom) for line, idiom in mentions if idiom not in known]):
                continue
            line, idiom = unused[0]
            message = f"no entry has the idiom {idiom}, so this line is not used"
            if len(unused) > 1:
                message += f", nor are {counted(len(unused) - 1, 'other')} like it"
            yield DatasetFault(path, line, message, warning=True)


def _is_clutter(path: Path) -> bool:
    """True for what file managers, editors and sync clients leave in any folder. `path` is within data/."""
    return path.name.casefold() in _SYSTEM_FILES or any(part.startswith(_HIDDEN) for part in path.parts)


def _entry_warnings(entry: Entry) -> Iterator[str]:
    if fault := headword_fault(entry.form, language_of(entry.idiom)):
        yield f"{fault}; mend it with `idiomkit correct`"
    for text in entry.translations:
        if text.strip() and (warning := translation_warning(text, entry.target)):
            yield f"{entry.form}: {warning}; mend it with `idiomkit correct`"


def check(dataset: Dataset) -> list[DatasetFault]:
    """Validate the dataset text. It needs neither the journal nor the evidence."""
    try:
        files = {path: table for table in TABLES for path in dataset.files(table)}
    except BrokenLineError as error:  # which keeps the text from being upgraded
        path, line, message = error.args
        return [DatasetFault(path.relative_to(dataset.folder).as_posix(), line, message)]
    checker = _Checker()
    faults = [fault for path, table in files.items() for fault in checker.file(dataset, table, path)]
    faults += checker.of_the_whole(dataset.settings.gold)
    others = (path for path in dataset.data.rglob("*") if path.is_file() and path not in files)
    unread = [path for path in others if dataset.stored(path) == path]
    if is_half_written(dataset.folder):
        message = (
            "a command was killed while it wrote, and git has brought back a part of its changes. Put the "
            "dataset back as it was committed (git restore . and git clean -d data), and run it again"
        )
        faults.append(DatasetFault(MARKED_FILE, 1, message))
    for path in sorted(path for path in unread if not _is_clutter(path.relative_to(dataset.data))):
        message = "no command reads this file; move it out of data/, or bring it in with `idiomkit import`"
        faults.append(DatasetFault(path.relative_to(dataset.folder).as_posix(), 1, message))
    if dataset.settings.gold and dataset.settings.gold not in checker.sources:
        message = f'gold names "{dataset.settings.gold}", which is not a source'
        faults.append(DatasetFault(SETTINGS_FILE, 1, message))
    return faults
