"""Recording a run in PyBullet."""

import time
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.bullet.library import pybullet
from strandbeest.sim.engines.bullet.walker import load_pybullet
from strandbeest.sim.rollout import Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

LARGEST_STEP_S = 0.0025
_HEADINGS = (0, np.pi / 4)
"""PyBullet's friction is a square fixed in the world. Met at a slant it steers the walker, and met squarely it resists
turning too much. So the walker meets it side on and corner on by turns: that is symmetric, and nearly a circle."""


def add_ground(client: int, terrain: Terrain | None) -> int:
    on = {"physicsClientId": client}
    if terrain is None:
        ground = pybullet.createMultiBody(
            0, pybullet.createCollisionShape(pybullet.GEOM_PLANE, **on), **on
        )
    else:
        # PyBullet cuts its cells along the other diagonal, so the grid goes in a quarter turn round and is turned back.
        heights, (dx, dy) = np.rot90(terrain.heights), terrain.cell
        shape = pybullet.createCollisionShape(
            pybullet.GEOM_HEIGHTFIELD,
            meshScale=(dy, dx, 1),
            heightfieldData=heights.ravel().tolist(),
            numHeightfieldRows=heights.shape[1],
            numHeightfieldColumns=heights.shape[0],
            **on,
        )
        turned = pybullet.getQuaternionFromEuler((0, 0, np.pi / 2))
        ground = pybullet.createMultiBody(
            0, shape, basePosition=(0, 0, terrain.relief / 2), baseOrientation=turned, **on
        )
    pybullet.changeDynamics(
        ground, -1, lateralFriction=1, collisionMargin=0, **on
    )  # coefficients multiply
    return ground


class PybulletEngine:
    """Samples a URDF's walk in a world of its own. `robot` says which joints and loops to record."""

    name = "pybullet"

    def __init__(
        self, robot: Robot, terrain: Terrain | None, step_s: float, urdf_path: Path
    ) -> None:
        self.robot, self.terrain, self.step_s, self.stepping_cpu_s = robot, terrain, step_s, 0.0
        client = pybullet.connect(pybullet.DIRECT)
        self._on = {"physicsClientId": client}
        self._ground = add_ground(client, terrain)
        self.walker = load_pybullet(urdf_path, client, step_s=step_s, visuals=False)
        position, quaternion = start_pose(robot, terrain)
        self.walker.place(position, np.roll(quaternion, -1))
        self._true_from_simulated, self._headings = Rotation.identity(), cycle(_HEADINGS)
        loaded = {joint.name: column for column, joint in enumerate(self.walker.robot.joints)}
        self._columns = [
            loaded.get(joint.name, -1) for joint in robot.joints
        ]  # a merged slide stays at 0
        self._feet: dict[int, list[int]] = {}
        for index, foot in enumerate(robot.feet):
            self._feet.setdefault(self.walker.links[foot.body], []).append(index)

    def advance(self, speeds: Sequence[float], samples: int, steps_each: int) -> Samples:
        walker, rows = self.walker, []
        walker.drive(*speeds)
        started = time.process_time()
        for _ in range(samples):
            torque, forces = (
                np.zeros(len(speeds)),
                np.zeros((len(self.robot.feet) + len(self.robot.closures), 3)),
            )
            for _ in range(steps_each):
                walker.step()
                torque += walker.motor_torques / steps_each
                forces += self._forces() / steps_each
            (position, quaternion), turn = walker.base_pose(), self._true_from_simulated
            joints = np.append(walker.joint_positions, 0)[self._columns]
            feet, closures = np.split(turn.apply(forces), [len(self.robot.feet)])
            quaternion = (turn * Rotation.from_quat(quaternion)).as_quat(scalar_first=True)
            rows.append(
                (
                    turn.apply(position),
                    quaternion,
                    joints[self.robot.motor_columns],
                    torque,
                    feet,
                    joints,
                    closures,
                )
            )
            self._turn_world(next(self._headings))
        self.stepping_cpu_s += time.process_time() - started
        return Samples(*map(np.array, zip(*rows, strict=True)))

    def _forces(self) -> Floats:
        """On each foot's link from the ground, and on the first body of each closure."""
        forces = np.zeros((len(self.robot.feet) + len(self.robot.closures), 3))
        for contact in pybullet.getContactPoints(self.walker.body, self._ground, **self._on):
            if contact[3] in self._feet and contact[9]:
                normal, _, pushing, first, along_first, second, along_second = contact[7:14]
                forces[self._foot_at(contact[3], contact[5])] += np.dot(
                    (pushing, first, second), (normal, along_first, along_second)
                )
        for row, closure in enumerate(self.robot.closures, len(self.robot.feet)):
            if closure.name in self.walker.constraints:
                forces[row] -= pybullet.getConstraintState(
                    self.walker.constraints[closure.name], **self._on
                )
        return forces

    def _foot_at(self, link: int, point: Floats) -> int:
        """Of a link's feet, the nearest to a point in the world."""
        feet = self._feet[link]
        if len(feet) == 1:
            return feet[0]
        position, quaternion = pybullet.getLinkState(self.walker.body, link, **self._on)[4:6]
        in_link = Rotation.from_quat(quaternion).inv().apply(np.subtract(point, position))
        return min(
            feet, key=lambda index: float(np.linalg.norm(self.robot.feet[index].centre - in_link))
        )

    def _turn_world(self, heading: float) -> None:
        """Turn the ground and the walker together, until the walker has this heading. See `_HEADINGS`."""
        turn = Rotation.from_euler(
            "z", heading - pybullet.getEulerFromQuaternion(self.walker.base_pose()[1])[2]
        )
        velocities = turn.apply(pybullet.getBaseVelocity(self.walker.body, **self._on))
        for body in (self._ground, self.walker.body):
            position, quaternion = pybullet.getBasePositionAndOrientation(body, **self._on)
            turned = (turn * Rotation.from_quat(quaternion)).as_quat()
            pybullet.resetBasePositionAndOrientation(body, turn.apply(position), turned, **self._on)
        pybullet.resetBaseVelocity(self.walker.body, *velocities, **self._on)
        self._true_from_simulated = self._true_from_simulated * turn.inv()

    def close(self) -> None:
        pybullet.disconnect(**self._on)
