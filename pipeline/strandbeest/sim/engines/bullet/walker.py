"""A robot in a PyBullet world, with its loops closed and its actuators' laws."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from strandbeest.arguments import require_type
from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.robot.actuators import Motor
from strandbeest.robot.robot import Closure, Robot
from strandbeest.sim.engines.bullet.library import pybullet

_BASE = -1
_CREEP_RAD_S = 0.2
"""Below this speed a closure's dry friction fades to nothing, so that it cannot chatter."""
_JITTER_SHARE = 0.05
"""Of the free speed. PyBullet's solver leaves a crank 1 to 3% off its target at a footfall, and
braking for that would only jolt the loops open."""


class PybulletWalker:
    """A robot in a PyBullet world.

    Attributes:
        body: PyBullet's id for it.
        joints: PyBullet's index for each joint, by name.
        links: The same for each link.
    """

    USUAL_STEP_S = 0.00125

    def __init__(self, robot: Robot, body: int, client: int, step_s: float) -> None:
        self.robot = robot
        self.body = body
        self.client = client
        self.step_s = step_s
        self._on = {"physicsClientId": client}
        infos = [pybullet.getJointInfo(body, n, **self._on) for n in range(len(robot.joints))]
        self.joints: dict[str, int] = {info[1].decode(): info[0] for info in infos}
        self.links: dict[str, int] = {robot.bodies[0].name: _BASE}
        self.links |= {info[12].decode(): info[0] for info in infos}
        self._order = [self.joints[joint.name] for joint in robot.joints]
        self._base_from_inertial = pybullet.getDynamicsInfo(body, _BASE, **self._on)[3:5]
        self._inertial_from_base = pybullet.invertTransform(*self._base_from_inertial)

        self._motors = [robot.joint_columns[motor.joint] for motor in robot.motors]
        self._spin_up = (
            np.array([each.stall_torque / each.armature for each in robot.motors]) * step_s
        )
        self._crank_friction = np.array([robot.joints[column].friction for column in self._motors])
        self._closure_rates = robot.closure_rates()
        self._closure_friction = np.array([closure.friction for closure in robot.closures])
        self._servos = [robot.joint_columns[servo.joint] for servo in robot.servos]
        self._stiffness = np.array([servo.stiffness for servo in robot.servos])
        self._damping = np.array([servo.damping for servo in robot.servos])
        self._most_torque = np.array([servo.most_torque for servo in robot.servos])
        self._command = np.zeros(len(robot.actuators))
        self._ramped_speeds = np.zeros(len(robot.motors))
        self.torques = np.zeros(len(robot.actuators))
        """Each actuator's, in the last step."""

        for link in self.links.values():
            pybullet.changeDynamics(body, link, linearDamping=0, angularDamping=0, **self._on)
        # Every joint starts with a strong brake. Weakened, that brake is the joint's dry friction.
        frictions = [joint.friction for joint in robot.joints]
        pybullet.setJointMotorControlArray(
            body, self._order, pybullet.VELOCITY_CONTROL, forces=frictions, **self._on
        )
        self.constraints = {closure.name: self._close(closure) for closure in robot.closures}
        self._read_joints()
        self.drive(*self._ramped_speeds)

    def drive(self, *speeds_rad_s: float) -> None:
        """Ask for a crank speed on the left and on the right. Positive walks forward."""
        require_type("speeds_rad_s", speeds_rad_s, Sequence[float])
        count = len(self.robot.motors)
        if len(speeds_rad_s) != count:
            raise InputError(
                f"{len(speeds_rad_s)} speeds: give one for each of the {count} motors."
            )
        wanted = np.array(speeds_rad_s, dtype=float)
        self._command[:count] = wanted
        self._control_motors(wanted, speeds=wanted)

    def step(self, command: Floats | None = None) -> None:
        """`pybullet.stepSimulation`, with the actuators' laws and the closures' friction.

        Args:
            command: A target for each actuator. By default the last one holds.
        """
        if command is not None:
            self._command[:] = command
        wanted_speeds = self._command[: len(self._motors)]
        wanted_angles = self._command[len(self._motors) :]
        torques = np.zeros(len(self._order))
        if self.robot.closures:
            rubbing = _sliding(self._closure_rates @ self.joint_speeds) * self._closure_friction
            torques -= rubbing @ self._closure_rates
        if self._motors:
            speeds = self.joint_speeds[self._motors]
            change = np.clip(wanted_speeds - self._ramped_speeds, -self._spin_up, self._spin_up)
            self._ramped_speeds += change
            self._control_motors(self._ramped_speeds, speeds)
            torques[self._motors] -= self._crank_friction * _sliding(speeds)
        if self._servos:
            servo_torques = self._servo_torques(wanted_angles)
            torques[self._servos] += servo_torques
            self.torques[len(self._motors) :] = servo_torques
        pybullet.setJointMotorControlArray(
            self.body, self._order, pybullet.TORQUE_CONTROL, forces=torques.tolist(), **self._on
        )
        pybullet.stepSimulation(**self._on)
        self._read_joints()

    def base_pose(self) -> tuple[Floats, Floats]:
        """The middle of the crank axis, and a quaternion as x, y, z, w.

        PyBullet's own pose is that of the inertial frame.
        """
        inertial = pybullet.getBasePositionAndOrientation(self.body, **self._on)
        position, quaternion = pybullet.multiplyTransforms(*inertial, *self._inertial_from_base)
        return np.array(position), np.array(quaternion)

    def place(self, position: Floats, quaternion: Floats) -> None:
        """Move the base to a pose of the kind that `base_pose` gives."""
        inertial = pybullet.multiplyTransforms(position, quaternion, *self._base_from_inertial)
        pybullet.resetBasePositionAndOrientation(self.body, *inertial, **self._on)

    def _servo_torques(self, wanted_angles: Floats) -> Floats:
        """They are explicit, and so unstable at a step over 1 ms."""
        pulling = self._stiffness * (wanted_angles - self.joint_positions[self._servos])
        braking = self._damping * self.joint_speeds[self._servos]
        return np.clip(pulling - braking, -self._most_torque, self._most_torque)

    def _control_motors(self, targets: Floats, speeds: Floats) -> None:
        motors = self.robot.motors
        pybullet.setJointMotorControlArray(
            self.body,
            [self.joints[motor.joint] for motor in motors],
            pybullet.VELOCITY_CONTROL,
            targetVelocities=targets.tolist(),
            forces=list(map(_torque_limit, motors, targets, speeds)),
            **self._on,
        )

    def _read_joints(self) -> None:
        states = pybullet.getJointStates(self.body, self._order, **self._on)
        positions, speeds, _, torques = zip(*states, strict=True)
        self.joint_positions = np.array(positions)
        self.joint_speeds = np.array(speeds)
        self.torques[: len(self._motors)] = [torques[column] for column in self._motors]

    def _close(self, closure: Closure) -> int:
        return pybullet.createConstraint(
            parentBodyUniqueId=self.body,
            parentLinkIndex=self.links[closure.first],
            childBodyUniqueId=self.body,
            childLinkIndex=self.links[closure.second],
            jointType=pybullet.JOINT_POINT2POINT,
            jointAxis=(0, 0, 0),
            parentFramePosition=self._in_inertial_frame(closure.first, closure.on_first),
            childFramePosition=self._in_inertial_frame(closure.second, closure.on_second),
            **self._on,
        )

    def _in_inertial_frame(self, link: str, point: Floats) -> list[float]:
        """Constraints take their pivots from the centre of mass, along the principal axes."""
        centre, axes = pybullet.getDynamicsInfo(self.body, self.links[link], **self._on)[3:5]
        return list(Rotation.from_quat(axes).inv().apply(point - centre))


def _sliding(speeds: Floats) -> Floats:
    return np.clip(speeds / _CREEP_RAD_S, -1, 1)


def _torque_limit(motor: Motor, target: float, speed: float) -> float:
    """PyBullet takes one limit for both ways, so it gets that for the way that the motor will push."""
    error = target - speed
    way = error if abs(error) > _JITTER_SHARE * motor.free_speed else target
    least, most = motor.torque_range(speed)
    return max(0.0, -least if way < 0 else most)
