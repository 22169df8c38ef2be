"""One side's crankshaft: its webs, the screws through their pins, and the shims by the links."""

import math
from itertools import pairwise
from typing import NamedTuple

from shapely import Polygon
from strandbeest_parts import crank, hardware, motor, plate
from strandbeest_parts.outline import disc, grown
from strandbeest_parts.part import Part

from strandbeest.design.design import Design
from strandbeest.kit.axes import CRANK_AXIS
from strandbeest.kit.bodies import Body, Side
from strandbeest.kit.layout.pieces import Pieces
from strandbeest.kit.layout.stations import Station, Stations, bearing_bore
from strandbeest.kit.order import COUPLING, MIDDLE, Stage
from strandbeest.kit.plan.stack import Spacing, end_float, gaps_between, stock_length
from strandbeest.linkage.definition import AXIS, CRANK

_BODY = Body(CRANK, Side.LEFT)
_PRESS_FIT_MM = 0.025
"""Round the motor's shaft, in the coupling."""


class _ScrewFit(NamedTuple):
    length: int
    head_depth: float


def lay_crankshaft(kit: Pieces, spacing: Spacing, stations: Stations) -> None:
    design = spacing.design
    along = stations.along_crank
    _lay_webs(kit, design, along)
    shaft = motor.shaft(_shaft_outline(design), design.motor.shaft_length_mm)
    face = stations.half_deck + plate.THICKNESS - plate.MOTOR_FACE
    turn = _facing(along[0].phase_deg)
    kit.lay(shaft, _BODY, face, turn=turn, on=[CRANK_AXIS], stage=MIDDLE)
    # Each nut is pressed into the web before its pin, as that web goes on.
    nut_stages = [COUPLING, *(station.web_stage for station in along)]
    for station, nut_stage in zip(along, nut_stages, strict=False):
        _lay_screw(kit, design, station, nut_stage)
        _lay_shims(kit, spacing, station)
    slack = end_float(design.fits_at(AXIS)) / 2
    end = stations.outer_plate
    for shim, out in spacing.fill_crank_pin(start=end - spacing.gap, end=end, slack=slack):
        kit.lay(shim, _BODY, out, on=[CRANK_AXIS], stage=stations.closing)


def _lay_webs(kit: Pieces, design: Design, along: tuple[Station, ...]) -> None:
    webs: dict[str, Part] = {}
    for inner, outer in pairwise((None, *along, None)):
        part = _web(design, inner, outer)
        part = webs.setdefault(part.name, part)
        if inner:
            out = inner.end
            phase_deg = inner.phase_deg
            stage = inner.web_stage
        else:
            out = along[0].start - crank.WEB_THICKNESS
            phase_deg = along[0].phase_deg
            stage = COUPLING
        innermost = out + crank.WEB_THICKNESS - part.height
        axes = [station.axis if station else CRANK_AXIS for station in (inner, outer)]
        kit.lay(part, _BODY, innermost, turn=_facing(phase_deg), on=axes, stage=stage)


def _facing(degrees: float) -> complex:
    """Rounded, so that a right angle is exact."""
    angle = math.radians(degrees)
    x = round(math.cos(angle), 15)
    y = round(math.sin(angle), 15)
    return complex(x, y)


def _place(station: Station, less_deg: float = 0) -> complex:
    return station.radius * _facing(station.phase_deg - less_deg)


def _shaft_outline(design: Design) -> Polygon:
    size = design.motor
    return motor.shaft_outline(diameter=size.shaft_diameter_mm, flats=size.shaft_flats_mm)


def _screw_fit(design: Design, station: Station) -> _ScrewFit:
    """A stock length, with its head sunk so that the tip ends flush with the far web."""
    span = 2 * crank.WEB_THICKNESS + station.width
    needed = span - crank.DEEPEST_HEAD
    length = stock_length(design.hardware.countersunk, needed, where="The crank pin")
    return _ScrewFit(length=length, head_depth=round(span - length, 6))


def _web(design: Design, inner: Station | None, outer: Station | None) -> Part:
    """The web between two stations. The motor is before the first, and a plate beyond the last."""
    own_deg = next(station.phase_deg for station in (inner, outer) if station)
    if inner:
        toward_motor = crank.pin(
            design.hardware,
            at=_place(inner, less_deg=own_deg),
            facing=1,
            length=round(inner.width, 6),
            head_depth=_screw_fit(design, inner).head_depth,
        )
    else:
        toward_motor = crank.bore(grown(_shaft_outline(design), _PRESS_FIT_MM))
    if outer:
        facing = _facing(outer.phase_deg - own_deg)
        at = _place(outer, less_deg=own_deg)
        toward_plate = crank.socket(design.hardware, at=at, facing=facing)
    else:
        toward_plate = crank.bore(disc(bearing_bore(design)))
    return crank.web(_web_name(inner, outer), toward_motor, toward_plate)


def _web_name(inner: Station | None, outer: Station | None) -> str:
    if inner is None:
        return "coupling"
    if outer is None:
        return "web-end"
    if outer.is_bearing:
        return "web-mid"
    angle = round(outer.phase_deg - inner.phase_deg, 3) % 360
    return f"journal-{angle:g}" if inner.is_bearing else f"web-{angle:g}"


def _lay_screw(kit: Pieces, design: Design, station: Station, nut_stage: Stage) -> None:
    sizes = design.hardware
    length, depth = _screw_fit(design, station)
    at = _place(station)
    turn = _facing(station.phase_deg)
    screw = kit.lay(
        hardware.countersunk_screw(sizes, length),
        _BODY,
        out=station.end + crank.WEB_THICKNESS - depth - length,
        at=at,
        turn=turn,
        on=[station.axis],
        stage=station.web_stage,
    )
    pocket_floor = station.start - crank.WEB_THICKNESS + crank.NUT_POCKET_DEPTH
    nut = kit.lay(
        hardware.nut(sizes),
        _BODY,
        out=pocket_floor - sizes.nut.height,
        at=at,
        turn=turn,
        on=[station.axis],
        stage=nut_stage,
    )
    kit.fasten(station.axis, screw, nut, nut_is_captive=True)


def _lay_shims(kit: Pieces, spacing: Spacing, station: Station) -> None:
    """They go in with the next web, as its pin passes through the links."""
    taken = [station.plate_span(spacing)] if station.is_bearing else kit.links_on(station.axis)
    stack_float = end_float(spacing.design.fits_at(station.axis.pin))
    at = _place(station)
    openings = gaps_between(
        start=station.start, taken=taken, end=station.end, stack_float=stack_float
    )
    for start, end, slack in openings:
        for shim, out in spacing.fill_crank_pin(start, end, slack):
            kit.lay(shim, _BODY, out, at=at, on=[station.axis], stage=station.web_stage)
