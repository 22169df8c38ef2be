"""Only feet may touch the ground."""

import numpy as np
import shapely
from strandbeest_parts.family import Family
from strandbeest_parts.outline import disc, vertices

from strandbeest.arrays import Floats, Points
from strandbeest.errors import AssemblyError
from strandbeest.kit.bodies import Side
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Kit, Piece
from strandbeest.kit.plan.clearance import at_crank_angle
from strandbeest.linkage.solver import whole_turn

_LEAST_MM = 0.2
"""How far all but the feet must stay above the ground."""
_ANGLE_COUNT = 120
_FOOT_REGION = 2.0
"""Within this many radii of its centre, a link is its foot. A bar rises gradually from there."""
_LAST_RESORT_MM = 1e9
"""Added to a height so that any true support is lower."""


def check_ground(kit: Kit) -> Margin:
    """On flat ground, with one side resting on the two feet that lie either side of its crank."""
    design = kit.design
    angles = whole_turn(_ANGLE_COUNT)
    feet, rims = _feet_and_rims(kit, angles)
    point, level = _support(feet)
    foot_radius = design.foot_radius_mm
    heights = {}
    for piece, rim in rims.items():
        over_foot_centres = ((rim - point) / level).imag
        heights[piece] = over_foot_centres.min(axis=0) + foot_radius

    lowest = min(heights, key=lambda piece: heights[piece].min())
    least_mm = float(heights[lowest].min())
    when = at_crank_angle(angles[heights[lowest].argmin()])
    where = f"{kit.describe(lowest)} {when}"
    if least_mm < _LEAST_MM:
        raise AssemblyError(
            f"Something other than a foot reaches the ground: {where}. "
            f"Raise feet.radius ({design.file.feet.radius:g}) or scale, or lower links.width."
        )
    return Margin(
        check="height of all but the feet above the ground", margin=least_mm, unit="mm", where=where
    )


def _feet_and_rims(kit: Kit, angles: Floats) -> tuple[Points, dict[Piece, Points]]:
    """The feet's (foot, angle) centres, and each piece's (corner, angle) hull without its feet."""
    design = kit.design
    foot_diameter = 2 * _FOOT_REGION * design.file.feet.radius
    pieces = [piece for piece in kit.pieces if _is_checked(piece)]
    bodies = {piece.body for piece in pieces}
    poses = {body: kit.pose(body, angles) for body in bodies}
    feet = []
    rims = {}
    for piece in pieces:
        origin, direction = poses[piece.body]
        shape = piece.part.footprint
        if piece.part.family is Family.LINK:
            for foot in design.linkage.soles_on(piece.body.role):
                in_part = piece.part.frames[foot].at
                in_body = in_part.conjugate() if piece.flipped else in_part
                feet.append(origin + direction * in_body)
                shape = shape.difference(disc(foot_diameter, in_part))
        if not shape.is_empty:
            hull = piece.in_body(shapely.convex_hull(shape))
            rims[piece] = origin + direction * vertices(hull)[:, None]
    return np.array(feet), rims


def _is_checked(piece: Piece) -> bool:
    if piece.body.side is Side.RIGHT:
        return False
    return piece.part.family not in (Family.WASHER, Family.SHOE)


def _support(feet: Points) -> tuple[Points, Points]:
    """The lowest line through two of the (foot, angle) centres that passes under the crank axis.

    It is given as a point and a direction at each angle.
    """
    foot_count, angle_count = feet.shape
    # One row for each ordered pair of feet.
    behind = np.repeat(feet, foot_count, axis=0)
    ahead = np.tile(feet, (foot_count, 1))
    straddles = (behind.real < 0) & (ahead.real >= 0)
    span = np.where(straddles, ahead - behind, 1)
    under_axis = behind.imag - behind.real * span.imag / span.real
    # With every foot to one side nothing straddles, and the lowest foot on level ground has to do.
    heights = np.where(straddles, under_axis, _LAST_RESORT_MM + behind.imag)
    best = (heights.argmin(axis=0), np.arange(angle_count))
    return behind[best], span[best] / abs(span[best])
