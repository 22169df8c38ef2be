"""From an outline's many short edges back to the few lines and arcs that it was drawn with.

Outlines are joined and filleted as polygons, which cannot fail as a CAD kernel's fillets do. This restores true
curves, so STEP files hold real cylinders and a laser gets smooth paths.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from strandbeest_parts.outline import Points, vertices

TOLERANCE = 0.012


@dataclass(frozen=True)
class Circle:
    centre: complex
    radius: float


@dataclass(frozen=True)
class Edge:
    """An arc through `middle`, or a line if there is none."""

    start: complex
    end: complex
    middle: complex | None = None

    @property
    def sweep(self) -> float:
        """In radians, anticlockwise."""
        return (
            0.0
            if self.middle is None
            else 2 * float(np.angle((self.end - self.middle) / (self.middle - self.start)))
        )


def curves(ring: shapely.LinearRing, tolerance: float = TOLERANCE) -> Circle | list[Edge]:
    points = vertices(shapely.remove_repeated_points(ring, 1e-4))[:-1]
    if circle := _circle(points, tolerance):
        return circle
    first = int(
        abs(np.roll(points, -1) - points).argmax()
    )  # the longest edge starts at a real corner or tangent
    points = np.append(np.roll(points, -first), points[first])
    edges, start = [], 0
    while start < len(points) - 1:
        end = start + 1
        while end + 1 < len(points) and _is_one_edge(points[start : end + 2], tolerance):
            end += 1
        run = points[start : end + 1]
        edges.append(
            Edge(run[0], run[-1], None if _is_straight(run, tolerance) else run[_middle(run)])
        )
        start = end
    return edges


def _is_one_edge(points: Points, tolerance: float) -> bool:
    return _is_straight(points, tolerance) or _circle(points, tolerance) is not None


def _is_straight(points: Points, tolerance: float) -> bool:
    span = points[-1] - points[0]
    return bool(
        abs(((points - points[0]) * span.conjugate()).imag).max() < tolerance / 2 * abs(span)
    )


def _middle(points: Points) -> int:
    return int((abs(points - points[0]) * abs(points - points[-1])).argmax())


def _circle(points: Points, tolerance: float) -> Circle | None:
    """The circle through the ends and the middle, if the points and the edges between them all lie on it."""
    to_middle, to_end = points[_middle(points)] - points[0], points[-1] - points[0]
    area = (to_middle.conjugate() * to_end).imag
    if abs(area) < 1e-12:
        return None
    offset = 0.5j * (abs(to_end) ** 2 * to_middle - abs(to_middle) ** 2 * to_end) / area
    centre, radius = points[0] + offset, abs(offset)
    samples = np.concatenate([points, (points[1:] + points[:-1]) / 2])
    allowed = max(
        tolerance, min(0.0015 * radius, 3 * tolerance)
    )  # a big disc's own edges cut further inside it
    return Circle(centre, radius) if abs(abs(samples - centre) - radius).max() < allowed else None
