"""A robot and its run as the data that the 3D viewer plays. Lengths are in mm, and arrays are base64."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.arrays import Floats
from strandbeest.report.ground import ground_around, span_of
from strandbeest.report.stress_maps import RAMP
from strandbeest.robot.robot import Closure, Joint, Mesh, Robot, Shape
from strandbeest.sim.rollout import Rollout

_FRAME_S = 0.02
_MOST_MOTION_BYTES = 1_200_000
"""A longer run is cut short, which keeps the page under 5 MB."""
_MM = 1000
_ALONG_PINS = (0, 1.6, 0)
_OUTWARD = (0.6, 0.6, 0)
_PARALLEL_COSINE = 0.99


@dataclass(frozen=True)
class Map:
    """A figure at each vertex of some of the robot's meshes, shown as colour."""

    title: str
    unit: str
    values: Mapping[str, Floats]


def scene_of(rollout: Rollout, robot: Robot, maps: tuple[Map, ...] = ()) -> dict[str, Any]:
    """`robot` is the rollout's, with meshes to show. A part's mesh is held once, with a list of its copies."""
    number = {body.name: index for index, body in enumerate(robot.bodies)}
    hinges, parts = _hinges(robot), dict[str, dict[str, Any]]()
    for body in robot.bodies:
        for shape in body.visuals:
            mesh, name = robot.mesh_of(shape), shape.mesh or shape.name
            if name not in parts:
                parts[name] = {"name": name, "colour": shape.colour, "copies": [], **_mesh(mesh)}
            place = np.vstack([shape.body_from_shape[:3] * [1, 1, 1, _MM], [0, 0, 0, 1]])
            parts[name]["copies"].append(
                {
                    "body": number[body.name],
                    "place": np.round(place.T, 5).ravel().tolist(),
                    "mass": round(shape.mass * 1000, 3),
                    "joints": _joints_through(
                        shape, mesh, robot.origins[body.name], hinges.get(body.name, [])
                    ),
                }
            )
    span, samples = span_of(robot), rollout.samples
    ground = ground_around(rollout, 4 * span).corners * _MM
    every = max(1, round(_FRAME_S / rollout.interval))
    slides = [_MM if joint.kind == "slide" else 1 for joint in robot.joints]
    motion = np.hstack(
        [samples.base_position * _MM, samples.base_quaternion, samples.joint_position * slides]
    )[::every]
    motion = motion[: _MOST_MOTION_BYTES // (4 * motion.shape[1])]
    return {
        "bodies": list(number),
        "joints": [
            {
                "parent": number[joint.parent],
                "child": number[joint.child],
                "slides": joint.kind == "slide",
                "at": np.round(joint.position * _MM, 5).tolist(),
                "axis": joint.axis.tolist(),
            }
            for joint in robot.joints
        ],
        "parts": list(parts.values()),
        "motion": _packed(motion),
        "interval": every * rollout.interval,
        "seconds": round((len(motion) - 1) * every * rollout.interval, 3),
        "wholeSeconds": round(float(rollout.time[-1]), 3),
        "span": round(span * _MM),
        "height": round(robot.standing_height * _MM),
        "spread": _spread(robot),
        "ground": {"columns": ground.shape[1], "rows": len(ground), "corners": _packed(ground)},
        "ramp": RAMP,
        "maps": [
            {
                "title": each.title,
                "unit": each.unit,
                "most": max(float(values.max()) for values in each.values.values()),
                "values": {name: _packed(values) for name, values in each.values.items()},
            }
            for each in maps
        ],
    }


def _spread(robot: Robot) -> tuple[float, float, float]:
    """How far the exploded view moves parts apart. On parallel pins, they come apart along those."""
    axes = np.array([joint.axis for joint in robot.joints])
    return _ALONG_PINS if abs(axes[:, 1]).min() > _PARALLEL_COSINE else _OUTWARD


def _mesh(mesh: Mesh) -> dict[str, Any]:
    is_small = len(mesh.vertices) < 2**16
    faces = _packed(mesh.faces, "<u2" if is_small else "<u4")
    return {"vertices": _packed(mesh.vertices * _MM), "faces": faces, "shortFaces": is_small}


def _packed(values: ArrayLike, kind: str = "<f4") -> str:
    return base64.b64encode(np.asarray(values).astype(kind).tobytes()).decode()


def _hinges(robot: Robot) -> dict[str, list[tuple[str, Floats]]]:
    """Each body's hinges, described, with their places. A slide's or a gimbal's helper body passes them on."""
    play = {
        joint.child: np.ptp(joint.limits or 0) for joint in robot.joints if joint.kind == "slide"
    }
    helpers = {*play, *(body.name for body in robot.bodies if not body.visuals)}
    ends = [(joint.parent, joint.child) for joint in robot.joints] + [
        (c.first, c.second) for c in robot.closures
    ]
    found: list[tuple[Joint | Closure, str, str, Floats]] = []
    found += [
        (j, j.parent, j.child, robot.origins[j.child]) for j in robot.joints if j.kind == "hinge"
    ]
    found += [(c, c.first, c.second, robot.origins[c.second] + c.on_second) for c in robot.closures]
    hinges: dict[str, list[tuple[str, Floats]]] = {}
    for hinge, first, second, place in found:
        text = hinge.name
        if hinge.clearance:
            text = f"{hinge.role}: {hinge.clearance * _MM:.2g} mm clearance"
        if first in play:
            text += f", {play[first] * _MM:.2g} mm axial play"
        near = {
            body
            for pair in ends
            if helpers & set(pair) and {first, second} & set(pair)
            for body in pair
        }
        for body in near | {first, second}:
            hinges.setdefault(body, []).append((text, place))
    return hinges


def _joints_through(
    shape: Shape, mesh: Mesh, origin: Floats, hinges: list[tuple[str, Floats]]
) -> list[str]:
    low, high = 1.05 * mesh.vertices[:, :2].min(axis=0), 1.05 * mesh.vertices[:, :2].max(axis=0)
    turn, shift = shape.body_from_shape[:3, :2], origin + shape.body_from_shape[:3, 3]
    seen = [(text, (place - shift) @ turn) for text, place in hinges]
    return list(
        dict.fromkeys(text for text, at in seen if (low <= at).all() and (at <= high).all())
    )
