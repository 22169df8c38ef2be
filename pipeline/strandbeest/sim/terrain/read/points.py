"""A list of x, y, z points, on a lattice or scattered, as a grid of heights."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.files.tables.sheet import Sheet
from strandbeest.sim.terrain.grid import Survey, has_no_data, spread
from strandbeest.sim.terrain.read import geodesy

_MM_M = 0.001
_EVEN_STEPS = 0.02  # of a step, which coordinates rounded for printing stay within
_LEAST_LATTICE_SHARE = 0.5
_CORE_PERCENTILES = (5, 95)
_STRAY_CORE_SIDES = 20
"""A point this many times farther out than the bulk is wide would leave the map all but empty."""
_THINNEST = 1e-6  # width over length, below which points lie on a line


def survey_points(
    sheet: Sheet,
    points: Floats,
    lines: NDArray[np.int64],
    grid: int,
    units_m: Sequence[float | None] = (None, None, None),
    in_degrees: bool = False,
) -> Survey:
    """Turn points into a grid. Of several at one place, the highest counts.

    Args:
        sheet: The file, for messages.
        points: (point, 3) for east, north and up.
        lines: The line of each point.
        grid: How many heights each way to sample, if the points form no lattice.
        units_m: The unit of each column, where the header gives it.
        in_degrees: Whether east and north are longitude and latitude on the Earth.

    Returns:
        The ground over the points' bounding box.

    Raises:
        InputError: A point has no place or lies far from the rest, or they cover no area.
    """
    for line in lines[~np.isfinite(points[:, :2]).all(axis=1)]:
        raise sheet.error(line, "this point lacks its x or its y.")
    places = points[:, :2]
    heights = np.where(has_no_data(points[:, 2]), np.nan, points[:, 2])
    x_m, y_m, z_m = units_m
    doubt = ""
    if not (in_degrees or x_m or y_m):
        in_degrees = _seem_degrees(places, heights)
        if in_degrees or _seem_degrees(places[:, ::-1], heights):
            doubt = "its x and y look like degrees. If so, name those columns lon and lat"
        elif z_m not in (None, _MM_M, 1):
            doubt = "its heights have a unit, but its x and y have none. Name it, as in x (m)"
    if in_degrees:
        places = _in_metres(sheet, places, lines)
        plan_m = 1.0
    else:
        plan_m = x_m or y_m or z_m or _MM_M
        places = places * [1, (y_m or plan_m) / plan_m]
    _refuse_strays(sheet, places, lines)
    places = places - places.min(axis=0)  # survey coordinates are huge, and would swamp a cell
    if not covers_area(places):
        raise InputError(f"{sheet.path} has points on one line, and a map needs an area.")
    lattice = on_lattice(places, heights)
    gridded = _interpolated(sheet, places, heights, grid) if lattice is None else lattice
    width, depth = places.max(axis=0).tolist()
    in_mm = plan_m == _MM_M and not doubt
    return Survey(gridded[::-1], width, depth, (z_m or plan_m) / plan_m, in_mm, doubt)


def covers_area(places: Floats) -> bool:
    if len(places) < 3:
        return False
    across, along = np.linalg.eigvalsh(np.cov(places.T))
    return bool(across > along * _THINNEST**2)


def is_even(values: Floats) -> bool:
    """Whether the values rise or fall in equal steps."""
    if len(values) < 2 or not np.isfinite(values).all():
        return False
    step = (values[-1] - values[0]) / (len(values) - 1)
    return bool(step and (abs(np.diff(values) - step) <= _EVEN_STEPS * abs(step)).all())


def on_lattice(places: Floats, heights: Floats) -> Floats | None:
    """The heights with the first row south, if the points fill most of an even lattice."""
    xs = np.unique(places[:, 0])
    ys = np.unique(places[:, 1])
    if len(places) < _LEAST_LATTICE_SHARE * len(xs) * len(ys) or not (is_even(xs) and is_even(ys)):
        return None
    lattice = np.full((len(ys), len(xs)), np.nan)
    cells = np.searchsorted(ys, places[:, 1]), np.searchsorted(xs, places[:, 0])
    np.fmax.at(lattice, cells, heights)
    return lattice


def _seem_degrees(places: Floats, heights: Floats) -> bool:
    low = places.min(axis=0)
    high = places.max(axis=0)
    cell = (high - low).max() / math.sqrt(len(places))
    return geodesy.seem_degrees(low, high, cell, spread(heights))


def _in_metres(sheet: Sheet, degrees: Floats, lines: NDArray[np.int64]) -> Floats:
    for row in np.flatnonzero((abs(degrees) > [360, 90]).any(axis=1)):
        longitude, latitude = degrees[row]
        cause = f"longitude {longitude:g} and latitude {latitude:g} are not on the globe."
        raise sheet.error(lines[row], cause)
    longitudes, latitudes = degrees.T
    east = (longitudes - longitudes[0] + 180) % 360 - 180  # a map may cross the date line
    middle = (latitudes.min() + latitudes.max()) / 2
    return np.column_stack([east, latitudes]) * geodesy.metres_per_degree(middle)


def _refuse_strays(sheet: Sheet, places: Floats, lines: NDArray[np.int64]) -> None:
    low = np.percentile(places, _CORE_PERCENTILES[0], axis=0, method="higher")
    high = np.percentile(places, _CORE_PERCENTILES[1], axis=0, method="lower")
    reach = _STRAY_CORE_SIDES * (high - low).max()
    if reach > 0:
        for line in lines[((places < low - reach) | (places > high + reach)).any(axis=1)]:
            text = sheet.lines[line - 1].strip()[:60]
            raise sheet.error(line, f"{text} lies far from all the other points.")


def _interpolated(sheet: Sheet, places: Floats, heights: Floats, grid: int) -> Floats:
    """Flat triangles between the points, and the nearest point's height outside them all."""
    from scipy.interpolate import griddata  # slow to import, and no other terrain needs it

    sides = places.max(axis=0)
    kept = np.flatnonzero(np.isfinite(heights))
    if len(kept) > grid * grid:
        thinned = kept[_nearest_to_nodes(places[kept] * (grid - 1) / sides, grid)]
        kept = thinned if covers_area(places[thinned]) else kept
    kept = kept[np.argsort(-heights[kept])]
    _, highest = np.unique(places[kept] @ [1, 1j], return_index=True)
    places = places[kept[highest]]
    heights = heights[kept[highest]]
    if not covers_area(places):
        raise InputError(f"{sheet.path} has too few points with a height to cover an area.")
    nodes = np.stack(np.meshgrid(*(np.linspace(0, side, grid) for side in sides)), axis=-1)
    gridded = griddata(places, heights, nodes, method="linear")
    outside = np.isnan(gridded)
    gridded[outside] = griddata(places, heights, nodes[outside], method="nearest")
    return gridded


def _nearest_to_nodes(cells: Floats, grid: int) -> NDArray[np.bool_]:
    """Which points are the nearest to a node. To triangulate the rest would add only time."""
    nodes = np.rint(cells)
    distances = np.hypot(*(cells - nodes).T)
    node = (nodes[:, 1] * grid + nodes[:, 0]).astype(int)
    least = np.full(grid * grid, np.inf)
    np.minimum.at(least, node, distances)
    return distances == least[node]
