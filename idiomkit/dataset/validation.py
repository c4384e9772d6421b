"""`check`: every fault in the dataset text, with its file and line."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from idiomkit._plural import counted
from idiomkit.dataset.corpus_records import CORPUS_TABLES
from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.identity import Identities
from idiomkit.dataset.llm_records import LLM_TABLES, stands_apart
from idiomkit.dataset.names import file_stems, language_of
from idiomkit.dataset.records import (
    ADDED,
    CONTRIBUTED,
    CORE_TABLES,
    CORRECTIONS,
    ENTRIES,
    Correction,
    Entry,
    Released,
    Result,
    Snapshot,
    Source,
)
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.dataset.storage.table import Record, Table
from idiomkit.languages import LANGUAGES, source_language
from idiomkit.languages.headwords import headword_fault
from idiomkit.languages.script import has_cjk
from idiomkit.languages.translations import translation_warning


class Fault(NamedTuple):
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
    """Sees the tables in the order of CORE_TABLES, where a record comes before those that refer to it."""

    def __init__(self, dataset: Dataset) -> None:
        self.first_line: dict[tuple[object, ...], _Place] = {}
        self.sources = {CONTRIBUTED}
        self.snapshots: set[str] = set()
        self.entries: list[tuple[_Place, Entry, Entry | None]] = []  # as read, and as corrected
        self.mentions: dict[tuple[str, str], list[int]] = {}  # the lines of each file that name each idiom
        self.decided: dict[Correction, _Place] = {}
        lines = (record for path in dataset.files(CORRECTIONS) for _, record in CORRECTIONS.scan(path))
        sound = (each for each in lines if isinstance(each, Correction) and not _shape_fault(each))
        self.corrections = Corrections(CORRECTIONS.arrange(sound))

    def repeats(self, place: _Place, *key: object) -> Iterator[str]:
        if (first := self.first_line.setdefault(key, place)) != place:
            yield f"repeats {first}; keep one of the two"

    def entry(self, entry: Entry, table: Table, path: Path, place: _Place) -> Iterator[str]:
        language = language_of(entry.idiom)
        if language not in LANGUAGES or not entry.idiom[3:]:
            yield f'the id "{entry.idiom}" is not like "zh:画蛇添足"'
        elif path.parts[-3] != language or (table is ENTRIES and path.stem not in file_stems(entry.source)):
            yield f"belongs in {ENTRIES.path(Path('data'), language=language, source=entry.source)}"
        if entry.source not in self.sources:
            yield f'the source "{entry.source}" is not in data/sources/'
        if not has_cjk(entry.form):
            yield f'the idiom "{entry.form}" is not Chinese, Japanese or Korean'
        elif language in LANGUAGES:
            self.entries.append((place, entry, self.corrections.entry(entry)))
        if table is ADDED and not all(text.strip() for text in entry.translations):
            yield "a translation is empty"
        file = path if table is ADDED else None  # the files of one idiom's additions make one entry
        yield from self.repeats(place, "entry", file, entry.source, entry.idiom, entry.key, entry.target)

    def result(self, result: Result, path: Path, place: _Place) -> Iterator[str]:
        self.corrections.result(result)
        snapshot = f"{result.engine}/{result.snapshot}"
        if snapshot not in self.snapshots:
            yield f'the snapshot "{snapshot}" is not in data/snapshots/'
        elif not _is_in_its_file(result, path):
            yield f"belongs in the file of the snapshot {snapshot}"
        if not result.translations:
            yield "the result has no translation"
        yield from self.repeats(place, place.path, result.idiom, result.query, result.entry)

    def faults(self, record: Record, table: Table, path: Path, place: _Place) -> Iterator[str]:
        idiom = getattr(record, "idiom", "")
        if idiom and not isinstance(record, Entry | Correction | Released) and not stands_apart(idiom):
            self.mentions.setdefault((place.path, idiom), []).append(place.line)
        match record:
            case Source():
                self.sources.add(record.name)
                yield from self.repeats(place, "source", record.name)
            case Snapshot():
                self.snapshots.add(record.id)
                yield from self.repeats(place, "snapshot", path, record.id)
            case Entry():
                yield from self.entry(record, table, path, place)
            case Result():
                yield from self.result(record, path, place)
            case Correction():
                self.decided[record] = place
                yield from filter(None, [_shape_fault(record)])

    def decisions(self) -> Iterator[Fault]:
        """Call this and `idioms` once every line has been seen."""
        rivals = set()
        for earlier, later in self.corrections.contradictions():
            rivals.add(later)
            yield Fault(
                *self.decided[later],
                f"contradicts {self.decided[earlier]}: "
                f'"{" / ".join(later.found)}" of {later.idiom} was decided in '
                f"two ways. Take one back: idiomkit undo {earlier.decision}, "
                f"or idiomkit undo {later.decision}",
            )
        removed = {each.source for each in self.corrections.all if each.field == "source"}
        for correction, place in self.decided.items():
            if (
                self.corrections.is_stale(correction)
                and correction not in rivals
                and correction.source not in removed
            ):
                found = " / ".join(correction.found)
                message = (
                    f'stale correction: {correction.source} no longer has "{found}" for {correction.idiom}'
                )
                yield Fault(*place, message, warning=True)

    def idioms(self) -> Iterator[Fault]:
        identities = Identities([(read, entry) for _, read, entry in self.entries if entry], self.corrections)
        known, spelt = {read.idiom for _, read, _ in self.entries}, dict[tuple[str, str], tuple[str, str]]()
        for place, _, entry in self.entries:
            if entry:
                known.add(identities.unmerged(entry.idiom, entry.form))
                messages = [*_entry_warnings(entry)]
                own, language = identities.current(entry.idiom, entry.form), language_of(entry.idiom)
                for key in source_language(language).keys(entry.form):
                    other, form = spelt.setdefault((language, key), (own, entry.form))
                    if other != own:
                        messages.append(
                            f"{entry.form} is {form} in another spelling; try: "
                            f"idiomkit merge {entry.form} {form}"
                        )
                yield from (Fault(*place, message, warning=True) for message in dict.fromkeys(messages))
        unused, first = Counter[str](), dict[str, tuple[int, str]]()
        for (path, idiom), lines in self.mentions.items():
            if idiom not in known:
                unused[path] += len(lines)
                first.setdefault(path, (lines[0], idiom))
        for path, (line, idiom) in first.items():
            more = f", nor are {counted(unused[path] - 1, 'other')} like it" * (unused[path] > 1)
            yield Fault(
                path, line, f"no entry has the idiom {idiom}, so this line is not used{more}", warning=True
            )


def _is_in_its_file(result: Result, path: Path) -> bool:
    snapshot = path.stem.partition("+")[0]
    return path.parent.name in file_stems(result.engine) and snapshot in file_stems(result.snapshot)


def _shape_fault(correction: Correction) -> str | None:
    if correction.field in ("translation", "other") or (
        len(correction.found) == 1 and len(correction.text) <= 1
    ):
        return None
    return f'a {correction.field} correction has one text in "found" and at most one in "text"'


def _entry_warnings(entry: Entry) -> Iterator[str]:
    if fault := headword_fault(entry.form, language_of(entry.idiom)):
        yield f"{fault}; mend it with `idiomkit correct`"
    for text in entry.translations:
        if text.strip() and (warning := translation_warning(text, entry.target)):
            yield f"{entry.form}: {warning}; mend it with `idiomkit correct`"


def check(dataset: Dataset) -> list[Fault]:
    """Validate the dataset text. It needs neither the journal nor the evidence."""
    checker, faults = _Checker(dataset), []
    unread = {path for path in dataset.data.rglob("[!.]*") if path.is_file()}
    for table in (*CORE_TABLES, *CORPUS_TABLES, *LLM_TABLES):
        for path in dataset.files(table):
            unread.discard(path)
            name = path.relative_to(dataset.folder).as_posix()
            for line, record in table.scan(path):
                texts = (
                    [record]
                    if isinstance(record, str)
                    else checker.faults(record, table, path, _Place(name, line))
                )
                faults += [Fault(name, line, text) for text in texts]
    faults += [*checker.decisions(), *checker.idioms()]
    for path in sorted(unread):
        message = "no command reads this file; move it out of data/, or bring it in with `idiomkit import`"
        faults.append(Fault(path.relative_to(dataset.folder).as_posix(), 1, message))
    if dataset.settings.gold and dataset.settings.gold not in checker.sources:
        faults.append(Fault(SETTINGS_FILE, 1, f'gold names "{dataset.settings.gold}", which is not a source'))
    return faults
