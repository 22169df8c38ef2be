"""The printed foot's stand-ins for contact, in its link's frame and in mm."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy.spatial import ConvexHull
from strandbeest_parts.outline import disc, vertices
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats, Points
from strandbeest.robot.robot import Mesh, Shape, translation

_POINT_RADIUS_MM = 0.5
"""Of each tiny sphere of the "points" contact."""
_POINT_SPACING_DEG = 15
"""How far apart those spheres are around the rim."""
_PROBE_MM = 0.2
"""The rim counts as bare where the link has no material this far outside it."""
_FACET_MM = 0.005
"""How far a hull's facets may stray from the foot's outline."""


def foot_shapes(part: Part, pin: str, radius: float, contact: str) -> Iterator[Shape]:
    frame = part.frames[pin]
    name = f"foot-{pin}"
    centre = translation(np.array([frame.at.real, frame.at.imag, frame.z]))
    if contact in ("sphere", "deformable"):
        yield Shape(name, kind="sphere", body_from_shape=centre, size=(radius,))
    elif contact == "cylinder":
        yield Shape(name, kind="cylinder", body_from_shape=centre, size=(radius, part.height))
    elif contact == "hull":
        yield Shape(name, kind="mesh", body_from_shape=centre, mesh=hull_name(part, pin))
    else:
        for number, point in enumerate(_rim_points(part, pin, radius), start=1):
            yield Shape(
                name=f"{name}-{number}",
                kind="sphere",
                body_from_shape=centre @ translation(point),
                size=(_POINT_RADIUS_MM,),
            )


def hull_name(part: Part, pin: str) -> str:
    return f"{part.name}-foot-{pin}"


def foot_hull(part: Part, pin: str, radius: float) -> Mesh:
    """The convex hull of the link within two radii of the foot's centre, about that centre."""
    centre = part.frames[pin].at
    near_foot = part.footprint.intersection(disc(diameter=4 * radius, centre=centre))
    outline = near_foot.convex_hull.simplify(_FACET_MM)
    rim = vertices(outline)[:-1] - centre  # the last vertex repeats the first
    return _convex_mesh(_above_and_below(rim, part.height / 2))


def _convex_mesh(corners: Floats) -> Mesh:
    """Qhull winds its triangles either way, so those that face inward are reversed."""
    hull = ConvexHull(corners)
    triangles = hull.simplices
    normals = Mesh(vertices=corners, faces=triangles).face_normals()
    outward = hull.equations[:, :3]
    faces_outward = (normals * outward).sum(axis=1) > 0
    faces = np.where(faces_outward[:, None], triangles, triangles[:, ::-1])
    return Mesh(vertices=corners, faces=faces)


def _rim_points(part: Part, pin: str, radius: float) -> Floats:
    """The centres of tiny spheres just inside both edges of the foot's bare rim."""
    angles = np.radians(np.arange(0, 360, _POINT_SPACING_DEG))
    directions = np.exp(1j * angles)
    probes = part.frames[pin].at + (radius + _PROBE_MM) * directions
    is_covered = shapely.contains_xy(part.footprint, probes.real, probes.imag)
    centres = directions[~is_covered] * (radius - _POINT_RADIUS_MM)
    return _above_and_below(centres, part.height / 2 - _POINT_RADIUS_MM)


def _above_and_below(points: Points, height: float) -> Floats:
    """Each point of the plane at `-height`, and then each at `height`."""
    below = [(point.real, point.imag, -height) for point in points]
    above = [(point.real, point.imag, height) for point in points]
    return np.array(below + above)
