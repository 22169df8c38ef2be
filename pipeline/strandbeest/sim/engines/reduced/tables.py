"""Everything about one side that is a periodic function of its motor's angle. SI units, in the base's frame."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.robot.cycle import ANGLES, Cycle, Knee
from strandbeest.robot.merge import without_slides
from strandbeest.robot.robot import Foot, Robot

_PLANE_FROM_BASE = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
"""The legs move in a plane whose x is the base's x, whose y is its z, and whose w is its -y."""

# The columns of `Tables.sides`. RATE columns on from each is its derivative by the motor's angle.
MOMENT_X, MOMENT_Z, IXX, IYY, IZZ, IXY, IXZ, IYZ = range(8)
FLOW_X, FLOW_Z, SPIN_X, SPIN_Y, SPIN_Z, CRANK_INERTIA, FRICTION = range(8, 15)
"""FLOW and SPIN are the linear and angular momentum at unit crank speed. FRICTION is every hinge's, at the crank."""
RATE = 15


@dataclass(frozen=True, eq=False)
class Tables:
    """Arrays over the angle end with a copy of their first row."""

    mass: float
    moment_y: float
    sides: Floats
    """(side, angle, column). The first side carries the frame as well."""
    balls: Floats
    """(ball, angle, 5): x, z, their rates, and the link's rate of turn about y. The feet come first, then the knees."""
    ball_facts: Floats
    """(ball, 3): side, y and radius."""
    feet: int

    @property
    def fastest_ball(self) -> float:
        """Its speed at unit crank speed."""
        return float(np.hypot(self.balls[..., 2], self.balls[..., 3]).max())


class _Motion:
    """Each body over a turn of the motor that moves it. Arrays are (body, angle), in the plane."""

    def __init__(self, robot: Robot, cycle: Cycle) -> None:
        self.rows = {body.name: row for row, body in enumerate(robot.bodies)}
        self.motors = np.zeros(len(robot.bodies), int)
        """The base goes with the first."""
        turned = np.zeros((len(robot.bodies), ANGLES + 1))
        for joint in robot.joints:
            child = self.rows[joint.child]
            self.motors[child] = cycle.motors[joint.name]
            turned[child] = (
                turned[self.rows[joint.parent]] + cycle.angles[joint.name] * joint.axis[1]
            )
        steps = np.diff(turned, axis=1)
        self.spin = (steps + np.roll(steps, 1, axis=1)) * (ANGLES / (4 * np.pi))
        """About the base's y, at unit crank speed."""
        self.direction: Points = np.cos(turned[:, :-1]) - 1j * np.sin(turned[:, :-1])
        self.origin: Points = np.zeros_like(self.direction)
        for joint in robot.joints:
            self.origin[self.rows[joint.child]] = self.path(joint.parent, joint.position)

    def path(self, body: str, point: Floats) -> Points:
        row = self.rows[body]
        return self.origin[row] + self.direction[row] * complex(point[0], point[2])


def tabulate(robot: Robot, cycle: Cycle) -> Tables:
    robot = without_slides(robot)
    motion = _Motion(robot, cycle)
    moments = _plane_moments(robot)
    friction = _friction(robot, motion)
    sides = []
    for side, motor in enumerate(robot.motors):
        own = motion.motors == side
        columns = _inertia_columns(motion.origin[own], motion.direction[own], moments[own])
        columns[CRANK_INERTIA] += motor.armature
        columns[FRICTION] = friction[side]
        sides.append(np.vstack([columns, _rate(columns)]).T)

    balls: list[Foot | Knee] = [*robot.feet, *cycle.knees]
    rows = [motion.rows[ball.body] for ball in balls]
    places = np.array([motion.path(ball.body, ball.centre) for ball in balls])
    rates = _rate(places)
    paths = np.stack([places.real, places.imag, rates.real, rates.imag, motion.spin[rows]], axis=-1)
    across = [robot.origins[ball.body][1] + ball.centre[1] for ball in balls]
    total = moments.sum(axis=0)
    return Tables(
        mass=total[3, 3],
        moment_y=-total[2, 3],
        sides=_closed(np.array(sides)),
        balls=_closed(paths),
        ball_facts=np.column_stack([motion.motors[rows], across, [ball.radius for ball in balls]]),
        feet=len(robot.feet),
    )


def _plane_moments(robot: Robot) -> Floats:
    """Each body's `Inertia.moments` in the plane's axes, about its own origin but from w = 0."""
    transforms = np.tile(_PLANE_FROM_BASE, (len(robot.bodies), 1, 1))
    transforms[:, 2, 3] = [-robot.origins[body.name][1] for body in robot.bodies]
    moments = np.array([body.inertia.moments for body in robot.bodies])
    return transforms @ moments @ transforms.swapaxes(1, 2)


def _friction(robot: Robot, motion: _Motion) -> Floats:
    """(side, angle): the torque at the crank that does the work of every hinge's dry friction."""
    hinges = [(each.parent, each.child, each.friction) for each in robot.joints]
    hinges += [(each.first, each.second, each.friction) for each in robot.closures]
    torques = np.zeros((len(robot.motors), ANGLES))
    for first, second, friction in hinges:
        row = motion.rows[second]
        torques[motion.motors[row]] += friction * abs(
            motion.spin[row] - motion.spin[motion.rows[first]]
        )
    return torques


def _inertia_columns(origin: Points, direction: Points, moments: Floats) -> Floats:
    """Sums over bodies, for points p = origin + direction q in the plane. The poses are (body, angle)."""
    (xx, xy, xw, x), (_, yy, yw, y), (_, _, ww, w), (_, _, _, mass) = moments.transpose(1, 2, 0)[
        ..., None
    ]
    arm, spread = direction * (x + 1j * y), xx + yy
    origin_rate, arm_rate, direction_rate = _rate(origin), _rate(arm), _rate(direction)
    first = (mass * origin + arm).sum(axis=0)
    radial = (mass * abs(origin) ** 2 + 2 * (origin.conj() * arm).real + spread).sum(axis=0)
    squared = (mass * origin**2 + 2 * origin * arm + direction**2 * (xx - yy + 2j * xy)).sum(axis=0)
    sideways = (w * origin + direction * (xw + 1j * yw)).sum(axis=0)
    spin = (
        origin.conj() * (mass * origin_rate + arm_rate)
        + arm.conj() * origin_rate
        + spread * direction.conj() * direction_rate
    )
    energy = (
        mass * abs(origin_rate) ** 2
        + 2 * (origin_rate.conj() * arm_rate).real
        + spread * abs(direction_rate) ** 2
    )
    return np.array(
        [
            *(first.real, first.imag),
            *(
                (radial - squared.real) / 2 + ww.sum(),
                radial,
                (radial + squared.real) / 2 + ww.sum(),
            ),
            *(sideways.real, -squared.imag / 2, sideways.imag),
            *(_rate(first).real, _rate(first).imag),
            *(-_rate(sideways).imag, -spin.imag.sum(axis=0), _rate(sideways).real),
            *(energy.sum(axis=0), 0 * radial),
        ]
    )


def _rate(values: np.ndarray) -> np.ndarray:
    return (np.roll(values, -1, axis=-1) - np.roll(values, 1, axis=-1)) * (ANGLES / (4 * np.pi))


def _closed(table: Floats) -> Floats:
    return np.ascontiguousarray(np.concatenate([table, table[:, :1]], axis=1))
