"""Telling a list of points from a grid of heights, where no header does."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.files.tables.names import is_series
from strandbeest.files.tables.table import Table
from strandbeest.sim.terrain.read.points import covers_area, is_even, on_lattice
from strandbeest.sim.terrain.survey import has_no_data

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
_MOST_POINT_COLUMNS = 24  # a lidar point with every attribute has about 20
_LEADING_COLUMNS = 4  # x and y come first, or after an id and a time
_LIST_ROWS_PER_COLUMN = 2  # a list of points is far longer than it is wide


def are_points(table: Table, rows: Floats) -> bool:
    """Tell x, y and z from a grid that is three heights wide, or refuse to."""
    placed = rows[~has_no_data(rows[:, :2]).any(axis=1)]
    if len(placed) < _FEWEST_POINTS or not covers_area(placed[:, :2]):
        return False
    has_series_header = is_series(table.names[-3:])
    is_small_named_grid = has_series_header and len(placed) <= _MOST_ROWS_SURELY_GRID
    if _fill_a_lattice(placed[:, :2]) and not is_small_named_grid:
        return True
    whole = placed[~has_no_data(placed[:, 2])]
    if len(whole) < _FEWEST_POINTS:
        return False
    if _has_survey_coordinates(whole):
        return True
    if len(whole) <= _MOST_ROWS_SURELY_GRID or has_series_header or _revisits_places(whole):
        return False
    spreads = whole.std(axis=0)
    if not spreads[:2].all():
        return False
    is_short = len(whole) <= _LONGEST_STRIP_ROWS
    is_flat = spreads[2] * _ALIKE_SPREADS < spreads[:2].min()
    if _are_in_step(whole[:, :2]) and (is_short or not is_flat):
        return False
    if _are_alike(spreads) and is_short:
        return False
    if is_flat and len(whole) >= _FEWEST_ROWS_SURELY_POINTS:
        return True
    raise InputError(
        f"{table.path} could be a list of points or a grid three heights wide. "
        "Put x,y,z or lon,lat,z above points, or h1,h2,h3 above a grid."
    )


def refuse_wide_points(table: Table, rows: Floats) -> None:
    """Ask for a header if four or more columns may be points with ids, colours or the like."""
    row_count, column_count = rows.shape
    if column_count > _MOST_POINT_COLUMNS or row_count <= column_count:
        return
    if is_series(table.names[-column_count:]):
        return
    if _may_be_points(rows):
        raise InputError(
            f"{table.path} could be a list of points or a grid {column_count} heights wide. "
            "Name each column above points, as in id,x,y,z or x,y,z,r,g,b, "
            "or put h1,h2,h3… above a grid."
        )


def _may_be_points(rows: Floats) -> bool:
    known = ~has_no_data(rows)
    mostly_known = known.mean(axis=0) > 0.5
    whole = rows[known[:, mostly_known].all(axis=1)][:, mostly_known]
    if len(whole) < _FEWEST_POINTS or whole.shape[1] < 3:
        return False
    starts_with_ids = (np.diff(whole[:, 0]) == 1).all() and not is_even(whole[:, 1])
    if starts_with_ids or _has_survey_coordinates(whole):
        return True
    leading = whole[:, :_LEADING_COLUMNS]
    neighbours = [leading[:, at : at + 2] for at in range(leading.shape[1] - 1)]
    pairs = [pair for pair in neighbours if covers_area(pair)]
    if any(map(_fill_a_lattice, pairs)):
        return True
    if len(rows) < _LIST_ROWS_PER_COLUMN * rows.shape[1]:
        return False
    # Neighbouring heights rise and fall together, unless the ground is rough all over.
    spreads = whole.std(axis=0)
    is_level = np.ptp(whole.mean(axis=0)) <= _ALIKE_SPREADS * spreads.min()
    is_rough_ground = _are_alike(spreads) and is_level
    return not is_rough_ground and not all(map(_are_in_step, pairs))


def _has_survey_coordinates(rows: Floats) -> bool:
    return bool(np.ptp(np.median(rows, axis=0)) > _SURVEY_OFFSET)


def _are_in_step(pair: Floats) -> bool:
    return bool(np.corrcoef(pair.T).min() > _ALIKE_CORRELATION)


def _are_alike(spreads: Floats) -> bool:
    return bool(spreads.max() <= _ALIKE_SPREADS * spreads.min())


def _revisits_places(rows: Floats) -> bool:
    """Whether the first two columns often repeat while the third differs."""
    start = rows[:_MOST_ROWS_COMPARED]
    places = np.unique(start[:, :2], axis=0)
    points = np.unique(start, axis=0)
    return len(places) < _LEAST_NEW_PLACES * len(points)


def _fill_a_lattice(places: Floats) -> bool:
    """Whether two columns visit most of a lattice, seldom coming back to a place."""
    lattice = on_lattice(places, heights=np.zeros(len(places)))
    if lattice is None:
        return False
    visited = int(np.count_nonzero(lattice == 0))
    enough = _FULL_LATTICE_SHARE * max(lattice.size, len(places))
    if visited < max(_FEWEST_POINTS, enough):
        return False
    # A few whole heights can fill a small lattice by chance, but hardly row by row.
    steps = np.diff(places, axis=0)
    slow_axis = int(np.count_nonzero(steps, axis=0).argmin())
    between_rows = steps[:, slow_axis]
    along_rows = steps[between_rows == 0, 1 - slow_axis]
    by_rows = _go_one_way(between_rows) and _go_one_way(along_rows)
    return by_rows or visited >= _FEWEST_ROWS_SURELY_POINTS


def _go_one_way(steps: Floats) -> bool:
    return bool((steps >= 0).all() or (steps <= 0).all())
