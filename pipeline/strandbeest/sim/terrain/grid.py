"""A grid of heights, centred on the origin."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from strandbeest.arguments import Numbers, require_type
from strandbeest.arrays import Floats
from strandbeest.errors import InputError

MOST_SOURCE_CELLS = 25_000_000
_NO_DATA_MARKERS = (-9999, -32767, -32768, -99999)  # what GIS programs write, often undeclared
_LARGEST_HEIGHT = 1e30  # others write the largest float32


@dataclass(frozen=True, eq=False)
class Terrain:
    """In metres. `heights` is (row, column), with the first row south and the first column west.

    The outer samples lie on the map's edges. Each cell is two triangles, cut from south-west to
    north-east.
    """

    heights: Floats
    size_x: float
    size_y: float

    def __post_init__(self) -> None:
        require_type("heights", self.heights, Numbers)
        require_type("size_x", self.size_x, float)
        require_type("size_y", self.size_y, float)
        heights = np.asarray(self.heights, dtype=float)
        sides = (self.size_x, self.size_y)
        if (
            heights.ndim != 2
            or min(heights.shape) < 2
            or not np.isfinite([heights.sum(), *sides]).all()
            or min(sides) <= 0
        ):
            raise InputError(
                "A terrain needs a grid of at least 2 × 2 finite heights, and sides above 0."
            )
        # The engines take the lowest point as 0.
        object.__setattr__(self, "heights", heights - heights.min())

    @property
    def cell(self) -> tuple[float, float]:
        rows, columns = self.heights.shape
        return self.size_x / (columns - 1), self.size_y / (rows - 1)

    @property
    def relief(self) -> float:
        return float(self.heights.max())

    @property
    def digest(self) -> str:
        return hashlib.sha256(
            repr((self.size_x, self.size_y, self.heights.shape)).encode() + self.heights.tobytes()
        ).hexdigest()

    def surface(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """The height at each point, and the upward unit normal there."""
        rows, columns = self.heights.shape
        dx, dy = self.cell
        across = (np.asarray(x) + self.size_x / 2) / dx
        up = (np.asarray(y) + self.size_y / 2) / dy
        column = np.clip(across, 0, columns - 2).astype(int)
        row = np.clip(up, 0, rows - 2).astype(int)
        across = across - column
        up = up - row
        south_west = self.heights[row, column]
        north_east = self.heights[row + 1, column + 1]
        lower = across >= up
        third = np.where(lower, self.heights[row, column + 1], self.heights[row + 1, column])
        east = np.where(lower, third - south_west, north_east - third)
        north = np.where(lower, north_east - third, third - south_west)
        normal = np.stack([-east / dx, -north / dy, np.ones_like(east)], axis=-1)
        normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
        return south_west + across * east + up * north, normal

    def csv(self) -> bytes:
        """Heights in mm with no header, the first row north."""
        return "".join(
            ",".join(f"{mm:.4f}" for mm in row) + "\n"
            for row in (self.heights[::-1] * 1000).tolist()
        ).encode()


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
            f"{path} has {columns} × {rows} cells, over the limit of {MOST_SOURCE_CELLS:,}. Crop or thin it."
        )
