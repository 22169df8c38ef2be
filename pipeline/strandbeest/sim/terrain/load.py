"""From a file or a generator's name to a Terrain of a chosen size and relief."""

import os
from pathlib import Path

import numpy as np
from scipy import ndimage

from strandbeest.arguments import checked_types
from strandbeest.arrays import Floats
from strandbeest.errors import InputError, suggest
from strandbeest.sim.terrain import generate
from strandbeest.sim.terrain.grid import Survey, Terrain, has_no_data
from strandbeest.sim.terrain.read import meshes, pictures, rasters, spreadsheet

SIZE_MM = 4000.0
RELIEF_MM = 20.0
"""For ground that has no scale of its own."""
GRID = 200
MOST_GRID = 2000
MOST_FILE_MB = 400
_RASTER_READERS = {
    ".png": pictures.read_png,
    ".tif": rasters.read_geotiff,
    ".tiff": rasters.read_geotiff,
    ".asc": rasters.read_esri_grid,
}
_SAMPLING_READERS = {
    ".stl": meshes.read_stl,
    ".obj": meshes.read_obj,
    ".csv": spreadsheet.read_heights,
    ".tsv": spreadsheet.read_heights,
    ".txt": spreadsheet.read_heights,
    ".xyz": spreadsheet.read_heights,
}
"""Their files may have no grid of their own, so they are told which one to sample."""


@checked_types
def load_terrain(
    source: str | os.PathLike[str],
    size_mm: float | None = None,
    relief_mm: float | None = None,
    grid: int = GRID,
    seed: int = 0,
) -> Terrain:
    """Read or generate ground, and resample it to a grid of heights.

    Args:
        source: A file, or slope, steps, bumps or craters.
        size_mm: The longer side. By default a mesh or a list of points keeps its own.
        relief_mm: From the lowest point to the highest. By default the file's own proportions.
        grid: The number of heights each way.
        seed: Picks one of the many generated grounds.

    Returns:
        The terrain, centred on the origin.

    Raises:
        InputError: An option or the file is wrong, or the file cannot tell its relief.
        SetupError: The file needs the `geo` extra, which is not installed.
    """
    for option, value, low, high in (
        ("--size", size_mm, 1, 1e6),
        ("--relief", relief_mm, 0, 1e6),
        ("--grid", grid, 2, MOST_GRID),
        ("--seed", seed, 0, 2**32),
    ):
        if value is not None and not low <= value <= high:
            raise InputError(f"{option} {value:g}: should be from {low} to {high:.0f}.")
    if generator := generate.GENERATORS.get(str(source).lower()):
        survey = Survey(generator(grid, size_mm or SIZE_MM, np.random.default_rng(seed)), 1, 1)
    else:
        survey = _read(Path(source), grid)
    heights = _resampled(_filled(survey.heights, source), grid)
    heights -= heights.min()

    longer = max(survey.width, survey.depth)
    has_own_size = survey.in_mm and survey.height_per_width_unit
    size_mm = size_mm or (longer if has_own_size else SIZE_MM)
    if relief_mm is None and (survey.doubt or survey.height_per_width_unit or survey.in_mm):
        if survey.height_per_width_unit:
            heights *= survey.height_per_width_unit * size_mm / longer
        _check_own_relief(source, survey, heights.max(), size_mm)
    elif heights.any():
        heights *= (RELIEF_MM if relief_mm is None else relief_mm) / heights.max()
    size_x_mm = size_mm * survey.width / longer
    size_y_mm = size_mm * survey.depth / longer
    return Terrain(heights[::-1] / 1000, size_x_mm / 1000, size_y_mm / 1000)


def _check_own_relief(source: object, survey: Survey, relief_mm: float, size_mm: float) -> None:
    if survey.doubt:
        raise InputError(f"{source}: {survey.doubt}. Or give the relief in mm with --relief.")
    if relief_mm > size_mm:
        raise InputError(
            f"{source} would have {relief_mm:.6g} mm of relief on a map of {size_mm:.6g} mm, so "
            "its heights are in another unit, or are not all heights. "
            "Give the relief in mm with --relief."
        )


def _read(path: Path, grid: int) -> Survey:
    if not path.is_file():
        choices = suggest(path.name, generate.GENERATORS)
        raise InputError(f"{path} is neither a file nor a kind of ground. {choices}")
    suffix = path.suffix.lower()
    if suffix not in _RASTER_READERS and suffix not in _SAMPLING_READERS:
        choices = suggest(suffix, [*_SAMPLING_READERS, *_RASTER_READERS])
        raise InputError(f"{path} is not a kind of terrain file that can be read. {choices}")
    size = path.stat().st_size
    if not size:
        raise InputError(f"{path} is empty.")
    if size > MOST_FILE_MB * 1e6:
        raise InputError(
            f"{path} is {size / 1e6:.0f} MB, over the limit of {MOST_FILE_MB} MB. Crop or thin it first."
        )
    read_raster = _RASTER_READERS.get(suffix)
    survey = read_raster(path) if read_raster else _SAMPLING_READERS[suffix](path, grid)
    rows, columns = survey.heights.shape
    if min(rows, columns) < 2:
        raise InputError(f"{path} has {rows} × {columns} heights, and a map needs 2 × 2.")
    return survey


def _filled(heights: Floats, source: object) -> Floats:
    """A cell with no data takes its nearest neighbour's height."""
    missing = has_no_data(heights)
    if missing.all():
        raise InputError(f"{source} has no heights: every cell is marked as having no data.")
    if not missing.any():
        return heights
    nearest = ndimage.distance_transform_edt(missing, return_distances=False, return_indices=True)
    return heights[tuple(nearest)]


def _resampled(heights: Floats, grid: int) -> Floats:
    """Bilinear, with the corners kept."""
    axes = [np.linspace(0, count - 1, grid) for count in heights.shape]
    places = np.meshgrid(*axes, indexing="ij")
    return ndimage.map_coordinates(heights, places, output=float, order=1, mode="nearest")
