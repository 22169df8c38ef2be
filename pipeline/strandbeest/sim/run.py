"""Running any engine for a time."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Protocol

from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import SAMPLE_S, Rollout, Samples

_SAMPLES_AT_ONCE = 20


class Engine(Protocol):
    name: str
    step_s: float
    stepping_cpu_s: float

    def advance(self, speeds: Sequence[float], samples: int, steps_each: int) -> Samples:
        """Hold the motors' targets, in rad/s, for some samples. With no steps it reports where things stand."""

    def close(self) -> None: ...


def run(
    robot: Robot,
    engine: Engine,
    speeds: Sequence[float],
    seconds: float,
    progress: Callable[[float], None] | None = None,
) -> Rollout:
    steps_each = max(1, round(SAMPLE_S / engine.step_s))
    total = max(2, round(seconds / (steps_each * engine.step_s)))
    with closing(engine):
        runs = [engine.advance(speeds, 1, 0)]
        for done in range(0, total, _SAMPLES_AT_ONCE):
            runs.append(engine.advance(speeds, min(_SAMPLES_AT_ONCE, total - done), steps_each))
            if progress:
                progress(done / total)
    return Rollout(robot, engine.name, steps_each * engine.step_s, Samples.joined(runs), engine.stepping_cpu_s)
