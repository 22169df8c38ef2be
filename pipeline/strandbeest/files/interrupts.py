"""Holding off Ctrl-C while files are renamed."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """A signal that arrives inside the block takes effect at its end."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    caught: list[int] = []

    def hold(received: int, _frame: object) -> None:
        caught.append(received)

    usual = {}
    for number in (signal.SIGINT, signal.SIGTERM):
        usual[number] = signal.signal(number, hold)
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        for received in caught:
            signal.raise_signal(received)
