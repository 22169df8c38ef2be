"""A pin's pressure on its bore. It pushes and never pulls, yet as a Fourier series it is a sum of fixed patterns."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.fem.elements import on_faces
from strandbeest.fem.mesh import TetMesh

_HALF_COSINE = {0: 1 / np.pi, 1: 1 / 2, 2: 2 / (3 * np.pi), 4: -2 / (15 * np.pi)}
"""max(cos θ, 0), by harmonic."""
_HEIGHTS = np.array([-0.5, 0, 0.5])


@dataclass(frozen=True, eq=False)
class Bore:
    mesh: TetMesh
    centre: Floats
    radius: float
    length: float

    def unit_loads(self) -> Floats:
        """(unknown, pattern): each harmonic of pressure, peaking at each of three heights."""
        corners = (self.mesh.points - self.centre)[self.mesh.faces]
        is_wall = np.hypot(corners[..., 0], corners[..., 1]).max(axis=1) < self.radius + 0.02
        points, normals, spread = on_faces(self.mesh, self.mesh.faces[is_wall])
        x, y, z = (points - self.centre).T
        hats = np.stack(
            [np.interp(z / self.length, _HEIGHTS, row) for row in np.eye(len(_HEIGHTS))], axis=1
        )
        pressures = (hats[..., None] * _harmonics(np.arctan2(y, x))[:, None]).reshape(len(z), 1, -1)
        return (spread @ (-normals[..., None] * pressures).reshape(len(z), -1)).reshape(
            self.mesh.points.size, -1
        )

    def shares(self, wrenches: Floats) -> Floats:
        """From (case, 6) to (case, pattern). A moment shifts the force toward one face."""
        force, moment = (
            wrenches[:, start, None] + 1j * wrenches[:, start + 1, None] for start in (0, 3)
        )
        along = force / self.length - 12j * moment * _HEIGHTS / self.length**2
        sizes = np.repeat(list(_HALF_COSINE.values()), 2)[1:]
        peaks = 2 * abs(along) / (np.pi * self.radius)
        return (peaks[..., None] * sizes * _harmonics(np.angle(along))).reshape(len(wrenches), -1)


def _harmonics(angles: Floats) -> Floats:
    waves = [wave(number * angles) for number in _HALF_COSINE for wave in (np.sin, np.cos)]
    return np.stack(waves[1:], axis=-1)
