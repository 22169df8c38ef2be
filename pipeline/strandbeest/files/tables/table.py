"""A table with its header found, and its columns read as numbers."""

import math
from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from strandbeest.errors import InputError
from strandbeest.files.tables.cells import NO_DATA, shown
from strandbeest.files.tables.names import find_columns
from strandbeest.files.tables.sheet import Row, Sheet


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

    @property
    def first_line(self) -> int:
        """The line of the first row of data."""
        line, _ = self.head[0]
        return line

    def name(self, column: int) -> str:
        """The column's name, which is empty if the header has none for it."""
        return self.names[column] if column < len(self.names) else ""

    def head_column(self, column: int) -> list[str]:
        """The column's cells in the first rows of data."""
        return [cells[column] if column < len(cells) else "" for _, cells in self.head]

    def header_error(self, cause: str) -> InputError:
        return self.sheet.error(self.header_line, cause)

    def rows(self) -> Iterator[Row]:
        """The rows of data that hold anything, each up to its last filled cell."""
        return self.sheet.filled_rows(self.first_line - 1) if self.head else iter(())

    def column(self, spellings: Collection[str]) -> int | None:
        """The column that has one of these names, perhaps among other words, such as a unit."""
        found = find_columns(self.names, spellings)
        if len(found) > 1:
            both = " and ".join(self.names[index] for index in found[:2])
            raise self.header_error(f"{both} name the same thing. Keep one.")
        return found[0] if found else None

    def filled_columns(self) -> range:
        """From the first column that holds any data to the last."""
        rows: Iterator[Row] = iter(self.head)
        _, first_cells = next(self.sheet.rows(self.first_line - 1))
        if not (first_cells[0].strip() and first_cells[-1].strip()):
            rows = self.rows()  # a column at the edge may be filled only far down
        starts = set()
        ends: Counter[int] = Counter()
        for _, cells in rows:
            starts.add(next(index for index, cell in enumerate(cells) if cell))
            ends[len(cells)] += 1
        # A cell beyond the first row's end is a stray, unless most rows reach as far.
        usual_end = ends.most_common(1)[0][0]
        end_within_first_row = min(max(ends), len(first_cells))
        return range(min(starts), max(usual_end, end_within_first_row))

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
        rows_to_keep = 0  # empty rows at the end are no data
        for line, cells in self.sheet.rows(self.first_line - 1):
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
            rows_to_keep = len(lines)
        shaped = np.frombuffer(values).reshape(len(lines), len(columns))
        return shaped[:rows_to_keep], np.frombuffer(lines, np.int64)[:rows_to_keep]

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
