"""Measuring whole commands, and printing Markdown tables."""

import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

# A child's peak memory starts from its parent's, so this small process starts the commands.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024)
"""


@dataclass(frozen=True, order=True)
class Cost:
    cpu_s: float
    wall_s: float
    peak_mb: float


def python(*arguments: object, repeats: int = 1, **options: Any) -> Cost:
    """The cheapest of some runs in a new process, children included. `options` go to `run`."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    runs = (
        subprocess.run(command, capture_output=True, text=True, check=True, **options)
        for _ in range(repeats)
    )
    return min(Cost(*map(float, run.stdout.split())) for run in runs)


def strandbeest(*arguments: object, repeats: int = 1) -> Cost:
    return python("-m", "strandbeest", *arguments, repeats=repeats)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(heading) + " |\n" + "|---" * len(heading) + "|")
    for row in rows:
        print(
            "| "
            + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
            + " |",
            flush=True,
        )
    print()
