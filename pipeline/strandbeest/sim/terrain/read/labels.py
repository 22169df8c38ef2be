"""Telling a grid's heights from the labels along its top and down its side."""

import numpy as np
from numpy.typing import NDArray

from strandbeest.arrays import Floats
from strandbeest.files.tables.cells import is_counting, is_number, is_word
from strandbeest.files.tables.names import is_index_name, is_series, words
from strandbeest.files.tables.table import Table

_ROW_NAMES = frozenset({"row", "rows", "id", "line", "y", "north", "northing", "lat", "latitude"})
_UNLIKE = 3
"""Labels differ from the heights beside them by this many times the usual step, or more."""


def read_inside_labels(table: Table, columns: range) -> tuple[Floats, NDArray[np.int64]]:
    """Read a grid without its labels.

    Args:
        table: The grid, with any header of words already found.
        columns: The columns that hold anything.

    Returns:
        The heights, and the line of each row.

    Raises:
        InputError: A cell is bad.
    """
    side = table.head_column(columns.start)
    has_row_labels = _has_row_labels(table, columns, side)
    inside = columns[1:] if has_row_labels else columns
    heights, lines = table.numbers(inside, width=columns.stop, keep_empty_rows=True)

    _, first_cells = table.head[0]
    top = first_cells[inside.start :]
    top_counts = len(heights) > 2 and len(top) > 2 and is_counting(top)
    if top_counts and first_row_is_unlike(heights):
        return heights[1:], lines[1:]
    only_top_lacks_a_label = has_row_labels and not table.names and not side[0]
    if only_top_lacks_a_label and is_ordered(heights[0]):
        return heights[1:], lines[1:]
    return heights, lines


def has_unnamed_counter(table: Table) -> bool:
    """R counts the rows in a first column that has no cell in the header."""
    is_wider = all(len(cells) == len(table.names) + 1 for _, cells in table.head)
    return bool(table.names) and is_wider and is_counting(table.head_column(0))


def has_header(table: Table, columns: range) -> bool:
    return len(table.names) >= columns.stop


def is_ordered(values: Floats) -> bool:
    """Whether the values that are there all rise, or all fall."""
    steps = np.diff(values[np.isfinite(values)])
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def first_row_is_unlike(rows: Floats) -> bool:
    differences = np.nan_to_num(abs(np.diff(rows, axis=0)))
    jumps = differences.mean(axis=1)
    return bool(jumps[0] > _UNLIKE * np.median(jumps[1:]))


def _has_row_labels(table: Table, columns: range, side: list[str]) -> bool:
    if any(map(is_word, side)) and not any(map(is_number, side)):
        return True
    if not has_header(table, columns):
        return has_unnamed_counter(table)
    name = table.names[columns.start]
    if is_index_name(name):
        return True
    if is_series(table.names[columns.start :]):
        return False
    return is_counting(side) or not _ROW_NAMES.isdisjoint(words(name))
