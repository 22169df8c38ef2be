"""From a design to a run in any engine."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.errors import InputError, suggest
from strandbeest.files.scratch import scratch_folder
from strandbeest.kit.assemble import make_kit
from strandbeest.progress import Progress, silent
from strandbeest.robot.robot import Robot
from strandbeest.robot.walker import outline_robot
from strandbeest.sim.figures import Figures, measure, stall_note
from strandbeest.sim.rollout import Rollout
from strandbeest.sim.run import Driver, Engine, run
from strandbeest.sim.steering import WaypointDriver
from strandbeest.sim.terrain.grid import Terrain

ENGINES = ("mujoco", "pybullet", "reduced")
REDUCED_NOTE = "The reduced engine ignores clearance and axial play, takes feet as spheres, and gives no pin forces."
SECONDS = 10.0
MOST_SECONDS = 600
SMALLEST_STEP_S = 5e-5


@dataclass(frozen=True)
class Simulation:
    figures: Figures
    rollout: Rollout
    route_m: np.ndarray | None = None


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
    """`rpm` is one speed, or the left and the right. A run lasts 10 s, or until its last waypoint, unless told."""
    speeds = crank_speeds(design, rpm)
    steering = WaypointDriver(waypoints_m, speeds[0]) if len(waypoints_m) else None
    if steering and not 0 < speeds[0] == speeds[1]:
        raise InputError(
            "--rpm with --waypoint should be one speed above 0: the steering sets each side's."
        )
    if seconds is None:
        seconds = _time_for(design, steering) if steering else SECONDS
    seconds = checked_seconds(seconds)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        started = start_engine(engine, design, terrain, step_s)
    driver: Driver = steering or (lambda _: speeds)
    rollout = run(
        started,
        driver,
        seconds,
        partial(progress, f"Walking in {started.name}"),
        0.05 if steering else control_s(started),
    )
    figures = measure(rollout)
    figures = replace(figures, notes=[*(str(each.message) for each in caught), *figures.notes])
    if not steering and (stalled := stall_note(rollout, speeds)):
        figures.notes.append(stalled)
    if started.name == "reduced":
        figures.notes.append(REDUCED_NOTE)
    if design.file.feet.contact == "deformable" and started.name != "mujoco":
        figures.notes.append("Only MuJoCo has deformable shoes. Here they are compliant spheres.")
    if steering:
        figures = replace(
            figures, waypoints_reached=steering.reached, route_error_m=steering.error_m(rollout)
        )
        if missed := len(waypoints_m) - steering.reached:
            figures.notes.append(
                f"The run ended with {missed} of {len(waypoints_m)} waypoints not reached."
            )
    return Simulation(figures, rollout, steering.route if steering else None)


def control_s(engine: Engine) -> float:
    """At constant speeds this only sets how often progress is shown."""
    return 5.0 if engine.name == "reduced" else 0.25


def crank_speeds(design: Design, rpm: float | Sequence[float] | None) -> list[float]:
    """Left and right, in rad/s."""
    given = np.ravel(design.rpm if rpm is None else rpm)
    if len(given) not in (1, 2) or not np.all(abs(given) <= design.motor.free_rpm):
        raise InputError(
            f"--rpm {','.join(f'{each:g}' for each in given)}: give one speed, or left and right as in 60,30, each "
            f"within the motor's free speed of ±{design.motor.free_rpm:g}."
        )
    return [float(each) * np.pi / 30 for each in np.broadcast_to(given, 2)]


def start_engine(
    name: str, design: Design, terrain: Terrain | None, step_s: float | None = None
) -> Engine:
    if (name := name.strip().lower()) not in ENGINES:
        raise InputError(f"--engine {name} is not available. {suggest(name, ENGINES)}")
    if name == "mujoco":
        from strandbeest.sim.engines import mujoco

        step_s = checked_step(step_s, mujoco.STEP_S, mujoco.LARGEST_STEP_S, name)
        return mujoco.MujocoEngine(_robot(design), terrain, step_s)
    if name == "reduced":
        from strandbeest.sim.engines.reduced import engine as reduced

        step_s, kit = (
            checked_step(step_s, reduced.STEP_S, reduced.LARGEST_STEP_S, name),
            make_kit(design),
        )
        return reduced.ReducedEngine(kit, terrain, step_s, outline_robot(kit))
    from strandbeest.robot.writers import model_files
    from strandbeest.sim.engines.bullet import engine, walker

    step_s, robot = checked_step(step_s, walker.STEP_S, engine.LARGEST_STEP_S, name), _robot(design)
    with scratch_folder(model_files(robot)) as folder:
        return engine.PybulletEngine(robot, terrain, step_s, folder / "robot.urdf")


def _robot(design: Design) -> Robot:
    return outline_robot(make_kit(design))


def checked_seconds(seconds: float) -> float:
    if not 0.01 <= seconds <= MOST_SECONDS:
        raise InputError(f"--seconds {seconds:g}: should be from 0.01 to {MOST_SECONDS}.")
    return seconds


def checked_step(step_s: float | None, usual: float, largest: float, engine: str) -> float:
    if step_s is None:
        return usual
    if not SMALLEST_STEP_S <= step_s <= largest:
        cause = "is too large to be stable" if step_s > largest else "is out of range"
        raise InputError(
            f"--step {step_s:g} {cause}: in {engine} it should be from {SMALLEST_STEP_S:g} to {largest:g} s."
        )
    return step_s


def _time_for(design: Design, steering: WaypointDriver) -> float:
    """Three times what the route should take, with six crank turns for each corner."""
    turns = steering.length_m * 1000 / abs(design.travel_per_turn_mm) + 6 * len(steering.route)
    return min(MOST_SECONDS, 3 * turns * 2 * np.pi / steering.speed)
