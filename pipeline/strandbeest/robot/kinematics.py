"""Where a robot's bodies are, for many samples at once."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot


@dataclass(frozen=True, eq=False)
class Pose:
    """A body over time: (sample, 3) positions and (sample, 3, 3) rotations, both world from body."""

    position: Floats
    rotation: Floats

    def direction(self, in_body: Floats) -> Floats:
        return (self.rotation.reshape(-1, 3) @ in_body).reshape(-1, 3)

    def point(self, in_body: Floats) -> Floats:
        return self.position + self.direction(in_body)


def body_poses(robot: Robot, base: Pose, joint_positions: Floats) -> dict[str, Pose]:
    """`joint_positions` is (sample, joint), in the robot's order."""
    poses = {robot.bodies[0].name: base}
    for joint, value in zip(robot.joints, joint_positions.T, strict=True):
        parent = poses[joint.parent]
        position, rotation = parent.point(joint.position), parent.rotation
        if joint.kind == "slide":
            position += parent.direction(joint.axis) * value[:, None]
        else:
            cross = np.cross(np.eye(3), joint.axis)
            terms = np.stack(
                [np.ones_like(value), np.sin(value), 1 - np.cos(value)], axis=1
            )  # Rodrigues' formula
            rotation = rotation @ (
                terms @ np.reshape([np.eye(3), cross, cross @ cross], (3, 9))
            ).reshape(-1, 3, 3)
        poses[joint.child] = Pose(position, rotation)
    return poses
