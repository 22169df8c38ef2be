"""Mass properties, in any consistent units."""

from dataclasses import dataclass

import numpy as np
import shapely
from strandbeest_parts.part import Prism

from strandbeest.arrays import Floats


@dataclass(frozen=True, eq=False)
class Inertia:
    """Held as moments about the origin, so that a sum never loses the parallel-axis term.

    `moments` is the 4 × 4 integral of p pᵀ dm, where p = (x, y, z, 1).
    """

    moments: Floats

    @classmethod
    def of(cls, mass: float, centre: Floats, tensor: Floats) -> "Inertia":
        """`tensor` is about the centre of mass."""
        point = np.append(centre, 1)
        moments = mass * np.outer(point, point)
        spread = np.trace(tensor) / 2 * np.eye(3) - tensor
        moments[:3, :3] += spread
        return cls(moments)

    @property
    def mass(self) -> float:
        return float(self.moments[3, 3])

    @property
    def centre(self) -> Floats:
        return self.moments[:3, 3] / self.mass

    @property
    def tensor(self) -> Floats:
        """About the centre of mass, in this frame's axes."""
        parallel_axis = self.mass * np.outer(self.centre, self.centre)
        spread = self.moments[:3, :3] - parallel_axis
        return np.trace(spread) * np.eye(3) - spread

    def moved(self, new_from_old: Floats) -> "Inertia":
        """Seen from another frame. The 4 × 4 transform may also change the unit of length."""
        return Inertia(new_from_old @ self.moments @ new_from_old.T)

    def __add__(self, other: "Inertia") -> "Inertia":
        return Inertia(self.moments + other.moments)

    def __mul__(self, factor: float) -> "Inertia":
        return Inertia(self.moments * factor)


NOTHING = Inertia(np.zeros((4, 4)))


def prism_inertia(prism: Prism) -> Inertia:
    """Of a straight prism at unit density.

    It is summed over the triangles that the outline's edges make with the origin.
    """
    start, end = _edges(prism.outline)
    both = start + end
    cross = start[:, 0] * end[:, 1] - start[:, 1] * end[:, 0]
    areas = cross / 2
    area = areas.sum()
    first_moment = areas @ both / 3
    products = [(corner.T * areas) @ corner for corner in (start, end, both)]
    second_moment = sum(products) / 12

    height = prism.top - prism.bottom
    mean_z = (prism.top + prism.bottom) / 2
    mean_z_squared = mean_z**2 + height**2 / 12
    along_z = np.array([[mean_z_squared, mean_z], [mean_z, 1]])
    mixed = np.outer(first_moment, [mean_z, 1])

    moments = np.empty((4, 4))
    moments[:2, :2] = second_moment
    moments[:2, 2:] = mixed
    moments[2:, :2] = mixed.T
    moments[2:, 2:] = area * along_z
    return Inertia(moments * height)


def _edges(outline: shapely.Geometry) -> tuple[Floats, Floats]:
    """(edge, 2) starts and ends. Holes run clockwise, so that their areas are negative."""
    polygons = shapely.get_parts(shapely.orient_polygons(outline))
    rings = shapely.get_rings(polygons)
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    is_edge = ring_of[1:] == ring_of[:-1]
    return points[:-1][is_edge], points[1:][is_edge]
