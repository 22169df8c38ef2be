"""Every command and its Python call, on the usual input and on about ten times that."""

import shlex
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir

import cadquery as cq
import numpy as np
import strandbeest as s

from benchmarks.timing import strandbeest, table


def every_command() -> None:
    def cranks(count: int) -> s.Designs:
        return s.grid({"lengths.m": np.linspace(13, 15, count)})

    design = s.load_design()
    bend = "deform bar.step --wall=-45,0,0,1,0,0 --gravity --resolution"
    wall = [-45, 0, 0, 1, 0, 0]
    work: dict[str, Callable[[], object] | None] = {
        "--help": None,
        "init": lambda: s.write_starter(design, "api.toml"),
        "path": lambda: s.foot_path(design),
        "mobility": lambda: s.mobility(design),
        "mobility --legs 64": lambda: s.mobility(design, 64),
        "terrain craters": lambda: s.load_terrain("craters"),
        "terrain craters --grid 640": lambda: s.load_terrain("craters", grid=640),
        "simulate": lambda: s.simulate(design),
        "simulate --seconds 100": lambda: s.simulate(design, seconds=100),
        "simulate --set feet.shoe=soft": lambda: s.simulate(
            s.load_design(None, {"feet.shoe": "soft"})
        ),
        "climb": lambda: s.climb(design),
        "sweep --vary lengths.m=13:15:21 --measure walk --jobs 1": lambda: s.sweep(
            cranks(21), design, "walk", jobs=1
        ),
        "sweep --vary lengths.m=13:15:210 --measure walk --jobs 1": lambda: s.sweep(
            cranks(210), design, "walk", jobs=1
        ),
        "gait walker --budget 60 --jobs 1": lambda: s.walker_gait(
            design, "api-60", budget=60, jobs=1
        ),
        "gait walker --budget 600 --jobs 1": lambda: s.walker_gait(
            design, "api-600", budget=600, jobs=1
        ),
        "stress": lambda: s.stress(design, "api"),
        "stress --fineness 2": None,
        f"{bend} 4": lambda: s.bend("bar.step", "pla", [wall], gravity=True, resolution_mm=4),
        f"{bend} 1.8": lambda: s.bend("bar.step", "pla", [wall], gravity=True, resolution_mm=1.8),
    }
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        cq.exporters.export(cq.Workplane().box(100, 20, 10).faces(">Z").hole(8), "bar.step")
        table(
            ["Command", "CPU s", "Wall s", "Peak MB", "Its Python call, wall s"],
            map(_row, work, work.values()),
        )


def searches() -> None:
    """Each is one call behind its command, and too long for start-up to matter."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        table(
            ["Command", "CPU s", "Wall s", "Peak MB"],
            (_row(each, None)[:4] for each in ("optimize", "gait lizard")),
        )


def _row(command: str, call: Callable[[], object] | None) -> list[object]:
    cost = strandbeest(*shlex.split(command))
    started = time.perf_counter()
    if call:
        call()
    return [
        f"`{command}`",
        cost.cpu_s,
        cost.wall_s,
        round(cost.peak_mb),
        time.perf_counter() - started if call else "",
    ]


PARTS = (every_command, searches)
