"""The foot path that a search is to follow, from a CSV file."""

import re
from pathlib import Path

import numpy as np

from strandbeest.errors import InputError
from strandbeest.files.tables.header import open_table
from strandbeest.files.tables.names import (
    find_columns,
    is_index_name,
    is_series,
    stated_unit,
    words,
)
from strandbeest.files.tables.table import Table
from strandbeest.files.tables.units import MILLIMETRE_M, is_unit
from strandbeest.units import MM_PER_M

_AXES = ("x", "y")
_FORWARD = ("forward", "horizontal", "along")
_UP = ("up", "vertical", "height", "lift")
_WALKER_WORDS = ("foot", "toe", "path", "target")  # the foot in `x_foot` is no unit
_TIME_NAMES = ("t", "time", "seconds", "frame", "step", "angle", "phase")


def read_points(path: Path) -> list[list[float]]:
    """Read the columns named x and y, or else the only two columns.

    Args:
        path: A CSV file. Its values are in mm, unless the header gives another unit.

    Returns:
        The x and y of each point, in mm.

    Raises:
        InputError: The two columns or their units cannot be told, or a cell in them is not a
            finite number.
    """
    table = open_table(path, _names_both_axes)
    if not table.head:
        raise InputError(f"{path} has no rows of numbers. A point is an x and a y, in mm.")
    columns = _columns(table)
    width = max(len(table.names), max(columns) + 1)
    points, lines = table.numbers(columns, width)
    bad_lines = lines[~np.isfinite(points).all(axis=1)]
    if bad_lines.size:
        cause = "a point should be two finite numbers, x and y in mm."
        raise table.sheet.error(bad_lines[0], cause)
    return (points * _units_mm(table, columns)).tolist()


def _names_both_axes(cells: list[str]) -> bool:
    x = find_columns(cells, ["x"])
    y = find_columns(cells, ["y"])
    return bool(x and y) and x != y


def _columns(table: Table) -> list[int]:
    """The column of x, and then that of y."""
    x = table.column(["x"])
    y = table.column(["y"])
    if x == y:
        return _in_order(table, _only_two_columns(table))
    if x is None or y is None:
        lacking = "x" if x is None else "y"
        raise table.header_error(f"no column is named {lacking} among {', '.join(table.names)}.")
    return [x, y]


def _only_two_columns(table: Table) -> list[int]:
    spare = [index for index, name in enumerate(table.names) if is_index_name(name)]
    spare += find_columns(table.names, _TIME_NAMES)
    columns = [index for index in table.filled_columns() if index not in spare]
    if len(columns) != len(_AXES):
        cause = f"a point is two numbers, not {len(columns)}. Name two columns x and y in a header."
        raise table.sheet.error(table.first_line, cause)
    return columns


def _in_order(table: Table, columns: list[int]) -> list[int]:
    """Position counts only where the names say nothing."""
    first, second = (table.name(index) for index in columns)
    if _are_x_and_y(x_name=first, y_name=second):
        return columns
    if _are_x_and_y(x_name=second, y_name=first):
        return columns[::-1]
    if is_series([first, second]):
        return columns
    raise table.header_error(f"which of {first} and {second} is x? Name the columns x and y.")


def _are_x_and_y(x_name: str, y_name: str) -> bool:
    """Whether they are like forward and up, or alike but for that letter, as xpos and ypos are."""
    if find_columns([x_name], _FORWARD) and find_columns([y_name], _UP):
        return True
    x_stem = _without_units(x_name)
    y_stem = _without_units(y_name)
    renamed = [f"{x_stem[: x.start()]}y{x_stem[x.end() :]}" for x in re.finditer("x", x_stem)]
    return y_stem in renamed


def _without_units(name: str) -> str:
    return " ".join(word for word in words(name) if not is_unit(word))


def _units_mm(table: Table, columns: list[int]) -> list[float]:
    names = [table.name(index) for index in columns]
    units = [stated_unit(name, _AXES + _FORWARD + _UP + _WALKER_WORDS) for name in names]
    for name, unit in zip(names, units, strict=True):
        if unit.unknown or unit.is_degrees:
            cause = f"{name} is in no known unit of length. Name the columns like x (mm), y (mm)."
            raise table.header_error(cause)
    stated_m = [unit.metres for unit in units if unit.metres]
    if len(stated_m) == 1 and stated_m != [MILLIMETRE_M]:
        raise table.header_error(f"only one of {' and '.join(names)} has a unit. Give both one.")
    return [(unit.metres or MILLIMETRE_M) * MM_PER_M for unit in units]
