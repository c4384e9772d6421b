"""`collect`: one engine's pass over a dataset."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from idiomkit.collectors.answers import Answer, Query, Read, Unanswered
from idiomkit.collectors.ledger import Ledger, own_snapshots, queries_for
from idiomkit.collectors.options import Options
from idiomkit.collectors.pipeline import Asker, finish_reading, start_api, start_web
from idiomkit.dataset.catalogue import load_catalogue
from idiomkit.dataset.folder import Dataset
from idiomkit.dataset.progress import Progress, no_progress
from idiomkit.dataset.records import Snapshot, today
from idiomkit.dataset.selection import select_idioms
from idiomkit.errors import InputError, StoppedError

_RESUME = "Run the same command, without --refresh, to go on."


@dataclass
class Collected:
    """What one call of `collect` did."""

    snapshot: Snapshot | None = None  # None if there was nothing to ask
    answers: list[Answer] = field(default_factory=list)
    unanswered: list[Unanswered] = field(default_factory=list)
    remaining: int = 0  # queries that the snapshot still lacks

    @property
    def doubts(self) -> int:
        return sum(len(answer.misgivings) for answer in self.answers)


def collect(
    dataset: Dataset,
    engine: str,
    *,
    via: Literal["web", "api"] = "web",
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
) -> Collected:
    """Continue the engine's unfinished snapshot, or else ask for what lacks a result.

    `engine` is "google" or "deepl", and `store_as` another name to store its results under. `refresh` opens
    a new snapshot and asks for everything again. `notify` gets warnings and news as they arise. Whatever
    ends the run, its finished results are in the dataset text afterwards.
    """
    options = Options(engine, via, read, base_url, delay, settle, visible)
    profile = options.profile(dataset)
    name = store_as or engine
    finish = partial(finish_reading, dataset, profile)
    with dataset.lock(), dataset.journal() as journal, ExitStack() as tools:
        catalogue = load_catalogue(dataset, language=language, machine=False)
        idioms = select_idioms(dataset, catalogue, names=names, frequent=frequent, sample=sample, seed=seed)
        narrowed = bool(language or names or frequent or sample)
        if not (queries := queries_for(dataset, catalogue, idioms, sentences)):
            raise InputError(_nothing_to_ask(sentences and bool(idioms)))

        earlier = [Ledger(dataset, journal, s) for s in own_snapshots(dataset, name, sentences)]
        for unfinished in (ledger for ledger in earlier if not ledger.snapshot.finished):
            unfinished.merge(finish)  # what a killed run left in the journal
        last = earlier[-1] if earlier and not earlier[-1].snapshot.finished else None
        scope = tuple(sorted(idiom.id for idiom in idioms)) if narrowed and refresh else ()
        label = f"{today()}-sentences" if sentences else today()
        new = Snapshot(name, label, today(), via, refresh, sentences=sentences, idioms=scope)
        ledger = last if last and not refresh else Ledger(dataset, journal, new)

        whole = queries  # all that the snapshot is for, which a later selection does not change
        if ledger is last and last.snapshot.refresh:
            everything = load_catalogue(dataset, machine=False) if language else catalogue
            meant = map(everything.idioms.get, last.snapshot.idioms or everything.idioms)
            whole = queries_for(dataset, everything, filter(None, meant), sentences)
            queries = queries if narrowed else whole
        if not (wanted := ledger.lacking(queries, is_new=ledger is not last)):
            return _close(ledger, whole, Collected()) if ledger is last else Collected()

        ask = (
            start_api(options) if via == "api" else tools.enter_context(start_web(dataset, options, profile))
        )
        if ledger is not last:
            if last and not last.drop_if_empty():
                notify(f"Snapshot {last.snapshot.id} stays unfinished.")
            ledger.open()
        failed = ledger.failed_before()
        wanted = sorted(wanted, key=lambda query: ledger.key(query) in failed)[:limit]
        notify(_plan(ledger.snapshot, len(wanted), options, profile.settle))
        collected = _gather(ledger, ask, wanted, finish, progress, notify)
        if via == "web" and profile.has_alternatives and not sentences:
            _warn_of_no_alternatives(collected.answers, read, notify)
        return _close(ledger, whole, collected)


def _gather(
    ledger: Ledger,
    ask: Asker,
    queries: list[Query],
    finish: Callable[[Answer], Answer],
    progress: Progress,
    notify: Callable[[str], None],
) -> Collected:
    collected = Collected()
    progress(0, len(queries))
    try:
        with closing(ask(queries, ledger)) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                if isinstance(outcome, Unanswered):
                    collected.unanswered.append(outcome)
                    notify(f"No result for {outcome.query.text[:40]}: {outcome.reason}.")
                progress(done, len(queries))
    except BaseException as error:
        resumable = isinstance(error, StoppedError | KeyboardInterrupt)
        kept = len(ledger.merge(finish))
        if not (resumable and ledger.snapshot.refresh):
            ledger.drop_if_empty()
        if resumable or kept:
            notify(f"Kept {kept:,} of {len(queries):,} results in {ledger.snapshot.id}. {_RESUME}")
        raise
    collected.answers = ledger.merge(finish)
    return collected


def _close(ledger: Ledger, whole: list[Query], collected: Collected) -> Collected:
    collected.remaining = len(ledger.lacking(whole))
    if (ledger.snapshot.refresh and collected.remaining) or not ledger.drop_if_empty():
        if not collected.remaining:
            ledger.mark_finished()
        collected.snapshot = ledger.snapshot if collected.answers or collected.unanswered else None
    return collected


def _nothing_to_ask(sentences: bool) -> str:
    if sentences:
        return "The dataset has no sentences for these idioms. Make some with `idiomkit llm run`."
    return "The dataset has no such idioms. Bring some in with `idiomkit import`, `ocr` or `add`."


def _plan(snapshot: Snapshot, count: int, options: Options, settle: float) -> str:
    things = ("sentence" if snapshot.sentences else "idiom") + "s" * (count != 1)
    minutes = count * (options.pause + settle + 1) / 60 if options.via == "web" else 0
    time = f"{minutes / 60:.1f} hours" if minutes >= 90 else f"{minutes:.0f} minutes"
    return f"Asking for {count:,} {things}, into {snapshot.id}" + (
        f": about {time}." if minutes >= 2 else "."
    )


def _warn_of_no_alternatives(answers: list[Answer], read: Read, notify: Callable[[str], None]) -> None:
    if answers and all(len(answer.translations) == 1 for answer in answers):
        step = "Try --read both" if read == "page" else "Look at the page with --check --show-browser"
        notify(
            "Warning: no alternatives were found in this run, though about three idioms in four "
            f"usually have some. The page may have changed. {step}."
        )
