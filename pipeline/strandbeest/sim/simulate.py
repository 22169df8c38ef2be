"""From a design to a run in any engine."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.arrays import Points
from strandbeest.design.design import Design
from strandbeest.errors import ArgumentError, require_between
from strandbeest.kit.assemble import make_kit
from strandbeest.progress import Progress, silent
from strandbeest.robot.walker.walker import RAD_S_PER_RPM, outline_robot
from strandbeest.sim.engines.choose import engine_named
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.figures import Figures
from strandbeest.sim.measure import measure, stall_note
from strandbeest.sim.rollout import Rollout
from strandbeest.sim.run import run
from strandbeest.sim.steering import WaypointDriver
from strandbeest.sim.terrain.grid import Terrain

SECONDS = 10.0
LEAST_SECONDS = 0.01
MOST_SECONDS = 600
_TURNS_A_CORNER = 6
_TIME_TO_SPARE = 3
"""A route is given this many times what it should take."""


@dataclass(frozen=True)
class Simulation:
    """A run: its `figures`, and its whole motion as a `rollout` in SI units."""

    figures: Figures
    rollout: Rollout
    route_m: Points | None = None


@checked_types
def simulate(
    design: Design,
    engine: str = "mujoco",
    seconds: float | None = None,
    *,
    step_s: float | None = None,
    rpm: float | Sequence[float] | None = None,
    terrain: Terrain | None = None,
    waypoints_m: Sequence[Sequence[float]] = (),
    progress: Progress = silent,
) -> Simulation:
    """Walk a design, and measure the walk.

    Args:
        design: The walker.
        engine: `mujoco`, `pybullet` or `reduced`.
        seconds: How long to walk. By default 10, or until the last waypoint.
        step_s: The engine's time step. By default its own.
        rpm: One crank speed, or the left and the right. By default the design's.
        terrain: The ground. By default it is flat.
        waypoints_m: Points to steer through, each an x and a y from the start.
        progress: Told the stage and the share of it that is done.

    Returns:
        The figures and the motion.

    Raises:
        InputError: An argument is out of range, or the design has no kit.
        DivergedError: The engine went numerically wrong.
    """
    speeds = crank_speeds(design, rpm)
    steering = _steering(waypoints_m, speeds)
    if seconds is None:
        seconds = _time_for(design, steering) if steering else SECONDS
    check_seconds(seconds)
    with start_engine(engine, design, terrain, step_s) as started:
        shown = partial(progress, f"Walking in {started.name}")
        if steering:
            rollout = run(started, steering, seconds, shown)
        else:
            rollout = run(started, lambda _: speeds, seconds, shown, control_s=started.batch_s)

    figures = measure(rollout)
    notes = list(figures.notes)
    if not steering and (stalled := stall_note(rollout, speeds)):
        notes.append(stalled)
    notes += started.notes
    if design.file.feet.contact == "deformable" and started.name != "mujoco":
        notes.append("Only MuJoCo has deformable shoes. Here they are compliant spheres.")
    if not steering:
        return Simulation(replace(figures, notes=notes), rollout)
    if missed := len(waypoints_m) - steering.reached:
        notes.append(f"The run ended with {missed} of {len(waypoints_m)} waypoints not reached.")
    figures = replace(
        figures,
        notes=notes,
        waypoints_reached=steering.reached,
        route_error_m=steering.error_m(rollout),
    )
    return Simulation(figures, rollout, steering.route)


def start_engine(
    name: str, design: Design, terrain: Terrain | None = None, step_s: float | None = None
) -> Engine:
    """An engine with the design's walker standing in it."""
    kind = engine_named(name)
    step_s = kind.checked_step(step_s)
    return kind(outline_robot(make_kit(design)), terrain, step_s)


def crank_speeds(design: Design, rpm: float | Sequence[float] | None = None) -> list[float]:
    """Left and right, in rad/s."""
    given = np.ravel(design.rpm if rpm is None else rpm)
    free_rpm = design.motor.free_rpm
    if len(given) not in (1, 2) or not np.all(abs(given) <= free_rpm):
        raise ArgumentError.of(
            "rpm",
            ",".join(f"{each:g}" for each in given),
            "give one speed, or the left and the right, "
            f"each within the motor's free speed of ±{free_rpm:g}.",
        )
    return [float(each) * RAD_S_PER_RPM for each in np.broadcast_to(given, 2)]


def check_seconds(seconds: float) -> None:
    require_between("seconds", seconds, LEAST_SECONDS, MOST_SECONDS)


def _steering(waypoints_m: Sequence[Sequence[float]], speeds: list[float]) -> WaypointDriver | None:
    if not len(waypoints_m):
        return None
    left, right = speeds
    steering = WaypointDriver(waypoints_m, left)
    if not 0 < left == right:
        reason = "with waypoints, give one speed above 0. The steering sets each side's."
        raise ArgumentError.of("rpm", None, reason)
    return steering


def _time_for(design: Design, steering: WaypointDriver) -> float:
    turns = steering.length_m * 1000 / abs(design.travel_per_turn_mm)
    turns += _TURNS_A_CORNER * len(steering.route)
    return min(MOST_SECONDS, _TIME_TO_SPARE * turns * 2 * np.pi / steering.speed)
