"""The play in the holes between a foot and the frame.

Each pin creeps across its hole, the way that its force pushes it, until it meets the wall, and then
it can only go round. By virtual work that moves the foot, which so gives to the ground's force.
Each foot has its own copy of its leg's holes, followed only while it is near the ground.

Points and forces are x + iz, in the base's frame.
"""

import math
from typing import NamedTuple

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.compiled import inlined
from strandbeest.robot.cycle import ANGLES
from strandbeest.robot.holes import PIN_DAMPING_N_S_M
from strandbeest.sim.engines.reduced import statics as s
from strandbeest.sim.engines.reduced.tables import FOOT_MOMENT, HOLE_FORCES, ROOM, Tables
from strandbeest.sim.engines.reduced.vectors import Vector

_RECOVERY_S = 0.01
"""A pin that a step took past its wall comes back in about this time, so that nothing bounces."""
_ON_THE_WALL = 0.999
"""Of the room."""
_TINY = 1e-20
_STRIDES_A_RADIAN = ANGLES / (2 * math.pi * s.STRIDE)

# The columns of `Play.pins`.
_OFFSET = 0  # from the middle of its hole
_DRIFT = 1  # how far it moves in this step with no force on the foot
_FOR_X = 2  # and how much further for a newton on the foot along x
_FOR_Z = 3
_COLUMNS = 4


class Play(NamedTuple):
    """Where the pins are.

    Attributes:
        pins: (foot, hole, column).
        shifts: How far each foot is from its place with tight pins.
        turns: How far each foot's link is turned from there, as x + iz of unit length.
        is_followed: For each foot.
        on_bearings: The force in each crank's bearing, which all of its legs share.
    """

    pins: Points
    shifts: Points
    turns: Points
    is_followed: np.ndarray
    on_bearings: Points

    @classmethod
    def centred(cls, tables: Tables) -> "Play":
        feet, _, holes, _ = tables.holes.shape
        return cls(
            pins=np.zeros((feet, holes, _COLUMNS), complex),
            shifts=np.zeros(feet, complex),
            turns=np.ones(feet, complex),
            is_followed=np.ones(feet, bool),
            on_bearings=np.zeros(len(tables.bearings), complex),
        )


class Give(NamedTuple):
    """How a foot moves in this step: by `drift`, and by this matrix times the force on it."""

    rate: complex
    """How its shift changes with the crank's angle, were the pins to stay where they are."""
    drift: complex
    xx: float
    xz: float
    zz: float


@inlined
def give_between(give: Give, first: Vector, second: Vector) -> float:
    """How far the foot moves in one direction for a newton in another."""
    along_x = give.xx * second[0] + give.xz * second[2]
    along_z = give.xz * second[0] + give.zz * second[2]
    return first[0] * along_x + first[2] * along_z


@inlined
def ready_pins(
    holes: Floats,
    play: Play,
    foot: int,
    side: int,
    place: tuple[int, float],
    gravity: Vector,
    speed: float,
    last_force: complex,
    dt: float,
) -> Give:
    """Work out how each pin will move in this step, and so the foot's shift and its give."""
    row, share = place
    angle = row // s.STRIDE
    share = (row - angle * s.STRIDE + share) / s.STRIDE
    # A foot wedges or not by the lean of its force against its link, which play turns a little.
    turn = play.turns[foot]
    last_force *= turn.conjugate()
    turned = 0.0
    shift = 0j
    rate = 0j
    drift = 0j
    xx = xz = zz = 0.0
    for hole in range(holes.shape[2]):
        at = (foot, angle, hole)
        room = holes[foot, angle, hole, ROOM]
        nearest = (foot, angle + (share > 0.5), hole)
        x_onward = _onward(holes, at, s.FIRST_FOOT)
        z_onward = _onward(holes, at, s.FIRST_FOOT + 1)
        from_x = _pattern(holes, at, s.FIRST_FOOT) + share * x_onward
        from_z = _pattern(holes, at, s.FIRST_FOOT + 1) + share * z_onward
        own = gravity[0] * _pattern(holes, nearest, s.GRAVITY_X)
        own += gravity[2] * _pattern(holes, nearest, s.GRAVITY_Z)
        own += speed * speed * _pattern(holes, nearest, s.SQUARED_SPEED)
        from_foot = last_force.real * from_x + last_force.imag * from_z
        if hole == holes.shape[2] - 1:
            own = play.on_bearings[side] - from_foot
        force = own + from_foot
        size = _size(force)
        if not play.is_followed[foot]:
            play.pins[foot, hole, _OFFSET] = force * (room / size)
        offset = play.pins[foot, hole, _OFFSET]

        # The second term is the stiffness of swinging round the wall, taken implicitly.
        ease = room / (PIN_DAMPING_N_S_M * room / dt + size)
        moves = ease * own
        for_x = ease * from_x
        for_z = ease * from_z
        distance = _size(offset)
        if distance >= _ON_THE_WALL * room:
            outward = offset * (1 / distance)
            if _dot(force, outward) > 0:
                moves -= _dot(moves, outward) * outward
                for_x -= _dot(for_x, outward) * outward
                for_z -= _dot(for_z, outward) * outward
                moves -= (distance - room) * dt / (dt + _RECOVERY_S) * outward
        play.pins[foot, hole, _DRIFT] = moves
        play.pins[foot, hole, _FOR_X] = for_x
        play.pins[foot, hole, _FOR_Z] = for_z

        shift += complex(_dot(from_x, offset), _dot(from_z, offset))
        turned += _dot(_pattern(holes, nearest, FOOT_MOMENT), offset)
        rate += complex(_dot(x_onward, offset), _dot(z_onward, offset))
        drift += complex(_dot(from_x, moves), _dot(from_z, moves))
        xx += _dot(from_x, for_x)
        xz += _dot(from_x, for_z)
        zz += _dot(from_z, for_z)
    play.is_followed[foot] = True
    play.shifts[foot] = shift * complex(1, turned / 2)
    turn = complex(1, turned) * (1 / math.sqrt(1 + turned * turned))
    play.turns[foot] = turn
    mean = (xx + zz) / 2
    uneven = complex((xx - zz) / 2, xz) * turn * turn
    rate *= _STRIDES_A_RADIAN
    return Give(rate, drift * turn, mean + uneven.real, uneven.imag, mean - uneven.real)


@inlined
def move_pins(play: Play, on_feet: Floats) -> None:
    """By the forces that the step put on the feet."""
    pins = play.pins
    for foot in range(len(pins)):
        if play.is_followed[foot]:
            force = complex(on_feet[foot, 0], on_feet[foot, 1]) * play.turns[foot].conjugate()
            for hole in range(pins.shape[1]):
                pushed = force.real * pins[foot, hole, _FOR_X]
                pushed += force.imag * pins[foot, hole, _FOR_Z]
                pins[foot, hole, _OFFSET] += pins[foot, hole, _DRIFT] + pushed


@inlined
def _pattern(holes: Floats, at: tuple[int, int, int], pattern: int) -> complex:
    foot, angle, hole = at
    column = HOLE_FORCES + 2 * pattern
    return complex(holes[foot, angle, hole, column], holes[foot, angle, hole, column + 1])


@inlined
def _onward(holes: Floats, at: tuple[int, int, int], pattern: int) -> complex:
    """How much a pattern changes by the next angle."""
    foot, angle, hole = at
    return _pattern(holes, (foot, angle + 1, hole), pattern) - _pattern(holes, at, pattern)


@inlined
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inlined
def _size(a: complex) -> float:
    return math.sqrt(_dot(a, a) + _TINY)
