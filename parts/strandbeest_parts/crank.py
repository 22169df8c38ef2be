"""The built-up crankshaft. Links pass over its axis, so no shaft can run through: it is webs joined by their pins.

Each web prints with its pin upward. The pin's square key enters the next web from below, and a countersunk screw
through the pin pulls on a nut sunk in that web's top. Every roof slopes at 45°, so nothing needs support.
"""

from dataclasses import dataclass

from shapely import Polygon

from strandbeest_parts.outline import bar, disc, regular
from strandbeest_parts.part import Family, Frame, Label, Part, Prism, remembered
from strandbeest_parts.sizes import Hardware

WEB_THICKNESS = 9.0
WEB_WIDTH = 13.0
PIN_DIAMETER = 8.0
KEY = 5.6
KEY_DEPTH = 2.8
NUT_POCKET_DEPTH = 4.5
DEEPEST_HEAD = 5.2
"""More than the step between stock screws, so one always fits, and well short of the pin's root."""
NEAREST_PINS = 9.5
"""Closer than this, a web's pin would break into its own nut pocket."""
_SCREW_CLEARANCE = 0.2
_SNUG = 0.1


@dataclass(frozen=True, eq=False)
class Feature:
    """What one end of a web adds and takes away."""

    at: complex
    frame_z: float
    material: tuple[Prism, ...] = ()
    holes: tuple[Prism, ...] = ()


@remembered
def pin(sizes: Hardware, at: complex, facing: complex, length: float, head_depth: float) -> Feature:
    """A pin with its key, and a countersink that leaves the screw's head `head_depth` inside the web."""
    passage = sizes.thread.diameter + _SCREW_CLEARANCE
    head = sizes.countersunk.head_diameter
    shoulder, mouth = WEB_THICKNESS + length, head + 0.4
    tip, seat, cone = (
        shoulder + KEY_DEPTH - 0.2,
        head_depth + 0.2,
        head_depth + (mouth - passage) / 2,
    )
    return Feature(
        at,
        WEB_THICKNESS + length / 2,
        (
            Prism(disc(PIN_DIAMETER, at), WEB_THICKNESS, shoulder),
            Prism(regular(4, KEY, at, facing), shoulder, tip),
        ),
        (
            Prism(disc(mouth, at), 0, head_depth),
            Prism(disc(mouth, at), head_depth, seat, head / mouth),
            Prism(disc(head, at), seat, cone, passage / head),
            Prism(disc(passage, at), cone, tip),
        ),
    )


@remembered
def socket(sizes: Hardware, at: complex, facing: complex) -> Feature:
    """Takes the key of the next pin out, and holds its nut."""
    passage = sizes.thread.diameter + _SCREW_CLEARANCE
    side, floor = KEY + _SNUG, WEB_THICKNESS - NUT_POCKET_DEPTH
    roof = KEY_DEPTH + (side - passage) / 2
    holes = (
        Prism(regular(4, side, at, facing), 0, KEY_DEPTH),
        Prism(regular(4, side, at, facing), KEY_DEPTH, roof, passage / side),
        Prism(regular(4, passage, at, facing), roof, floor),
        Prism(regular(6, sizes.nut.flats + _SNUG, at, facing), floor, WEB_THICKNESS),
    )
    return Feature(at, 0, holes=holes)


@remembered
def bore(outline: Polygon) -> Feature:
    """A hole right through on the axis: for the motor's shaft, or the outer plate's stub axle."""
    return Feature(0, WEB_THICKNESS / 2, holes=(Prism(outline, 0, WEB_THICKNESS),))


@remembered
def web(name: str, inner: Feature, outer: Feature) -> Part:
    """`inner` faces the motor."""
    span = outer.at - inner.at
    return Part(
        name,
        Family.WEB,
        (Prism(bar(inner.at, outer.at, WEB_WIDTH), 0, WEB_THICKNESS), *inner.material),
        inner.holes + outer.holes,
        {"inner": Frame(inner.at, inner.frame_z), "outer": Frame(outer.at, outer.frame_z)},
        Label(
            inner.at + span / 2, span / abs(span), WEB_THICKNESS, abs(span) - PIN_DIAMETER - 1.5, 6
        ),
    )
