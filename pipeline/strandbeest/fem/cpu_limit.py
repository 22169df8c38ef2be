"""Running a program with a limit on its CPU time, which a busy machine does not use up."""

import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

_WATCH_S = 0.25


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
                if sum(sum(each.cpu_times()[:2]) for each in family) > most_cpu_s:
                    return None
    finally:
        for each in family:
            with suppress(psutil.NoSuchProcess):
                each.kill()
                each.wait()
