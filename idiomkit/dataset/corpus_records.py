"""The records that `poi` adds to the dataset text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, get_args

from idiomkit.dataset.names import language_of
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.table import Record, Table
from idiomkit.errors import InputError
from idiomkit.languages.prose import line_languages

Unit = Literal["line", "sentence", "subtitle"]
UNITS: tuple[Unit, ...] = get_args(Unit)


@dataclass(frozen=True, slots=True)
class Usage(Record):
    """One line of a concordance. `start` and `end` count characters of `sentence`."""

    idiom: str
    line: int
    sentence: str
    start: int
    end: int
    translation: str = ""


@dataclass(frozen=True, slots=True)
class Corpus(Record):
    name: str
    sentences: int
    with_idiom: int
    exact: bool
    searched: int  # how many idioms were looked for
    languages: dict[str, int] = field(default_factory=dict)  # `with_idiom` for each language's idioms alone
    # Digests of the file's path and of its start, which tell a recount from another file of the same name
    origin: str = ""
    content: str = ""
    unit: Unit = "line"  # what `sentences` counts
    written_in: dict[str, int] = field(default_factory=dict)  # `sentences` by their language
    header_lines: int = 0  # of a table, which its lines are numbered with and which are no sentences

    @property
    def needs_recount(self) -> bool:
        """True where several languages' idioms were counted in the same sentences."""
        return not self.written_in and len(self.languages) > 1

    @property
    def recount_notice(self) -> str:
        return (
            f"{self.name} was counted with the idioms of several languages. Run `idiomkit poi` on it again."
        )


@dataclass(frozen=True, slots=True)
class Count(Record):
    corpus: str
    idiom: str
    sentences: int


@dataclass(frozen=True, slots=True)
class HeldLine(Record):
    """One idiom in one line of a test set. A line with two idioms has two records."""

    idiom: str
    corpus: str
    line: int  # counted from 1
    sentence: str
    reference: str = ""  # a person's translation of the line
    language: str = ""  # of the line, where that was decided when it was counted


CORPORA = Table(Corpus, "corpora/{corpus}/totals.jsonl")
COUNTS = Table(Count, "corpora/{corpus}/counts.jsonl")
USAGES = Table(Usage, "corpora/{corpus}/concordance.jsonl")
TEST_SETS = Table(HeldLine, "test-sets/{name}.jsonl")
LOCAL_USAGES = Table(Usage, "{corpus}.jsonl")  # in `Dataset.concordances`, which git ignores


def _in_own_language(lines: list[HeldLine]) -> list[HeldLine]:
    """Of one corpus's lines, those whose idiom is in the sentence's language."""
    if lines[0].language:
        return lines
    languages = line_languages([line.sentence for line in lines], language_of(lines[0].idiom))
    return [line for line, own in zip(lines, languages, strict=True) if language_of(line.idiom) == own]


def read_usages(dataset: Dataset, corpus: str) -> Iterator[Usage]:
    """A corpus's concordance: the one in the dataset text, or else this copy's own."""
    local = LOCAL_USAGES.files(dataset.concordances, corpus=corpus)
    for path in dataset.files(USAGES, corpus=corpus) or local:
        yield from dataset.read_file(USAGES, path)


def read_test_set(dataset: Dataset, name: str) -> list[HeldLine]:
    if not (lines := list(dataset.read(TEST_SETS, name=name))):
        known = ", ".join(path.stem for path in dataset.files(TEST_SETS)) or "none yet"
        raise InputError(
            f'No test set is named "{name}" (there are: {known}). '
            "Make one with `idiomkit poi CORPUS --test-set NAME`."
        )
    by_corpus = (list(own) for _, own in groupby(lines, key=lambda line: line.corpus))
    return [line for own in by_corpus for line in _in_own_language(own)]
