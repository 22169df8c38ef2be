"""What every engine does, for any robot that it accepts."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.arrays import Floats
from strandbeest.errors import ArgumentError, InputError
from strandbeest.robot.robot import Robot
from strandbeest.sim.rollout import Samples
from strandbeest.sim.terrain.grid import Terrain

SMALLEST_STEP_S = 5e-5
"""That any engine accepts."""


class Engine(ABC):
    """One robot on one ground. Engines share no state, so a process can hold many.

    A new engine stands reset. Close it when done, or use it in a `with` block.
    """

    name: ClassVar[str]
    usual_step_s: ClassVar[float]
    largest_step_s: ClassVar[float]
    follows_load: ClassVar[bool] = True
    """Whether it has loose pins, and friction that follows their load."""
    batch_s: ClassVar[float] = 0.25
    """How much to simulate between two reports of progress."""

    def __init__(
        self, robot: Robot, terrain: Terrain | None = None, step_s: float | None = None
    ) -> None:
        self.robot = robot
        self.terrain = terrain
        self.step_s = self.checked_step(step_s)
        self.stepping_cpu_s = 0.0
        """Since the last reset."""
        self.notes: list[str] = []
        """What it leaves out of this robot."""

    @classmethod
    def checked_step(cls, step_s: float | None) -> float:
        if step_s is None:
            return cls.usual_step_s
        if SMALLEST_STEP_S <= step_s <= cls.largest_step_s:
            return step_s
        is_too_large = step_s > cls.largest_step_s
        cause = "is too large to be stable" if is_too_large else "is out of range"
        limits = f"from {SMALLEST_STEP_S:g} to {cls.largest_step_s:g} s"
        raise ArgumentError.of("step_s", step_s, f"{cause}. In {cls.name} it should be {limits}.")

    def reset(self) -> None:
        """Stand the robot at rest in the middle of the ground, with every joint at 0."""
        self.stepping_cpu_s = 0.0
        self._reset()

    def step(self, commands: ArrayLike, steps_each: int = 1) -> Samples:
        """Hold each command in turn for some steps.

        Args:
            commands: (sample, actuator) targets, in the order of `robot.actuators`.
            steps_each: How many time steps each command lasts.

        Returns:
            A sample for each command.

        Raises:
            InputError: The commands have the wrong shape, or are not finite.
            DivergedError: The engine went numerically wrong. `reset` mends it.
        """
        targets = np.array(commands, dtype=float, order="C")
        count = len(self.robot.actuators)
        is_table = targets.shape[1:] == (count,) and len(targets) > 0
        if not is_table or not np.isfinite(targets).all():
            raise InputError(f"Each command should be {count} finite numbers, one an actuator.")
        if steps_each < 1:
            raise ArgumentError.of("steps_each", steps_each, "should be 1 or more.")
        return self._record(targets, steps_each)

    def state(self) -> Samples:
        """One sample of where things stand. No time passes, so its forces are 0."""
        no_command = np.zeros((1, len(self.robot.actuators)))
        return self._record(no_command, steps_each=0)

    def close(self) -> None:  # noqa: B027 (most engines hold nothing)
        """Let go of whatever it holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _reset(self) -> None: ...

    @abstractmethod
    def _record(self, commands: Floats, steps_each: int) -> Samples:
        """With no steps, it must change nothing."""
