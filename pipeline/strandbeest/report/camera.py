"""Pictures of a robot, drawn in software, so that they need no screen or graphics driver."""

from collections.abc import Mapping

import numpy as np
from PIL import Image

from strandbeest.arrays import Floats
from strandbeest.compiled import compiled
from strandbeest.kit.colours import Colour
from strandbeest.robot.robot import Mesh, Robot

_FIELD_OF_VIEW_DEG = 20
_OVERSAMPLE = 2
"""Each pixel is the mean of this many each way, which smooths the edges."""
_TOWARD_LIGHT = np.array([0.5, -0.7, 1.0]) / np.linalg.norm([0.5, -0.7, 1.0])
_AMBIENT = 0.5
_DIFFUSE = 0.6


class Camera:
    """It holds every triangle in its own body's frame, with its colour."""

    def __init__(self, robot: Robot) -> None:
        self._groups: list[tuple[str | None, Floats, Floats, Colour]] = []
        for body in robot.bodies:
            by_colour: dict[Colour, list[Floats]] = {}
            for shape in body.visuals:
                mesh = robot.mesh_of(shape)
                corners = _moved(mesh.vertices, shape.body_from_shape)[mesh.faces]
                by_colour.setdefault(shape.colour, []).append(corners)
            for colour, triangles in by_colour.items():
                self._add(body.name, np.concatenate(triangles), colour)

    def add_scenery(self, mesh: Mesh, colour: Colour) -> None:
        self._add(None, mesh.vertices[mesh.faces], colour)

    def picture(
        self,
        world_from_body: Mapping[str, Floats],
        target: Floats,
        eye: Floats,
        size: tuple[int, int],
    ) -> Image.Image:
        """From `eye` toward `target`, with z up. `size` is the width and the height in pixels."""
        shape = (size[1] * _OVERSAMPLE, size[0] * _OVERSAMPLE)
        pixels = np.full((*shape, 3), 255, np.uint8)
        nearness = np.zeros(shape)
        focal_length = shape[0] / 2 / np.tan(np.radians(_FIELD_OF_VIEW_DEG) / 2)
        view_from_world = _view(eye, target)
        for body, corners, normals, colour in self._groups:
            pose = np.eye(4)
            if body is not None:
                pose[:3] = world_from_body[body][:3]
            facing = np.maximum(normals @ (pose[:3, :3].T @ _TOWARD_LIGHT), 0)
            brightness = _AMBIENT + _DIFFUSE * facing
            shades = (255 * np.minimum(np.outer(brightness, colour), 1)).astype(np.uint8)
            seen = _moved(corners, view_from_world @ pose).reshape(-1, 3, 3)
            _draw(seen, shades, focal_length, nearness, pixels)
        return Image.fromarray(pixels).reduce(_OVERSAMPLE)

    def _add(self, body: str | None, triangles: Floats, colour: Colour) -> None:
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        self._groups.append((body, triangles.reshape(-1, 3), normals, colour))


def _moved(points: Floats, transform: Floats) -> Floats:
    return points @ transform[:3, :3].T + transform[:3, 3]


def _view(eye: Floats, target: Floats) -> Floats:
    """To axes that run right, down and away from the eye."""
    away = (target - eye) / np.linalg.norm(target - eye)
    right = np.cross(away, (0, 0, 1))
    right = right / np.linalg.norm(right)
    transform = np.eye(4)
    transform[:3, :3] = [right, np.cross(away, right), away]
    transform[:3, 3] = -transform[:3, :3] @ eye
    return transform


@compiled
def _draw(
    triangles: Floats, shades: np.ndarray, focal_length: float, nearness: Floats, pixels: np.ndarray
) -> None:
    """Fill the triangles that face the eye. `nearness` is 1 over the depth of what each pixel shows."""
    rows, columns = nearness.shape
    x = np.empty(3)
    y = np.empty(3)
    near = np.empty(3)
    for index in range(len(triangles)):
        for corner in range(3):
            near[corner] = 1 / triangles[index, corner, 2]
            x[corner] = columns / 2 + focal_length * triangles[index, corner, 0] * near[corner]
            y[corner] = rows / 2 + focal_length * triangles[index, corner, 1] * near[corner]
        area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
        if not area < 0 or min(near[0], near[1], near[2]) <= 0:
            continue
        top = int(min(rows, max(0.0, np.ceil(min(y[0], y[1], y[2])))))
        bottom = int(max(-1.0, min(rows - 1, max(y[0], y[1], y[2]))))
        left = int(min(columns, max(0.0, np.ceil(min(x[0], x[1], x[2])))))
        right = int(max(-1.0, min(columns - 1, max(x[0], x[1], x[2]))))
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                second = ((column - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (row - y[0])) / area
                third = ((x[1] - x[0]) * (row - y[0]) - (column - x[0]) * (y[1] - y[0])) / area
                first = 1 - second - third
                here = first * near[0] + second * near[1] + third * near[2]
                if min(first, second, third) >= -1e-9 and here > nearness[row, column]:
                    nearness[row, column] = here
                    for channel in range(3):
                        pixels[row, column, channel] = shades[index, channel]
