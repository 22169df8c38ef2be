"""The foot path that a search is to follow, from a CSV file."""

from pathlib import Path

import numpy as np

from strandbeest.errors import InputError
from strandbeest.files.tables.cells import is_index_name, unit_m
from strandbeest.files.tables.table import Table, find_columns, open_table

_AXES = ("x", "y")
_TIME_NAMES = ("t", "time", "seconds", "frame", "step", "angle", "phase")
_MM_PER_M = 1000


def read_points(path: Path) -> list[list[float]]:
    """Read the columns named x and y, or else the only two columns.

    Args:
        path: A CSV file. Its values are in mm, unless the header gives another unit.

    Returns:
        The x and y of each point, in mm.

    Raises:
        InputError: The two columns cannot be told, or a cell in them is not a finite number.
    """
    table = open_table(path, _names_both_axes)
    if not table.head:
        raise InputError(f"{path} has no rows of numbers. A point is an x and a y, in mm.")
    columns = _columns(table)
    points, lines = table.numbers(columns, max(len(table.names), max(columns) + 1))
    for line in lines[~np.isfinite(points).all(axis=1)]:
        raise table.sheet.error(line, "a point should be two finite numbers, x and y in mm.")
    names = [table.names[index] if index < len(table.names) else "" for index in columns]
    units = [unit_m(name) for name in names]
    return (points * [unit * _MM_PER_M if unit else 1 for unit in units]).tolist()


def _names_both_axes(cells: list[str]) -> bool:
    x, y = (find_columns(cells, [axis]) for axis in _AXES)
    return bool(x and y) and x != y


def _columns(table: Table) -> list[int]:
    x, y = (table.column([axis]) for axis in _AXES)
    if x is not None and y is not None and x != y:
        return [x, y]
    if x != y:
        cause = f"no column is named {'x' if x is None else 'y'} among {', '.join(table.names)}."
        raise table.sheet.error(table.header_line, cause)
    spare = [index for index, name in enumerate(table.names) if is_index_name(name)]
    spare += find_columns(table.names, _TIME_NAMES)
    columns = [index for index in table.filled_columns() if index not in spare]
    if len(columns) != len(_AXES):
        cause = f"a point is two numbers, not {len(columns)}. Name two columns x and y in a header."
        raise table.sheet.error(table.head[0][0], cause)
    return columns
