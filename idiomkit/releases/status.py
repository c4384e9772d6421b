"""Where a dataset stands, and what to do next."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.decision_records import PageCheck
from idiomkit.dataset.decisions import snapshots_by_age, withdrawals
from idiomkit.dataset.loading import load_catalogues
from idiomkit.dataset.records import (
    DOUBTS,
    EDITIONS,
    PAGES,
    PETCI_ENGINES,
    RELEASED,
    SNAPSHOTS,
    Edition,
    Snapshot,
    days_ago,
)
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.dataset.storage.journal import FAILURES_JOB, journal_to_read
from idiomkit.languages.targets import DEFAULT_TARGET
from idiomkit.releases.history import State, compare, state_from

REFRESH_AFTER_DAYS = 30


class LastFailure(TypedDict):
    date: str
    message: str


class EngineStatus(TypedDict):
    engine: str
    target: str
    model: str | None  # of the newest result, where it is known
    results: int  # the idioms that have one
    oldest: str | None  # the dates of those results
    newest: str | None
    held: list[str]  # the snapshots that seem to be junk, and wait for a person
    failure: LastFailure | None  # what stopped the last run in this folder


class Status(TypedDict):
    """What `status --json` prints."""

    idioms: int
    translations: int  # of dictionaries and engines
    open_doubts: int  # those that are stored; `audit` finds more
    pages: int
    checked_pages: int
    engines: list[EngineStatus]
    release: str | None  # the last one's version
    unreleased: int  # the idioms that are new, changed or gone since then
    next: str  # a command


def _engines(dataset: Dataset, catalogues: Sequence[Catalogue]) -> Iterator[EngineStatus]:
    """Also those whose runs have only failed or been held."""
    by_target = {catalogue.target: catalogue for catalogue in catalogues}
    withdrawn = withdrawals(catalogues[0].corrections.all)
    snapshots = list(dataset.read(SNAPSHOTS))
    with journal_to_read(dataset.folder) as journal:
        failures = {tuple(key.split(" ")): value for key, value in journal.items(FAILURES_JOB)}
    for engine, target in sorted({(each.engine, each.target) for each in snapshots} | failures.keys()):
        idioms = by_target[target].idioms.values() if target in by_target else ()
        results = [idiom.results[engine][0] for idiom in idioms if engine in idiom.results]
        own = [each for each in snapshots if (each.engine, each.target) == (engine, target)]
        ages = {each.name: place for place, each in enumerate(own)}
        newest = max(results, key=lambda result: (result.date, ages[result.snapshot]), default=None)
        yield EngineStatus(
            engine=engine,
            target=target,
            model=(newest.model_name or None) if newest else None,
            results=len(results),
            oldest=min((result.date for result in results), default=None),
            newest=newest.date if newest else None,
            held=[each.id for each in own if each.id in withdrawn and withdrawn[each.id].held],
            failure=failures.get((engine, target)),
        )


def _unreleased(dataset: Dataset, now: State, last: Edition | None) -> int:
    """The idioms that `diff --since` would list. Counting them needs no texts from git."""
    if last is None:
        return len(now.texts)
    then = State(list(dataset.read(RELEASED, version=last.version)), last.decisions, texts={})
    changes = compare(last.version, then, now)
    changed = {(each.language, each.idiom) for each in changes.changed}
    listed = {*changes.added, *changes.removed, *(form for _, form in changed)}
    in_details = {each.idiom for each in changes.corrections} - listed
    return len(changes.added) + len(changes.removed) + len(changed) + len(in_details)


def _refresh_command(engine: EngineStatus, idioms: int, snapshots: Sequence[Snapshot]) -> str:
    """For an engine that is behind, and that `collect` can ask without being told more."""
    own = [each for each in snapshots if (each.engine, each.target) == (engine["engine"], engine["target"])]
    route = own[-1].method if own else "web"
    can_ask = route in ("web", "api") or (route == "import" and engine["engine"] in PETCI_ENGINES)
    is_stale = (engine["oldest"] or "") < days_ago(REFRESH_AFTER_DAYS)
    if not (can_ask and (is_stale or engine["results"] < idioms)):
        return ""
    command = f"idiomkit collect {engine['engine']} --older-than {REFRESH_AFTER_DAYS}"
    if route == "api":
        command += " --via api"
    if engine["target"] != DEFAULT_TARGET:
        command += f" --target {engine['target']}"
    return command


def _steps(dataset: Dataset, catalogue: Catalogue, status: Status) -> Iterator[str]:
    """What there is to do, the most urgent first."""
    if not status["idioms"]:
        yield "idiomkit import petci"
    for engine in status["engines"]:
        yield from (f"idiomkit remove --snapshot {snapshot}" for snapshot in engine["held"])
    snapshots = [each for each in snapshots_by_age(dataset, catalogue.corrections.all) if not each.sentences]
    for engine in status["engines"]:
        if command := _refresh_command(engine, status["idioms"], snapshots):
            yield command
    if status["open_doubts"]:
        yield "idiomkit review"
    if not status["engines"]:
        yield "idiomkit collect deepl --check"
    if status["unreleased"]:
        yield "idiomkit release VERSION -o FOLDER"
    yield "idiomkit report"


def status(dataset: Dataset) -> Status:
    """The dataset's size, what waits for a person, how fresh each engine is, and the next command to run."""
    catalogues = load_catalogues(dataset)
    catalogue, doubts = catalogues[0], list(dataset.read(DOUBTS))
    pages = {(page.source, page.key) for page in dataset.read(PAGES)}
    checked = {(each.source, each.page) for each in catalogue.corrections.of_kind(PageCheck)}
    last = max(dataset.read(EDITIONS), key=lambda edition: edition.order, default=None)
    now = state_from(catalogues)
    found = Status(
        idioms=len(catalogue.idioms),
        translations=sum(len(own) for texts in now.texts.values() for own in texts.values()),
        open_doubts=len({doubt.id for each in catalogues for doubt in each.open_doubts(doubts)}),
        pages=len(pages),
        checked_pages=len(pages & checked),
        engines=list(_engines(dataset, catalogues)),
        release=last.version if last else None,
        unreleased=_unreleased(dataset, now, last),
        next="",
    )
    found["next"] = next(_steps(dataset, catalogue, found))
    return found
