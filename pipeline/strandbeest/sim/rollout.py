"""What happened in a run, in the same form from every engine. SI units."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.linkage.solver import Floats
from strandbeest.robot.kinematics import Pose, body_poses
from strandbeest.robot.robot import Robot

GRAVITY = 9.81
SAMPLE_S = 0.005


@dataclass(frozen=True, eq=False)
class Samples:
    """Arrays with a row for each sample. Positions are at its end; torques and forces are means over it."""

    base_position: Floats
    base_quaternion: Floats
    """As w, x, y, z."""
    joint_position: Floats
    """(sample, joint), in the robot's order."""
    motor_torque: Floats

    @classmethod
    def joined(cls, runs: Sequence["Samples"]) -> "Samples":
        return cls(*(np.concatenate([getattr(run, field.name) for run in runs]) for field in fields(cls)))


@dataclass(frozen=True, eq=False)
class Rollout:
    """The first sample is the start."""

    robot: Robot
    engine: str
    interval: float
    samples: Samples
    stepping_cpu_s: float

    @property
    def time(self) -> Floats:
        return np.arange(len(self.samples.base_position)) * self.interval

    @cached_property
    def base(self) -> Pose:
        rotation = Rotation.from_quat(self.samples.base_quaternion, scalar_first=True).as_matrix()
        return Pose(self.samples.base_position, rotation)

    @cached_property
    def poses(self) -> dict[str, Pose]:
        return body_poses(self.robot, self.base, self.samples.joint_position)

    @cached_property
    def yaw(self) -> Floats:
        """Unwrapped, and positive to the left."""
        return np.unwrap(np.arctan2(self.base.rotation[:, 1, 0], self.base.rotation[:, 0, 0]))

    @cached_property
    def motor_angle(self) -> Floats:
        return self.samples.joint_position[:, self.robot.motor_columns]
