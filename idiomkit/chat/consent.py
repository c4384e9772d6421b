"""A job that can be estimated, so that no money is spent before that has been agreed to."""

from typing import Protocol

from idiomkit.chat.question import Outcome, Watcher


class Job(Protocol):
    """Work that asks a model. With `dry_run` it only estimates, and sends nothing."""

    def __call__(self, *, dry_run: bool = False, watcher: Watcher | None = None) -> Outcome: ...


def run_at_once(job: Job) -> None:
    if stopped := job().stopped:
        raise stopped
