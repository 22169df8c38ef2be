"""Made-up ground. Each function gives a shape of any height, for the caller to scale."""

import numpy as np
from scipy import ndimage

from strandbeest.arrays import Floats
from strandbeest.units import MM_PER_M

# These sizes are choices, not measurements.
_TREAD_MM = 300
_TREAD_SHARES = (0.8, 1.2)  # the shortest and the longest tread, over the usual one
_FIRST_TREAD_CUT_MM = _TREAD_MM / 3  # the two treads that meet at the start are one
_BUMP_MM = 40
_FEWEST_BUMPS_ACROSS = 4
_CRATER_RADII_MM = (60, 250)
_CRATERS_PER_M2 = 4
_MOST_CRATERS = 400
_BOWL_DEPTH = 0.75  # in radii, below the plain
_RIM_HEIGHT = 1 - _BOWL_DEPTH
_RIM_FALL_POWER = 4


def slope(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Rising evenly toward +x."""
    return np.tile(np.linspace(0, 1, grid), (grid, 1))


def steps(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Equal risers toward +x, on treads of uneven length. The start is in the middle of one."""
    count = int(size_mm / _TREAD_MM) + 1
    treads_mm = _TREAD_MM * random.uniform(*_TREAD_SHARES, size=(2, count))
    west_mm, east_mm = np.cumsum(treads_mm, axis=1) - _FIRST_TREAD_CUT_MM
    risers_mm = np.concatenate([-west_mm[::-1], east_mm])
    x_mm = np.linspace(-size_mm / 2, size_mm / 2, grid)
    risers_passed = np.searchsorted(risers_mm, x_mm).astype(float)
    return np.tile(risers_passed, (grid, 1))


def bumps(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Smoothed noise, with humps about a stride apart."""
    noise = random.normal(size=(grid, grid))
    bump_cells = min(grid / _FEWEST_BUMPS_ACROSS, _BUMP_MM * grid / size_mm)
    return ndimage.gaussian_filter(noise, sigma=bump_cells, mode="wrap")


def craters(grid: int, size_mm: float, random: np.random.Generator) -> Floats:
    """Bowls with raised rims, the wider the deeper."""
    side_mm = np.linspace(0, size_mm, grid)
    x, y = np.meshgrid(side_mm, side_mm, sparse=True)
    area_m2 = (size_mm / MM_PER_M) ** 2
    count = int(np.clip(_CRATERS_PER_M2 * area_m2, 1, _MOST_CRATERS))
    heights = np.zeros((grid, grid))
    for _ in range(count):
        radius = random.uniform(*_CRATER_RADII_MM)
        east, north = random.uniform(0, size_mm, 2)
        radii_away = np.hypot(x - east, y - north) / radius
        bowl = radii_away**2 - _BOWL_DEPTH
        rim = _RIM_HEIGHT / np.maximum(radii_away, 1) ** _RIM_FALL_POWER
        heights += radius * np.where(radii_away < 1, bowl, rim)
    return heights


GENERATORS = {shape.__name__: shape for shape in (slope, steps, bumps, craters)}
