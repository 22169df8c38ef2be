"""Height maps as GIS rasters, in their true proportions."""

import math
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError, SetupError
from strandbeest.files.tables.names import words
from strandbeest.files.tables.units import UNITS_M
from strandbeest.sim.terrain.read import esri, geodesy
from strandbeest.sim.terrain.read.colours import heights_from_colours
from strandbeest.sim.terrain.read.geodesy import Json
from strandbeest.sim.terrain.survey import Survey, has_no_data, limit_cells, spread

_MOST_SKEW_DEG = 5  # which shortens a side by under 0.4%
_SAME_UNIT = 1e-4  # the two kinds of foot differ by 2e-6
_LARGEST_CELL_DEG = 1  # few real maps have cells as large
_CELL_DECIMALS = 6  # a degree comes back from radians not quite whole
_PAST_POLE_DEG = 0.001  # rounding may put the last row just beyond it
_NO_UNIT = ("", "unknown", "none", "unspecified")


class _UnknownScale(Exception):
    """The file does not say how its heights compare with its sides. The message says why."""


def read_geotiff(path: Path) -> Survey:
    return _read_raster(path, driver="GTiff", kind="a GeoTIFF")


def read_esri_grid(path: Path) -> Survey:
    return _read_raster(path, driver="AAIGrid", kind="an ESRI ASCII grid")


def _read_raster(path: Path, driver: str, kind: str) -> Survey:
    try:
        import rasterio
    except ModuleNotFoundError:
        raise SetupError.for_extra(f"Reading {kind}", "geo") from None
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.Env(GTIFF_REPORT_COMPD_CS=True),  # or old files lose their vertical system
            rasterio.open(path, driver=driver) as raster,
        ):
            limit_cells(path, columns=raster.width, rows=raster.height)
            return _survey(path, raster)
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError) as error:
        raise InputError(f"{path} is truncated or not {kind}: {error.__cause__ or error}") from None


def _survey(path: Path, raster: Any) -> Survey:
    heights, unit = _heights(path, raster)
    transform = raster.transform
    if transform.is_identity:  # a plain TIFF: a picture with no scale
        return Survey(heights, width=raster.width - 1, depth=raster.height - 1)
    # On the map, from one column to the next and from one row to the next.
    steps = np.array([[transform.a, transform.d], [transform.b, transform.e]])
    if not np.isfinite(steps).all() or not np.linalg.det(steps):
        raise InputError(f"{path} has cells of no size.")
    system = raster.crs.to_dict(projjson=True) if raster.crs else None
    cell = np.linalg.norm(steps, axis=1)
    try:
        cell = _cell_m(raster, system, steps, heights)
        height_m = _height_unit_m(system, unit)
        doubt = ""
    except _UnknownScale as cause:
        height_m = 1.0
        doubt = str(cause)
    if system and any(axis["direction"] == "down" for axis in geodesy.axes(system)):
        heights = -heights
    width, depth = cell * [raster.width - 1, raster.height - 1]
    survey = Survey(heights, width=width, depth=depth, height_per_width_unit=height_m, doubt=doubt)
    if system:
        steps = steps @ geodesy.compass(system)
    return _facing_north(survey, steps)


def _facing_north(survey: Survey, steps: Floats) -> Survey:
    """A turned raster keeps its own outline, and faces north to the nearest quarter turn."""
    (column_east, column_north), (row_east, row_north) = steps
    if abs(column_north * row_east) > abs(column_east * row_north):
        survey = replace(survey, heights=survey.heights.T, width=survey.depth, depth=survey.width)
        column_east = row_east
        row_north = column_north
    heights = survey.heights
    if row_north > 0:
        heights = heights[::-1]
    if column_east < 0:
        heights = heights[:, ::-1]
    return replace(survey, heights=heights)


def _heights(path: Path, raster: Any) -> tuple[Floats, str]:
    """The heights with NaN for no data, and the name of their unit if the band has one."""
    unit = raster.units[0] or ""
    if raster.driver == "AAIGrid":
        heights = esri.read_cells(path, rows=raster.height, columns=raster.width)
        unit = unit or esri.height_unit(path)
    elif _is_in_colour(raster):
        colours = np.moveaxis(raster.read((1, 2, 3)), 0, -1)
        heights, in_metres = heights_from_colours(path, colours, raster.dataset_mask() > 0)
        return heights, "metre" if in_metres else "shades of grey"
    else:
        heights = raster.read(1, masked=True, out_dtype=np.float32).filled(np.nan)
        if not unit and raster.colorinterp[0].name == "palette":
            unit = "the colours of a palette"
    heights[has_no_data(heights)] = np.nan  # before a scale disguises the markers
    heights *= raster.scales[0]
    return heights, unit


def _is_in_colour(raster: Any) -> bool:
    starts_with_red = raster.colorinterp[0].name == "red"
    return starts_with_red and raster.count >= 3 and "uint" in raster.dtypes[0]


def _cell_m(raster: Any, system: Json | None, steps: Floats, heights: Floats) -> Floats:
    """A cell's two sides on the ground, in the middle of the map."""
    origin = np.array([raster.transform.c, raster.transform.f])
    centre = origin + [raster.width / 2, raster.height / 2] @ steps
    reach = [(raster.width - 1) / 2, (raster.height - 1) / 2] @ abs(steps)
    cell = np.linalg.norm(steps, axis=1).max()
    if system:
        if geodesy.is_angular(system):
            _check_angles(system, cell=cell, farthest_y=abs(centre[1]) + reach[1])
        steps = geodesy.ground_steps_m(system, centre=centre, steps=steps)
    elif geodesy.seem_degrees(centre - reach, centre + reach, cell=cell, relief=spread(heights)):
        steps = steps * geodesy.metres_per_degree(centre[1])
    sides = np.linalg.norm(steps, axis=1)
    if not (np.isfinite(sides).all() and sides.all()):
        raise _UnknownScale("it lies outside its own coordinate system. Set the right one")
    skew_sine = abs(steps[0] @ steps[1]) / sides.prod()
    if skew_sine > math.sin(math.radians(_MOST_SKEW_DEG)):
        raise _UnknownScale("its cells are skewed on the ground. Reproject it, such as to UTM")
    return sides


def _check_angles(system: Json, cell: float, farthest_y: float) -> None:
    """Some files label metres as degrees."""
    unit_deg = math.degrees(geodesy.unit_size(geodesy.axes(system)[0]))
    is_coarse = round(cell * unit_deg, _CELL_DECIMALS) >= _LARGEST_CELL_DEG
    is_past_pole = farthest_y * unit_deg > geodesy.POLE_DEG + _PAST_POLE_DEG
    if is_coarse or is_past_pole:
        raise _UnknownScale(
            "it says it is in degrees, but its coordinates look like metres. "
            "Set its coordinate system"
        )


def _height_unit_m(system: Json | None, band_unit: str) -> float:
    """The band or the vertical system tells. If neither does, heights share the map's unit."""
    axes = geodesy.axes(system) if system else []
    vertical = [axis for axis in axes if axis["direction"] in ("up", "down")]
    name = "".join(words(band_unit))
    if name in _NO_UNIT:
        if vertical:
            return geodesy.unit_size(vertical[0])
        if system and not geodesy.is_angular(system):
            return geodesy.unit_size(axes[0])
        return 1.0
    band_m = UNITS_M.get(name)
    if vertical:
        vertical_m = geodesy.unit_size(vertical[0])
        if band_m and not math.isclose(band_m, vertical_m, rel_tol=_SAME_UNIT):
            raise _UnknownScale(
                f"its band is in {band_unit}, but its coordinate system has heights in units of "
                f"{vertical_m:g} m. Correct one of them"
            )
        return vertical_m
    if band_m is None:
        raise _UnknownScale(
            f"its heights are in {band_unit}, which is no known length. Set the band's unit"
        )
    if not system and band_m != 1:
        raise _UnknownScale(
            f"its heights are in {band_unit}, but its sides have no unit. Set its coordinate system"
        )
    return band_m
