"""The equations of motion, in eight coordinates.

They are the base's velocity and spin, in its own frame, and the two cranks' speeds.
The state is momentum, kept in the world's frame, so that free flight conserves it.
"""

import math

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined
from strandbeest.robot.cycle import ANGLES
from strandbeest.sim.engines.reduced import tables as t
from strandbeest.sim.engines.reduced.solver import FIRST_CRANK, FIRST_SPIN, SIZE, factorise
from strandbeest.sim.engines.reduced.vectors import (
    Axes,
    Vector,
    axes_of,
    cross,
    dot,
    plus,
    read,
    scaled,
    store,
    to_body,
    to_world,
)

# Where things are in `state`. The momenta and the velocities each have all eight coordinates.
POSITION = 0
QUATERNION = 3
ANGLE = 7
MOMENTUM = 9
ANGULAR_MOMENTUM = MOMENTUM + FIRST_SPIN
CRANK_MOMENTUM = MOMENTUM + FIRST_CRANK
VELOCITY = MOMENTUM + SIZE
SPIN = VELOCITY + FIRST_SPIN
CRANK_SPEED = VELOCITY + FIRST_CRANK
STATE_SIZE = VELOCITY + SIZE

SIDES = 2


@inlined
def base_axes(state: Floats) -> Axes:
    w = state[QUATERNION]
    x, y, z = read(state, QUATERNION + 1)
    return axes_of(w, x, y, z)


@inlined
def table_place(angle: float) -> tuple[int, float]:
    """The tables' row for a crank angle, and the share of the way to the next."""
    place = angle * (ANGLES / (2 * math.pi))
    place -= ANGLES * math.floor(place / ANGLES)
    row = int(place) if 0 <= place < ANGLES else 0
    return row, place - row


@inlined
def coast(
    sides: Floats,
    mass: float,
    moment_y: float,
    gravity: Vector,
    axes: Axes,
    state: Floats,
    dt: float,
    now: Floats,
    factor: Floats,
    momentum: Floats,
) -> None:
    """Work out a step with no motors and no ground.

    It fills `now` from the tables, `factor` with the mass matrix's, and `momentum` as that step
    would leave it.
    """
    for side in range(SIDES):
        row, share = table_place(state[ANGLE + side])
        for column in range(2 * t.RATE):
            before = sides[side, row, column] * (1 - share)
            after = sides[side, row + 1, column] * share
            now[side, column] = before + after
    moment_x = now[0, t.MOMENT_X] + now[1, t.MOMENT_X]
    moment_z = now[0, t.MOMENT_Z] + now[1, t.MOMENT_Z]
    moment = (moment_x, moment_y, moment_z)
    _mass_matrix(now, mass, moment, factor)
    factorise(factor)

    velocity = read(state, VELOCITY)
    spin = read(state, SPIN)
    linear = to_body(axes, read(state, MOMENTUM))
    angular = to_body(axes, read(state, ANGULAR_MOMENTUM))
    store(momentum, 0, plus(linear, dt * mass, gravity))
    with_gravity = plus(angular, dt, cross(moment, gravity))
    # Angular momentum is taken about the base, which moves.
    about_moved_base = plus(with_gravity, -dt, cross(velocity, linear))
    store(momentum, FIRST_SPIN, about_moved_base)
    for side in range(SIDES):
        speed = state[CRANK_SPEED + side]
        force = _crank_force(now, side, velocity=velocity, spin=spin, speed=speed, gravity=gravity)
        momentum[FIRST_CRANK + side] = state[CRANK_MOMENTUM + side] + dt * force


@inlined
def advance(factor: Floats, whitened: Floats, axes: Axes, state: Floats, dt: float) -> None:
    """Take the solver's answer as the new velocity and momentum, and move."""
    for i in range(SIZE - 1, -1, -1):
        speed = whitened[i]
        momentum = whitened[i] / factor[i, i]
        for k in range(i + 1, SIZE):
            speed -= factor[k, i] * state[VELOCITY + k]
        for k in range(i):
            momentum += factor[i, k] * whitened[k]
        state[VELOCITY + i] = speed * factor[i, i]
        state[MOMENTUM + i] = momentum
    for start in (MOMENTUM, ANGULAR_MOMENTUM):
        in_body = read(state, start)
        store(state, start, to_world(axes, in_body))
    world_velocity = to_world(axes, read(state, VELOCITY))
    _move(state, world_velocity, dt)


@inlined
def _mass_matrix(now: Floats, mass: float, moment: Vector, matrix: Floats) -> None:
    """Its lower triangle. Rows 0 to 2 are the base's velocity, and 3 to 5 its spin."""
    for i in range(SIZE):
        for j in range(SIZE):
            matrix[i, j] = 0.0
    matrix[0, 0] = matrix[1, 1] = matrix[2, 2] = mass
    moment_x, moment_y, moment_z = moment
    matrix[3, 1] = -moment_z
    matrix[3, 2] = moment_y
    matrix[4, 0] = moment_z
    matrix[4, 2] = -moment_x
    matrix[5, 0] = -moment_y
    matrix[5, 1] = moment_x
    for side in range(SIDES):
        matrix[3, 3] += now[side, t.IXX]
        matrix[4, 4] += now[side, t.IYY]
        matrix[5, 5] += now[side, t.IZZ]
        matrix[4, 3] += now[side, t.IXY]
        matrix[5, 3] += now[side, t.IXZ]
        matrix[5, 4] += now[side, t.IYZ]
        crank = FIRST_CRANK + side
        matrix[crank, 0] = now[side, t.FLOW_X]
        matrix[crank, 2] = now[side, t.FLOW_Z]
        matrix[crank, crank] = now[side, t.CRANK_INERTIA]
        matrix[crank, 3] = now[side, t.SPIN_X]
        matrix[crank, 4] = now[side, t.SPIN_Y]
        matrix[crank, 5] = now[side, t.SPIN_Z]


@inlined
def _crank_force(
    now: Floats, side: int, velocity: Vector, spin: Vector, speed: float, gravity: Vector
) -> float:
    """The derivative of the Lagrangian by this crank's angle."""
    flow = (now[side, t.FLOW_X], 0.0, now[side, t.FLOW_Z])
    x, y, z = spin

    # From the base's spin, as the side's inertia changes.
    xx = now[side, t.RATE + t.IXX] * x * x
    yy = now[side, t.RATE + t.IYY] * y * y
    zz = now[side, t.RATE + t.IZZ] * z * z
    turning = (xx + yy + zz) / 2
    xy = now[side, t.RATE + t.IXY] * x * y
    xz = now[side, t.RATE + t.IXZ] * x * z
    yz = now[side, t.RATE + t.IYZ] * y * z
    turning += xy + xz + yz

    # From the crank's own speed, as the momenta that it gives change.
    flow_x = now[side, t.RATE + t.FLOW_X] * velocity[0]
    flow_z = now[side, t.RATE + t.FLOW_Z] * velocity[2]
    driven = flow_x + flow_z
    spin_x = now[side, t.RATE + t.SPIN_X] * x
    spin_y = now[side, t.RATE + t.SPIN_Y] * y
    spin_z = now[side, t.RATE + t.SPIN_Z] * z
    driven += spin_x + spin_y + spin_z
    driven += now[side, t.RATE + t.CRANK_INERTIA] * speed / 2

    # From the side's centre of mass, as it shifts.
    carried = dot(velocity, cross(spin, flow))
    return carried + turning + speed * driven + dot(gravity, flow)


@inlined
def _move(state: Floats, world_velocity: Vector, dt: float) -> None:
    position = plus(read(state, POSITION), dt, world_velocity)
    store(state, POSITION, position)

    # The quaternion's rate is half its product with the spin.
    w = state[QUATERNION]
    axis = read(state, QUATERNION + 1)
    spin = read(state, SPIN)
    new_w = w - dt / 2 * dot(axis, spin)
    new_axis = plus(axis, dt / 2 * w, spin)
    new_axis = plus(new_axis, dt / 2, cross(axis, spin))
    scale = 1 / math.sqrt(new_w * new_w + dot(new_axis, new_axis))
    state[QUATERNION] = new_w * scale
    store(state, QUATERNION + 1, scaled(scale, new_axis))

    for side in range(SIDES):
        state[ANGLE + side] += dt * state[CRANK_SPEED + side]
