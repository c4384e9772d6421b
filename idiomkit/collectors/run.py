"""`collect`: one engine's pass over a dataset."""

from dataclasses import replace

from idiomkit._keywords import keywords_of
from idiomkit.collectors.engines import open_route
from idiomkit.collectors.model import ModelRoute
from idiomkit.collectors.options import Options
from idiomkit.collectors.plan import Collected, CollectionPlan
from idiomkit.collectors.route import Route
from idiomkit.dataset.records import today
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import FAILURES_JOB, journal_to_read
from idiomkit.errors import IdiomkitError, UsageError
from idiomkit.languages.targets import served_target


@keywords_of(Options)
def collect(dataset: Dataset, options: Options) -> Collected:
    """Continue the engine's unfinished snapshot in this target, or else ask for what lacks a result.

    `engine` is "google", "deepl" or a profile of the dataset's, and `store_as` another name to store its
    results under. With `via="llm"` it is any name for the model of `llm`, and `dry_run` only estimates.
    `refresh` opens a new snapshot and asks for everything again. `older_than` asks for what has no result
    from the last so many days, and may be given every day. `notify` gets warnings and news as they arise.
    Whatever ends the run, its finished results are in the dataset text afterwards.
    """
    route = open_route(dataset, options)
    target = served_target(options.target, route.target_codes) if route.target_codes else options.target
    if target != options.target:
        options.notify(f"{options.engine} has no {options.target}, so its results are stored as {target}.")
        options = replace(options, target=target)
    if options.dry_run:
        if not isinstance(route, ModelRoute):
            raise UsageError("--dry-run goes with --via llm. To try a site or an API, use --check.")
        with journal_to_read(dataset.folder) as journal:
            plan = CollectionPlan(dataset, journal, route, options)
        return Collected(llm=route.estimate(plan.to_ask, plan.store))
    with dataset.lock(), dataset.journal() as journal:
        plan = CollectionPlan(dataset, journal, route, options)
        run = f"{plan.store.snapshot.engine} {target}"
        try:
            collected = plan.carry_out()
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
