"""A pool of Dask's workers, on a cluster."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from strandbeest.errors import ArgumentError, CheckError, SetupError
from strandbeest.files.fingerprint import differences_from, installation
from strandbeest.pools import Pool

_CONNECT_S = 4
"""How long a scheduler has to answer."""
_FIRST_WORKER_S = 20
"""How long a cluster may be without workers."""
_RECOUNT_S = 1
"""The least time between two questions about a cluster's size."""


@contextmanager
def cluster(address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ModuleNotFoundError:
        raise SetupError.for_extra("Running on a cluster", "cluster") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        reason = f"cannot be reached: {error}. Is `dask scheduler` running there?"
        raise ArgumentError.of("scheduler", address, reason) from None
    with client:
        executor = client.get_executor(pure=False)
        run_checked = partial(_on_same_code, installation())
        yield Pool(
            submit=partial(executor.submit, run_checked),
            size=_ThreadCount(client, address),
            losses=(CancelledError, distributed.KilledWorker, distributed.comm.CommClosedError),
        )


def _on_same_code(expected: dict[str, str], work: Callable[[Any], Any], argument: Any) -> Any:
    different = differences_from(expected)
    if different:
        raise SetupError(
            f"A worker has another version of {', '.join(different)}. Install the same everywhere."
        )
    return work(argument)


class _ThreadCount:
    """A cluster's size, asked for at most once a second."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._threads = 1
        self._seen_at = time.monotonic()

    def __call__(self) -> int:
        if self._client.status != "running":
            raise CancelledError
        waited_s = time.monotonic() - self._seen_at
        if waited_s <= _RECOUNT_S:
            return self._threads
        threads = sum(self._client.nthreads().values())
        if threads:
            self._threads = threads
            self._seen_at = time.monotonic()
        elif waited_s > _FIRST_WORKER_S:
            raise CheckError(
                f"The scheduler at {self._address} has no workers. "
                "Start `dask worker`; the same command resumes."
            )
        return self._threads
