"""The torque that the pins' friction takes from each crank, under the loads of the last step."""

import math

from strandbeest.arrays import Floats, Points
from strandbeest.compiled import inlined
from strandbeest.sim.engines.reduced import statics as s
from strandbeest.sim.engines.reduced import tables as t
from strandbeest.sim.engines.reduced.motion import ANGLE, CRANK_SPEED, SIDES, table_place
from strandbeest.sim.engines.reduced.vectors import Vector


@inlined
def load_friction(
    tables: t.Tables,
    state: Floats,
    gravity: Vector,
    on_feet: Floats,
    causes: Floats,
    on_bearings: Points,
    out: Floats,
) -> None:
    """`on_feet` is (foot, 2), along the base's x and z. `causes` is room to work in.

    It fills `out` with each side's torque, and `on_bearings` with the force on each crank.
    """
    causes[s.GRAVITY_X] = gravity[0]
    causes[s.GRAVITY_Z] = gravity[2]
    for side in range(SIDES):
        row, share = table_place(state[ANGLE + side])
        angle = int((row + share) / s.STRIDE + 0.5) % tables.pins.shape[1]
        causes[s.SQUARED_SPEED] = state[CRANK_SPEED + side] ** 2
        bearing_x = tables.bearings[side, t.CRANK_MASS] * gravity[0]
        bearing_z = tables.bearings[side, t.CRANK_MASS] * gravity[2]
        torque = 0.0
        for leg in range(len(tables.pins)):
            if tables.legs[leg, t.LEG_SIDE] != side:
                continue
            count = _gather_feet(tables, leg, on_feet, causes)
            for hinge in range(tables.pins.shape[2]):
                x = 0.0
                z = 0.0
                for cause in range(count):
                    x += tables.pins[leg, angle, hinge, t.PIN_FORCES + 2 * cause] * causes[cause]
                    z += (
                        tables.pins[leg, angle, hinge, t.PIN_FORCES + 2 * cause + 1] * causes[cause]
                    )
                torque += tables.pins[leg, angle, hinge, t.PIN_ARM] * math.sqrt(x * x + z * z)
                bearing_x += tables.pins[leg, angle, hinge, t.ONTO_CRANK] * x
                bearing_z += tables.pins[leg, angle, hinge, t.ONTO_CRANK] * z
        on_bearings[side] = complex(bearing_x, bearing_z)
        on_bearing = math.sqrt(bearing_x * bearing_x + bearing_z * bearing_z)
        out[side] = torque + tables.bearings[side, t.BEARING_ARM] * on_bearing


@inlined
def _gather_feet(tables: t.Tables, leg: int, on_feet: Floats, causes: Floats) -> int:
    """Put a leg's feet's forces among the causes, and return how many causes count."""
    count = s.FIRST_FOOT
    for number in range(tables.legs.shape[1] - t.LEG_FEET):
        foot = tables.legs[leg, t.LEG_FEET + number]
        start = s.FIRST_FOOT + 2 * number
        causes[start] = on_feet[foot, 0]
        causes[start + 1] = on_feet[foot, 1]
        if causes[start + 1]:
            count = start + 2
    return count
