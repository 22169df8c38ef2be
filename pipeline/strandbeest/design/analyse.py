"""Questions about a design that its linkage alone can answer."""

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.errors import ArgumentError, suggest
from strandbeest.linkage.mobility import Mobility, count_mobility
from strandbeest.linkage.path import PathFigures, measure_path


@checked_types
def foot_path(design: Design, band_mm: float = 1.0, foot: str | None = None) -> PathFigures:
    """`foot` is a foot or a toe, by default the first. It is in stance within `band_mm` of its lowest point."""
    soles = design.linkage.soles
    if foot is None:
        foot = soles[0]
    if foot not in soles:
        raise ArgumentError.of(
            "foot", foot, f"the linkage has no such foot or toe. {suggest(foot, soles)}"
        )
    return measure_path(design.turn, design.hole_clearances, band_mm, foot)


@checked_types
def mobility(
    design: Design,
    legs: int | None = None,
    cranks: int | None = None,
    free_base: bool = True,
    cylindrical: int | None = None,
) -> Mobility:
    """`cylindrical` puts play on that many joints a leg, loop joints first, instead of the design's own."""
    linkage, legs = design.linkage, design.legs if legs is None else legs
    with_play = [name for name, fit in design.fits.items() if fit.axial_play_mm]
    if cylindrical is not None:
        in_leg = (*linkage.loop_joints, *linkage.tree_joints)
        if not 0 <= cylindrical <= len(in_leg):
            raise ArgumentError.of(
                "cylindrical",
                cylindrical,
                f"a leg has {len(in_leg)} joints, so give 0 to {len(in_leg)}.",
            )
        with_play = list(in_leg[:cylindrical])
    cranks = (2 if legs >= 8 else 1) if cranks is None else cranks
    return count_mobility(linkage, design.lengths, with_play, legs, cranks, free_base)
