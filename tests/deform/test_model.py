import sys

import cadquery as cq
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from strandbeest.deform import (
    Box,
    Capsule,
    Cylinder,
    DeformableModel,
    Ellipsoid,
    HalfSpace,
    Material,
    RigidBody,
    Sphere,
)
from strandbeest.deform.solids import solid_from
from strandbeest.errors import CheckError, InputError
from strandbeest.fem.cpu_limit import run_with_cpu_limit
from strandbeest.fem.elements import Elements
from strandbeest.fem.meshing import mesh_solid

RUBBER = Material(1, 0, 1000)
GRAVITY = (0, 0, -9.81)


@pytest.fixture(scope="module")
def bar():
    return mesh_solid(solid_from(Box(10, 10, 40)), 10)


def holding(mesh, material=RUBBER, **options):
    model = DeformableModel(**options)
    model.register(mesh, material, name="bar")
    return model


@pytest.mark.parametrize(
    ("shape", "volume", "half_height"),
    [
        (Box(4, 6, 8), 192, 4),
        (Sphere(3), 36 * np.pi, 3),
        (Ellipsoid(3, 4, 5), 80 * np.pi, 5),
        (Cylinder(3, 4), 36 * np.pi, 2),
        (Capsule(3, 4), 72 * np.pi, 5),
    ],
    ids=str,
)
def test_a_primitive_meshes_to_its_volume_and_knows_its_inside(shape, volume, half_height):
    model = DeformableModel()
    mesh = model[model.register(shape, RUBBER, 2, pose=(0, 0, 10))].mesh
    assert Elements.of(mesh).weights.sum() == pytest.approx(volume, rel=2e-3)
    points = np.array([(0, 0, half_height + offset) for offset in (-0.5, 0, 2)])
    assert shape.contains(points).tolist() == [True, True, False]
    assert model.finalize().signed_distance_mm(
        "body0", np.add(points, (0, 0, 10))
    ) == pytest.approx([-0.5, 0, 2], abs=0.06)


def test_the_meshing_limit_counts_work_and_not_waiting(tmp_path):
    waiting = [sys.executable, "-S", "-c", "import time; time.sleep(1)"]
    working = [sys.executable, "-S", "-c", "sum(range(10**9))"]
    assert run_with_cpu_limit(waiting, tmp_path, 0.4) == 0
    assert run_with_cpu_limit(working, tmp_path, 0.4) is None


def test_bodies_are_found_by_id_name_and_index(bar, tmp_path):
    cq.exporters.export(cq.Workplane().box(5, 5, 5), str(tmp_path / "cube é.step"))
    model = holding(bar)
    cube = model.register(tmp_path / "cube é.step", "PETG", 5, name="cube")
    assert model[cube] is model["cube"] is model.bodies[1] and (len(model), model[cube].index) == (
        2,
        1,
    )
    assert "cube" in model and "ball" not in model and not model.constraints_on(cube)
    assert np.ptp(model[cube].reference_positions_mm, axis=0) == pytest.approx([5, 5, 5])
    with pytest.raises(InputError, match="no body"):
        holding(bar)[cube]


def test_a_wall_is_open_and_a_fixed_constraint_is_closed(bar):
    model, on_top = holding(bar), np.flatnonzero(bar.points[:, 2] == 20)
    assert not len(model.add_wall("bar", (0, 0, 20), (0, 0, -5)).vertices)
    assert len(model.add_wall("bar", (0, 0, 20), (0, 0, 1)).vertices) == len(bar.points) - len(
        on_top
    )
    assert (
        model.add_fixed_constraint("bar", Box(10, 10, 2), (0, 0, 21)).vertices.tolist()
        == on_top.tolist()
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda model: model.add_wall("bar", (0, 0, 0), (0, 0, 0)), "normal is zero"),
        (lambda model: model.add_wall(-7, (0, 0, 0), (0, 0, 1)), "no body -7"),
        (lambda model: model.add_wall("bar", (0, np.nan, 0), (0, 0, 1)), "finite"),
        (lambda model: model.add_fixed_constraint("bar", Sphere(1), (99, 0, 0)), "No vertex"),
        (
            lambda model: model.add_fixed_constraint("bar", Sphere(1), np.diag([1, 1, -1, 1])),
            "mirrors",
        ),
        (lambda model: model.register(Sphere(1), RUBBER, name="bar"), "already"),
        (lambda model: model.register(HalfSpace(), RUBBER), "cannot be meshed"),
        (lambda model: model.register(cq.Face.makePlane(1, 1), RUBBER), "0 solids"),
        (
            lambda model: model.register(
                cq.Workplane().polyline([(0, 0), (2, 2), (2, 0), (0, 3)]).close().extrude(1), RUBBER
            ),
            "cuts through itself",
        ),
        (lambda model: model.register(Sphere(50), RUBBER, 0.1), "limit is 200,000"),
        (lambda model: model.register(Sphere(50), RUBBER, 0), "above 0"),
        (lambda model: model.register(Sphere(5), "cheese"), "petg, pla, tpu"),
        (lambda model: Material(10, 0.5, 1000), "poisson_ratio"),
        (lambda model: Material(-1, 0.3, 1000), "youngs_modulus"),
        (lambda model: Material(1, 0.3, np.nan), "density"),
        (lambda model: RigidBody(mass_g=1, inertia_g_mm2=(1, 1, 3)), "No rigid body"),
        (lambda model: model.finalize().solve_static(), "Nothing holds bar"),
        (lambda model: model.finalize().set_positions("bar", np.zeros((2, 3))), "finite numbers"),
        (lambda model: model.finalize() and model.add_force((0, 0, 1)), "finalized"),
        (
            lambda model: model.finalize() and model.add_wall("bar", (0, 0, 0), (0, 0, 1)),
            "finalized",
        ),
        (lambda model: model.finalize() and model.register(Sphere(1), RUBBER), "finalized"),
        (
            lambda model: model.finalize() and model.add_fixed_constraint("bar", HalfSpace()),
            "finalized",
        ),
    ],
)
def test_a_mistake_is_named(bar, mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(holding(bar))


def test_fields_push_every_body_but_one_that_is_disabled(bar):
    model = holding(bar, gravity_m_s2=GRAVITY)
    for name in ("other", "frozen"):
        model.register(bar, Material(1, 0, 2000), name=name)
    model.add_force(lambda points, time_s: (1000 * time_s, 0, 0))
    state = model.finalize()
    state.set_enabled("frozen", False)
    for _ in range(10):
        state.step(0.01)
    assert state.bulk_motion("bar")[1] == pytest.approx([5, 0, -981], abs=1e-3)
    assert state.bulk_motion("other")[0][2] == pytest.approx(-49.05)
    assert state.bulk_motion("other")[1][0] == pytest.approx(2.5)
    assert not state.displacements_mm("frozen").any() and not state.is_enabled("frozen")


def test_a_spinning_body_keeps_its_spin_however_damped(bar):
    state = holding(bar, Material(100, 0.3, 1000, stiffness_damping_s=1e-3)).finalize()
    state.set_velocities("bar", np.cross((3, 0, 0), bar.points))
    for _ in range(50):
        state.step(0.01)
    assert state.bulk_motion("bar")[2] == pytest.approx([3, 0, 0], abs=0.02)


def test_a_body_follows_a_driven_rigid_body_through_a_large_turn(bar):
    def turned(time_s):
        pose = np.eye(4)
        pose[:3, :3], pose[0, 3] = Rotation.from_rotvec([time_s, 0, 0]).as_matrix(), 5 * time_s
        return pose

    model = holding(bar)
    model.add_fixed_constraint("bar", HalfSpace(), (0, 0, -15), RigidBody(turned))
    state = model.finalize()
    state.time_s = 2
    state.solve_static()
    assert state.positions_mm("bar") == pytest.approx(
        bar.points @ turned(2)[:3, :3].T + (10, 0, 0), abs=1e-4
    )


def test_a_free_rigid_body_stretches_the_bar_that_it_hangs_on_and_bounces(bar):
    model, weight = (
        holding(bar, Material(1, 0, 1), gravity_m_s2=GRAVITY),
        RigidBody((0, 0, -25), 50, (900, 900, 900)),
    )
    model.add_wall("bar", (0, 0, 19.999), (0, 0, -1))
    model.add_fixed_constraint("bar", HalfSpace(), (0, 0, 5), weight)
    sag, rest, moving = 0.05 * 9.81 * 40 / 100, model.finalize(), model.finalize()
    rest.solve_static()
    assert rest.pose(weight)[2, 3] == pytest.approx(-25 - sag, abs=1e-3)
    for _ in range(20):
        moving.step(np.pi * np.sqrt(sag / 9810) / 20)
    assert moving.pose(weight)[2, 3] == pytest.approx(-25 - 2 * sag, abs=3e-3)


def test_a_result_past_the_strength_is_an_error(bar):
    model = holding(bar, Material(1000, 0, 1000, strength_mpa=1))
    model.add_wall("bar", (0, 0, 19.999), (0, 0, -1))
    model.add_force((0, 0, -5e7))
    with pytest.raises(CheckError, match="reaches 2 MPa, past its strength"):
        model.finalize().solve_static()


@pytest.mark.slow
def test_a_soft_pendulum_follows_drakes(tmp_path):
    drake = pytest.importorskip("pydrake.all")
    mesh = mesh_solid(cq.Solid.makeBox(200, 20, 20), 14, order=1)
    model = holding(mesh, Material(0.05, 0.4, 1000, mass_damping_per_s=0.5), gravity_m_s2=GRAVITY)
    model.add_wall("bar", (1, 0, 0), (1, 0, 0))
    state = model.finalize()

    rows = [
        f"POINTS {len(mesh.points)} double",
        *(" ".join(map(repr, row)) for row in (mesh.points / 1000).tolist()),
    ]
    rows += [
        f"CELLS {len(mesh.cells)} {5 * len(mesh.cells)}",
        *(f"4 {a} {b} {c} {d}" for a, b, c, d in mesh.cells),
    ]
    head = ["# vtk DataFile Version 2.0", "bar", "ASCII", "DATASET UNSTRUCTURED_GRID"]
    (tmp_path / "bar.vtk").write_text(
        "\n".join([*head, *rows, f"CELL_TYPES {len(mesh.cells)}", *["10"] * len(mesh.cells), ""])
    )
    builder, config = drake.DiagramBuilder(), drake.DeformableBodyConfig()
    plant, _ = drake.AddMultibodyPlantSceneGraph(builder, 0.001)
    config.set_youngs_modulus(5e4), config.set_poissons_ratio(0.4), config.set_mass_density(1000)
    (
        config.set_mass_damping_coefficient(0.5),
        config.set_material_model(drake.MaterialModel.kCorotated),
    )
    geometry = drake.GeometryInstance(
        drake.RigidTransform(), drake.Mesh(tmp_path / "bar.vtk"), "bar"
    )
    drake.AddContactMaterial(
        friction=drake.CoulombFriction(1, 1), properties=(contact := drake.ProximityProperties())
    )
    geometry.set_proximity_properties(contact)
    theirs = plant.mutable_deformable_model()
    body = theirs.RegisterDeformableBody(geometry, config, 1.0)
    theirs.SetWallBoundaryCondition(body, [0.001, 0, 0], [1, 0, 0])
    plant.Finalize()
    simulator, end, path = drake.Simulator(builder.Build()), mesh.points[:, 0].argmax(), []
    for step in range(1, 181):
        state.step(0.002, check=False)
        simulator.AdvanceTo(step * 0.002)
        wanted = (
            theirs.GetPositions(plant.GetMyContextFromRoot(simulator.get_context()), body).T * 1000
        )
        path.append(
            [*wanted[end], np.linalg.norm(state.positions_mm("bar") - wanted, axis=1).max()]
        )
    x, _, _, errors = np.transpose(path)
    assert x.min() < 0 and x[-1] > x.min() + 5, "it swings past the vertical and starts back"
    assert errors.max() < 0.05 * 200
