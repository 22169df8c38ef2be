"""A pin's pressure on its bore.

It pushes and never pulls, yet as a Fourier series it is a sum of fixed patterns.
"""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.fem.elements import FaceSamples
from strandbeest.fem.mesh import TetMesh

_HALF_COSINE = {
    0: 1 / np.pi,
    1: 1 / 2,
    2: 2 / (3 * np.pi),
    4: -2 / (15 * np.pi),
}
"""max(cos θ, 0), by harmonic."""
_HEIGHTS = np.array([-0.5, 0, 0.5])
"""Where the patterns peak, from the bore's middle, as shares of its length."""
_ON_WALL_MM = 0.02
"""A face is on the bore's wall if no node of it lies further outside."""


@dataclass(frozen=True, eq=False)
class Bore:
    mesh: TetMesh
    centre: Floats
    radius: float
    length: float

    def unit_loads(self) -> Floats:
        """(unknown, pattern): each harmonic of pressure, peaking at each of three heights."""
        wall = FaceSamples.of(self.mesh, self._wall_faces())
        count = len(wall.points)
        x, y, z = (wall.points - self.centre).T
        peaks = np.eye(len(_HEIGHTS))
        hats = [np.interp(z / self.length, _HEIGHTS, peak) for peak in peaks]
        along = np.stack(hats, axis=1)
        around = _harmonics(np.arctan2(y, x))
        pressures = along[..., None] * around[:, None]
        tractions = -wall.normals[..., None] * pressures.reshape(count, 1, -1)
        loads = wall.spread @ tractions.reshape(count, -1)
        return loads.reshape(self.mesh.points.size, -1)

    def shares(self, wrenches: Floats) -> Floats:
        """From (case, 6) to (case, pattern). A moment shifts the force toward one face."""
        force_x, force_y, _, moment_x, moment_y, _ = wrenches.T[..., None]
        force = force_x + 1j * force_y
        moment = moment_x + 1j * moment_y
        # A force per length that changes evenly along the bore, and adds up to both.
        from_moment = 12j * moment * _HEIGHTS / self.length**2
        per_length = force / self.length - from_moment
        peaks = 2 * abs(per_length) / (np.pi * self.radius)
        sizes = np.repeat(list(_HALF_COSINE.values()), 2)[1:]  # in the order of `_harmonics`
        shares = peaks[..., None] * sizes * _harmonics(np.angle(per_length))
        return shares.reshape(len(wrenches), -1)

    def _wall_faces(self) -> np.ndarray:
        nodes = (self.mesh.points - self.centre)[self.mesh.faces]
        from_axis = np.hypot(nodes[..., 0], nodes[..., 1])
        is_wall = from_axis.max(axis=1) < self.radius + _ON_WALL_MM
        return self.mesh.faces[is_wall]


def _harmonics(angles: Floats) -> Floats:
    """Each harmonic's sine and cosine, less the first sine, which is always zero."""
    waves = []
    for number in _HALF_COSINE:
        waves.append(np.sin(number * angles))
        waves.append(np.cos(number * angles))
    return np.stack(waves[1:], axis=-1)
