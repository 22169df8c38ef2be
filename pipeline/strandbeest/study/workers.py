"""Where the work runs: in this process, in a pool on this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from strandbeest.errors import CheckError, InputError, SetupError
from strandbeest.output.fingerprint import fingerprint

MOST_JOBS = 256
_CONNECT_S, _FIRST_WORKER_S = 4, 20
_RESTARTS = 2

Key = TypeVar("Key")
Pool = tuple[Executor, Callable[[], int]]
"""And a way to ask how many workers it has."""


def run_tasks(
    function: Callable[[Any], Any], tasks: Iterator[tuple[Key, Any]], jobs: int | None, scheduler: str | None
) -> Iterator[tuple[Key, Any]]:
    """Yields each task's key and result as it finishes. Few tasks are held at once, so memory stays flat."""
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise InputError(f"--jobs {jobs}: should be from 1 to {MOST_JOBS}.")
    if scheduler:
        yield from _in_pools(lambda: _cluster(scheduler), partial(_on_same_code, fingerprint(), function), tasks)
        return
    count = jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    first = list(islice(tasks, count))
    if len(first) <= 1:
        yield from ((key, function(argument)) for key, argument in chain(first, tasks))
    else:
        yield from _in_pools(lambda: _local_pool(len(first)), function, chain(first, tasks))


def _on_same_code(expected: str, function: Callable[[Any], Any], argument: Any) -> Any:
    if fingerprint() != expected:
        raise SetupError("A worker has other versions of Strandbeest or its libraries. Install the same everywhere.")
    return function(argument)


def _in_pools(
    start: Callable[[], AbstractContextManager[Pool]], function: Callable[[Any], Any], tasks: Iterator[tuple[Key, Any]]
) -> Iterator[tuple[Key, Any]]:
    """A pool that loses a worker is started again, unless that keeps happening with nothing done between."""
    unfinished: dict[Key, Any] = {}
    failures = 0
    while True:
        running: dict[Future[Any], Key] = {}
        queue = chain(list(unfinished.items()), tasks)
        try:
            with start() as (executor, size):
                while True:
                    for key, argument in islice(queue, max(0, 2 * size() - len(running))):
                        unfinished[key] = argument
                        running[executor.submit(function, argument)] = key
                    if not running:
                        return
                    for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                        key, result = running.pop(future), future.result()
                        del unfinished[key]
                        failures = 0
                        yield key, result
        except (BrokenProcessPool, CancelledError):
            if (failures := failures + 1) > _RESTARTS:
                raise CheckError("Workers keep dying, perhaps for lack of memory. The same command resumes.") from None


@contextmanager
def _local_pool(count: int) -> Iterator[Pool]:
    # Forked workers start at once, with everything already imported.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    executor = ProcessPoolExecutor(count, context, initializer=_serve_parent, initargs=(os.getpid(),))
    try:
        yield executor, lambda: count
    finally:
        for process in executor._processes.values():  # there is no public way to stop one that is busy
            process.kill()
        executor.shutdown(cancel_futures=True)


def _serve_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ModuleNotFoundError:
        raise SetupError.for_extra("--scheduler", "cluster") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler {address} cannot be reached: {error}. Is `dask scheduler` running there?"
        ) from None
    seen = {"at": time.monotonic(), "threads": 1}

    def size() -> int:
        if client.status != "running":
            raise CancelledError
        if time.monotonic() - seen["at"] > 1 and (threads := sum(client.nthreads().values())):
            seen.update(at=time.monotonic(), threads=threads)
        if time.monotonic() - seen["at"] > _FIRST_WORKER_S:
            raise CheckError(
                f"The scheduler at {address} has no workers. Start `dask worker`; the same command resumes."
            )
        return int(seen["threads"])

    with client:
        try:
            yield client.get_executor(pure=False), size
        except (distributed.KilledWorker, distributed.comm.CommClosedError) as error:
            raise CancelledError from error
