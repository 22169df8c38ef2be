"""Every joint's position, from the angles of the two motors."""

import math

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled
from strandbeest.robot.cycle import ANGLES, Cycle
from strandbeest.robot.robot import Robot


class JointTable:
    """A robot's `Cycle`, in the order of its joints. A slide's column stays at 0."""

    def __init__(self, robot: Robot, cycle: Cycle) -> None:
        self._angles = np.zeros((ANGLES + 1, len(robot.joints)))
        self._motors = np.zeros(len(robot.joints), int)
        for name, angles in cycle.angles.items():
            column = robot.joint_columns[name]
            self._angles[:, column] = angles
            self._motors[column] = cycle.motors[name]

    def at(self, motor_angles: Floats) -> Floats:
        """(sample, joint), from (sample, motor) angles that may lie in any turn."""
        steps = motor_angles * (ANGLES / (2 * np.pi))
        # A run that has diverged is refused later, by its base's position.
        steps = np.nan_to_num(steps, posinf=0, neginf=0)
        turns, within = np.divmod(steps, ANGLES)
        return _interpolated(self._angles, self._motors, turns, within)


@compiled
def _interpolated(angles: Floats, motors: np.ndarray, turns: Floats, within: Floats) -> Floats:
    positions = np.empty((len(turns), len(motors)))
    for sample in range(len(turns)):
        for joint, motor in enumerate(motors):
            step = within[sample, motor]
            row = min(math.floor(step), ANGLES - 1)
            before = angles[row, joint]
            onward = (step - row) * (angles[row + 1, joint] - before)
            gained = turns[sample, motor] * angles[ANGLES, joint]
            positions[sample, joint] = before + onward + gained
    return positions
