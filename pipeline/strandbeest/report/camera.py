"""Pictures of a robot, from PyBullet's software renderer, so that they need no screen."""

from collections.abc import Mapping

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from strandbeest.kit.colours import Colour
from strandbeest.linkage.solver import Floats
from strandbeest.robot.robot import Mesh, Robot
from strandbeest.sim.engines.bullet.walker import pybullet

_SCALE = 10.0
"""The renderer's shadow map covers a few metres, so the scene is enlarged to make use of it."""


class Camera:
    """A world that only draws. Close it when done."""

    def __init__(self, robot: Robot) -> None:
        self._on = {"physicsClientId": pybullet.connect(pybullet.DIRECT)}
        self._drawn: dict[str, list[int]] = {}
        for body in robot.bodies:
            by_colour: dict[Colour, list[Floats]] = {}
            for shape in body.visuals:
                mesh, transform = robot.mesh_of(shape), shape.body_from_shape
                by_colour.setdefault(shape.colour, []).append(
                    (mesh.vertices @ transform[:3, :3].T + transform[:3, 3])[mesh.faces]
                )
            self._drawn[body.name] = [
                i for colour, each in by_colour.items() for i in self._add(np.concatenate(each), colour)
            ]

    def add_scenery(self, mesh: Mesh, colour: Colour) -> None:
        self._add(mesh.vertices[mesh.faces], colour)

    def picture(
        self,
        world_from_body: Mapping[str, Floats],
        target: Floats,
        eye: Floats,
        size: tuple[int, int],
        oversample: int = 2,
    ) -> Image.Image:
        for name, transform in world_from_body.items():
            quaternion = Rotation.from_matrix(transform[:3, :3]).as_quat()
            for drawn in self._drawn[name]:
                pybullet.resetBasePositionAndOrientation(drawn, transform[:3, 3] * _SCALE, quaternion, **self._on)
        width, height = (side * oversample for side in size)
        distance = float(np.linalg.norm(eye - target)) * _SCALE
        pixels = pybullet.getCameraImage(
            width,
            height,
            pybullet.computeViewMatrix(eye * _SCALE, target * _SCALE, (0, 0, 1)),
            pybullet.computeProjectionMatrixFOV(20, width / height, distance / 10, distance * 10),
            lightDirection=(0.5, -0.7, 1.0),
            lightAmbientCoeff=0.5,
            lightDiffuseCoeff=0.6,
            lightSpecularCoeff=0.0,
            renderer=pybullet.ER_TINY_RENDERER,
            flags=pybullet.ER_NO_SEGMENTATION_MASK,
            **self._on,
        )[2]
        image = Image.fromarray(np.reshape(pixels, (height, width, 4)).astype(np.uint8)[..., :3])
        return image.reduce(oversample)

    def close(self) -> None:
        pybullet.disconnect(**self._on)

    def _add(self, triangles: Floats, colour: Colour) -> list[int]:
        """Each triangle gets its own corners and normal, so that edges stay crisp."""
        drawn = []
        for some in np.array_split(triangles * _SCALE, len(triangles) // 20_000 + 1):  # PyBullet limits a mesh's size
            normals = np.cross(some[:, 1] - some[:, 0], some[:, 2] - some[:, 0])
            normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
            shape = pybullet.createVisualShape(
                pybullet.GEOM_MESH,
                vertices=some.reshape(-1, 3).tolist(),
                indices=list(range(3 * len(some))),
                normals=np.repeat(normals, 3, axis=0).tolist(),
                rgbaColor=(*colour, 1),
                **self._on,
            )
            drawn.append(pybullet.createMultiBody(baseVisualShapeIndex=shape, useMaximalCoordinates=True, **self._on))
        return drawn
