"""Where the work runs: in this process, in a pool on this machine, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any, Self, TypeVar

from strandbeest.errors import CheckError, require_between
from strandbeest.pools import Pool, can_fork, core_count, local_pool
from strandbeest.search.workers.cluster import cluster

MOST_JOBS = 256
_RESTARTS = 2
"""How often in a row a pool is started again with no task finished."""
_WAIT_S = 1
"""The longest wait for a result before the pool's size is looked at again."""
_TASKS_A_WORKER = 2
"""One to do and one waiting, so that no worker stands idle and memory stays flat."""

Key = TypeVar("Key")
Work = Callable[[Any], Any]


class Workers:
    """They start on first use, and serve every `run` until the `with` block ends."""

    def __init__(self, jobs: int | None, scheduler: str | None) -> None:
        if jobs is not None:
            require_between("jobs", jobs, 1, MOST_JOBS)
        self._jobs = jobs or core_count()
        self._scheduler = scheduler
        self._pool: Pool | None = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    @property
    def share_imports(self) -> bool:
        """Whether they start with what this process has imported."""
        return not self._scheduler and can_fork()

    def run(self, work: Work, tasks: Iterator[tuple[Key, Any]]) -> Iterator[tuple[Key, Any]]:
        """Yield each task's key and result as it finishes."""
        first = list(islice(tasks, self._jobs))
        tasks = chain(first, tasks)
        if self._scheduler or len(first) > 1:
            yield from self._with_restarts(work, tasks, count=len(first))
        else:
            for key, argument in tasks:
                yield key, work(argument)

    def _with_restarts(
        self, work: Work, tasks: Iterator[tuple[Key, Any]], count: int
    ) -> Iterator[tuple[Key, Any]]:
        """A pool that loses a worker starts again, unless it keeps dying with nothing done."""
        unfinished: dict[Key, Any] = {}
        failures = 0
        while failures <= _RESTARTS:
            pool = self._started_pool(count)
            queue = chain(list(unfinished.items()), tasks)
            try:
                for finished in _results(pool, work, queue, unfinished):
                    failures = 0
                    yield finished
                return
            except pool.losses:
                failures += 1
                self._stop()
        raise CheckError(
            "Workers keep dying, perhaps for lack of memory. The same command resumes."
        )

    def _started_pool(self, count: int) -> Pool:
        if self._pool is None:
            starting = cluster(self._scheduler) if self._scheduler else local_pool(count)
            self._pool = self._open.enter_context(starting)
        return self._pool

    def _stop(self) -> None:
        self._pool = None
        self._open.close()


def _results(
    pool: Pool, work: Work, queue: Iterator[tuple[Key, Any]], unfinished: dict[Key, Any]
) -> Iterator[tuple[Key, Any]]:
    """`unfinished` is kept up to date with what has been sent and has not come back."""
    running: dict[Future[Any], Key] = {}
    while True:
        room = max(0, _TASKS_A_WORKER * pool.size() - len(running))
        for key, argument in islice(queue, room):
            unfinished[key] = argument
            future = pool.submit(work, argument)
            running[future] = key
        if not running:
            return
        done, _ = wait(running, timeout=_WAIT_S, return_when=FIRST_COMPLETED)
        for future in done:
            key = running.pop(future)
            result = future.result()
            del unfinished[key]
            yield key, result
