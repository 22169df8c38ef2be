"""Questions about a design that its linkage alone can answer."""

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.errors import ArgumentError, suggest
from strandbeest.linkage.definition import Linkage
from strandbeest.linkage.mobility import Mobility, count_mobility
from strandbeest.linkage.path import PathFigures, measure_path

_LEGS_FOR_TWO_CRANKS = 8
"""The smallest walker has this many, with a crank on each side."""


@checked_types
def foot_path(design: Design, band_mm: float = 1.0, foot: str | None = None) -> PathFigures:
    """Measure the path of one foot over a turn of the crank.

    Args:
        design: The walker.
        band_mm: The foot is in stance while it is within this of its lowest point.
        foot: The pin of a foot or a toe. By default it is the linkage's first foot.

    Returns:
        The path's size and stance, and how near the leg comes to jamming.

    Raises:
        InputError: There is no such foot or toe, or `band_mm` is not above 0 and up to 2000.
    """
    soles = design.linkage.soles
    if foot is None:
        foot = soles[0]
    if foot not in soles:
        reason = f"the linkage has no such foot or toe. {suggest(foot, soles)}"
        raise ArgumentError.of("foot", foot, reason)
    return measure_path(design.turn, design.hole_clearances, band_mm=band_mm, sole=foot)


@checked_types
def mobility(
    design: Design,
    legs: int | None = None,
    cranks: int | None = None,
    free_base: bool = True,
    cylindrical: int | None = None,
) -> Mobility:
    """Count bodies, loops, constraints and degrees of freedom, and find loops that would bind.

    Args:
        design: The walker.
        legs: Any number from 1 to 64, instead of the design's. It must be a multiple of the number
            of feet in the linkage.
        cranks: By default 1 for fewer than 8 legs, and else 2. Each needs a leg.
        free_base: Whether the frame may move, or is fixed to the world.
        cylindrical: Put axial play on this many joints a leg, loop joints first, instead of on the
            design's own.

    Returns:
        The counts, and the loops that have no axial play.

    Raises:
        InputError: `legs`, `cranks` or `cylindrical` is out of range.
    """
    if legs is None:
        legs = design.legs
    if cranks is None:
        cranks = 2 if legs >= _LEGS_FOR_TWO_CRANKS else 1
    if cylindrical is None:
        with_play = [name for name, fit in design.fits.items() if fit.axial_play_mm]
    else:
        with_play = _first_joints(design.linkage, cylindrical)
    return count_mobility(
        design.linkage,
        design.lengths,
        with_play=with_play,
        legs=legs,
        cranks=cranks,
        free_base=free_base,
    )


def _first_joints(linkage: Linkage, cylindrical: int) -> list[str]:
    in_leg = [*linkage.loop_joints, *linkage.tree_joints]
    if not 0 <= cylindrical <= len(in_leg):
        reason = f"a leg has {len(in_leg)} joints, so give 0 to {len(in_leg)}."
        raise ArgumentError.of("cylindrical", cylindrical, reason)
    return in_leg[:cylindrical]
