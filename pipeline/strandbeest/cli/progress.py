"""Showing a long job's progress on standard error."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from strandbeest.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_QUIET_S = 5
"""With no bar, the least time between two lines about the time left."""


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A line for each stage. The time left is a bar on a terminal, and else a line now and then."""
    bar = _new_bar()
    with _interrupts_remembered() as interrupts, bar:
        display = _Display(bar)

        def show(stage: str, done: float) -> None:
            if interrupts:
                raise KeyboardInterrupt
            display.show(stage, done)

        yield show


def _new_bar() -> "rich.progress.Progress":
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        # With no thread of its own to refresh it, it is safe to fork workers under.
        auto_refresh=False,
        disable=not sys.stderr.isatty(),
    )


class _Display:
    """One bar, which starts again at each stage."""

    def __init__(self, bar: "rich.progress.Progress") -> None:
        self._bar = bar
        self._task = bar.add_task("", total=1)
        self._stage = ""
        self._last_line_at = 0.0

    def show(self, stage: str, done: float) -> None:
        if stage != self._stage:
            self._start(stage, done)
        self._bar.update(self._task, completed=done, refresh=True)
        if self._bar.disable:
            self._say_time_left(done)

    def _start(self, stage: str, done: float) -> None:
        self._stage = stage
        self._last_line_at = time.monotonic()
        self._bar.console.print(stage, markup=False, highlight=False, soft_wrap=True)
        self._bar.reset(self._task, completed=done)  # type: ignore[arg-type]

    def _say_time_left(self, done: float) -> None:
        if time.monotonic() - self._last_line_at <= _QUIET_S:
            return
        left_s = self._bar.tasks[0].time_remaining
        if left_s:
            self._last_line_at = time.monotonic()
            self._bar.console.print(f"  {done:.0%}, about {left_s:.0f} s left", highlight=False)


@contextmanager
def _interrupts_remembered() -> Iterator[list[int]]:
    """Keep a list of each Ctrl-C.

    CadQuery's imports can swallow one, or turn it into another error.
    """
    caught: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        caught.append(number)
        raise KeyboardInterrupt

    usual = signal.getsignal(signal.SIGINT)
    handler = interrupt if usual is signal.default_int_handler else usual
    signal.signal(signal.SIGINT, handler)
    try:
        yield caught
    finally:
        signal.signal(signal.SIGINT, usual)
        if caught:
            raise KeyboardInterrupt
