"""Figures of the foot's path, and how far it should carry a walker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Points
from strandbeest.errors import ArgumentError
from strandbeest.linkage.definition import Hole, Linkage
from strandbeest.linkage.jam import jam_margin_mm, transmission_deg, worst_play_mm
from strandbeest.linkage.solver import Motion, solve, whole_turn


@dataclass(frozen=True)
class PathFigures:
    foot: str
    """The pin whose path this is."""
    width_mm: float
    height_mm: float
    stance_fraction: float
    stride_mm: float
    min_transmission_deg: float
    jam_margin_mm: float
    worst_play_mm: float
    """Round the loop that has the smallest jam margin."""
    tightest_joint: str
    leg_height_mm: float
    lengths: dict[str, float]


def check_band(band_mm: float) -> None:
    if not 0 < band_mm <= 2000:
        raise ArgumentError.of(
            "band_mm", band_mm, "the stance band should be above 0 and up to 2000 mm, such as 1."
        )


def measure_path(
    motion: Motion, clearances: Mapping[Hole, float], band_mm: float, sole: str
) -> PathFigures:
    """Measure a foot or a toe over a whole turn. It is in stance while within `band_mm` of its lowest point."""
    check_band(band_mm)
    linkage = motion.linkage
    foot = motion.pins[sole]
    margins = {dyad: float(jam_margin_mm(motion, dyad).min()) for dyad in linkage.dyads}
    tightest = min(margins, key=margins.__getitem__)
    fraction, stride = _stance(foot, foot.imag.min() + band_mm)
    return PathFigures(
        foot=sole,
        width_mm=float(np.ptp(foot.real)),
        height_mm=float(np.ptp(foot.imag)),
        stance_fraction=fraction,
        stride_mm=stride,
        min_transmission_deg=min(
            float(transmission_deg(motion, dyad).min()) for dyad in linkage.dyads
        ),
        jam_margin_mm=margins[tightest],
        worst_play_mm=worst_play_mm(linkage, tightest, clearances),
        tightest_joint=tightest.name,
        leg_height_mm=float(-foot.imag.min()),
        lengths=dict(motion.lengths),
    )


def _stance(foot: Points, level: float) -> tuple[float, float]:
    """The share of the turn spent below `level` and the width covered there, with the crossings interpolated."""
    onward = np.roll(foot, -1)
    down, down_next = foot.imag <= level, onward.imag <= level
    crosses = down != down_next
    share = (level - foot.imag[crosses]) / (onward - foot).imag[crosses]
    steps = (down & down_next).sum() + np.where(down[crosses], share, 1 - share).sum()
    covered = np.concatenate(
        [foot.real[down], (foot[crosses] + share * (onward - foot)[crosses]).real]
    )
    return float(steps / len(foot)), float(np.ptp(covered))


def no_slip_travel_mm(
    linkage: Linkage,
    lengths: Mapping[str, float],
    phases_deg: Sequence[float],
    foot_radius_mm: float,
) -> float:
    """How far one side goes along +x in an anticlockwise turn if its lowest foot rolls without slipping."""
    heights, advances = [], []
    for phase in np.radians(phases_deg):
        for mirrored in linkage.hands:
            motion = solve(linkage, lengths, whole_turn(720) + phase, mirrored)
            for foot in linkage.soles:
                centre, (_, direction) = motion.pins[foot], motion.pose(linkage.link_of(foot))
                onward = np.roll(centre, -1)
                heights.append((centre + onward).imag)
                rolled = foot_radius_mm * np.angle(np.roll(direction, -1) / direction)
                advances.append(-(onward - centre).real - rolled)
    return float(
        np.take_along_axis(np.array(advances), np.argmin(heights, axis=0)[None], axis=0).sum()
    )
