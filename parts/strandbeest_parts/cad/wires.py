"""From an outline's many short edges back to the few lines and arcs that it was drawn with.

Outlines are joined and filleted as polygons, which cannot fail as a CAD kernel's fillets do. This restores true
curves, so STEP files hold real cylinders.
"""

import cadquery as cq
import numpy as np
import shapely

from strandbeest_parts.outline import Points, vertices

TOLERANCE = 0.012


def face(outline: shapely.Polygon, z: float, tolerance: float = TOLERANCE) -> cq.Face:
    outline = shapely.orient_polygons(outline)
    inner = [wire(ring, z, tolerance) for ring in outline.interiors]
    return cq.Face.makeFromWires(wire(outline.exterior, z, tolerance), inner)


def wire(ring: shapely.LinearRing, z: float, tolerance: float = TOLERANCE) -> cq.Wire:
    points = vertices(shapely.remove_repeated_points(ring, 1e-4))[:-1]
    if circle := _circle(points, tolerance):
        centre, radius = circle
        return cq.Wire.makeCircle(radius, (centre.real, centre.imag, z), (0, 0, 1))
    first = int(abs(np.roll(points, -1) - points).argmax())  # the longest edge starts at a real corner or tangent
    points = np.append(np.roll(points, -first), points[first])
    corners = [cq.Vector(point.real, point.imag, z) for point in points]
    edges, start = [], 0
    while start < len(points) - 1:
        end = start + 1
        while end + 1 < len(points) and _is_one_edge(points[start : end + 2], tolerance):
            end += 1
        if _is_straight(points[start : end + 1], tolerance):
            edges.append(cq.Edge.makeLine(corners[start], corners[end]))
        else:
            middle = start + _middle(points[start : end + 1])
            edges.append(cq.Edge.makeThreePointArc(corners[start], corners[middle], corners[end]))
        start = end
    return cq.Wire.assembleEdges(edges)


def _is_one_edge(points: Points, tolerance: float) -> bool:
    return _is_straight(points, tolerance) or _circle(points, tolerance) is not None


def _is_straight(points: Points, tolerance: float) -> bool:
    span = points[-1] - points[0]
    return bool(abs(((points - points[0]) * span.conjugate()).imag).max() < tolerance / 2 * abs(span))


def _middle(points: Points) -> int:
    return int((abs(points - points[0]) * abs(points - points[-1])).argmax())


def _circle(points: Points, tolerance: float) -> tuple[complex, float] | None:
    """The circle through the ends and the middle, if the points and the edges between them all lie on it."""
    to_middle, to_end = points[_middle(points)] - points[0], points[-1] - points[0]
    area = (to_middle.conjugate() * to_end).imag
    if abs(area) < 1e-12:
        return None
    offset = 0.5j * (abs(to_end) ** 2 * to_middle - abs(to_middle) ** 2 * to_end) / area
    centre, radius = points[0] + offset, abs(offset)
    samples = np.concatenate([points, (points[1:] + points[:-1]) / 2])
    allowed = max(tolerance, min(0.0015 * radius, 3 * tolerance))  # a big disc's own edges cut further inside it
    return (centre, radius) if abs(abs(samples - centre) - radius).max() < allowed else None
