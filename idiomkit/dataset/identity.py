"""Which idiom each entry belongs to, once people have respelt headwords and merged idioms.

An entry is stored under the id that its own spelling names, so that an undo parts what was joined.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decision_records import Correction, Merge
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Entry, EntryId, Result
from idiomkit.dataset.spellings import SECOND, spells
from idiomkit.languages.script import fold


def with_linked(ids: Iterable[str], corrections: Iterable[Correction]) -> set[str]:
    """The ids, and all others whose records can change what their idioms are."""
    links = [link for each in corrections if len(link := each.idioms) > 1]
    found, more = set[str](), set(ids)
    while more:
        found |= more
        namesakes = {key.rstrip(SECOND) + mark for key in more for mark in ("", SECOND)}
        more = namesakes.union(*(link for link in links if link & more)) - found
    return found


class Identities:
    """An entry's home is the idiom that it was stored under, or the one that its respelling names.

    A home is an idiom of its own until it is merged into another.
    """

    def __init__(self, standing: Sequence[Entry], corrections: Corrections) -> None:
        """`standing` is what `corrections` has made of the entries as read."""
        self._respellings = corrections.respellings
        # A spelling's id, and the home that has that spelling under another
        self.aliases: dict[str, str] = {}
        for each in (each for own in self._respellings.values() for each in own if each.alias):
            self._unite(self.aliases, each.alias, each.into)
        self._by_home = self._grouped(standing)
        for second in [home for home in self._by_home if home.endswith(SECOND)]:
            # The first has its spelling back, which the second took while it was respelt.
            first = self._alias(second.removesuffix(SECOND))
            forms = {fold(entry.form) for entry in self._by_home.get(first, ())}
            if any(fold(entry.form) in forms for entry in self._by_home.get(second, ())):
                self._unite(self.aliases, second, first)
                self._by_home = self._grouped(standing)

        self.merged: dict[str, str] = {}  # a home, and the id of the idiom that it is part of
        for merge in corrections.of_kind(Merge):
            self._unite(self.merged, self._alias(merge.idiom), self._alias(merge.into))

        self._moved: dict[str, list[Entry]] = defaultdict(list)  # by the id that they were stored under
        for entry in standing:
            if self._respellings and entry.id in self._respellings:
                self._moved[entry.idiom].append(entry)

    @staticmethod
    def _unite(hosts: dict[str, str], guest: str, host: str) -> None:
        guest, host = hosts.get(guest, guest), hosts.get(host, host)
        if guest != host:
            hosts |= {each: host for each in hosts if hosts[each] == guest}
            hosts[guest] = host

    def _grouped(self, entries: Iterable[Entry]) -> dict[str, list[Entry]]:
        by_home = defaultdict(list)
        for entry in entries:
            by_home[self.home(entry)].append(entry)
        return dict(by_home)

    def _alias(self, stored_id: str) -> str:
        return self.aliases.get(stored_id, stored_id)

    def spelt_id(self, entry: Entry) -> str:
        """The id under which anything that is spelt as this entry now is gets stored."""
        if self._respellings and (own := self._respellings.get(entry.id)):
            return own[-1].alias or own[-1].into
        return entry.idiom

    def home(self, entry: Entry) -> str:
        return self._alias(self.spelt_id(entry))

    def current(self, stored_id: str) -> str:
        home = self._alias(stored_id)
        return self.merged.get(home, home)

    def has_joined(self, entry: EntryId) -> bool:
        """True for an entry that was respelt onto an idiom that was there before."""
        return any(each.joins for each in self._respellings.get(entry, ())[-1:])

    def is_guest(self, entry: Entry) -> bool:
        """True for an entry that came to its idiom by a decision, and so leaves it its gold."""
        return self.home(entry) in self.merged or self.has_joined(entry.id)

    def home_of_result(self, result: Result) -> str | None:
        """None where the idiom that was asked is gone: an answer to a misspelling says nothing of another."""
        for entry in self._moved.get(result.idiom, ()):
            if fold(entry.form) == fold(result.query):  # imported beside the entry after it had moved
                return self.home(entry)
        home = self._alias(result.idiom)
        return home if home in self._by_home and self._was_spelt(home, result.query) else None

    def current_of_result(self, result: Result) -> str | None:
        home = self.home_of_result(result)
        return self.current(home) if home else None

    def _was_spelt(self, home: str, query: str) -> bool:
        """False for what was asked while the idiom had a spelling that has been taken back."""
        if home.endswith(query):
            return True
        homes = [home, *(guest for guest, host in self.merged.items() if host == self.current(home))]
        forms = [home.partition(":")[2]]
        for entry in (entry for each in homes for entry in self._by_home.get(each, ())):
            earlier = (each.found[0] for each in self._respellings.get(entry.id, ()))
            forms += [entry.form, *entry.spellings, *earlier]
        return query in forms or any(spells(query, form, language_of(home)) for form in forms)

    def successor(self, stored_id: str) -> str | None:
        """The idiom that the counts and sentences stored under an id are now about, if any."""
        if self._alias(stored_id) in self._by_home:
            return self.current(stored_id)
        for entry in self._moved.get(stored_id, ()):
            if all(each.whole for each in self._respellings[entry.id]):
                return self.current(self.home(entry))
        return None
