"""Ground distances and height units, from a raster's coordinate system."""

import json
import math
from typing import Any

import numpy as np

from strandbeest.arrays import Floats

Json = dict[str, Any]
"""A coordinate system, or a part of one, in PROJ's JSON form."""

POLE_DEG = 90
HALF_TURN_DEG = 180
TURN_DEG = 360
_EARTH_RADIUS_M = 6_378_137  # WGS 84, at the equator
_EARTH_FLATTENING = 1 / 298.257223563  # WGS 84
_COARSEST_DEGREES = 0.1  # 11 km. A coarser cell is more likely in metres.
_COMPASS = {"east": (1, 0), "north": (0, 1), "west": (-1, 0), "south": (0, -1)}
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


def compass(system: Json) -> Floats:
    """Which way a raster's x and y point: for each, a row of east and north."""
    directions = [axis["direction"] for axis in axes(system)[:2]]
    if directions == ["north", "east"]:  # GDAL swaps this pair, and no other
        return np.eye(2)
    vectors = np.array([_COMPASS.get(direction, (0, 0)) for direction in directions], float)
    # Round a pole both axes point north, or both south, and the map stays as it is drawn.
    return vectors if np.linalg.det(vectors) else np.eye(2)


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
    starts, ends = np.split(places, 2)
    return ends - starts


def metres_per_degree(latitude_deg: float) -> Floats:
    """East and north on the Earth, for files that name no coordinate system."""
    latitude = math.radians(latitude_deg)
    eccentricity_squared = _EARTH_FLATTENING * (2 - _EARTH_FLATTENING)
    squeeze = 1 - eccentricity_squared * math.sin(latitude) ** 2
    parallel_radius = _EARTH_RADIUS_M * math.cos(latitude) / squeeze**0.5
    meridian_radius = _EARTH_RADIUS_M * (1 - eccentricity_squared) / squeeze**1.5
    return np.radians([parallel_radius, meridian_radius])


def is_on_globe(low: Floats, high: Floats) -> bool:
    """Whether a box's south-west and north-east corners can be longitudes and latitudes."""
    west, south = low
    east, north = high
    has_longitudes = west >= -HALF_TURN_DEG and east <= TURN_DEG
    has_latitudes = south >= -POLE_DEG and north <= POLE_DEG
    return bool(has_longitudes and has_latitudes)


def seem_degrees(low: Floats, high: Floats, cell: float, relief: float) -> bool:
    """Whether bare coordinates fit on a globe, and make no sense in the unit of the heights."""
    side = (high - low).max()
    # A local grid starts at or round 0, 0. On the Earth that is open sea.
    is_near_origin = (np.minimum(abs(low), abs(high)) <= side).all()
    if is_near_origin or not is_on_globe(low, high):
        return False
    return bool(cell <= _COARSEST_DEGREES and relief > side)
