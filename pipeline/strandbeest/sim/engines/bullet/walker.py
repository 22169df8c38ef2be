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

BASE_LINK = -1
"""The index that PyBullet gives to a body's base."""
_CREEP_RAD_S = 0.2
"""Below this speed a closure's dry friction fades to nothing, so that it cannot chatter."""
_JITTER_SHARE = 0.05
"""Of the free speed. PyBullet's solver leaves a crank 1 to 3% off its target at a footfall, and
braking for that would only jolt the loops open."""

# Where things are in PyBullet's tuples.
_JOINT_NAME = 1
_JOINT_LINK_NAME = 12
_INERTIAL_FRAME = slice(3, 5)


class PybulletWalker:
    """A robot in a PyBullet world.

    Attributes:
        body: PyBullet's id for it.
        joints: PyBullet's index for each joint, by name.
        links: The same for each link.
        torques: Each actuator's in the last step, in N m.
    """

    USUAL_STEP_S = 0.00125

    def __init__(self, robot: Robot, body: int, client: int, step_s: float) -> None:
        self.robot = robot
        self.body = body
        self.client = client
        self.step_s = step_s
        self._on = {"physicsClientId": client}
        self.joints: dict[str, int] = {}
        self.links: dict[str, int] = {robot.bodies[0].name: BASE_LINK}
        self._read_names()
        self._order = [self.joints[joint.name] for joint in robot.joints]
        self._base_from_inertial = self._inertial_frame(BASE_LINK)
        self._inertial_from_base = pybullet.invertTransform(*self._base_from_inertial)

        self._motors = [robot.joint_columns[motor.joint] for motor in robot.motors]
        accelerations = [motor.stall_torque / motor.armature for motor in robot.motors]
        self._spin_up = np.array(accelerations) * step_s
        self._crank_friction = np.array([robot.joints[column].friction for column in self._motors])
        self._ramped_speeds = np.zeros(len(robot.motors))

        self._closure_rates = robot.closure_rates()
        self._closure_friction = np.array([closure.friction for closure in robot.closures])

        self._servos = [robot.joint_columns[servo.joint] for servo in robot.servos]
        self._stiffness = np.array([servo.stiffness for servo in robot.servos])
        self._damping = np.array([servo.damping for servo in robot.servos])
        self._most_torque = np.array([servo.most_torque for servo in robot.servos])

        self._command = np.zeros(len(robot.actuators))
        self.torques = np.zeros(len(robot.actuators))

        self._set_friction()
        self.constraints = {closure.name: self._close(closure) for closure in robot.closures}
        self._read_joints()
        self.drive(*self._ramped_speeds)

    def drive(self, *speeds_rad_s: float) -> None:
        """Ask for crank speeds, which hold until the next are asked for.

        Args:
            speeds_rad_s: The left crank's and the right's, in rad/s. Positive walks forward.

        Raises:
            InputError: They are not numbers, or there is not one for each motor.
        """
        require_type("speeds_rad_s", speeds_rad_s, Sequence[float])
        count = len(self.robot.motors)
        if len(speeds_rad_s) != count:
            raise InputError(
                f"{len(speeds_rad_s)} speeds: give one for each of the {count} motors."
            )
        wanted = np.array(speeds_rad_s, dtype=float)
        self._command[:count] = wanted
        self._control_motors(targets=wanted, speeds=wanted)

    def step(self, command: Floats | None = None) -> None:
        """`pybullet.stepSimulation`, with the actuators' laws and the closures' friction.

        Args:
            command: A target for each actuator: a motor's speed in rad/s, or a servo's angle in
                radians. By default the last one holds.
        """
        if command is not None:
            self._command[:] = command
        motor_count = len(self._motors)
        wanted_speeds = self._command[:motor_count]
        wanted_angles = self._command[motor_count:]
        torques = np.zeros(len(self._order))
        if self.robot.closures:
            closure_speeds = self._closure_rates @ self.joint_speeds
            rubbing = _sliding(closure_speeds) * self._closure_friction
            torques -= rubbing @ self._closure_rates
        if self._motors:
            speeds = self.joint_speeds[self._motors]
            shortfall = wanted_speeds - self._ramped_speeds
            self._ramped_speeds += np.clip(shortfall, -self._spin_up, self._spin_up)
            self._control_motors(targets=self._ramped_speeds, speeds=speeds)
            torques[self._motors] -= self._crank_friction * _sliding(speeds)
        if self._servos:
            servo_torques = self._servo_torques(wanted_angles)
            torques[self._servos] += servo_torques
            self.torques[motor_count:] = servo_torques
        pybullet.setJointMotorControlArray(
            self.body, self._order, pybullet.TORQUE_CONTROL, forces=torques.tolist(), **self._on
        )
        pybullet.stepSimulation(**self._on)
        self._read_joints()

    def base_pose(self) -> tuple[Floats, Floats]:
        """Find where the base is. PyBullet's own pose is that of the inertial frame.

        Returns:
            The middle of the crank axis in metres, and a quaternion as x, y, z, w.
        """
        inertial = pybullet.getBasePositionAndOrientation(self.body, **self._on)
        position, quaternion = pybullet.multiplyTransforms(*inertial, *self._inertial_from_base)
        return np.array(position), np.array(quaternion)

    def place(self, position: Floats, quaternion: Floats) -> None:
        """Move the base to a pose of the kind that `base_pose` gives."""
        inertial = pybullet.multiplyTransforms(position, quaternion, *self._base_from_inertial)
        pybullet.resetBasePositionAndOrientation(self.body, *inertial, **self._on)

    def _read_names(self) -> None:
        """A link has the index of the joint that it hangs from."""
        for index in range(len(self.robot.joints)):
            info = pybullet.getJointInfo(self.body, index, **self._on)
            self.joints[info[_JOINT_NAME].decode()] = index
            self.links[info[_JOINT_LINK_NAME].decode()] = index

    def _set_friction(self) -> None:
        for link in self.links.values():
            pybullet.changeDynamics(self.body, link, linearDamping=0, angularDamping=0, **self._on)
        # Every joint starts with a strong brake. Weakened, that brake is the joint's dry friction.
        frictions = [joint.friction for joint in self.robot.joints]
        pybullet.setJointMotorControlArray(
            self.body, self._order, pybullet.VELOCITY_CONTROL, forces=frictions, **self._on
        )

    def _servo_torques(self, wanted_angles: Floats) -> Floats:
        """They are explicit, and so unstable at a step over 1 ms."""
        errors = wanted_angles - self.joint_positions[self._servos]
        pulling = self._stiffness * errors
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
        centre, axes = self._inertial_frame(self.links[link])
        inertial_from_link = Rotation.from_quat(axes).inv()
        return list(inertial_from_link.apply(point - centre))

    def _inertial_frame(self, link: int) -> tuple[Floats, Floats]:
        """Its position and quaternion in the link's own frame."""
        dynamics = pybullet.getDynamicsInfo(self.body, link, **self._on)
        return dynamics[_INERTIAL_FRAME]


def _sliding(speeds: Floats) -> Floats:
    return np.clip(speeds / _CREEP_RAD_S, -1, 1)


def _torque_limit(motor: Motor, target: float, speed: float) -> float:
    """PyBullet takes one limit for both ways, so it gets that for the way the motor pushes."""
    error = target - speed
    way = error if abs(error) > _JITTER_SHARE * motor.free_speed else target
    least, most = motor.torque_range(speed)
    limit = -least if way < 0 else most
    return max(0.0, limit)
