"""What happened in a run, in the same form from every engine. SI units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.robot.kinematics import Pose, body_poses
from strandbeest.robot.robot import Robot
from strandbeest.sim.terrain.grid import Terrain

GRAVITY = 9.81
SAMPLE_S = 0.005


@dataclass(frozen=True, eq=False)
class Samples:
    """Arrays with a row for each sample. Positions are at its end; torques and world forces are means over it."""

    base_position: Floats
    base_quaternion: Floats
    """As w, x, y, z."""
    motor_angle: Floats
    """(sample, actuator), as are the torques."""
    motor_torque: Floats
    foot_force: Floats
    """(sample, foot, 3): from the ground, on the foot's link."""
    joint_position: Floats
    """(sample, joint), in the robot's order."""
    closure_force: Floats | None
    """(sample, closure, 3): on its first body."""

    @classmethod
    def joined(cls, batches: Sequence["Samples"]) -> "Samples":
        arrays = {
            name: np.concatenate([getattr(each, name) for each in batches])
            for name in batches[0]._arrays()
        }
        return replace(batches[0], **arrays)

    def rows(self, wanted: slice) -> "Samples":
        return replace(self, **{name: array[wanted] for name, array in self._arrays().items()})

    def _arrays(self) -> dict[str, Floats]:
        return {name: array for name, array in vars(self).items() if array is not None}


@dataclass(frozen=True, eq=False)
class Rollout:
    """The first sample is the start."""

    robot: Robot
    terrain: Terrain | None
    engine: str
    interval: float
    samples: Samples
    stepping_cpu_s: float
    left_map: bool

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
        w, x, y, z = self.samples.base_quaternion.T
        return np.unwrap(np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))
