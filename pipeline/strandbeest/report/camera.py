"""Pictures of a robot, drawn in software, so that they need no screen or graphics driver."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PIL import Image

from strandbeest.arrays import Floats
from strandbeest.kit.colours import Colour
from strandbeest.report.raster import fill_triangles
from strandbeest.robot.robot import Body, Mesh, Robot

_FIELD_OF_VIEW_DEG = 20
"""From the top of the picture to the bottom."""
_OVERSAMPLE = 2
"""Each pixel is the mean of this many each way, which smooths the edges."""
_LIGHT = np.array([0.5, -0.7, 1.0])
_TOWARD_LIGHT = _LIGHT / np.linalg.norm(_LIGHT)
_AMBIENT = 0.5
"""The brightness of a face that the light misses."""
_DIFFUSE = 0.6
"""What the light adds to a face that looks straight at it."""
_WHITE = 255
_UP = (0, 0, 1)
_LEAST_NORMAL = 1e-30
"""Keeps a triangle with no area from dividing by zero."""


@dataclass(frozen=True)
class _Group:
    """Triangles of one colour, in their body's frame."""

    body: str | None
    """None for scenery, which stands still."""
    corners: Floats
    """Three rows for each triangle."""
    normals: Floats
    colour: Colour

    def shades(self, pose: Floats) -> np.ndarray:
        """Each triangle's red, green and blue, as lit in that pose."""
        toward_light = pose[:3, :3].T @ _TOWARD_LIGHT
        facing = np.maximum(self.normals @ toward_light, 0)
        brightness = _AMBIENT + _DIFFUSE * facing
        lit = np.minimum(np.outer(brightness, self.colour), 1)
        return (_WHITE * lit).astype(np.uint8)


class Camera:
    """It holds every triangle in its own body's frame, with its colour."""

    def __init__(self, robot: Robot) -> None:
        self._groups: list[_Group] = []
        for body in robot.bodies:
            for colour, triangles in _triangles_by_colour(robot, body).items():
                self._add(np.concatenate(triangles), colour, body=body.name)

    def add_scenery(self, mesh: Mesh, colour: Colour) -> None:
        self._add(mesh.vertices[mesh.faces], colour, body=None)

    def picture(
        self,
        world_from_body: Mapping[str, Floats],
        target: Floats,
        eye: Floats,
        size: tuple[int, int],
    ) -> Image.Image:
        """From `eye` toward `target`, with z up. `size` is the width and the height in pixels."""
        width, height = size
        rows = height * _OVERSAMPLE
        columns = width * _OVERSAMPLE
        pixels = np.full((rows, columns, 3), _WHITE, np.uint8)
        nearness = np.zeros((rows, columns))
        half_view = np.radians(_FIELD_OF_VIEW_DEG) / 2
        focal_length = rows / 2 / np.tan(half_view)
        view_from_world = _view(eye=eye, target=target)
        for group in self._groups:
            pose = np.eye(4)
            if group.body is not None:
                pose[:3] = world_from_body[group.body][:3]
            corners = _moved(group.corners, view_from_world @ pose)
            triangles = corners.reshape(-1, 3, 3)
            fill_triangles(triangles, group.shades(pose), focal_length, nearness, pixels)
        return Image.fromarray(pixels).reduce(_OVERSAMPLE)

    def _add(self, triangles: Floats, colour: Colour, body: str | None) -> None:
        first, second, third = triangles.swapaxes(0, 1)
        normals = np.cross(second - first, third - first)
        lengths = np.linalg.norm(normals, axis=1, keepdims=True)
        normals /= np.maximum(lengths, _LEAST_NORMAL)
        corners = triangles.reshape(-1, 3)
        self._groups.append(_Group(body=body, corners=corners, normals=normals, colour=colour))


def _triangles_by_colour(robot: Robot, body: Body) -> dict[Colour, list[Floats]]:
    by_colour: dict[Colour, list[Floats]] = {}
    for shape in body.visuals:
        mesh = robot.mesh_of(shape)
        vertices = _moved(mesh.vertices, shape.body_from_shape)
        by_colour.setdefault(shape.colour, []).append(vertices[mesh.faces])
    return by_colour


def _moved(points: Floats, transform: Floats) -> Floats:
    rotation = transform[:3, :3]
    shift = transform[:3, 3]
    return points @ rotation.T + shift


def _view(eye: Floats, target: Floats) -> Floats:
    """To axes that run right, down and away from the eye."""
    away = _unit(target - eye)
    right = _unit(np.cross(away, _UP))
    down = np.cross(away, right)
    rotation = np.array([right, down, away])
    transform = np.eye(4)
    transform[:3, :3] = rotation
    transform[:3, 3] = -rotation @ eye
    return transform


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)
