"""Every piece against every other over a whole turn, on their 2D outlines, with room for the joints' play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import shapely
from strandbeest_parts.outline import moved
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.errors import AssemblyError
from strandbeest.kit.bodies import Body, Side
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Kit, Piece
from strandbeest.kit.plan.clearance import (
    HORIZON_MM,
    SAFE_GAP_MM,
    TOUCH_MM,
    Gap,
    Outline,
    Track,
    leg_tracks,
    placed,
    sample_angles,
    smallest_gap,
)
from strandbeest.kit.plan.stack import Spacing

_MATE_ANGLES = 24
_OFFSETS = 72


@dataclass(frozen=True, eq=False)
class Slab:
    """A slice of a piece with one outline. Equal outlines that move alike are one object, and are compared once."""

    piece: Piece
    outline: Outline
    low: float
    high: float


def slabs_of(kit: Kit, angles: Floats) -> list[Slab]:
    """Each side's outlines move with its own crank angle."""
    tracks = cache(lambda phase, mirrored: leg_tracks(kit.design, angles, phase, mirrored))
    sections = cache(Part.sections)

    @cache
    def outline(
        shape: shapely.Geometry, at: complex, turn: complex, flipped: bool, track: Track
    ) -> Outline:
        return Outline(moved(shape, at, turn, flipped), track)

    def track(body: Body) -> Track:
        return tracks(body.phase_deg, body.mirrored)[body.role]

    return [
        Slab(
            piece,
            outline(section.outline, piece.at, piece.turn, piece.flipped, track(piece.body)),
            *piece.w_range(section.bottom, section.top),
        )
        for piece in kit.pieces
        for section in sections(piece.part)
    ]


def check_interference(kit: Kit) -> Margin:
    angles = sample_angles(kit.design)
    overlap, free_gap, offset_gap = cache(_overlap), cache(smallest_gap), cache(_gap_at_any_offset)
    tightest = (Gap(HORIZON_MM, 0), f"every gap is over {HORIZON_MM:g} mm")
    for first, second, shared in _neighbours(
        slabs_of(kit, angles), Spacing(kit.design).largest_float
    ):
        one, other = first.piece, second.piece
        if {one.body.side, other.body.side} == set(Side):
            gap = offset_gap(first.outline, second.outline)
        elif one.body == other.body or one.axes & other.axes:
            # These cannot move together, or their play is the very contact between them: only overlap counts.
            found = overlap(first.outline, second.outline) if shared > TOUCH_MM else None
            if found is None:
                continue
            gap = found
        else:
            gap = free_gap(first.outline, second.outline)
        if gap < tightest[0]:
            angle = np.degrees(angles[gap.angle_index])
            tightest = (
                gap,
                f"{kit.describe(one)} and {kit.describe(other)} at a crank angle of {angle:.0f}°",
            )
    gap, where = tightest
    if gap.mm < SAFE_GAP_MM:
        how = (
            "collide"
            if gap.mm <= 0
            else f"come within {gap.mm:.2f} mm, and {SAFE_GAP_MM} is needed"
        )
        raise AssemblyError(
            f"With the joints' play taken up, two parts {how}: {where}. Lower links.width or feet.radius, "
            "raise scale, tighten the joints' clearance, or change the lengths."
        )
    return Margin("gap between moving parts, with all play taken up", gap.mm, "mm", where)


def _neighbours(slabs: list[Slab], axial_play: float) -> Iterator[tuple[Slab, Slab, float]]:
    """Pairs of slabs that axial play can bring level with each other, and the height that they share without it."""
    slabs = sorted(slabs, key=lambda slab: slab.low)
    for index, first in enumerate(slabs):
        for second in slabs[index + 1 :]:
            if second.low >= first.high + axial_play:
                break
            if first.piece is not second.piece:
                yield first, second, min(first.high, second.high) - second.low


def _overlap(first: Outline, second: Outline) -> Gap | None:
    """Where two outlines on one body or one pin first cut into each other."""
    count = len(first.centres)
    at = np.arange(0, count, count if first.track is second.track else count // _MATE_ANGLES)
    at = at[abs(first.centres[at] - second.centres[at]) < first.radius + second.radius]
    if not len(at):
        return None
    big, small = (first, second) if first.radius > second.radius else (second, first)
    origins = (small.track.origin[at] - big.track.origin[at]) / big.track.direction[at]
    copies = placed(small.shape, origins, small.track.direction[at] / big.track.direction[at])
    hits = shapely.intersects(big.inside, copies)
    return Gap(0.0, int(at[hits.argmax()])) if hits.any() else None


def _gap_at_any_offset(first: Outline, second: Outline) -> Gap:
    """For pieces on different cranks, which may be at any angle to each other."""
    count, track = len(second.centres), second.track
    gaps = []
    for shift in range(0, count, count // _OFFSETS):
        turned = replace(track.at(np.roll(np.arange(count), shift)), leg=None)
        gaps.append(smallest_gap(first, replace(second, track=turned)))
    return min(gaps)
