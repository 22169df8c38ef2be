"""The solver's rows: one for each crank, and three for each foot or knee on the ground."""

import math
from typing import NamedTuple

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined
from strandbeest.robot.actuators import motor_torque_range
from strandbeest.robot.robot import Shoe
from strandbeest.sim.engines.reduced.ground import distance_to_ground
from strandbeest.sim.engines.reduced.motion import ANGLE, POSITION, VELOCITY, table_place
from strandbeest.sim.engines.reduced.solver import (
    BRAKE,
    DRIVE_ROWS,
    HIGH,
    IMPULSE,
    LOW,
    SIZE,
    SOFTNESS,
    STEP,
    TARGET,
    whiten,
)
from strandbeest.sim.engines.reduced.tables import FRICTION
from strandbeest.sim.engines.reduced.vectors import (
    Axes,
    cross,
    dot,
    plus,
    read,
    to_body,
    to_world,
    unit,
)

# A foot on the ground: nearly rigid, and chosen to turn as the MJCF does.
BARE_FOOT = Shoe(stiffness=1.5e5, damping=40.0, travel=math.inf)
_GRIP_N_S_M = 2e3
"""Against creep while a foot sticks. If it were endless, load shared among several feet would have no single answer."""

_torque_range = inlined(motor_torque_range)


class Constants(NamedTuple):
    """Of one run, in SI units."""

    dt: float
    mass: float
    moment_y: float
    gravity: float
    friction: float
    stall_torque: float
    free_speed: float
    speed_gain: float
    fastest_ball: float
    """At unit crank speed."""
    cell_x: float
    cell_y: float
    stiffness: float
    damping: float


@inlined
def drive_rows(
    c: Constants,
    now: Floats,
    factor: Floats,
    state: Floats,
    targets: Floats,
    rows: Floats,
    terms: Floats,
) -> None:
    for side in range(DRIVE_ROWS):
        for k in range(SIZE):
            rows[side, k] = k == 6 + side
        terms[side, TARGET], terms[side, SOFTNESS] = targets[side], 1 / (c.speed_gain * c.dt)
        terms[side, STEP] = 1 / (whiten(factor, rows, side) + terms[side, SOFTNESS])
        least, most = _torque_range(c.stall_torque, c.free_speed, state[VELOCITY + 6 + side])
        terms[side, LOW] = c.dt * least
        terms[side, HIGH] = c.dt * most
        terms[side, BRAKE] = c.dt * now[side, FRICTION]


@inlined
def contact_rows(
    c: Constants, balls: Floats, facts: Floats, heights: Floats, factor: Floats, axes: Axes, state: Floats,
    impulses: Floats, waits: np.ndarray, rows: Floats, terms: Floats, touching: np.ndarray, directions: Floats,
) -> int:  # fmt: skip
    """Returns the number of rows. For each, `touching` gets its ball and `directions` its direction in the world."""
    velocity, spin, count = read(state, VELOCITY), read(state, VELOCITY + 3), DRIVE_ROWS
    places = table_place(state[ANGLE]), table_place(state[ANGLE + 1])
    # No ball closes on the ground faster than this, so one that is well clear can wait some steps.
    stride = c.fastest_ball * max(abs(state[VELOCITY + 6]), abs(state[VELOCITY + 7]))
    closing = c.dt * (
        0.2 + stride + math.sqrt(dot(velocity, velocity)) + 0.3 * math.sqrt(dot(spin, spin))
    )
    for ball in range(len(balls)):
        waits[ball] -= 1
        if waits[ball] > 0:
            continue
        side, radius = int(facts[ball, 0]), facts[ball, 2]
        centre = (
            _between(balls, ball, places[side], 0),
            facts[ball, 1],
            _between(balls, ball, places[side], 1),
        )
        world = plus(read(state, POSITION), 1.0, to_world(axes, centre))
        distance, up = world[2], (0.0, 0.0, 1.0)
        if len(heights):
            distance, up = distance_to_ground(
                heights, c.cell_x, c.cell_y, world, radius + 4 * closing
            )
        gap = distance - radius
        if gap > closing:
            waits[ball] = int(min(gap / closing, 4.0 if len(heights) else 40.0))
            impulses[ball, 0] = impulses[ball, 1] = impulses[ball, 2] = 0.0
            continue
        normal = to_body(axes, up)
        point = plus(centre, -radius, normal)
        # How the touching point moves at unit crank speed: with the ball's centre, and as the ball rolls.
        moving = (
            _between(balls, ball, places[side], 2),
            0.0,
            _between(balls, ball, places[side], 3),
        )
        moving = plus(
            moving, -radius * _between(balls, ball, places[side], 4), (normal[2], 0.0, -normal[0])
        )
        leaving = dot(
            normal,
            plus(plus(velocity, 1.0, cross(spin, point)), state[VELOCITY + 6 + side], moving),
        )
        if gap > 0 and not impulses[ball, 0] and gap + c.dt * (leaving - 0.02) > 0:
            continue
        along = unit(plus((1.0, 1e-9, 0.0), -normal[0], normal))
        for index, direction in enumerate((normal, along, cross(normal, along))):
            row = count + index
            rows[row, 0], rows[row, 1], rows[row, 2] = direction
            rows[row, 3], rows[row, 4], rows[row, 5] = cross(point, direction)
            rows[row, 6 + side], rows[row, 7 - side] = dot(direction, moving), 0.0
            directions[row, 0], directions[row, 1], directions[row, 2] = to_world(axes, direction)
            terms[row, STEP], terms[row, IMPULSE], touching[row] = (
                whiten(factor, rows, row),
                impulses[ball, index],
                ball,
            )
        _soften(c, terms, count, gap)
        count += 3
    return count


@inlined
def _between(balls: Floats, ball: int, place: tuple[int, float], column: int) -> float:
    row, share = place
    return balls[ball, row, column] * (1 - share) + balls[ball, row + 1, column] * share


@inlined
def _soften(c: Constants, terms: Floats, row: int, gap: float) -> None:
    """Make a contact's three rows an implicit spring and damper. Their STEP comes in as the row's squared length."""
    dt, resistance = c.dt, c.dt * c.stiffness + c.damping
    terms[row, TARGET] = -gap / dt if gap > 0 else -gap * c.stiffness / resistance
    terms[row, SOFTNESS] = 1 / (dt * resistance)
    terms[row, STEP] = 1 / (terms[row, STEP] + terms[row, SOFTNESS])
    # One step size for both directions, or friction would not point against the sliding.
    creep = 1 / (dt * _GRIP_N_S_M)
    step = 1 / (max(terms[row + 1, STEP], terms[row + 2, STEP]) + creep)
    for sliding in (row + 1, row + 2):
        terms[sliding, TARGET], terms[sliding, SOFTNESS], terms[sliding, STEP] = 0.0, creep, step
