"""Three-vectors as tuples, which compiled code keeps in registers."""

import math

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined

Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector]
"""A rotation's rows."""


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def plus(a: Vector, factor: float, b: Vector) -> Vector:
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@inlined
def unit(a: Vector) -> Vector:
    inverse = 1 / math.sqrt(dot(a, a) + 1e-40)
    return a[0] * inverse, a[1] * inverse, a[2] * inverse


@inlined
def to_world(axes: Axes, a: Vector) -> Vector:
    return dot(axes[0], a), dot(axes[1], a), dot(axes[2], a)


@inlined
def to_body(axes: Axes, a: Vector) -> Vector:
    return plus(plus(plus((0.0, 0.0, 0.0), a[0], axes[0]), a[1], axes[1]), a[2], axes[2])


@inlined
def axes_of(w: float, x: float, y: float, z: float) -> Axes:
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    )


@inlined
def read(values: Floats, start: int) -> Vector:
    return values[start], values[start + 1], values[start + 2]


@inlined
def store(values: Floats, start: int, vector: Vector) -> None:
    values[start], values[start + 1], values[start + 2] = vector
