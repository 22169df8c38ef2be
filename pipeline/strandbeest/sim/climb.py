"""The steepest slope and the highest step that a design gets up."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.progress import Progress, silent
from strandbeest.sim.measure import is_upright
from strandbeest.sim.rollout import Samples
from strandbeest.sim.run import run
from strandbeest.sim.simulate import crank_speeds, start_engine
from strandbeest.sim.terrain.grid import Terrain

LEAST_SHARE = 0.5
"""Of its speed on the flat. Slower than this does not count as climbing."""
_SLOPE_TURNS = 4
_APPROACHES = 3
_RISER_RUN_M = 0.001


@dataclass(frozen=True)
class Climb:
    slope_deg: int
    step_mm: int


@checked_types
def climb(design: Design, engine: str = "mujoco", progress: Progress = silent) -> Climb:
    """Straight up, to the nearest degree and mm below, found by bisection."""
    heights = [design.turn.pins[sole].imag for sole in design.linkage.soles]
    highest = int(np.ptp(heights) + design.foot_radius_mm) + 1
    return Climb(
        largest(
            lambda degrees: climbs_slope(design, degrees, engine),
            45,
            lambda done: progress("Slopes", done),
        ),
        largest(
            lambda mm: climbs_step(design, mm, engine),
            highest,
            lambda done: progress("Steps", done),
        ),
    )


def climbs_slope(design: Design, degrees: float, engine: str = "mujoco") -> bool:
    travel = abs(design.travel_per_turn_mm) / 1000 * _SLOPE_TURNS
    side = 2 * travel + 20 * _reach_m(design)
    terrain = Terrain(np.tile([0, side * np.tan(np.radians(degrees))], (2, 1)), side, side)
    return _gets_to(design, engine, terrain, travel * np.cos(np.radians(degrees)), travel)


def climbs_step(design: Design, mm: float, engine: str = "mujoco") -> bool:
    """Every foot must get up, whichever part of its stride the walker meets the step in."""
    reach, stride = _reach_m(design), abs(design.travel_per_turn_mm) / 1000
    half = 8 * reach + stride
    x = np.linspace(-half, half, round(2 * half / _RISER_RUN_M) + 1)
    for approach in range(_APPROACHES):
        edge = reach + stride * (approach + 0.5) / _APPROACHES / design.pins_per_crank
        terrain = Terrain(np.tile((x > edge) * mm / 1000, (2, 1)), 2 * half, 2 * half)
        if not _gets_to(design, engine, terrain, edge + 1.5 * reach, edge + 1.5 * reach):
            return False
    return True


def _reach_m(design: Design) -> float:
    feet = (design.turn.pins[foot].real for foot in design.linkage.soles)
    return (max(abs(each).max() for each in feet) + design.foot_radius_mm) / 1000


def _gets_to(design: Design, engine: str, terrain: Terrain, x_m: float, way_m: float) -> bool:
    speeds = crank_speeds(design, None)

    def drive(latest: Samples) -> list[float] | None:
        return None if latest.base_position[-1, 0] >= x_m else speeds

    seconds = way_m * 1000 / abs(design.travel_per_turn_mm) * 2 * np.pi / speeds[0] / LEAST_SHARE
    with start_engine(engine, design, terrain) as started:
        rollout = run(started, drive, seconds)
    return is_upright(rollout) and bool(rollout.base.position[-1, 0] >= x_m)


def largest(passes: Callable[[int], bool], fails_at: int, progress: Callable[[float], None]) -> int:
    low, high = 0, fails_at
    while high - low > 1:
        progress(1 - np.log(high - low) / np.log(fails_at))
        middle = (low + high) // 2
        low, high = (middle, high) if passes(middle) else (low, middle)
    return low
