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
from strandbeest.sim.engines.bullet.walker import BASE_LINK, PybulletWalker
from strandbeest.sim.engines.contract import Engine
from strandbeest.sim.rollout import Samples
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.standing import start_pose

_HEADINGS = (0, np.pi / 4)
"""Without its cone, PyBullet's friction is a square fixed in the world. Met at a slant it steers
the walker, and met squarely it resists turning too much. So the walker meets it side on and corner
on by turns: that is symmetric, and nearly a circle."""

# Where things are in PyBullet's tuples.
_CONTACT_LINK = 3
_CONTACT_POINT = 5
_CONTACT_FORCES = slice(7, 14)
_LINK_FRAME = slice(4, 6)


def add_ground(client: int, terrain: Terrain | None) -> int:
    ground = _add_plane(client) if terrain is None else _add_height_field(client, terrain)
    pybullet.changeDynamics(
        ground,
        BASE_LINK,
        lateralFriction=1,  # the two coefficients of a contact multiply
        collisionMargin=0,
        physicsClientId=client,
    )
    return ground


def _add_plane(client: int) -> int:
    shape = pybullet.createCollisionShape(pybullet.GEOM_PLANE, physicsClientId=client)
    return pybullet.createMultiBody(
        baseMass=0, baseCollisionShapeIndex=shape, physicsClientId=client
    )


def _add_height_field(client: int, terrain: Terrain) -> int:
    # PyBullet cuts its cells along the other diagonal, so the grid goes in a quarter turn round
    # and is turned back.
    heights = np.rot90(terrain.heights)
    turn_back = pybullet.getQuaternionFromEuler((0, 0, np.pi / 2))
    cell_x, cell_y = terrain.cell
    shape = pybullet.createCollisionShape(
        pybullet.GEOM_HEIGHTFIELD,
        meshScale=(cell_y, cell_x, 1),
        heightfieldData=heights.ravel().tolist(),
        numHeightfieldRows=heights.shape[1],
        numHeightfieldColumns=heights.shape[0],
        physicsClientId=client,
    )
    return pybullet.createMultiBody(
        baseMass=0,
        baseCollisionShapeIndex=shape,
        basePosition=(0, 0, terrain.relief / 2),
        baseOrientation=turn_back,
        physicsClientId=client,
    )


class PybulletEngine(Engine):
    """In a world of its own. Given `urdf_path` it runs that file, and measures it as `robot`."""

    name = "pybullet"
    usual_step_s = PybulletWalker.USUAL_STEP_S
    largest_step_s = 0.0025
    follows_load = False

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
        scalar_last = np.roll(quaternion, -1)
        self.walker.place(position, scalar_last)
        self._turns_world = has_square_friction(self.walker.robot)
        self._headings = cycle(_HEADINGS)
        self._true_from_simulated = Rotation.identity()
        # A slide that was merged away reads the extra 0 at the end.
        loaded = self.walker.robot.joint_columns
        self._columns = [loaded.get(joint.name, -1) for joint in self.robot.joints]
        self._feet: dict[int, list[int]] = {}
        for index, foot in enumerate(self.robot.feet):
            link = self.walker.links[foot.body]
            self._feet.setdefault(link, []).append(index)

    def _load(self) -> tuple[PybulletWalker, list[str]]:
        if self._urdf_path:
            return self._load_file(self._urdf_path)
        bare = self.robot.without_visuals()
        files = {"robot.urdf": urdf(bare).encode(), **mesh_files(bare)}
        with scratch_folder(files) as folder:
            return self._load_file(folder / "robot.urdf")

    def _load_file(self, path: Path) -> tuple[PybulletWalker, list[str]]:
        return load_quietly(path, self._client, step_s=self.step_s, visuals=False)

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
        rotations = to_true * Rotation.from_quat(quaternions)
        joints = joints[:, self._columns]
        return Samples(
            base_position=to_true.apply(positions),
            base_quaternion=rotations.as_quat(scalar_first=True),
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
        contacts = pybullet.getContactPoints(self.walker.body, self._ground, **self._on)
        for contact in contacts:
            link = contact[_CONTACT_LINK]
            normal, _, pressing, first, along_first, second, along_second = contact[_CONTACT_FORCES]
            if link in self._feet and pressing:
                sizes = (pressing, first, second)
                directions = (normal, along_first, along_second)
                foot = self._foot_at(link, point=contact[_CONTACT_POINT])
                forces[foot] += np.dot(sizes, directions)
        for row, closure in enumerate(self.robot.closures, start=feet):
            if closure.name in self.walker.constraints:
                constraint = self.walker.constraints[closure.name]
                forces[row] -= pybullet.getConstraintState(constraint, **self._on)
        return forces

    def _foot_at(self, link: int, point: Floats) -> int:
        """Of a link's feet, the nearest to a point in the world."""
        feet = self._feet[link]
        if len(feet) == 1:
            return feet[0]
        state = pybullet.getLinkState(self.walker.body, link, **self._on)
        position, quaternion = state[_LINK_FRAME]
        link_from_world = Rotation.from_quat(quaternion).inv()
        in_link = link_from_world.apply(np.subtract(point, position))
        centres = [self.robot.feet[index].centre for index in feet]
        distances = [np.linalg.norm(centre - in_link) for centre in centres]
        return feet[int(np.argmin(distances))]

    def _turn_world(self, heading: float) -> None:
        """Turn the ground and the walker together, until the walker has this heading."""
        _, quaternion = self.walker.base_pose()
        _, _, yaw = pybullet.getEulerFromQuaternion(quaternion)
        turn = Rotation.from_euler("z", heading - yaw)
        velocities = pybullet.getBaseVelocity(self.walker.body, **self._on)
        linear, angular = turn.apply(velocities)
        self._turn_body(self._ground, turn)
        self._turn_body(self.walker.body, turn)
        pybullet.resetBaseVelocity(
            self.walker.body, linearVelocity=linear, angularVelocity=angular, **self._on
        )
        self._true_from_simulated = self._true_from_simulated * turn.inv()

    def _turn_body(self, body: int, turn: Rotation) -> None:
        """About the world's origin."""
        position, quaternion = pybullet.getBasePositionAndOrientation(body, **self._on)
        moved = turn.apply(position)
        turned = turn * Rotation.from_quat(quaternion)
        pybullet.resetBasePositionAndOrientation(body, moved, turned.as_quat(), **self._on)
