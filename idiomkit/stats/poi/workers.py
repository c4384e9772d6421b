"""Where the counting runs: this machine's cores, or a Dask cluster."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import NamedTuple

from idiomkit._cores import CAN_FORK, follow_parent, usable_cores
from idiomkit.errors import InputError, StoppedError, missing_extra


class Workers(NamedTuple):
    executor: Executor
    size: int
    local: bool  # whether they can open this machine's files


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("dask", "--scheduler") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}). Check its address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise InputError(
                f"The cluster at {address} has no workers. Start `dask worker {address}`."
            ) from None
        yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()), local=False)


@contextmanager
def start_workers(scheduler: str | None) -> Iterator[Workers]:
    if scheduler:
        with _cluster(scheduler) as workers:
            yield workers
        return
    count = usable_cores()
    # Forked workers inherit the matcher, and need no main guard.
    context = multiprocessing.get_context("fork" if CAN_FORK else None)
    with ProcessPoolExecutor(count, context, initializer=follow_parent) as pool:
        try:
            yield Workers(pool, count, local=True)
        except BrokenProcessPool:
            guard = "" if CAN_FORK else ' A script must make this call under `if __name__ == "__main__":`.'
            raise StoppedError(f"A worker ended early.{guard} Nothing was stored; run it again.") from None
