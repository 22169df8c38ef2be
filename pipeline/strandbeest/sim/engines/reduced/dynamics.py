"""The time loop."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled_with
from strandbeest.robot import actuators, cycle
from strandbeest.sim.engines.reduced.constraints import Constants, contact_rows, drive_rows
from strandbeest.sim.engines.reduced.motion import MOMENTUM, SIDES, advance, base_axes, coast
from strandbeest.sim.engines.reduced.solver import (
    BRAKE_IMPULSE,
    CONTACT_ROWS,
    DRIVE_ROWS,
    IMPULSE,
    SIZE,
    TERM_COLUMNS,
    solve,
    whiten,
)
from strandbeest.sim.engines.reduced.tables import RATE
from strandbeest.sim.engines.reduced.vectors import to_body

# The columns of a record, after the coordinates as `state` has them.
TORQUES = MOMENTUM
FORCES = TORQUES + DRIVE_ROWS

_TOLERANCE = 5e-3
"""The solver's, as a share of the weight."""


@compiled_with(actuators, cycle)
def step_through(
    run: Constants,
    sides: Floats,
    balls: Floats,
    facts: Floats,
    heights: Floats,
    state: Floats,
    impulses: Floats,
    targets: Floats,
    steps_each: int,
    records: Floats,
) -> None:
    """Advance `state`, filling a row of `records` for each row of `targets`.

    Empty `heights` mean flat ground. `impulses` warm-starts the solver, with a row for each ball
    and then for each crank.
    """
    most_rows = DRIVE_ROWS + CONTACT_ROWS * len(balls)
    feet = (records.shape[1] - FORCES) // 3
    now = np.empty((SIDES, 2 * RATE))
    factor = np.empty((SIZE, SIZE))
    z = np.empty((1, SIZE))  # as a table of one row, for `whiten`
    rows = np.empty((most_rows, SIZE))
    terms = np.zeros((most_rows, TERM_COLUMNS))
    directions = np.empty((most_rows, 3))
    touching = np.empty(most_rows, np.int64)
    waits = np.zeros(len(balls), np.int64)
    whitened = z[0]
    for side in range(DRIVE_ROWS):
        crank = len(balls) + side
        terms[side, IMPULSE] = impulses[crank, 0]
        terms[side, BRAKE_IMPULSE] = impulses[crank, 1]

    for sample in range(len(records)):
        for _ in range(steps_each):
            axes = base_axes(state)
            gravity = to_body(axes, (0.0, 0.0, -run.gravity))
            coast(
                sides=sides,
                mass=run.mass,
                moment_y=run.moment_y,
                gravity=gravity,
                axes=axes,
                state=state,
                dt=run.dt,
                now=now,
                factor=factor,
                momentum=whitened,
            )
            whiten(factor, z, row=0)
            drive_rows(run, now, factor, state, targets[sample], rows, terms)
            count = contact_rows(
                run,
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
            tolerance = _TOLERANCE * run.mass * run.gravity * run.dt
            solve(rows, terms, count, whitened, friction=run.friction, tolerance=tolerance)
            advance(factor, whitened, axes, state, run.dt)

            # Sum the impulses, and keep them to start the next step from.
            for side in range(DRIVE_ROWS):
                records[sample, TORQUES + side] += terms[side, IMPULSE]
            for row in range(DRIVE_ROWS, count):
                ball = touching[row]
                direction = (row - DRIVE_ROWS) % CONTACT_ROWS
                impulses[ball, direction] = terms[row, IMPULSE]
                if ball < feet:
                    start = FORCES + 3 * ball
                    for k in range(3):
                        records[sample, start + k] += terms[row, IMPULSE] * directions[row, k]

        # Record the coordinates, and turn the summed impulses into mean torques and forces.
        for k in range(records.shape[1]):
            if k < TORQUES:
                records[sample, k] = state[k]
            else:
                records[sample, k] /= run.dt * max(1, steps_each)

    for side in range(DRIVE_ROWS):
        crank = len(balls) + side
        impulses[crank, 0] = terms[side, IMPULSE]
        impulses[crank, 1] = terms[side, BRAKE_IMPULSE]
