"""A slab pressed far onto flat, rigid, frictionless ground, by Newton's method."""

import numpy as np
from scipy import linalg

from strandbeest.arrays import Floats
from strandbeest.errors import CheckError
from strandbeest.fem import laws
from strandbeest.fem.material import Material
from strandbeest.fem.slab import Face, Slab

_GROUND_LAYER_MM = 0.02
"""The ground gives like a layer of the slab's material this thick: some microns under a shoe."""
_HOURGLASS_SHARE = 0.3
"""Of the shear modulus. It keeps a squeezed cell from folding between its sample points."""
_MOST_ITERATIONS = 25
_SETTLED_MM = 2e-3
"""The slab is at rest after a change this small, if the same points still touch the ground."""
_SHORTEST_STEP_MM = 0.005
"""A step that fails is halved, down to this."""


class Pressing:
    """The ground lies toward the unit vector `down`, and starts `reach_mm` from the origin."""

    def __init__(
        self, slab: Slab, material: Material, *, sole: Face, down: Floats, reach_mm: float
    ) -> None:
        self._slab = slab
        self._material = material
        self._sole = sole
        self._clearances = reach_mm - sole.places @ down
        self._descents = down @ sole.motions
        self._springs_n_mm = sole.areas * material.youngs_modulus_mpa / _GROUND_LAYER_MM
        _, shear_modulus_mpa = material.lame
        self._hourglass = _HOURGLASS_SHARE * shear_modulus_mpa * slab.hourglass
        self._band = _Band(slab.unknowns)
        self._moved: Floats = np.zeros(slab.unknowns.shape)
        self._moved_per_mm: Floats = np.zeros(slab.unknowns.shape)
        self.depth_mm = 0.0

    @property
    def force_n(self) -> float:
        return float((self._springs_n_mm * self._overlaps(self._moved, self.depth_mm)).sum())

    def places(self, face: Face) -> Floats:
        """(cell, point, 2): where its points are now."""
        return face.places + np.einsum("piu,cu->cpi", face.motions, self._moved[face.cells])

    def press_to(self, depth_mm: float) -> None:
        """Through stable states only. Raises a `CheckError` if they end."""
        step_mm = depth_mm - self.depth_mm
        moved = self._at_rest(self._moved + step_mm * self._moved_per_mm, depth_mm)
        if moved is not None:
            self._moved_per_mm = (moved - self._moved) / step_mm
            self._moved = moved
            self.depth_mm = depth_mm
        elif step_mm > _SHORTEST_STEP_MM:
            self.press_to(depth_mm - step_mm / 2)
            self.press_to(depth_mm)
        else:
            raise CheckError(f"Pressed by {depth_mm:.2f} mm, it finds no stable rest.")

    def _overlaps(self, moved: Floats, depth_mm: float) -> Floats:
        descents = moved[self._sole.cells] @ self._descents.T
        return np.maximum(descents + depth_mm - self._clearances, 0)

    def _at_rest(self, moved: Floats, depth_mm: float) -> Floats | None:
        """From a guess, as (cell, unknown). None if it does not converge."""
        for _ in range(_MOST_ITERATIONS):
            forces, stiffness = self._elastic(moved)
            overlaps = self._overlaps(moved, depth_mm)
            springs = self._springs_n_mm * (overlaps > 0)
            forces[self._sole.cells] += (springs * overlaps) @ self._descents
            stiffness[self._sole.cells] += (springs[:, None] * self._descents.T) @ self._descents
            try:
                change = self._band.solve(stiffness, forces)
            except linalg.LinAlgError:
                return None
            moved = moved - change
            is_touching = self._overlaps(moved, depth_mm) > 0
            if abs(change).max() < _SETTLED_MM and np.array_equal(is_touching, overlaps > 0):
                return moved
        return None

    def _elastic(self, moved: Floats) -> tuple[Floats, Floats]:
        """Each cell's resistance, and its stiffness."""
        inside = self._slab.inside
        cells, points, _, unknowns = inside.gradients.shape
        gradients = inside.gradients.reshape(cells, -1, unknowns)
        deformation = np.eye(3) + (gradients @ moved[..., None]).reshape(cells, points, 3, 3)
        volumes = inside.volumes[..., None, None]
        stress = laws.piola(self._material, deformation) * volumes
        tangent = laws.tangent(self._material, deformation)
        tangent = tangent.reshape(*tangent.shape[:-4], 9, 9) * volumes
        forces = stress.reshape(cells, 1, -1) @ gradients
        stress_slopes = (tangent @ inside.gradients).reshape(gradients.shape)
        forces += moved[:, None] @ self._hourglass
        return forces[:, 0], gradients.swapaxes(1, 2) @ stress_slopes + self._hourglass


class _Band:
    """Sums cells' matrices into a banded one, which a long, slender mesh solves fastest."""

    def __init__(self, unknowns: np.ndarray) -> None:
        self._unknowns = unknowns
        self._is_free = unknowns >= 0
        rows, columns = np.broadcast_arrays(unknowns[:, :, None], unknowns[:, None])
        self._is_kept = (rows >= columns) & (columns >= 0)
        below_diagonal = (rows - columns)[self._is_kept]
        self._shape = (unknowns.max() + 1, below_diagonal.max() + 1)
        self._places = np.ravel_multi_index((columns[self._is_kept], below_diagonal), self._shape)

    def solve(self, stiffness: Floats, forces: Floats) -> Floats:
        """All by cell. Raises a `LinAlgError` unless the stiffness is positive."""
        band = np.bincount(self._places, stiffness[self._is_kept], np.prod(self._shape))
        loads = np.bincount(self._unknowns[self._is_free], forces[self._is_free])
        solution = linalg.solveh_banded(
            band.reshape(self._shape).T,
            loads,
            lower=True,
            overwrite_ab=True,
            check_finite=False,
        )
        return solution[self._unknowns] * self._is_free
