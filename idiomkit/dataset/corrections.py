"""Applying people's decisions to text as read."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import chain, combinations, product
from typing import TypeVar, cast

from idiomkit.dataset.decision_records import (
    Correction,
    Dismissal,
    Edit,
    Join,
    NewEntry,
    PageCheck,
    Rereading,
    Respelling,
)
from idiomkit.dataset.decisions import are_rivals, are_twins
from idiomkit.dataset.records import Doubt, Entry, EntryId, EntryOrResult, Region, Result
from idiomkit.dataset.texts import Text, corrected, joined, new_texts, texts_as_read, with_texts
from idiomkit.languages.translations import is_placeholder

H = TypeVar("H", Entry, Result)
C = TypeVar("C", bound=Correction)


def _bears_on(correction: Edit | Join, target: str) -> bool:
    """A headword or a join is that of an entry in all its targets."""
    return isinstance(correction, Join) or correction.field == "headword" or correction.target == target


def _approves(edit: Edit, doubt: Doubt) -> bool:
    same_list = (edit.entry.source, edit.field) == (doubt.source, doubt.field)
    return same_list and doubt.entry in (None, edit.entry.key) and doubt.text in edit.text and not edit.unread


def _with_regions(read: EntryOrResult, regions: list[Region]) -> EntryOrResult:
    return replace(read, regions=(*read.regions, *regions)) if regions and isinstance(read, Entry) else read


class Corrections:
    """Applies corrections in the order made, so that one may correct another's result."""

    def __init__(self, corrections: Iterable[Correction]) -> None:
        self.all = list(corrections)
        self.respellings: dict[EntryId, list[Respelling]] = {}  # those that applied to each entry seen
        self.applied: set[Correction] = set()  # to the entries and results seen so far
        self._texts: dict[EntryOrResult, list[Text]] = {}  # by the entry or result as corrected
        self._read: dict[EntryOrResult, EntryOrResult] = {}  # the same
        self._joining: dict[tuple[EntryId, str], Entry] = {}  # the entries that joins name, by target
        self._by_entry: dict[EntryId, list[Edit | Join]] = defaultdict(list)
        self._edits: dict[str, list[Edit]] = defaultdict(list)  # by idiom
        self._by_doubt = {each.doubt: each for each in self.all if each.doubt}
        self._dismissals = {(each.source, each.page, each.text): each for each in self.of_kind(Dismissal)}
        self._checks: dict[tuple[str, str], PageCheck] = {}  # by source, and the page's key, name or idioms
        for check in self.of_kind(PageCheck):
            self._checks |= {(check.source, each): check for each in (check.page, check.place, *check.covers)}
        for each in self.all:
            if isinstance(each, Edit | Join):
                self._take(each)

    def _take(self, correction: Edit | Join) -> None:
        if any(are_twins(other, correction) for other in self._by_entry[correction.entry]):
            self.applied.add(correction)  # the same change applies once
            return
        self._by_entry[correction.entry].append(correction)
        if isinstance(correction, Join):
            self._by_entry[correction.host].append(correction)
        else:
            self._edits[correction.entry.idiom].append(correction)

    def of_kind(self, kind: type[C]) -> list[C]:
        return [each for each in self.all if isinstance(each, kind)]

    def additions_to(self, sources: Container[str]) -> list[NewEntry]:
        return [each for each in self.of_kind(NewEntry) if each.added.source in sources]

    def meet(self, entries: Iterable[Entry]) -> None:
        """Take note of entries as read, before any is applied: a join needs both of its own."""
        if named := {entry_id for join in self.of_kind(Join) for entry_id in (join.entry, join.host)}:
            self._joining |= {(entry.id, entry.target): entry for entry in entries if entry.id in named}

    def about(self, record: EntryOrResult) -> list[Edit | Join]:
        return [each for each in self._by_entry.get(record.id, ()) if _bears_on(each, record.target)]

    def edits_of(self, record: EntryOrResult) -> list[Edit]:
        return [each for each in self.about(record) if isinstance(each, Edit)]

    def _holds(self, join: Join, target: str) -> bool:
        """False where an entry of the two is missing, or another branch has removed the host."""
        host_edits = (each for each in self._by_entry[join.host] if isinstance(each, Edit))
        is_contested = any(are_rivals(join, each) for each in host_edits)
        return {(join.entry, target), (join.host, target)} <= self._joining.keys() and not is_contested

    def _corrected(self, read: EntryOrResult) -> tuple[list[Text], list[Region]]:
        """The record's texts, with those of the entries that were joined to it, and the print taken in."""
        texts, regions, respellings = texts_as_read(read), list[Region](), []
        for each in self.about(read):
            if isinstance(each, Edit) and (after := corrected(texts, each)) is not None:
                texts = after
                regions += each.regions
            elif isinstance(each, Join) and each.host == read.id and self._holds(each, read.target):
                guest = self._joining[each.entry, read.target]
                its_texts, its_regions = self._corrected(guest)
                texts = joined(texts, its_texts)
                regions += [*guest.regions, *its_regions]
            else:
                continue
            self.applied.add(each)
            if isinstance(each, Respelling):
                respellings.append(each)
        if respellings:
            self.respellings[read.id] = respellings
        return texts, regions

    def apply(self, read: H) -> H | None:
        """The corrected entry or result. None for an entry that was rejected, or joined to another."""
        if not self._by_entry or not (own := self.about(read)):
            return read
        texts, regions = self._corrected(read)
        leaving = (each for each in own if isinstance(each, Join) and each.entry == read.id)
        if any(self._holds(join, read.target) for join in leaving):
            return None
        record = with_texts(_with_regions(read, regions), texts)
        if record is None:
            return None
        self._texts[record], self._read[record] = texts, read
        return cast(H, record)

    def texts(self, record: EntryOrResult) -> list[Text]:
        """The texts of an entry or result that `apply` gave, with their ids."""
        return self._texts[record] if record in self._texts else texts_as_read(record)

    def translations(self, record: EntryOrResult) -> Iterable[Text]:
        """The same for its translations alone, which is quicker."""
        if self._texts and record in self._texts:
            return [text for text in self._texts[record] if text.field == "translation"]
        return new_texts(record, "translation", record.translations, ())

    def narrowed(self, record: H, translations: tuple[str, ...]) -> H:
        """An entry or result that `apply` gave, with only some of its translations. They keep their ids."""
        part = replace(record, translations=translations)
        if record in self._texts:
            texts = self._texts[record]
            self._texts[part] = [
                each for each in texts if each.field != "translation" or each.value in translations
            ]
            self._read[part] = self._read[record]
        return part

    def as_read(self, record: EntryOrResult) -> tuple[str, ...]:
        """The translations that a corrected entry or result had before."""
        return self._read.get(record, record).translations

    def origins(self, record: EntryOrResult) -> dict[str, str]:
        """For each corrected translation, the text that it replaced."""
        own = (each for each in self.edits_of(record) if each.field == "translation")
        return {text: " / ".join(each.found) for each in own for text in each.text if text not in each.found}

    def has_decided(self, doubt_id: str) -> bool:
        return doubt_id in self._by_doubt

    def settling(self, doubt: Doubt) -> Correction | None:
        """The correction that decided the doubt, or by which a person approved its text or its page."""
        if decided := self._by_doubt.get(doubt.id):
            return decided
        if doubt.by:  # a person's suggestion waits for an answer of its own
            return None
        if doubt.page and (dismissal := self._dismissals.get((doubt.source, doubt.page, doubt.text))):
            return dismissal
        approving = (each for each in self._edits.get(doubt.idiom, ()) if _approves(each, doubt))
        check = self._checks.get((doubt.source, doubt.page or doubt.idiom or doubt.place))
        is_covered = check and doubt.place and doubt.idiom in ("", *check.covers)
        return next(approving, check if is_covered else None)

    def contradictions(self) -> Iterator[tuple[Correction, Correction]]:
        """The pairs of decisions that give one text or one page different fates, the earlier first."""
        pairs: list[Iterable[tuple[Correction, Correction]]]
        pairs = [combinations(own, 2) for own in self._by_entry.values()]
        pairs.append(product(self.of_kind(PageCheck), self.of_kind(Rereading)))
        return (pair for pair in chain.from_iterable(pairs) if are_rivals(*pair))


class PublicCorrections(Corrections):
    """Leaves out placeholders, which can be told only after correction: a "?" may have been filled in."""

    def apply(self, read: H) -> H | None:
        record = super().apply(read)
        if record is None or not any(map(is_placeholder, record.translations)):
            return record
        return self.narrowed(record, tuple(text for text in record.translations if not is_placeholder(text)))
