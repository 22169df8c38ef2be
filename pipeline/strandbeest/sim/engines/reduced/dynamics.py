"""The time loop."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled_with
from strandbeest.robot import actuators, cycle
from strandbeest.sim.engines.reduced.constraints import Constants, contact_rows, drive_rows
from strandbeest.sim.engines.reduced.motion import MOMENTUM, QUATERNION, advance, coast
from strandbeest.sim.engines.reduced.solver import (
    BRAKE_IMPULSE,
    DRIVE_ROWS,
    IMPULSE,
    SIZE,
    solve,
    whiten,
)
from strandbeest.sim.engines.reduced.tables import RATE
from strandbeest.sim.engines.reduced.vectors import axes_of, to_body

# The columns of a record, after the coordinates as `state` has them.
TORQUES, FORCES = MOMENTUM, MOMENTUM + DRIVE_ROWS
_TOLERANCE = 5e-3
"""The solver's, as a share of the weight."""


@compiled_with(actuators, cycle)
def step_through(
    c: Constants, sides: Floats, balls: Floats, facts: Floats, heights: Floats,
    state: Floats, impulses: Floats, targets: Floats, steps_each: int, records: Floats,
) -> None:  # fmt: skip
    """Advance `state`, filling a row of `records` for each row of `targets`. Empty `heights` mean flat ground.

    `impulses` warm-starts the solver, with a row for each ball and then for each crank.
    """
    most_rows, feet = DRIVE_ROWS + 3 * len(balls), (records.shape[1] - FORCES) // 3
    now, factor, z = np.empty((2, 2 * RATE)), np.empty((SIZE, SIZE)), np.empty((1, SIZE))
    rows, terms, directions = (
        np.empty((most_rows, SIZE)),
        np.zeros((most_rows, 8)),
        np.empty((most_rows, 3)),
    )
    touching, waits, whitened = np.empty(most_rows, np.int64), np.zeros(len(balls), np.int64), z[0]
    for side in range(DRIVE_ROWS):
        terms[side, IMPULSE], terms[side, BRAKE_IMPULSE] = impulses[len(balls) + side, :2]
    for sample in range(len(records)):
        for _ in range(steps_each):
            axes = axes_of(
                state[QUATERNION],
                state[QUATERNION + 1],
                state[QUATERNION + 2],
                state[QUATERNION + 3],
            )
            coast(
                sides,
                c.mass,
                c.moment_y,
                to_body(axes, (0.0, 0.0, -c.gravity)),
                axes,
                state,
                c.dt,
                now,
                factor,
                whitened,
            )
            whiten(factor, z, 0)
            drive_rows(c, now, factor, state, targets[sample], rows, terms)
            count = contact_rows(
                c,
                balls,
                facts,
                heights,
                factor,
                axes,
                state,
                impulses,
                waits,
                rows,
                terms,
                touching,
                directions,
            )
            solve(rows, terms, count, whitened, c.friction, _TOLERANCE * c.mass * c.gravity * c.dt)
            advance(factor, whitened, axes, state, c.dt)
            for side in range(DRIVE_ROWS):
                records[sample, TORQUES + side] += terms[side, IMPULSE]
            for row in range(DRIVE_ROWS, count):
                impulses[touching[row], (row - DRIVE_ROWS) % 3] = terms[row, IMPULSE]
                for k in range(3 if touching[row] < feet else 0):
                    records[sample, FORCES + 3 * touching[row] + k] += (
                        terms[row, IMPULSE] * directions[row, k]
                    )
        for k in range(records.shape[1]):
            records[sample, k] = (
                state[k] if k < TORQUES else records[sample, k] / (c.dt * max(1, steps_each))
            )
    for side in range(DRIVE_ROWS):
        impulses[len(balls) + side, 0] = terms[side, IMPULSE]
        impulses[len(balls) + side, 1] = terms[side, BRAKE_IMPULSE]
