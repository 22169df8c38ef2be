"""The gearmotor, as far as the kit touches it, and the stop that holds both in their sleeves."""

import shapely
from shapely import Polygon

from strandbeest_parts.family import Family, Kind
from strandbeest_parts.outline import disc, grown
from strandbeest_parts.part import ON_AXIS, Part, Prism, remembered

WIRE_SLOT = 5.0
"""The width of the way out for the wires, in mm."""
_SLOT_BELOW_MM = 10
_SLOT_ABOVE_MM = 3
"""From the case's underside: far enough to cut through a sleeve's wall, and through a stop's."""
_STOP_WALL_MM = 1.3
"""Thin, since it bears only on a motor's rim."""


@remembered
def case_outline(width: float, above: float, below: float) -> Polygon:
    return shapely.box(xmin=-width / 2, ymin=-below, xmax=width / 2, ymax=above)


@remembered
def shaft_outline(diameter: float, flats: tuple[float, ...]) -> Polygon:
    """`flats` are places along x. A negative one is on the left."""
    left_flats = [flat for flat in flats if flat < 0]
    left = min(left_flats, default=-diameter)
    between_flats = shapely.box(xmin=left, ymin=-diameter, xmax=max(flats), ymax=diameter)
    return disc(diameter).intersection(between_flats)


@remembered
def motor(title: str, case: Polygon, length: float, mass_g: float) -> Part:
    """The shaft leaves the face at z = 0."""
    return Part(
        name="motor",
        family=Family.MOTOR,
        material=(Prism(case, bottom=0, top=length),),
        frames=ON_AXIS,
        kind=Kind.BOUGHT,
        title=title,
        mass_g=mass_g,
    )


@remembered
def shaft(outline: Polygon, length: float) -> Part:
    """It turns with the crank, so it is a part of its own. Its mass is counted in the motor's."""
    return Part(
        name="motor-shaft",
        family=Family.SHAFT,
        material=(Prism(outline, bottom=0, top=length),),
        frames=ON_AXIS,
        kind=Kind.BOUGHT,
    )


def wire_slot(case: Polygon) -> Polygon:
    """The way out for the wires, through the underside."""
    _, underside, _, _ = case.bounds
    return shapely.box(
        xmin=-WIRE_SLOT / 2,
        ymin=underside - _SLOT_BELOW_MM,
        xmax=WIRE_SLOT / 2,
        ymax=underside + _SLOT_ABOVE_MM,
    )


@remembered
def motor_stop(case: Polygon, length: float) -> Part:
    """A slotted tube between the motors' backs, bearing on their rims."""
    tube = case.difference(grown(case, -_STOP_WALL_MM))
    slotted = tube.difference(wire_slot(case))
    return Part(
        name="motor-stop",
        family=Family.STOP,
        material=(Prism(slotted, bottom=0, top=length),),
        frames=ON_AXIS,
    )
