"""Primitives, to mesh as bodies or to pick out vertices. Each is centred on its origin, with its axis along z."""

from dataclasses import astuple, dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.arrays import Floats
from strandbeest.errors import InputError

ON_SURFACE_MM = 1e-6


@dataclass(frozen=True)
class Shape:
    def __post_init__(self) -> None:
        if not all(isinstance(size, Real) and 0 < float(size) < 1e6 for size in astuple(self)):
            raise InputError(f"{self}: each size should be above 0 and under 1e6 mm.")

    def contains(self, points: Floats) -> np.ndarray:
        """Inside or on the surface. `points` is (point, 3)."""
        return self._beyond(points) <= ON_SURFACE_MM

    def _beyond(self, points: Floats) -> Floats:
        raise NotImplementedError

    def solid(self, cq: Any) -> Any:
        raise InputError(f"{type(self).__name__} has no end, so it cannot be meshed.")


@dataclass(frozen=True)
class Box(Shape):
    x_mm: float
    y_mm: float
    z_mm: float

    def _beyond(self, points: Floats) -> Floats:
        return (abs(points) - np.array(astuple(self)) / 2).max(axis=1)

    def solid(self, cq: Any) -> Any:
        return cq.Workplane().box(*astuple(self))


@dataclass(frozen=True)
class Sphere(Shape):
    radius_mm: float

    def _beyond(self, points: Floats) -> Floats:
        return np.linalg.norm(points, axis=1) - self.radius_mm

    def solid(self, cq: Any) -> Any:
        return cq.Workplane().sphere(self.radius_mm)


@dataclass(frozen=True)
class Ellipsoid(Shape):
    """By its three semi-axes."""

    x_mm: float
    y_mm: float
    z_mm: float

    def _beyond(self, points: Floats) -> Floats:
        return (np.linalg.norm(points / astuple(self), axis=1) - 1) * min(astuple(self))

    def solid(self, cq: Any) -> Any:
        return (
            cq.Workplane()
            .sphere(1)
            .val()
            .transformGeometry(cq.Matrix(np.diag([*astuple(self), 1.0]).tolist()))
        )


@dataclass(frozen=True)
class Cylinder(Shape):
    radius_mm: float
    length_mm: float

    def _beyond(self, points: Floats) -> Floats:
        return np.maximum(
            np.hypot(*points.T[:2]) - self.radius_mm, abs(points[:, 2]) - self.length_mm / 2
        )

    def solid(self, cq: Any) -> Any:
        return cq.Workplane().cylinder(self.length_mm, self.radius_mm)


@dataclass(frozen=True)
class Capsule(Shape):
    """`length_mm` leaves out the two round ends."""

    radius_mm: float
    length_mm: float

    def _beyond(self, points: Floats) -> Floats:
        return (
            np.hypot(np.hypot(*points.T[:2]), np.maximum(abs(points[:, 2]) - self.length_mm / 2, 0))
            - self.radius_mm
        )

    def solid(self, cq: Any) -> Any:
        radius, half = astuple(self)[0], self.length_mm / 2
        side = (
            cq.Workplane("XZ")
            .moveTo(0, -half - radius)
            .radiusArc((radius, -half), -radius)
            .lineTo(radius, half)
        )
        return side.radiusArc((0, half + radius), -radius).close().revolve(360, (0, 0), (0, 1))


@dataclass(frozen=True)
class HalfSpace(Shape):
    """All that lies at or below z = 0."""

    def _beyond(self, points: Floats) -> Floats:
        return points[:, 2]


def checked_numbers(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    try:
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    if numbers.shape != shape or not (abs(numbers) < 1e30).all():
        raise InputError(f"{name} should be {' × '.join(map(str, shape))} finite numbers.")
    return numbers


def checked_pose(pose: ArrayLike | None) -> Floats:
    """From a 4 × 4 transform, a position, or None for no change."""
    transform: Floats = np.eye(4)
    if pose is not None and np.ndim(pose) == 1:
        transform[:3, 3] = checked_numbers("A position", pose, (3,))
    elif pose is not None:
        transform = checked_numbers("A pose", pose, (4, 4))
    turn = transform[:3, :3]
    if not np.allclose(turn.T @ turn, np.eye(3), atol=1e-6) or np.linalg.det(turn) < 0:
        raise InputError("A pose should only turn and shift: this one scales, shears or mirrors.")
    return transform


def transformed(pose: Floats, points: Floats) -> Floats:
    return points @ pose[:3, :3].T + pose[:3, 3]
