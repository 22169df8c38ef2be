"""The heights that a terrain file holds, before they are scaled and resampled."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from strandbeest.arrays import Floats
from strandbeest.errors import InputError

MOST_SOURCE_CELLS = 25_000_000
_NO_DATA_MARKERS = (-9999, -32767, -32768, -99999)  # what GIS programs write, often undeclared
_LARGEST_HEIGHT = 1e30  # others write the largest float32


@dataclass(frozen=True, eq=False)
class Survey:
    """What a file holds. `heights` has its first row north, and NaN where there is no data."""

    heights: Floats
    width: float
    depth: float
    """West to east and south to north, in one unit."""
    height_per_width_unit: float | None = None
    """The unit of `heights` in that unit, if the file says."""
    in_mm: bool = False
    """Whether `heights`, and the extent if it is known, are taken to be in mm."""
    doubt: str = ""
    """Why the relief cannot be told from the file, as a clause, if it cannot."""


def has_no_data(heights: Floats) -> NDArray[np.bool_]:
    """Where a height is NaN, or one of the usual markers for no data."""
    return ~(abs(heights) < _LARGEST_HEIGHT) | np.isin(heights, _NO_DATA_MARKERS)


def spread(heights: Floats) -> float:
    """From the lowest height to the highest, leaving out those with no data."""
    known = heights[~has_no_data(heights)]
    return float(np.ptp(known)) if known.size else 0.0


def limit_cells(path: Path, columns: int, rows: int) -> None:
    """Refuse a picture or a raster that is too large, before it is unpacked."""
    if columns * rows > MOST_SOURCE_CELLS:
        raise InputError(
            f"{path} has {columns} × {rows} cells, "
            f"over the limit of {MOST_SOURCE_CELLS:,}. Crop or thin it."
        )
