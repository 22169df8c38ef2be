"""A table as terrain: either a grid of heights, or a list of points."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from strandbeest.errors import InputError
from strandbeest.files.tables.cells import is_counting
from strandbeest.files.tables.header import open_table
from strandbeest.files.tables.table import Table
from strandbeest.files.tables.units import MILLIMETRE_M, UNITS_M
from strandbeest.sim.terrain.read import frame, labels, layout
from strandbeest.sim.terrain.read.columns import names_coordinates, read_named_points
from strandbeest.sim.terrain.read.points import survey_points
from strandbeest.sim.terrain.survey import Survey

MOST_MB = 250
_POINT_COLUMNS = 3
_MENTIONED_UNIT = re.compile(r"(?:\bin +|[(\[](?!in ))([^\W\d_]+)\b")  # `in cm` or `(cm)`


def read_heights(path: Path, grid: int) -> Survey:
    """Titles, a header and row labels are passed over. `grid` is for scattered points."""
    table = open_table(path, names_coordinates, MOST_MB)
    if not table.head:
        raise InputError(f"{path} has no rows of numbers.")
    if names_coordinates(table.names):
        return read_named_points(table, grid)
    columns = table.filled_columns()
    if path.suffix.lower() == ".xyz":
        return _read_xyz(table, columns, grid)
    framed = frame.read_inside_coordinates(table, columns)
    if framed:
        return _doubting_other_units(table, framed)

    heights, lines = labels.read_inside_labels(table, columns)
    row_count, column_count = heights.shape
    if column_count == _POINT_COLUMNS:
        filled = ~np.isnan(heights).all(axis=1)
        if layout.are_points(table, heights[filled]):
            return survey_points(table.sheet, heights[filled], lines[filled], grid)
    if column_count > _POINT_COLUMNS:
        layout.refuse_wide_points(table, heights)
        frame.refuse_unmarked_coordinates(table, heights)
    survey = Survey(heights, width=column_count - 1, depth=row_count - 1, in_mm=True)
    return _doubting_other_units(table, survey)


def _read_xyz(table: Table, columns: range, grid: int) -> Survey:
    if len(columns) < _POINT_COLUMNS:
        raise table.sheet.error(table.first_line, "a point should be an x, a y and a z.")
    points, lines = table.numbers(columns[:_POINT_COLUMNS], width=columns.stop)
    if len(columns) > _POINT_COLUMNS and is_counting(table.head_column(columns.start)):
        # One row of a lattice counts too, but then y stands still.
        ys = table.head_column(columns.start + 1)
        if len(set(ys)) > 1:
            cause = "the first column could be x or a count. Name the columns, as in id,x,y,z."
            raise table.sheet.error(table.first_line, cause)
    return survey_points(table.sheet, points, lines, grid)


def _doubting_other_units(table: Table, survey: Survey) -> Survey:
    """A title or a header may say that a grid is not in the unit that it is read in."""
    unit_m = MILLIMETRE_M if survey.in_mm else 1.0
    above = table.sheet.lines[: table.first_line - 1]
    for word in _MENTIONED_UNIT.findall("\n".join(above + table.names).lower()):
        if UNITS_M.get(word, unit_m) != unit_m:
            own_unit = "mm" if survey.in_mm else "metres"
            doubt = f"it mentions {word}, but this grid's heights are read in {own_unit}"
            return replace(survey, doubt=f"{doubt}. Convert them, and remove the mention")
    return survey
