"""Today's code beside the last release, on the work that docs/performance.md times.

The two run at the same moment on a core each, so a busy machine slows both alike.
"""

import io
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import cadquery as cq

from benchmarks import terrain
from benchmarks.sweeps import VARY
from benchmarks.timing import Cost, python, table

RELEASE = "c1ce22b"
_ROOT = Path(__file__).parent.parent
_SHORT_S = 8
"""Work that takes less is done several times, and the cheapest run counts."""
_SAMPLE = f"sweep {shlex.join(VARY)} --jobs 1 --samples"
_BEND = "deform {inputs}/bar.step --wall=-45,0,0,1,0,0 --gravity --resolution"
_COMMANDS = {
    command: command
    for command in (
        "--help",
        "init",
        "path",
        "mobility",
        "mobility --legs 64",
        "terrain craters",
        "terrain craters --grid 640",
        "simulate",
        "simulate --seconds 100",
        "simulate --set feet.shoe=soft",
        "simulate --engine pybullet --seconds 2",
        "climb",
        "tolerance",
        "tolerance --samples 1000000",
        "sweep --vary lengths.m=13:15:21 --measure walk --jobs 1",
        "sweep --vary lengths.m=13:15:210 --measure walk --jobs 1",
        "gait walker --budget 60 --jobs 1",
        "gait walker --budget 600 --jobs 1",
        "stress",
        "build",
        "build --set legs=16",
        "build --set scale=2",
        "build --set linkage=klann",
        "build --set linkage=strider",
        "build --set linkage=trotbot",
    )
} | {
    "build, unchanged": "build --out {kept}",
    "deform, 4 mm": f"{_BEND} 4",
    "deform, 1.8 mm": f"{_BEND} 1.8",
    "sweep, 800 walks": f"{_SAMPLE} 800 --seed 11 --measure walk",
    "sweep, a million paths": f"{_SAMPLE} 1000000 --out paths.parquet",
    "terrain, a large STL": "terrain {inputs}/ground.stl --out grid.csv",
    "terrain, a large CSV": "terrain {inputs}/ground.csv --out grid.csv",
    "terrain, a large ESRI grid": "terrain {inputs}/ground.asc --out grid.csv",
}
_CALLS = (
    "write_starter(design, f'{next(count)}.toml')",
    "foot_path(design)",
    "mobility(design)",
    "mobility(design, 64)",
    "load_terrain('craters', grid=640)",
    "make_kit(load_design(None, {'lengths.m': 14 + next(count) / 1000}))",
    "simulate(design)",
    "simulate(design, 'reduced', 100)",
    "climb(design)",
    "tolerance(design)",
    "sweep(grid({'lengths.m': [13 + n / 10 for n in range(21)]}), design, 'walk', jobs=1)",
)
_TIMER = """
import itertools, sys, time, timeit
from strandbeest import *
design = load_design()
count = itertools.count()
timer = timeit.Timer(sys.argv[1], timer=time.process_time, globals=globals())
timer.timeit(1)
calls, _ = timer.autorange()
print(min(timer.repeat(3, calls)) / calls)
"""

Found = TypeVar("Found")


@dataclass(frozen=True)
class Version:
    source: Path
    kept: Path
    """An output folder that lasts from run to run."""

    @property
    def environment(self) -> dict[str, str]:
        packages = (str(self.source / each) for each in ("pipeline", "parts", "templates"))
        # An empty value lets Python cache bytecode, as an install does.
        return os.environ | {"PYTHONPATH": os.pathsep.join(packages), "PYTHONDONTWRITEBYTECODE": ""}


@contextmanager
def _versions() -> Iterator[tuple[Version, Version]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=_ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder / "source", filter="data")
        yield Version(folder / "source", folder / "then"), Version(_ROOT, folder / "now")


def _side_by_side(work: Callable[[Version], Found], versions: tuple[Version, ...]) -> list[Found]:
    with ThreadPoolExecutor(len(versions)) as pool:
        return list(pool.map(work, versions))


def _cost(command: str, inputs: Path, version: Version) -> Cost:
    words = shlex.split(command.format(inputs=inputs, kept=version.kept))
    with tempfile.TemporaryDirectory() as folder:
        return python("-m", "strandbeest", *words, cwd=folder, env=version.environment)


def _command_row(name: str, inputs: Path, versions: tuple[Version, ...]) -> list[object]:
    run = partial(_side_by_side, partial(_cost, _COMMANDS[name], inputs), versions)
    runs = [run()]
    while len(runs) < 5 and sum(then.cpu_s for then, _ in runs) < _SHORT_S:
        runs.append(run())
    then, now = map(min, zip(*runs, strict=True))
    return [f"`{name}`", then.cpu_s, now.cpu_s / then.cpu_s, now.peak_mb / then.peak_mb]


def commands() -> None:
    with _versions() as versions, tempfile.TemporaryDirectory() as name:
        inputs = Path(name)
        bar = cq.Workplane().box(100, 20, 10).faces(">Z").hole(8)
        cq.exporters.export(bar, str(inputs / "bar.step"))
        for title, suffix, write in terrain.FILES:
            if title.startswith(("STL, 1,0", "CSV grid", "ESRI grid")):
                write(inputs / f"ground{suffix}")
        compiling = ("build --out {kept}", "simulate --engine reduced", "tolerance --samples 1")
        for command in compiling:
            _side_by_side(partial(_cost, command, inputs), versions)
        table(
            ["Command", "The release, CPU s", "Today over that", "Peak memory over the release's"],
            (_command_row(name, inputs, versions) for name in _COMMANDS),
        )


def _call_s(call: str, version: Version) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", _TIMER, call]
        return float(subprocess.check_output(command, cwd=folder, env=version.environment))


def calls() -> None:
    with _versions() as versions:
        times = ((call, _side_by_side(partial(_call_s, call), versions)) for call in _CALLS)
        table(
            ["Call", "The release, CPU s", "Today over that"],
            ([f"`{call}`", then, now / then] for call, (then, now) in times),
        )


PARTS = (commands, calls)
