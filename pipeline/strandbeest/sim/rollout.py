"""What happened in a run, in the same form from every engine. SI units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.robot.kinematics import Pose, body_poses
from strandbeest.robot.robot import Robot
from strandbeest.sim.orientation import heading
from strandbeest.sim.terrain.grid import Terrain

GRAVITY = 9.81
"""In m/s²."""
SAMPLE_S = 0.005
"""A run is sampled at the whole number of steps that is nearest to this."""


@dataclass(frozen=True, eq=False)
class Samples:
    """Arrays with a row for each sample, in SI units.

    Positions are at a sample's end. Torques and forces are means over it, and forces are in the
    world's frame.

    Attributes:
        base_position: (sample, 3).
        base_quaternion: (sample, 4), as w, x, y, z.
        motor_angle: (sample, actuator).
        motor_torque: (sample, actuator).
        foot_force: (sample, foot, 3): from the ground, on the foot's link.
        joint_position: (sample, joint), in the robot's order.
        closure_force: (sample, closure, 3): on its first body. None in the reduced engine.
        foot_position: (sample, foot, 3): of its centre. None where the joints' positions decide it,
            as they do with tight pins.
        widest_gap: (sample,): the most that any loop is open beyond its pins' play. None as above.
    """

    base_position: Floats
    base_quaternion: Floats
    motor_angle: Floats
    motor_torque: Floats
    foot_force: Floats
    joint_position: Floats
    closure_force: Floats | None
    foot_position: Floats | None = None
    widest_gap: Floats | None = None

    @classmethod
    def joined(cls, batches: Sequence["Samples"]) -> "Samples":
        first = batches[0]
        arrays = {}
        for name in first._arrays():
            pieces = [getattr(batch, name) for batch in batches]
            arrays[name] = np.concatenate(pieces)
        return replace(first, **arrays)

    def rows(self, wanted: slice) -> "Samples":
        arrays = {name: array[wanted] for name, array in self._arrays().items()}
        return replace(self, **arrays)

    def _arrays(self) -> dict[str, Floats]:
        return {name: array for name, array in vars(self).items() if array is not None}


@dataclass(frozen=True, eq=False)
class Rollout:
    """The whole motion of a run, in SI units.

    Attributes:
        robot: What ran.
        terrain: The ground, or None if it was flat.
        engine: The name of the engine.
        interval: The time from one sample to the next.
        samples: What the engine recorded. The first sample is the start.
        stepping_cpu_s: The CPU time spent stepping the engine.
        left_map: Whether the run ended at the terrain's edge.
    """

    robot: Robot
    terrain: Terrain | None
    engine: str
    interval: float
    samples: Samples
    stepping_cpu_s: float
    left_map: bool

    @property
    def time(self) -> Floats:
        """Of each sample, in seconds from the start."""
        count = len(self.samples.base_position)
        return np.arange(count) * self.interval

    @cached_property
    def base(self) -> Pose:
        """The base's position and rotation in the world, at each sample."""
        rotation = Rotation.from_quat(self.samples.base_quaternion, scalar_first=True)
        return Pose(position=self.samples.base_position, rotation=rotation.as_matrix())

    @cached_property
    def poses(self) -> dict[str, Pose]:
        """The same for every body, by name."""
        return body_poses(self.robot, self.base, self.samples.joint_position)

    @cached_property
    def yaw(self) -> Floats:
        """In radians, unwrapped, and positive to the left."""
        east, north = heading(self.samples.base_quaternion)
        return np.unwrap(np.arctan2(north, east))
