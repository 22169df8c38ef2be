"""The solver's rows: one for each crank, and three for each foot or knee on the ground."""

from typing import NamedTuple

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined
from strandbeest.robot.actuators import motor_torque_range
from strandbeest.robot.robot import Shoe
from strandbeest.sim.engines.reduced import tables as t
from strandbeest.sim.engines.reduced.ground import distance_to_ground
from strandbeest.sim.engines.reduced.motion import (
    ANGLE,
    CRANK_SPEED,
    POSITION,
    SPIN,
    VELOCITY,
    table_place,
)
from strandbeest.sim.engines.reduced.play import Give, Play, give_between, ready_pins
from strandbeest.sim.engines.reduced.solver import (
    BRAKE,
    CONTACT_ROWS,
    COUPLING,
    DRIVE_ROWS,
    FIRST_CRANK,
    FIRST_SPIN,
    HIGH,
    IMPULSE,
    LOW,
    SIZE,
    SOFTNESS,
    STEP,
    TARGET,
    whiten,
)
from strandbeest.sim.engines.reduced.statics import STRIDE
from strandbeest.sim.engines.reduced.vectors import (
    UP,
    Axes,
    Vector,
    cross,
    dot,
    in_plane,
    length,
    plus,
    read,
    scaled,
    to_body,
    to_world,
    unit,
)

BARE_FOOT = Shoe(stiffness=1.5e5, damping=40.0, travel=1.0)
"""A foot on the ground: nearly rigid, and chosen to turn as the MJCF does."""
_GRIP_N_S_M = 2e3
"""Against creep while a foot sticks. If it were endless, load shared among several feet would have
no single answer."""
_SPARE_SPEED_M_S = 0.2
"""Added to the fastest that a ball can close on the ground, in case it speeds up while it waits."""
_SPIN_ARM_M = 0.3
"""How far a ball is assumed to be from the base, for the speed that the base's spin gives it."""
_MOST_WAITS_ON_TERRAIN = 4.0
"""In steps. The ground is searched only as far as a ball can go in that time."""
_MOST_WAITS_ON_THE_FLAT = 40.0
"""In steps."""
_LANDING_MARGIN_M_S = 0.02
"""A ball gets its rows if it would land in this step, were it falling this much faster."""
_NEARLY_FORWARD = (1.0, 1e-9, 0.0)
"""Skewed, so that it has a part along the ground even when the normal points straight forward."""

_torque_range = inlined(motor_torque_range)


class Constants(NamedTuple):
    """Of one run, in SI units.

    Attributes:
        dt: The time step.
        moment_y: The walker's first moment of mass to the left, which no crank changes.
        friction: The feet's coefficient with the ground.
        speed_gain: A motor's torque for each unit of speed that it is short of its target.
        fastest_ball: The top speed of any foot or knee, at unit crank speed.
        cell_x: A terrain cell's side along x, as `cell_y` is along y.
        secants: Each contact's force over its depth, at even steps of its `travel`.
    """

    dt: float
    mass: float
    moment_y: float
    gravity: float
    friction: float
    stall_torque: float
    free_speed: float
    speed_gain: float
    fastest_ball: float
    cell_x: float
    cell_y: float
    secants: Floats
    travel: float
    damping: float


class Memory(NamedTuple):
    """What one step leaves for the next.

    Attributes:
        impulses: To start the solver from, with a row for each ball and then for each crank.
        on_feet: (foot, 2): the ground's force, along the base's x and z.
        waits: For how many steps each ball is sure to stay clear of the ground.
    """

    impulses: Floats
    on_feet: Floats
    waits: np.ndarray

    @classmethod
    def blank(cls, tables: t.Tables) -> "Memory":
        balls = len(tables.balls)
        return cls(
            impulses=np.zeros((balls + DRIVE_ROWS, 3)),
            on_feet=np.zeros((tables.feet, 2)),
            waits=np.zeros(balls, np.int64),
        )


@inlined
def drive_rows(
    run: Constants,
    now: Floats,
    factor: Floats,
    state: Floats,
    targets: Floats,
    friction: Floats,
    rows: Floats,
    terms: Floats,
) -> None:
    for side in range(DRIVE_ROWS):
        for k in range(SIZE):
            rows[side, k] = k == FIRST_CRANK + side
        terms[side, TARGET] = targets[side]
        terms[side, SOFTNESS] = 1 / (run.speed_gain * run.dt)
        squared_length = whiten(factor, rows, side)
        terms[side, STEP] = 1 / (squared_length + terms[side, SOFTNESS])
        speed = state[CRANK_SPEED + side]
        least, most = _torque_range(run.stall_torque, run.free_speed, speed)
        terms[side, LOW] = run.dt * least
        terms[side, HIGH] = run.dt * most
        terms[side, BRAKE] = run.dt * (now[side, t.DRAG] + friction[side])


@inlined
def contact_rows(
    run: Constants,
    tables: t.Tables,
    heights: Floats,
    factor: Floats,
    axes: Axes,
    state: Floats,
    memory: Memory,
    play: Play,
    rows: Floats,
    terms: Floats,
    touching: np.ndarray,
    directions: Floats,
) -> int:
    """Add the rows of every ball that touches, and return the number of rows in all.

    For each row, `touching` gets its ball and `directions` its direction in the world.
    """
    balls = tables.balls
    facts = tables.ball_facts
    impulses, on_feet, waits = memory
    loose_feet = tables.feet if tables.holes.shape[2] else 0
    gravity = to_body(axes, (0.0, 0.0, -run.gravity))
    velocity = read(state, VELOCITY)
    spin = read(state, SPIN)
    left_place = table_place(state[ANGLE])
    right_place = table_place(state[ANGLE + 1])
    places = (left_place, right_place)
    crank_speed = max(abs(state[CRANK_SPEED]), abs(state[CRANK_SPEED + 1]))
    closing = _most_closing(run, velocity=velocity, spin=spin, crank_speed=crank_speed)
    count = DRIVE_ROWS
    for ball in range(len(balls)):
        waits[ball] -= 1
        if waits[ball] > 0:
            continue

        # Find its gap. A ball that is well clear can wait some steps.
        side = int(facts[ball, t.BALL_SIDE])
        place = places[side]
        speed = state[CRANK_SPEED + side]
        radius = facts[ball, t.BALL_RADIUS]
        centre = ball_centre(balls, facts, ball, place)
        hang = tables.reaches[ball, place[0] // STRIDE] if ball < loose_feet else 0.0
        world = plus(read(state, POSITION), 1.0, to_world(axes, centre))
        distance = world[2]
        up = UP
        if len(heights):
            reach = radius + hang + _MOST_WAITS_ON_TERRAIN * closing
            distance, up = distance_to_ground(heights, run.cell_x, run.cell_y, world, reach)
        gap = distance - radius
        if gap - hang > closing:
            most_waits = _MOST_WAITS_ON_TERRAIN if len(heights) else _MOST_WAITS_ON_THE_FLAT
            waits[ball] = int(min((gap - hang) / closing, most_waits))
            impulses[ball, 0] = impulses[ball, 1] = impulses[ball, 2] = 0.0
            if ball < loose_feet:
                play.is_followed[ball] = False
            continue

        normal = to_body(axes, up)
        give = Give(0j, 0j, 0.0, 0.0, 0.0)
        if ball < loose_feet:
            force = complex(on_feet[ball, 0], on_feet[ball, 1])
            give = ready_pins(tables.holes, play, ball, side, place, gravity, speed, force, run.dt)
            gap += dot(normal, in_plane(play.shifts[ball]))
        drifting = scaled(1 / run.dt, in_plane(give.drift))

        # How the touching point moves at unit crank speed: with the centre, and as the ball rolls.
        point = plus(centre, -radius, normal)
        x_rate = _between(balls, ball, place, t.BALL_X_RATE) + give.rate.real
        z_rate = _between(balls, ball, place, t.BALL_Z_RATE) + give.rate.imag
        rolling = -radius * _between(balls, ball, place, t.BALL_TURN_RATE)
        tangent = (normal[2], 0.0, -normal[0])
        moving = plus((x_rate, 0.0, z_rate), rolling, tangent)

        # A ball in the air needs no rows until it is about to land.
        with_base = plus(velocity, 1.0, cross(spin, point))
        with_crank = plus(with_base, speed, moving)
        leaving = dot(normal, plus(with_crank, 1.0, drifting))
        next_gap = gap + run.dt * (leaving - _LANDING_MARGIN_M_S)
        if gap > 0 and not impulses[ball, 0] and next_gap > 0:
            continue

        along = unit(plus(_NEARLY_FORWARD, -normal[0], normal))
        across = cross(normal, along)
        _soften(run, terms, count, gap)
        terms[count, COUPLING] = give_between(give, normal, along) / run.dt**2
        for index, direction in enumerate((normal, along, across)):
            row = count + index
            _store_in_row(rows, row, 0, direction)
            _store_in_row(rows, row, FIRST_SPIN, cross(point, direction))
            other_side = 1 - side
            rows[row, FIRST_CRANK + side] = dot(direction, moving)
            rows[row, FIRST_CRANK + other_side] = 0.0
            _store_in_row(directions, row, 0, to_world(axes, direction))
            terms[row, TARGET] -= dot(direction, drifting)
            terms[row, SOFTNESS] += give_between(give, direction, direction) / run.dt**2
            terms[row, STEP] = 1 / (whiten(factor, rows, row) + terms[row, SOFTNESS])
            terms[row, IMPULSE] = impulses[ball, index]
            touching[row] = ball
        count += CONTACT_ROWS
    return count


@inlined
def ball_centre(balls: Floats, facts: Floats, ball: int, place: tuple[int, float]) -> Vector:
    """In the base's frame, with tight pins."""
    x = _between(balls, ball, place, t.BALL_X)
    z = _between(balls, ball, place, t.BALL_Z)
    return x, facts[ball, t.BALL_Y], z


@inlined
def _secant(run: Constants, depth: float) -> float:
    last = len(run.secants) - 1
    place = min(max(depth / run.travel, 0.0), 1.0) * last
    step = min(int(place), last - 1)
    return run.secants[step] + (place - step) * (run.secants[step + 1] - run.secants[step])


@inlined
def _most_closing(run: Constants, velocity: Vector, spin: Vector, crank_speed: float) -> float:
    """No ball closes on the ground by more than this in a step."""
    stride = run.fastest_ball * crank_speed
    speed = _SPARE_SPEED_M_S + stride + length(velocity) + _SPIN_ARM_M * length(spin)
    return run.dt * speed


@inlined
def _between(balls: Floats, ball: int, place: tuple[int, float], column: int) -> float:
    """A ball's value at a `table_place`."""
    row, share = place
    before = balls[ball, row, column] * (1 - share)
    after = balls[ball, row + 1, column] * share
    return before + after


@inlined
def _store_in_row(table: Floats, row: int, start: int, vector: Vector) -> None:
    x, y, z = vector
    table[row, start] = x
    table[row, start + 1] = y
    table[row, start + 2] = z


@inlined
def _soften(run: Constants, terms: Floats, row: int, gap: float) -> None:
    """Make a contact's three rows an implicit spring and damper."""
    dt = run.dt
    stiffness = _secant(run, -gap)
    resistance = dt * stiffness + run.damping
    terms[row, TARGET] = -gap / dt if gap > 0 else -gap * stiffness / resistance
    terms[row, SOFTNESS] = 1 / (dt * resistance)
    for sliding in (row + 1, row + 2):
        terms[sliding, TARGET] = 0.0
        terms[sliding, SOFTNESS] = 1 / (dt * _GRIP_N_S_M)
