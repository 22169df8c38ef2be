"""Recording a run in PyBullet."""

import time
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arrays import Floats
from strandbeest.files.scratch import scratch_folder
from strandbeest.robot.formats.writers import mesh_files, urdf
from strandbeest.robot.robot import Robot
from strandbeest.sim.engines.bullet.library import pybullet
from strandbeest.sim.engines.bullet.load import has_square_friction, load_quietly
from strandbeest.sim.engines.bullet.walker import PybulletWalker
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.rollout import Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

_HEADINGS = (0, np.pi / 4)
"""Without its cone, PyBullet's friction is a square fixed in the world. Met at a slant it steers
the walker, and met squarely it resists turning too much. So the walker meets it side on and corner
on by turns: that is symmetric, and nearly a circle."""


def add_ground(client: int, terrain: Terrain | None) -> int:
    if terrain is None:
        plane = pybullet.createCollisionShape(pybullet.GEOM_PLANE, physicsClientId=client)
        ground = pybullet.createMultiBody(0, plane, physicsClientId=client)
    else:
        # PyBullet cuts its cells along the other diagonal, so the grid goes in a quarter turn
        # round and is turned back.
        heights = np.rot90(terrain.heights)
        cell_x, cell_y = terrain.cell
        shape = pybullet.createCollisionShape(
            pybullet.GEOM_HEIGHTFIELD,
            meshScale=(cell_y, cell_x, 1),
            heightfieldData=heights.ravel().tolist(),
            numHeightfieldRows=heights.shape[1],
            numHeightfieldColumns=heights.shape[0],
            physicsClientId=client,
        )
        ground = pybullet.createMultiBody(
            0,
            shape,
            basePosition=(0, 0, terrain.relief / 2),
            baseOrientation=pybullet.getQuaternionFromEuler((0, 0, np.pi / 2)),
            physicsClientId=client,
        )
    # The two coefficients of a contact multiply.
    pybullet.changeDynamics(
        ground, -1, lateralFriction=1, collisionMargin=0, physicsClientId=client
    )
    return ground


class PybulletEngine(Engine):
    """In a world of its own. Given `urdf_path` it runs that file, and measures it as `robot`."""

    name = "pybullet"
    usual_step_s = PybulletWalker.USUAL_STEP_S
    largest_step_s = 0.0025

    def __init__(
        self,
        robot: Robot,
        terrain: Terrain | None = None,
        step_s: float | None = None,
        urdf_path: Path | None = None,
    ) -> None:
        super().__init__(robot, terrain, step_s)
        self._urdf_path = urdf_path
        self._client = pybullet.connect(pybullet.DIRECT)
        self._on = {"physicsClientId": self._client}
        try:
            self.reset()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._client is not None:  # its number may be another engine's by now
            pybullet.disconnect(self._client)
            self._client = None

    def _reset(self) -> None:
        """The world is made anew, since PyBullet remembers contacts from one step to the next."""
        pybullet.resetSimulation(**self._on)
        self._ground = add_ground(self._client, self.terrain)
        self.walker, self.notes = self._load()
        position, quaternion = start_pose(self.robot, self.terrain)
        self.walker.place(position, np.roll(quaternion, -1))
        self._turns_world = has_square_friction(self.walker.robot)
        self._headings = cycle(_HEADINGS)
        self._true_from_simulated = Rotation.identity()
        # A slide that was merged away reads the extra 0 at the end.
        loaded = self.walker.robot.joint_columns
        self._columns = [loaded.get(joint.name, -1) for joint in self.robot.joints]
        self._feet: dict[int, list[int]] = {}
        for index, foot in enumerate(self.robot.feet):
            self._feet.setdefault(self.walker.links[foot.body], []).append(index)

    def _load(self) -> tuple[PybulletWalker, list[str]]:
        if self._urdf_path:
            return load_quietly(self._urdf_path, self._client, step_s=self.step_s, visuals=False)
        bare = self.robot.without_visuals()
        with scratch_folder({"robot.urdf": urdf(bare).encode(), **mesh_files(bare)}) as folder:
            return load_quietly(
                folder / "robot.urdf", self._client, step_s=self.step_s, visuals=False
            )

    def _record(self, commands: Floats, steps_each: int) -> Samples:
        walker = self.walker
        count = len(commands)
        feet = len(self.robot.feet)
        positions = np.empty((count, 3))
        quaternions = np.empty((count, 4))
        joints = np.zeros((count, len(walker.robot.joints) + 1))
        torques = np.zeros((count, len(self.robot.actuators)))
        forces = np.zeros((count, feet + len(self.robot.closures), 3))
        turns = []
        started = time.process_time()
        for sample, command in enumerate(commands):
            for _ in range(steps_each):
                walker.step(command)
                torques[sample] += walker.torques / steps_each
                forces[sample] += self._forces() / steps_each
            positions[sample], quaternions[sample] = walker.base_pose()
            joints[sample, :-1] = walker.joint_positions
            turns.append(self._true_from_simulated)
            if steps_each and self._turns_world:
                self._turn_world(next(self._headings))
        self.stepping_cpu_s += time.process_time() - started

        to_true = Rotation.concatenate(turns) if self._turns_world else Rotation.identity(count)
        forces = forces @ to_true.as_matrix().swapaxes(1, 2)
        joints = joints[:, self._columns]
        return Samples(
            base_position=to_true.apply(positions),
            base_quaternion=(to_true * Rotation.from_quat(quaternions)).as_quat(scalar_first=True),
            motor_angle=joints[:, self.robot.actuator_columns],
            motor_torque=torques,
            foot_force=forces[:, :feet],
            joint_position=joints,
            closure_force=forces[:, feet:],
        )

    def _forces(self) -> Floats:
        """On each foot's link from the ground, and on the first body of each closure."""
        feet = len(self.robot.feet)
        forces = np.zeros((feet + len(self.robot.closures), 3))
        for contact in pybullet.getContactPoints(self.walker.body, self._ground, **self._on):
            link = contact[3]
            normal, _, pressing, first, along_first, second, along_second = contact[7:14]
            if link in self._feet and pressing:
                force = np.dot((pressing, first, second), (normal, along_first, along_second))
                forces[self._foot_at(link, point=contact[5])] += force
        for row, closure in enumerate(self.robot.closures, feet):
            if closure.name in self.walker.constraints:
                constraint = self.walker.constraints[closure.name]
                forces[row] -= pybullet.getConstraintState(constraint, **self._on)
        return forces

    def _foot_at(self, link: int, point: Floats) -> int:
        """Of a link's feet, the nearest to a point in the world."""
        feet = self._feet[link]
        if len(feet) == 1:
            return feet[0]
        position, quaternion = pybullet.getLinkState(self.walker.body, link, **self._on)[4:6]
        in_link = Rotation.from_quat(quaternion).inv().apply(np.subtract(point, position))
        distances = [np.linalg.norm(self.robot.feet[index].centre - in_link) for index in feet]
        return feet[int(np.argmin(distances))]

    def _turn_world(self, heading: float) -> None:
        """Turn the ground and the walker together, until the walker has this heading."""
        yaw = pybullet.getEulerFromQuaternion(self.walker.base_pose()[1])[2]
        turn = Rotation.from_euler("z", heading - yaw)
        velocities = turn.apply(pybullet.getBaseVelocity(self.walker.body, **self._on))
        for body in (self._ground, self.walker.body):
            position, quaternion = pybullet.getBasePositionAndOrientation(body, **self._on)
            turned = (turn * Rotation.from_quat(quaternion)).as_quat()
            pybullet.resetBasePositionAndOrientation(body, turn.apply(position), turned, **self._on)
        pybullet.resetBaseVelocity(self.walker.body, *velocities, **self._on)
        self._true_from_simulated = self._true_from_simulated * turn.inv()
