"""The queue of doubts, and the decisions on them and on any other text."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from idiomkit.cleaning.audit import queue
from idiomkit.curation.corrections.drafts import Draft
from idiomkit.curation.decisions import undo
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.decision_records import Correction, PageCheck, Rereading
from idiomkit.dataset.decisions import read_corrections
from idiomkit.dataset.loading import load_catalogues
from idiomkit.dataset.records import DOUBTS, Doubt, Entry
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import IdiomkitError, InputError
from idiomkit.review.choices import Action, ReviewItem, Spot, State, add_to_draft, warning_on


class QuestionableError(InputError):
    """A typed text that is stored only if the person insists."""


@dataclass(frozen=True)
class Choice:
    """What a person did with one text. `subject` is a doubt's id, or any text's place."""

    subject: str | Spot
    action: Action
    typed: Sequence[str] = ()
    shown: Sequence[str | None] | None = None  # as `Item.shown` was when they saw it
    insist: bool = False


def _idioms_of(doubts: Iterable[Doubt]) -> set[str]:
    return {idiom for doubt in doubts for idiom in (doubt.idiom, doubt.variant or doubt.idiom)}


class ReviewQueue:
    """Keeps only the doubts. Each question reads its idioms afresh, so it sees what any other writer did."""

    def __init__(
        self,
        dataset: Dataset,
        find_more: Callable[[], Iterable[Doubt]] | None = None,
        stored: Sequence[Doubt] | None = None,
    ) -> None:
        """The `stored` doubts, by default the dataset's, are there at once. `find_more` runs meanwhile."""
        self.dataset, self._find_more = dataset, find_more
        self.doubts: dict[str, Doubt] = {}
        self.decided: list[Correction] = []
        self.audit_error = ""
        self._first_following: dict[str, str | None] = {}
        self._auditor: threading.Thread | None = None
        self._last_items: dict[str, ReviewItem] = {}
        self._last_corrections: set[Correction] = set()
        self._listing = threading.Lock()
        self._by_place: dict[tuple[str, str], list[Doubt]] = {}  # with the source
        self._audit_is_due = False
        self._load(list(dataset.read(DOUBTS)) if stored is None else stored)

    def _load(self, stored: Sequence[Doubt]) -> None:
        catalogues = self._catalogues(_idioms_of(stored))
        self._enqueue(queue(list(catalogues.values()), stored), catalogues)
        self._start_audit()

    def reload_doubts(self, source: str) -> None:
        """Take the doubts of a source that was read again in place of those it had."""
        with self._listing:
            self.doubts = {key: each for key, each in self.doubts.items() if each.source != source or each.by}
        self._load(list(self.dataset.read(DOUBTS, source=source)))

    def doubts_at(self, source: str, place: str) -> Sequence[Doubt]:
        return self._by_place.get((source, place), ())

    def _catalogues(self, ids: Iterable[str]) -> dict[str, Catalogue]:
        return {each.target: each for each in load_catalogues(self.dataset, only=set(ids))}

    def _enqueue(self, doubts: Iterable[Doubt], catalogues: dict[str, Catalogue]) -> None:
        new = {doubt.id: doubt for doubt in doubts}
        with self._listing:
            for key, doubt in new.items():
                if key not in self._first_following:
                    self._first_following[key] = self._item(Spot.of(doubt), None, catalogues).neighbour(1)
                self._last_items[key] = self._item(Spot.of(doubt), doubt, catalogues)
            self.doubts = dict(sorted((self.doubts | new).items(), key=lambda pair: -pair[1].score))
            by_place = defaultdict(list)
            for doubt in self.doubts.values():
                by_place[doubt.source, doubt.place].append(doubt)
            self._by_place = by_place

    def _start_audit(self) -> None:
        """One that is under way starts over, since it has read the text as it was."""

        def audit(find: Callable[[], Iterable[Doubt]]) -> None:
            try:
                while self._audit_is_due:
                    self._audit_is_due = False
                    doubts = list(find())
                    if not self._audit_is_due:
                        self._enqueue(doubts, self._catalogues(_idioms_of(doubts)))
            except (IdiomkitError, OSError) as error:
                self.audit_error = str(error)

        self._audit_is_due = True
        if self._find_more and not self.is_auditing:
            self._auditor = threading.Thread(target=audit, args=[self._find_more], daemon=True)
            self._auditor.start()

    @property
    def is_auditing(self) -> bool:
        return self._auditor is not None and self._auditor.is_alive()

    def wait_for_audit(self) -> None:
        if self._auditor:
            self._auditor.join()

    def _item(self, spot: Spot, doubt: Doubt | None, catalogues: dict[str, Catalogue]) -> ReviewItem:
        catalogue = catalogues.get(spot.target) or next(iter(catalogues.values()))
        record, translations, text = spot.find_in(catalogue)
        idiom = catalogue.idiom_of(record) if isinstance(record, Entry) else catalogue.get(spot.idiom)
        decision = catalogue.corrections.settling(doubt) if doubt else None
        variant = catalogue.get(doubt.variant) if doubt and doubt.variant else None
        state: State
        if decision:
            state = "decided"
        elif doubt and doubt.variant:
            state = "open" if idiom and variant else "gone"
        elif record or spot.field == "other":
            state = "open"
        else:
            state = "gone"
        following = self._first_following.get(doubt.id if doubt else "")
        return ReviewItem(spot, record, translations, text, idiom, state, doubt, decision, following, variant)

    def items(self, subjects: Sequence[str | Spot]) -> list[ReviewItem]:
        if any(isinstance(each, str) and each not in self.doubts for each in subjects):
            raise InputError("That doubt is not in this queue. It may have been decided earlier.")
        pairs = [
            (Spot.of(self.doubts[each]), self.doubts[each]) if isinstance(each, str) else (each, None)
            for each in subjects
        ]
        doubted = _idioms_of(doubt for _, doubt in pairs if doubt)
        catalogues = self._catalogues(doubted.union(spot.idiom for spot, _ in pairs))
        return [self._item(spot, doubt, catalogues) for spot, doubt in pairs]

    def all_items(self) -> list[ReviewItem]:
        """Every doubt of the queue. Only those of idioms with a new decision are looked at again."""
        with self._listing:
            corrections = set(read_corrections(self.dataset))
            changed = corrections ^ self._last_corrections
            touched = set().union(*(each.idioms for each in changed))
            touched.update(*(each.covers for each in changed if isinstance(each, PageCheck)))
            if stale := [key for key, doubt in self.doubts.items() if touched & _idioms_of([doubt])]:
                self._last_items.update(zip(stale, self.items(stale), strict=True))
            self._last_corrections = corrections
            return [self._last_items[key] for key in self.doubts]

    def decide(self, *choices: Choice) -> list[Correction]:
        """Save choices at once, as one decision."""
        if any(isinstance(each.subject, str) and each.subject not in self.doubts for each in choices):
            self.wait_for_audit()  # a page that was open before a restart may name one of its doubts
        with self.dataset.lock():
            items = self.items([choice.subject for choice in choices])
            needs_all = any(item.spot.field in ("headword", "other") for item in items)  # to name any idiom
            only = None if needs_all else {item.spot.idiom for item in items}
            draft = Draft(self.dataset, only=only)
            for item, choice in zip(items, choices, strict=True):
                _add_choice(draft, item, choice)
            stored = draft.store()
        self.decided += stored
        return stored

    def undo(self, decision_id: str) -> list[Correction]:
        """Take back any decision, made since the server started or before."""
        taken = undo(self.dataset, decision_id)
        if isinstance(taken[0], Rereading):
            self.reload_doubts(taken[0].source)
        elif not set(taken) <= set(self.decided):
            self._start_audit()  # its doubts were not in the queue
        self.decided = [each for each in self.decided if each not in taken]
        return taken


def _add_choice(draft: Draft, item: ReviewItem, choice: Choice) -> None:
    if item.state == "decided":
        raise InputError("This doubt is already settled. Undo that decision to make another.")
    is_outdated = choice.shown is not None and list(choice.shown) != item.shown
    if item.state == "gone" or (is_outdated and not choice.typed):
        raise InputError("Nothing was saved: this entry has changed since it was shown. Look at it again.")
    # What is typed in place of a text depends on that text alone.
    if choice.shown and choice.shown[0] != item.shown[0] and choice.action != "add" and not choice.insist:
        raise QuestionableError("Not saved yet: this text was changed elsewhere while you typed.")
    for correction in add_to_draft(draft, item, choice.action, choice.typed):
        if choice.typed and not choice.insist and (warning := warning_on(correction)):
            raise QuestionableError(f"Not saved yet: {warning}.")
