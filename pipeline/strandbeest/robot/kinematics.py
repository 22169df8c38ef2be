"""Where a robot's bodies are, for many samples at once."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot


@dataclass(frozen=True, eq=False)
class Pose:
    """A body over time, as world from body: (sample, 3) positions, (sample, 3, 3) rotations."""

    position: Floats
    rotation: Floats

    def direction(self, in_body: Floats) -> Floats:
        all_rows = self.rotation.reshape(-1, 3)
        return (all_rows @ in_body).reshape(-1, 3)

    def point(self, in_body: Floats) -> Floats:
        return self.position + self.direction(in_body)


def body_poses(robot: Robot, base: Pose, joint_positions: Floats) -> dict[str, Pose]:
    """`joint_positions` is (sample, joint), in the robot's order."""
    poses = {robot.bodies[0].name: base}
    for joint, value in zip(robot.joints, joint_positions.T, strict=True):
        parent = poses[joint.parent]
        position = parent.point(joint.position)
        rotation = parent.rotation
        if joint.kind == "slide":
            position += parent.direction(joint.axis) * value[:, None]
        else:
            rotation = rotation @ _rotations_about(joint.axis, value)
        poses[joint.child] = Pose(position=position, rotation=rotation)
    return poses


def _rotations_about(axis: Floats, angles: Floats) -> Floats:
    """(sample, 3, 3), by Rodrigues' formula: a weighted sum of three fixed matrices."""
    identity = np.eye(3)
    cross = np.cross(identity, axis)
    matrices = np.reshape([identity, cross, cross @ cross], (3, 9))
    terms = [np.ones_like(angles), np.sin(angles), 1 - np.cos(angles)]
    weights = np.stack(terms, axis=1)
    return (weights @ matrices).reshape(-1, 3, 3)
