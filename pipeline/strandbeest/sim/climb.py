"""The steepest slope and the highest step that a design gets up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.progress import Progress, silent
from strandbeest.sim.measure import is_upright
from strandbeest.sim.model import Model, crank_speeds
from strandbeest.sim.rollout import Samples
from strandbeest.sim.run import run
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.units import MM_PER_M

LEAST_SHARE = 0.5
"""Of its speed on the flat. Slower than this does not count as climbing."""
_TOO_STEEP_DEG = 45
"""Assumed to fail, so the search stays below it."""
_SLOPE_TURNS = 4
"""A slope is climbed for as far as this many crank turns go on the flat."""
_SLOPE_MARGIN_REACHES = 20
"""Added to the side of a slope's map, to keep the walker clear of its edges."""
_STEP_MARGIN_REACHES = 8
"""The same, for each half of a step's map."""
_PAST_EDGE_REACHES = 1.5
"""With the base this far past a step's edge, every foot is past it too."""
_APPROACHES = 3
"""How many places in its stride the walker meets a step in."""
_RISER_RUN_M = 0.001
"""A grid of heights has no vertical faces, so a step rises over this distance."""


@dataclass(frozen=True)
class Climb:
    """The most that a design gets up.

    Attributes:
        slope_deg: The steepest slope, in whole degrees. It is always below 45.
        step_mm: The highest step, in whole mm.
        notes: Anything else to know, such as that the kit is too large for the bed.
    """

    slope_deg: int
    step_mm: int
    notes: list[str] = field(default_factory=list)


@checked_types
def climb(design: Design, engine: str = "mujoco", progress: Progress = silent) -> Climb:
    """Bisect for the steepest slope and the highest step that a design walks straight up.

    It must stay upright, and keep at least half of its speed on the flat.

    Args:
        design: The walker.
        engine: `mujoco`, `pybullet` or `reduced`.
        progress: Told the stage and the share of it that is done.

    Returns:
        The slope and the step, to the nearest degree and mm below.

    Raises:
        InputError: The engine is unknown or refuses the design, or the walker cannot be made.
        SetupError: The engine is not installed.
        DivergedError: The engine went numerically wrong.
    """
    model = Model.of(design, engine)
    sole_heights_mm = [design.turn.pins[sole].imag for sole in design.linkage.soles]
    too_high_mm = int(np.ptp(sole_heights_mm) + design.foot_radius_mm) + 1
    slope_deg = largest(
        passes=partial(climbs_slope, design, model),
        fails_at=_TOO_STEEP_DEG,
        progress=partial(progress, "Slopes"),
    )
    step_mm = largest(
        passes=partial(climbs_step, design, model),
        fails_at=too_high_mm,
        progress=partial(progress, "Steps"),
    )
    return Climb(slope_deg=slope_deg, step_mm=step_mm, notes=model.notes)


def climbs_slope(design: Design, model: Model, degrees: float) -> bool:
    slope = np.radians(degrees)
    way_m = _stride_m(design) * _SLOPE_TURNS
    side_m = 2 * way_m + _SLOPE_MARGIN_REACHES * _reach_m(design)
    rise_m = side_m * np.tan(slope)
    terrain = _square_ground(np.array([0, rise_m]), side_m)
    return _gets_to(design, model, terrain, x_m=way_m * np.cos(slope), way_m=way_m)


def climbs_step(design: Design, model: Model, mm: float) -> bool:
    """Every foot must get up, whichever part of its stride the walker meets the step in."""
    reach_m = _reach_m(design)
    stride_m = _stride_m(design)
    half_m = _STEP_MARGIN_REACHES * reach_m + stride_m
    side_m = 2 * half_m
    cells = round(side_m / _RISER_RUN_M)
    x_m = np.linspace(-half_m, half_m, cells + 1)
    for approach in range(_APPROACHES):
        run_up_m = stride_m * (approach + 0.5) / _APPROACHES / design.pins_per_crank
        edge_m = reach_m + run_up_m
        profile_m = np.where(x_m > edge_m, mm / MM_PER_M, 0.0)
        terrain = _square_ground(profile_m, side_m)
        goal_m = edge_m + _PAST_EDGE_REACHES * reach_m
        if not _gets_to(design, model, terrain, x_m=goal_m, way_m=goal_m):
            return False
    return True


def largest(passes: Callable[[int], bool], fails_at: int, progress: Callable[[float], None]) -> int:
    """Bisect for the largest whole number that passes. 0 is taken to pass."""
    low = 0
    high = fails_at
    while high - low > 1:
        share_left = np.log(high - low) / np.log(fails_at)
        progress(1 - share_left)
        middle = (low + high) // 2
        if passes(middle):
            low = middle
        else:
            high = middle
    return low


def _square_ground(profile_m: Floats, side_m: float) -> Terrain:
    """With these heights from west to east, and level from south to north."""
    heights = np.array([profile_m, profile_m])
    return Terrain(heights, size_x=side_m, size_y=side_m)


def _stride_m(design: Design) -> float:
    return abs(design.travel_per_turn_mm) / MM_PER_M


def _reach_m(design: Design) -> float:
    """The furthest that a foot gets ahead of the crank axis, or behind it."""
    paths = [design.turn.pins[sole] for sole in design.linkage.soles]
    furthest_mm = max(abs(path.real).max() for path in paths)
    return (furthest_mm + design.foot_radius_mm) / MM_PER_M


def _gets_to(design: Design, model: Model, terrain: Terrain, x_m: float, way_m: float) -> bool:
    """Whether it reaches `x_m` upright and in time. `way_m` is how far that is over the ground."""
    speeds = crank_speeds(design)

    def has_arrived(samples: Samples) -> bool:
        return bool(samples.base_position[-1, 0] >= x_m)

    def drive(latest: Samples) -> list[float] | None:
        return None if has_arrived(latest) else speeds

    turns = way_m * MM_PER_M / abs(design.travel_per_turn_mm)
    on_the_flat_s = turns * 2 * np.pi / speeds[0]
    with model.start(terrain) as started:
        rollout = run(started, drive, seconds=on_the_flat_s / LEAST_SHARE)
    return is_upright(rollout) and has_arrived(rollout.samples)
