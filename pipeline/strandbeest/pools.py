"""A pool of workers, and loky's on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

_WATCH_S = 0.2
"""How often a worker looks whether its parent is alive."""


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Callable[[Any], Any], Any], Future[Any]]
    size: Callable[[], int]
    """How many workers it has now."""
    losses: tuple[type[Exception], ...]
    """Its errors for a worker that has died."""


def core_count() -> int:
    import loky

    return int(loky.cpu_count())


def can_fork() -> bool:
    """Forked workers start at once, with all imports. It is safe with one thread, on Linux."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    return sys.platform == "linux" and chosen in (None, "fork") and threading.active_count() == 1


@contextmanager
def local_pool(count: int) -> Iterator[Pool]:
    """Loky's own workers never run the calling script again, so that needs no `__main__` guard."""
    import loky

    context = multiprocessing.get_context("fork") if can_fork() else None
    executor = loky.ProcessPoolExecutor(
        max_workers=count,
        context=context,
        initializer=_serve_parent,
        initargs=(os.getpid(),),
    )
    try:
        yield Pool(submit=executor.submit, size=lambda: count, losses=(BrokenExecutor,))
    finally:
        executor.shutdown(kill_workers=True)


def _serve_parent(parent_id: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    import psutil

    def watch() -> None:
        try:
            parent = psutil.Process(parent_id)
            while parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_S)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
