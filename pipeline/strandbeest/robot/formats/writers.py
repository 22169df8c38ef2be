"""A Robot as model files. The templates only loop and name; the filters here do the arithmetic."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import jinja2
import numpy as np
from scipy.spatial.transform import Rotation
from strandbeest_templates import environment

from strandbeest.arrays import Floats
from strandbeest.robot.inverse_mass import inverse_masses
from strandbeest.robot.robot import Closure, Joint, Mesh, Robot, Shape

_POSE_DECIMALS = 12
"""Positions and angles are rounded to this, so that rounding noise is written as 0."""
_ROTATION_DECIMALS = 14
"""A rotation is rounded to this first, so that noise in an entry of 0 cannot choose an angle."""
_SHOE_IMPEDANCE = 0.5
"""The impedance of a shoe's contact in the MJCF."""
_LEAST_RATE = 1e-9
"""A joint that turns a closure more slowly than this is taken to be outside its loop."""


def urdf(robot: Robot, mesh_folder: str = "meshes") -> str:
    template = _templates().get_template("robot.urdf.j2")
    return template.render(robot=robot, mesh_folder=mesh_folder)


def mjcf(robot: Robot, step_s: float = 0.001) -> str:
    template = _templates().get_template("robot.xml.j2")
    return template.render(robot=robot, step_s=step_s, springs=_shoe_springs(robot))


def shoe_solref(stiffness: Any, damping: float, inverse_mass: Any) -> Floats:
    """For one foot or many. MuJoCo scales a contact's spring by the mass its body seems to have."""
    scale = -_SHOE_IMPEDANCE * inverse_mass
    return np.stack([stiffness * scale, damping * scale], axis=-1)


def _shoe_springs(robot: Robot) -> dict[str, Floats]:
    shoe = robot.shoe
    if shoe is None:
        return {}
    inverse_mass = inverse_masses(robot)
    return {
        foot.body: shoe_solref(shoe.stiffness, shoe.damping, inverse_mass[foot.body])
        for foot in robot.feet
    }


def sdf(robot: Robot) -> str:
    template = _templates().get_template("robot.sdf.j2")
    return template.render(robot=robot)


def mesh_files(robot: Robot) -> dict[str, bytes]:
    files = {}
    for name in robot.meshes_used:
        files[f"meshes/{name}.obj"] = _obj(robot.meshes[name]).encode()
    return files


def model_files(robot: Robot) -> dict[str, bytes]:
    """A folder's worth of files, which refer to each other by relative paths."""
    return {
        "robot.urdf": urdf(robot).encode(),
        "robot.xml": mjcf(robot).encode(),
        "robot.sdf": sdf(robot).encode(),
        **mesh_files(robot),
    }


def _obj(mesh: Mesh) -> str:
    """Shared vertices keep the mesh closed. Each has a normal, which Drake needs to draw it."""
    vertices = _rounded(mesh.vertices, decimals=8).tolist()
    normals = _rounded(_vertex_normals(mesh), decimals=4).tolist()
    faces = (mesh.faces + 1).tolist()  # OBJ counts from 1
    lines = [f"v {x:.8f} {y:.8f} {z:.8f}" for x, y, z in vertices]
    lines += [f"vn {x:.4f} {y:.4f} {z:.4f}" for x, y, z in normals]
    lines += [f"f {a}//{a} {b}//{b} {c}//{c}" for a, b, c in faces]
    return "\n".join(lines) + "\n"


def _vertex_normals(mesh: Mesh) -> Floats:
    """Each triangle counts by its area, so that a part's large faces stay flat in the light."""
    normals = np.zeros(mesh.vertices.shape)
    np.add.at(normals, mesh.faces, mesh.face_normals()[:, None])
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def _rounded(values: Floats, decimals: int) -> Floats:
    return np.round(values, decimals) + 0.0  # adding 0 turns -0 into 0


def _numbers(values: float | Iterable[float]) -> str:
    """Ten significant digits, so that the smallest inertia keeps its value."""
    flat = np.ravel(np.asarray(values)).tolist()
    return " ".join(f"{value + 0.0:.10g}" for value in flat)


def _position(transform_or_point: Floats) -> str:
    is_transform = transform_or_point.ndim == 2
    point = transform_or_point[:3, 3] if is_transform else transform_or_point
    return _numbers(np.round(point, _POSE_DECIMALS))


def _roll_pitch_yaw(transform: Floats) -> str:
    """Roll is found from what yaw leaves, so that an exactly upright part comes out right too."""
    x_row, y_row, z_row = _rounded(transform[:3, :3], _ROTATION_DECIMALS)
    xx, xy, xz = x_row
    yx, yy, yz = y_row
    zx = z_row[0]
    yaw = math.atan2(yx, xx)
    pitch = math.atan2(-zx, math.hypot(xx, yx))
    sin_roll = math.sin(yaw) * xz - math.cos(yaw) * yz
    cos_roll = math.cos(yaw) * yy - math.sin(yaw) * xy
    roll = math.atan2(sin_roll, cos_roll)
    return _numbers(np.round([roll, pitch, yaw], _POSE_DECIMALS))


def _quaternion(transform: Floats) -> str:
    rotation = Rotation.from_matrix(transform[:3, :3])
    quaternion = rotation.as_quat(canonical=True, scalar_first=True)
    return _numbers(np.round(quaternion, _POSE_DECIMALS))


def _half_sizes(shape: Shape) -> str:
    """MuJoCo takes radii as they are, and half of every length."""
    radius_count = 0 if shape.kind == "box" else 1
    radii = shape.size[:radius_count]
    half_lengths = [length / 2 for length in shape.size[radius_count:]]
    return _numbers([*radii, *half_lengths])


def _full_inertia(tensor: Floats) -> str:
    """In MuJoCo's order: xx, yy, zz, xy, xz, yz."""
    rows = [0, 1, 2, 0, 0, 1]
    columns = [0, 1, 2, 1, 2, 2]
    return _numbers(tensor[rows, columns])


def _closure_terms(robot: Robot) -> Iterator[tuple[Closure, list[tuple[Joint, float]]]]:
    """Each closure, with the joints that turn it and how fast."""
    for closure, rates in zip(robot.closures, robot.closure_rates(), strict=True):
        pairs = zip(robot.joints, rates, strict=True)
        terms = [(joint, rate) for joint, rate in pairs if abs(rate) > _LEAST_RATE]
        yield closure, terms


def _templates() -> jinja2.Environment:
    return environment(
        numbers=_numbers,
        xyz=_position,
        rpy=_roll_pitch_yaw,
        quaternion=_quaternion,
        half_sizes=_half_sizes,
        full_inertia=_full_inertia,
        attributes=lambda value: asdict(value).items(),
        closure_terms=_closure_terms,
    )
