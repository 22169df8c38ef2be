"""A grid of heights, centred on the origin."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.arguments import Numbers, require_type
from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.units import MM_PER_M


@dataclass(frozen=True, eq=False)
class Terrain:
    """Ground as a grid of heights, centred on the origin, with +x east and +y north.

    The outer samples lie on the map's edges. Each cell is two triangles, cut from south-west to
    north-east.

    Args:
        heights: In metres, as (row, column), with the first row south and the first column west.
            They are shifted so that the lowest is 0.
        size_x: From west to east, in metres.
        size_y: From south to north, in metres.

    Raises:
        InputError: The heights are not a grid of at least 2 × 2 finite numbers, or a side is not
            a number above 0.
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
        is_grid = heights.ndim == 2 and min(heights.shape) >= 2
        is_finite = np.isfinite([heights.sum(), *sides]).all()
        if not (is_grid and is_finite and min(sides) > 0):
            raise InputError(
                "A terrain needs a grid of at least 2 × 2 finite heights, and sides above 0."
            )
        # The engines take the lowest point as 0.
        object.__setattr__(self, "heights", heights - heights.min())

    @property
    def cell(self) -> tuple[float, float]:
        """A cell's sides along x and y, in metres."""
        rows, columns = self.heights.shape
        return self.size_x / (columns - 1), self.size_y / (rows - 1)

    @property
    def relief(self) -> float:
        """From the lowest point to the highest, in metres."""
        return float(self.heights.max())

    @property
    def digest(self) -> str:
        """A hash of the sides and the heights, which tells one ground from another."""
        layout = repr((self.size_x, self.size_y, self.heights.shape))
        return hashlib.sha256(layout.encode() + self.heights.tobytes()).hexdigest()

    def surface(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Find the ground under some points. Beyond the map, the nearest cell's slope goes on.

        Args:
            x: East of the middle, in metres.
            y: North of the middle, in metres.

        Returns:
            The height at each point in metres, and the upward unit normal there as (..., 3).
        """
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
        in_south_east_half = across >= up
        third = np.where(
            in_south_east_half, self.heights[row, column + 1], self.heights[row + 1, column]
        )
        rise_east = np.where(in_south_east_half, third - south_west, north_east - third)
        rise_north = np.where(in_south_east_half, north_east - third, third - south_west)
        normal = np.stack([-rise_east / dx, -rise_north / dy, np.ones_like(rise_east)], axis=-1)
        normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
        return south_west + across * rise_east + up * rise_north, normal

    def csv(self) -> bytes:
        """Write the heights as a table that `load_terrain` reads back.

        Returns:
            CSV with no header, in mm, with the first row north and the first column west.
        """
        rows_mm = (self.heights[::-1] * MM_PER_M).tolist()
        lines = [",".join(f"{mm:.4f}" for mm in row) + "\n" for row in rows_mm]
        return "".join(lines).encode()
