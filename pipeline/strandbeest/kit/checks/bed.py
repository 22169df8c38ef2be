"""Every printed part fits the bed."""

import numpy as np
from strandbeest_parts.outline import vertices
from strandbeest_parts.part import Kind, Part

from strandbeest.errors import AssemblyError
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Kit


def bed_fit(part: Part, bed: tuple[float, float]) -> tuple[int, float]:
    """How many degrees to turn a part for printing, and the room to spare then. It is turned only if it must be."""
    turned = vertices(part.footprint.convex_hull)[:, None] * np.exp(1j * np.radians(np.arange(180)))
    spare = np.minimum(bed[0] - np.ptp(turned.real, axis=0), bed[1] - np.ptp(turned.imag, axis=0))
    best = 0 if spare[0] >= 0 else int(spare.argmax())
    return best, float(spare[best])


def check_bed(kit: Kit) -> Margin:
    bed, scale = kit.design.file.print.bed, kit.design.file.scale
    spare = {part: bed_fit(part, bed)[1] for part in kit.quantities if part.kind is Kind.PRINTED}
    part = min(spare, key=spare.__getitem__)
    if spare[part] < 0:
        left, bottom, right, top = part.footprint.bounds
        raise AssemblyError(
            f"{part.name} is {right - left:.0f} × {top - bottom:.0f} mm and does not fit print.bed = [{bed[0]:g}, "
            f"{bed[1]:g}], however it is turned. Lower scale ({scale:g}), or use a bed {-spare[part] + 0.5:.0f} mm "
            "larger each way."
        )
    return Margin("room to spare on the bed", spare[part], "mm", part.name)
