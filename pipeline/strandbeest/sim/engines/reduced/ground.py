"""How far a point is from a grid of heights, cut into triangles as `Terrain` is."""

import math

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled, inlined
from strandbeest.sim.engines.reduced.vectors import Vector, cross, dot, plus, unit


@inlined
def _on_edge(start: Vector, end: Vector) -> Vector:
    """The point of an edge nearest the origin."""
    span = plus(end, -1.0, start)
    return plus(start, min(1.0, max(0.0, -dot(start, span) / dot(span, span))), span)


@compiled
def _on_triangle(a: Vector, b: Vector, c: Vector) -> Vector:
    """The point of a triangle nearest the origin."""
    normal = cross(plus(b, -1.0, a), plus(c, -1.0, a))
    if (
        dot(cross(a, b), normal) >= 0
        and dot(cross(b, c), normal) >= 0
        and dot(cross(c, a), normal) >= 0
    ):
        return plus((0.0, 0.0, 0.0), dot(a, normal) / dot(normal, normal), normal)
    nearest = _on_edge(a, b)
    for other in (_on_edge(b, c), _on_edge(c, a)):
        if dot(other, other) < dot(nearest, nearest):
            nearest = other
    return nearest


@compiled
def distance_to_ground(
    heights: Floats, dx: float, dy: float, point: Vector, reach: float
) -> tuple[float, Vector]:
    """And the direction away from it. Only the cells within `reach` are searched."""
    rows, columns = heights.shape
    x, y = point[0] + dx * (columns - 1) / 2, point[1] + dy * (rows - 1) / 2
    if not (0 <= x <= dx * (columns - 1) and 0 <= y <= dy * (rows - 1)):
        return 1.0, (0.0, 0.0, 1.0)
    nearest = (0.0, 0.0, -1e3)
    for row in range(max(0, int((y - reach) / dy)), min(rows - 1, int((y + reach) / dy) + 1)):
        for column in range(
            max(0, int((x - reach) / dx)), min(columns - 1, int((x + reach) / dx) + 1)
        ):
            west, south = column * dx - x, row * dy - y
            south_west = (west, south, heights[row, column] - point[2])
            south_east = (west + dx, south, heights[row, column + 1] - point[2])
            north_east = (west + dx, south + dy, heights[row + 1, column + 1] - point[2])
            north_west = (west, south + dy, heights[row + 1, column] - point[2])
            for found in (
                _on_triangle(south_west, south_east, north_east),
                _on_triangle(south_west, north_east, north_west),
            ):
                if dot(found, found) < dot(nearest, nearest):
                    nearest = found
    side = (
        1.0 if nearest[2] <= 0 else -1.0
    )  # ground never overhangs, so a point below the nearest one is buried
    return side * math.sqrt(dot(nearest, nearest)), unit(plus((0.0, 0.0, 0.0), -side, nearest))
