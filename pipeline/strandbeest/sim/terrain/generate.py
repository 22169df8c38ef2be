"""Made-up ground. Each function gives a shape of any height, for the caller to scale."""

import numpy as np
from scipy import ndimage

from strandbeest.arrays import Floats

_TREAD_MM = 300
_BUMP_MM = 40
_CRATER_RADII_MM = (60, 250)
_CRATERS_PER_M2 = 4
_MOST_CRATERS = 400


def slope(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Rising evenly toward +x."""
    return np.tile(np.linspace(0, 1, grid), (grid, 1))


def steps(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Equal risers toward +x, on treads of uneven length. The start is in the middle of one."""
    treads = _TREAD_MM * random.uniform(0.8, 1.2, (2, int(size_mm / _TREAD_MM) + 1))
    edges = np.sort((np.cumsum(treads, axis=1) - _TREAD_MM / 3) * [[-1], [1]], axis=None)
    return np.tile(
        np.searchsorted(edges, np.linspace(-size_mm / 2, size_mm / 2, grid)).astype(float),
        (grid, 1),
    )


def bumps(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Smoothed noise, with humps about a stride apart."""
    return ndimage.gaussian_filter(
        random.normal(size=(grid, grid)), min(grid / 4, _BUMP_MM * grid / size_mm), mode="wrap"
    )


def craters(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Bowls with raised rims, the wider the deeper."""
    x, y = np.meshgrid(*[np.linspace(0, size_mm, grid)] * 2, sparse=True)
    heights = np.zeros((grid, grid))
    for _ in range(int(np.clip(_CRATERS_PER_M2 * (size_mm / 1000) ** 2, 1, _MOST_CRATERS))):
        radius = random.uniform(*_CRATER_RADII_MM)
        east, north = random.uniform(0, size_mm, 2)
        away = np.hypot(x - east, y - north) / radius
        heights += radius * np.where(away < 1, away**2 - 0.75, 0.25 / np.maximum(away, 1) ** 4)
    return heights


GENERATORS = {shape.__name__: shape for shape in (slope, steps, bumps, craters)}
