"""One side's crankshaft: its webs, the screws through their pins, and the shims beside the links."""

import math

from shapely import Polygon
from strandbeest_parts import crank, hardware, motor, plate
from strandbeest_parts.outline import disc, grown
from strandbeest_parts.part import Part

from strandbeest.design.design import Design
from strandbeest.kit.kit import Body, Fastener, Piece, Pieces
from strandbeest.kit.layout.stations import Station, Stations
from strandbeest.kit.plan.stack import Spacing, end_float, gaps_between, stock_length
from strandbeest.linkage.definition import AXIS, CRANK, CRANK_PIN, FRAME

BODY = Body(CRANK, "left")
ON_AXIS = ("crank axis",)


def lay_crankshaft(kit: Pieces, spacing: Spacing, stations: Stations) -> None:
    design, along = spacing.design, stations.along_crank
    webs: dict[str, Part] = {}
    for inner, outer in zip((None, *along), (*along, None), strict=True):
        part = _web(design, inner, outer)
        out = inner.end if inner else along[0].start - crank.WEB_THICKNESS
        kit.lay(
            webs.setdefault(part.name, part),
            BODY,
            out + crank.WEB_THICKNESS - part.height,
            turn=_facing((inner or along[0]).phase_deg),
            on=tuple(station.axis if station else ON_AXIS[0] for station in (inner, outer)),
            step=inner.step + 1 if inner else 2,
        )
    shaft = motor.shaft(_shaft_outline(design), design.motor.shaft_length_mm)
    face = stations.half_deck + plate.THICKNESS - plate.MOTOR_FACE
    kit.lay(shaft, BODY, face, turn=_facing(along[0].phase_deg), on=ON_AXIS, step=0)
    for station in along:
        _lay_screw(kit, station)
        _lay_shims(kit, spacing, station)
    slack = end_float(design.fits_at(AXIS)) / 2
    for part, out in spacing.fill_crank_pin(
        stations.outer_plate - spacing.gap, stations.outer_plate, slack
    ):
        kit.lay(part, BODY, out, on=ON_AXIS, step=stations.last_step)


def _facing(degrees: float) -> complex:
    return complex(
        round(math.cos(math.radians(degrees)), 15), round(math.sin(math.radians(degrees)), 15)
    )


def _place(station: Station, less_deg: float = 0) -> complex:
    return station.radius * _facing(station.phase_deg - less_deg)


def _shaft_outline(design: Design) -> Polygon:
    return motor.shaft_outline(design.motor.shaft_diameter_mm, design.motor.shaft_flats_mm)


def _screw_fit(station: Station) -> tuple[int, float]:
    """A stock length, and how deep to sink its head so that the tip ends flush with the far web."""
    span = 2 * crank.WEB_THICKNESS + station.width
    length = stock_length(span - crank.DEEPEST_HEAD, "The crank pin")
    return length, round(span - length, 6)


def _web(design: Design, inner: Station | None, outer: Station | None) -> Part:
    """The web between two stations. The motor lies inside the first, and the outer plate beyond the last."""
    own_deg = inner.phase_deg if inner else outer.phase_deg if outer else 0
    if inner:
        toward_motor = crank.pin(
            _place(inner, own_deg), 1, round(inner.width, 6), _screw_fit(inner)[1]
        )
    else:
        toward_motor = crank.bore(grown(_shaft_outline(design), 0.025))
    if outer:
        toward_plate = crank.socket(_place(outer, own_deg), _facing(outer.phase_deg - own_deg))
    else:
        toward_plate = crank.bore(disc(crank.PIN_DIAMETER + design.hole_clearances[FRAME, AXIS]))
    if not inner or not outer:
        name = "web-end" if inner else "coupling"
    elif outer.bay is None:
        name = "web-mid"
    else:
        name = f"{'journal' if inner.bay is None else 'web'}-{round(outer.phase_deg - own_deg, 3) % 360:g}"
    return crank.web(name, toward_motor, toward_plate)


def _lay_screw(kit: Pieces, station: Station) -> None:
    length, depth = _screw_fit(station)

    def lay(part: Part, out: float, step: int) -> Piece:
        at, turn = _place(station), _facing(station.phase_deg)
        return kit.lay(part, BODY, out, at=at, turn=turn, on=(station.axis,), step=step)

    screw = lay(
        hardware.countersunk_screw(length),
        station.end + crank.WEB_THICKNESS - depth - length,
        station.step + 1,
    )
    floor = station.start - crank.WEB_THICKNESS + crank.NUT_POCKET_DEPTH
    nut = lay(hardware.nut(), floor - hardware.NUT_HEIGHT, station.step - 1)
    kit.fasteners.append(Fastener(station.axis, screw, nut, nut_is_captive=True))


def _lay_shims(kit: Pieces, spacing: Spacing, station: Station) -> None:
    design = spacing.design
    if station.bay is None:
        taken = [(station.start + spacing.gap, station.end - spacing.gap)]
    else:
        taken = kit.taken(station.axis, "link")
    stack_float = end_float(design.fits_at(AXIS if station.bay is None else CRANK_PIN))
    for start, end, slack in gaps_between(station.start, taken, station.end, stack_float):
        for part, out in spacing.fill_crank_pin(start, end, slack):
            kit.lay(part, BODY, out, at=_place(station), on=(station.axis,), step=station.step)
