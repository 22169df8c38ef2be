"""Every printed part fits the bed."""

from typing import NamedTuple

import numpy as np
from strandbeest_parts.family import Kind
from strandbeest_parts.outline import vertices
from strandbeest_parts.part import Part

from strandbeest.errors import AssemblyError
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Kit

_TURNS_DEG = np.arange(180)
"""A further half turn takes the same room."""


class BedFit(NamedTuple):
    turn_deg: int
    spare_mm: float
    """Negative if the part does not fit."""


def bed_fit(part: Part, bed: tuple[float, float]) -> BedFit:
    """How to turn a part for printing. It is turned only if it must be."""
    bed_width, bed_depth = bed
    corners = vertices(part.footprint.convex_hull)
    turns = np.exp(1j * np.radians(_TURNS_DEG))
    turned = corners[:, None] * turns
    spare_width = bed_width - np.ptp(turned.real, axis=0)
    spare_depth = bed_depth - np.ptp(turned.imag, axis=0)
    spare = np.minimum(spare_width, spare_depth)
    best = 0 if spare[0] >= 0 else spare.argmax()
    return BedFit(turn_deg=int(_TURNS_DEG[best]), spare_mm=float(spare[best]))


def check_bed(kit: Kit) -> Margin:
    bed = kit.design.file.print.bed
    printed = [part for part in kit.quantities if part.kind is Kind.PRINTED]
    spares = {part: bed_fit(part, bed).spare_mm for part in printed}
    part = min(spares, key=spares.__getitem__)
    spare_mm = spares[part]
    if spare_mm < 0:
        left, bottom, right, top = part.footprint.bounds
        missing_mm = -spare_mm + 0.5  # so that the message rounds it up
        raise AssemblyError(
            f"{part.name} is {right - left:.0f} × {top - bottom:.0f} mm and does not fit "
            f"print.bed = [{bed[0]:g}, {bed[1]:g}], however it is turned. "
            f"Lower scale ({kit.design.file.scale:g}), "
            f"or use a bed {missing_mm:.0f} mm larger each way."
        )
    return Margin(check="room to spare on the bed", margin=spare_mm, unit="mm", where=part.name)
