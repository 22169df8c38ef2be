"""From a file or a generator's name to a Terrain of a chosen size and relief."""

import os
from pathlib import Path

import numpy as np
from scipy import ndimage

from strandbeest.arguments import checked_types
from strandbeest.arrays import Floats
from strandbeest.errors import Argument, InputError, require_between, suggest
from strandbeest.sim.terrain import generate
from strandbeest.sim.terrain.grid import Terrain
from strandbeest.sim.terrain.read import meshes, pictures, rasters, spreadsheet
from strandbeest.sim.terrain.survey import Survey, has_no_data
from strandbeest.units import BYTES_PER_MB, MM_PER_M

SIZE_MM = 4000.0
RELIEF_MM = 20.0
"""For ground that has no scale of its own."""
GRID = 200
MOST_GRID = 2000
MOST_FILE_MB = 400
_LONGEST_MM = 1e6
_LARGEST_SEED = 2**32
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
        source: The path of a mesh (STL, OBJ), a raster (GeoTIFF, ESRI grid), a PNG or a table.
            Or the name of a generated ground: slope, steps, bumps or craters.
        size_mm: The longer side, in mm. By default a mesh or a list of points in mm keeps its
            own, and any other ground has 4000.
        relief_mm: From the lowest point to the highest, in mm. By default a file keeps its own
            heights or proportions, and ground with no scale has 20.
        grid: The number of heights each way, from 2 to 2000.
        seed: Picks one of the many generated grounds.

    Returns:
        The terrain, in metres, centred on the origin.

    Raises:
        InputError: An option or the file is wrong, or the file cannot tell its relief.
        SetupError: The file needs the `geo` extra, which is not installed.
    """
    if size_mm is not None:
        require_between("size_mm", size_mm, low=1, high=_LONGEST_MM)
    if relief_mm is not None:
        require_between("relief_mm", relief_mm, low=0, high=_LONGEST_MM)
    require_between("grid", grid, low=2, high=MOST_GRID)
    require_between("seed", seed, low=0, high=_LARGEST_SEED)
    generator = generate.GENERATORS.get(str(source).lower())
    if generator:
        shape = generator(grid, size_mm or SIZE_MM, np.random.default_rng(seed))
        survey = Survey(shape, width=1, depth=1)
    else:
        survey = _read(Path(source), grid)
    heights = _resampled(_filled(survey.heights, source), grid)
    heights -= heights.min()

    longer = max(survey.width, survey.depth)
    has_own_size = survey.in_mm and survey.height_per_width_unit
    if size_mm is None:
        size_mm = longer if has_own_size else SIZE_MM
    has_own_relief = survey.doubt or survey.height_per_width_unit or survey.in_mm
    if relief_mm is None and has_own_relief:
        if survey.height_per_width_unit:
            heights *= survey.height_per_width_unit * size_mm / longer
        _check_own_relief(source, survey, relief_mm=heights.max(), size_mm=size_mm)
    elif heights.any():
        wanted_mm = RELIEF_MM if relief_mm is None else relief_mm
        heights *= wanted_mm / heights.max()
    size_x_mm = size_mm * survey.width / longer
    size_y_mm = size_mm * survey.depth / longer
    south_first_m = heights[::-1] / MM_PER_M
    return Terrain(south_first_m, size_x=size_x_mm / MM_PER_M, size_y=size_y_mm / MM_PER_M)


def _check_own_relief(source: object, survey: Survey, relief_mm: float, size_mm: float) -> None:
    if survey.doubt:
        raise InputError(
            f"{source}: {survey.doubt}. Or give the relief in mm with ", Argument("relief_mm"), "."
        )
    if relief_mm > size_mm:
        raise InputError(
            f"{source} would have {relief_mm:.6g} mm of relief on a map of {size_mm:.6g} mm, so "
            "its heights are in another unit, or are not all heights. "
            "Give the relief in mm with ",
            Argument("relief_mm"),
            ".",
        )


def _read(path: Path, grid: int) -> Survey:
    if not path.is_file():
        choices = suggest(path.name, generate.GENERATORS)
        raise InputError(f"{path} is neither a file nor a kind of ground. {choices}")
    suffix = path.suffix.lower()
    if suffix not in _RASTER_READERS and suffix not in _SAMPLING_READERS:
        choices = suggest(suffix, [*_SAMPLING_READERS, *_RASTER_READERS])
        raise InputError(f"{path} is not a kind of terrain file that can be read. {choices}")
    size_mb = path.stat().st_size / BYTES_PER_MB
    if not size_mb:
        raise InputError(f"{path} is empty.")
    if size_mb > MOST_FILE_MB:
        raise InputError(
            f"{path} is {size_mb:.0f} MB, over the limit of {MOST_FILE_MB} MB. "
            "Crop or thin it first."
        )
    if suffix in _RASTER_READERS:
        survey = _RASTER_READERS[suffix](path)
    else:
        survey = _SAMPLING_READERS[suffix](path, grid)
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
