"""Running any engine under a driver."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Protocol

import numpy as np

from strandbeest.errors import DivergedError
from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import SAMPLE_S, Rollout, Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import room_to_walk

_SETTLE_S = 0.3
_FASTEST_M_S = 20

Driver = Callable[[Samples], Sequence[float] | None]
"""From the latest samples to the motors' target speeds in rad/s, or None to end the run."""


class Engine(Protocol):
    name: str
    robot: Robot
    terrain: Terrain | None
    step_s: float
    stepping_cpu_s: float

    def advance(self, speeds: Sequence[float], samples: int, steps_each: int) -> Samples:
        """Hold the motors' targets for some samples. With no steps it reports where things stand."""

    def close(self) -> None: ...


def run(
    engine: Engine,
    driver: Driver,
    seconds: float,
    progress: Callable[[float], None] | None = None,
    control_s: float = 0.05,
) -> Rollout:
    """The driver is asked every `control_s`. On terrain the walker first settles, with its motors held."""
    steps_each = max(1, round(SAMPLE_S / engine.step_s))
    interval = steps_each * engine.step_s
    total, at_once = max(2, round(seconds / interval)), max(1, round(control_s / interval))
    held, left_map = [0.0] * len(engine.robot.motors), False
    with closing(engine):
        room = room_to_walk(engine.robot, engine.terrain)
        if engine.terrain:
            engine.advance(held, round(_SETTLE_S / interval), steps_each)
        runs = [engine.advance(held, 1, 0)]
        for done in range(0, total, at_once):
            if left_map or (speeds := driver(runs[-1])) is None:
                break
            latest = engine.advance(speeds, min(at_once, total - done), steps_each)
            outside = (abs(latest.base_position[:, :2]) > room).any(axis=1)
            if left_map := bool(outside.any()):
                latest = latest.rows(slice(int(outside.argmax()) + 1))
            moves = np.diff(latest.base_position, axis=0, prepend=runs[-1].base_position[-1:])
            if not abs(moves).max() < _FASTEST_M_S * interval:
                raise DivergedError.after(done * interval, engine.name, "the walker flew apart")
            runs.append(latest)
            if progress:
                progress(done / total)
    return Rollout(
        engine.robot,
        engine.terrain,
        engine.name,
        interval,
        Samples.joined(runs),
        engine.stepping_cpu_s,
        left_map,
    )
