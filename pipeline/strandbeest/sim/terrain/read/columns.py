"""A list of points whose header says which column is which, and in what unit."""

from dataclasses import replace

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.files.tables.cells import is_counting
from strandbeest.files.tables.names import (
    find_columns,
    is_filler,
    is_index_name,
    stated_unit,
    words,
)
from strandbeest.files.tables.table import Table
from strandbeest.files.tables.units import is_unit
from strandbeest.sim.terrain.read.labels import has_unnamed_counter
from strandbeest.sim.terrain.read.points import survey_points
from strandbeest.sim.terrain.survey import Survey, has_no_data, spread

LONGITUDE = ("lon", "long", "lng", "longitude")
LATITUDE = ("lat", "latitude")
_EAST = ("x", "e", "east", "easting", "eastings")
_NORTH = ("y", "n", "north", "northing", "northings")
_HEIGHT = ("z", "h", "height", "elevation", "elev", "ele", "altitude", "alt", "level", "rl")
_INITIALS = ("e", "n", "h")
_DEPTH = ("depth",)
_VALUE = ("value", "band1", "dem")
_WEST = ("w", "west")
_SOUTH = ("s", "south")
_EAST_OR_NORTH = ("e", "east", "n", "north")
_DOWN = ("down", *_DEPTH)
_X_WORDS = _EAST + LONGITUDE + _WEST
_Y_WORDS = _NORTH + LATITUDE + _SOUTH
_Z_WORDS = _HEIGHT + _VALUE + _DOWN + ("up",)


def names_coordinates(names: list[str]) -> bool:
    """Two of the three are enough, so that a misspelt third is refused."""
    if "a b c d" in " ".join(names).lower():  # a spreadsheet's column letters reach X, Y and Z
        return False
    axes = (_EAST + LONGITUDE, _NORTH + LATITUDE, _HEIGHT + _DEPTH)
    found = [tuple(find_columns(names, spellings)) for spellings in axes]
    distinct = {columns for columns in found if 1 <= len(columns) <= 2}
    return len(distinct) >= 2


def read_named_points(table: Table, grid: int) -> Survey:
    """`grid` is how many heights each way to sample, if the points are scattered."""
    columns, in_degrees = _find_coordinates(table)
    x_name, y_name, z_name = (table.names[index] for index in columns)
    shift = 1 if has_unnamed_counter(table) else 0
    shifted = [index + shift for index in columns]
    points, lines = table.numbers(shifted, width=len(table.names) + shift)

    points[:, 0] *= _sign(table, x_name, points[:, 0], backward=_WEST)
    points[:, 1] *= _sign(table, y_name, points[:, 1], backward=_SOUTH)
    points[has_no_data(points[:, 2]), 2] = np.nan  # before a change of sign disguises the markers
    if _has_any(z_name, _DOWN):
        points[:, 2] *= -1
    others = _other_names(table, columns, shift)
    if others:
        _refuse_doubtful_heights(table, z_name, points[:, 2], others)

    x_unit = stated_unit(x_name, _X_WORDS)
    y_unit = stated_unit(y_name, _Y_WORDS)
    z_unit = stated_unit(z_name, _Z_WORDS)
    if x_unit.unknown != y_unit.unknown:
        cause = f"{x_name} and {y_name} may differ in unit. Name them like x (m) and y (m)."
        raise table.header_error(cause)
    units_m = (x_unit.metres, y_unit.metres, z_unit.metres)
    in_degrees = in_degrees or x_unit.is_degrees
    survey = survey_points(table.sheet, points, lines, grid, units_m, in_degrees)
    if x_unit.unknown or z_unit.unknown or z_unit.is_degrees:
        name = x_name if x_unit.unknown else z_name
        doubt = f"{name} is in no known unit of length. Name the unit, as in x (m) or z (ft)"
        return replace(survey, in_mm=False, doubt=doubt)
    return survey


def _find_coordinates(table: Table) -> tuple[list[int], bool]:
    """The columns of x, y and z, and whether the first two are longitude and latitude."""
    x = _column(table, _EAST)
    y = _column(table, _NORTH)
    longitude = table.column(LONGITUDE)
    latitude = table.column(LATITUDE)
    # `Longitude (E)` passes for an easting too.
    has_flat_pair = x not in (None, longitude) and y not in (None, latitude)
    in_degrees = longitude is not None and latitude is not None and not has_flat_pair
    if in_degrees:
        x = longitude
        y = latitude
    z = _column(table, _HEIGHT)
    if z is None:
        z = table.column(_DEPTH)
    if z is None:
        z = table.column(_VALUE)

    columns = []
    for axis, index in {"x": x, "y": y, "z": z}.items():
        if index is None:
            names = ", ".join(name for name in table.names if not is_index_name(name))
            cause = f"no column is named {axis} among {names}. Use x, y and z, or lon, lat and z."
            raise table.header_error(cause)
        columns.append(index)
    return columns, in_degrees


def _column(table: Table, spellings: tuple[str, ...]) -> int | None:
    """An initial counts last, since `n` beside `y` is a count and not a northing."""
    found = table.column([name for name in spellings if name not in _INITIALS])
    return table.column(spellings) if found is None else found


def _has_any(name: str, spellings: tuple[str, ...]) -> bool:
    return any(word in spellings for word in words(name))


def _sign(table: Table, name: str, values: Floats, backward: tuple[str, ...]) -> int:
    """-1 for a column that counts toward the west or the south."""
    # `Longitude (E/W)` names both ways, so its sign tells which.
    if not _has_any(name, backward) or _has_any(name, _EAST_OR_NORTH):
        return 1
    if (values < 0).any():
        direction = backward[-1]
        raise table.header_error(
            f"{name} has negative values, which could lie either way. "
            f"If negative is {direction}, leave the direction out of the name."
        )
    return -1


def _other_names(table: Table, columns: list[int], shift: int) -> list[str]:
    """The columns that are not read, leaving out those that only count the rows."""
    others = []
    for index, name in enumerate(table.names):
        is_counter = is_index_name(name) or is_counting(table.head_column(index + shift))
        if index not in columns and not is_counter:
            others.append(name)
    return others


def _refuse_doubtful_heights(table: Table, name: str, heights: Floats, others: list[str]) -> None:
    """Where there are other columns, one of them may be the ground's height instead."""
    advice = f"Name the ground's column z, or remove {', '.join(others)}."
    # A word in front, as in `Antenna height`, says what it is the height of.
    for word in words(name):
        if word in _Z_WORDS:
            break
        if not is_filler(word) and not is_unit(word):
            raise table.header_error(f"{name} may not be the height of the ground. {advice}")
    if not spread(heights) and np.isfinite(heights).any():
        cause = f"{name} is the same in every row, so the heights may be in another column."
        raise table.header_error(f"{cause} {advice}")
