"""Everything about one side that is a periodic function of its motor's angle.

SI units, in the base's frame.
"""

from typing import NamedTuple

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.robot.cycle import ANGLES, Cycle, Knee
from strandbeest.robot.holes import ends_of, loose_holes
from strandbeest.robot.merge import without_slides
from strandbeest.robot.robot import Closure, Foot, Joint, Pin, Robot
from strandbeest.sim.engines.reduced.bodies import BodyMotion, rate
from strandbeest.sim.engines.reduced.statics import (
    FIRST_FOOT,
    GRAVITY_Z,
    STRIDE,
    LegStatics,
    leg_statics,
)

_PLANE_FROM_BASE = np.array(
    [
        [1.0, 0, 0, 0],
        [0, 0, 1, 0],
        [0, -1, 0, 0],
        [0, 0, 0, 1],
    ]
)
"""The legs move in a plane whose x is the base's x, whose y is its z, and whose w is its -y."""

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
DRAG = 14  # every hinge's friction that needs no load, as a torque at the crank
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


# The columns of `Tables.holes`.
ROOM = 0
HOLE_FORCES = 1  # along x and z, for each of the patterns of `statics`, with only this foot's
FOOT_MOMENT = FIRST_FOOT + 2
CAUSES = FOOT_MOMENT + 1

# The columns of `Tables.pins`.
PIN_ARM = 0  # the torque at the crank for a newton across the pin
ONTO_CRANK = 1  # the sign with which its force bears on the crank
PIN_FORCES = 2  # along x and z, for each of the patterns of `statics`

# The columns of `Tables.legs`.
LEG_SIDE = 0
LEG_FEET = 1  # and on: the number of each of its feet

# The columns of `Tables.bearings`.
BEARING_ARM = 0
CRANK_MASS = 1


class Tables(NamedTuple):
    """`sides`, `balls` and `holes` end with a copy of their first angle.

    Attributes:
        mass: Of the whole walker.
        moment_y: Its first moment of mass to the left.
        sides: (side, angle, column). The first side carries the frame as well.
        balls: (ball, angle, column). The feet come first, then the knees.
        ball_facts: (ball, column): what does not vary with the angle.
        feet: How many of the balls are feet.
        holes: (foot, angle, hole, column), at the angles that `statics` solves.
        reaches: (foot, angle): how far below its tight place play can take it, at the same.
        pins: (leg, angle, hinge, column), at the same.
        legs: (leg, column).
        bearings: (side, column), for each crank.
    """

    mass: float
    moment_y: float
    sides: Floats
    balls: Floats
    ball_facts: Floats
    feet: int
    holes: Floats
    reaches: Floats
    pins: Floats
    legs: np.ndarray
    bearings: Floats


def fastest_ball(tables: Tables) -> float:
    """Its speed at unit crank speed."""
    speeds = np.hypot(tables.balls[..., BALL_X_RATE], tables.balls[..., BALL_Z_RATE])
    return float(speeds.max())


def foot_lift(tables: Tables) -> float:
    """From the lowest that a foot carries the walker to the highest that it hangs in the air."""
    heights = tables.balls[: tables.feet, ::STRIDE, BALL_Z]
    forces = tables.holes[..., HOLE_FORCES:].copy().view(complex)
    from_foot = forces[..., FIRST_FOOT + 1]
    from_weight = -forces[..., GRAVITY_Z]
    rooms = tables.holes[..., ROOM]
    sides = np.exp(1j * np.angle(from_weight))
    hanging = heights + (rooms * (sides.conj() * from_foot).real).sum(axis=2)
    loaded = heights + (rooms * abs(from_foot)).sum(axis=2)
    return float(hanging.max() - loaded.min())


def tabulate(robot: Robot, cycle: Cycle) -> Tables:
    robot = without_slides(robot)
    motion = BodyMotion(robot, cycle)
    moments = _plane_moments(robot)
    legs = leg_statics(robot, motion)
    holes = _hole_columns(robot, legs)
    balls: list[Foot | Knee] = [*robot.feet, *cycle.knees]
    _, _, moment_w, mass = moments.sum(axis=0)[:, 3]
    return Tables(
        mass=float(mass),
        moment_y=float(-moment_w),
        sides=_closed(_sides(robot, motion, moments)),
        balls=_closed(_ball_paths(motion, balls)),
        ball_facts=_ball_facts(robot, motion, balls),
        feet=len(robot.feet),
        holes=_closed(holes),
        reaches=_reaches(holes),
        pins=np.array([_pin_columns(leg) for leg in legs]),
        legs=np.array([[leg.side, *map(robot.feet.index, leg.feet)] for leg in legs]),
        bearings=_bearings(robot),
    )


def _hole_columns(robot: Robot, legs: list[LegStatics]) -> Floats:
    if not robot.has_loose_pins:
        return np.zeros((len(robot.feet), ANGLES // STRIDE, 0, HOLE_FORCES + 2 * CAUSES))
    holes = loose_holes(robot)
    columns = {}
    for leg in legs:
        bearing = _pin_of(robot.joints[robot.actuator_columns[leg.side]])
        rooms, forces = leg.in_holes(holes, bearing.room_in_first + bearing.room_in_second)
        for number, foot in enumerate(leg.feet):
            own = FIRST_FOOT + 2 * number
            patterns = forces[..., [*range(FIRST_FOOT), own, own + 1, number - len(leg.feet)]]
            by_angle = np.broadcast_to(rooms, forces.shape[:2])
            columns[foot] = np.dstack([by_angle, np.ascontiguousarray(patterns).view(float)])
    return np.array([columns[foot] for foot in robot.feet])


def _reaches(holes: Floats) -> Floats:
    """(foot, angle): the furthest down that play can take a foot, from one angle to the next."""
    from_z = HOLE_FORCES + 2 * (FIRST_FOOT + 1)
    sizes = np.hypot(holes[..., from_z], holes[..., from_z + 1])
    reaches = (holes[..., ROOM] * sizes).sum(axis=2)
    return np.maximum(reaches, np.roll(reaches, -1, axis=1))


def _pin_of(hinge: Joint | Closure) -> Pin:
    """A hinge that has none described is tight, and keeps its constant friction."""
    return hinge.pin or Pin(hinge.friction, friction_arm=0, room_in_first=0, room_in_second=0)


def _pin_columns(leg: LegStatics) -> Floats:
    arms = leg.rubbing * [_pin_of(hinge).friction_arm for hinge in leg.hinges]
    onto_crank = np.broadcast_to(leg.onto_crank, arms.shape)
    forces = np.ascontiguousarray(leg.forces[..., : -len(leg.feet)]).view(float)
    return np.dstack([arms, onto_crank, forces])


def _bearings(robot: Robot) -> Floats:
    joints = [robot.joints[column] for column in robot.actuator_columns]
    rows = [(_pin_of(each).friction_arm, robot.body(each.child).inertia.mass) for each in joints]
    return np.array(rows, dtype=float)


def _sides(robot: Robot, motion: BodyMotion, moments: Floats) -> Floats:
    drag = _drag(robot, motion)
    sides = []
    for side, motor in enumerate(robot.motors):
        own = motion.motors == side
        columns = _inertia_columns(
            origin=motion.origin[own], direction=motion.direction[own], moments=moments[own]
        )
        columns[CRANK_INERTIA] += motor.armature
        columns[DRAG] = drag[side]
        with_rates = np.vstack([columns, rate(columns)])
        sides.append(with_rates.T)
    return np.array(sides)


def _ball_paths(motion: BodyMotion, balls: list[Foot | Knee]) -> Floats:
    places = np.array([motion.path(ball.body, ball.centre) for ball in balls])
    rates = rate(places)
    rows = [motion.rows[ball.body] for ball in balls]
    columns = [places.real, places.imag, rates.real, rates.imag, motion.spin[rows]]
    return np.stack(columns, axis=-1)


def _ball_facts(robot: Robot, motion: BodyMotion, balls: list[Foot | Knee]) -> Floats:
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


def _drag(robot: Robot, motion: BodyMotion) -> Floats:
    """(side, angle): the torque at the crank that does the work of every hinge's drag."""
    torques = np.zeros((len(robot.motors), ANGLES))
    for hinge in robot.hinges:
        first_row, second_row = (motion.rows[end.body] for end in ends_of(hinge))
        rubbing = abs(motion.spin[second_row] - motion.spin[first_row])
        side = motion.motors[second_row]
        torques[side] += _pin_of(hinge).drag * rubbing
    return torques


def _inertia_columns(origin: Points, direction: Points, moments: Floats) -> Floats:
    """(column, angle): sums over bodies, for points p = origin + direction q in the plane.

    The poses are (body, angle). DRAG is left at 0.
    """
    # Each body's integrals of its own x, y and w over its mass, as (body, 1).
    by_x, by_y, by_w, by_one = moments.transpose(1, 2, 0)[..., None]
    xx, xy, xw, x = by_x
    _, yy, yw, y = by_y
    _, _, ww, w = by_w
    _, _, _, mass = by_one

    arm = direction * (x + 1j * y)
    spread = xx + yy
    origin_rate = rate(origin)
    arm_rate = rate(arm)
    direction_rate = rate(direction)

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

    flow = rate(first)
    sideways_rate = rate(sideways)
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


def _closed(table: Floats) -> Floats:
    """With a copy of the first angle after the last."""
    closed = np.concatenate([table, table[:, :1]], axis=1)
    return np.ascontiguousarray(closed)
