"""The planner: every choice about the kit that follows from how the linkage moves."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import shapely
from strandbeest_parts import crank, deck, motor, plate
from strandbeest_parts.link import Bar

from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.errors import AssemblyError
from strandbeest.kit.axes import PivotRod
from strandbeest.kit.plan.clearance import Gap, leg_tracks, sample_angles
from strandbeest.kit.plan.layers import MOST_LAYERS, Layering, find_layering
from strandbeest.kit.plan.meetings import LegCapsules, describe_clashes, gaps_in_leg, leg_capsules
from strandbeest.kit.plan.shapes import choose_bars, pivots
from strandbeest.kit.plan.stack import Spacing
from strandbeest.kit.plan.things import Pair
from strandbeest.linkage.jam import require_room_for_play

Key = TypeVar("Key")

_MOST_CLASHES_NAMED = 4
_DECK_LEAST_MM = 80.0
"""Room for a battery and a controller."""
_DECK_MOST_MM = 170.0
"""It prints standing, and a small printer can reach this high."""
_DECK_PER_LEG_HEIGHT = 0.85
"""On a narrower track the walker slips more, rocks and veers."""
_BESIDE_DECK_MM = 7
"""A pivot rod this close to the deck's side counts as running beneath it."""
_UNDER_DECK_MM = 1
"""The least room between the deck and what it passes over."""
_TIE_OVER_DECK_MM = 12
"""The tie rods lie at least this far above the deck's underside."""
_TIE_ROOM_MM = 1.5
"""Between a tie rod's pillars and whatever passes them."""
_BAR_STEP_MM = 3
"""The most between the points of a bar that are tried against the tie rods."""


@dataclass(frozen=True)
class Plan:
    """All that the layout needs to know of the linkage's lengths, in mm."""

    pins: dict[str, dict[str, complex]]
    """Each link's, in its own frame."""
    pivots: dict[PivotRod, complex]
    crank_radius: float
    bars: dict[str, tuple[Bar, ...]]
    """By link."""
    layering: Layering
    deck_underside: float
    """Above the crank axis."""
    shortest_deck: float
    tie_height: float
    """Of the tie rods, above the crank axis."""

    def rounded(self, grain: float) -> "Plan":
        """For estimates: similar designs then share parts, which are drawn and weighed once."""

        def near(value: float) -> float:
            return grain * round(value / grain)

        def snapped(places: dict[Key, complex]) -> dict[Key, complex]:
            return {pin: complex(near(at.real), near(at.imag)) for pin, at in places.items()}

        bars = {}
        for link, own in self.bars.items():
            bars[link] = tuple(replace(bar, sagitta=near(bar.sagitta)) for bar in own)
        # Rounding must not make a crank too short to build.
        least_radius = min(self.crank_radius, crank.NEAREST_PINS)
        return replace(
            self,
            pins={link: snapped(places) for link, places in self.pins.items()},
            pivots=snapped(self.pivots),
            crank_radius=max(near(self.crank_radius), least_radius),
            bars=bars,
        )


def plan_kit(design: Design) -> Plan:
    linkage = design.linkage
    require_room_for_play(design.turn, design.hole_clearances)
    angles = sample_angles(design)
    tracks = leg_tracks(design, angles, phase_deg=0, mirrored=False)
    pins = {link: design.turn.shape(link) for link in linkage.links}
    bars = {}
    for link, places in pins.items():
        bars[link] = choose_bars(design, link, places, tracks, angles)
    leg = leg_capsules(design, pins, bars, tracks)
    layering = _layering(design, gaps_in_leg(linkage, leg), angles)
    underside = _deck_underside(design)
    return Plan(
        pins=pins,
        pivots=pivots(design),
        crank_radius=design.lengths[linkage.crank],
        bars=bars,
        layering=layering,
        deck_underside=underside,
        shortest_deck=_shortest_deck(design),
        tie_height=_tie_height(leg, lowest=underside + _TIE_OVER_DECK_MM),
    )


def _layering(design: Design, gaps: dict[Pair, Gap], angles: Floats) -> Layering:
    gaps_mm = {pair: gap.mm for pair, gap in gaps.items()}
    layering = find_layering(Spacing(design), gaps_mm)
    if layering is None:
        clashes = describe_clashes(design.linkage, gaps, angles)
        named = "; ".join(clashes[:_MOST_CLASHES_NAMED])
        raise AssemblyError(
            f"No arrangement in up to {MOST_LAYERS} layers keeps the links, screws and crank "
            f"apart: {named}. Raise scale ({design.file.scale:g}), "
            f"lower links.width ({design.link_width_mm:g}), or change the lengths."
        )
    return layering


def motor_case(design: Design) -> shapely.Polygon:
    size = design.motor
    return motor.case_outline(width=size.width_mm, above=size.above_mm, below=size.below_mm)


def _shortest_deck(design: Design) -> float:
    foot_path = design.turn.pins[design.linkage.feet[0]]
    leg_height = -foot_path.imag.min()
    wanted = _DECK_PER_LEG_HEIGHT * leg_height
    return float(np.clip(wanted, _DECK_LEAST_MM, _DECK_MOST_MM))


def _deck_underside(design: Design) -> float:
    """As low as it can hang: over the motors, and over any pivot rod that runs beneath it."""
    sleeve = plate.sleeve_outline(motor_case(design))
    _, _, _, highest = sleeve.bounds
    for at in pivots(design).values():
        if abs(at.real) < deck.HALF_WIDTH + _BESIDE_DECK_MM:
            highest = max(highest, at.imag + design.hardware.thread.diameter)
    return float(np.ceil(highest + _UNDER_DECK_MM))


def _tie_height(leg: LegCapsules, lowest: float) -> float:
    """The tie rods run through every layer, so they go above all that passes beneath them."""
    every_other_angle = slice(None, None, 2)
    for capsules, *_ in leg.values():
        starts, ends, radii = capsules.rows.T
        spans = ends - starts
        point_count = int(abs(spans).max() / _BAR_STEP_MM) + 2
        shares = np.linspace(0, 1, point_count)[:, None, None]
        on_body = starts[:, None] + shares * spans[:, None]

        origin = capsules.track.origin[every_other_angle]
        direction = capsules.track.direction[every_other_angle]
        stray = capsules.track.stray[every_other_angle]
        points = origin + direction * on_body  # (point, capsule, angle)

        room = deck.EYE / 2 + _TIE_ROOM_MM + radii.real[:, None] + stray
        sideways = abs(points.real) - deck.HALF_WIDTH
        rise_squared = room**2 - sideways**2
        is_beneath = rise_squared > 0
        heights = points.imag[is_beneath] + np.sqrt(rise_squared[is_beneath])
        lowest = heights.max(initial=lowest)
    return float(np.ceil(lowest))
