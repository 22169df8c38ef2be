"""A body pressed onto flat, rigid, frictionless ground."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg, optimize

from strandbeest.arrays import Floats
from strandbeest.errors import CheckError
from strandbeest.fem import laws
from strandbeest.fem.elements import Elements
from strandbeest.fem.material import Material
from strandbeest.fem.mesh import TetMesh
from strandbeest.fem.solvers import held_solver

_MOST_ITERATIONS = 200
_RELAXATION = 0.6


def pressing_forces(
    mesh: TetMesh, material: Material, held: np.ndarray, downs: Floats, depth_mm: float
) -> Iterator[float]:
    """For ground toward each of the (direction, 3) `downs`, pushed `depth_mm` past its first touch."""
    elements = Elements.of(mesh)
    solve = held_solver(elements.stiffness(laws.hooke(material)), held)
    for down in downs:
        heights = mesh.points @ down
        near = np.intersect1d(
            np.flatnonzero((heights > heights.max() - depth_mm) & ~held), mesh.faces
        )
        pushes: Floats = np.zeros((len(mesh.points), 3, len(near)))
        pushes[near, :, np.arange(len(near))] = -down
        pushes = pushes.reshape(mesh.points.size, -1)
        responses, overlaps = solve(pushes), heights[near] - heights.max() + depth_mm
        root, moved = linalg.cholesky(pushes.T @ responses), np.zeros(mesh.points.size)
        for _ in range(_MOST_ITERATIONS):
            # What large rotations add is a load on the linear body, for which contact is a least-squares problem.
            stress = laws.piola(material, np.eye(3) + elements.gradient(moved.reshape(-1, 3)))
            extra = moved - solve(elements.resistance(stress).ravel())
            forces, _ = optimize.nnls(
                root, linalg.solve_triangular(root, overlaps - pushes.T @ extra, trans="T")
            )
            change = responses @ forces + extra - moved
            moved += _RELAXATION * change
            if abs(change).max() < 1e-3 * depth_mm:
                yield float(forces.sum())
                break
        else:
            raise CheckError(f"Pressed by {depth_mm:g} mm, the body finds no rest: it buckles.")
