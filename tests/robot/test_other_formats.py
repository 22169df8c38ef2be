"""The written models, in other people's programs, with no code of ours."""

import re
import subprocess
from contextlib import nullcontext
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest
import trimesh
from strandbeest.robot.formats.read_urdf import read_urdf

TRAVEL_M = 0.148  # a turn, from an independent prototype


@pytest.fixture(scope="module")
def model(built):
    return mujoco.MjModel.from_xml_path(str(built / "model/robot.xml"))


def test_the_mjcf_walks_in_plain_mujoco_with_no_warning(model):
    data = mujoco.MjData(model)
    data.actuator("left").ctrl = data.actuator("right").ctrl = 2 * np.pi
    mujoco.mj_step(model, data, round(10 / model.opt.timestep))
    assert data.qpos[:3] == pytest.approx([10 * TRAVEL_M, 0, 0.096], abs=0.04)
    assert abs(np.degrees(2 * np.arctan2(data.qpos[6], data.qpos[3]))) < 3
    assert not data.warning.number.any()


def test_the_mjcf_has_every_piece_as_a_closed_mesh_in_the_urdfs_place(built, model, kit):
    data, robot = mujoco.MjData(model), read_urdf(built / "model/robot.urdf")
    mujoco.mj_forward(model, data)
    assert (model.geom_type == mujoco.mjtGeom.mjGEOM_MESH).sum() == len(kit.pieces)
    meshes = {path.stem: trimesh.load_mesh(path) for path in built.glob("model/meshes/*.obj")}
    assert all(mesh.is_volume for mesh in meshes.values())
    for body in robot.bodies:
        assert model.body(body.name).inertia == pytest.approx(
            np.linalg.eigvalsh(body.inertia.tensor)[::-1], rel=1e-4
        )
        for shape in body.visuals:
            mesh, geom = model.mesh(shape.mesh), data.geom(shape.name)
            own = model.mesh_vert[mesh.vertadr[0] : mesh.vertadr[0] + mesh.vertnum[0]]
            placed = own @ geom.xmat.reshape(3, 3).T + geom.xpos - data.body(body.name).xpos
            expected = trimesh.transform_points(meshes[shape.mesh].vertices, shape.body_from_shape)
            assert [*placed.min(axis=0), *placed.max(axis=0)] == pytest.approx(
                [*expected.min(axis=0), *expected.max(axis=0)], abs=1e-6
            )


def test_the_mjcf_motor_follows_its_torque_speed_line(model):
    """From its back-EMF, its 16.67 ohms, and the battery's 0.5 under two motors."""
    data = mujoco.MjData(model)
    data.ctrl[:] = 9
    for speed in (0, 3, 6):
        data.joint("left_frame-crank").qvel = speed
        mujoco.mj_forward(model, data)
        assert data.actuator("left").force[0] == pytest.approx(
            0.108 * ((6 - 0.566 * speed) / (16.67 + 2 * 0.5) - 0.04) / 0.32, rel=0.03
        )


def test_the_sdf_is_the_same_machine_with_24_loops_of_real_joints(built):
    sdf, robot = ElementTree.parse(built / "model/robot.sdf"), read_urdf(built / "model/robot.urdf")
    links = sdf.findall("model/link")
    assert len(sdf.findall("model/joint")) - len(links) + 1 == 24
    masses = np.array([float(link.findtext("inertial/mass")) for link in links])
    centres = [
        sum(np.array(link.findtext(p).split()[:3], float) for p in ("pose", "inertial/pose"))
        for link in links
    ]
    moment = sum(
        body.inertia.mass * (robot.origins[body.name] + body.inertia.centre)
        for body in robot.bodies
    )
    assert (masses.sum(), *(masses @ centres)) == pytest.approx((robot.mass, *moment), abs=1e-9)


@pytest.mark.slow
def test_sdformat_accepts_it_and_would_refuse_a_broken_one(built, tmp_path):
    name = "robot.sdf"

    def check(path):
        return subprocess.run(
            ["ign", "sdf", "--check", path], capture_output=True, text=True
        ).stdout

    assert "Valid" in check(built / "model" / name)
    (tmp_path / name).write_text(
        (built / "model" / name).read_text().replace("<child>left1_c<", "<child>nothing<")
    )
    assert "Valid" not in check(tmp_path / name)


@pytest.mark.slow
@pytest.mark.parametrize("has_normals", [True, False])
def test_drake_draws_a_mesh_only_with_its_normals(built, tmp_path, has_normals):
    drake = pytest.importorskip(
        "pydrake.all", reason="Drake is installed only on Linux with Python 3.11"
    )
    text = (built / "model/meshes/k.obj").read_text()
    (tmp_path / "k.obj").write_text(text if has_normals else re.sub(r"vn .*\n|//\d+", "", text))
    scene, properties = drake.SceneGraph(), drake.PerceptionProperties()
    scene.AddRenderer("camera", drake.MakeRenderEngineVtk(drake.RenderEngineVtkParams()))
    properties.AddProperty("label", "id", drake.RenderLabel(1))
    link = drake.GeometryInstance(drake.RigidTransform(), drake.Mesh(tmp_path / "k.obj"), "k")
    link.set_perception_properties(properties)
    with nullcontext() if has_normals else pytest.raises(RuntimeError, match="normals"):
        scene.RegisterAnchoredGeometry(scene.RegisterSource(), link)


def test_the_normals_of_each_mesh_point_outward(built):
    for path in built.glob("model/meshes/*.obj"):
        mesh = trimesh.load_mesh(path, process=False)
        assert path.read_text().count("\nvn ") == len(mesh.vertices)
        assert np.linalg.norm(mesh.vertex_normals, axis=1) == pytest.approx(1, abs=1e-3)
        smooth = mesh.vertex_normals[mesh.faces].mean(axis=1)
        assert ((smooth * mesh.face_normals).sum(axis=1) * mesh.area_faces).sum() > 0, path.name


@pytest.mark.slow
def test_the_urdf_walks_in_drake(built):
    drake = pytest.importorskip(
        "pydrake.all", reason="Drake is installed only on Linux with Python 3.11"
    )
    builder = drake.DiagramBuilder()
    plant, _ = drake.AddMultibodyPlantSceneGraph(builder, 0.001)
    (walker,) = drake.Parser(plant).AddModels(str(built / "model/robot.urdf"))
    friction = drake.CoulombFriction(0.8, 0.8)
    plant.RegisterCollisionGeometry(
        plant.world_body(), drake.RigidTransform(), drake.HalfSpace(), "ground", friction
    )
    for side in ("left", "right"):
        plant.GetJointActuatorByName(side).set_controller_gains(drake.PdControllerGains(p=0, d=0.5))
    plant.Finalize()
    assert plant.num_constraints() == 24
    simulator = drake.Simulator(builder.Build())
    context, frame = (
        plant.GetMyContextFromRoot(simulator.get_mutable_context()),
        plant.GetBodyByName("frame"),
    )
    plant.SetFreeBodyPose(context, frame, drake.RigidTransform([0, 0, 0.097]))
    plant.get_desired_state_input_port(walker).FixValue(context, [0, 0, 2 * np.pi, 2 * np.pi])
    simulator.AdvanceTo(2)
    assert plant.EvalBodyPoseInWorld(context, frame).translation() == pytest.approx(
        [2 * TRAVEL_M, 0, 0.096], abs=0.01
    )
