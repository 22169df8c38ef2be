"""Height maps as pictures and as GIS rasters."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image

from strandbeest.errors import InputError, SetupError
from strandbeest.sim.terrain.grid import MOST_SOURCE_CELLS, Survey

_METRES_PER_DEGREE = 111_320


def read_png(path: Path) -> Survey:
    """Brighter is higher, and transparent is no data."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=["PNG"]) as image:
            _limit_cells(path, *image.size)
            heights = np.array(image if image.mode.startswith("I") else image.convert("RGBA").convert("F"), np.float32)
            if image.mode.startswith("I"):
                heights[heights == image.info.get("transparency", -1)] = np.nan
            else:
                heights[np.array(image.convert("RGBA").getchannel("A")) == 0] = np.nan
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} is truncated, too large or not a PNG: {error}.") from None
    return Survey(heights, heights.shape[1] - 1, heights.shape[0] - 1)


def read_geotiff(path: Path) -> Survey:
    return _read_raster(path, "GTiff", "a GeoTIFF")


def read_esri_grid(path: Path) -> Survey:
    return _read_raster(path, "AAIGrid", "an ESRI ASCII grid")


def _read_raster(path: Path, driver: str, kind: str) -> Survey:
    try:
        import rasterio
    except ModuleNotFoundError:
        raise SetupError.for_extra(f"Reading {kind}", "geo") from None
    try:
        with warnings.catch_warnings(action="ignore"), rasterio.open(path, driver=driver) as raster:
            _limit_cells(path, raster.width, raster.height)
            heights = raster.read(1, masked=True, out_dtype=np.float32).filled(np.nan) * raster.scales[0]
            transform, (dx, dy), crs = raster.transform, raster.res, raster.crs
            latitude = np.radians((raster.bounds.top + raster.bounds.bottom) / 2)
    except rasterio.errors.RasterioError as error:
        raise InputError(f"{path} is truncated or not {kind}: {error.__cause__ or error}") from None
    rows, columns = heights.shape
    if transform.is_identity:  # a plain TIFF: a picture with no scale
        return Survey(heights, columns - 1, rows - 1)
    # Some files label metres as degrees, and no real map in degrees has cells as large as one.
    if crs and crs.is_geographic and max(dx, dy) < 1:
        dx, dy = dx * _METRES_PER_DEGREE * np.cos(latitude), dy * _METRES_PER_DEGREE
    heights = heights[:: -1 if transform.e > 0 else 1, :: -1 if transform.a < 0 else 1]
    return Survey(heights, dx * (columns - 1), dy * (rows - 1), height_per_width_unit=1)


def _limit_cells(path: Path, columns: int, rows: int) -> None:
    if columns * rows > MOST_SOURCE_CELLS:
        raise InputError(
            f"{path} has {columns} × {rows} cells, over the limit of {MOST_SOURCE_CELLS:,}. Crop or thin it."
        )
