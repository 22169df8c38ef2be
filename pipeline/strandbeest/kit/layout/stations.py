"""Where things lie along the crank axis, as distances out from the machine's middle."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from strandbeest_parts import crank, plate

from strandbeest.design.design import Design
from strandbeest.errors import AssemblyError
from strandbeest.kit.axes import CRANK_AXIS, CrankAxis, CrankPin
from strandbeest.kit.order import Stage, Work
from strandbeest.kit.plan.plan import Plan
from strandbeest.kit.plan.stack import Spacing
from strandbeest.linkage.definition import AXIS, FRAME
from strandbeest.units import MM_PER_M

_MOST_PINS_UNSUPPORTED = 2
_ROUNDING = 1e-9


class _Slot(NamedTuple):
    """A station before it has its place."""

    axis: CrankAxis | CrankPin
    phase_deg: float


@dataclass(frozen=True)
class Station:
    """The room between two webs: a bay of legs on a crank pin, or a bearing on the axis."""

    number: int
    """From 1, outward from the motor."""
    axis: CrankAxis | CrankPin
    start: float
    width: float
    phase_deg: float
    radius: float

    @property
    def end(self) -> float:
        return self.start + self.width

    @property
    def is_bearing(self) -> bool:
        return self.axis == CRANK_AXIS

    @property
    def stage(self) -> Stage:
        """When its legs or its plate go on."""
        work = Work.BEARING if self.is_bearing else Work.HANG
        return Stage(self.number, work)

    @property
    def web_stage(self) -> Stage:
        """When the web beyond it goes on, whose pin passes through it."""
        return Stage(self.number, Work.WEB)

    def plate_span(self, spacing: Spacing) -> tuple[float, float]:
        """How far out a bearing's plate starts and ends."""
        return self.start + spacing.gap, self.end - spacing.gap


@dataclass(frozen=True)
class Stations:
    half_deck: float
    along_crank: tuple[Station, ...]
    outer_plate: float
    rod_length: int

    @property
    def bays(self) -> list[Station]:
        return [station for station in self.along_crank if not station.is_bearing]

    @property
    def bearings(self) -> list[Station]:
        return [station for station in self.along_crank if station.is_bearing]

    @property
    def closing(self) -> Stage:
        return Stage(len(self.along_crank), Work.CLOSE)

    def stage_that_covers(self, out: float) -> Stage:
        """A spacer on a rod goes on with whatever will lie just beyond it."""
        for station in self.along_crank:
            if station.end > out:
                return station.stage
        return self.closing


def bearing_bore(design: Design) -> float:
    """The diameter of a hole in which the crank turns about its axis."""
    return crank.PIN_DIAMETER + design.hole_clearances[FRAME, AXIS]


def find_stations(design: Design, spacing: Spacing, plan: Plan) -> Stations:
    """The deck takes up the slack, so that the rods come to a round length."""
    order = _order(design, plan.crank_radius)
    bearing_width = plate.THICKNESS + 2 * spacing.gap
    bay_width = spacing.bottom(plan.layering.count)
    widths = [bearing_width if slot.axis == CRANK_AXIS else bay_width for slot in order]
    sizes = design.hardware
    rod_end = sizes.washer.thickness + sizes.nut.height + sizes.tip
    webs = crank.WEB_THICKNESS * (len(order) + 1)
    side = 2 * (plate.THICKNESS + spacing.gap) + sum(widths) + webs + rod_end
    rod_length = _rod_length(design, plan, side)
    half_deck = rod_length / 2 - side

    stations = []
    out = half_deck + plate.THICKNESS + spacing.gap + crank.WEB_THICKNESS
    for index, slot in enumerate(order):
        station = Station(
            number=index + 1,
            axis=slot.axis,
            start=out,
            width=widths[index],
            phase_deg=slot.phase_deg,
            radius=0 if slot.axis == CRANK_AXIS else plan.crank_radius,
        )
        stations.append(station)
        out += station.width + crank.WEB_THICKNESS
    return Stations(
        half_deck=half_deck,
        along_crank=tuple(stations),
        outer_plate=out + spacing.gap,
        rod_length=rod_length,
    )


def _rod_length(design: Design, plan: Plan, side: float) -> int:
    motor = design.motor
    stock = design.hardware.rod
    motors = 2 * (plate.MOTOR_FACE + motor.length_mm + motor.rear_room_mm - plate.THICKNESS)
    needed = 2 * side + max(motors, plan.shortest_deck)
    length = stock.length_step * math.ceil(needed / stock.length_step - _ROUNDING)
    if length > stock.longest:
        raise AssemblyError(
            f"The walker would be {length} mm wide, "
            f"and rods come in {stock.longest / MM_PER_M:g} m. "
            "Lower links.thickness or legs."
        )
    return length


def _order(design: Design, radius: float) -> list[_Slot]:
    """A bearing follows every second bay, and parts pins that are too close to share a web."""
    if radius < crank.NEAREST_PINS:
        raise AssemblyError(
            f"lengths.{design.linkage.crank} at scale = {design.file.scale:g} is {radius:g} mm, "
            "too short for the crank's pin to clear its axis. "
            f"It needs at least {crank.NEAREST_PINS} mm."
        )
    order: list[_Slot] = []
    unsupported = 0
    phases = design.pin_phases_deg
    for index, phase in enumerate(phases):
        before = phases[index - 1]
        apart_rad = math.radians(phase - before)
        chord = 2 * radius * abs(math.sin(apart_rad / 2))
        is_crowded = index > 0 and chord < crank.NEAREST_PINS
        if unsupported == _MOST_PINS_UNSUPPORTED or is_crowded:
            order.append(_Slot(CRANK_AXIS, phase_deg=before))
            unsupported = 0
        order.append(_Slot(CrankPin(index + 1), phase_deg=phase))
        unsupported += 1
    return order
