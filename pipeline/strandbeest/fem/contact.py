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
from strandbeest.fem.solvers import Solver, held_solver

_MOST_ITERATIONS = 200
_RELAXATION = 0.6
"""The share of each iteration's change that is applied."""
_SETTLED_SHARE = 1e-3
"""Of the depth. The body is at rest once no vertex would move by more."""


def pressing_forces(
    mesh: TetMesh, material: Material, held: np.ndarray, downs: Floats, depth_mm: float
) -> Iterator[float]:
    """For ground toward each of the (direction, 3) `downs`, `depth_mm` past its first touch."""
    elements = Elements.of(mesh)
    stiffness = elements.stiffness(laws.hooke(material))
    solve = held_solver(stiffness, held)
    for down in downs:
        heights = mesh.points @ down
        is_past_ground = heights > heights.max() - depth_mm
        may_touch = np.flatnonzero(is_past_ground & ~held)
        touching = np.intersect1d(may_touch, mesh.faces)
        yield _force_at_rest(
            elements,
            material,
            solve,
            pushes=_unit_pushes(mesh, touching, -down),
            overlaps=heights[touching] - heights.max() + depth_mm,
            depth_mm=depth_mm,
        )


def _unit_pushes(mesh: TetMesh, vertices: np.ndarray, direction: Floats) -> Floats:
    """(unknown, push): a unit force on each of the vertices in turn."""
    count = len(vertices)
    pushes = np.zeros((len(mesh.points), 3, count))
    pushes[vertices, :, np.arange(count)] = direction
    return pushes.reshape(mesh.points.size, -1)


def _force_at_rest(
    elements: Elements,
    material: Material,
    solve: Solver,
    *,
    pushes: Floats,
    overlaps: Floats,
    depth_mm: float,
) -> float:
    """The sum of the pushes that clear every overlap with the ground."""
    responses = solve(pushes)
    compliance_root = linalg.cholesky(pushes.T @ responses)
    moved = np.zeros(len(pushes))
    for _ in range(_MOST_ITERATIONS):
        # What large rotations add is a load on the linear body,
        # for which contact is a least-squares problem.
        deformation = np.eye(3) + elements.gradient(moved.reshape(-1, 3))
        resistance = elements.resistance(laws.piola(material, deformation))
        nonlinear_part = moved - solve(resistance.ravel())
        left_to_clear = overlaps - pushes.T @ nonlinear_part
        target = linalg.solve_triangular(compliance_root, left_to_clear, trans="T")
        forces, _ = optimize.nnls(compliance_root, target)
        change = responses @ forces + nonlinear_part - moved
        moved += _RELAXATION * change
        if abs(change).max() < _SETTLED_SHARE * depth_mm:
            return float(forces.sum())
    raise CheckError(f"Pressed by {depth_mm:g} mm, the body finds no rest: it buckles.")
