"""Three-vectors as tuples, which compiled code keeps in registers."""

import math

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined

Vector = tuple[float, float, float]
Axes = tuple[Vector, Vector, Vector]
"""A rotation's rows."""

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
_TINY = 1e-40
"""Added to a squared length, so that a vector of zeros is not divided by zero."""


@inlined
def dot(a: Vector, b: Vector) -> float:
    ax, ay, az = a
    bx, by, bz = b
    return ax * bx + ay * by + az * bz


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    ax, ay, az = a
    bx, by, bz = b
    x = ay * bz - az * by
    y = az * bx - ax * bz
    z = ax * by - ay * bx
    return x, y, z


@inlined
def plus(a: Vector, factor: float, b: Vector) -> Vector:
    """a + factor × b."""
    x = a[0] + factor * b[0]
    y = a[1] + factor * b[1]
    z = a[2] + factor * b[2]
    return x, y, z


@inlined
def minus(a: Vector, b: Vector) -> Vector:
    return plus(a, -1.0, b)


@inlined
def scaled(factor: float, a: Vector) -> Vector:
    return plus(ZERO, factor, a)


@inlined
def length(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@inlined
def unit(a: Vector) -> Vector:
    inverse = 1 / math.sqrt(dot(a, a) + _TINY)
    x, y, z = a
    return x * inverse, y * inverse, z * inverse


@inlined
def to_world(axes: Axes, a: Vector) -> Vector:
    x = dot(axes[0], a)
    y = dot(axes[1], a)
    z = dot(axes[2], a)
    return x, y, z


@inlined
def to_body(axes: Axes, a: Vector) -> Vector:
    x, y, z = a
    from_x = scaled(x, axes[0])
    from_x_and_y = plus(from_x, y, axes[1])
    return plus(from_x_and_y, z, axes[2])


@inlined
def axes_of(w: float, x: float, y: float, z: float) -> Axes:
    """The rotation matrix of a unit quaternion."""
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
        (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
        (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
    )


@inlined
def in_plane(point: complex) -> Vector:
    """From x + iz."""
    return point.real, 0.0, point.imag


@inlined
def read(values: Floats, start: int) -> Vector:
    return values[start], values[start + 1], values[start + 2]


@inlined
def store(values: Floats, start: int, vector: Vector) -> None:
    x, y, z = vector
    values[start] = x
    values[start + 1] = y
    values[start + 2] = z
