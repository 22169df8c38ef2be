"""A grid of heights, centred on the origin."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.errors import InputError
from strandbeest.linkage.solver import Floats

MOST_SOURCE_CELLS = 25_000_000


@dataclass(frozen=True, eq=False)
class Terrain:
    """In metres. `heights` is (row, column), with the first row south and the first column west.

    The outer samples lie on the map's edges. Each cell is two triangles, cut from south-west to north-east.
    """

    heights: Floats
    size_x: float
    size_y: float

    def __post_init__(self) -> None:
        heights, sides = np.asarray(self.heights, dtype=float), (self.size_x, self.size_y)
        if (
            heights.ndim != 2
            or min(heights.shape) < 2
            or not np.isfinite([heights.sum(), *sides]).all()
            or min(sides) <= 0
        ):
            raise InputError("A terrain needs a grid of at least 2 × 2 finite heights, and sides above 0.")
        object.__setattr__(self, "heights", heights - heights.min())  # the engines take the lowest point as 0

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
        (rows, columns), (dx, dy) = self.heights.shape, self.cell
        across, up = (np.asarray(x) + self.size_x / 2) / dx, (np.asarray(y) + self.size_y / 2) / dy
        column, row = np.clip(across, 0, columns - 2).astype(int), np.clip(up, 0, rows - 2).astype(int)
        across, up = across - column, up - row
        south_west, north_east = self.heights[row, column], self.heights[row + 1, column + 1]
        lower = across >= up
        third = np.where(lower, self.heights[row, column + 1], self.heights[row + 1, column])
        east, north = (
            np.where(lower, third - south_west, north_east - third),
            np.where(lower, north_east - third, third - south_west),
        )
        normal = np.stack([-east / dx, -north / dy, np.ones_like(east)], axis=-1)
        return south_west + across * east + up * north, normal / np.linalg.norm(normal, axis=-1, keepdims=True)

    def csv(self) -> bytes:
        """Heights in mm with no header, the first row north."""
        return "".join(
            ",".join(f"{mm:.4f}" for mm in row) + "\n" for row in (self.heights[::-1] * 1000).tolist()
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
