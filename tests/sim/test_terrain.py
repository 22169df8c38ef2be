import mujoco
import numpy as np
import pytest
import rasterio
import trimesh
from helpers import ROOT, quick_robot
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from strandbeest import StrandbeestError, load_terrain
from strandbeest.sim.engines.bullet.engine import add_ground, pybullet
from strandbeest.sim.engines.mujoco.model import mujoco_model
from strandbeest.sim.terrain.grid import Terrain

# Five rows from north to south and nine columns from west to east: a plane, highest north-east.
HEIGHTS = np.add.outer([40.0, 30, 20, 10, 0], np.arange(9) * 2.5)
CSV = "\n".join(",".join(f"{mm:g}" for mm in row) for row in HEIGHTS + 100) + "\n"
PUBLIC = ROOT.parent / "shared/terrain"


def surface(closed=False, origin=(0, 0, 0)):
    row, column = np.indices(HEIGHTS.shape).reshape(2, -1)
    points = np.column_stack([column * 100, -row * 100, HEIGHTS.ravel()])
    if closed:
        return trimesh.convex.convex_hull(
            np.vstack([points, points * [1, 1, 0] - [0, 0, 30]]) + origin
        )
    corner = (row * 9 + column)[(row < 4) & (column < 8)]
    return trimesh.Trimesh(
        points + origin, (corner[:, None, None] + [[0, 9, 10], [0, 10, 1]]).reshape(-1, 3)
    )


def raster(path, heights=HEIGHTS, driver="GTiff", south_up=False, **options):
    transform = rasterio.Affine(100, 0, 5e5, 0, 100 if south_up else -100, 4e6)
    with rasterio.open(
        path, "w", driver, 9, 5, 1, dtype="float32", transform=transform, **options
    ) as file:
        file.write(heights[::-1] if south_up else heights, 1)


WRITERS = {
    "open.stl": lambda path: surface().export(path),
    "ascii.STL": lambda path: surface().export(path, "stl_ascii"),
    "slab.stl": lambda path: surface(closed=True, origin=(2473424, 644710, 1273)).export(path),
    "8.png": lambda path: Image.fromarray((HEIGHTS * 4).astype(np.uint8)).save(path),
    "rgb.png": lambda path: (
        Image.fromarray((HEIGHTS * 4).astype(np.uint8)).convert("RGB").save(path)
    ),
    "16.png": lambda path: Image.fromarray((HEIGHTS * 1000).astype(np.uint16)).save(path),
    "map.tif": raster,
    "south-up.tif": lambda path: raster(path, south_up=True),
    "map.asc": lambda path: raster(path, driver="AAIGrid"),
    "map.csv": lambda path: path.write_text(CSV),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_ground_the_same_way_round(tmp_path, name):
    WRITERS[name](tmp_path / name)
    terrain = load_terrain(tmp_path / name, size_mm=1000, relief_mm=30, grid=21)
    written = np.loadtxt(terrain.csv().splitlines(), delimiter=",")
    assert (terrain.size_x, terrain.size_y) == (1, 0.5)
    assert written == pytest.approx(
        np.add.outer(np.linspace(20, 0, 21), np.linspace(0, 10, 21)), abs=1e-3
    )


@pytest.mark.parametrize(
    ("name", "size", "relief"),
    [("open.stl", 800, 60), ("map.tif", 4000, 300), ("map.csv", 4000, 60), ("8.png", 4000, 20)],
)
def test_without_options_a_file_keeps_the_scale_that_it_has(tmp_path, name, size, relief):
    WRITERS[name](tmp_path / name)
    terrain = load_terrain(tmp_path / name)
    assert (terrain.size_x * 1000, terrain.relief * 1000, *terrain.heights.shape) == pytest.approx(
        (size, relief, 200, 200)
    )


@pytest.mark.parametrize(
    "name", ["declared.tif", "nan.tif", "undeclared.asc", "blank.csv", "clear.png", "hole.stl"]
)
def test_a_cell_with_no_data_is_no_pit(tmp_path, name):
    path, hole = tmp_path / name, HEIGHTS == 30 + 0 * HEIGHTS
    hole[:, [0, 8]] = False
    if name == "blank.csv":
        path.write_text(CSV.replace(",130,", ",,"))
    elif name == "clear.png":
        Image.fromarray(np.stack([HEIGHTS * ~hole * 4, ~hole * 255], axis=2).astype(np.uint8)).save(
            path
        )
    elif name == "hole.stl":
        mesh = surface()
        mesh.update_faces(np.arange(len(mesh.faces)) // 4 != 5)
        mesh.export(path)
    else:
        value = {"declared.tif": -500, "nan.tif": np.nan, "undeclared.asc": -9999}[name]
        driver, options = (
            "AAIGrid" if "asc" in name else "GTiff",
            {"nodata": -500} if value == -500 else {},
        )
        raster(path, np.where(hole, value, HEIGHTS), driver, **options)
    plane = np.add.outer(np.linspace(0, 40, 33), np.linspace(0, 20, 33))
    assert load_terrain(path, relief_mm=60, grid=33).heights * 1000 == pytest.approx(
        plane, abs=10.01
    )


SAVED = {
    "windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "semicolons and decimal commas": CSV.replace(",", ";").replace(".", ","),
    "tabs": CSV.replace(",", "\t"),
    "spaces": CSV.replace(",", "   "),
    "quoted": '"' + CSV.replace(",", '","').replace("\n", '"\n"')[:-1],
    "title and header": "Survey, 2026\n\n" + ",".join(f"V{n}" for n in range(9)) + "\n" + CSV,
    "empty rows and columns": ",,,\n" + CSV.replace("\n", ",,\n\n") + ",,,,\n",
    "pandas": ",0,1,2,3,4,5,6,7,8\n"
    + "".join(f"{n},{line}\n" for n, line in enumerate(CSV.split())),
    "column numbers": "0,1,2,3,4,5,6,7,8\n" + CSV,
    "row labels": "".join(f"row {n},{line}\n" for n, line in enumerate(CSV.split())),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_csv_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "clean.csv").write_text(CSV)
    (tmp_path / "saved.csv").write_bytes(SAVED[form].encode())
    assert (
        load_terrain(tmp_path / "saved.csv", grid=9).csv()
        == load_terrain(tmp_path / "clean.csv", grid=9).csv()
    )


@pytest.mark.parametrize("name", WRITERS)
def test_a_truncated_or_empty_file_names_the_cause(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    whole = path.read_bytes()
    for data, cause in ((whole[: int(0.7 * len(whole))], "truncated"), (b"", "empty")):
        path.write_bytes(data)
        with pytest.raises(StrandbeestError, match=f"(?<!_){cause}"):
            load_terrain(path)


def test_oversized_and_ambiguous_files_are_refused(tmp_path):
    with (tmp_path / "huge.stl").open("wb") as file:
        file.truncate(10**9)
    Image.new("1", (6000, 6000)).save(tmp_path / "huge.png")
    (tmp_path / "thousands.csv").write_text('"1,200","1,300"\n"1,250","1,350"\n')
    (tmp_path / "german.csv").write_text("999,5;998\n1.120;997\n")
    (tmp_path / "first.csv").write_text("1x,2,3\n4,5,6\n7,8,9\n")
    (tmp_path / "error.csv").write_text("1,2,3\n#DIV/0!,5,6\n7,8,9\n")
    (tmp_path / "word.csv").write_text("1,2,3\n4,five,6\n")
    for name, cause in {
        "huge.stl": "limit",
        "huge.png": "limit",
        "thousands.csv": "line 1.*ambiguous",
        "german.csv": "line 2.*ambiguous",
        "first.csv": "line 1: 1x",
        "error.csv": "line 2: #DIV",
        "word.csv": "line 2: five",
    }.items():
        with pytest.raises(StrandbeestError, match=cause):
            load_terrain(tmp_path / name)


@given(
    st.sampled_from(["slope", "steps", "bumps", "craters"]),
    st.integers(0, 99),
    st.floats(1000, 9000),
    st.floats(1, 300),
)
def test_generated_ground_repeats_and_has_the_relief_asked_for(name, seed, size, relief):
    terrain, again, other = (
        load_terrain(name, size, relief, 60, each) for each in (seed, seed, seed + 1)
    )
    assert (terrain.heights.min(), terrain.relief * 1000) == pytest.approx((0, relief))
    assert np.array_equal(terrain.heights, again.heights)
    assert name in ("slope", "steps") or not np.array_equal(terrain.heights, other.heights)


@pytest.mark.skipif(
    not PUBLIC.is_dir(), reason="the public terrain files are kept outside the repository"
)
@pytest.mark.parametrize(
    ("name", "relief_over_width"),
    [
        ("dem_moon.tif", 6.856 / (32 * 2.4266)),
        ("phstl_example.stl", 72.54 / 579),
        ("volcano.csv", 101 / (4000 * 60 / 86)),
    ],
)
def test_public_files_have_their_published_proportions(name, relief_over_width):
    terrain = load_terrain(PUBLIC / name)
    assert terrain.relief / terrain.size_x == pytest.approx(relief_over_width, rel=0.02)


def test_a_dropped_probe_lands_at_the_same_height_in_every_engine(design):
    """Few, large, uneven cells, so that a mirror or the wrong diagonal is out by centimetres."""
    heights = np.random.default_rng(1).uniform(0, 0.08, (4, 6))
    terrain, radius = Terrain(heights - heights.min(), 3, 2), 0.005
    places = [(-1.3, 0.5), (1.1, 0.9), (0.8, -0.5), (-0.5, -0.8), (-1.0, -0.2)]
    ground, normal = terrain.surface(*np.transpose(places))
    expected = ground + radius / normal[:, 2]

    spec, client = mujoco_model(quick_robot(design), terrain), pybullet.connect(pybullet.DIRECT)
    add_ground(client, terrain)
    on = {"physicsClientId": client}
    pybullet.setGravity(0, 0, -9.81, **on)
    pybullet.setTimeStep(0.001, **on)
    ball, probes = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, radius, **on), []
    for index, (x, y) in enumerate(places):
        body = spec.worldbody.add_body(
            name=f"probe{index}",
            pos=(x, y, 0.1),
            mass=0.05,
            inertia=[1e-6] * 3,
            explicitinertial=True,
        )
        body.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE)
        body.add_geom(size=[radius] * 3, conaffinity=0)
        probes.append(
            pybullet.createMultiBody(
                0.05, ball, basePosition=(x, y, 0.1), useMaximalCoordinates=True, **on
            )
        )
    data = mujoco.MjData(model := spec.compile())
    mujoco.mj_step(model, data, 600)
    for _ in range(600):
        pybullet.stepSimulation(**on)
        landed = [pybullet.getBasePositionAndOrientation(probe, **on)[0][2] for probe in probes]
        for probe, place, z in zip(
            probes, places, landed, strict=True
        ):  # keep it from rolling away
            falling = pybullet.getBaseVelocity(probe, **on)[0][2]
            pybullet.resetBasePositionAndOrientation(probe, (*place, z), (0, 0, 0, 1), **on)
            pybullet.resetBaseVelocity(probe, (0, 0, falling), (0, 0, 0), **on)
    pybullet.disconnect(client)
    assert [data.body(f"probe{index}").xpos[2] for index in range(5)] == pytest.approx(
        expected, abs=2e-4
    )
    assert landed == pytest.approx(expected, abs=2e-4)
