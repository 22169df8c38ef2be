"""Telling a grid's heights from the labels along its top and down its side."""

import re

import numpy as np
from numpy.typing import NDArray

from strandbeest.arrays import Floats
from strandbeest.files.tables.cells import is_counting, is_index_name, is_number, is_word, words
from strandbeest.files.tables.table import Table
from strandbeest.sim.terrain.read.points import is_even

_ROW_NAMES = frozenset({"row", "rows", "id", "line", "y", "north", "northing", "lat", "latitude"})
_UNLIKE = 3
"""Labels differ from the heights beside them by this many times the usual step, or more."""


def read_inside_labels(
    table: Table, columns: range
) -> tuple[Floats, NDArray[np.int64], tuple[float, float] | None]:
    """Read a grid without its labels.

    Args:
        table: The grid, with any header of words already found.
        columns: The columns that hold anything.

    Returns:
        The heights, the line of each row, and the width and depth if the labels are coordinates.

    Raises:
        InputError: A cell is bad, or the first row and column could be labels or heights.
    """
    side = [cells[columns.start] for _, cells in table.head]
    corner = side[0]
    is_named = is_word(corner) and not any(map(str.isdigit, corner))
    is_framed = len(columns) > 2 and len(side) > 2 and not any(map(is_word, side[1:]))
    if is_framed and (is_named or not corner) and not _has_header(table, columns):
        framed = _inside_coordinates(table, columns, is_named)
        if framed:
            return framed
    labelled = _has_row_labels(table, columns, side)
    heights, lines = table.numbers(columns[labelled:], columns.stop, keep_empty_rows=True)
    top = table.head[0][1][columns.start + labelled :]
    if len(heights) > 2 and len(top) > 2 and is_counting(top) and _first_row_is_unlike(heights):
        return heights[1:], lines[1:], None
    if labelled and not table.names and not corner and _is_ordered(heights[0]):
        return heights[1:], lines[1:], None  # the only row with no label labels the columns
    return heights, lines, None


def is_series(names: list[str]) -> bool:
    """Whether names go on alike, as V1, V2, V3 and A, B, C do."""
    stems = {re.sub(r"[\d.]+", "", name) for name in names}
    return bool(names) and (len(stems) == 1 or names[:2] in (["A", "B"], ["a", "b"]))


def has_unnamed_counter(table: Table) -> bool:
    """R counts the rows in a first column that has no cell in the header."""
    is_wider = all(len(cells) == len(table.names) + 1 for _, cells in table.head)
    return bool(table.names) and is_wider and is_counting([cells[0] for _, cells in table.head])


def _has_header(table: Table, columns: range) -> bool:
    return len(table.names) >= columns.stop


def _has_row_labels(table: Table, columns: range, side: list[str]) -> bool:
    if any(map(is_word, side)) and not any(map(is_number, side)):
        return True
    if not _has_header(table, columns):
        return has_unnamed_counter(table)
    name = table.names[columns.start]
    if is_index_name(name):
        return True
    if is_series(table.names[columns.start :]):
        return False
    return is_counting(side) or not _ROW_NAMES.isdisjoint(words(name))


def _inside_coordinates(
    table: Table, columns: range, is_named: bool
) -> tuple[Floats, NDArray[np.int64], tuple[float, float]] | None:
    """None if the first row and column are heights after all, beside a corner with no data."""
    top = table.head[0][1][columns.start + 1 :]
    xs = np.full(len(columns) - 1, np.nan)
    for index, cell in enumerate(top[: len(xs)]):
        xs[index] = float(cell) if is_number(cell) else np.nan
    if not _is_ordered(xs):
        return None
    below = Table(table.sheet, table.names, table.header_line, table.head[1:])
    values, lines = below.numbers(columns, columns.stop, keep_empty_rows=True)
    labelled = ~np.isnan(values).all(axis=1)
    ys = values[labelled, 0]
    heights = values[:, 1:]
    if not _is_ordered(ys):
        return None
    if len(ys) < len(values):
        ys = np.interp(np.arange(len(values)), np.flatnonzero(labelled), ys)
    line = table.head[0][0]
    are_even = is_even(xs) and is_even(ys)
    top_is_unlike = _first_row_is_unlike(np.vstack([xs, heights]))
    side_is_unlike = _first_row_is_unlike(values.T)
    # Ground may have a wall along one edge, so only even steps make one edge enough. Any two
    # values are evenly spaced.
    are_steps = are_even and min(len(xs), len(ys)) > 2
    unlike = (top_is_unlike or side_is_unlike) if are_steps else (top_is_unlike and side_is_unlike)
    if not is_named and not unlike:
        if not are_steps or is_even(heights[0]):
            return None
        cause = (
            "this row and the first column could be coordinates or heights. "
            "Write y/x in the corner for coordinates, or NaN for heights."
        )
        raise table.sheet.error(line, cause)
    if not are_even:
        cause = "the coordinates in this row or in the first column are missing or uneven."
        raise table.sheet.error(line, f"{cause} Give the heights as a list of x, y, z points.")
    return heights, lines, (float(np.ptp(xs)), float(np.ptp(ys)))


def _is_ordered(values: Floats) -> bool:
    """Whether the values that are there all rise, or all fall."""
    steps = np.diff(values[np.isfinite(values)])
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def _first_row_is_unlike(rows: Floats) -> bool:
    jumps = np.nan_to_num(abs(np.diff(rows, axis=0))).mean(axis=1)
    return bool(jumps[0] > _UNLIKE * np.median(jumps[1:]))
