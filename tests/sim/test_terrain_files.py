"""Rasters, pictures and meshes, against values worked out from their formats and from geodesy."""

import struct
import zlib

import numpy as np
import pytest
import rasterio
from helpers import ROOT
from PIL import Image
from rasterio import Affine, warp
from sim.terrain_samples import CORNERS, PLANE, measures, north_first, written
from strandbeest import StrandbeestError, load_terrain

DATA = ROOT / "tests/data/terrain"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("degrees.asc", (2003, 4000, 43.1)),  # at 60°, a degree is 55.80 by 111.41 km
        ("feet-over-metres.tif", (4000, 4000, 121.9)),
        ("moon-degrees.tif", (4000, 4000, 131.9)),
        ("web-mercator.tif", (4000, 3993, 79.8)),
        ("points.csv", (100, 100, 10)),
        ("points-no-header.csv", (300, 300, 3)),
        ("coordinate-labels.csv", (4000, 4000, 9)),
        ("named-index.csv", (4000, 4000, 9)),
        ("na-cell.asc", (4000, 2667, 81.5)),
        ("row-of-no-data.csv", (4000, 4000, 40)),
        ("comma-tab.csv", (4000, 4000, 2.5125)),
    ],
)
def test_sample_files_have_their_size_and_relief(name, expected):
    assert measures(DATA / name, grid=61) == pytest.approx(expected, rel=1e-3)


def test_the_terrain_rgb_sample_is_a_ramp():
    ramp = np.tile(np.linspace(0, 20, 11), (11, 1))
    assert north_first(DATA / "terrain-rgb.png") == pytest.approx(ramp, abs=0.03)


def geotiff(path, crs, transform, unit=None, heights=PLANE):
    bands = heights.reshape(-1, *heights.shape[-2:])
    shape = (*bands.shape[:0:-1], len(bands))
    with rasterio.open(path, "w", "GTiff", *shape, crs, transform, heights.dtype) as file:
        file.write(bands)
        if unit:
            file.units = [unit]
    return path


def centred(x, y, cell):
    return Affine(cell, 0, x - 5.5 * cell, 0, -cell, y + 5.5 * cell)


UTM = centred(5e5, 4e6, 10)
UTM_SIDE_M = 100 / 0.9996  # on the central meridian
LONG_ISLAND = centred(984250, 2e5, 10)


@pytest.mark.parametrize(
    ("crs", "transform", "unit", "width_m", "depth_m", "relief_m"),
    [
        ("EPSG:32613", UTM, None, UTM_SIDE_M, UTM_SIDE_M, 10),
        ("EPSG:32613", UTM, "ft", UTM_SIDE_M, UTM_SIDE_M, 3.048),
        ("EPSG:32613", UTM, "Centimeters", UTM_SIDE_M, UTM_SIDE_M, 0.1),
        ("EPSG:2263", LONG_ISLAND, None, 30.48, 30.48, 3.048),
        ("EPSG:2263+5703", LONG_ISLAND, None, 30.48, 30.48, 10),
        ("EPSG:4326", centred(10, 0, 0.001), None, 1113.19, 1105.74, 10),
        ("EPSG:4326+6360", centred(10, 45, 0.001), None, 788.47, 1111.32, 3.048),
        ("EPSG:4807", centred(0, 50, 0.001), None, 788.47 * 0.9, 1111.32 * 0.9, 10),  # grads
        ("IAU_2015:49900", centred(10, 60, 0.001), None, 592.75 / 2, 592.75, 10),  # Mars
        ("IAU_2015:30110", centred(0, 1819401, 10), None, 50, 100, 10),  # the Moon at 60° N
        ("EPSG:3395", centred(0, 8362699, 10), None, 50.126, 50.126, 10),  # Mercator at 60° N
        ('LOCAL_CS["site",UNIT["foot",0.3048]]', centred(0, 0, 10), "m", 30.48, 30.48, 10),
        (None, centred(50, 50, 2), None, 20, 20, 10),
    ],
)
def test_distances_and_heights_follow_the_coordinate_system(
    tmp_path, crs, transform, unit, width_m, depth_m, relief_m
):
    expected = np.array([width_m, depth_m, relief_m]) * 4000 / max(width_m, depth_m)
    path = geotiff(tmp_path / "map.tif", crs, transform, unit)
    assert measures(path) == pytest.approx(expected, rel=2e-4)


def test_depths_go_down(tmp_path):
    path = geotiff(tmp_path / "sea.tif", "EPSG:32613+5715", UTM)
    assert north_first(path, relief_mm=10) == pytest.approx(10 - PLANE, abs=1e-4)


@pytest.mark.parametrize("degrees", [0, 30, 90, 170, 270])
def test_a_turned_raster_keeps_its_scale_and_faces_north(tmp_path, degrees):
    turned = Affine.rotation(degrees, (5e5, 4e6)) @ UTM
    heights = np.rot90(PLANE, -round(degrees / 90)).copy()
    path = geotiff(tmp_path / "map.tif", "EPSG:32613", turned, heights=heights)
    assert north_first(path) == pytest.approx(PLANE * 4000 / UTM_SIDE_M, abs=1e-2)


@pytest.mark.parametrize(
    ("crs", "x", "y"),
    [
        ("EPSG:2053", 5e4, 2.9e6),  # west and south
        ("EPSG:5513", 1.1e6, 7e5),  # south and west
        ("EPSG:31467", 3.5e6, 5.5e6),  # north and east
        ("EPSG:3031", 0, 1e6),  # polar, where its y points north
        ("EPSG:32661", 2e6, 1e6),
    ],
)
def test_a_raster_faces_north_whichever_way_its_axes_point(tmp_path, crs, x, y):
    """PROJ says where each cell is, and the ground rises toward the east and less to the north."""
    transform = centred(x, y, 100)
    rows, columns = np.indices((11, 11)).reshape(2, -1)
    places = rasterio.transform.xy(transform, rows, columns)
    longitudes, latitudes = np.reshape(warp.transform(crs, "EPSG:4326", *places), (2, 11, 11))
    heights = 6 * longitudes / np.ptp(longitudes) + 4 * latitudes / np.ptp(latitudes)
    path = geotiff(tmp_path / "map.tif", crs, transform, heights=heights)
    assert north_first(path, relief_mm=10) == pytest.approx(PLANE, abs=1)


@pytest.mark.parametrize(
    ("crs", "transform", "unit", "cause"),
    [
        ("EPSG:32613", UTM, "kelvin", "kelvin"),
        (None, UTM, "ft", "sides have no unit"),
        ("EPSG:4326", UTM, None, "look like metres"),
        ("EPSG:4326", centred(20, 20, 2), None, "look like metres"),
        ("EPSG:32613", centred(9e9, 0, 10), None, "outside"),
        ("EPSG:32613", UTM @ Affine.shear(30), None, "skewed"),
        ("EPSG:32613", centred(5e5, 4e6, 0.5), None, "mm of relief on a map of 4000 mm"),
        (None, centred(0.005, 0.005, 0.001), None, "mm of relief on a map"),
    ],
)
def test_a_raster_of_unknown_or_absurd_scale_asks_for_the_relief(
    tmp_path, crs, transform, unit, cause
):
    path = geotiff(tmp_path / "map.tif", crs, transform, unit)
    with pytest.raises(StrandbeestError, match=f"{cause}.*relief_mm"):
        load_terrain(path)
    assert north_first(path, relief_mm=10) == pytest.approx(PLANE, abs=1e-4)


ESRI = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\nNODATA_value -1\n"


def test_an_esri_grid_may_wrap_its_rows_and_give_its_unit_beside_it(tmp_path):
    path = written(tmp_path / "map.asc", ESRI + "1 2\n3 -1 5,5\n11\n")
    assert measures(path)[2] == pytest.approx(2000)
    written(tmp_path / "map.prj", "Projection UTM\nZone 13\nDatum NAD83\nZunits FEET\nUnits METERS")
    assert measures(path)[2] == pytest.approx(2000 * 0.3048 * 0.9996, rel=1e-4)


def coded(counts):
    counts = np.rint(counts).astype(int)
    return np.stack([counts >> 16, counts >> 8 & 255, counts & 255], axis=-1).astype(np.uint8)


@pytest.mark.parametrize("metres", [PLANE * 10, PLANE * 50 - 100, PLANE * 400 + 2000])
def test_colour_codes_are_decoded(tmp_path, metres):
    for counts in ((metres + 10_000) * 10, (metres + 32_768) * 256):
        Image.fromarray(coded(counts)).save(tmp_path / "tile.png")
        assert north_first(tmp_path / "tile.png", relief_mm=10) == pytest.approx(PLANE, abs=0.01)
        bands = np.moveaxis(coded(counts), -1, 0)
        path = geotiff(tmp_path / "tile.tif", None, centred(5e5, 4e6, 1000), heights=bands)
        assert measures(path)[2] == pytest.approx(np.ptp(metres) * 0.4, rel=1e-3)


@pytest.mark.parametrize(
    "channels",
    [
        [PLANE * 25, 250 - PLANE * 25, PLANE * 0 + 40],
        [PLANE * 0, PLANE * 25, 250 - PLANE * 25],  # its red would suit Terrain-RGB
        [PLANE * 3 + 120, PLANE.T * 20, PLANE * 9],  # and this one's Terrarium
        np.moveaxis(np.where(PLANE[..., None] > 5, [150, 110, 20], [100, 160, 80]), -1, 0),
        np.random.default_rng(0).integers(0, 256, (3, 11, 11)),
    ],
)
def test_other_colours_are_not_height(tmp_path, channels):
    Image.fromarray(np.stack(channels, axis=-1).astype(np.uint8)).save(tmp_path / "map.png")
    with pytest.raises(StrandbeestError, match="colour is not height"):
        load_terrain(tmp_path / "map.png", relief_mm=10)


def test_one_tint_is_as_good_as_grey(tmp_path):
    sepia = np.rint(PLANE[..., None] * [25, 20, 10]).astype(np.uint8)
    Image.fromarray(sepia).save(tmp_path / "map.png")
    assert north_first(tmp_path / "map.png", relief_mm=10) == pytest.approx(PLANE, abs=0.03)


@pytest.mark.parametrize(("colour_type", "greys", "alphas"), [(2, 3, 0), (4, 1, 1), (6, 3, 1)])
def test_a_png_keeps_all_16_bits(tmp_path, colour_type, greys, alphas):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    grey = np.rint(PLANE * 30 + 30_000)
    pixels = np.stack([grey] * greys + [grey * 0 + 65_535] * alphas, axis=-1).astype(">u2")
    (tmp_path / "deep.png").write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + struct.pack(">IIBBBBB", 11, 11, 16, colour_type, 0, 0, 0))
        + chunk(b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels)))
        + chunk(b"IEND")
    )
    assert north_first(tmp_path / "deep.png", relief_mm=10) == pytest.approx(PLANE, abs=2e-3)


Y_UP = CORNERS[:, [0, 2, 1]] * [1, 1, -1]


def binary_stl(corners, header=b"", count=2):
    triangles = corners[[[0, 1, 2], [0, 2, 3]]]
    records = [struct.pack("<12fH", 0, 0, 0, *each.ravel(), 0) for each in triangles]
    return header.ljust(80) + struct.pack("<I", count) + b"".join(records)


def obj(corners, faces):
    return "".join(f"v {x} {y} {z}\n" for x, y, z in corners).encode() + faces


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("solid.stl", binary_stl(CORNERS, b"solid ground")),
        ("trailing.stl", binary_stl(CORNERS, b"solid ground") + b"\nendsolid ground\n"),
        ("padded.stl", binary_stl(CORNERS) + bytes(100)),
        ("quad.obj", b"# caf\xe9\nmtllib none.mtl\n" + obj(CORNERS, b"f 1/1/1 2/1/1 3//1 4\n")),
        ("y-up.obj", obj(Y_UP, b"f 1 2 3\r\nf -4 -2 \\\n-1\r\n")),
    ],
)
def test_meshes_keep_their_size_and_face_north(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert measures(tmp_path / name) == pytest.approx((100, 50, 10))
    assert north_first(tmp_path / name) == pytest.approx(PLANE)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("word.asc", ESRI + "1 2 3\n4 five 6\n", "line 8: five"),
        ("long.asc", ESRI + "1 2 3 4\n4 5 6 7\n", "line 8: there are more heights"),
        ("side.stl", binary_stl(Y_UP), "z up.*relief_mm"),
        ("count.stl", binary_stl(CORNERS, count=1), "more than its 1 triangles"),
        ("steep.obj", obj(CORNERS[:, [0, 1, 1]], b"f 1 2 3 4\n"), "y or z.*relief_mm"),
        ("cut.obj", obj(CORNERS, b"f 1 2 3\nf 1 3"), "line 6: f 1 3"),
        ("beyond.obj", obj(CORNERS, b"f 1 2 5\n"), "beyond its 4 vertices"),
        ("cloud.obj", obj(CORNERS, b""), "no triangles"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
def test_a_bad_or_ambiguous_file_is_refused_with_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    with pytest.raises(StrandbeestError, match=cause):
        load_terrain(tmp_path / name)
