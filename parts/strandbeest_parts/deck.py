"""The deck: a tray that hangs on the two tie rods between the motor mounts, and the loads that ride in it."""

import shapely

from strandbeest_parts.outline import disc, filleted
from strandbeest_parts.part import Family, Frame, Kind, Part, Prism, remembered
from strandbeest_parts.sizes import Hardware
from strandbeest_parts.spacer import LOOSE_BORE_MM

HALF_WIDTH = 29.0
"""From the middle to each tie rod."""
WALL = 2.4
EYE = 8.0
_CORNER = 4.0
_LOAD_WIDTH = 2 * HALF_WIDTH - EYE - 2
_LOAD_G_MM3 = 0.0016


@remembered
def deck(sizes: Hardware, underside: float, tie_height: float, length: float) -> Part:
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
        Family.DECK,
        (Prism(filleted([tray, *(disc(EYE, at) for at in ties.values())], 1.5), 0, length),),
        tuple(
            Prism(disc(sizes.thread.diameter + LOOSE_BORE_MM, at), 0, length)
            for at in ties.values()
        ),
        {name: Frame(at, length / 2) for name, at in ties.items()},
    )


@remembered
def load(family: Family, mass_g: float, length: float) -> Part:
    """A block as dense as a battery pack, standing on y = 0."""
    block = shapely.box(
        -_LOAD_WIDTH / 2, 0, _LOAD_WIDTH / 2, max(1, mass_g / _LOAD_G_MM3 / _LOAD_WIDTH / length)
    )
    return Part(
        family.value,
        family,
        (Prism(block, 0, length),),
        kind=Kind.BOUGHT,
        title=f"{family.value}, {mass_g:g} g",
        mass_g=mass_g,
    )
