"""The time loop."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled_with
from strandbeest.robot import actuators, cycle, holes
from strandbeest.sim.engines.reduced.constraints import (
    Constants,
    Memory,
    ball_centre,
    contact_rows,
    drive_rows,
)
from strandbeest.sim.engines.reduced.friction import load_friction
from strandbeest.sim.engines.reduced.motion import (
    ANGLE,
    MOMENTUM,
    POSITION,
    SIDES,
    advance,
    base_axes,
    coast,
    table_place,
)
from strandbeest.sim.engines.reduced.play import Play, move_pins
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
from strandbeest.sim.engines.reduced.tables import BALL_SIDE, RATE, Tables
from strandbeest.sim.engines.reduced.vectors import in_plane, plus, to_body, to_world

# The columns of a record, after the coordinates as `state` has them.
TORQUES = MOMENTUM
FORCES = TORQUES + DRIVE_ROWS

_TOLERANCE = 1.5e-2
"""The solver's, as a share of the weight."""


@compiled_with(actuators, cycle, holes)
def step_through(
    run: Constants,
    tables: Tables,
    heights: Floats,
    state: Floats,
    memory: Memory,
    play: Play,
    targets: Floats,
    steps_each: int,
    records: Floats,
    soles: Floats,
) -> None:
    """Advance `state`, filling a row of `records` and of `soles` for each row of `targets`.

    Empty `heights` mean flat ground.
    """
    sides = tables.sides
    balls = tables.balls
    facts = tables.ball_facts
    feet = tables.feet
    impulses, on_feet, _ = memory
    most_rows = DRIVE_ROWS + CONTACT_ROWS * len(balls)
    friction = np.empty(SIDES)
    causes = np.empty(tables.pins.shape[3])
    now = np.empty((SIDES, 2 * RATE))
    factor = np.empty((SIZE, SIZE))
    z = np.empty((1, SIZE))  # as a table of one row, for `whiten`
    rows = np.empty((most_rows, SIZE))
    terms = np.zeros((most_rows, TERM_COLUMNS))
    directions = np.empty((most_rows, 3))
    touching = np.empty(most_rows, np.int64)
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
            load_friction(tables, state, gravity, on_feet, causes, play.on_bearings, friction)
            drive_rows(run, now, factor, state, targets[sample], friction, rows, terms)
            count = contact_rows(
                run,
                tables,
                heights,
                factor,
                axes,
                state,
                memory,
                play,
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
            on_feet[:] = 0.0
            for row in range(DRIVE_ROWS, count):
                ball = touching[row]
                direction = (row - DRIVE_ROWS) % CONTACT_ROWS
                impulses[ball, direction] = terms[row, IMPULSE]
                if ball < feet:
                    start = FORCES + 3 * ball
                    for k in range(3):
                        records[sample, start + k] += terms[row, IMPULSE] * directions[row, k]
                        force = terms[row, IMPULSE] * directions[row, k] / run.dt
                        on_feet[ball, 0] += force * axes[k][0]
                        on_feet[ball, 1] += force * axes[k][2]
            move_pins(play, on_feet)

        # Record the coordinates, and turn the summed impulses into mean torques and forces.
        for k in range(records.shape[1]):
            if k < TORQUES:
                records[sample, k] = state[k]
            else:
                records[sample, k] /= run.dt * max(1, steps_each)
        axes = base_axes(state)
        for foot in range(feet):
            place = table_place(state[ANGLE + int(facts[foot, BALL_SIDE])])
            tight = ball_centre(balls, facts, foot, place)
            centre = to_world(axes, plus(tight, 1.0, in_plane(play.shifts[foot])))
            for k in range(3):
                soles[sample, foot, k] = state[POSITION + k] + centre[k]

    for side in range(DRIVE_ROWS):
        crank = len(balls) + side
        impulses[crank, 0] = terms[side, IMPULSE]
        impulses[crank, 1] = terms[side, BRAKE_IMPULSE]
