"""Every piece against every other over a whole turn.

They are compared on their 2D outlines, with room for the joints' play.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import shapely
from strandbeest_parts.outline import moved
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.errors import AssemblyError
from strandbeest.kit.bodies import Side
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Kit, Piece
from strandbeest.kit.plan.clearance import (
    HORIZON_MM,
    SAFE_GAP_MM,
    TOUCH_MM,
    Gap,
    Outline,
    Track,
    at_crank_angle,
    bigger_first,
    leg_tracks,
    placed,
    relative_poses,
    sample_angles,
    smallest_gap,
)
from strandbeest.kit.plan.stack import Spacing

_MATE_ANGLES = 24
"""How many crank angles are tried for two pieces on one pin."""
_OFFSETS = 72
"""How many angles between the two cranks are tried."""
_BOTH_SIDES = frozenset(Side)


@dataclass(frozen=True, eq=False)
class Slab:
    """A slice of a piece with one outline.

    Equal outlines that move alike are one object, and are compared once.
    """

    piece: Piece
    outline: Outline
    low: float
    high: float


def slabs_of(kit: Kit, angles: Floats) -> list[Slab]:
    """Each side's outlines move with its own crank angle."""
    sections = cache(Part.sections)

    @cache
    def tracks(phase_deg: float, mirrored: bool) -> dict[str, Track]:
        return leg_tracks(kit.design, angles, phase_deg, mirrored)

    @cache
    def shared_outline(
        shape: shapely.Geometry, at: complex, turn: complex, flipped: bool, track: Track
    ) -> Outline:
        return Outline(moved(shape, to=at, turn=turn, mirrored=flipped), track)

    slabs = []
    for piece in kit.pieces:
        body = piece.body
        track = tracks(body.phase_deg, body.mirrored)[body.role]
        for section in sections(piece.part):
            outline = shared_outline(
                section.outline, at=piece.at, turn=piece.turn, flipped=piece.flipped, track=track
            )
            low, high = piece.w_range(section.bottom, section.top)
            slabs.append(Slab(piece, outline, low=low, high=high))
    return slabs


def check_interference(kit: Kit) -> Margin:
    angles = sample_angles(kit.design)
    tightest = Gap(mm=HORIZON_MM, angle_index=0)
    where = f"every gap is over {HORIZON_MM:g} mm"
    for one, other, gap in _gaps(kit, angles):
        if gap < tightest:
            tightest = gap
            when = at_crank_angle(angles[gap.angle_index])
            where = f"{kit.describe(one)} and {kit.describe(other)} {when}"
    if tightest.mm < SAFE_GAP_MM:
        if tightest.mm <= 0:
            how = "collide"
        else:
            how = f"come within {tightest.mm:.2f} mm, and {SAFE_GAP_MM} is needed"
        raise AssemblyError(
            f"With the joints' play taken up, two parts {how}: {where}. "
            "Lower links.width or feet.radius, raise scale, tighten the joints' clearance, "
            "or change the lengths."
        )
    return Margin(
        check="gap between moving parts, with all play taken up",
        margin=tightest.mm,
        unit="mm",
        where=where,
    )


def _gaps(kit: Kit, angles: Floats) -> Iterator[tuple[Piece, Piece, Gap]]:
    """Between the pieces of every two slabs that can come level with each other."""
    overlap = cache(_overlap)
    free_gap = cache(smallest_gap)
    offset_gap = cache(_gap_at_any_offset)
    axial_play = Spacing(kit.design).largest_float
    for first, second, shared_mm in _neighbours(slabs_of(kit, angles), axial_play):
        one = first.piece
        other = second.piece
        sides = {one.body.side, other.body.side}
        if sides == _BOTH_SIDES:
            yield one, other, offset_gap(first.outline, second.outline)
        elif one.body == other.body or one.axes & other.axes:
            # These cannot move together, or their play is the very contact between them:
            # only overlap counts.
            if shared_mm > TOUCH_MM:
                gap = overlap(first.outline, second.outline)
                if gap is not None:
                    yield one, other, gap
        else:
            yield one, other, free_gap(first.outline, second.outline)


def _neighbours(slabs: list[Slab], axial_play: float) -> Iterator[tuple[Slab, Slab, float]]:
    """Pairs that axial play can bring level, and the height that they share without it."""
    slabs = sorted(slabs, key=lambda slab: slab.low)
    for index, first in enumerate(slabs):
        for second in slabs[index + 1 :]:
            if second.low >= first.high + axial_play:
                break
            if first.piece is not second.piece:
                shared_mm = min(first.high, second.high) - second.low
                yield first, second, shared_mm


def _overlap(first: Outline, second: Outline) -> Gap | None:
    """Where two outlines on one body or one pin first cut into each other."""
    count = len(first.centres)
    move_as_one = first.track is second.track
    stride = count if move_as_one else count // _MATE_ANGLES
    at = np.arange(0, count, stride)
    apart = abs(first.centres[at] - second.centres[at])
    at = at[apart < first.radius + second.radius]
    if not len(at):
        return None
    big, small = bigger_first(first, second)
    origins, directions = relative_poses(small.track, seen_from=big.track, at=at)
    hits = shapely.intersects(big.inside, placed(small.shape, origins, directions))
    if not hits.any():
        return None
    return Gap(mm=0.0, angle_index=int(at[hits.argmax()]))


def _gap_at_any_offset(first: Outline, second: Outline) -> Gap:
    """For pieces on different cranks, which may be at any angle to each other."""
    count = len(second.centres)
    gaps = []
    for shift in range(0, count, count // _OFFSETS):
        indices = np.roll(np.arange(count), shift)
        turned = replace(second.track.at(indices), leg=None)
        gaps.append(smallest_gap(first, replace(second, track=turned)))
    return min(gaps)
