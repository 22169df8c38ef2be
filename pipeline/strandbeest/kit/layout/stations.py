"""Where things lie along the crank axis, as distances out from the machine's middle."""

import math
from dataclasses import dataclass

import numpy as np
from strandbeest_parts import crank, hardware, plate

from strandbeest.design.design import Design
from strandbeest.errors import AssemblyError
from strandbeest.kit.plan.plan import Plan
from strandbeest.kit.plan.stack import Spacing

_MOST_PINS_UNSUPPORTED = 2
ROD_END_MM = hardware.WASHER_THICKNESS + hardware.NUT_HEIGHT + hardware.TIP


@dataclass(frozen=True)
class Station:
    """The room between two webs: a bay of legs on a crank pin, or a bearing on the axis."""

    start: float
    width: float
    phase_deg: float
    radius: float
    bay: int | None
    step: int

    @property
    def end(self) -> float:
        return self.start + self.width

    @property
    def axis(self) -> str:
        return "crank axis" if self.bay is None else f"crank pin {self.bay + 1}"


@dataclass(frozen=True)
class Stations:
    half_deck: float
    along_crank: tuple[Station, ...]
    outer_plate: float
    rod_length: int

    @property
    def bays(self) -> list[Station]:
        return [station for station in self.along_crank if station.bay is not None]

    @property
    def last_step(self) -> int:
        return self.along_crank[-1].step + 2


def find_stations(design: Design, spacing: Spacing, plan: Plan) -> Stations:
    """The deck takes up the slack, so that the rods come to a round length."""
    order = _order(design, plan.crank_radius)
    widths = [
        plate.THICKNESS + 2 * spacing.gap if bay is None else spacing.bottom(plan.layering.count)
        for bay, _ in order
    ]
    side = (
        2 * (plate.THICKNESS + spacing.gap)
        + sum(widths)
        + crank.WEB_THICKNESS * (len(order) + 1)
        + ROD_END_MM
    )
    motors = 2 * (
        plate.MOTOR_FACE + design.motor.length_mm + design.motor.rear_room_mm - plate.THICKNESS
    )
    rod = hardware.ROD_STEP * math.ceil(
        (2 * side + max(motors, plan.shortest_deck)) / hardware.ROD_STEP - 1e-9
    )
    if rod > hardware.LONGEST_ROD:
        raise AssemblyError(
            f"The walker would be {rod} mm wide, and rods come in 1 m. Lower links.thickness or legs."
        )
    half_deck = rod / 2 - side
    stations, out = [], half_deck + plate.THICKNESS + spacing.gap + crank.WEB_THICKNESS
    for index, ((bay, phase), width) in enumerate(zip(order, widths, strict=True)):
        stations.append(
            Station(
                out, width, phase, 0 if bay is None else plan.crank_radius, bay, step=3 + 2 * index
            )
        )
        out += width + crank.WEB_THICKNESS
    return Stations(half_deck, tuple(stations), out + spacing.gap, rod)


def _order(design: Design, radius: float) -> list[tuple[int | None, float]]:
    """Bays, with a bearing after every second one, and between pins too close together to share a web."""
    phases = design.pin_phases_deg
    if radius < crank.NEAREST_PINS:
        raise AssemblyError(
            f"lengths.{design.linkage.crank} at scale = {design.file.scale:g} is {radius:g} mm, too short for the "
            f"crank's pin to clear its axis. It needs at least {crank.NEAREST_PINS} mm."
        )
    order: list[tuple[int | None, float]] = []
    unsupported = 0
    for bay, phase in enumerate(phases):
        chord = 2 * radius * abs(np.sin(np.radians(phase - phases[bay - 1]) / 2))
        if unsupported == _MOST_PINS_UNSUPPORTED or (bay and chord < crank.NEAREST_PINS):
            order.append((None, phases[bay - 1]))
            unsupported = 0
        order.append((bay, phase))
        unsupported += 1
    return order
