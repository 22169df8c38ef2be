"""How each body moves in the plane of the legs, over a turn of its motor."""

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.robot.cycle import ANGLES, Cycle
from strandbeest.robot.robot import Robot

_PER_TWO_STEPS = ANGLES / (4 * np.pi)
"""Turns a difference over two of the tables' steps into a derivative by the motor's angle."""


class BodyMotion:
    """Each body over a turn of its motor. Arrays are (body, angle), in the plane."""

    def __init__(self, robot: Robot, cycle: Cycle) -> None:
        self.rows = {body.name: row for row, body in enumerate(robot.bodies)}
        self.motors = np.zeros(len(robot.bodies), int)
        """The base goes with the first."""
        turned = np.zeros((len(robot.bodies), ANGLES + 1))
        for joint in robot.joints:
            child = self.rows[joint.child]
            self.motors[child] = cycle.motors[joint.name]
            parent = self.rows[joint.parent]
            about_y = cycle.angles[joint.name] * joint.axis[1]
            turned[child] = turned[parent] + about_y
        ahead = np.diff(turned, axis=1)
        behind = np.roll(ahead, 1, axis=1)
        self.spin = (ahead + behind) * _PER_TWO_STEPS
        """About the base's y, at unit crank speed."""
        angles = turned[:, :-1]
        self.direction: Points = np.cos(angles) - 1j * np.sin(angles)
        self.origin: Points = np.zeros_like(self.direction)
        for joint in robot.joints:
            child = self.rows[joint.child]
            self.origin[child] = self.path(joint.parent, joint.position)

    def path(self, body: str, point: Floats, angles: slice = slice(None)) -> Points:
        row = self.rows[body]
        x, _, z = point
        return self.origin[row, angles] + self.direction[row, angles] * complex(x, z)


def rate(values: np.ndarray) -> np.ndarray:
    """The derivative by the motor's angle, which is the last axis."""
    wrapped = np.concatenate([values[..., -1:], values, values[..., :1]], axis=-1)
    rates = wrapped[..., 2:] - wrapped[..., :-2]
    rates *= _PER_TWO_STEPS
    return rates
