"""`collect`: one engine's pass over a dataset."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace

from idiomkit._lists import as_list
from idiomkit._plural import counted
from idiomkit._progress import Progress, no_progress
from idiomkit.chat.question import Outcome, Watcher
from idiomkit.chat.settings import LlmSettings
from idiomkit.collectors.answer_store import AnswerStore, series
from idiomkit.collectors.answers import EngineAnswer, Read, Unanswered
from idiomkit.collectors.engines import open_route, stored_name
from idiomkit.collectors.model import ModelRoute
from idiomkit.collectors.options import Options, Via
from idiomkit.collectors.route import Ask, Report, Route
from idiomkit.collectors.scope import QueryScope
from idiomkit.dataset.records import Snapshot, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import Journal, journal_to_read
from idiomkit.errors import StoppedError, UsageError, explaining_file_errors
from idiomkit.languages import chosen_language
from idiomkit.languages.targets import DEFAULT_TARGET

_RESUME = "Run the same command, without --refresh, to go on."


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


@explaining_file_errors()
def collect(
    dataset: Dataset,
    engine: str,
    *,
    via: Via = "web",
    read: Read = "both",
    base_url: str | None = None,
    delay: float | None = None,
    settle: float | None = None,
    visible: bool = False,
    limit: int | None = None,
    refresh: bool = False,
    sentences: bool = False,
    language: str | None = None,
    names: Sequence[str] = (),
    frequent: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    store_as: str | None = None,
    progress: Progress = no_progress,
    notify: Callable[[str], None] = lambda message: None,
    target: str = DEFAULT_TARGET,
    test_set: str | None = None,
    llm: LlmSettings | None = None,
    dry_run: bool = False,
    watcher: Watcher | None = None,
) -> Collected:
    """Continue the engine's unfinished snapshot in this target, or else ask for what lacks a result.

    `engine` is "google", "deepl" or a profile of the dataset's, and `store_as` another name to store its
    results under. With `via="llm"` it is any name for the model of `llm`, and `dry_run` only estimates.
    `refresh` opens a new snapshot and asks for everything again. `notify` gets warnings and news as they
    arise. Whatever ends the run, its finished results are in the dataset text afterwards.
    """
    language, names = chosen_language(language), as_list(names)
    options = Options(
        engine,
        via=via,
        read=read,
        base_url=base_url,
        delay=delay,
        settle=settle,
        visible=visible,
        target=target,
        llm=llm,
        watcher=watcher,
    )
    route = open_route(dataset, options, notify)
    sentences = sentences or test_set is not None
    scope = QueryScope(options.target, sentences, test_set, language, names, frequent, sample, seed)
    name = today()
    if sentences:
        name += "-sentences"
    if scope.target != DEFAULT_TARGET:
        name += f"-{scope.target}"
    engine = stored_name(dataset, store_as or engine)
    new = Snapshot(engine, name, today(), options.via, refresh, sentences=sentences, target=scope.target)
    if dry_run:
        if not isinstance(route, ModelRoute):
            raise UsageError("--dry-run goes with --via llm. To try a site or an API, use --check.")
        with journal_to_read(dataset.folder) as journal:
            plan = _Plan(dataset, journal, route, scope, new, limit)
        return Collected(llm=route.estimate(plan.to_ask, plan.store))
    with dataset.lock(), dataset.journal() as journal:
        collected = _Plan(dataset, journal, route, scope, new, limit).carry_out(progress, notify)
    return replace(collected, llm=route.outcome) if isinstance(route, ModelRoute) else collected


def _being_refreshed(known: list[Snapshot], new: Snapshot) -> list[Snapshot]:
    """The snapshots before the refresh that this run opens or continues. None where it only fills gaps."""
    if new.refresh:
        return known
    continues_refresh = known and known[-1].refresh and not known[-1].finished
    return known[:-1] if continues_refresh else []


class _Plan:
    """Which snapshot to fill, and with what. Making a plan leaves the dataset text alone."""

    def __init__(
        self,
        dataset: Dataset,
        journal: Journal,
        route: Route,
        scope: QueryScope,
        new: Snapshot,
        limit: int | None,
    ) -> None:
        self.route = route
        known = series(dataset, new)
        self.whole = queries = scope.queries(dataset, _being_refreshed(known, new))
        self.left_open = [
            AnswerStore(dataset, journal, each, route.name) for each in known if not each.finished
        ]
        if known and not known[-1].finished and not new.refresh:
            self.store = self.left_open.pop()
            if self.store.snapshot.refresh:
                self.whole = scope.purpose(dataset, self.store.snapshot) or queries
                queries = queries if scope.is_narrowed else self.whole
        else:
            idioms = sorted({query.idiom for query in queries}) if scope.is_narrowed and new.refresh else ()
            self.store = AnswerStore(
                dataset, journal, replace(new, idioms=tuple(idioms)), route.name, is_listed=False
            )
        route.admit(self.store)
        self.store.rescue()
        self.wanted = self.store.lacking(queries)
        self.recalled = self.store.recall(self.wanted)
        # A sentence with two idioms is asked once. Those that failed go last, to hold up no others.
        answered, failed = {answer.query for answer in self.recalled}, self.store.failed_before()
        distinct = {query.wording: query for query in self.wanted if query not in answered}
        self.to_ask = sorted(distinct.values(), key=lambda query: self.store.key(query) in failed)[:limit]

    def carry_out(self, progress: Progress, notify: Report) -> Collected:
        store, route, collected = self.store, self.route, Collected()
        for earlier in self.left_open:
            earlier.merge(route.finish)
        if not (self.wanted or store.is_listed):
            return collected
        with ExitStack() as tools:
            try:
                ask = tools.enter_context(route.start()) if self.to_ask else None
                self._open(notify)
                collected.unanswered = self._ask(ask, progress, notify) if ask else []
            except BaseException as error:
                if store.is_listed:
                    self._keep_what_came(error, notify)
                raise
        collected.answers = self._merge()
        for warning in route.warnings(collected.answers, store):
            notify(warning)
        collected.remaining = len(store.lacking(self.whole))
        if (store.snapshot.refresh and collected.remaining) or not store.drop_if_empty():
            if not collected.remaining:
                store.mark_finished()
            collected.snapshot = store.snapshot if collected.answers or collected.unanswered else None
        return collected

    def _open(self, notify: Report) -> None:
        if not self.store.is_listed:
            for earlier in self.left_open:
                is_newest = earlier.snapshot == series(earlier.dataset, earlier.snapshot)[-1]
                if is_newest and not earlier.drop_if_empty():
                    notify(
                        f"Snapshot {earlier.snapshot.id} stays unfinished, since --refresh opens a new one."
                    )
            self.store.open()
        if self.recalled:
            self.store.put(*self.recalled)
            notify(
                f"Taking {counted(len(self.recalled), 'answer')} from the journal, the oldest of "
                f"{min(answer.date for answer in self.recalled)}. A further --refresh asks anew."
            )

    def _ask(self, ask: Ask, progress: Progress, notify: Report) -> list[Unanswered]:
        snapshot, count, unanswered = self.store.snapshot, len(self.to_ask), []
        things = counted(count, "sentence" if snapshot.sentences else "idiom")
        for line in (
            f"Asking for {things}, into {snapshot.id}.",
            *self.route.preview(count, self.store),
        ):
            notify(line)
        progress(0, count)
        with closing(ask(self.to_ask, self.store)) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                if isinstance(outcome, Unanswered):
                    unanswered.append(outcome)
                    notify(f"No result for {outcome.query.text[:40]}: {outcome.reason}.")
                progress(done, count)
        return unanswered

    def _merge(self) -> list[EngineAnswer]:
        self.store.put(*self.store.recall(self.store.lacking(self.wanted)))  # a sentence's other idioms
        return self.store.merge(self.route.finish)

    def _keep_what_came(self, error: BaseException, notify: Report) -> None:
        resumable = isinstance(error, StoppedError | KeyboardInterrupt)
        kept, snapshot = len(self._merge()), self.store.snapshot
        if not (resumable and snapshot.refresh):
            self.store.drop_if_empty()
        if resumable or kept:
            notify(f"Kept {counted(kept, 'result')} in {snapshot.id}. {_RESUME}")
