"""The top surface of an STL, sampled on a grid."""

from pathlib import Path

import numpy as np

from strandbeest.errors import InputError
from strandbeest.linkage.solver import Floats
from strandbeest.sim.terrain.grid import Survey

_PAIRS_AT_ONCE = 500_000
_MOST_PAIRS = 500_000_000
_EDGE = 1e-6


def read_stl(path: Path, grid: int) -> Survey:
    """z is up. Of a closed slab only the top counts."""
    corners = _triangles(path)
    low, extent = corners.min(axis=(0, 1)), np.ptp(corners, axis=(0, 1))
    if not np.isfinite(extent).all() or not extent[:2].all():
        raise InputError(f"{path} has corners that are not numbers, or covers no area seen from above.")
    corners -= low  # survey coordinates are huge, and would swamp a cell's size
    corners[..., :2] *= (grid - 1) / extent[:2]
    heights = _top_surface(path, corners, grid)
    return Survey(heights[::-1], float(extent[0]), float(extent[1]), height_per_width_unit=1, in_mm=True)


def _triangles(path: Path) -> Floats:
    from trimesh.exchange import stl  # slow to import, and no other terrain needs it

    with path.open("rb") as file:
        try:
            loaded = stl.load_stl_binary(file)
        except stl.HeaderError:
            file.seek(max(0, path.stat().st_size - 1000))
            if b"endsolid" not in file.read().lower():
                raise InputError(f"{path} is truncated or not an STL: it ends before its last triangle.") from None
            file.seek(0)
            try:
                loaded = stl.load_stl_ascii(file)
            except ValueError as error:
                raise InputError(f"{path} is a damaged ASCII STL: {error}.") from None
    solids = [each for each in loaded.get("geometry", {"": loaded}).values() if len(each.get("vertices", ()))]
    if not solids:
        raise InputError(f"{path} is empty: it has no triangles.")
    return np.concatenate([each["vertices"] for each in solids], dtype=float).reshape(-1, 3, 3)


def _top_surface(path: Path, corners: Floats, grid: int) -> Floats:
    """Each triangle is tested against the samples in its bounding box. x and y are in cells."""
    first = np.ceil(corners[..., :2].min(axis=1) - _EDGE).astype(int)
    spans = np.floor(corners[..., :2].max(axis=1) + _EDGE).astype(int) - first + 1
    counts = spans.prod(axis=1)
    ends = np.cumsum(counts)
    if ends[-1] > _MOST_PAIRS:
        raise InputError(f"{path} has too many long, overlapping triangles to sample. Lower --grid, or remesh it.")
    heights = np.full((grid, grid), np.nan)
    for start in range(0, ends[-1], _PAIRS_AT_ONCE):
        pair = np.arange(start, min(start + _PAIRS_AT_ONCE, ends[-1]))
        index = np.searchsorted(ends, pair, side="right")
        row, column = np.divmod(pair - ends[index] + counts[index], spans[index, 0])
        row, column = row + first[index, 1], column + first[index, 0]
        origin, one, other = corners[index].transpose(1, 2, 0)
        one, other, x, y = one - origin, other - origin, column - origin[0], row - origin[1]
        area = one[0] * other[1] - one[1] * other[0]
        area[abs(area) < 1e-12] = np.nan  # a wall
        u, v = (x * other[1] - y * other[0]) / area, (y * one[0] - x * one[1]) / area
        inside = (u >= -_EDGE) & (v >= -_EDGE) & (u + v <= 1 + _EDGE)
        np.fmax.at(heights, (row[inside], column[inside]), (origin[2] + u * one[2] + v * other[2])[inside])
    return heights
