"""PyBullet, with the loops closed and the settings that a walker this small needs."""

import os
import re
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arguments import checked_types, require_type
from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.robot.merge import without_slides
from strandbeest.robot.read_urdf import read_urdf
from strandbeest.robot.robot import Robot
from strandbeest.robot.writers import urdf
from strandbeest.sim.engines.bullet import SlidesMergedWarning
from strandbeest.sim.engines.bullet.library import pybullet
from strandbeest.sim.rollout import GRAVITY

STEP_S = 0.00125
MOST_JOINTS = 121
"""Past this, PyBullet's calls fail or silently do nothing."""
_HULL_MARGIN_M = 0.001
_CREEP_RAD_S = 0.2
"""Below this speed a closure's dry friction fades to nothing, so that it cannot chatter."""


class PybulletWalker:
    """A walker in a PyBullet world. `body` is its id, and `joints` and `links` map names to indices."""

    def __init__(self, robot: Robot, body: int, client: int, step_s: float) -> None:
        self.robot, self.body, self.client, self.step_s = robot, body, client, step_s
        self._on = {"physicsClientId": client}
        infos = [
            pybullet.getJointInfo(body, index, **self._on) for index in range(len(robot.joints))
        ]
        self.joints = {info[1].decode(): info[0] for info in infos}
        self.links = {robot.bodies[0].name: -1} | {info[12].decode(): info[0] for info in infos}
        self._order = [self.joints[joint.name] for joint in robot.joints]
        self._closure_rates = robot.closure_rates()
        self._closure_friction = np.array([closure.friction for closure in robot.closures])
        self._crank_friction = np.array(
            [robot.joints[column].friction for column in robot.motor_columns]
        )
        self._wanted, self._targets = np.zeros(len(robot.motors)), np.zeros(len(robot.motors))
        for link in self.links.values():
            pybullet.changeDynamics(body, link, linearDamping=0, angularDamping=0, **self._on)
        # Every joint starts with a strong brake. Weakened, that brake is the joint's dry friction.
        frictions = [joint.friction for joint in robot.joints]
        pybullet.setJointMotorControlArray(
            body, self._order, pybullet.VELOCITY_CONTROL, forces=frictions, **self._on
        )
        self.constraints = {
            each.name: pybullet.createConstraint(
                *(
                    body,
                    self.links[each.first],
                    body,
                    self.links[each.second],
                    pybullet.JOINT_POINT2POINT,
                    (0, 0, 0),
                ),
                self._in_inertial_frame(each.first, each.on_first),
                self._in_inertial_frame(each.second, each.on_second),
                **self._on,
            )
            for each in robot.closures
        }
        self._read_joints()
        self.drive(*self._wanted)

    def drive(self, *speeds_rad_s: float) -> None:
        """Ask for a crank speed on the left and on the right. Positive walks forward."""
        require_type("speeds_rad_s", speeds_rad_s, Sequence[float])
        if len(speeds_rad_s) != len(self.robot.motors):
            raise InputError(
                f"{len(speeds_rad_s)} speeds: give one for each of the {len(self.robot.motors)} motors."
            )
        self._wanted = np.array(speeds_rad_s, dtype=float)
        self._command(self._wanted, self._wanted)

    def step(self) -> None:
        """`pybullet.stepSimulation`, with the motors' spin-up and torque line and the closures' friction."""
        motors, speeds = self.robot.motors, self.joint_speeds[self.robot.motor_columns]
        spin_up = np.array([motor.stall_torque / motor.armature for motor in motors]) * self.step_s
        self._targets += np.clip(self._wanted - self._targets, -spin_up, spin_up)
        self._command(self._targets, speeds)
        rubbing = (
            np.clip(self._closure_rates @ self.joint_speeds / _CREEP_RAD_S, -1, 1)
            * self._closure_friction
        )
        torques = -rubbing @ self._closure_rates
        torques[self.robot.motor_columns] -= self._crank_friction * np.clip(
            speeds / _CREEP_RAD_S, -1, 1
        )
        pybullet.setJointMotorControlArray(
            self.body, self._order, pybullet.TORQUE_CONTROL, forces=torques.tolist(), **self._on
        )
        pybullet.stepSimulation(**self._on)
        self._read_joints()

    def base_pose(self) -> tuple[Floats, Floats]:
        """The middle of the crank axis, and a quaternion as x, y, z, w. PyBullet's own pose is the inertial frame's."""
        inertial = pybullet.getDynamicsInfo(self.body, -1, **self._on)[3:5]
        world = pybullet.getBasePositionAndOrientation(self.body, **self._on)
        position, quaternion = pybullet.multiplyTransforms(
            *world, *pybullet.invertTransform(*inertial)
        )
        return np.array(position), np.array(quaternion)

    def place(self, position: Floats, quaternion: Floats) -> None:
        """Move the base to a pose of the kind that `base_pose` gives."""
        inertial = pybullet.getDynamicsInfo(self.body, -1, **self._on)[3:5]
        world = pybullet.multiplyTransforms(position, quaternion, *inertial)
        pybullet.resetBasePositionAndOrientation(self.body, *world, **self._on)

    def _command(self, targets: Floats, speeds: Floats) -> None:
        motors = self.robot.motors
        limits = [
            m.torque_limit(speed * np.sign(to))
            for m, speed, to in zip(motors, speeds, targets, strict=True)
        ]
        pybullet.setJointMotorControlArray(
            self.body,
            [self.joints[motor.joint] for motor in motors],
            pybullet.VELOCITY_CONTROL,
            targetVelocities=targets.tolist(),
            forces=limits,
            **self._on,
        )

    def _read_joints(self) -> None:
        positions, speeds, _, torques = zip(
            *pybullet.getJointStates(self.body, self._order, **self._on), strict=True
        )
        self.joint_positions, self.joint_speeds = np.array(positions), np.array(speeds)
        self.motor_torques = np.array([torques[column] for column in self.robot.motor_columns])

    def _in_inertial_frame(self, link: str, point: Floats) -> list[float]:
        """Constraints take their pivots from the centre of mass, along the principal axes."""
        centre, axes = pybullet.getDynamicsInfo(self.body, self.links[link], **self._on)[3:5]
        return list(Rotation.from_quat(axes).inv().apply(point - centre))


@checked_types
def load_pybullet(
    urdf_path: str | os.PathLike[str],
    client: int = 0,
    position: Sequence[float] = (0, 0, 0),
    *,
    step_s: float = STEP_S,
    visuals: bool = True,
) -> PybulletWalker:
    """Load a built walker into a connected PyBullet client, standing with its feet on `position`.

    It closes the loops, and sets the world's gravity, time step and solver. The ground is yours to add.
    """
    if not pybullet.isConnected(client):
        raise InputError(
            f"PyBullet client {client} is not connected. Call pybullet.connect first, and pass its result."
        )
    path = Path(urdf_path).resolve()
    robot = read_urdf(path)
    for mesh in robot.meshes_used:
        if not (path.parent / "meshes" / f"{mesh}.obj").is_file():
            raise InputError(
                f"{path} needs meshes/{mesh}.obj beside it. Copy the whole model folder."
            )
    if merged := len(robot.joints) > MOST_JOINTS:
        warnings.warn(
            f"The model has {len(robot.joints)} joints and PyBullet holds {MOST_JOINTS}, so its slide links are merged "
            "away: in PyBullet it has no axial play.",
            SlidesMergedWarning,
            stacklevel=2,
        )
        robot = without_slides(robot)
    if len(robot.joints) > MOST_JOINTS:
        raise InputError(
            f"The model has {len(robot.joints)} hinges and PyBullet holds {MOST_JOINTS}. Use fewer legs."
        )
    pybullet.setGravity(0, 0, -GRAVITY, physicsClientId=client)
    pybullet.setPhysicsEngineParameter(
        fixedTimeStep=step_s,
        numSolverIterations=_iterations(robot),
        numNonContactInnerIterations=2,  # there and back: one way only favours a side, and the walker veers
        erp=0.9,
        enableConeFriction=0,  # its cone misdirects a light foot's friction, and the walker turns a third too little
        solverResidualThreshold=0,  # the default stops long before such light links have settled
        enableFileCaching=0,  # or a rebuilt model would load stale
        physicsClientId=client,
    )
    start = np.add(position, (0, 0, robot.standing_height))
    flags = pybullet.URDF_USE_INERTIA_FROM_FILE | pybullet.URDF_USE_IMPLICIT_CYLINDER
    flags |= 0 if visuals else pybullet.URDF_IGNORE_VISUAL_SHAPES
    with tempfile.TemporaryDirectory() as folder:
        hulls = {shape.mesh for body in robot.bodies for shape in body.colliders if shape.mesh}
        if merged or hulls:
            path = _rewritten(robot, path.parent / "meshes", hulls, Path(folder))
        body = pybullet.loadURDF(str(path), start, flags=flags, physicsClientId=client)
    return PybulletWalker(robot, body, client, step_s)


def _rewritten(robot: Robot, meshes: Path, hulls: set[str], folder: Path) -> Path:
    """A copy to load. PyBullet grows every hull by a margin that cannot be cut, so the hulls shrink by as much."""
    text = urdf(robot, meshes.as_posix())
    for name in hulls:
        import shapely
        import trimesh

        corners = trimesh.load_mesh(meshes / f"{name}.obj").vertices
        rim = shapely.get_coordinates(
            shapely.MultiPoint(corners[:, :2]).convex_hull.buffer(-_HULL_MARGIN_M)
        )
        half = max(corners[:, 2].max() - _HULL_MARGIN_M, 5e-5)
        trimesh.convex.convex_hull([(x, y, z) for x, y in rim for z in (-half, half)]).export(
            folder / f"{name}.obj"
        )
        text = re.sub(f'filename="[^"]*/{name}.obj"', f'filename="{name}.obj"', text)
    (folder / "robot.urdf").write_text(text, encoding="utf-8")
    return folder / "robot.urdf"


def _iterations(robot: Robot) -> int:
    """Each pass hands only about a foot's own mass of the load on through the loops, so a heavy walker needs more."""
    lightest_foot = min(robot.body(foot.body).inertia.mass for foot in robot.feet)
    return int(np.clip(0.4 * robot.mass / lightest_foot, 50, 500))
