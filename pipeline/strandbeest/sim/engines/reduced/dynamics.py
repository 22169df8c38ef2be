"""Stepping the eight coordinates: base velocity and spin, in the base's frame, and the two crank speeds.

The state is momentum, kept in the world's frame, so that free flight conserves it.
"""

import math

import numpy as np

from strandbeest.linkage.solver import Floats
from strandbeest.output.compiled import compiled, inlined
from strandbeest.sim.engines.reduced import solver
from strandbeest.sim.engines.reduced import tables as t
from strandbeest.sim.engines.reduced.ground import distance_to_ground
from strandbeest.sim.engines.reduced.solver import BRAKE, DRIVE_ROWS, HIGH, IMPULSE, LOW, SIZE, SOFTNESS, STEP, TARGET
from strandbeest.sim.engines.reduced.vectors import Vector, axes_of, cross, dot, plus, to_body, to_world, unit

# Where things are in `state`.
POSITION, QUATERNION, ANGLE, MOMENTUM, VELOCITY, STATE_SIZE = 0, 3, 7, 9, 17, 25


@inlined
def _vector(values: Floats, start: int) -> Vector:
    return values[start], values[start + 1], values[start + 2]


@inlined
def _store(values: Floats, start: int, vector: Vector) -> None:
    values[start], values[start + 1], values[start + 2] = vector


@inlined
def _table_place(angle: float) -> tuple[int, float]:
    place = angle * (t.ANGLES / (2 * math.pi))
    place -= t.ANGLES * math.floor(place / t.ANGLES)
    row = int(place) if 0 <= place < t.ANGLES else 0
    return row, place - row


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
        matrix[row, 3], matrix[row, 4], matrix[row, 5] = now[side, t.SPIN_X], now[side, t.SPIN_Y], now[side, t.SPIN_Z]


@inlined
def _crank_force(now: Floats, side: int, velocity: Vector, spin: Vector, speed: float, gravity: Vector) -> float:
    """The derivative of the Lagrangian by this crank's angle."""
    flow, (x, y, z), r = (now[side, t.FLOW_X], 0.0, now[side, t.FLOW_Z]), spin, t.RATE
    turning = (now[side, r + t.IXX] * x * x + now[side, r + t.IYY] * y * y + now[side, r + t.IZZ] * z * z) / 2
    turning += now[side, r + t.IXY] * x * y + now[side, r + t.IXZ] * x * z + now[side, r + t.IYZ] * y * z
    driven = now[side, r + t.FLOW_X] * velocity[0] + now[side, r + t.FLOW_Z] * velocity[2]
    driven += now[side, r + t.SPIN_X] * x + now[side, r + t.SPIN_Y] * y + now[side, r + t.SPIN_Z] * z
    driven += now[side, r + t.CRANK_INERTIA] * speed / 2
    return dot(velocity, cross(spin, flow)) + turning + speed * driven + dot(gravity, flow)


@inlined
def _move(state: Floats, world_velocity: Vector, dt: float) -> None:
    _store(state, POSITION, plus(_vector(state, POSITION), dt, world_velocity))
    w, axis, spin = state[QUATERNION], _vector(state, QUATERNION + 1), _vector(state, VELOCITY + 3)
    w, axis = w - dt / 2 * dot(axis, spin), plus(plus(axis, dt / 2 * w, spin), dt / 2, cross(axis, spin))
    scale = 1 / math.sqrt(w * w + dot(axis, axis))
    state[QUATERNION] = w * scale
    _store(state, QUATERNION + 1, plus((0.0, 0.0, 0.0), scale, axis))
    for side in range(2):
        state[ANGLE + side] += dt * state[VELOCITY + 6 + side]


@compiled
def reduced_engine(
    sides: Floats,
    balls: Floats,
    ball_facts: Floats,
    constants: tuple[float, ...],
    contact: tuple[float, ...],
    heights: Floats,
    state: Floats,
    impulses: Floats,
    targets: Floats,
    steps_each: int,
    recorded: Floats,
) -> None:
    """Advance `state` and the warm-start `impulses`, filling a row of `recorded` for each sample.

    A row is the nine coordinates, the two torques and then each foot's force. Empty `heights` mean flat ground.
    """
    mass, moment_y, fall, friction, stall, free_speed, gain, fastest_ball, dx, dy, dt = constants
    stiffness, damping, grip, tolerance = contact
    feet = (recorded.shape[1] - MOMENTUM - 2) // 3
    now, factor, z = np.empty((2, 2 * t.RATE)), np.empty((SIZE, SIZE)), np.empty((1, SIZE))
    rows, terms = np.empty((DRIVE_ROWS + 3 * len(balls), SIZE)), np.zeros((DRIVE_ROWS + 3 * len(balls), 8))
    touching, next_look, whitened = np.empty(len(balls), np.int64), np.zeros(len(balls), np.int64), z[0]
    directions = np.empty((len(rows), 3))
    for side in range(2):
        terms[side, IMPULSE], terms[side, solver.BRAKE_IMPULSE] = impulses[len(balls) + side, :2]
    step = 0
    for sample in range(len(recorded)):
        for _ in range(steps_each):
            axes = axes_of(state[QUATERNION], state[QUATERNION + 1], state[QUATERNION + 2], state[QUATERNION + 3])
            velocity, spin, gravity = (
                _vector(state, VELOCITY),
                _vector(state, VELOCITY + 3),
                to_body(axes, (0.0, 0.0, -fall)),
            )
            places = _table_place(state[ANGLE]), _table_place(state[ANGLE + 1])
            for side in range(2):
                row, share = places[side]
                for column in range(2 * t.RATE):
                    now[side, column] = sides[side, row, column] * (1 - share) + sides[side, row + 1, column] * share
            moment = (now[0, t.MOMENT_X] + now[1, t.MOMENT_X], moment_y, now[0, t.MOMENT_Z] + now[1, t.MOMENT_Z])
            _mass_matrix(now, mass, moment, factor)
            solver.factorise(factor)

            linear, angular = to_body(axes, _vector(state, MOMENTUM)), to_body(axes, _vector(state, MOMENTUM + 3))
            _store(whitened, 0, plus(linear, dt * mass, gravity))
            _store(whitened, 3, plus(plus(angular, dt, cross(moment, gravity)), -dt, cross(velocity, linear)))
            for side in range(2):
                speed = state[VELOCITY + 6 + side]
                whitened[6 + side] = state[MOMENTUM + 6 + side] + dt * _crank_force(
                    now, side, velocity, spin, speed, gravity
                )
                for k in range(SIZE):
                    rows[side, k] = k == 6 + side
                terms[side, TARGET], terms[side, SOFTNESS] = targets[side], 1 / (gain * dt)
                terms[side, STEP] = 1 / (solver.whiten(factor, rows, side) + terms[side, SOFTNESS])
                terms[side, LOW], terms[side, HIGH] = (
                    dt * stall * (-1 - speed / free_speed),
                    dt * stall * (1 - speed / free_speed),
                )
                terms[side, BRAKE] = dt * now[side, t.FRICTION]
            solver.whiten(factor, z, 0)

            # No ball closes on the ground faster than this, so one that is well clear need not be looked at yet.
            stride = fastest_ball * max(abs(state[VELOCITY + 6]), abs(state[VELOCITY + 7]))
            closing = dt * (0.2 + stride + math.sqrt(dot(velocity, velocity)) + 0.3 * math.sqrt(dot(spin, spin)))
            count = DRIVE_ROWS
            for ball in range(len(balls)):
                if next_look[ball] > step:
                    continue
                side, radius = int(ball_facts[ball, 0]), ball_facts[ball, 2]
                row, share = places[side]
                for column in range(5):
                    rows[count, column] = balls[ball, row, column] * (1 - share) + balls[ball, row + 1, column] * share
                centre, moving = (
                    (rows[count, 0], ball_facts[ball, 1], rows[count, 1]),
                    (rows[count, 2], 0.0, rows[count, 3]),
                )
                rolling, world = rows[count, 4], plus(_vector(state, POSITION), 1.0, to_world(axes, centre))
                distance, up = world[2], (0.0, 0.0, 1.0)
                if len(heights):
                    distance, up = distance_to_ground(heights, dx, dy, world, radius + 4 * closing)
                gap = distance - radius
                if gap > closing:
                    next_look[ball] = step + int(min(gap / closing, 4.0 if len(heights) else 40.0))
                    impulses[ball, 0] = impulses[ball, 1] = impulses[ball, 2] = 0.0
                    continue
                normal = to_body(axes, up)
                along = unit(plus((1.0, 1e-9, 0.0), -normal[0], normal))
                point = plus(centre, -radius, normal)
                moving = plus(moving, -radius * rolling, (normal[2], 0.0, -normal[0]))
                if gap > 0 and not impulses[ball, 0]:
                    approach = dot(
                        normal, plus(plus(velocity, 1.0, cross(spin, point)), state[VELOCITY + 6 + side], moving)
                    )
                    if gap + dt * (approach - 0.02) > 0:
                        continue
                touching[(count - DRIVE_ROWS) // 3] = ball
                for index, direction in enumerate((normal, along, cross(normal, along))):
                    row = count + index
                    rows[row, 0], rows[row, 1], rows[row, 2] = direction
                    rows[row, 3], rows[row, 4], rows[row, 5] = cross(point, direction)
                    rows[row, 6 + side], rows[row, 7 - side] = dot(direction, moving), 0.0
                    directions[row, 0], directions[row, 1], directions[row, 2] = to_world(axes, direction)
                    terms[row, STEP], terms[row, IMPULSE] = solver.whiten(factor, rows, row), impulses[ball, index]
                    terms[row, TARGET], terms[row, SOFTNESS] = 0.0, 1 / (dt * grip)
                terms[count, TARGET] = -gap / dt if gap > 0 else -gap * stiffness / (dt * stiffness + damping)
                terms[count, SOFTNESS] = 1 / (dt * (dt * stiffness + damping))
                terms[count, STEP] = 1 / (terms[count, STEP] + terms[count, SOFTNESS])
                # One step size for both directions, or friction would not point against the sliding.
                largest = max(terms[count + 1, STEP], terms[count + 2, STEP])
                terms[count + 1, STEP] = terms[count + 2, STEP] = 1 / (largest + terms[count + 1, SOFTNESS])
                count += 3
            solver.solve(rows, terms, count, whitened, friction, tolerance * mass * fall * dt)

            for row in range(DRIVE_ROWS, count):
                ball = touching[(row - DRIVE_ROWS) // 3]
                impulses[ball, (row - DRIVE_ROWS) % 3] = terms[row, IMPULSE]
                for k in range(3 if ball < feet else 0):
                    recorded[sample, MOMENTUM + 2 + 3 * ball + k] += terms[row, IMPULSE] * directions[row, k]
            for i in range(SIZE - 1, -1, -1):
                speed, momentum = whitened[i], whitened[i] / factor[i, i]
                for k in range(i + 1, SIZE):
                    speed -= factor[k, i] * state[VELOCITY + k]
                for k in range(i):
                    momentum += factor[i, k] * whitened[k]
                state[VELOCITY + i], state[MOMENTUM + i] = speed * factor[i, i], momentum
            for start in (MOMENTUM, MOMENTUM + 3):
                _store(state, start, to_world(axes, _vector(state, start)))
            for side in range(2):
                recorded[sample, MOMENTUM + side] += terms[side, IMPULSE]
            _move(state, to_world(axes, _vector(state, VELOCITY)), dt)
            step += 1
        for k in range(recorded.shape[1]):
            recorded[sample, k] = state[k] if k < MOMENTUM else recorded[sample, k] / (dt * max(1, steps_each))
    for side in range(2):
        impulses[len(balls) + side, 0], impulses[len(balls) + side, 1] = (
            terms[side, IMPULSE],
            terms[side, solver.BRAKE_IMPULSE],
        )
