"""Which idiom each entry belongs to, once people have respelt headwords and merged idioms."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.names import idiom_id, language_of
from idiomkit.dataset.older_corrections import Move, older_moves
from idiomkit.dataset.records import Correction, Entry, EntryId, Result
from idiomkit.dataset.spellings import SECOND
from idiomkit.languages import source_language
from idiomkit.languages.script import fold


def _is_older_respelling(correction: Correction) -> bool:
    return (
        correction.field == "headword"
        and not correction.has_ids
        and correction.text not in ((), correction.found)
    )


def linked_ids(correction: Correction) -> set[str]:
    """The correction's idiom, and any that it moves entries to or places one after."""
    ids, language = {correction.idiom}, language_of(correction.idiom)
    if correction.into:
        ids.add(correction.into)
    elif correction.after:
        ids.add(correction.after.idiom)
    elif correction.field == "idiom":
        ids.update(correction.text)
    elif _is_older_respelling(correction):
        forms = source_language(language).spellings(correction.text[0])
        ids.update(idiom_id(language, form) + mark for form in forms for mark in ("", SECOND))
    return ids


def with_linked(ids: Iterable[str], corrections: Iterable[Correction]) -> set[str]:
    """The ids, and all others whose records can change what their idioms are."""
    found, links = set(ids), [link for link in map(linked_ids, corrections) if len(link) > 1]
    while more := {key for link in links if link & found for key in link} - found:
        found |= more
    return found


class Identities:
    """An entry's home is the idiom that it was stored under, or the one that its respelling names.

    A home is an idiom of its own until it is merged into another.
    """

    def __init__(self, stored: Sequence[Entry], standing: Sequence[Entry], corrections: Corrections) -> None:
        """`stored` are the entries as read, and `standing` what `corrections` has made of them."""
        self.moves = _older_moves(stored, corrections)
        older_homes = {entry.idiom: move.into for entry, move in self.moves.items() if move.whole}
        for entry_id, respellings in corrections.respellings.items():
            was_whole = entry_id not in self.moves or self.moves[entry_id].whole
            whole = was_whole and all(each.whole for each in respellings)
            self.moves[entry_id] = Move(respellings[-1].into, whole)

        self.merged: dict[str, str] = {}  # a home, and the id of the idiom that it is part of
        for merge in (each for each in corrections.all if each.field == "idiom" and each.text):
            guest, host = merge.idiom, merge.text[0]
            if not merge.into:  # an older merge followed its idioms wherever they were respelt to
                guest, host = older_homes.get(guest, guest), older_homes.get(host, host)
            self._merge(self.current(guest), self.current(host))

        self._homes = {self.home(entry) for entry in standing}
        self._moved: dict[str, list[Entry]] = defaultdict(list)  # by the id that they were stored under
        for entry in standing:
            if entry.id in self.moves:
                self._moved[entry.idiom].append(entry)

    def _merge(self, guest: str, host: str) -> None:
        if guest != host:
            self.merged = {home: host if idiom == guest else idiom for home, idiom in self.merged.items()}
            self.merged[guest] = host

    def home(self, entry: Entry) -> str:
        return move.into if self.moves and (move := self.moves.get(entry.id)) else entry.idiom

    def current(self, home: str) -> str:
        return self.merged.get(home, home)

    def home_of_result(self, result: Result) -> str | None:
        """None where the idiom that was asked is gone: an answer to a misspelling says nothing of another."""
        for entry in self._moved.get(result.idiom, ()):
            if fold(entry.form) == fold(result.query):  # imported beside the entry after it had moved
                return self.home(entry)
        return result.idiom if result.idiom in self._homes else None

    def successor(self, stored_id: str) -> str | None:
        """The idiom that the counts and sentences stored under an id are now about, if any."""
        if stored_id in self._homes:
            return self.current(stored_id)
        joined = (entry for entry in self._moved.get(stored_id, ()) if self.moves[entry.id].whole)
        return next((self.current(self.home(entry)) for entry in joined), None)


def _older_moves(stored: Sequence[Entry], corrections: Corrections) -> dict[EntryId, Move]:
    """They follow from the older corrections alone, so that no later decision changes what they did."""
    if not (respellings := [*filter(_is_older_respelling, corrections.all)]):
        return {}
    older = Corrections(each for each in corrections.all if each.field == "headword" and not each.has_ids)
    concerned = set().union(*map(linked_ids, respellings))
    pairs = [(read, entry) for read in stored if read.idiom in concerned and (entry := older.apply(read))]
    return older_moves(pairs, respellings)
