"""Which snapshot a run fills, with what, and the filling of it."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial

from idiomkit._plural import counted
from idiomkit.chat.question import Outcome
from idiomkit.collectors.answer_store import AnswerStore, series, snapshot_name
from idiomkit.collectors.answers import EngineAnswer, EngineQuery, Unanswered
from idiomkit.collectors.engines import stored_name
from idiomkit.collectors.junk import why_junk
from idiomkit.collectors.options import Options
from idiomkit.collectors.route import Ask, Route
from idiomkit.collectors.scope import chosen_queries, purpose_of
from idiomkit.dataset.records import Snapshot, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import Journal
from idiomkit.errors import SiteChangedError, StoppedError

_RESUME = "Run the same command, without --refresh, to go on."
_FIRST_LOOK = 200  # answers, after which a run that has brought only junk is not worth going on with


@dataclass
class Collected:
    """What one call of `collect` did."""

    snapshot: Snapshot | None = None  # None if there was nothing to ask
    answers: list[EngineAnswer] = field(default_factory=list)
    unanswered: list[Unanswered] = field(default_factory=list)
    remaining: int = 0  # queries that the snapshot still lacks
    llm: Outcome = field(default_factory=Outcome)  # a model's requests and costs, and what stopped them

    @property
    def doubts(self) -> int:
        return sum(len(answer.misgivings) for answer in self.answers)


def _new_snapshot(dataset: Dataset, options: Options) -> Snapshot:
    engine, target = stored_name(dataset, options.store_as or options.engine), options.target
    name = snapshot_name(target, sentences=options.sentences)
    return Snapshot(
        engine, name, today(), options.via, options.refresh, sentences=options.sentences, target=target
    )


def _being_refreshed(known: list[Snapshot], new: Snapshot) -> list[Snapshot]:
    """The snapshots before the refresh that this run opens or continues. None where it only fills gaps."""
    if new.refresh:
        return known
    continues_refresh = known and known[-1].refresh and not known[-1].finished
    return known[:-1] if continues_refresh else []


class CollectionPlan:
    """Which snapshot to fill, and with what. Making a plan leaves the dataset text alone."""

    def __init__(self, dataset: Dataset, journal: Journal, route: Route, options: Options) -> None:
        self.route, self.since = route, options.since
        self._progress, self._notify = options.progress, options.notify
        new = _new_snapshot(dataset, options)
        known = series(dataset, new)
        self.whole = queries = chosen_queries(dataset, options, _being_refreshed(known, new))
        store_of = partial(AnswerStore, dataset, journal, route=route.name)
        self.left_open = [store_of(each) for each in known if not each.finished]
        if self.since is not None:
            unopened = store_of(replace(new, refresh=True), is_listed=False)
            self.store = self.left_open.pop() if self._pass_goes_on(known, queries, self.since) else unopened
            queries = self.store.stale(queries, self.since)
            self.whole = purpose_of(self.store.snapshot, dataset, options)
        elif known and not known[-1].finished and not new.refresh:
            self.store = self.left_open.pop()
            if self.store.snapshot.refresh:
                self.whole = purpose_of(self.store.snapshot, dataset, options) or queries
                queries = queries if options.is_narrowed else self.whole
        else:
            idioms = sorted({query.idiom for query in queries}) if options.is_narrowed and new.refresh else ()
            self.store = store_of(replace(new, idioms=tuple(idioms)), is_listed=False)
        route.admit(self.store)
        self.store.rescue()
        self.wanted = self.store.lacking(queries)
        self.recalled = self.store.recall(self.wanted)
        # A sentence with two idioms is asked once. Those that failed go last, to hold up no others.
        answered, failed = {answer.query for answer in self.recalled}, self.store.failed_before()
        distinct = {query.wording: query for query in self.wanted if query not in answered}
        in_order = sorted(distinct.values(), key=lambda query: self.store.key(query) in failed)
        self.to_ask = in_order[: options.limit]

    def _pass_goes_on(self, known: list[Snapshot], queries: list[EngineQuery], since: str) -> bool:
        """A pass takes each idiom once, as it goes stale, however many days that is.

        It is left unfinished only when its own results are stale, and all that it lacks have failed.
        """
        if not known or known[-1].finished or known[-1].idioms or not known[-1].refresh:
            return False
        current = self.left_open[-1]
        due = current.stale(queries, since)
        lacking, failed = current.lacking(due), current.failed_before()
        is_outlived = len(lacking) + len(current.pending()) < len(due)
        return not is_outlived or any(current.key(query) not in failed for query in lacking)

    def carry_out(self) -> Collected:
        store, route, collected = self.store, self.route, Collected()
        for earlier in self.left_open:
            earlier.merge(route.finish)
            if earlier.held:
                raise SiteChangedError(earlier.held)
        if not (self.wanted or store.is_listed):
            return collected
        with ExitStack() as tools:
            try:
                ask = tools.enter_context(route.start()) if self.to_ask else None
                self._open()
                collected.unanswered = self._ask(ask) if ask else []
            except BaseException as error:
                if store.is_listed:
                    self._keep_what_came(error)
                raise
        collected.answers = self._merge()
        for warning in route.warnings(collected.answers, store):
            self._notify(warning)
        lacking = store.lacking(self.whole)
        collected.remaining = len(lacking if self.since is None else store.stale(lacking, self.since))
        if (store.snapshot.refresh and lacking) or not store.drop_if_empty():
            if not lacking:
                store.mark_finished()
            collected.snapshot = store.snapshot if collected.answers or collected.unanswered else None
        return collected

    def _open(self) -> None:
        if not self.store.is_listed:
            for earlier in self.left_open:
                is_newest = earlier.snapshot == series(earlier.dataset, earlier.snapshot)[-1]
                if is_newest and not earlier.drop_if_empty():
                    self._notify(
                        f"Snapshot {earlier.snapshot.id} stays unfinished, since this run opens a new one."
                    )
            self.store.open()
        if self.recalled:
            self.store.put(*self.recalled)
            self._notify(
                f"Taking {counted(len(self.recalled), 'answer')} from the journal, the oldest of "
                f"{min(answer.date for answer in self.recalled)}. A further --refresh asks anew."
            )

    def _ask(self, ask: Ask) -> list[Unanswered]:
        snapshot, count, unanswered = self.store.snapshot, len(self.to_ask), []
        things = counted(count, "sentence" if snapshot.sentences else "idiom")
        self._notify(f"Asking for {things}, into {snapshot.id}.")
        for line in self.route.preview(count, self.store):
            self._notify(line)
        self._progress(0, count)
        with closing(ask(self.to_ask, self.store)) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                if isinstance(outcome, Unanswered):
                    unanswered.append(outcome)
                    self._notify(f"No result for {outcome.query.text[:40]}: {outcome.reason}.")
                self._progress(done, count)
                is_time_to_look = done == _FIRST_LOOK < count
                if is_time_to_look and why_junk(self.store.dataset, snapshot, self.store.pending()):
                    break
        return unanswered

    def _merge(self) -> list[EngineAnswer]:
        self.store.put(*self.store.recall(self.store.lacking(self.wanted)))  # a sentence's other idioms
        answers = self.store.merge(self.route.finish)
        if self.store.held:
            raise SiteChangedError(self.store.held)
        return answers

    def _keep_what_came(self, error: BaseException) -> None:
        resumable = isinstance(error, StoppedError | KeyboardInterrupt)
        kept, snapshot = len(self._merge()), self.store.snapshot
        if not (resumable and snapshot.refresh):
            self.store.drop_if_empty()
        if resumable or kept:
            self._notify(f"Kept {counted(kept, 'result')} in {snapshot.id}. {_RESUME}")
