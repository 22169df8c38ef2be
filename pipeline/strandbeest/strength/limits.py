"""What makes a load unsafe, whether beams or finite elements give the figures."""

import numpy as np
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats

WANTED_MARGIN = 2.0
"""On strength and on buckling, for a safe payload.

Nearer to buckling, a linear model also understates the bending.
"""
MOST_BEND = 0.05
"""Of a link's length."""


def bend_share(part: Part, deflection_mm: float) -> float:
    """Of the link's length."""
    left, bottom, right, top = part.profile.bounds
    return deflection_mm / max(right - left, top - bottom, part.height)


def link_faults(
    name: str, *, strength_mpa: float, safety_factor: float, bend: float, buckling_factor: float
) -> list[str]:
    """Why a linear model of the link does not hold. `bend` is a share of its length."""
    faults = []
    if safety_factor < 1:
        faults.append(f"Link {name} passes its strength of {strength_mpa:g} MPa.")
    if bend > MOST_BEND:
        faults.append(f"Link {name} bends by over {MOST_BEND:.0%} of its length.")
    if buckling_factor < WANTED_MARGIN:
        faults.append(f"Link {name} is near buckling, or past it.")
    return faults


def leg_faults(buckling_factor: float) -> list[str]:
    if buckling_factor < WANTED_MARGIN:
        return [f"The whole leg folds sideways at {buckling_factor:.2f} times this load."]
    return []


def margin_faults(name: str, safety_factor: float) -> list[str]:
    """For a link that holds, but with too little to spare."""
    if 1 <= safety_factor < WANTED_MARGIN:
        wanted = f"under the {WANTED_MARGIN:g} that is wanted"
        return [f"Link {name} has a safety factor of {safety_factor:.2f}, {wanted}."]
    return []


def hardest_cases(wrenches: Floats, count: int) -> np.ndarray:
    """Of (case, place, 6) wrenches: so many with the most of each force and moment on a pin."""
    forces_and_moments = wrenches.reshape(len(wrenches), -1, 3)
    sizes = np.einsum("cvk,cvk->vc", forces_and_moments, forces_and_moments)
    count = min(count, len(wrenches))
    return np.unique(np.argpartition(sizes, -count)[:, -count:])


def buckling_cases(wrenches: Floats, *, hardest: int, spread: int) -> np.ndarray:
    """The `hardest` for each force and moment, and about `spread` more at even steps."""
    evenly = np.arange(0, len(wrenches), max(len(wrenches) // spread, 1))
    return np.union1d(hardest_cases(wrenches, count=hardest), evenly)
