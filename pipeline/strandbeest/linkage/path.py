"""Figures of the foot's path, and how far it should carry a walker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats, Points
from strandbeest.errors import ArgumentError
from strandbeest.linkage.definition import Hole, Linkage
from strandbeest.linkage.jam import jam_margin_mm, transmission_deg, worst_play_mm
from strandbeest.linkage.solver import Motion, solve, whole_turn

VARYING_FIGURES = (
    "width_mm",
    "height_mm",
    "stance_fraction",
    "stride_mm",
    "min_transmission_deg",
    "jam_margin_mm",
    "leg_height_mm",
)
"""Those of the `PathFigures` that change with a leg's lengths."""
_WIDEST_BAND_MM = 2000
"""As long as a design's longest length may be."""
_TRAVEL_ANGLES = 720
"""How finely a turn is stepped through to add up its travel: every half degree."""


@dataclass(frozen=True)
class PathFigures:
    """The path of one foot over a turn of the crank, and how near its leg comes to jamming."""

    foot: str
    """The pin whose path this is."""
    width_mm: float
    """Of the whole path, fore and aft."""
    height_mm: float
    """Of the whole path, from its lowest point to its highest."""
    stance_fraction: float
    """The share of a turn that the foot spends within the band above its lowest point."""
    stride_mm: float
    """The width that it covers within that band."""
    min_transmission_deg: float
    """The smallest angle between two links that fold against each other."""
    jam_margin_mm: float
    """How far the ends of the tightest such pair come from where it would lie flat."""
    worst_play_mm: float
    """The sum of the radial clearances round the loop that has the smallest jam margin."""
    tightest_joint: str
    """The joint that has the smallest jam margin."""
    leg_height_mm: float
    """From the crank axis down to the pin's lowest point."""
    lengths: dict[str, float]
    """The linkage's lengths in mm, after scaling."""


def check_band(band_mm: float) -> None:
    if not 0 < band_mm <= _WIDEST_BAND_MM:
        reason = f"the stance band should be above 0 and up to {_WIDEST_BAND_MM} mm, such as 1."
        raise ArgumentError.of("band_mm", band_mm, reason)


def measure_path(
    motion: Motion, clearances: Mapping[Hole, float], band_mm: float, sole: str
) -> PathFigures:
    """Measure a foot or a toe over a turn. It is in stance within `band_mm` of its lowest point."""
    check_band(band_mm)
    linkage = motion.linkage
    margins = {}
    transmissions = []
    for dyad in linkage.dyads:
        margins[dyad] = float(jam_margin_mm(motion, dyad).min())
        transmissions.append(float(transmission_deg(motion, dyad).min()))
    tightest = min(margins, key=lambda dyad: margins[dyad])

    foot = motion.pins[sole]
    lowest = foot.imag.min()
    fraction, stride = _stance(foot, level=lowest + band_mm)
    return PathFigures(
        foot=sole,
        width_mm=float(np.ptp(foot.real)),
        height_mm=float(np.ptp(foot.imag)),
        stance_fraction=fraction,
        stride_mm=stride,
        min_transmission_deg=min(transmissions),
        jam_margin_mm=margins[tightest],
        worst_play_mm=worst_play_mm(linkage, tightest, clearances),
        tightest_joint=tightest.name,
        leg_height_mm=float(-lowest),
        lengths=dict(motion.lengths),
    )


def _stance(foot: Points, level: float) -> tuple[float, float]:
    """The share of the turn spent below `level`, and the width covered there."""
    onward = np.roll(foot, -1)
    is_down = foot.imag <= level
    is_down_next = onward.imag <= level

    # A step that crosses the level is split there, by interpolation.
    crosses = is_down != is_down_next
    starts = foot[crosses]
    steps = onward[crosses] - starts
    share_before = (level - starts.imag) / steps.imag
    share_down = np.where(is_down[crosses], share_before, 1 - share_before)
    crossings = starts + share_before * steps

    whole_steps_down = (is_down & is_down_next).sum()
    fraction = (whole_steps_down + share_down.sum()) / len(foot)
    covered = np.concatenate([foot.real[is_down], crossings.real])
    return float(fraction), float(np.ptp(covered))


def no_slip_travel_mm(
    linkage: Linkage,
    lengths: Mapping[str, float],
    phases_deg: Sequence[float],
    foot_radius_mm: float,
) -> float:
    """How far a side goes along +x in an anticlockwise turn, if its lowest foot never slips."""
    heights = []
    advances = []
    for phase in np.radians(phases_deg):
        angles = whole_turn(_TRAVEL_ANGLES) + phase
        for mirrored in linkage.hands:
            motion = solve(linkage, lengths, angles, mirrored=mirrored)
            for sole in linkage.soles:
                height, advance = _rolling_steps(motion, sole, foot_radius_mm)
                heights.append(height)
                advances.append(advance)
    lowest = np.argmin(heights, axis=0)
    on_ground = np.take_along_axis(np.array(advances), lowest[None], axis=0)
    return float(on_ground.sum())


def _rolling_steps(motion: Motion, sole: str, radius_mm: float) -> tuple[Floats, Floats]:
    """For each step: twice the sole's mean height, and how far it would carry the body."""
    centre = motion.pins[sole]
    onward = np.roll(centre, -1)
    _, direction = motion.pose(motion.linkage.link_of(sole))
    turned = np.angle(np.roll(direction, -1) / direction)
    rolled = radius_mm * turned
    pushed = -(onward - centre).real
    return (centre + onward).imag, pushed - rolled
