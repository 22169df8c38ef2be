"""The deck: a tray that hangs on the two tie rods between the motor mounts, and the loads that ride in it."""

import shapely

from strandbeest_parts.hardware import SCREW_DIAMETER
from strandbeest_parts.outline import disc, filleted
from strandbeest_parts.part import Frame, Part, Prism, remembered

HALF_WIDTH = 29.0
"""From the middle to each tie rod."""
WALL = 2.4
EYE = 8.0
_CORNER = 4.0
_LOAD_WIDTH = 2 * HALF_WIDTH - EYE - 2
_LOAD_G_MM3 = 0.0016


@remembered
def deck(underside: float, tie_height: float, length: float) -> Part:
    """It prints standing on one end. The motor mounts close both ends, and it holds them apart."""
    reach = HALF_WIDTH + WALL / 2 - _CORNER
    outside = shapely.box(-reach, underside + _CORNER, reach, tie_height + 50).buffer(_CORNER)
    tray = outside.difference(outside.buffer(-WALL)).intersection(
        shapely.box(-99, underside - 1, 99, tie_height)
    )
    ties = {
        "rear tie": complex(-HALF_WIDTH, tie_height),
        "front tie": complex(HALF_WIDTH, tie_height),
    }
    return Part(
        "deck",
        "deck",
        (Prism(filleted([tray, *(disc(EYE, at) for at in ties.values())], 1.5), 0, length),),
        tuple(
            Prism(disc(SCREW_DIAMETER + 0.4, at), 0, length) for at in ties.values()
        ),  # long bores need more room
        {name: Frame(at, length / 2) for name, at in ties.items()},
    )


@remembered
def load(name: str, mass_g: float, length: float) -> Part:
    """A block as dense as a battery pack, standing on y = 0."""
    block = shapely.box(
        -_LOAD_WIDTH / 2, 0, _LOAD_WIDTH / 2, max(1, mass_g / _LOAD_G_MM3 / _LOAD_WIDTH / length)
    )
    return Part(
        name,
        name,
        (Prism(block, 0, length),),
        kind="bought",
        title=f"{name}, {mass_g:g} g",
        mass_g=mass_g,
    )
