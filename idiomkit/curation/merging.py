"""Merging items into the dataset text. It only ever adds, and adds nothing that is already there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple

from idiomkit.curation.sheets import Sheets
from idiomkit.curation.stored import LISTS, SINGLES, EntryKey, Fact, StoredIdioms, facts_of
from idiomkit.curation.summary import ImportSummary
from idiomkit.dataset.decision_records import Merge
from idiomkit.dataset.decisions import record_decision
from idiomkit.dataset.names import idiom_id
from idiomkit.dataset.records import CONTRIBUTED, RESULTS, Entry, Result, Snapshot, Source, today
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.formats.items import Item

Key = int | str | None  # a source's own id
Pass = tuple[str, str, str]  # engine, target, and the snapshot's name where the file has one


@dataclass
class _Growth:
    """What an import adds to one entry."""

    entry: Entry  # as stored, or bare
    known: set[Fact]
    gains: dict[str, Any] = field(default_factory=dict)  # by field
    repeated: set[Fact] = field(default_factory=set)  # what the file says too

    def append(self, name: str, value: object) -> None:
        self.gains[name] = (*self.gains.get(name, ()), value)

    def take(self, item: Item) -> bool:
        """True if the item changes the entry. Of the single details, it may replace only the frequency."""
        facts = list(facts_of(item))
        listed = [(name, value) for name, value in facts if name in LISTS and (name, value) not in self.known]
        for name, value in listed:
            self.append(name, value)
        self.known.update(listed)
        self.repeated.update(facts)
        closed = ({name for name, _ in self.known} - {"frequency"}).union(self.gains)
        gaps = {name: value for name, value in facts if name not in closed}
        self.gains |= gaps
        return bool(listed) or any(value != getattr(self.entry, name) for name, value in gaps.items())

    def disagreements(self, item: Item) -> Iterator[str]:
        """The details that the item gives otherwise than the stored entry has them."""
        for name, value in facts_of(item):
            is_settled = name in SINGLES and name != "frequency" and getattr(self.entry, name)
            if is_settled and (name, value) not in self.known:
                yield name

    def added(self) -> Entry:
        own = self.entry
        return Entry(own.idiom, own.source, own.form, key=own.key, target=own.target, **self.gains)

    def shared(self) -> Entry:
        """The same, with the texts that the entry has and the file repeats."""
        lists: dict[str, Any] = {
            name: tuple(each for each in getattr(self.entry, name) if (name, each) in self.repeated)
            for name in LISTS
        }
        return replace(self.added(), **lists).joined(self.added())


class _Answer(NamedTuple):
    """What an engine gave for one entry, over all the file's rows."""

    item: Item  # the first of them
    texts: list[str]
    known: set[str]


@dataclass
class _Outcome:
    """What became of one row of the file."""

    new: bool
    changed: bool = False
    answers: list[tuple[Pass, str, Key]] = field(default_factory=list)


class Merger:
    """Takes items one by one, then writes what they bring. The caller holds the dataset's lock."""

    def __init__(self, stored: StoredIdioms, source: Source, sheets: Sheets | None = None) -> None:
        self.stored = stored
        self.catalogue, self.spellings = self.stored.catalogue, self.stored.spellings
        self.warnings: list[tuple[str, str]] = []
        self._source, self._sheets, self._origin = source, sheets, sheets.file.origin if sheets else ""
        self._items: dict[str, list[Item]] = defaultdict(list)  # by source
        self._idioms = set(self.catalogue.idioms)
        self._growths: dict[EntryKey, _Growth] = {}
        self._changed: dict[EntryKey, str] = {}  # with the date that the file gives, if any
        self._results: dict[Pass, dict[tuple[str, Key], _Answer]] = defaultdict(dict)  # by idiom and entry
        self._merges: list[Merge] = []
        self._outcomes: dict[tuple[str, str], _Outcome] = {}  # by place and form

    def keep_ids(self, items: Iterable[Item]) -> None:
        """Give the new idioms of an export the ids that it has, and merge those that it has as one."""
        by_id: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            if item.idiom_id and not item.machine:
                by_id[item.idiom_id].append(item)
        for wanted, own in by_id.items():
            new = [item for item in own if not self.stored.ids(item)]
            spelt_so = [item for item in own if idiom_id(item.language, item.form) == wanted]
            host = max(spelt_so or own, key=attrgetter("gives_gold"))
            if not new or (host not in new and not self.spellings.find(host.language, host.form)):
                continue
            free_id = "" if self.stored.uses(wanted) else wanted
            host_id = self.spellings.id_for(host.language, host.form, free_id)
            for item in new:
                if not self.spellings.find(item.language, item.form):
                    guest_id = self.spellings.id_for(item.language, item.form)
                    self._merges.append(Merge(guest_id, item.form, host_id))

    def take(self, item: Item, *, again: bool = False) -> None:
        """With `again`, a contribution that was removed is added anew."""
        source = item.source or self._source.name
        self._items[source].append(item)
        idiom, key = self.stored.contribution_for(item) if again else self.stored.entry_for(source, item)
        was_there = not again and self.stored.has_entry(source, idiom)
        new = self.catalogue.identities.current(idiom) not in self._idioms and not was_there
        outcome = self._outcomes.setdefault((item.place, item.form), _Outcome(new))
        only_machine = bool(item.machine) and not item.translations and (item.exported or not item.verbatim)
        if not only_machine or (new and not self.stored.holds(item)):
            outcome.changed |= self._take_entry(item, (source, idiom, key, item.target))
            self._idioms.add(idiom)
        for engine, texts in item.machine.items():
            if not texts:
                continue
            which = engine, item.target, item.snapshot
            _, kept, known = self._results[which].setdefault((idiom, item.key), _Answer(item, [], set()))
            kept += [text for text in texts if text not in known]
            known.update(texts)
            outcome.answers.append((which, idiom, item.key))

    def _take_entry(self, item: Item, key: EntryKey) -> bool:
        source, idiom, _, _ = key
        stored = self.stored.entries.get(key)
        if (growth := self._growths.get(key)) is None:
            bare = Entry(idiom, source, item.form, key=key[2], target=item.target)
            known = self.stored.facts(stored) if stored else set()
            growth = self._growths[key] = _Growth(stored or bare, known)
            for name in growth.disagreements(item):  # of an entry's first row, which gives its details
                warning = f"{source} has another {name}, which stays. `idiomkit correct` changes it"
                self.warnings.append((item.place, f"{item.form}: {warning}"))
        if stored and item.exported:  # which shows the idiom's frequency, whichever source gave it
            item.frequency = None if self.stored.holds(replace(item, translations=())) else item.frequency
        if stored and any(each.field == "frequency" for each in self.catalogue.corrections.edits_of(stored)):
            item.frequency = None  # a person's holds
        if not growth.take(item) and (stored or key in self._changed):
            return False
        if self._origin and item.key is None:
            growth.append("places", f"{self._origin} {item.place}")
        self._changed.setdefault(key, item.date)
        return True

    def _is_fresh(self, which: Pass, idiom: str, key: Key) -> bool:
        item, texts, _ = self._results[which][idiom, key]
        if item.exported:  # which also shows the results of merged idioms
            return not self.stored.has_answer(item, which[0])
        return not self.stored.has_result(item, which[0], tuple(texts))

    def gained(self) -> list[Fact]:
        """What the entries have been given so far."""
        return [fact for key in self._changed for fact in facts_of(self._growths[key].added())]

    def summary(self) -> ImportSummary:
        summary = ImportSummary(warnings=self.warnings)
        for row, outcome in self._outcomes.items():
            if outcome.changed or any(self._is_fresh(*answer) for answer in outcome.answers):
                (summary.added if outcome.new else summary.merged).append(row)
            else:
                summary.unchanged += 1
        return summary

    def write(self, transaction: Transaction) -> None:
        self._write_entries(transaction)
        if self._merges:
            record_decision(transaction, self._merges, "an imported table has them as one idiom")
        for which, results in self._results.items():
            if any(self._is_fresh(which, *key) for key in results):
                self._write_pass(transaction, which)

    def _write_entries(self, transaction: Transaction) -> None:
        sources = dict(self.stored.sources)
        brought: dict[str, dict[EntryKey, Entry]] = defaultdict(dict)
        for key, date in self._changed.items():
            entry, source = self._growths[key].added(), key[0]
            if source == CONTRIBUTED:
                transaction.add_contribution(replace(entry, date=date or today()))
                continue
            if source not in sources:
                sources[source] = replace(self._source, name=source, date=date or self._source.date)
                transaction.add_source(sources[source])
            if key not in self.stored.entries and date not in ("", sources[source].date):
                entry = replace(entry, date=date)
            brought[source][key] = entry
        for source, entries in brought.items():
            self._write_sheet(transaction, source, entries)

    def _write_sheet(self, transaction: Transaction, source: str, entries: dict[EntryKey, Entry]) -> None:
        """A sheet also keeps the rows that it shares with another, whose update must then leave them."""
        assert self._sheets
        sheet = self._sheets.earlier_version(source, self._items[source])
        for key, growth in self._growths.items():
            is_its_own = sheet and growth.entry.id in sheet.said
            if key[0] == source and key in self.stored.entries and not is_its_own:
                entries[key] = growth.shared()
        self._sheets.write(transaction, source, list(entries.values()), sheet)

    def _write_pass(self, transaction: Transaction, which: Pass) -> None:
        (engine, target, name), source, answers = which, self._source, self._results[which]
        date = min(item.date or source.date for item, _, _ in answers.values())
        name = name or f"{date}-{source.name}"[:50].strip("-.")
        snapshot = Snapshot(engine, name, date, "import", finished=True, target=target, source=source.name)
        name = transaction.open_snapshot(snapshot).name
        results = []
        for (idiom, key), (item, texts, _) in answers.items():
            result = Result(idiom, engine, name, item.form, tuple(texts), "import", item.date or date)
            results.append(replace(result, entry=key, target=target))
        transaction.add_by_language(RESULTS, results, engine=engine, snapshot=name)
