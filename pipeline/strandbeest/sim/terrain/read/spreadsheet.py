"""A table as terrain: either a grid of heights in mm, or a list of points."""

from pathlib import Path

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.files.tables.cells import is_index_name, unit_m, words
from strandbeest.files.tables.table import Table, find_columns, open_table
from strandbeest.sim.terrain.grid import Survey, has_no_data
from strandbeest.sim.terrain.read import labels
from strandbeest.sim.terrain.read.points import covers_area, on_lattice, survey_points

MOST_MB = 250
_EAST = ("x", "e", "east", "easting", "eastings")
_NORTH = ("y", "n", "north", "northing", "northings")
_LONGITUDE = ("lon", "long", "lng", "longitude")
_LATITUDE = ("lat", "latitude")
_HEIGHT = ("z", "h", "height", "elevation", "elev", "ele", "altitude", "alt", "level", "rl")
_INITIALS = ("e", "n", "h")
_DEPTH = ("depth",)
_VALUE = ("value", "band1", "dem")

# For three columns whose header, if any, does not tell points from heights:
_FEWEST_POINTS = 4
_FULL_LATTICE_SHARE = 0.75
_LEAST_NEW_PLACES = 0.7  # a survey seldom has two heights at one place
_MOST_ROWS_COMPARED = 1000
_SURVEY_OFFSET = 10_000  # more than any two heights in one row differ by, in metres or in mm
_ALIKE_SPREADS = 3  # the columns of one grid vary about as much as each other
_ALIKE_CORRELATION = 0.5
_MOST_ROWS_SURELY_GRID = 8
_FEWEST_ROWS_SURELY_POINTS = 30
_LONGEST_STRIP_ROWS = 100  # three columns are then 80 mm wide: too narrow to walk on


def read_heights(path: Path, grid: int) -> Survey:
    """Titles, a header and row labels are passed over. `grid` is for scattered points."""
    table = open_table(path, _names_coordinates, MOST_MB)
    if not table.head:
        raise InputError(f"{path} has no rows of numbers.")
    if _names_coordinates(table.names):
        return _named_points(table, grid)
    columns = table.filled_columns()
    if path.suffix.lower() == ".xyz":
        if len(columns) < 3:
            raise table.sheet.error(table.head[0][0], "a point should be an x, a y and a z.")
        return survey_points(table.sheet, *table.numbers(columns[:3], columns.stop), grid)
    heights, lines, sides = labels.read_inside_labels(table, columns)
    if not sides and heights.shape[1] == 3:
        filled = ~np.isnan(heights).all(axis=1)
        if _are_points(table, heights[filled]):
            return survey_points(table.sheet, heights[filled], lines[filled], grid)
    width, depth = sides or (heights.shape[1] - 1, heights.shape[0] - 1)
    return Survey(heights, width, depth, in_mm=True)


def _names_coordinates(names: list[str]) -> bool:
    """Two of the three are enough, so that a misspelt third is refused."""
    if "a b c d" in " ".join(names).lower():  # a spreadsheet's column letters reach X, Y and Z
        return False
    axes = (_EAST + _LONGITUDE, _NORTH + _LATITUDE, _HEIGHT + _DEPTH)
    found = [tuple(find_columns(names, spellings)) for spellings in axes]
    return len({columns for columns in found if 1 <= len(columns) <= 2}) >= 2


def _named_points(table: Table, grid: int) -> Survey:
    x = _column(table, _EAST)
    y = _column(table, _NORTH)
    longitude = table.column(_LONGITUDE)
    latitude = table.column(_LATITUDE)
    in_degrees = longitude is not None and latitude is not None and (x is None or y is None)
    if in_degrees:
        x = longitude
        y = latitude
    z = _column(table, _HEIGHT)
    upward = 1
    if z is None and (z := table.column(_DEPTH)) is not None:
        upward = -1
    if z is None:
        z = table.column(_VALUE)
    if x is None or y is None or z is None:
        lacking = "x" if x is None else "y" if y is None else "z"
        names = ", ".join(name for name in table.names if not is_index_name(name))
        cause = f"no column is named {lacking} among {names}. Use x, y and z, or lon, lat and z."
        raise table.sheet.error(table.header_line, cause)
    columns = [x, y, z]
    width = len(table.names)
    if labels.has_unnamed_counter(table):
        columns = [index + 1 for index in columns]
        width += 1
    points, lines = table.numbers(columns, width)
    points[:, 2] = np.where(has_no_data(points[:, 2]), np.nan, upward * points[:, 2])
    units_m = [unit_m(table.names[index]) for index in (x, y, z)]
    in_degrees = in_degrees or not {"deg", "degrees"}.isdisjoint(words(table.names[x]))
    return survey_points(table.sheet, points, lines, grid, units_m, in_degrees)


def _column(table: Table, spellings: tuple[str, ...]) -> int | None:
    """An initial counts last, since `n` beside `y` is a count and not a northing."""
    found = table.column([name for name in spellings if name not in _INITIALS])
    return table.column(spellings) if found is None else found


def _are_points(table: Table, rows: Floats) -> bool:
    """Tell x, y and z from a grid that is three heights wide, or refuse to."""
    placed = rows[~has_no_data(rows[:, :2]).any(axis=1)]
    if len(placed) < _FEWEST_POINTS or not covers_area(placed[:, :2]):
        return False
    is_series = labels.is_series(table.names[-3:])
    if _fill_a_lattice(placed) and not (is_series and len(placed) <= _MOST_ROWS_SURELY_GRID):
        return True
    whole = placed[~has_no_data(placed[:, 2])]
    if len(whole) < _FEWEST_POINTS:
        return False
    if np.ptp(np.median(whole, axis=0)) > _SURVEY_OFFSET:
        return True
    if len(whole) <= _MOST_ROWS_SURELY_GRID or is_series:
        return False
    start = whole[:_MOST_ROWS_COMPARED]
    if _visits(start) < _LEAST_NEW_PLACES * len(np.unique(start, axis=0)):
        return False
    spreads = whole.std(axis=0)
    if not spreads[:2].all():
        return False
    is_short = len(whole) <= _LONGEST_STRIP_ROWS
    in_step = np.corrcoef(whole[:, :2].T).min() > _ALIKE_CORRELATION
    is_flat = spreads[2] * _ALIKE_SPREADS < spreads[:2].min()
    is_alike = spreads.max() <= _ALIKE_SPREADS * spreads.min()
    if (in_step and (is_short or not is_flat)) or (is_alike and is_short):
        return False
    if is_flat and len(whole) >= _FEWEST_ROWS_SURELY_POINTS:
        return True
    raise InputError(
        f"{table.path} could be a list of points or a grid three heights wide. "
        "Put x,y,z or lon,lat,z above points, or h1,h2,h3 above a grid."
    )


def _visits(rows: Floats) -> int:
    """How many different places the first two columns give."""
    return len(np.unique(rows[:, :2], axis=0))


def _fill_a_lattice(rows: Floats) -> bool:
    """Whether the first two columns visit most of a lattice, seldom coming back to a place."""
    lattice = on_lattice(rows[:, :2], np.zeros(len(rows)))
    if lattice is None:
        return False
    places = int(np.count_nonzero(lattice == 0))
    if places < max(_FEWEST_POINTS, _FULL_LATTICE_SHARE * max(lattice.size, len(rows))):
        return False
    # A few whole heights can fill a small lattice by chance, but hardly row by row.
    steps = np.diff(rows[:, :2], axis=0)
    slow = int(np.count_nonzero(steps, axis=0).argmin())
    along = steps[steps[:, slow] == 0, 1 - slow]
    by_rows = all((each >= 0).all() or (each <= 0).all() for each in (steps[:, slow], along))
    return by_rows or places >= _FEWEST_ROWS_SURELY_POINTS
