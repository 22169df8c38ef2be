"""Each kind of terrain file, against values worked out from its format and from geodesy."""

import struct
import zlib

import numpy as np
import pytest
import rasterio
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rasterio import Affine, warp
from strandbeest import StrandbeestError, Terrain, load_terrain

DATA = ROOT / "tests/data/terrain"
# Eleven rows from north to south, rising by 4 toward the north and by 6 toward the east.
PLANE = np.add.outer(np.linspace(4, 0, 11), np.linspace(0, 6, 11))
ROUGH = np.random.default_rng(0).integers(0, 10, (40, 3))


def measures(path, **options):
    terrain = load_terrain(path, **options)
    return terrain.size_x * 1000, terrain.size_y * 1000, terrain.relief * 1000


def north_first(path, grid=11, **options):
    return load_terrain(path, grid=grid, **options).heights[::-1] * 1000


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def as_text(rows, header="", separator=","):
    return header + "".join(separator.join(f"{value:.12g}" for value in row) + "\n" for row in rows)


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


# The same plane, 100 wide and 50 deep, anticlockwise from the south-west.
CORNERS = np.array([[0, 0, 0], [100, 0, 6], [100, 50, 10], [0, 50, 4]])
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


def points(east, north):
    """On the same plane, from shares of its sides."""
    return np.column_stack([100 * east, 50 * north, 6 * east + 4 * north])


LATTICE = points(*np.indices((6, 5)).reshape(2, -1) / [[5], [4]])
SCATTER = np.vstack([CORNERS, points(*np.random.default_rng(0).uniform(0, 1, (2, 60)))])
SURVEY = [512_000, 4_412_000, 1600]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bare.csv", as_text(LATTICE)),
        ("scattered.csv", as_text(SCATTER)),
        ("survey.txt", as_text(SCATTER[:6] + SURVEY, separator=" ")),
        ("coloured.xyz", as_text(np.hstack([SCATTER, SCATTER * 0 + 255]), separator="\t")),
        ("numpy.txt", as_text(SCATTER, "# x y z\n", " ")),
        ("pandas.csv", as_text(np.column_stack([range(30), LATTICE]), ",0,1,2\n")),
        ("r.csv", as_text(np.column_stack([range(1, 31), LATTICE]), "x,y,z\n")),
        ("order.csv", as_text(SCATTER[:, [2, 1, 0, 0]], "Site 4\nElev,Northing,Easting,n\n")),
        ("german.csv", as_text(SCATTER + SURVEY, "Ost;Nord;Höhe\n", ";").replace(".", ",")),
        ("depths.csv", as_text(LATTICE * [1, 1, -1], "x,y,depth\n")),
        ("units.csv", as_text(LATTICE * [1, 1, 0.1], "x (mm),y (mm),z (cm)\n")),
        ("microns.csv", as_text(LATTICE * [1, 1, 1000], "x (mm),y (mm),z (µm)\n")),
        ("westward.csv", as_text([100, 50, 0] + LATTICE * [-1, -1, 1], "x (west),y (south),z\n")),
        ("ground.csv", as_text(SCATTER[:, [0, 1, 2, 0]], "POINT_X,POINT_Y,Ground level,rod\n")),
        ("twice.csv", as_text(np.vstack([SCATTER - [0, 0, 1], SCATTER]), "x,y,z\n")),
        ("uneven.csv", as_text(LATTICE[LATTICE[:, 0] != 40], "x,y,z\n")),
        ("gaps.csv", as_text(SCATTER, "x,y,z\n1,1,\n2,2,NA\n3,3,-9999\n,,\n")),
    ],
)
def test_points_give_the_same_ground_however_they_are_listed(tmp_path, name, text):
    path = written(tmp_path / name, text)
    assert measures(path, grid=11) == pytest.approx((100, 50, 10))
    assert north_first(path) == pytest.approx(PLANE, abs=1e-4)


def test_many_points_are_thinned_without_changing_the_ground(tmp_path):
    many = np.vstack([CORNERS, points(*np.random.default_rng(1).uniform(0, 1, (2, 5000)))])
    path = written(tmp_path / "many.csv", as_text(many + SURVEY))
    assert north_first(path) == pytest.approx(PLANE, abs=1e-4)


@pytest.mark.parametrize("west", [10, 179.995])
def test_points_in_longitude_and_latitude(tmp_path, west):
    degrees = LATTICE * [1e-4, 2e-4, 1] + [west, 59.995, 0]
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    path = written(tmp_path / "gps.csv", as_text(degrees[:, [1, 0, 2]], "lat,lon,alt_ft\n"))
    assert measures(path) == pytest.approx(np.array([558.0, 1114.12, 3.048]) / 0.27853, rel=1e-4)


@pytest.mark.parametrize(
    ("header", "signs"),
    [
        ("Longitude (W),Latitude (N)", [-1, 1]),
        ("Longitude (E),Latitude (N)", [1, 1]),
        ("Longitude (E/W),Latitude (N/S)", [1, 1]),
        ("lon (°E),lat (°S)", [1, -1]),
    ],
)
def test_degrees_count_the_way_that_their_name_says(tmp_path, header, signs):
    degrees = LATTICE * [signs[0] * 1e-4, signs[1] * 1e-4, 1] + [105, 40, 0]
    path = written(tmp_path / "gps.csv", as_text(degrees, f"{header},Elevation\n"))
    assert north_first(path, relief_mm=10) == pytest.approx(PLANE, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "unit_m"),
    [
        ("z_foot", 0.3048),
        ("Elev (ftAMSL)", 0.3048),
        ("Elevation (US survey foot)", 0.3048),
        ("depth (fathoms)", 1.8288),
        ("Height in feet above sea level", 0.3048),
        ("Elevation (masl)", 1),
        ("Elevation (NAVD88)", 1),
    ],
)
def test_heights_are_in_the_unit_that_their_name_gives(tmp_path, name, unit_m):
    path = written(tmp_path / "points.csv", as_text(LATTICE, f"x (m),y (m),{name}\n"))
    assert measures(path) == pytest.approx((4000, 2000, 400 * unit_m), rel=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        as_text(LATTICE, "x (m),y (m),z (cubits)\n"),
        as_text(LATTICE, "x_m,y_m,z_hands\n"),
        as_text(LATTICE, "x (m),y (m),z (%)\n"),
        as_text(LATTICE, "x (px),y (px),z\n"),
        as_text(PLANE, "Heights in cm\n"),
    ],
)
def test_a_table_in_an_unknown_unit_asks_for_the_relief(tmp_path, text):
    path = written(tmp_path / "table.csv", text)
    with pytest.raises(StrandbeestError, match=r"(no known unit|mentions cm).*relief_mm"):
        load_terrain(path)
    assert north_first(path, relief_mm=10) == pytest.approx(PLANE, abs=1e-4)


def test_flat_points_may_have_ids(tmp_path):
    rows = np.column_stack([range(30), LATTICE * [1, 1, 0]])
    path = written(tmp_path / "flat.csv", as_text(rows, "id,x,y,z\n"))
    assert measures(path) == pytest.approx((100, 50, 0))


@pytest.mark.parametrize("listed", [LATTICE, SCATTER, SCATTER + SURVEY, SCATTER[:12]])
@pytest.mark.parametrize("extras", ["ids", "odd ids", "colours", "intensity"])
def test_points_with_more_columns_and_no_header_ask_for_one(tmp_path, listed, extras):
    ids = np.arange(len(listed))
    columns = {
        "ids": [ids + 1, listed],
        "odd ids": [ids * 7 + 1000, listed],
        "colours": [listed, listed * 0 + [120, 130, 90]],
        "intensity": [listed, ids * 37 % 50],
    }
    path = written(tmp_path / "points.csv", as_text(np.column_stack(columns[extras])))
    with pytest.raises(StrandbeestError, match="points or a grid"):
        load_terrain(path)


@pytest.mark.parametrize(
    "heights",
    [
        PLANE[:, :4],
        np.add.outer(np.arange(40), np.arange(5) * 10),
        np.random.default_rng(0).integers(0, 10, (200, 6)),
        np.outer(np.hanning(60), np.hanning(8)) * 50,
        np.tile([0, 0, 5, 5, 10], (30, 1)),
    ],
)
def test_a_narrow_strip_of_heights_is_a_grid(tmp_path, heights):
    rows, columns = heights.shape
    path = written(tmp_path / "strip.csv", as_text(heights, "Heights (in mm)\n"))
    assert measures(path)[:2] == pytest.approx((4000 * (columns - 1) / (rows - 1), 4000))


@pytest.mark.parametrize("order", [1, -1])
def test_a_grid_in_degrees_has_its_true_shape(tmp_path, order):
    """At 60°, a degree is 55.80 by 111.41 km."""
    top = ",".join(f"{longitude:.3f}" for longitude in np.linspace(10, 10.02, 11)[::order])
    rows = np.column_stack([np.linspace(60.005, 59.995, 11), PLANE[:, ::order]])[::order]
    path = written(tmp_path / "grid.csv", as_text(rows, f"lat/lon,{top}\n"))
    assert measures(path) == pytest.approx(np.array([1116.0, 1114.12, 10]) / 0.279, rel=1e-4)
    assert north_first(path, relief_mm=10) == pytest.approx(PLANE, abs=1e-4)


DEGREE_GRID = ",10,10.01,10.02\n60.02,101,105,102\n60.01,104,100,103\n60,102,106,101\n"


@pytest.mark.parametrize(
    "heights",
    [
        *(ROUGH[:rows] for rows in (3, 6, 40)),
        ROUGH // 4,
        PLANE[:, :3],
        np.cumsum(ROUGH, axis=0) + 900,
        np.array([[1, 0, 2], [0, 1, 1], [1, 1, 0], [0, 0, 2]]),  # a lattice, but only by chance
        np.outer(np.sin(np.arange(150) / 9), [1, 3, 9]) + np.resize(ROUGH, (150, 3)) / 50,
    ],
)
def test_three_columns_of_heights_are_a_grid(tmp_path, heights):
    width, depth, _ = measures(written(tmp_path / "strip.csv", as_text(heights)))
    assert (width, depth) == pytest.approx((8000 / (len(heights) - 1), 4000))


@pytest.mark.parametrize(
    ("text", "depth"),
    [
        ("y/x,0,2,4\n9,1,5,2\n8,4,0,3\n7,2,6,1\n", 2000),
        (",100,110,120\n20,1,5,2\n10,4,0,3\n0,2,6,1\n", 4000),
        ("V1 V2 V3\n1 1 5 2\n2 4 0 3\n3 2 6 1\n", 4000),
        (",0,5,10\nnorth,1,5,2\nmiddle,4,0,3\nsouth,2,6,1\n", 4000),
        (",a,b,c\n3,1,5,2\n7,4,0,3\n8,2,6,1\n", 4000),
        (",,,\n,,1,5,2\n,,4,0,3\n,,2,6,1\n", 4000),
    ],
)
def test_labels_are_not_heights(tmp_path, text, depth):
    path = written(tmp_path / "grid.csv", text)
    assert measures(path)[:2] == pytest.approx((4000, depth))
    assert north_first(path, grid=3) == pytest.approx(np.array([[1, 5, 2], [4, 0, 3], [2, 6, 1]]))


@pytest.mark.parametrize(
    "text",
    [
        ",11,12,13\n11,12,13,14\n12,13,14,15\n13,14,15,16\n",
        "A,B,C,D\n1,2,3,4\n2,3,9,5\n3,4,8,6\n4,2,3,7\n",
        "NA,2,3,4\nNA,3,9,5\nNA,4,8,6\nNA,2,3,7\n",
        "1\t2\t3\t4\n\t\t\t\n\n0\t4\t8\t6\n1\t2\t3\t7\n",
    ],
)
def test_heights_and_gaps_are_not_labels(tmp_path, text):
    assert measures(written(tmp_path / "grid.csv", text))[:2] == (4000, 4000)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("word.asc", ESRI + "1 2 3\n4 five 6\n", "line 8: five"),
        ("long.asc", ESRI + "1 2 3 4\n4 5 6 7\n", "line 8: there are more heights"),
        ("short.csv", "x,y,z\n0,0,1\n0,1\n1,0,3\n", "line 3: 2 cells"),
        ("long.csv", "1,2,3\n4,5,6,7\n7,8,9\n", "line 2: 7"),
        ("first.xyz", "O 0 1\n0 1 2\n1 0 3\n", "line 1: O"),
        ("no-x.csv", "x,y,z\n,0,1\n0,1,2\n1,0,3\n", "line 2: .*lacks"),
        ("misspelt.csv", "x,y,hieght\n0,0,1\n0,9,2\n9,0,3\n", "no column is named z"),
        ("line.csv", "x,y,z\n0,0,1\n1,1,2\n2,2,3\n", "one line"),
        ("stray.csv", as_text(SCATTER + SURVEY, "x,y,z\n0,0,0\n"), "line 2: 0,0,0 lies far"),
        ("degrees.xyz", as_text(LATTICE * [1e-4, 1e-4, 1] + [10, 60, 0]), "lon and lat.*relief_mm"),
        ("swapped.csv", "lon,lat,z\n60,110,1\n61,110,2\n60,111,3\n", "line 2: .*latitude 110"),
        ("either.csv", as_text(SCATTER[:12]), "points or a grid"),
        ("corner.csv", ",2,4,6\n1,1,5,2\n3,4,0,3\n5,2,6,1\n", "coordinates or heights"),
        ("zero.csv", "0,0,100,200\n200,1,5,2\n100,4,0,3\n0,2,6,1\n", "coordinates or heights"),
        (
            "count.csv",
            "4,1,2,3,4\n1,1,5,2,0\n2,4,0,3,6\n3,2,6,1,1\n4,5,0,3,2\n",
            "coordinates or heights",
        ),
        ("degrees.csv", DEGREE_GRID, "line 1: .*look like degrees"),
        ("lon-lat.csv", "lon/lat" + DEGREE_GRID, "line 1: .*latitude down the side"),
        ("ids.xyz", as_text(np.column_stack([range(64), SCATTER])), "x or a count"),
        ("mast.csv", as_text(SCATTER[:, [0, 1, 0, 2]], "x,y,Antenna height,Ortho\n"), "Antenna"),
        ("z-0.csv", as_text(np.insert(SCATTER, 2, 0, axis=1), "X,Y,Z,value\n"), "Z is the same"),
        ("west.csv", as_text(LATTICE - [105, 0, 0], "lon (W),lat,z\n"), "either way"),
        ("chains.csv", as_text(LATTICE, "x (m),y (chains),z\n"), "may differ in unit"),
        ("uneven.csv", "y/x,0,1,5\n1,1,5,2\n2,4,0,3\n", "uneven"),
        ("unlabelled.csv", ",0,,200\n0,1,5,2\n100,4,0,3\n200,2,6,1\n", "line 1: .*missing"),
        ("feet.csv", as_text(LATTICE, "x,y,z (ft)\n"), "x and y have none.*relief_mm"),
        ("tall.csv", "0,1\n2,5000\n", "relief_mm"),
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


@given(st.integers(2, 6), st.integers(0, 9999), st.sampled_from([2, 3, 1000]))
def test_a_written_grid_reads_back_the_same(tmp_path_factory, grid, seed, levels):
    heights = np.random.default_rng(seed).integers(0, levels, (grid, grid)) / 1000
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(Terrain(heights, 4, 4).csv())
    assert load_terrain(path, grid=grid).csv() == path.read_bytes()
