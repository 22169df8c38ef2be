"""The one reader of users' tables. It passes over titles, finds the header and reads columns."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from strandbeest.errors import InputError
from strandbeest.files.tables.cells import NO_DATA, is_counting, is_number, is_unit, is_word, words
from strandbeest.files.tables.sheet import HEAD_ROWS, Row, Sheet, read_sheet

MOST_MB = 50
_SHOWN_CHARACTERS = 40
_NUMBER_FIRST = re.compile(r"[+-]?\.?\d[\d.]*(\S{0,3})")  # a longer tail is a date or a name


@dataclass(frozen=True)
class Table:
    """A sheet with its header found. Without a header, `names` is empty."""

    sheet: Sheet
    names: list[str]
    header_line: int
    head: list[Row]
    """The first rows of data."""

    @property
    def path(self) -> Path:
        return self.sheet.path

    def rows(self) -> Iterator[Row]:
        """The rows of data that hold anything, each up to its last filled cell."""
        return self.sheet.filled_rows(self.head[0][0] - 1) if self.head else iter(())

    def column(self, spellings: Collection[str]) -> int | None:
        """The column that has one of these names, perhaps among other words, such as a unit."""
        found = find_columns(self.names, spellings)
        if len(found) > 1:
            both = " and ".join(self.names[index] for index in found[:2])
            raise self.sheet.error(self.header_line, f"{both} name the same thing. Keep one.")
        return found[0] if found else None

    def filled_columns(self) -> range:
        """From the first column that holds any data to the last."""
        rows: Iterator[Row] = iter(self.head)
        _, first_cells = next(self.sheet.rows(self.head[0][0] - 1))
        if not (first_cells[0].strip() and first_cells[-1].strip()):
            rows = self.rows()  # a column at the edge may be filled only far down
        starts = set()
        ends: Counter[int] = Counter()
        for _, cells in rows:
            starts.add(next(index for index, cell in enumerate(cells) if cell))
            ends[len(cells)] += 1
        # A cell beyond the first row's end is a stray, unless most rows reach as far.
        usual = ends.most_common(1)[0][0]
        return range(min(starts), max(usual, min(max(ends), len(first_cells))))

    def numbers(
        self, columns: Sequence[int], width: int, keep_empty_rows: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Read some columns as numbers.

        Args:
            columns: The columns to read, from 0.
            width: How many columns the table has. No cell beyond them may be filled.
            keep_empty_rows: Whether a row of empty cells between rows of data is missing data.

        Returns:
            The values as (row, column), with NaN for no data, and the line of each row.

        Raises:
            InputError: A row is too short or too long, or a cell is not a number.
        """
        values = array("d")
        lines = array("q")
        filled = 0
        for line, cells in self.sheet.rows(self.head[0][0] - 1):
            if len(cells) > width:
                self.refuse_stray_cells(line, cells, width)
            try:
                row = [float(cells[index]) for index in columns]
            except (ValueError, IndexError):
                if not "".join(cells).strip():
                    if keep_empty_rows and len(cells) > 1:
                        values.extend([math.nan] * len(columns))
                        lines.append(line)
                    continue
                row = self._numbers_with_gaps(line, cells, columns, width)
            values.fromlist(row)
            lines.append(line)
            filled = len(lines)
        shaped = np.frombuffer(values).reshape(len(lines), len(columns))
        return shaped[:filled], np.frombuffer(lines, np.int64)[:filled]

    def refuse_stray_cells(self, line: int, cells: list[str], width: int) -> None:
        """Raise an InputError if a cell beyond the first `width` is filled."""
        for cell in filter(str.strip, cells[width:]):
            cause = f"{shown(cell)} lies beyond the last column. Remove it, or name its column."
            if self.sheet.separator == "," and cell.strip().isdigit():
                cause += " If the commas are decimal commas, write points instead."
            raise self.sheet.error(line, cause)

    def _numbers_with_gaps(
        self, line: int, cells: list[str], columns: Sequence[int], width: int
    ) -> list[float]:
        row = []
        for index in columns:
            if index >= len(cells):
                cause = f"{len(cells)} cells where others have {width}. Is the file truncated?"
                raise self.sheet.error(line, cause)
            try:
                row.append(float(cells[index]))
            except ValueError:
                if cells[index].strip().lower() not in NO_DATA:
                    cause = f"{shown(cells[index])} is not a number."
                    raise self.sheet.error(line, cause) from None
                row.append(math.nan)
        return row


def open_table(path: Path, is_header: Callable[[list[str]], bool], most_mb: int = MOST_MB) -> Table:
    """Find the header and the data in a CSV file.

    Args:
        path: The file.
        is_header: Whether some cells hold names that the caller knows. If no row does, the
            header is the row of words above the first row of numbers, if there is one.
        most_mb: The largest size to accept.

    Returns:
        The table, which may have no header or no data.

    Raises:
        InputError: The file cannot be read, is too large, or has a number with two readings.
    """
    sheet = read_sheet(path, most_mb)
    rows = list(islice(sheet.filled_rows(), HEAD_ROWS))
    if not rows:
        raise InputError(f"{path} is empty.")
    width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    first_data = next((at for at in range(len(rows)) if _is_data(rows, at, width)), len(rows))
    top = takewhile(lambda row: not _is_all_numbers(row[1]), rows)
    named = [at for at, (_, cells) in enumerate(top) if is_header(cells)]
    # A title may mention a name too, so the last such row above the data is the header.
    above = [at for at in named if at <= first_data]
    if named:
        header = above[-1] if above else named[0]
        start = header + 1
    elif first_data == len(rows):  # nothing but words
        header = next(at for at, (_, cells) in enumerate(rows) if len(cells) == width)
        start = header + 1
    else:
        start = first_data
        header = start - 2 if start > 1 and _is_units(rows[start - 1][1]) else start - 1
        if header < 0 or len(rows[header][1]) < max(width - 1, min(width, 2)):
            return Table(sheet, [], 0, rows[start:])
    line, names = rows[header]
    if sheet.separator == " " and names[0] == "#" and len(names) > width:
        names = names[1:]  # NumPy writes its header as a comment
    units = rows[header + 1][1] if header + 1 < len(rows) else []
    # A dash stands for no unit, but in a grid a row of them is missing data.
    if _is_units(units) or (named and set(units) == {"-"}):
        units = [unit.strip("-") for unit in units] + [""] * len(names)
        names = [f"{name} {unit}".strip() for name, unit in zip(names, units, strict=False)]
        start = max(start, header + 2)
    return Table(sheet, names, line, rows[start:])


def find_columns(names: Sequence[str], spellings: Collection[str]) -> list[int]:
    """The columns with one of these names. `x (mm)` comes before `x error` or `foot x`."""
    exact = []
    partial = []
    for index, name in enumerate(names):
        parts = words(name)
        if any(map(str.isdigit, parts)) or not any(part in spellings for part in parts):
            continue  # `x = 100` labels a place, and names no coordinate
        partial.append(index)
        if parts[0] in spellings and all(map(is_unit, parts[1:])):
            exact.append(index)
    return exact or partial


def shown(cell: str) -> str:
    """A cell, short enough for a message."""
    return cell.strip()[:_SHOWN_CHARACTERS]


def _is_data(rows: list[Row], at: int, width: int) -> bool:
    """A row with a bad cell still counts, so that it is refused and not passed over."""
    cells = rows[at][1]
    filled = [cell for cell in cells if cell]
    numbers = sum(map(is_number, cells))
    if cells[0].startswith("# ") or cells[0] == "#":
        return False
    if not cells[0] and len(cells) > 2 and is_counting(cells[1:]):
        # pandas numbers its columns beside an empty corner.
        return len(cells) == 3 and not is_counting([row[0] for _, row in rows[at + 1 :]])
    if not any(map(is_word, cells)):
        return True
    if not numbers:
        return len(cells) == width and all(map(_is_mistyped_number, filled))
    starts_with_word = is_word(filled[0]) and not _is_mistyped_number(filled[0])
    is_title = starts_with_word and len(cells) != width and 2 * numbers <= len(filled)
    labelled_below = at + 1 < len(rows) and _is_labelled(rows[at + 1][1]) and len(filled) > 2
    return not is_title or labelled_below


def _is_labelled(cells: list[str]) -> bool:
    return is_word(cells[0]) and len(cells) > 2 and _is_all_numbers(cells[1:])


def _is_mistyped_number(cell: str) -> bool:
    match = _NUMBER_FIRST.fullmatch(cell)
    return match is not None and not is_unit(match[1])


def _is_all_numbers(cells: list[str]) -> bool:
    return all(map(is_number, cells))


def _is_units(cells: list[str]) -> bool:
    return any(map(is_unit, cells)) and all(is_unit(cell) or cell in ("", "-") for cell in cells)
