"""A book whose every page was refused. It waits in the journal, until a person takes it up to type it in."""

from pydantic import TypeAdapter

from idiomkit.dataset.records import SOURCES
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import journal_to_read
from idiomkit.errors import InputError
from idiomkit.ocr.keeping.merging import BookReading, merge

_JOB = "refused books"
_READING = TypeAdapter(BookReading)


def set_aside(dataset: Dataset, reading: BookReading) -> None:
    with dataset.journal() as journal:
        journal.put(_JOB, reading.source, _READING.dump_python(reading, mode="json"))


def refused_books(dataset: Dataset) -> list[str]:
    with journal_to_read(dataset.folder) as journal:
        return sorted(journal.done(_JOB) - {source.name for source in dataset.read(SOURCES)})


def take_up(dataset: Dataset, source: str) -> None:
    """Make it a source that has pages and no entries yet."""
    with dataset.transaction() as transaction:
        if source not in refused_books(dataset):
            raise InputError(f'No refused book is named "{source}". Load the page again.')
        with dataset.journal() as journal:
            merge(transaction, _READING.validate_python(journal.get(_JOB, source)))
