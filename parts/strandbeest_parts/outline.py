"""2D shapes that the parts are drawn with. Points are complex numbers x + iy."""

from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon

QUARTER_SEGMENTS = 16
"""How many straight edges stand for a quarter of a circle."""
_BOW_POINTS = 33
"""An odd number, so that one is in the middle."""
_LEAST_SAGITTA_MM = 1e-6
"""A flatter bow is taken as straight, since its formula would divide by nearly nothing."""

Points = NDArray[np.complex128]


def xy(points: Iterable[complex] | Points) -> NDArray[np.float64]:
    points = np.asarray(points, dtype=complex)
    return np.stack([points.real, points.imag], axis=-1)


def vertices(shape: shapely.Geometry) -> Points:
    return shapely.get_coordinates(shape) @ np.array([1, 1j])


def moved(
    shape: shapely.Geometry, to: complex = 0, turn: complex = 1, mirrored: bool = False
) -> shapely.Geometry:
    """Mirror in the x axis if asked, then turn, then shift."""
    y_axis = np.array([1, -1j if mirrored else 1j])
    return shapely.transform(shape, lambda points: xy(points @ y_axis * turn + to))


def disc(diameter: float, centre: complex = 0) -> Polygon:
    point = shapely.Point(centre.real, centre.imag)
    return point.buffer(diameter / 2, quad_segs=QUARTER_SEGMENTS)


def regular(sides: int, across_flats: float, centre: complex = 0, facing: complex = 1) -> Polygon:
    """A square or a hexagon with one flat toward `facing`."""
    half_steps = 2 * np.arange(sides) + 1
    directions = np.exp(1j * np.pi * half_steps / sides)
    corners = directions * across_flats / 2 / np.cos(np.pi / sides)
    return Polygon(xy(centre + corners * facing))


def bow(start: complex, end: complex, sagitta: float, count: int = _BOW_POINTS) -> Points:
    """Points along a circular arc whose middle is `sagitta` to the left of the straight line."""
    along = np.linspace(0, 1, count)
    if abs(sagitta) > _LEAST_SAGITTA_MM:
        sweep = -4 * np.arctan(2 * sagitta / abs(end - start))
        # An arc of the unit circle, moved so that it runs from 0 to 1.
        arc = np.exp(1j * sweep * along) - 1
        chord = np.exp(1j * sweep) - 1
        along = arc / chord
    return start + (end - start) * along


def bar(
    start: complex, end: complex, width: float, sagitta: float = 0, end_width: float | None = None
) -> Polygon:
    """A bar with round ends, straight or bowed, that may taper to `end_width`."""
    count = _BOW_POINTS if sagitta else 2
    centres = bow(start, end, sagitta=sagitta, count=count)
    if end_width is None or end_width == width:
        line = shapely.LineString(xy(centres))
        return line.buffer(width / 2, quad_segs=QUARTER_SEGMENTS)
    widths = np.linspace(width, end_width, count)
    discs = [disc(diameter, centre) for diameter, centre in zip(widths, centres, strict=True)]
    neighbours = shapely.union(discs[:-1], discs[1:])
    return shapely.union_all(shapely.convex_hull(neighbours))


def filleted(shapes: Iterable[Polygon], radius: float) -> Polygon:
    """The union, with every inside corner rounded. Windows too small for the radius close up."""
    whole = shapely.union_all(list(shapes))
    swollen = whole.buffer(radius, quad_segs=QUARTER_SEGMENTS)
    return swollen.buffer(-radius, quad_segs=QUARTER_SEGMENTS)


def grown(shape: Polygon, distance: float) -> Polygon:
    """Every edge moved outward, with corners kept sharp."""
    return shape.buffer(distance, join_style="mitre") if distance else shape
