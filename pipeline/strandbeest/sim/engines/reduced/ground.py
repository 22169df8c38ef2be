"""How far a point is from a grid of heights, cut into triangles as `Terrain` is."""

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled, inlined
from strandbeest.sim.engines.reduced.vectors import (
    UP,
    Vector,
    cross,
    dot,
    length,
    minus,
    plus,
    scaled,
    unit,
)

_OFF_THE_MAP_M = 1.0
"""The distance given for a point beyond the map: too far for any ball to touch."""
_FAR_BELOW_M = (0.0, 0.0, -1e3)
"""Where the search starts from. Any real ground is nearer."""


@inlined
def _on_edge(start: Vector, end: Vector) -> Vector:
    """The point of an edge nearest the origin."""
    span = minus(end, start)
    along_line = -dot(start, span) / dot(span, span)
    along_edge = min(1.0, max(0.0, along_line))
    return plus(start, along_edge, span)


@compiled
def _on_triangle(a: Vector, b: Vector, c: Vector) -> Vector:
    """The point of a triangle nearest the origin."""
    normal = cross(minus(b, a), minus(c, a))
    # The origin is over the face if it is inside all three edges.
    if (
        dot(cross(a, b), normal) >= 0
        and dot(cross(b, c), normal) >= 0
        and dot(cross(c, a), normal) >= 0
    ):
        along_normal = dot(a, normal) / dot(normal, normal)
        return scaled(along_normal, normal)
    nearest = _on_edge(a, b)
    for other in (_on_edge(b, c), _on_edge(c, a)):
        if dot(other, other) < dot(nearest, nearest):
            nearest = other
    return nearest


@inlined
def _cells_within(place: float, reach: float, cell: float, count: int) -> tuple[int, int]:
    """Along one axis of `count` cells: the first within reach, and the one after the last."""
    first = int((place - reach) / cell)
    last = int((place + reach) / cell)
    return max(0, first), min(count, last + 1)


@compiled
def distance_to_ground(
    heights: Floats, dx: float, dy: float, point: Vector, reach: float
) -> tuple[float, Vector]:
    """And the direction away from it. Only the cells within `reach` are searched."""
    rows, columns = heights.shape
    size_x = dx * (columns - 1)
    size_y = dy * (rows - 1)
    # From the map's south-west corner.
    x = point[0] + size_x / 2
    y = point[1] + size_y / 2
    z = point[2]
    if not (0 <= x <= size_x and 0 <= y <= size_y):
        return _OFF_THE_MAP_M, UP
    first_row, end_row = _cells_within(y, reach, cell=dy, count=rows - 1)
    first_column, end_column = _cells_within(x, reach, cell=dx, count=columns - 1)
    nearest = _FAR_BELOW_M
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            # The cell's corners, measured from the point.
            west = column * dx - x
            south = row * dy - y
            east = west + dx
            north = south + dy
            south_west = (west, south, heights[row, column] - z)
            south_east = (east, south, heights[row, column + 1] - z)
            north_east = (east, north, heights[row + 1, column + 1] - z)
            north_west = (west, north, heights[row + 1, column] - z)
            on_south_east_half = _on_triangle(south_west, south_east, north_east)
            on_north_west_half = _on_triangle(south_west, north_east, north_west)
            for found in (on_south_east_half, on_north_west_half):
                if dot(found, found) < dot(nearest, nearest):
                    nearest = found
    # Ground never overhangs, so a point below the nearest one is buried.
    sign = 1.0 if nearest[2] <= 0 else -1.0
    away = unit(scaled(-sign, nearest))
    return sign * length(nearest), away
