"""The deck, and the loads that ride in it. Lengths are in mm.

It is a tray that hangs on the two tie rods between the motor mounts.
"""

import shapely

from strandbeest_parts.family import Family, Kind, load_title
from strandbeest_parts.outline import disc, filleted
from strandbeest_parts.part import Frame, Part, Prism, remembered
from strandbeest_parts.sizes import Hardware
from strandbeest_parts.spacer import LOOSE_BORE_MM

HALF_WIDTH = 29.0
"""From the middle to each tie rod."""
WALL = 2.4
EYE = 8.0
"""The diameter of the material round a tie rod."""
_CORNER_RADIUS_MM = 4.0
"""On the outside of the tray."""
_FILLET_MM = 1.5
"""Where an eye meets its wall."""
_OVERSHOOT_MM = 50
"""The tray is drawn as a closed tube this much too tall, and then cut off at the tie rods."""
_BEYOND_TRAY_MM = 99
"""From the middle to well outside either wall."""
_LOAD_GAP_MM = 1
"""Between a load and the eye on each side."""
_LOAD_WIDTH_MM = 2 * HALF_WIDTH - EYE - 2 * _LOAD_GAP_MM
_STEEL_G_MM3 = 7.8e-3
_TALLEST_LOAD_MM = 150
_LOWEST_LOAD_MM = 1
"""However light a load is, it is drawn this high."""
_LOAD_G_MM3 = 0.0016
"""Assumed, for a battery pack."""


@remembered
def deck(sizes: Hardware, underside: float, tie_height: float, length: float) -> Part:
    """It prints standing on one end. The motor mounts close both ends, and it holds them apart."""
    ties = {
        "rear tie": complex(-HALF_WIDTH, tie_height),
        "front tie": complex(HALF_WIDTH, tie_height),
    }
    tray = _tray(underside=underside, rim=tie_height)
    eyes = [disc(EYE, at) for at in ties.values()]
    outline = filleted([tray, *eyes], radius=_FILLET_MM)
    bore = sizes.thread.diameter + LOOSE_BORE_MM
    holes = [Prism(disc(bore, at), bottom=0, top=length) for at in ties.values()]
    return Part(
        name="deck",
        family=Family.DECK,
        material=(Prism(outline, bottom=0, top=length),),
        holes=tuple(holes),
        frames={name: Frame(at=at, z=length / 2) for name, at in ties.items()},
    )


def _tray(underside: float, rim: float) -> shapely.Polygon:
    """A U, with the middle of each wall under a tie rod."""
    reach = HALF_WIDTH + WALL / 2 - _CORNER_RADIUS_MM
    core = shapely.box(
        xmin=-reach,
        ymin=underside + _CORNER_RADIUS_MM,
        xmax=reach,
        ymax=rim + _OVERSHOOT_MM,
    )
    outside = core.buffer(_CORNER_RADIUS_MM)
    tube = outside.difference(outside.buffer(-WALL))
    below_rim = shapely.box(
        xmin=-_BEYOND_TRAY_MM,
        ymin=underside - _OVERSHOOT_MM,
        xmax=_BEYOND_TRAY_MM,
        ymax=rim,
    )
    return tube.intersection(below_rim)


@remembered
def load(family: Family, mass_g: float, length: float) -> Part:
    """A block as dense as a battery pack, standing on y = 0.

    A heavy one is denser, up to steel. Nobody would build the tower that it would otherwise be.
    """
    area = _LOAD_WIDTH_MM * length
    as_a_battery = mass_g / _LOAD_G_MM3 / area
    as_steel = mass_g / _STEEL_G_MM3 / area
    height = max(_LOWEST_LOAD_MM, as_steel, min(as_a_battery, _TALLEST_LOAD_MM))
    half_width = _LOAD_WIDTH_MM / 2
    block = shapely.box(xmin=-half_width, ymin=0, xmax=half_width, ymax=height)
    return Part(
        name=family.value,
        family=family,
        material=(Prism(block, bottom=0, top=length),),
        kind=Kind.BOUGHT,
        title=load_title(family, mass_g),
        mass_g=mass_g,
    )
