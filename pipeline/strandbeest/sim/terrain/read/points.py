"""A list of x, y, z points, on a lattice or scattered, as a grid of heights."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.files.tables.sheet import Sheet
from strandbeest.files.tables.units import MILLIMETRE_M
from strandbeest.sim.terrain.read import geodesy
from strandbeest.sim.terrain.read.geodesy import HALF_TURN_DEG, POLE_DEG, TURN_DEG
from strandbeest.sim.terrain.survey import Survey, has_no_data, spread

_SHOWN_CHARACTERS = 60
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
    unplaced_lines = lines[~np.isfinite(points[:, :2]).all(axis=1)]
    if unplaced_lines.size:
        raise sheet.error(unplaced_lines[0], "this point lacks its x or its y.")
    places = points[:, :2]
    heights = np.where(has_no_data(points[:, 2]), np.nan, points[:, 2])
    x_m, y_m, z_m = units_m
    doubt = ""
    if not (in_degrees or x_m or y_m):
        in_degrees = _seem_degrees(places, heights)
        if in_degrees or _seem_degrees(places[:, ::-1], heights):
            doubt = "its x and y look like degrees. If so, name those columns lon and lat"
        elif z_m not in (None, MILLIMETRE_M, 1):
            doubt = "its heights have a unit, but its x and y have none. Name it, as in x (m)"
    if in_degrees:
        places = _in_metres(sheet, places, lines)
        plan_m = 1.0
    else:
        plan_m = x_m or y_m or z_m or MILLIMETRE_M
        y_per_x_unit = (y_m or plan_m) / plan_m
        places = places * [1, y_per_x_unit]
    _refuse_strays(sheet, places, lines)
    places = places - places.min(axis=0)  # survey coordinates are huge, and would swamp a cell
    if not covers_area(places):
        raise InputError(f"{sheet.path} has points on one line, and a map needs an area.")
    gridded = on_lattice(places, heights)
    if gridded is None:
        gridded = _interpolated(sheet, places, heights, grid)
    width, depth = places.max(axis=0).tolist()
    return Survey(
        gridded[::-1],
        width=width,
        depth=depth,
        height_per_width_unit=(z_m or plan_m) / plan_m,
        in_mm=plan_m == MILLIMETRE_M and not doubt,
        doubt=doubt,
    )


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
    errors = abs(np.diff(values) - step)
    return bool(step and (errors <= _EVEN_STEPS * abs(step)).all())


def on_lattice(places: Floats, heights: Floats) -> Floats | None:
    """The heights with the first row south, if the points fill most of an even lattice."""
    xs = np.unique(places[:, 0])
    ys = np.unique(places[:, 1])
    is_sparse = len(places) < _LEAST_LATTICE_SHARE * len(xs) * len(ys)
    if is_sparse or not (is_even(xs) and is_even(ys)):
        return None
    lattice = np.full((len(ys), len(xs)), np.nan)
    rows = np.searchsorted(ys, places[:, 1])
    columns = np.searchsorted(xs, places[:, 0])
    np.fmax.at(lattice, (rows, columns), heights)
    return lattice


def _seem_degrees(places: Floats, heights: Floats) -> bool:
    low = places.min(axis=0)
    high = places.max(axis=0)
    cell = (high - low).max() / math.sqrt(len(places))
    return geodesy.seem_degrees(low, high, cell=cell, relief=spread(heights))


def _in_metres(sheet: Sheet, degrees: Floats, lines: NDArray[np.int64]) -> Floats:
    is_off_globe = (abs(degrees) > [TURN_DEG, POLE_DEG]).any(axis=1)
    if is_off_globe.any():
        row = is_off_globe.argmax()
        longitude, latitude = degrees[row]
        cause = f"longitude {longitude:g} and latitude {latitude:g} are not on the globe."
        raise sheet.error(lines[row], cause)
    longitudes, latitudes = degrees.T
    # A map may cross the date line.
    east = (longitudes - longitudes[0] + HALF_TURN_DEG) % TURN_DEG - HALF_TURN_DEG
    middle = (latitudes.min() + latitudes.max()) / 2
    return np.column_stack([east, latitudes]) * geodesy.metres_per_degree(middle)


def _refuse_strays(sheet: Sheet, places: Floats, lines: NDArray[np.int64]) -> None:
    low = np.percentile(places, _CORE_PERCENTILES[0], axis=0, method="higher")
    high = np.percentile(places, _CORE_PERCENTILES[1], axis=0, method="lower")
    reach = _STRAY_CORE_SIDES * (high - low).max()
    is_stray = ((places < low - reach) | (places > high + reach)).any(axis=1)
    if reach > 0 and is_stray.any():
        line = lines[is_stray.argmax()]
        text = sheet.lines[line - 1].strip()[:_SHOWN_CHARACTERS]
        raise sheet.error(line, f"{text} lies far from all the other points.")


def _interpolated(sheet: Sheet, places: Floats, heights: Floats, grid: int) -> Floats:
    """Flat triangles between the points, and the nearest point's height outside them all."""
    from scipy.interpolate import griddata  # slow to import, and no other terrain needs it

    sides = places.max(axis=0)
    kept = np.flatnonzero(np.isfinite(heights))
    if len(kept) > grid * grid:
        cells = places[kept] * (grid - 1) / sides
        thinned = kept[_nearest_to_nodes(cells, grid)]
        if covers_area(places[thinned]):
            kept = thinned
    kept = kept[np.argsort(-heights[kept])]
    as_complex = places[kept] @ [1, 1j]  # far quicker to sort than pairs
    _, highest = np.unique(as_complex, return_index=True)
    places = places[kept[highest]]
    heights = heights[kept[highest]]
    if not covers_area(places):
        raise InputError(f"{sheet.path} has too few points with a height to cover an area.")
    axes = [np.linspace(0, side, grid) for side in sides]
    nodes = np.stack(np.meshgrid(*axes), axis=-1)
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
