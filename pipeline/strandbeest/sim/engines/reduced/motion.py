"""The equations of motion, in eight coordinates: base velocity and spin, in the base's frame, and two crank speeds.

The state is momentum, kept in the world's frame, so that free flight conserves it.
"""

import math

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined
from strandbeest.robot.cycle import ANGLES
from strandbeest.sim.engines.reduced import tables as t
from strandbeest.sim.engines.reduced.solver import SIZE, factorise
from strandbeest.sim.engines.reduced.vectors import (
    Axes,
    Vector,
    cross,
    dot,
    plus,
    read,
    store,
    to_body,
    to_world,
)

# Where things are in `state`.
POSITION, QUATERNION, ANGLE, MOMENTUM, VELOCITY, STATE_SIZE = 0, 3, 7, 9, 17, 25


@inlined
def table_place(angle: float) -> tuple[int, float]:
    place = angle * (ANGLES / (2 * math.pi))
    place -= ANGLES * math.floor(place / ANGLES)
    row = int(place) if 0 <= place < ANGLES else 0
    return row, place - row


@inlined
def coast(
    sides: Floats, mass: float, moment_y: float, gravity: Vector, axes: Axes, state: Floats, dt: float,
    now: Floats, factor: Floats, momentum: Floats,
) -> None:  # fmt: skip
    """Fills `now` from the tables, `factor` with the mass matrix's, and `momentum` as a step would leave it if free."""
    for side in range(2):
        row, share = table_place(state[ANGLE + side])
        for column in range(2 * t.RATE):
            now[side, column] = (
                sides[side, row, column] * (1 - share) + sides[side, row + 1, column] * share
            )
    moment = (
        now[0, t.MOMENT_X] + now[1, t.MOMENT_X],
        moment_y,
        now[0, t.MOMENT_Z] + now[1, t.MOMENT_Z],
    )
    _mass_matrix(now, mass, moment, factor)
    factorise(factor)
    velocity, spin = read(state, VELOCITY), read(state, VELOCITY + 3)
    linear, angular = to_body(axes, read(state, MOMENTUM)), to_body(axes, read(state, MOMENTUM + 3))
    store(momentum, 0, plus(linear, dt * mass, gravity))
    store(
        momentum, 3, plus(plus(angular, dt, cross(moment, gravity)), -dt, cross(velocity, linear))
    )
    for side in range(2):
        force = _crank_force(now, side, velocity, spin, state[VELOCITY + 6 + side], gravity)
        momentum[6 + side] = state[MOMENTUM + 6 + side] + dt * force


@inlined
def advance(factor: Floats, whitened: Floats, axes: Axes, state: Floats, dt: float) -> None:
    """Take the solver's answer as the new velocity and momentum, and move."""
    for i in range(SIZE - 1, -1, -1):
        speed, momentum = whitened[i], whitened[i] / factor[i, i]
        for k in range(i + 1, SIZE):
            speed -= factor[k, i] * state[VELOCITY + k]
        for k in range(i):
            momentum += factor[i, k] * whitened[k]
        state[VELOCITY + i], state[MOMENTUM + i] = speed * factor[i, i], momentum
    for start in (MOMENTUM, MOMENTUM + 3):
        store(state, start, to_world(axes, read(state, start)))
    _move(state, to_world(axes, read(state, VELOCITY)), dt)


@inlined
def _mass_matrix(now: Floats, mass: float, moment: Vector, matrix: Floats) -> None:
    """Its lower triangle."""
    for i in range(SIZE):
        for j in range(SIZE):
            matrix[i, j] = 0.0
    matrix[0, 0] = matrix[1, 1] = matrix[2, 2] = mass
    matrix[3, 1], matrix[3, 2], matrix[4, 0] = -moment[2], moment[1], moment[2]
    matrix[4, 2], matrix[5, 0], matrix[5, 1] = -moment[0], -moment[1], moment[0]
    for side in range(2):
        matrix[3, 3] += now[side, t.IXX]
        matrix[4, 4] += now[side, t.IYY]
        matrix[5, 5] += now[side, t.IZZ]
        matrix[4, 3] += now[side, t.IXY]
        matrix[5, 3] += now[side, t.IXZ]
        matrix[5, 4] += now[side, t.IYZ]
        row = 6 + side
        matrix[row, 0], matrix[row, 2], matrix[row, row] = (
            now[side, t.FLOW_X],
            now[side, t.FLOW_Z],
            now[side, t.CRANK_INERTIA],
        )
        matrix[row, 3], matrix[row, 4], matrix[row, 5] = (
            now[side, t.SPIN_X],
            now[side, t.SPIN_Y],
            now[side, t.SPIN_Z],
        )


@inlined
def _crank_force(
    now: Floats, side: int, velocity: Vector, spin: Vector, speed: float, gravity: Vector
) -> float:
    """The derivative of the Lagrangian by this crank's angle."""
    flow, (x, y, z), r = (now[side, t.FLOW_X], 0.0, now[side, t.FLOW_Z]), spin, t.RATE
    turning = (
        now[side, r + t.IXX] * x * x + now[side, r + t.IYY] * y * y + now[side, r + t.IZZ] * z * z
    ) / 2
    turning += (
        now[side, r + t.IXY] * x * y + now[side, r + t.IXZ] * x * z + now[side, r + t.IYZ] * y * z
    )
    driven = now[side, r + t.FLOW_X] * velocity[0] + now[side, r + t.FLOW_Z] * velocity[2]
    driven += (
        now[side, r + t.SPIN_X] * x + now[side, r + t.SPIN_Y] * y + now[side, r + t.SPIN_Z] * z
    )
    driven += now[side, r + t.CRANK_INERTIA] * speed / 2
    return dot(velocity, cross(spin, flow)) + turning + speed * driven + dot(gravity, flow)


@inlined
def _move(state: Floats, world_velocity: Vector, dt: float) -> None:
    store(state, POSITION, plus(read(state, POSITION), dt, world_velocity))
    w, axis, spin = state[QUATERNION], read(state, QUATERNION + 1), read(state, VELOCITY + 3)
    w, axis = (
        w - dt / 2 * dot(axis, spin),
        plus(plus(axis, dt / 2 * w, spin), dt / 2, cross(axis, spin)),
    )
    scale = 1 / math.sqrt(w * w + dot(axis, axis))
    state[QUATERNION] = w * scale
    store(state, QUATERNION + 1, plus((0.0, 0.0, 0.0), scale, axis))
    for side in range(2):
        state[ANGLE + side] += dt * state[VELOCITY + 6 + side]
