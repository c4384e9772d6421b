"""No money is spent before the estimate has been agreed to."""

from collections.abc import Callable
from typing import Protocol

from idiomkit.chat.question import Outcome, Watcher
from idiomkit.errors import StoppedError


class Job(Protocol):
    """Work that asks a model. With `dry_run` it only estimates, and sends nothing."""

    def __call__(self, *, dry_run: bool = False, watcher: Watcher | None = None) -> Outcome: ...


def estimate(job: Job) -> Outcome:
    """What the job would send, and what that would cost."""
    outcome = job(dry_run=True)
    if outcome.stopped:
        raise outcome.stopped
    return outcome


def run_at_once(job: Job) -> None:
    if stopped := job().stopped:
        raise stopped


def require_consent(job: Job, agrees: Callable[[Outcome], bool]) -> None:
    """Raise unless the job has nothing to send, or `agrees` accepts its estimate."""
    expected = estimate(job)
    if expected.requests and not agrees(expected):
        raise StoppedError("Nothing was sent. To start without being asked, add --yes.")
