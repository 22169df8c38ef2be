"""Ground distances and height units, from a raster's coordinate system."""

import json
import math
from typing import Any

import numpy as np

from strandbeest.arrays import Floats

Json = dict[str, Any]
"""A coordinate system, or a part of one, in PROJ's JSON form."""

_EARTH_RADIUS_M = 6_378_137  # WGS 84, at the equator
_EARTH_FLATTENING = 1 / 298.257223563  # WGS 84
_COARSEST_DEGREES = 0.1  # 11 km. A coarser cell is more likely in metres.
_GEOCENTRIC_AXES = {
    "subtype": "Cartesian",
    "axis": [
        {"name": axis, "abbreviation": axis, "direction": f"geocentric{axis}", "unit": "metre"}
        for axis in "XYZ"
    ],
}


def parts(system: Json) -> list[Json]:
    """The simple systems that make up a compound one, the horizontal one first."""
    if "source_crs" in system:
        return parts(system["source_crs"])
    if "components" in system:
        return [part for component in system["components"] for part in parts(component)]
    return [system]


def axes(system: Json) -> list[Json]:
    return [axis for part in parts(system) for axis in part["coordinate_system"]["axis"]]


def unit_size(axis: Json) -> float:
    """In metres, or in radians for an angle."""
    unit = axis["unit"]
    if isinstance(unit, dict):
        return unit["conversion_factor"]
    return math.radians(1) if unit == "degree" else 1.0


def is_angular(system: Json) -> bool:
    return parts(system)[0]["coordinate_system"]["subtype"] in ("ellipsoidal", "spherical")


def ground_steps_m(system: Json, centre: Floats, steps: Floats) -> Floats:
    """Measure short steps on the map as vectors on the ground.

    Args:
        system: The map's coordinate system, on any planet and in any projection.
        centre: The x and y at which to measure.
        steps: (step, 2), in the map's units.

    Returns:
        A vector in metres for each step. They are not finite if the place is off the planet.
    """
    from rasterio import warp
    from rasterio._err import CPLE_BaseError  # what PROJ's failures are raised as
    from rasterio.crs import CRS

    horizontal = parts(system)[0]
    base = horizontal
    while "base_crs" in base:
        base = base["base_crs"]
    if base["type"] == "EngineeringCRS":  # a site's own flat grid
        return steps * unit_size(axes(system)[0])
    # The same datum on both sides, so that PROJ has nothing to shift and no grid to fetch.
    datum = {key: base[key] for key in ("datum", "datum_ensemble") if key in base}
    geocentric = {"type": "GeodeticCRS", "name": "body", "coordinate_system": _GEOCENTRIC_AXES}
    source = CRS.from_user_input(json.dumps(horizontal))
    target = CRS.from_user_input(json.dumps(geocentric | datum))
    x, y = np.concatenate([centre - steps / 2, centre + steps / 2]).T
    try:
        places = np.transpose(warp.transform(source, target, x, y, np.zeros_like(x)))
    except CPLE_BaseError:
        return np.full_like(steps, np.nan)
    return places[len(steps) :] - places[: len(steps)]


def metres_per_degree(latitude_deg: float) -> Floats:
    """East and north on the Earth, for files that name no coordinate system."""
    latitude = math.radians(latitude_deg)
    eccentricity_squared = _EARTH_FLATTENING * (2 - _EARTH_FLATTENING)
    squeeze = 1 - eccentricity_squared * math.sin(latitude) ** 2
    parallel_radius = _EARTH_RADIUS_M * math.cos(latitude) / squeeze**0.5
    meridian_radius = _EARTH_RADIUS_M * (1 - eccentricity_squared) / squeeze**1.5
    return np.radians([parallel_radius, meridian_radius])


def seem_degrees(low: Floats, high: Floats, cell: float, relief: float) -> bool:
    """Whether bare coordinates fit on a globe, and make no sense in the unit of the heights."""
    side = (high - low).max()
    on_globe = low[0] >= -180 and high[0] <= 360 and low[1] >= -90 and high[1] <= 90
    # A local grid starts at or round 0, 0. On the Earth that is open sea.
    near_origin = (np.minimum(abs(low), abs(high)) <= side).all()
    return bool(on_globe and not near_origin and cell <= _COARSEST_DEGREES and relief > side)
