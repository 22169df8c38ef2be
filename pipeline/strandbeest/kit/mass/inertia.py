"""Mass properties, in any consistent units."""

from dataclasses import dataclass

import numpy as np
import shapely
from strandbeest_parts.part import Prism

from strandbeest.arrays import Floats


@dataclass(frozen=True, eq=False)
class Inertia:
    """Held as moments about the origin, so that adding two can never lose the parallel-axis term.

    `moments` is the 4 × 4 integral of p pᵀ dm, where p = (x, y, z, 1).
    """

    moments: Floats

    @classmethod
    def of(cls, mass: float, centre: Floats, tensor: Floats) -> "Inertia":
        """`tensor` is about the centre of mass."""
        point = np.append(centre, 1)
        moments = mass * np.outer(point, point)
        moments[:3, :3] += np.trace(tensor) / 2 * np.eye(3) - tensor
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
        spread = self.moments[:3, :3] - self.mass * np.outer(self.centre, self.centre)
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
    """Of a straight prism at unit density, summed over the triangles that its edges make with the origin."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(prism.outline)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    start, end = points[:-1][ring[1:] == ring[:-1]], points[1:][ring[1:] == ring[:-1]]
    areas, both = (start[:, 0] * end[:, 1] - start[:, 1] * end[:, 0]) / 2, start + end
    area, first, height = areas.sum(), areas @ both / 3, prism.top - prism.bottom
    middle = (prism.top + prism.bottom) / 2
    moments = np.empty((4, 4))
    moments[:2, :2] = sum((corner.T * areas) @ corner for corner in (start, end, both)) / 12
    moments[:2, 2:] = np.outer(first, [middle, 1])
    moments[2:, :2] = moments[:2, 2:].T
    moments[2:, 2:] = area * np.array([[middle**2 + height**2 / 12, middle], [middle, 1]])
    return Inertia(moments * height)
