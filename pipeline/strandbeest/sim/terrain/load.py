"""From a file or a generator's name to a Terrain of a chosen size and relief."""

import os
from pathlib import Path

import numpy as np
from scipy import ndimage

from strandbeest.errors import InputError, suggest
from strandbeest.linkage.solver import Floats
from strandbeest.sim.terrain import generate, rasters, spreadsheet, stl
from strandbeest.sim.terrain.grid import Survey, Terrain

SIZE_MM = 4000.0
RELIEF_MM = 20.0
"""For ground that has no scale of its own."""
GRID = 200
MOST_GRID = 2000
MOST_FILE_MB = 400
_NO_DATA = (-9999, -32767, -32768, -99999)
_READERS = {
    ".png": rasters.read_png,
    ".tif": rasters.read_geotiff,
    ".tiff": rasters.read_geotiff,
    ".asc": rasters.read_esri_grid,
    ".csv": spreadsheet.read_grid,
    ".tsv": spreadsheet.read_grid,
}


def load_terrain(
    source: str | os.PathLike[str],
    size_mm: float | None = None,
    relief_mm: float | None = None,
    grid: int = GRID,
    seed: int = 0,
) -> Terrain:
    """`source` is a file, or slope, steps, bumps or craters. `size_mm` is the longer side."""
    for option, value, low, high in (
        ("--size", size_mm, 1, 1e6),
        ("--relief", relief_mm, 0, 1e6),
        ("--grid", grid, 2, MOST_GRID),
        ("--seed", seed, 0, 2**32),
    ):
        if value is not None and not low <= value <= high:
            raise InputError(f"{option} {value:g}: should be from {low} to {high:.0f}.")
    if (name := str(source).lower()) in generate.GENERATORS:
        survey = Survey(generate.GENERATORS[name](grid, size_mm or SIZE_MM, np.random.default_rng(seed)), 1, 1)
    else:
        survey = _read(Path(source), grid)
    heights = _resampled(_filled(survey.heights, source), grid)
    heights -= heights.min()

    longer = max(survey.width, survey.depth)
    has_own_size = survey.in_mm and survey.height_per_width_unit
    size_mm = size_mm or (longer if has_own_size else SIZE_MM)
    if relief_mm is None and survey.height_per_width_unit:
        heights *= survey.height_per_width_unit * size_mm / longer
    elif (relief_mm is not None or not survey.in_mm) and heights.any():
        heights *= (RELIEF_MM if relief_mm is None else relief_mm) / heights.max()
    return Terrain(heights[::-1] / 1000, size_mm * survey.width / longer / 1000, size_mm * survey.depth / longer / 1000)


def _read(path: Path, grid: int) -> Survey:
    if not path.is_file():
        raise InputError(f"{path} is neither a file nor a kind of ground. {suggest(path.name, generate.GENERATORS)}")
    if (suffix := path.suffix.lower()) not in (suffixes := [".stl", *_READERS]):
        raise InputError(f"{path} is not a kind of terrain file that can be read. {suggest(suffix, suffixes)}")
    if not (size := path.stat().st_size):
        raise InputError(f"{path} is empty.")
    if size > MOST_FILE_MB * 1e6:
        raise InputError(f"{path} is {size / 1e6:.0f} MB, over the limit of {MOST_FILE_MB} MB. Crop or thin it first.")
    survey = stl.read_stl(path, grid) if suffix == ".stl" else _READERS[suffix](path)
    if min(survey.heights.shape) < 2:
        raise InputError(f"{path} has {' × '.join(map(str, survey.heights.shape))} heights, and a map needs 2 × 2.")
    return survey


def _filled(heights: Floats, source: object) -> Floats:
    """A cell with no data takes its nearest neighbour's height. The usual marker values count even if undeclared."""
    missing = ~(abs(heights) < 1e30) | np.isin(heights, _NO_DATA)
    if missing.all():
        raise InputError(f"{source} has no heights: every cell is marked as having no data.")
    if not missing.any():
        return heights
    return heights[tuple(ndimage.distance_transform_edt(missing, return_distances=False, return_indices=True))]


def _resampled(heights: Floats, grid: int) -> Floats:
    """Bilinear, with the corners kept."""
    places = np.meshgrid(*(np.linspace(0, count - 1, grid) for count in heights.shape), indexing="ij")
    return ndimage.map_coordinates(heights, places, output=float, order=1, mode="nearest")
