"""Only feet may touch the ground."""

import numpy as np
import shapely
from strandbeest_parts.outline import disc, vertices
from strandbeest_parts.part import Family

from strandbeest.arrays import Points
from strandbeest.errors import AssemblyError
from strandbeest.kit.bodies import Side
from strandbeest.kit.checks.margin import Margin
from strandbeest.kit.kit import Kit
from strandbeest.linkage.solver import whole_turn

_LEAST_MM = 0.2
_FOOT_REGION = 2.0
"""Within this many radii of its centre, a link is its foot. A bar leaves the ground gradually from there."""


def check_ground(kit: Kit) -> Margin:
    """On flat ground, with one side resting on the two feet that lie either side of its crank."""
    design, angles = kit.design, whole_turn(120)
    radius = design.foot_radius_mm
    pieces = [
        piece
        for piece in kit.pieces
        if piece.body.side is not Side.RIGHT
        and piece.part.family not in (Family.WASHER, Family.SHOE)
    ]
    poses = {body: kit.pose(body, angles) for body in {piece.body for piece in pieces}}
    feet, rims = [], []
    for piece in pieces:
        origin, direction = poses[piece.body]
        shape = piece.part.footprint
        for foot in (
            design.linkage.soles_on(piece.body.role) if piece.part.family is Family.LINK else ()
        ):
            at = piece.part.frames[foot].at
            feet.append(origin + direction * (at.conjugate() if piece.flipped else at))
            shape = shape.difference(disc(2 * _FOOT_REGION * design.file.feet.radius, at))
        if not shape.is_empty:
            rims.append(
                (
                    piece,
                    origin
                    + direction * vertices(piece.in_body(shapely.convex_hull(shape)))[:, None],
                )
            )
    point, level = _support(np.array(feet))
    heights = [(((rim - point) / level).imag.min(axis=0) + radius, piece) for piece, rim in rims]
    height, piece = min(heights, key=lambda pair: pair[0].min())
    where = f"{kit.describe(piece)} at a crank angle of {np.degrees(angles[height.argmin()]):.0f}°"
    if height.min() < _LEAST_MM:
        raise AssemblyError(
            f"Something other than a foot reaches the ground: {where}. "
            f"Raise feet.radius ({design.file.feet.radius:g}) or scale, or lower links.width."
        )
    return Margin("height of all but the feet above the ground", float(height.min()), "mm", where)


def _support(feet: Points) -> tuple[Points, Points]:
    """From (foot, angle) centres, the lowest line through two of them that passes under the crank axis."""
    behind, ahead = (
        np.reshape(each, (-1, feet.shape[1]))
        for each in np.broadcast_arrays(feet[:, None], feet[None])
    )
    straddles = (behind.real < 0) & (ahead.real >= 0)
    span = np.where(straddles, ahead - behind, 1)
    under_axis = behind.imag - behind.real * span.imag / span.real
    # With every foot to one side nothing straddles, and the lowest foot on level ground has to do.
    best = (
        np.where(straddles, under_axis, 1e9 + behind.imag).argmin(axis=0),
        np.arange(feet.shape[1]),
    )
    return behind[best], span[best] / abs(span[best])
