"""Primitives, to mesh as bodies or to pick out vertices.

Each is centred on its origin, with its axis along z.
"""

from dataclasses import astuple, dataclass
from numbers import Real
from typing import Any

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError

ON_SURFACE_MM = 1e-6
"""A point that is no further outside a shape is on it."""
_LARGEST_MM = 1e6


@dataclass(frozen=True)
class Shape:
    """A primitive. Making one raises `InputError` unless each size is above 0 and under 1e6 mm."""

    def __post_init__(self) -> None:
        for size in astuple(self):
            if not isinstance(size, Real) or not 0 < float(size) < _LARGEST_MM:
                raise InputError(f"{self}: each size should be above 0 and under 1e6 mm.")

    def contains(self, points: Floats) -> np.ndarray:
        """Which of the (point, 3) `points`, in mm, are inside or on the surface."""
        return self._beyond(points) <= ON_SURFACE_MM

    def _beyond(self, points: Floats) -> Floats:
        """Roughly how far outside each point is. It is negative inside."""
        raise NotImplementedError

    def solid(self, cq: Any) -> Any:
        """As a CadQuery shape. The module is given, since it is slow to import."""
        raise InputError(f"{type(self).__name__} has no end, so it cannot be meshed.")


@dataclass(frozen=True)
class Box(Shape):
    """A box, centred on its origin.

    Attributes:
        x_mm: Its whole length along x.
        y_mm: Along y.
        z_mm: Along z.
    """

    x_mm: float
    y_mm: float
    z_mm: float

    def _beyond(self, points: Floats) -> Floats:
        half_sides = np.array(astuple(self)) / 2
        return (abs(points) - half_sides).max(axis=1)

    def solid(self, cq: Any) -> Any:
        return cq.Workplane().box(length=self.x_mm, width=self.y_mm, height=self.z_mm)


@dataclass(frozen=True)
class Sphere(Shape):
    """A ball of `radius_mm`, centred on its origin."""

    radius_mm: float

    def _beyond(self, points: Floats) -> Floats:
        return np.linalg.norm(points, axis=1) - self.radius_mm

    def solid(self, cq: Any) -> Any:
        return cq.Workplane().sphere(self.radius_mm)


@dataclass(frozen=True)
class Ellipsoid(Shape):
    """An ellipsoid, centred on its origin.

    Attributes:
        x_mm: Its semi-axis along x.
        y_mm: Along y.
        z_mm: Along z.
    """

    x_mm: float
    y_mm: float
    z_mm: float

    def _beyond(self, points: Floats) -> Floats:
        semi_axes = astuple(self)
        beyond_unit_sphere = np.linalg.norm(points / semi_axes, axis=1) - 1
        return beyond_unit_sphere * min(semi_axes)

    def solid(self, cq: Any) -> Any:
        unit_sphere = cq.Workplane().sphere(1).val()
        stretch = np.diag([self.x_mm, self.y_mm, self.z_mm, 1.0])
        return unit_sphere.transformGeometry(cq.Matrix(stretch.tolist()))


@dataclass(frozen=True)
class Cylinder(Shape):
    """A cylinder, centred on its origin.

    Attributes:
        radius_mm: About the z axis.
        length_mm: Its whole length along z.
    """

    radius_mm: float
    length_mm: float

    def _beyond(self, points: Floats) -> Floats:
        x, y, z = points.T
        beyond_side = np.hypot(x, y) - self.radius_mm
        beyond_end = abs(z) - self.length_mm / 2
        return np.maximum(beyond_side, beyond_end)

    def solid(self, cq: Any) -> Any:
        return cq.Workplane().cylinder(height=self.length_mm, radius=self.radius_mm)


@dataclass(frozen=True)
class Capsule(Shape):
    """A cylinder with round ends, centred on its origin.

    Attributes:
        radius_mm: Of the cylinder and of its ends.
        length_mm: Along z, leaving out the two round ends.
    """

    radius_mm: float
    length_mm: float

    def _beyond(self, points: Floats) -> Floats:
        x, y, z = points.T
        from_axis = np.hypot(x, y)
        past_straight = np.maximum(abs(z) - self.length_mm / 2, 0)
        return np.hypot(from_axis, past_straight) - self.radius_mm

    def solid(self, cq: Any) -> Any:
        radius = self.radius_mm
        half = self.length_mm / 2
        side = cq.Workplane("XZ").moveTo(0, -half - radius)
        side = side.radiusArc((radius, -half), radius=-radius)
        side = side.lineTo(radius, half)
        side = side.radiusArc((0, half + radius), radius=-radius)
        return side.close().revolve(angleDegrees=360, axisStart=(0, 0), axisEnd=(0, 1))


@dataclass(frozen=True)
class HalfSpace(Shape):
    """All that lies at or below z = 0. It picks out vertices, and cannot be meshed."""

    def _beyond(self, points: Floats) -> Floats:
        return points[:, 2]
