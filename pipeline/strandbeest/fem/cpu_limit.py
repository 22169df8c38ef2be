"""Running a program with a limit on its CPU time, which a busy machine does not use up."""

import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

_WATCH_S = 0.25
"""How long it waits between looks at the CPU time."""


def run_with_cpu_limit(command: list[str], folder: Path, most_cpu_s: float) -> int | None:
    """Its exit status, or None if it had to be stopped."""
    child = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    family = [child]
    try:
        while True:
            with suppress(psutil.TimeoutExpired):
                return int(child.wait(_WATCH_S))
            with suppress(psutil.NoSuchProcess):
                # On Windows, a virtual environment's Python only launches the real one.
                family = [child, *child.children()]
                if sum(_cpu_s(each) for each in family) > most_cpu_s:
                    return None
    finally:
        for each in family:
            with suppress(psutil.NoSuchProcess):
                each.kill()
                each.wait()


def _cpu_s(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system
