"""`collect`: one engine's pass over a dataset."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from idiomkit._lists import as_list
from idiomkit._progress import Progress, no_progress
from idiomkit.chat.question import Watcher
from idiomkit.chat.settings import LlmSettings
from idiomkit.collectors.answer_store import snapshot_name
from idiomkit.collectors.answers import Read
from idiomkit.collectors.engines import open_route, stored_name
from idiomkit.collectors.model import ModelRoute
from idiomkit.collectors.options import Options, Via
from idiomkit.collectors.plan import Collected, CollectionPlan
from idiomkit.collectors.route import Route
from idiomkit.collectors.scope import QueryScope
from idiomkit.dataset.records import Snapshot, days_ago, today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import FAILURES_JOB, journal_to_read
from idiomkit.errors import IdiomkitError, UsageError, explaining_file_errors
from idiomkit.languages import chosen_language
from idiomkit.languages.targets import DEFAULT_TARGET, served_target

_OLDEST = 36_500  # days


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
    older_than: int | None = None,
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
    model: str | None = None,
    llm: LlmSettings | None = None,
    dry_run: bool = False,
    watcher: Watcher | None = None,
) -> Collected:
    """Continue the engine's unfinished snapshot in this target, or else ask for what lacks a result.

    `engine` is "google", "deepl" or a profile of the dataset's, and `store_as` another name to store its
    results under. With `via="llm"` it is any name for the model of `llm`, and `dry_run` only estimates.
    `refresh` opens a new snapshot and asks for everything again. `older_than` asks for what has no result
    from the last so many days, and may be given every day. `notify` gets warnings and news as they arise.
    Whatever ends the run, its finished results are in the dataset text afterwards.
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
        model=model,
        llm=llm,
        watcher=watcher,
    )
    route = open_route(dataset, options, notify)
    target = served_target(options.target, route.target_codes) if route.target_codes else options.target
    if target != options.target:
        notify(f"{engine} has no {options.target}, so its results are stored as {target}.")
    if older_than is not None and (refresh or not 0 <= older_than <= _OLDEST):
        raise UsageError(f"--older-than takes 0 to {_OLDEST:,} days, and does not go with --refresh.")
    since = None if older_than is None else days_ago(older_than)
    sentences = sentences or test_set is not None
    scope = QueryScope(target, sentences, test_set, language, names, frequent, sample, seed, since)
    engine, name = stored_name(dataset, store_as or engine), snapshot_name(target, sentences=sentences)
    new = Snapshot(engine, name, today(), options.via, refresh, sentences=sentences, target=target)
    if dry_run:
        if not isinstance(route, ModelRoute):
            raise UsageError("--dry-run goes with --via llm. To try a site or an API, use --check.")
        with journal_to_read(dataset.folder) as journal:
            plan = CollectionPlan(dataset, journal, route, scope, new, limit)
        return Collected(llm=route.estimate(plan.to_ask, plan.store))
    with dataset.lock(), dataset.journal() as journal:
        plan, run = CollectionPlan(dataset, journal, route, scope, new, limit), f"{engine} {target}"
        try:
            collected = plan.carry_out(progress, notify)
        except IdiomkitError as error:
            journal.put(FAILURES_JOB, run, {"date": today(), "message": str(error)})
            raise
        if failure := _shortfall(collected, route):
            journal.put(FAILURES_JOB, run, {"date": today(), "message": failure})
        else:
            journal.forget(FAILURES_JOB, run)
    return replace(collected, llm=route.outcome) if isinstance(route, ModelRoute) else collected


def _shortfall(collected: Collected, route: Route) -> str:
    """What went wrong in a run that raised nothing."""
    if isinstance(route, ModelRoute) and route.outcome.stopped:
        return str(route.outcome.stopped)
    if unanswered := collected.unanswered:
        return f"{len(unanswered):,} got no result, the last because {unanswered[-1].reason}."
    return ""
