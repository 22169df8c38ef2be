"""The frame's plates: a light truss from the crank axis to each rod. They print with their inner face up."""

from dataclasses import replace
from itertools import pairwise

import shapely
from shapely import Polygon

from strandbeest_parts.crank import PIN_DIAMETER
from strandbeest_parts.motor import wire_slot
from strandbeest_parts.outline import bar, disc, filleted, grown, vertices, xy
from strandbeest_parts.part import Family, Frame, Label, Part, Prism, remembered
from strandbeest_parts.sizes import Hardware

THICKNESS = 4.0
MOTOR_FACE = 2.0
"""What is left of the plate in front of the motor."""
SLEEVE_WALL = 1.8
_BAR = 8.0
_MOTOR_FIT = 0.1

Rods = tuple[tuple[str, complex], ...]
"""Each rod's name and place."""


def _truss(sizes: Hardware, name: str, places: Rods, hub: Polygon) -> Part:
    rods = dict(places)
    rim = vertices(shapely.MultiPoint(xy([0, *rods.values()])).convex_hull)
    edges = [*pairwise(rim), *((0, at) for at in rods.values())]
    shapes = [
        hub,
        *(bar(start, end, _BAR) for start, end in edges),
        *(disc(11, at) for at in rods.values()),
    ]
    start, end = sorted(
        max(pairwise(rim), key=lambda edge: (edge[0] + edge[1]).imag), key=lambda at: at.real
    )
    return Part(
        name,
        Family.PLATE,
        (Prism(filleted(shapes, 3.5), 0, THICKNESS),),
        tuple(Prism(disc(sizes.thread.diameter + 0.2, at), 0, THICKNESS) for at in rods.values()),
        {name: Frame(at, THICKNESS / 2) for name, at in {"axis": 0j, **rods}.items()},
        Label(
            (start + end) / 2,
            (end - start) / abs(end - start),
            THICKNESS,
            abs(end - start) - 12,
            _BAR - 2.6,
        ),
    )


@remembered
def outer_plate(sizes: Hardware, rods: Rods, axle_length: float) -> Part:
    """Carries the stub axle on which the crank's last web turns."""
    plate = _truss(sizes, "outer-plate", rods, disc(16))
    return replace(
        plate,
        material=(*plate.material, Prism(disc(PIN_DIAMETER), THICKNESS, THICKNESS + axle_length)),
    )


@remembered
def bearing_plate(sizes: Hardware, rods: Rods, bore: float) -> Part:
    """Holds a long crank in the middle."""
    plate = _truss(sizes, "bearing-plate", rods, disc(16))
    return replace(plate, holes=(*plate.holes, Prism(disc(bore), 0, THICKNESS)))


def sleeve_outline(case: Polygon) -> Polygon:
    return case.buffer(_MOTOR_FIT + SLEEVE_WALL)


@remembered
def motor_mount(
    sizes: Hardware, rods: Rods, case: Polygon, motor_length: float, shaft_diameter: float
) -> Part:
    """The inner plate. Its sleeve takes the motor's torque, and is longer than the motor to hold the stop as well."""
    plate = _truss(sizes, "motor-mount", rods, sleeve_outline(case).buffer(1.5))
    back = MOTOR_FACE + motor_length
    top = back + 3
    holes = (
        Prism(disc(shaft_diameter + 1.6), 0, MOTOR_FACE),  # clears the bush round the shaft
        Prism(grown(case, _MOTOR_FIT), MOTOR_FACE, top),
        Prism(wire_slot(case), back - 4, top),
    )
    sleeve = Prism(sleeve_outline(case), THICKNESS, top)
    return replace(plate, material=(*plate.material, sleeve), holes=plate.holes + holes)
