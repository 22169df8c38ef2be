"""Running any engine under a driver."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Protocol

from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import SAMPLE_S, Rollout, Samples

_SAMPLES_AT_ONCE = 10

Driver = Callable[[Samples], Sequence[float] | None]
"""From the latest samples to the motors' target speeds in rad/s, or None to end the run."""


class Engine(Protocol):
    name: str
    step_s: float
    stepping_cpu_s: float

    def advance(self, speeds: Sequence[float], samples: int, steps_each: int) -> Samples:
        """Hold the motors' targets for some samples. With no steps it reports where things stand."""

    def close(self) -> None: ...


def run(
    robot: Robot, engine: Engine, driver: Driver, seconds: float, progress: Callable[[float], None] | None = None
) -> Rollout:
    steps_each = max(1, round(SAMPLE_S / engine.step_s))
    total = max(2, round(seconds / (steps_each * engine.step_s)))
    with closing(engine):
        runs = [engine.advance([0.0] * len(robot.motors), 1, 0)]
        for done in range(0, total, _SAMPLES_AT_ONCE):
            if (speeds := driver(runs[-1])) is None:
                break
            runs.append(engine.advance(speeds, min(_SAMPLES_AT_ONCE, total - done), steps_each))
            if progress:
                progress(done / total)
    return Rollout(robot, engine.name, steps_each * engine.step_s, Samples.joined(runs), engine.stepping_cpu_s)
