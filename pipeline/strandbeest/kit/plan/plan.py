"""The planner: every choice about the kit that follows from how the linkage moves."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations_with_replacement, product
from typing import TypeVar

import numpy as np
import shapely
from strandbeest_parts import crank, deck, motor, plate
from strandbeest_parts.link import Bar

from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.errors import AssemblyError
from strandbeest.kit.axes import PivotRod
from strandbeest.kit.plan.capsules import Capsules
from strandbeest.kit.plan.clearance import (
    SAFE_GAP_MM,
    WANTED_GAP_MM,
    Gap,
    Track,
    leg_tracks,
    sample_angles,
)
from strandbeest.kit.plan.layers import MOST_LAYERS, WEBS, Layering, find_layering, screw
from strandbeest.kit.plan.shapes import choose_bars, disc_rows, link_rows, pivots
from strandbeest.kit.plan.stack import Spacing
from strandbeest.linkage.definition import CRANK, CRANK_PIN
from strandbeest.linkage.jam import require_room_for_play

Key = TypeVar("Key")

_ROOM_MM = 1.5
_DECK_MM = (80.0, 170.0)
"""Room for a battery and a controller; and, since it prints standing, what a small printer can reach."""
_DECK_PER_LEG_HEIGHT = 0.85
"""On a narrower track the walker slips more, rocks and veers."""


@dataclass(frozen=True)
class Plan:
    """All that the layout needs to know of the linkage's lengths, in mm."""

    pins: dict[str, dict[str, complex]]
    """Each link's, in its own frame."""
    pivots: dict[PivotRod, complex]
    crank_radius: float
    bars: dict[str, tuple[Bar, ...]]
    layering: Layering
    deck_underside: float
    shortest_deck: float
    tie_height: float

    def rounded(self, grain: float) -> "Plan":
        """For estimates: similar designs then have parts in common, which are drawn and weighed only once."""

        def near(value: float) -> float:
            return grain * round(value / grain)

        def snapped(places: dict[Key, complex]) -> dict[Key, complex]:
            return {pin: complex(near(at.real), near(at.imag)) for pin, at in places.items()}

        return replace(
            self,
            pins={link: snapped(places) for link, places in self.pins.items()},
            pivots=snapped(self.pivots),
            crank_radius=max(near(self.crank_radius), min(self.crank_radius, crank.NEAREST_PINS)),
            bars={
                link: tuple(replace(bar, sagitta=near(bar.sagitta)) for bar in bars)
                for link, bars in self.bars.items()
            },
        )


def plan_kit(design: Design) -> Plan:
    linkage = design.linkage
    require_room_for_play(design.turn, design.hole_clearances)
    angles = sample_angles(design)
    tracks = leg_tracks(design, angles, 0, False)
    pins = {link: design.turn.shape(link) for link in linkage.links}
    bars = {link: choose_bars(design, link, pins[link], tracks, angles) for link in linkage.links}
    leg = _leg_capsules(design, pins, bars, tracks)
    gaps = _gaps(design, leg)
    layering = find_layering(Spacing(design), {pair: gap.mm for pair, gap in gaps.items()})
    if layering is None:
        raise AssemblyError(
            f"No arrangement in up to {MOST_LAYERS} layers keeps the links, screws and crank apart: "
            f"{'; '.join(_clashes(design, gaps, angles)[:4])}. Raise scale ({design.file.scale:g}), lower links.width "
            f"({design.file.links.width:g}), or change the lengths."
        )
    underside, leg_height = _deck_underside(design), -design.turn.pins[linkage.feet[0]].imag.min()
    shortest = float(np.clip(_DECK_PER_LEG_HEIGHT * leg_height, *_DECK_MM))
    radius = design.lengths[linkage.crank]
    return Plan(
        pins,
        pivots(design),
        radius,
        bars,
        layering,
        underside,
        shortest,
        _tie_height(leg, underside + 12),
    )


def _clashes(design: Design, gaps: dict[tuple[str, str, bool], Gap], angles: Floats) -> list[str]:
    """What meets in 2D without sharing a pin. Screws come first, since they pass through several layers."""
    linkage, found = design.linkage, []
    pins = linkage.links | {screw(pin): (pin,) for pin in linkage.screw_pins} | {WEBS: (CRANK_PIN,)}
    for (first, second, mirrored), gap in gaps.items():
        is_joined = not mirrored and set(pins[first]) & set(pins[second])
        if (
            gap.mm < SAFE_GAP_MM
            and not is_joined
            and not (second == WEBS and first in (WEBS, *linkage.links))
        ):
            one, other = (
                f"link {name}" if name in linkage.links else name for name in (first, second)
            )
            whose = " of the opposite leg" if mirrored else ""
            where = f"{whose} at a crank angle of {np.degrees(angles[gap.angle_index]):.0f}°"
            found.append((second in linkage.links, mirrored, f"{one} meets {other}{where}"))
    return [text for *_, text in sorted(found)]


def _leg_capsules(
    design: Design,
    pins: dict[str, dict[str, complex]],
    bars: dict[str, tuple[Bar, ...]],
    tracks: dict[str, Track],
) -> dict[str, list[Capsules]]:
    """A screw may come to ride on any of its links, and each strays differently, so it is listed on them all."""
    linkage = design.linkage
    leg = {
        link: [Capsules(link_rows(design, link, pins[link], bars[link]), tracks[link])]
        for link in bars
    }
    for pin in linkage.screw_pins:
        rows = {
            link: disc_rows(pins[link][pin], design.hardware.washer.diameter)
            for link in linkage.bodies_with(pin)
        }
        leg[screw(pin)] = [Capsules(each, tracks[link]) for link, each in rows.items()]
    leg[WEBS] = [
        Capsules(disc_rows(0, 2 * design.lengths[linkage.crank] + crank.WEB_WIDTH), tracks[CRANK])
    ]
    return leg


def _gaps(design: Design, leg: dict[str, list[Capsules]]) -> dict[tuple[str, str, bool], Gap]:
    """Between every two things of a leg, and from each to the things of its mirror image."""
    image = cache(Track.mirrored)

    def gap(first: str, second: str, mirrored: bool) -> Gap:
        found = []
        for one, other in product(leg[first], leg[second]):
            found.append(
                one.gap_to(
                    Capsules(other.rows.conj(), image(other.track)) if mirrored else other,
                    SAFE_GAP_MM,
                )
            )
            if (
                not SAFE_GAP_MM <= found[-1].mm < WANTED_GAP_MM
            ):  # only a near thing needs the other ways tried
                break
        return min(found)

    pairs = product(combinations_with_replacement(leg, 2), design.linkage.hands)
    return {(*pair, mirrored): gap(*pair, mirrored) for pair, mirrored in pairs}


def motor_case(design: Design) -> shapely.Polygon:
    return motor.case_outline(design.motor.width_mm, design.motor.above_mm, design.motor.below_mm)


def _deck_underside(design: Design) -> float:
    """As low as it can hang: over the motors, and over any pivot rod that runs beneath it."""
    rods = [
        at.imag + design.hardware.thread.diameter
        for at in pivots(design).values()
        if abs(at.real) < deck.HALF_WIDTH + 7
    ]
    return float(np.ceil(max([plate.sleeve_outline(motor_case(design)).bounds[3], *rods]) + 1))


def _tie_height(leg: dict[str, list[Capsules]], lowest: float) -> float:
    """The tie rods run through every layer, so they go above all that passes beneath them."""
    for each, *_ in leg.values():
        starts, ends, radii = each.rows.T
        along = np.linspace(0, 1, int(abs(ends - starts).max() / 3) + 2)[:, None, None]
        room = deck.EYE / 2 + _ROOM_MM + radii.real[:, None] + each.track.stray[::2]
        points = each.track.origin[::2] + each.track.direction[::2] * (
            starts[:, None] + along * (ends - starts)[:, None]
        )
        rise = room**2 - (abs(points.real) - deck.HALF_WIDTH) ** 2
        lowest = (points.imag[rise > 0] + np.sqrt(rise[rise > 0])).max(initial=lowest)
    return float(np.ceil(lowest))
