"""A page as a proofreader has it open: which words each entry has, and which are in none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from idiomkit.dataset.names import digest
from idiomkit.dataset.pages import Book, PageEntry, area
from idiomkit.dataset.records import Entry, Region
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.texts import entry_name
from idiomkit.errors import InputError
from idiomkit.ocr.keeping.cache import recognised_text
from idiomkit.proofreading.forms import form_of
from idiomkit.proofreading.words import PageWord, in_reading_order, passages, words_of

LONGEST_ENTRY = 3  # pages before this one on which an entry that reaches it may start


@dataclass(eq=False)
class PrintedEntry:
    entry: Entry  # as corrected
    regions: list[Region]  # on this page
    starts_here: bool
    words: list[PageWord] = field(default_factory=list)

    @property
    def name(self) -> str:
        return entry_name(self.entry.id)


def _are_in_one_column(one: Region, other: Region) -> bool:
    shared = min(one.right, other.right) - max(one.left, other.left)
    return 2 * shared > min(one.right - one.left, other.right - other.left)


def _comes_before(one: Region, other: Region) -> bool:
    is_higher = 2 * one.top < other.top + min(other.bottom, other.top + one.bottom - one.top)
    return is_higher if _are_in_one_column(one, other) else one.left < other.left


class OpenPage:
    def __init__(self, dataset: Dataset, book: Book, key: str) -> None:
        if key not in book.pages:
            raise InputError(f"{book.source} has no such page. Choose one from its list.")
        self.dataset, self.book, self.key, self.listed = dataset, book, key, book.pages[key]
        self.text = recognised_text(dataset, self.listed)
        self.words = words_of(key, self.text) if self.text else []
        self.entries = [*self._running_on(), *self._printed(book.entries_on(key), starts_here=True)]
        self.owners = self._owners()
        for each in self.entries:
            each.words = self._ordered_words(each)

    def _printed(self, entries: Iterable[PageEntry], *, starts_here: bool) -> Iterator[PrintedEntry]:
        for each in entries:
            regions = [region for region in each.regions if region.page == self.key]
            if each.now and (starts_here or regions):
                yield PrintedEntry(each.now, regions, starts_here)

    def _running_on(self) -> Iterator[PrintedEntry]:
        for step in range(-LONGEST_ENTRY, 0):
            if earlier := self.book.neighbour(self.key, step):
                yield from self._printed(self.book.entries_on(earlier.key), starts_here=False)

    def _owners(self) -> dict[PageWord, PrintedEntry]:
        """A word belongs to the smallest region that holds it, as the lines of a split entry are."""
        claims = [(region, each) for each in self.entries for region in each.regions]
        owners = {}
        for region, each in sorted(claims, key=lambda claim: -area(claim[0])):
            for word in self.words:
                if word.is_in(region):
                    owners[word] = each
        return owners

    def _ordered_words(self, printed: PrintedEntry) -> list[PageWord]:
        own = [word for word, owner in self.owners.items() if owner is printed]
        by_region = (in_reading_order(word for word in own if word.is_in(each)) for each in printed.regions)
        return list(dict.fromkeys(word for words in by_region for word in words))

    @property
    def revision(self) -> str:
        """Changes with anything that a person who checks the page vouches for."""
        return digest(repr([(each.name, form_of(each.entry)) for each in self.entries if each.starts_here]))

    def loose_passages(self) -> list[list[PageWord]]:
        """The text that is in no entry."""
        return list(passages([word for word in self.words if word not in self.owners]))

    def named(self, name: str) -> PrintedEntry:
        for each in self.entries:
            if each.name == name:
                return each
        raise InputError("Nothing was saved: that entry is no longer on this page. Look at it again.")

    def numbered(self, numbers: Sequence[int]) -> list[PageWord]:
        if not all(0 <= number < len(self.words) for number in numbers):
            raise InputError("Those words are not on this page. Load it again.")
        return [self.words[number] for number in dict.fromkeys(numbers)]

    def words_in(self, box: Region) -> list[PageWord]:
        return in_reading_order(word for word in self.words if word.is_in(box))

    def entry_before(self, region: Region) -> PrintedEntry | None:
        """The last entry that starts before a place, in reading order."""
        earlier = (each for each in reversed(self.entries) if each.regions)
        return next((each for each in earlier if _comes_before(each.regions[0], region)), None)
