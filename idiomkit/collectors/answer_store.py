"""A collection's books: which snapshot is open, what it still lacks, and what the journal holds for it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

from pydantic import TypeAdapter

from idiomkit.collectors.answers import EngineAnswer, EngineQuery, Misgiving
from idiomkit.collectors.junk import why_junk
from idiomkit.dataset.decision_records import Withdrawal
from idiomkit.dataset.decisions import read_corrections, record_decision, snapshots_by_age, withdrawals
from idiomkit.dataset.records import (
    DOUBTS,
    RESULTS,
    SENTENCE_RESULTS,
    SNAPSHOTS,
    Doubt,
    Result,
    Snapshot,
    today,
)
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import Journal
from idiomkit.dataset.storage.table import Table
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.languages.targets import DEFAULT_TARGET
from idiomkit.net.text import BROKEN, made_safe

_KIND = attrgetter("engine", "sentences", "target")
_ANSWER = TypeAdapter(EngineAnswer)


def series(dataset: Dataset, like: Snapshot) -> list[Snapshot]:
    """The snapshots of one engine, kind and target, oldest first."""
    return [snapshot for snapshot in snapshots_by_age(dataset) if _KIND(snapshot) == _KIND(like)]


def snapshot_name(target: str, *, sentences: bool) -> str:
    parts = [today()]
    if sentences:
        parts.append("sentences")
    if target != DEFAULT_TARGET:
        parts.append(target)
    return "-".join(parts)


def _answer(value: Any) -> EngineAnswer:
    """A journal may hold text from a version that did not make it safe."""
    return _ANSWER.validate_python(made_safe(value))


def _value(answer: EngineAnswer) -> Any:
    return _ANSWER.dump_python(answer, mode="json")


@dataclass
class AnswerStore:
    """One snapshot. An answer goes to the journal twice as it arrives: as pending until the text has it, and
    for good, so that it is not paid for again if git takes the text back."""

    dataset: Dataset
    journal: Journal
    snapshot: Snapshot
    route: str
    is_listed: bool = True  # in the dataset text
    held: str = ""  # once it has held back some answers, what to tell the user

    @property
    def _pending_job(self) -> str:
        return f"collect/{self.snapshot.id}"

    @property
    def _kept_job(self) -> str:
        return f"answers/{self.snapshot.engine}/{self.snapshot.target}/{self.route}"

    @property
    def _table(self) -> Table[Result]:
        return SENTENCE_RESULTS if self.snapshot.sentences else RESULTS

    @cached_property
    def refreshes(self) -> list[str]:
        """The names of the refreshes before this snapshot."""
        refreshes = (each for each in series(self.dataset, self.snapshot) if each.refresh)
        return [each.name for each in refreshes if not (self.is_listed and each == self.snapshot)]

    @property
    def _occasion(self) -> str:
        """Which refresh this is, in words that stay the same when it is undone and run again."""
        return " ".join(["refresh", *self.refreshes[-1:]]) if self.snapshot.refresh else ""

    def key(self, query: EngineQuery) -> str:
        """An idiom counts as done even after its spelling is corrected; a sentence is its text."""
        return f"{query.idiom} {query.text}" if self.snapshot.sentences else query.idiom

    def results(self, *, own: bool) -> Iterator[Result]:
        """The engine's stored results in this target: this snapshot's own, or every snapshot's."""
        if not own:
            yield from self._results_of(series(self.dataset, self.snapshot))
        elif self.is_listed:
            yield from self._results_of([self.snapshot])

    def _results_of(self, snapshots: Iterable[Snapshot]) -> Iterator[Result]:
        for snapshot in snapshots:
            stored = self.dataset.read(self._table, engine=snapshot.engine, snapshot=snapshot.name)
            yield from (row for row in stored if row.translations)

    def withdrawn(self) -> dict[Snapshot, Withdrawal]:
        """The snapshots of its series that nothing uses, oldest first."""
        decided = withdrawals(read_corrections(self.dataset))
        alike = (each for each in self.dataset.read(SNAPSHOTS) if _KIND(each) == _KIND(self.snapshot))
        return {each: decided[each.id] for each in alike if each.id in decided}

    def pending(self) -> list[EngineAnswer]:
        """The answers that the text is still to get."""
        if not self.is_listed:
            return []
        return [_answer(value) for _, value in self.journal.items(self._pending_job)]

    def lacking(self, queries: Iterable[EngineQuery]) -> list[EngineQuery]:
        """The queries that have no result yet, or that this snapshot is to ask again."""
        anywhere, here = (
            {self.key(EngineQuery(result.idiom, result.query)) for result in self.results(own=own)}
            for own in (False, True)
        )
        pending, scope = {self.key(answer.query) for answer in self.pending()}, set(self.snapshot.idioms)

        def is_done(query: EngineQuery) -> bool:
            renewed = self.snapshot.refresh and (not scope or query.idiom in scope)
            return self.key(query) in pending or self.key(query) in (here if renewed else anywhere)

        return [query for query in queries if not is_done(query)]

    def stale(self, queries: Iterable[EngineQuery], since: str) -> list[EngineQuery]:
        """The queries with no result from that date on, the oldest first."""
        dates: dict[str, str] = {}
        for result in self.results(own=False):
            key = self.key(EngineQuery(result.idiom, result.query))
            dates[key] = max(result.date, dates.get(key, ""))
        due = (query for query in queries if dates.get(self.key(query), "") < since)
        return sorted(due, key=lambda query: dates.get(self.key(query), ""))

    def recall(self, queries: Iterable[EngineQuery]) -> list[EngineAnswer]:
        """The answers that this route has already given to these texts. A refresh takes only its own."""
        kept = ((query, self.journal.get(self._kept_job, query.wording)) for query in queries)
        answers = [
            replace(_answer(value["answer"]), query=query)
            for query, value in kept
            if value and self._occasion in ("", value["occasion"])
        ]
        refused = {(each.query, each.date) for each in self._results_of(self.withdrawn())} if answers else ()
        return [answer for answer in answers if (answer.query.text, answer.date) not in refused]

    def put(self, *answers: EngineAnswer) -> None:
        with self.journal.together():
            for answer in answers:
                self.journal.put(self._pending_job, self.key(answer.query), _value(answer))
                self._keep(answer)

    def _keep(self, answer: EngineAnswer) -> None:
        value = {"occasion": self._occasion, "answer": _value(answer)}
        self.journal.put(self._kept_job, answer.query.wording, value)

    def rescue(self) -> None:
        """Keep this host's answers that an older version left pending for a snapshot that is gone."""
        if self.snapshot.target != DEFAULT_TARGET:
            return
        listed = {f"collect/{snapshot.id}" for snapshot in self.dataset.read(SNAPSHOTS)}
        gone = set(self.journal.jobs(f"collect/{self.snapshot.engine}/")) - listed
        for job in sorted(gone):
            for key, value in self.journal.items(job):
                if "visible" not in value and value["host"] in self.route.split():
                    self._keep(_answer(value))
                    self.journal.forget(job, key)

    def disown(self, query: EngineQuery) -> None:
        """Drop an answer that turned out to be none."""
        self.journal.forget(self._kept_job, query.wording)
        self.journal.forget(self._pending_job, self.key(query))

    def log_failure(self, query: EngineQuery, reason: str) -> None:
        self.journal.log_attempt(self._pending_job, self.key(query), "failed", reason)

    def failed_before(self) -> Collection[str]:
        """The keys of queries that have failed in this snapshot."""
        return {attempt.key for attempt in self.journal.attempts(self._pending_job)}

    def merge(self, finish: Callable[[EngineAnswer], EngineAnswer]) -> list[EngineAnswer]:
        """Add the pending answers to the text, or hold them back. `finish` completes one that awaits OCR."""
        answers = [_with_damage_noted(finish(each) if each.awaits_ocr else each) for each in self.pending()]
        if reason := why_junk(self.dataset, self.snapshot, answers):
            self._hold(answers, reason)
        else:
            with self.dataset.transaction() as text:
                self._write(text, self.snapshot, answers)
        self.journal.clear(self._pending_job)
        return answers

    def _hold(self, answers: list[EngineAnswer], reason: str) -> None:
        """They go into a snapshot of their own, so that a pass keeps the answers of its good days.

        For as long as a site goes on like this, one snapshot takes them all.
        """
        used = max((each.date for each in self.results(own=False)), default="")
        waiting = [pair for pair in self.withdrawn().items() if pair[1].held and pair[0].date >= used]
        with self.dataset.transaction() as text:
            if not any(self.results(own=True)):
                text.drop_snapshot(self.snapshot)
                self.is_listed = False
            if waiting:
                snapshot, holding = waiting[-1]
            else:
                name = snapshot_name(self.snapshot.target, sentences=False)
                apart = replace(
                    self.snapshot, name=name, date=today(), refresh=False, finished=True, idioms=()
                )
                snapshot = text.open_snapshot(apart)
                holding = Withdrawal(snapshot.engine, snapshot.name, held=True)
                holding = replace(holding, decision=record_decision(text, [holding], reason)[0].decision)
            self._write(text, snapshot, answers)
        with self.journal.together():
            for answer in answers:
                self.disown(answer.query)
        self.held = (
            f"{reason}. They are held back in {snapshot.id}, which nothing uses. Keep it with `idiomkit undo "
            f"{holding.decision}`, or settle it with `idiomkit remove --snapshot {snapshot.id}`."
        )

    def _write(self, text: Transaction, snapshot: Snapshot, answers: list[EngineAnswer]) -> None:
        for language in sorted({answer.query.language for answer in answers}):
            parts = {"language": language, "engine": snapshot.engine, "snapshot": snapshot.name}
            stored = {(result.idiom, result.query) for result in text.read(self._table, **parts)}
            new = [each for each in answers if each.query.language == language and each.query not in stored]
            new.sort(key=attrgetter("query"))
            text.add_part(self._table, [_result(snapshot, answer) for answer in new], **parts)
            doubts = [doubt for answer in new for doubt in _doubts(snapshot, answer)]
            text.add_part(DOUBTS, doubts, language=language, source=snapshot.engine)

    def open(self) -> None:
        with self.dataset.transaction() as text:
            self.snapshot, self.is_listed = text.open_snapshot(self.snapshot), True
        self.journal.clear(self._pending_job)  # of an earlier snapshot of this name, which git took back
        vars(self).pop("refreshes", None)  # an empty one may just have been dropped

    def mark_finished(self) -> None:
        self.snapshot = replace(self.snapshot, finished=True)
        with self.dataset.transaction() as text:
            text.save_snapshot(self.snapshot)

    def drop_if_empty(self) -> bool:
        """Take a snapshot that never got a result off the list."""
        if any(self.results(own=True)):
            return False
        with self.dataset.transaction() as text:
            text.drop_snapshot(self.snapshot)
        return True


def _with_damage_noted(answer: EngineAnswer) -> EngineAnswer:
    damaged = (
        Misgiving(text, "it came with a broken character", 0.9, text.replace(BROKEN, "").strip() or None)
        for text in answer.translations
        if BROKEN in text
    )
    return replace(answer, misgivings=(*answer.misgivings, *damaged))


def _result(snapshot: Snapshot, answer: EngineAnswer) -> Result:
    return Result(
        idiom=answer.query.idiom,
        engine=snapshot.engine,
        snapshot=snapshot.name,
        query=answer.query.text,
        translations=answer.translations,
        method=answer.method,
        date=answer.date,
        host=answer.host,
        evidence=answer.evidence,
        target=snapshot.target,
        visible=answer.visible,
        model=answer.model,
    )


def _doubts(snapshot: Snapshot, answer: EngineAnswer) -> Iterable[Doubt]:
    for text, reason, score, suggestion in answer.misgivings:
        yield Doubt(
            idiom=answer.query.idiom,
            source=snapshot.engine,
            field="other" if snapshot.sentences else "translation",
            text=text,
            reason=reason,
            score=score,
            suggestion=suggestion,
            evidence=answer.evidence,
            place=snapshot.id,
            target=snapshot.target,
        )
