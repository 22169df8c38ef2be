"""Running any engine: under a driver, or through a table of commands."""

from collections.abc import Callable, Sequence

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import DivergedError
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.rollout import SAMPLE_S, Rollout, Samples
from strandbeest.sim.terrain.standing import room_to_walk

_SETTLE_S = 0.3
"""How long a robot is left to come to rest on terrain."""
_FASTEST_M_S = 20
"""A base that moves faster along any axis means that the run has diverged."""
_LEAST_SAMPLES = 2
"""After the start, however short the run."""

Driver = Callable[[Samples], Sequence[float] | None]
"""From the latest samples to a target for each actuator, or None to end the run."""


def run(
    engine: Engine,
    driver: Driver,
    seconds: float,
    progress: Callable[[float], None] | None = None,
    control_s: float = 0.05,
) -> Rollout:
    """Run on from where the engine stands. The driver is asked every `control_s`.

    On terrain the robot first settles, with every target at 0. Leaving the map ends the run.
    """
    steps_each = max(1, round(SAMPLE_S / engine.step_s))
    interval = steps_each * engine.step_s
    total = max(_LEAST_SAMPLES, round(seconds / interval))
    at_once = max(1, round(control_s / interval))
    room = room_to_walk(engine.robot, engine.terrain)
    if engine.terrain:
        _settle(engine, interval, steps_each)

    batches = [engine.state()]
    left_map = False
    for done in range(0, total, at_once):
        if left_map:
            break
        command = driver(batches[-1])
        if command is None:
            break
        count = min(at_once, total - done)
        commands = np.tile(command, (count, 1))
        latest = engine.step(commands, steps_each)
        latest, left_map = _cut_at_the_edge(latest, room)
        started_s = done * interval
        _require_sane(
            engine, before=batches[-1], latest=latest, interval=interval, started_s=started_s
        )
        batches.append(latest)
        if progress:
            progress(done / total)
    return _rollout(engine, batches, interval, left_map=left_map)


def run_at(
    engine: Engine,
    speeds: Sequence[float],
    seconds: float,
    progress: Callable[[float], None] | None = None,
) -> Rollout:
    """With every motor's target held."""
    return run(engine, lambda _: speeds, seconds, progress, control_s=engine.batch_s)


def follow(engine: Engine, commands: Floats) -> Rollout:
    """Reset the engine, and give it one row of (step, actuator) `commands` for each step."""
    engine.reset()
    start = engine.state()
    samples = engine.step(commands)
    _require_sane(engine, before=start, latest=samples, interval=engine.step_s, started_s=0)
    return _rollout(engine, [start, samples], engine.step_s, left_map=False)


def _settle(engine: Engine, interval: float, steps_each: int) -> None:
    count = round(_SETTLE_S / interval)
    at_rest = np.zeros((count, len(engine.robot.actuators)))
    engine.step(at_rest, steps_each)


def _cut_at_the_edge(samples: Samples, room: Floats) -> tuple[Samples, bool]:
    """The samples as far as the first that is off the map, and whether there is one."""
    from_middle = abs(samples.base_position[:, :2])
    is_outside = (from_middle > room).any(axis=1)
    if not is_outside.any():
        return samples, False
    first_outside = int(is_outside.argmax())
    return samples.rows(slice(first_outside + 1)), True


def _require_sane(
    engine: Engine, before: Samples, latest: Samples, interval: float, started_s: float
) -> None:
    moves = np.diff(latest.base_position, axis=0, prepend=before.base_position[-1:])
    is_sane = abs(moves).max(axis=1) < _FASTEST_M_S * interval
    if not is_sane.all():
        seconds = started_s + is_sane.argmin() * interval
        raise DivergedError.after(seconds, engine.name, "the robot flew apart")


def _rollout(engine: Engine, batches: list[Samples], interval: float, left_map: bool) -> Rollout:
    return Rollout(
        robot=engine.robot,
        terrain=engine.terrain,
        engine=engine.name,
        interval=interval,
        samples=Samples.joined(batches),
        stepping_cpu_s=engine.stepping_cpu_s,
        left_map=left_map,
    )
