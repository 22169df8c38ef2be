"""The printed foot's stand-ins for contact, in its link's frame and in mm."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy.spatial import ConvexHull
from strandbeest_parts.outline import disc, vertices
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Mesh, Shape, translation

_POINT_RADIUS_MM = 0.5
_POINT_SPACING_DEG = 15
_FACET_MM = 0.005


def foot_shapes(part: Part, pin: str, radius: float, contact: str) -> Iterator[Shape]:
    frame, name = part.frames[pin], f"foot-{pin}"
    centre = translation(np.array([frame.at.real, frame.at.imag, frame.z]))
    if contact in ("sphere", "deformable"):
        yield Shape(name, "sphere", centre, (radius,))
    elif contact == "cylinder":
        yield Shape(name, "cylinder", centre, (radius, part.height))
    elif contact == "hull":
        yield Shape(name, "mesh", centre, mesh=hull_name(part, pin))
    else:
        for index, point in enumerate(_rim_points(part, pin, radius)):
            yield Shape(
                f"{name}-{index + 1}", "sphere", centre @ translation(point), (_POINT_RADIUS_MM,)
            )


def hull_name(part: Part, pin: str) -> str:
    return f"{part.name}-foot-{pin}"


def foot_hull(part: Part, pin: str, radius: float) -> Mesh:
    """The convex hull of the link within two radii of the foot's centre, about that centre."""
    at = part.frames[pin].at
    rim = (
        vertices(part.footprint.intersection(disc(4 * radius, at)).convex_hull.simplify(_FACET_MM))[
            :-1
        ]
        - at
    )
    corners = np.array(
        [(point.real, point.imag, z) for z in (-part.height / 2, part.height / 2) for point in rim]
    )
    hull = ConvexHull(corners)
    first, second, third = corners[hull.simplices].transpose(1, 0, 2)
    outward = (np.cross(second - first, third - first) * hull.equations[:, :3]).sum(axis=1) > 0
    return Mesh(corners, np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1]))


def _rim_points(part: Part, pin: str, radius: float) -> Floats:
    """Tiny spheres just inside both edges of the foot's bare rim."""
    around = np.exp(1j * np.radians(np.arange(0, 360, _POINT_SPACING_DEG)))
    outside = part.frames[pin].at + (radius + 0.2) * around
    bare = around[~shapely.contains_xy(part.footprint, outside.real, outside.imag)] * (
        radius - _POINT_RADIUS_MM
    )
    edge = part.height / 2 - _POINT_RADIUS_MM
    return np.array([(point.real, point.imag, z) for z in (-edge, edge) for point in bare])
