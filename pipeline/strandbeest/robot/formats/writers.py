"""A Robot as model files. The templates only loop and name; all arithmetic is in the filters here."""

import math
from collections.abc import Iterable, Iterator

import jinja2
import numpy as np
from scipy.spatial.transform import Rotation
from strandbeest_templates import environment

from strandbeest.arrays import Floats
from strandbeest.robot.inverse_mass import inverse_masses
from strandbeest.robot.robot import Closure, Joint, Mesh, Robot, Shape


def urdf(robot: Robot, mesh_folder: str = "meshes") -> str:
    return _templates().get_template("robot.urdf.j2").render(robot=robot, mesh_folder=mesh_folder)


def mjcf(robot: Robot, step_s: float = 0.001) -> str:
    springs = _shoe_springs(robot) if robot.shoe else {}
    return (
        _templates()
        .get_template("robot.xml.j2")
        .render(robot=robot, step_s=step_s, springs=springs)
    )


def _shoe_springs(robot: Robot) -> dict[str, Floats]:
    """Each foot's `solref`. MuJoCo scales a contact's spring by the mass that the body seems to have."""
    assert robot.shoe
    inverse_mass = inverse_masses(robot)
    spring = np.array([robot.shoe.stiffness, robot.shoe.damping]) / 2  # for an impedance of a half
    return {foot.body: -spring * inverse_mass[foot.body] for foot in robot.feet}


def sdf(robot: Robot) -> str:
    return _templates().get_template("robot.sdf.j2").render(robot=robot)


def mesh_files(robot: Robot) -> dict[str, bytes]:
    return {f"meshes/{name}.obj": _obj(robot.meshes[name]).encode() for name in robot.meshes_used}


def model_files(robot: Robot) -> dict[str, bytes]:
    """A folder's worth of files, which refer to each other by relative paths."""
    models = {"robot.urdf": urdf(robot), "robot.xml": mjcf(robot), "robot.sdf": sdf(robot)}
    return {name: text.encode() for name, text in models.items()} | mesh_files(robot)


def _obj(mesh: Mesh) -> str:
    """Shared vertices keep the mesh closed. Each has a normal, which Drake needs to draw it."""
    lines = [
        f"v {x:.8f} {y:.8f} {z:.8f}" for x, y, z in (np.round(mesh.vertices, 8) + 0.0).tolist()
    ]
    lines += [
        f"vn {x:.4f} {y:.4f} {z:.4f}"
        for x, y, z in (np.round(_vertex_normals(mesh), 4) + 0.0).tolist()
    ]
    lines += [f"f {a}//{a} {b}//{b} {c}//{c}" for a, b, c in (mesh.faces + 1).tolist()]
    return "\n".join(lines) + "\n"


def _vertex_normals(mesh: Mesh) -> Floats:
    """Each triangle counts by its area, so that a part's large flat faces stay flat in the light."""
    first, second, third = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    normals = np.zeros(mesh.vertices.shape)
    np.add.at(normals, mesh.faces, np.cross(second - first, third - first)[:, None])
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def _numbers(values: float | Iterable[float]) -> str:
    """Ten significant digits, so that the smallest inertia keeps its value."""
    return " ".join(f"{value + 0.0:.10g}" for value in np.ravel(np.asarray(values)).tolist())


def _position(transform_or_point: Floats) -> str:
    point = transform_or_point[:3, 3] if transform_or_point.ndim == 2 else transform_or_point
    return _numbers(np.round(point, 12))


def _roll_pitch_yaw(transform: Floats) -> str:
    """Roll is found last, from what yaw leaves, so that a part standing exactly upright comes out right too."""
    (xx, xy, xz), (yx, yy, yz), (zx, _, _) = np.round(transform[:3, :3], 14) + 0.0
    yaw = math.atan2(yx, xx)
    sin, cos = math.sin(yaw), math.cos(yaw)
    return _numbers(
        np.round(
            [
                math.atan2(sin * xz - cos * yz, cos * yy - sin * xy),
                math.atan2(-zx, math.hypot(xx, yx)),
                yaw,
            ],
            12,
        )
    )


def _quaternion(transform: Floats) -> str:
    return _numbers(
        np.round(
            Rotation.from_matrix(transform[:3, :3]).as_quat(canonical=True, scalar_first=True), 12
        )
    )


def _half_sizes(shape: Shape) -> str:
    """MuJoCo takes radii as they are, and half of every length."""
    return _numbers(
        [
            size if shape.kind != "box" and not index else size / 2
            for index, size in enumerate(shape.size)
        ]
    )


def _full_inertia(tensor: Floats) -> str:
    return _numbers(tensor[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]])


def _closure_terms(robot: Robot) -> Iterator[tuple[Closure, list[tuple[Joint, float]]]]:
    for closure, rates in zip(robot.closures, robot.closure_rates(), strict=True):
        yield (
            closure,
            [
                (joint, rate)
                for joint, rate in zip(robot.joints, rates, strict=True)
                if abs(rate) > 1e-9
            ],
        )


def _templates() -> jinja2.Environment:
    return environment(
        numbers=_numbers,
        xyz=_position,
        rpy=_roll_pitch_yaw,
        quaternion=_quaternion,
        half_sizes=_half_sizes,
        full_inertia=_full_inertia,
        closure_terms=_closure_terms,
    )
