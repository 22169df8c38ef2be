"""The gearmotor, as far as the kit touches it, and the stop that keeps both motors in their sleeves."""

import shapely
from shapely import Polygon

from strandbeest_parts.outline import disc, grown
from strandbeest_parts.part import Family, Frame, Kind, Part, Prism, remembered

WIRE_SLOT = 5.0


@remembered
def case_outline(width: float, above: float, below: float) -> Polygon:
    return shapely.box(-width / 2, -below, width / 2, above)


@remembered
def shaft_outline(diameter: float, flats: tuple[float, ...]) -> Polygon:
    left = min([flat for flat in flats if flat < 0], default=-diameter)
    return disc(diameter).intersection(shapely.box(left, -diameter, max(flats), diameter))


@remembered
def motor(title: str, case: Polygon, length: float, mass_g: float) -> Part:
    """The shaft leaves the face at z = 0."""
    return Part(
        name="motor",
        family=Family.MOTOR,
        material=(Prism(case, 0, length),),
        frames={"axis": Frame(0, 0)},
        kind=Kind.BOUGHT,
        title=title,
        mass_g=mass_g,
    )


@remembered
def shaft(outline: Polygon, length: float) -> Part:
    """It turns with the crank, so it is a part of its own. Its mass is counted in the motor's."""
    return Part(
        "motor-shaft",
        Family.SHAFT,
        (Prism(outline, 0, length),),
        (),
        {"axis": Frame(0, 0)},
        kind=Kind.BOUGHT,
    )


def wire_slot(case: Polygon) -> Polygon:
    """The way out for the wires, through the underside."""
    return shapely.box(-WIRE_SLOT / 2, case.bounds[1] - 10, WIRE_SLOT / 2, case.bounds[1] + 3)


@remembered
def motor_stop(case: Polygon, length: float) -> Part:
    """A slotted tube between the motors' backs, bearing on their rims."""
    wall = case.difference(grown(case, -1.3)).difference(wire_slot(case))
    return Part("motor-stop", Family.STOP, (Prism(wall, 0, length),), frames={"axis": Frame(0, 0)})
