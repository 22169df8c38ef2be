"""Lists of points and grids in tables, against the plane that they were written from."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sim.terrain_samples import CORNERS, PLANE, as_text, measures, north_first, written
from strandbeest import StrandbeestError, Terrain, load_terrain

ROUGH = np.random.default_rng(0).integers(0, 10, (40, 3))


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
