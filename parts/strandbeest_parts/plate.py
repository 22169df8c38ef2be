"""The frame's plates: a light truss from the crank axis to each rod. Lengths are in mm.

They print with their inner face up.
"""

from dataclasses import replace
from itertools import pairwise

import shapely
from shapely import Polygon

from strandbeest_parts.crank import PIN_DIAMETER
from strandbeest_parts.family import Family
from strandbeest_parts.motor import wire_slot
from strandbeest_parts.outline import Points, bar, disc, filleted, grown, vertices, xy
from strandbeest_parts.part import LABEL_SIDE_MARGIN_MM, Frame, Label, Part, Prism, remembered
from strandbeest_parts.sizes import Hardware

THICKNESS = 4.0
MOTOR_FACE = 2.0
"""What is left of the plate in front of the motor."""
SLEEVE_WALL = 1.8
_BAR_WIDTH_MM = 8.0
_EYE_DIAMETER_MM = 11
"""Of the material round a rod."""
_HUB_DIAMETER_MM = 16
"""Of the material round the crank axis, where there is no motor."""
_FILLET_MM = 3.5
_ROD_CLEARANCE_MM = 0.2
"""On the diameter."""
_LABEL_END_MARGIN_MM = 12
"""A label is this much shorter than its bar, to stay clear of the eyes."""
_MOTOR_FIT_MM = 0.1
"""Between the motor's case and its sleeve, on each side."""
_SLEEVE_FLANGE_MM = 1.5
"""How far the plate reaches beyond the sleeve."""
_SLEEVE_OVERHANG_MM = 3
"""How far the sleeve reaches beyond the motor's back, to hold the stop."""
_BUSH_CLEARANCE_MM = 1.6
"""Over the shaft's diameter, to clear the bush round it."""
_WIRE_SLOT_DEPTH_MM = 4
"""How far the wires' slot reaches forward of the motor's back."""

Rods = tuple[tuple[str, complex], ...]
"""Each rod's name and place."""


def _truss(sizes: Hardware, name: str, places: Rods, hub: Polygon) -> Part:
    rods = dict(places)
    corners = shapely.MultiPoint(xy([0, *rods.values()]))
    rim = vertices(corners.convex_hull)
    shapes = [hub]
    shapes += [bar(start, end, width=_BAR_WIDTH_MM) for start, end in pairwise(rim)]
    shapes += [bar(0, at, width=_BAR_WIDTH_MM) for at in rods.values()]
    shapes += [disc(_EYE_DIAMETER_MM, at) for at in rods.values()]
    outline = filleted(shapes, radius=_FILLET_MM)

    bore = sizes.thread.diameter + _ROD_CLEARANCE_MM
    holes = []
    frames = {"axis": Frame(at=0j, z=THICKNESS / 2)}
    for rod, at in rods.items():
        holes.append(Prism(disc(bore, at), bottom=0, top=THICKNESS))
        frames[rod] = Frame(at=at, z=THICKNESS / 2)
    return Part(
        name=name,
        family=Family.PLATE,
        material=(Prism(outline, bottom=0, top=THICKNESS),),
        holes=tuple(holes),
        frames=frames,
        label=_label(rim),
    )


def _label(rim: Points) -> Label:
    """On the rim's highest bar, reading from left to right."""
    highest = max(pairwise(rim), key=lambda ends: (ends[0] + ends[1]).imag)
    left, right = sorted(highest, key=lambda at: at.real)
    span = right - left
    return Label(
        at=(left + right) / 2,
        direction=span / abs(span),
        z=THICKNESS,
        width=abs(span) - _LABEL_END_MARGIN_MM,
        height=_BAR_WIDTH_MM - LABEL_SIDE_MARGIN_MM,
    )


@remembered
def outer_plate(sizes: Hardware, rods: Rods, axle_length: float) -> Part:
    """Carries the stub axle on which the crank's last web turns."""
    plate = _truss(sizes, "outer-plate", rods, hub=disc(_HUB_DIAMETER_MM))
    axle = Prism(disc(PIN_DIAMETER), bottom=THICKNESS, top=THICKNESS + axle_length)
    return replace(plate, material=(*plate.material, axle))


@remembered
def bearing_plate(sizes: Hardware, rods: Rods, bore: float) -> Part:
    """Holds a long crank in the middle."""
    plate = _truss(sizes, "bearing-plate", rods, hub=disc(_HUB_DIAMETER_MM))
    bearing = Prism(disc(bore), bottom=0, top=THICKNESS)
    return replace(plate, holes=(*plate.holes, bearing))


def sleeve_outline(case: Polygon) -> Polygon:
    return case.buffer(_MOTOR_FIT_MM + SLEEVE_WALL)


@remembered
def motor_mount(
    sizes: Hardware, rods: Rods, case: Polygon, motor_length: float, shaft_diameter: float
) -> Part:
    """The inner plate. Its sleeve takes the motor's torque, and holds the stop as well."""
    outside = sleeve_outline(case)
    plate = _truss(sizes, "motor-mount", rods, hub=outside.buffer(_SLEEVE_FLANGE_MM))
    back = MOTOR_FACE + motor_length
    top = back + _SLEEVE_OVERHANG_MM
    sleeve = Prism(outside, bottom=THICKNESS, top=top)
    for_shaft = Prism(disc(shaft_diameter + _BUSH_CLEARANCE_MM), bottom=0, top=MOTOR_FACE)
    for_case = Prism(grown(case, _MOTOR_FIT_MM), bottom=MOTOR_FACE, top=top)
    for_wires = Prism(wire_slot(case), bottom=back - _WIRE_SLOT_DEPTH_MM, top=top)
    return replace(
        plate,
        material=(*plate.material, sleeve),
        holes=(*plate.holes, for_shaft, for_case, for_wires),
    )
