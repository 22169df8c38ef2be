"""Everything about one side that is a periodic function of its motor's angle.

SI units, in the base's frame.
"""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.robot.cycle import ANGLES, Cycle, Knee
from strandbeest.robot.merge import without_slides
from strandbeest.robot.robot import Foot, Robot

_PLANE_FROM_BASE = np.array(
    [
        [1.0, 0, 0, 0],
        [0, 0, 1, 0],
        [0, -1, 0, 0],
        [0, 0, 0, 1],
    ]
)
"""The legs move in a plane whose x is the base's x, whose y is its z, and whose w is its -y."""
_PER_TWO_STEPS = ANGLES / (4 * np.pi)
"""Turns a difference over two of the tables' steps into a derivative by the motor's angle."""

# The columns of `Tables.sides`. RATE columns on from each is its derivative by the motor's angle.
MOMENT_X = 0  # the first moment of mass
MOMENT_Z = 1
IXX = 2  # the inertia tensor
IYY = 3
IZZ = 4
IXY = 5
IXZ = 6
IYZ = 7
FLOW_X = 8  # the linear momentum at unit crank speed
FLOW_Z = 9
SPIN_X = 10  # the angular momentum at unit crank speed
SPIN_Y = 11
SPIN_Z = 12
CRANK_INERTIA = 13
FRICTION = 14  # every hinge's, as a torque at the crank
RATE = 15

# The columns of `Tables.balls`. Rates are at unit crank speed.
BALL_X = 0
BALL_Z = 1
BALL_X_RATE = 2
BALL_Z_RATE = 3
BALL_TURN_RATE = 4  # its link's, about y

# The columns of `Tables.ball_facts`.
BALL_SIDE = 0
BALL_Y = 1
BALL_RADIUS = 2


@dataclass(frozen=True, eq=False)
class Tables:
    """Arrays over the angle end with a copy of their first row.

    Attributes:
        mass: Of the whole walker.
        moment_y: Its first moment of mass to the left.
        sides: (side, angle, column). The first side carries the frame as well.
        balls: (ball, angle, column). The feet come first, then the knees.
        ball_facts: (ball, column): what does not vary with the angle.
        feet: How many of the balls are feet.
    """

    mass: float
    moment_y: float
    sides: Floats
    balls: Floats
    ball_facts: Floats
    feet: int

    @property
    def fastest_ball(self) -> float:
        """Its speed at unit crank speed."""
        speeds = np.hypot(self.balls[..., BALL_X_RATE], self.balls[..., BALL_Z_RATE])
        return float(speeds.max())


class _Motion:
    """Each body over a turn of its motor. Arrays are (body, angle), in the plane."""

    def __init__(self, robot: Robot, cycle: Cycle) -> None:
        self.rows = {body.name: row for row, body in enumerate(robot.bodies)}
        self.motors = np.zeros(len(robot.bodies), int)
        """The base goes with the first."""
        turned = np.zeros((len(robot.bodies), ANGLES + 1))
        for joint in robot.joints:
            child = self.rows[joint.child]
            self.motors[child] = cycle.motors[joint.name]
            parent = self.rows[joint.parent]
            about_y = cycle.angles[joint.name] * joint.axis[1]
            turned[child] = turned[parent] + about_y
        ahead = np.diff(turned, axis=1)
        behind = np.roll(ahead, 1, axis=1)
        self.spin = (ahead + behind) * _PER_TWO_STEPS
        """About the base's y, at unit crank speed."""
        angles = turned[:, :-1]
        self.direction: Points = np.cos(angles) - 1j * np.sin(angles)
        self.origin: Points = np.zeros_like(self.direction)
        for joint in robot.joints:
            child = self.rows[joint.child]
            self.origin[child] = self.path(joint.parent, joint.position)

    def path(self, body: str, point: Floats) -> Points:
        row = self.rows[body]
        x, _, z = point
        return self.origin[row] + self.direction[row] * complex(x, z)


def tabulate(robot: Robot, cycle: Cycle) -> Tables:
    robot = without_slides(robot)
    motion = _Motion(robot, cycle)
    moments = _plane_moments(robot)
    balls: list[Foot | Knee] = [*robot.feet, *cycle.knees]
    _, _, moment_w, mass = moments.sum(axis=0)[:, 3]
    return Tables(
        mass=mass,
        moment_y=-moment_w,
        sides=_closed(_sides(robot, motion, moments)),
        balls=_closed(_ball_paths(motion, balls)),
        ball_facts=_ball_facts(robot, motion, balls),
        feet=len(robot.feet),
    )


def _sides(robot: Robot, motion: _Motion, moments: Floats) -> Floats:
    friction = _friction(robot, motion)
    sides = []
    for side, motor in enumerate(robot.motors):
        own = motion.motors == side
        columns = _inertia_columns(
            origin=motion.origin[own], direction=motion.direction[own], moments=moments[own]
        )
        columns[CRANK_INERTIA] += motor.armature
        columns[FRICTION] = friction[side]
        with_rates = np.vstack([columns, _rate(columns)])
        sides.append(with_rates.T)
    return np.array(sides)


def _ball_paths(motion: _Motion, balls: list[Foot | Knee]) -> Floats:
    places = np.array([motion.path(ball.body, ball.centre) for ball in balls])
    rates = _rate(places)
    rows = [motion.rows[ball.body] for ball in balls]
    columns = [places.real, places.imag, rates.real, rates.imag, motion.spin[rows]]
    return np.stack(columns, axis=-1)


def _ball_facts(robot: Robot, motion: _Motion, balls: list[Foot | Knee]) -> Floats:
    facts = []
    for ball in balls:
        side = motion.motors[motion.rows[ball.body]]
        y = robot.origins[ball.body][1] + ball.centre[1]
        facts.append((side, y, ball.radius))
    return np.array(facts)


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
        first_row = motion.rows[first]
        second_row = motion.rows[second]
        rubbing = abs(motion.spin[second_row] - motion.spin[first_row])
        side = motion.motors[second_row]
        torques[side] += friction * rubbing
    return torques


def _inertia_columns(origin: Points, direction: Points, moments: Floats) -> Floats:
    """(column, angle): sums over bodies, for points p = origin + direction q in the plane.

    The poses are (body, angle). FRICTION is left at 0.
    """
    # Each body's integrals of its own x, y and w over its mass, as (body, 1).
    by_x, by_y, by_w, by_one = moments.transpose(1, 2, 0)[..., None]
    xx, xy, xw, x = by_x
    _, yy, yw, y = by_y
    _, _, ww, w = by_w
    _, _, _, mass = by_one

    arm = direction * (x + 1j * y)
    spread = xx + yy
    origin_rate = _rate(origin)
    arm_rate = _rate(arm)
    direction_rate = _rate(direction)

    # The integrals of p, |p|², p² and w p.
    first = (mass * origin + arm).sum(axis=0)
    radial = _squared_size(mass, origin, arm, own=spread)
    own_squared = direction**2 * (xx - yy + 2j * xy)
    squared = (mass * origin**2 + 2 * origin * arm + own_squared).sum(axis=0)
    own_sideways = direction * (xw + 1j * yw)
    sideways = (w * origin + own_sideways).sum(axis=0)

    # With v as the rate of p, those of conj(p) v and |v|².
    of_origin = origin.conj() * (mass * origin_rate + arm_rate)
    of_arm = arm.conj() * origin_rate
    own_spin = spread * direction.conj() * direction_rate
    spin = of_origin + of_arm + own_spin
    own_energy = spread * abs(direction_rate) ** 2
    energy = _squared_size(mass, origin_rate, arm_rate, own=own_energy)

    flow = _rate(first)
    sideways_rate = _rate(sideways)
    columns = np.zeros((RATE, ANGLES))
    columns[MOMENT_X] = first.real
    columns[MOMENT_Z] = first.imag
    columns[IXX] = (radial - squared.real) / 2 + ww.sum()
    columns[IYY] = radial
    columns[IZZ] = (radial + squared.real) / 2 + ww.sum()
    columns[IXY] = sideways.real
    columns[IXZ] = -squared.imag / 2
    columns[IYZ] = sideways.imag
    columns[FLOW_X] = flow.real
    columns[FLOW_Z] = flow.imag
    columns[SPIN_X] = -sideways_rate.imag
    columns[SPIN_Y] = -spin.imag.sum(axis=0)
    columns[SPIN_Z] = sideways_rate.real
    columns[CRANK_INERTIA] = energy
    return columns


def _squared_size(mass: Floats, origin: Points, arm: Points, own: Floats) -> Floats:
    """The integral of |origin + q|² over all bodies, where `arm` is that of q and `own` of |q|²."""
    of_origin = mass * abs(origin) ** 2
    mixed = 2 * (origin.conj() * arm).real
    return (of_origin + mixed + own).sum(axis=0)


def _rate(values: np.ndarray) -> np.ndarray:
    """The derivative by the motor's angle, which is the last axis."""
    wrapped = np.concatenate([values[..., -1:], values, values[..., :1]], axis=-1)
    rates = wrapped[..., 2:] - wrapped[..., :-2]
    rates *= _PER_TWO_STEPS
    return rates


def _closed(table: Floats) -> Floats:
    """With a copy of the first angle after the last."""
    closed = np.concatenate([table, table[:, :1]], axis=1)
    return np.ascontiguousarray(closed)
