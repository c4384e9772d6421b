"""Telling that a scan shows a page which the source has already, whatever its file and name are now."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import regex

from idiomkit.dataset.pages import Book
from idiomkit.dataset.records import DOUBTS, Entry
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.languages.script import fold
from idiomkit.ocr.keeping.cache import recognised_text
from idiomkit.ocr.readers.lines import Page

_LONGEST_PIECE = 8  # letters: rare in any other page, and mostly spared by a misreading
# A headword and its gloss may be in different boxes. 画蛇添足gildthelily gives 画蛇添足, gildthel and ily.
_PIECE = regex.compile(rf"\p{{Latin}}{{1,{_LONGEST_PIECE}}}|\P{{Latin}}{{1,{_LONGEST_PIECE}}}")


def _lines_on_its_page(entry: Entry) -> list[str]:
    lines = entry.raw.split("\n") if entry.raw else [entry.form, *entry.translations]
    return lines[:1] if entry.places[1:] else lines


def _pieces(lines: Iterable[str]) -> set[str]:
    return {piece for line in lines for piece in _PIECE.findall(fold(line))}


def _stretches(text: str) -> set[str]:
    return {text[at : at + length] for at in range(len(text)) for length in range(1, _LONGEST_PIECE + 1)}


class KnownPages:
    """Some of a source's pages, found by the text of their entries, or else by all of their text."""

    def __init__(self, dataset: Dataset, book: Book, keys: Iterable[str]) -> None:
        strays = defaultdict(list)  # all that a clone without the evidence has of such a page
        doubts = dataset.read(DOUBTS, language=book.language, source=book.source)
        for doubt in (each for each in doubts if each.kind == "stray lines"):
            strays[doubt.page].append(doubt.text)
        self._forms: dict[str, list[str]] = {}
        self._letters: Counter[str] = Counter()
        self._having: dict[str, list[str]] = defaultdict(list)  # the keys of the pages that have each piece
        self._pictures: dict[str, list[str]] = defaultdict(list)
        for key in keys:
            every = book.entries_on(key)  # of which those that were typed in may be printed nowhere
            entries = [each.read for each in every if not each.is_added] or [each.read for each in every]
            self._forms[key] = [fold(entry.form) for entry in entries]
            lines = [line for entry in entries for line in _lines_on_its_page(entry)]
            if not lines and (page := recognised_text(dataset, book.pages[key])):
                lines = [line.text for line in page.lines]
            for piece in _pieces(lines or strays[key]):
                self._having[piece].append(key)
                self._letters[key] += len(piece)
            self._pictures[book.pages[key].picture].append(key)

    def shown_by(self, page: Page) -> Iterator[str]:
        """The keys of those with the same picture, then of those whose text and headwords it mostly has.

        One without headwords must also be most of this page, since a title recurs in running heads.
        """
        if page.picture:
            yield from self._pictures.get(page.picture, ())
        text, shared = fold("".join(line.text for line in page.lines)), Counter[str]()
        own_letters = sum(map(len, _pieces(line.text for line in page.lines)))
        for piece in _stretches(text) & self._having.keys():
            shared.update(dict.fromkeys(self._having[piece], len(piece)))
        for key, letters in shared.most_common():
            if 2 * letters <= self._letters[key]:
                continue
            if forms := self._forms[key]:
                is_shown = 2 * sum(form in text for form in forms) >= len(forms)
            else:
                is_shown = 2 * letters > own_letters
            if is_shown:
                yield key
