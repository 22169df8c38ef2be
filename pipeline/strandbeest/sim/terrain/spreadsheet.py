"""A grid of heights in mm, as CSV."""

from pathlib import Path

import numpy as np

from strandbeest.errors import InputError
from strandbeest.output.spreadsheet import read_rows
from strandbeest.sim.terrain.grid import Survey

_NO_DATA = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}


def read_grid(path: Path) -> Survey:
    """Titles, a header row and a column of row labels are passed over."""
    rows = read_rows(path)
    header: list[str] = []
    while rows and (not _is_data(rows[0][1]) or _is_title(rows[0][1], rows[-1][1])):
        header = rows.pop(0)[1]
    if not rows:
        raise InputError(f"{path} has no rows of numbers.")
    width = max(index + 1 for _, row in rows for index, cell in enumerate(row) if cell)
    for line, row in rows:
        if len(row) < width:
            raise InputError(f"{path}, line {line}: {len(row)} cells where others have {width}. Is the file truncated?")
    if width == 3 and [cell.lower() for cell in header[:3]] == list("xyz"):
        raise InputError(f"{path} is a list of x, y, z points. A grid is needed: one height a cell, one row a line.")
    first = [row[0] for _, row in rows]
    labelled = not any(map(_number, first)) or (len(header) >= width and not header[0] and _counts(first))
    heights = np.array([[_height(path, line, cell) for cell in row[labelled:width]] for line, row in rows])
    if len(heights) > 2 and width > 2 and _counts(rows[0][1][:width]):
        # Column numbers look like heights. They give themselves away by being nothing like the next row.
        jumps = np.nan_to_num(abs(np.diff(heights, axis=0))).mean(axis=1)
        heights = heights[1:] if jumps[0] > 3 * np.median(jumps[1:]) else heights
    return Survey(heights, heights.shape[1] - 1, heights.shape[0] - 1, in_mm=True)


def _is_title(row: list[str], last: list[str]) -> bool:
    """Such as `Survey, 2026`: it starts with words, and has fewer cells than the data."""
    return row[0].lower() not in _NO_DATA and not _number(row[0]) and sum(map(bool, row)) < sum(map(bool, last))


def _is_data(row: list[str]) -> bool:
    cells = [cell for cell in row[1:] if cell.lower() not in _NO_DATA]
    numbers_under_a_blank_corner = not row[0] and len(cells) > 2 and _counts(cells)
    if not cells:
        return len(row) > 1 and any(cell for cell in row[1:])
    return 2 * sum(map(_number, cells)) > len(cells) and not numbers_under_a_blank_corner


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(index + start) for index in range(len(cells))] for start in (0, 1))


def _number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _height(path: Path, line: int, cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        if cell.lower() in _NO_DATA:
            return np.nan
        raise InputError(f"{path}, line {line}: {cell[:40]} is not a height. Leave a cell empty for no data.") from None
