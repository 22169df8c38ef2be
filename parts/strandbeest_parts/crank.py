"""The built-up crankshaft: webs joined by their pins. Lengths are in mm.

Links pass over its axis, so no shaft can run through it. Each web prints with its pin upward. The
pin's square key enters the next web from below, and a countersunk screw through the pin pulls on a
nut sunk in that web's top. Every roof slopes at 45°, so nothing needs support.
"""

from dataclasses import dataclass

from shapely import Polygon

from strandbeest_parts.family import Family
from strandbeest_parts.hardware import COUNTERSUNK_RIM_MM
from strandbeest_parts.outline import bar, disc, regular
from strandbeest_parts.part import Frame, Label, Part, Prism, remembered
from strandbeest_parts.sizes import Hardware

WEB_THICKNESS = 9.0
WEB_WIDTH = 13.0
PIN_DIAMETER = 8.0
KEY = 5.6
"""Across the flats of the square on a pin's end."""
KEY_DEPTH = 2.8
NUT_POCKET_DEPTH = 4.5
DEEPEST_HEAD = 5.2
"""More than the step between stock screws, so one always fits, and well short of the pin's root."""
NEAREST_PINS = 9.5
"""Closer than this, a web's pin would break into its own nut pocket."""
_SCREW_CLEARANCE_MM = 0.2
_HEAD_CLEARANCE_MM = 0.4
"""These two are on the diameter, round the screw's shank and round its head."""
_SNUG_MM = 0.1
"""Across the flats, round a key or a nut."""
_KEY_SHORT_MM = 0.2
"""A key stops this far short of its socket's roof, so that the pin's shoulder bears."""
_LABEL_MARGIN_MM = 1.5
"""Between a web's label and the features at its ends, both ends together."""
_LABEL_HEIGHT_MM = 6


@dataclass(frozen=True, eq=False)
class Feature:
    """What one end of a web adds and takes away."""

    at: complex
    frame_z: float
    material: tuple[Prism, ...] = ()
    holes: tuple[Prism, ...] = ()


@remembered
def pin(sizes: Hardware, at: complex, facing: complex, length: float, head_depth: float) -> Feature:
    """A pin with its key, and a countersink that puts the screw's head `head_depth` in the web."""
    shoulder = WEB_THICKNESS + length
    tip = shoulder + KEY_DEPTH - _KEY_SHORT_MM
    journal = Prism(disc(PIN_DIAMETER, at), bottom=WEB_THICKNESS, top=shoulder)
    key = Prism(_square(KEY, at, facing), bottom=shoulder, top=tip)
    return Feature(
        at=at,
        frame_z=WEB_THICKNESS + length / 2,
        material=(journal, key),
        holes=_screw_hole(sizes, at, head_depth=head_depth, top=tip),
    )


def _screw_hole(sizes: Hardware, at: complex, head_depth: float, top: float) -> tuple[Prism, ...]:
    """From the bottom: a way in for the head, a cone that seats it, and a passage for the shank."""
    passage = sizes.thread.diameter + _SCREW_CLEARANCE_MM
    head = sizes.countersunk.head_diameter
    mouth = head + _HEAD_CLEARANCE_MM
    seat = head_depth + COUNTERSUNK_RIM_MM
    cone_top = head_depth + (mouth - passage) / 2
    return (
        Prism(disc(mouth, at), bottom=0, top=head_depth),
        Prism(disc(mouth, at), bottom=head_depth, top=seat, taper=head / mouth),
        Prism(disc(head, at), bottom=seat, top=cone_top, taper=passage / head),
        Prism(disc(passage, at), bottom=cone_top, top=top),
    )


@remembered
def socket(sizes: Hardware, at: complex, facing: complex) -> Feature:
    """Takes the key of the next pin out, and holds its nut."""
    passage = sizes.thread.diameter + _SCREW_CLEARANCE_MM
    side = KEY + _SNUG_MM
    roof_top = KEY_DEPTH + (side - passage) / 2
    pocket_floor = WEB_THICKNESS - NUT_POCKET_DEPTH
    keyway = _square(side, at, facing)
    pocket = regular(sides=6, across_flats=sizes.nut.flats + _SNUG_MM, centre=at, facing=facing)
    holes = (
        Prism(keyway, bottom=0, top=KEY_DEPTH),
        Prism(keyway, bottom=KEY_DEPTH, top=roof_top, taper=passage / side),
        Prism(_square(passage, at, facing), bottom=roof_top, top=pocket_floor),
        Prism(pocket, bottom=pocket_floor, top=WEB_THICKNESS),
    )
    return Feature(at=at, frame_z=0, holes=holes)


def _square(side: float, at: complex, facing: complex) -> Polygon:
    return regular(sides=4, across_flats=side, centre=at, facing=facing)


@remembered
def bore(outline: Polygon) -> Feature:
    """A hole right through on the axis: for the motor's shaft, or the outer plate's stub axle."""
    hole = Prism(outline, bottom=0, top=WEB_THICKNESS)
    return Feature(at=0, frame_z=WEB_THICKNESS / 2, holes=(hole,))


@remembered
def web(name: str, inner: Feature, outer: Feature) -> Part:
    """`inner` faces the motor."""
    outline = bar(inner.at, outer.at, width=WEB_WIDTH)
    body = Prism(outline, bottom=0, top=WEB_THICKNESS)
    span = outer.at - inner.at
    label = Label(
        at=inner.at + span / 2,
        direction=span / abs(span),
        z=WEB_THICKNESS,
        width=abs(span) - PIN_DIAMETER - _LABEL_MARGIN_MM,
        height=_LABEL_HEIGHT_MM,
    )
    return Part(
        name=name,
        family=Family.WEB,
        material=(body, *inner.material),
        holes=inner.holes + outer.holes,
        frames={
            "inner": Frame(at=inner.at, z=inner.frame_z),
            "outer": Frame(at=outer.at, z=outer.frame_z),
        },
        label=label,
    )
