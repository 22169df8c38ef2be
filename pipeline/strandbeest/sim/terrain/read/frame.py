"""A grid of heights with coordinates along its top and down its side."""

from dataclasses import replace

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.files.tables.cells import is_number, is_word
from strandbeest.files.tables.names import words
from strandbeest.files.tables.table import Table
from strandbeest.sim.terrain.read import geodesy
from strandbeest.sim.terrain.read.columns import LATITUDE, LONGITUDE
from strandbeest.sim.terrain.read.labels import first_row_is_unlike, has_header, is_ordered
from strandbeest.sim.terrain.read.points import is_even
from strandbeest.sim.terrain.survey import Survey, has_no_data, spread

_FEWEST_STEPS = 3  # any two values are evenly spaced
_FEWEST_SURE_STEPS = 4  # three whole heights can be evenly spaced by chance


def read_inside_coordinates(table: Table, columns: range) -> Survey | None:
    """Read a grid whose corner is empty or has a name.

    Args:
        table: The grid, with any header of words already found.
        columns: The columns that hold anything.

    Returns:
        The ground, or None if the first row and column are not coordinates.

    Raises:
        InputError: A cell is bad, the coordinates are uneven, or they could be heights.
    """
    corner, *side = table.head_column(columns.start)
    is_named = is_word(corner) and not any(map(str.isdigit, corner))
    if len(columns) <= 2 or len(side) < 2 or any(map(is_word, side)):
        return None
    if has_header(table, columns) or (corner and not is_named):
        return None
    xs = _top_row(table, columns)
    if not is_ordered(xs):
        return None
    below = replace(table, head=table.head[1:])
    values, _ = below.numbers(columns, width=columns.stop, keep_empty_rows=True)
    labelled = ~np.isnan(values).all(axis=1)
    ys = values[labelled, 0]
    if not is_ordered(ys):
        return None
    if len(ys) < len(values):
        ys = np.interp(np.arange(len(values)), np.flatnonzero(labelled), ys)
    if not is_named and not _are_coordinates(table, xs=xs, ys=ys, rows=values):
        return None
    if not (is_even(xs) and is_even(ys)):
        raise table.sheet.error(
            table.first_line,
            "the coordinates in this row or in the first column are missing or uneven. "
            "Give the heights as a list of x, y, z points.",
        )
    return _survey(table, corner, xs=xs, ys=ys, heights=values[:, 1:])


def refuse_unmarked_coordinates(table: Table, rows: Floats) -> None:
    """Refuse a grid whose first row and column seem coordinates, with a number in the corner."""
    corner = rows[0, 0]
    top = rows[0, 1:]
    side = rows[1:, 0]
    count = min(len(top), len(side))
    if table.names or count < _FEWEST_STEPS or not (is_ordered(top) and is_ordered(side)):
        return
    if has_no_data(top).any() or has_no_data(side).any():
        return
    unlike = [first_row_is_unlike(rows[:, 1:]), first_row_is_unlike(rows[1:].T)]
    if count < _FEWEST_SURE_STEPS:
        is_doubtful = corner == 0 and all(unlike)
    elif is_even(top) and is_even(side):
        # Ground with two straight edges has its corner in line with both.
        is_in_line = is_even(rows[0]) and is_even(rows[:, 0])
        is_doubtful = any(unlike) or not (is_in_line or has_no_data(corner))
    else:
        is_doubtful = all(unlike)
    if is_doubtful:
        raise _ambiguous(table, for_heights="put h1,h2,h3… above heights")


def _top_row(table: Table, columns: range) -> Floats:
    """The first row without its corner, with NaN wherever it has no number."""
    _, cells = table.head[0]
    xs = np.full(len(columns) - 1, np.nan)
    for index, cell in enumerate(cells[columns.start + 1 : columns.stop]):
        if is_number(cell):
            xs[index] = float(cell)
    return xs


def _are_coordinates(table: Table, xs: Floats, ys: Floats, rows: Floats) -> bool:
    """An empty corner may as well be a height with no data. `rows` has the first column in it."""
    heights = rows[:, 1:]
    unlike = [first_row_is_unlike(np.vstack([xs, heights])), first_row_is_unlike(rows.T)]
    are_steps = is_even(xs) and is_even(ys) and min(len(xs), len(ys)) >= _FEWEST_STEPS
    if not are_steps:
        return all(unlike)  # ground may have a wall along one edge
    if any(unlike):
        return True
    if is_even(heights[0]):
        return False
    raise _ambiguous(table, for_heights="NaN for heights")


def _ambiguous(table: Table, for_heights: str) -> InputError:
    return table.sheet.error(
        table.first_line,
        "this row and the first column could be coordinates or heights. "
        f"Write y/x in the corner for coordinates, or {for_heights}.",
    )


def _survey(table: Table, corner: str, xs: Floats, ys: Floats, heights: Floats) -> Survey:
    if xs[0] > xs[-1]:
        heights = heights[:, ::-1]
    width = float(np.ptp(xs))
    depth = float(np.ptp(ys))
    if not _is_in_degrees(table, corner, xs=xs, ys=ys, heights=heights):
        # A plain y may count down the page, so the first row stays north.
        return Survey(heights, width=width, depth=depth, in_mm=True)
    if ys[0] < ys[-1]:
        heights = heights[::-1]
    east_m, north_m = geodesy.metres_per_degree(float(ys.mean()))
    return Survey(heights, width=width * east_m, depth=depth * north_m, height_per_width_unit=1)


def _is_in_degrees(table: Table, corner: str, xs: Floats, ys: Floats, heights: Floats) -> bool:
    """Only the corner can say so. Its first name is that of the side."""
    names = [word for word in words(corner) if word in LATITUDE + LONGITUDE]
    low = np.array([xs.min(), ys.min()])
    high = np.array([xs.max(), ys.max()])
    advice = "Put latitude down the side, signed longitude along the top and lat/lon in the corner."
    if names:
        is_backward = not {"w", "west", "s", "south"}.isdisjoint(words(corner))
        if names[0] in LONGITUDE or is_backward or not geodesy.is_on_globe(low, high):
            cause = f"the coordinates beside {corner} cannot be placed on the globe."
            raise table.sheet.error(table.first_line, f"{cause} {advice}")
        return True
    cell = abs(xs[1] - xs[0])
    if not corner and geodesy.seem_degrees(low, high, cell=cell, relief=spread(heights)):
        cause = f"the coordinates look like degrees. {advice} If they are lengths, write y/x there."
        raise table.sheet.error(table.first_line, cause)
    return False
