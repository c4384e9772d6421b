"""Applying people's decisions to text as read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeVar, cast

from idiomkit.dataset.older_corrections import with_ids
from idiomkit.dataset.records import Correction, Doubt, Entry, EntryId, EntryOrResult, Result
from idiomkit.dataset.texts import SINGLE_FIELDS, TEXT_FIELDS, Text, corrected, texts_as_read, with_texts

H = TypeVar("H", Entry, Result)


def overlap(one: Correction, other: Correction) -> bool:
    """True if two corrections of an idiom are about the same text."""
    same_entry = one.entry == other.entry or None in (one.entry, other.entry)
    if not same_entry or (one.source, one.field, one.target) != (other.source, other.field, other.target):
        return False
    if not (one.has_ids and other.has_ids):
        return bool(set(one.found or one.text) & set(other.found or other.text))
    return one.field in SINGLE_FIELDS or bool({*one.ids, *one.new_ids} & {*other.ids, *other.new_ids})


def _are_rivals(earlier: Correction, later: Correction) -> bool:
    """True if two people decided about one text, each unaware of the other, as on two branches."""
    aware = earlier.decision == later.decision or earlier.decision in later.overrules
    return not aware and later.entry is not None and overlap(earlier, later)


def _agree(one: Correction, other: Correction) -> bool:
    return (one.found, one.text) == (other.found, other.text)


def _approves(correction: Correction, doubt: Doubt) -> bool:
    same_list = (correction.source, correction.field) == (doubt.source, doubt.field)
    same_entry = None in (correction.entry, doubt.entry) or correction.entry == doubt.entry
    return same_list and same_entry and doubt.text in correction.text and not correction.unread


def _covers(check: Correction, doubt: Doubt) -> bool:
    """True if the doubt is about the page that was checked. Two volumes may each have a page of one name."""
    if doubt.regions:
        return doubt.regions[0].page == check.entry
    return not doubt.idiom or doubt.idiom in check.covers


def _is_about(correction: Correction, record: EntryOrResult) -> bool:
    same_entry = correction.source == record.id.source and correction.entry in (None, record.id.key)
    same_target = correction.field == "headword" or correction.target == record.target
    return same_entry and same_target and correction.field in TEXT_FIELDS


class Corrections:
    """Applies corrections in the order made, so that one may correct another's result."""

    def __init__(self, corrections: Iterable[Correction]) -> None:
        self.all = list(corrections)
        self.respellings: dict[EntryId, list[Correction]] = {}  # those that applied to each entry seen
        self._used: set[Correction] = set()
        self._texts: dict[EntryOrResult, list[Text]] = {}  # by the entry or result as corrected
        self._read: dict[EntryOrResult, EntryOrResult] = {}  # the same
        self._by_idiom: dict[str, list[Correction]] = defaultdict(list)
        self._by_doubt = {each.doubt: each for each in self.all if each.doubt}
        self._checks: dict[tuple[str, str], list[Correction]] = defaultdict(list)  # by source and place
        for check in self.page_checks():
            self._checks[check.source, "".join(check.found)].append(check)
        for correction in (each for each in self.all if each.field not in ("other", "page")):
            earlier = self._by_idiom[correction.idiom]
            if any(_agree(other, correction) and _are_rivals(other, correction) for other in earlier):
                self._used.add(correction)  # two branches made the same change, which applies once
            else:
                earlier.append(correction)

    def of(self, idiom: str) -> Sequence[Correction]:
        """The corrections of all that is stored under an id."""
        return self._by_idiom.get(idiom, ())

    def about(self, record: EntryOrResult) -> list[Correction]:
        return [each for each in self.of(record.idiom) if _is_about(each, record)]

    def apply(self, read: H) -> H | None:
        """The corrected entry or result. None for an entry that was rejected."""
        if read.idiom not in self._by_idiom or not (own := self.about(read)):
            return read
        texts, respellings = texts_as_read(read), []
        for correction in own:
            steps = [correction] if correction.has_ids else with_ids(correction, read, texts)
            for step in steps:
                if (after := corrected(texts, step)) is None:
                    continue
                texts = after
                self._used.add(correction)
                if correction.into:
                    respellings.append(correction)
        if respellings:
            self.respellings[read.id] = respellings
        if record := with_texts(read, texts):
            self._texts[record], self._read[record] = texts, read
        return cast(H | None, record)

    def texts(self, record: EntryOrResult) -> list[Text]:
        """The texts of an entry or result that `apply` gave, with their ids."""
        return self._texts[record] if record in self._texts else texts_as_read(record)

    def added_entries(self) -> Iterator[Correction]:
        return (each for own in self._by_idiom.values() for each in own if each.added)

    def page_checks(self) -> Iterator[Correction]:
        return (each for each in self.all if each.field == "page")

    def as_read(self, record: EntryOrResult) -> tuple[str, ...]:
        """The translations that a corrected entry or result had before."""
        return self._read.get(record, record).translations

    def origins(self, record: EntryOrResult) -> dict[str, str]:
        """For each corrected translation, the text that it replaced."""
        own = (each for each in self.about(record) if each.field == "translation")
        return {text: " / ".join(each.found) for each in own for text in each.text if text not in each.found}

    def settling(self, doubt: Doubt) -> Correction | None:
        """The correction that decided the doubt, or by which a person approved its text or its page."""
        approving = (each for each in self.of(doubt.idiom) if _approves(each, doubt))
        checks = (each for each in self._checks.get((doubt.source, doubt.place), ()) if _covers(each, doubt))
        return self._by_doubt.get(doubt.id) or next(approving, None) or next(checks, None)

    def is_stale(self, correction: Correction) -> bool:
        """True for a change whose text was in none of the entries and results seen so far."""
        changes = correction.field in TEXT_FIELDS and correction.found != correction.text
        return changes and correction not in self._used

    def contradictions(self) -> Iterator[tuple[Correction, Correction]]:
        """The pairs of decisions that give one text different fates, the earlier first."""
        for corrections in self._by_idiom.values():
            for earlier, later in combinations(corrections, 2):
                if _are_rivals(earlier, later) and not _agree(earlier, later):
                    yield earlier, later
