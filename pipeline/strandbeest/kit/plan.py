"""The planner: every choice about the kit that follows from how the linkage moves."""

from dataclasses import dataclass

import numpy as np
import shapely
from strandbeest_parts import crank, deck, hardware, motor, plate
from strandbeest_parts.link import Bar
from strandbeest_parts.outline import disc, moved, vertices

from strandbeest.design.design import Design
from strandbeest.errors import AssemblyError
from strandbeest.kit.clearance import SAFE_GAP_MM, Gap, Outline, Track, leg_tracks, sample_angles, smallest_gap
from strandbeest.kit.layers import MOST_LAYERS, WEBS, Layering, find_layering, screw
from strandbeest.kit.shapes import choose_bars, link_parts, pivots
from strandbeest.kit.stack import Spacing
from strandbeest.linkage.definition import CRANK
from strandbeest.linkage.jam import require_room_for_play

_ROOM_MM = 1.5


@dataclass(frozen=True)
class Plan:
    bars: dict[str, tuple[Bar, ...]]
    layering: Layering
    deck_underside_mm: float
    tie_height_mm: float


def plan_kit(design: Design) -> Plan:
    require_room_for_play(design.turn, design.hole_clearances)
    angles = sample_angles(design)
    tracks = {mirrored: leg_tracks(design, angles, 0, mirrored) for mirrored in design.linkage.hands}
    bars = {link: choose_bars(design, link, tracks[False], angles) for link in design.linkage.links}
    outlines = {mirrored: _outlines(design, bars, tracks[mirrored], mirrored) for mirrored in tracks}
    met: dict[tuple[str, str], Gap] = {}

    def gap_between(first: str, second: str, mirrored: bool) -> float:
        gap = smallest_gap(outlines[False][first], outlines[mirrored][second], stop_below=SAFE_GAP_MM)
        if gap.mm < SAFE_GAP_MM and not mirrored and first not in bars and second in bars:
            met[first, second] = gap
        return gap.mm

    layering = find_layering(Spacing(design), gap_between)
    if layering is None:
        clashes = [f"{a} meets link {b} at {np.degrees(angles[gap.angle_index]):.0f}°" for (a, b), gap in met.items()]
        raise AssemblyError(
            f"No arrangement in up to {MOST_LAYERS} layers keeps the links clear of the screws: "
            f"{'; '.join(clashes[:4])}. Raise scale ({design.file.scale:g}), lower links.width "
            f"({design.file.links.width:g}), or change the lengths."
        )
    underside = _deck_underside(design)
    return Plan(bars, layering, underside, _tie_height(outlines[False], underside + 12))


def _outlines(
    design: Design, bars: dict[str, tuple[Bar, ...]], tracks: dict[str, Track], mirrored: bool
) -> dict[str, Outline]:
    shapes = {name: (part.footprint, name) for name, part in link_parts(design, bars).items()}
    for pin in design.linkage.screw_pins:
        link = design.linkage.bodies_with(pin)[0]
        shapes[screw(pin)] = disc(hardware.WASHER_DIAMETER, design.turn.shape(link)[pin]), link
    shapes[WEBS] = disc(2 * design.lengths[design.linkage.crank] + crank.WEB_WIDTH), CRANK
    return {name: Outline(moved(shape, mirrored=mirrored), tracks[body]) for name, (shape, body) in shapes.items()}


def motor_case(design: Design) -> shapely.Polygon:
    return motor.case_outline(design.motor.width_mm, design.motor.above_mm, design.motor.below_mm)


def _deck_underside(design: Design) -> float:
    """As low as it can hang: over the motors, and over any pivot rod that runs beneath it."""
    rods = [at.imag + hardware.SCREW_DIAMETER for at in pivots(design).values() if abs(at.real) < deck.HALF_WIDTH + 7]
    return float(np.ceil(max([plate.sleeve_outline(motor_case(design)).bounds[3], *rods]) + 1))


def _tie_height(outlines: dict[str, Outline], lowest: float) -> float:
    """The tie rods run through every layer, so they go above all that passes beneath them."""
    reach = deck.EYE / 2 + _ROOM_MM
    for outline in outlines.values():
        points = outline.track.place(vertices(shapely.segmentize(outline.core[0], 1.0))[:, None])
        room = reach + outline.core[1] + outline.stray
        rise = room**2 - (abs(points.real) - deck.HALF_WIDTH) ** 2
        lowest = (points.imag + np.sqrt(np.maximum(rise, 0)))[rise > 0].max(initial=lowest)
    return float(np.ceil(lowest))
