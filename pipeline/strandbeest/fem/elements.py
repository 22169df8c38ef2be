"""Integrals over a mesh, on scikit-fem's shape functions and quadrature. Unknown 3v + i is vertex v along axis i."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import skfem
from scipy import sparse
from skfem.quadrature import get_quadrature

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.fem.mesh import TetMesh


def sampled(element: skfem.Element, at: Floats) -> tuple[Floats, Floats]:
    """Shape functions as (point, node), and their slopes as (point, node, axis), at (axis, point) in the unit cell."""
    values, slopes = zip(
        *(element.lbasis(at, node) for node in range(len(element.doflocs))), strict=True
    )
    return np.transpose(values), np.transpose(slopes, (2, 0, 1))


@dataclass(frozen=True, eq=False)
class Elements:
    """A mesh's cells, sampled at some points in each."""

    cells: np.ndarray
    count: int
    """Of vertices."""
    values: Floats
    """(point, node)."""
    slopes: Floats
    """(cell, point, node, axis)."""
    weights: Floats
    """(cell, point): the volume that each stands for."""

    @classmethod
    def of(cls, mesh: TetMesh, degree: int | None = 2) -> "Elements":
        """At quadrature points that are exact to that degree or, given None, at the nodes."""
        element = skfem.ElementTetP1() if mesh.cells.shape[1] == 4 else skfem.ElementTetP2()
        at, weights = (
            get_quadrature(element, degree)
            if degree
            else (element.doflocs.T, 1 / 6 / len(element.doflocs))
        )
        values, slopes = sampled(element, at)
        jacobians = mesh.points[mesh.cells].transpose(0, 2, 1)[:, None] @ slopes
        volumes = np.linalg.det(jacobians)
        if not volumes.min() > 0:
            raise InputError(
                "The solid cannot be meshed at this resolution: a curved element folds over. Try a finer one."
            )
        return cls(
            mesh.cells,
            len(mesh.points),
            values,
            slopes @ np.linalg.inv(jacobians),
            volumes * weights,
        )

    @cached_property
    def _scatter(self) -> sparse.csr_array:
        """Sums from (cell, node) rows to vertices."""
        size = self.cells.size
        return sparse.csr_array(
            (np.ones(size), (self.cells.ravel(), np.arange(size))), (self.count, size)
        )

    def at_points(self, nodal: Floats) -> Floats:
        """From (vertex, k) to (cell, point, k)."""
        return self.values @ nodal[self.cells]

    def gradient(self, nodal: Floats) -> Floats:
        """From (vertex, k) to (cell, point, k, axis)."""
        return nodal[self.cells].transpose(0, 2, 1)[:, None] @ self.slopes

    def load(self, density: Floats) -> Floats:
        """From a (cell, point, k) density to the (vertex, k) loads that do the same work."""
        return self._scatter @ (self.values.T @ (density * self.weights[..., None])).reshape(
            self.cells.size, -1
        )

    def resistance(self, stress: Floats) -> Floats:
        """From (cell, point, 3, 3) stresses to the (vertex, 3) forces that hold them."""
        forces = (self.slopes @ (stress * self.weights[..., None, None]).swapaxes(2, 3)).sum(axis=1)
        return self._scatter @ forces.reshape(-1, 3)

    def averaged(self, at_nodes: Floats) -> Floats:
        """From (cell, node, k) to (vertex, k), each cell counting by its weight. For elements sampled at the nodes."""
        return self.load(at_nodes) / self.load(np.ones((*self.weights.shape, 1)))

    def averaged_slopes(self, counted: np.ndarray) -> list[sparse.csr_array]:
        """For each axis, the matrix from vertex values to their `averaged` slopes, over the `counted` cells."""
        weights = self.weights * counted[:, None]
        weights = weights / np.maximum(self._scatter @ weights.ravel(), 1e-30)[self.cells]
        rows, columns = (
            each.ravel() for each in np.broadcast_arrays(self.cells[..., None], self.cells[:, None])
        )
        slopes = np.moveaxis(self.slopes, -1, 0) * weights[..., None]
        return [
            sparse.csr_array((each.ravel(), (rows, columns)), (self.count, self.count))
            for each in slopes
        ]

    def mass(self, density: float) -> sparse.csr_array:
        blocks = np.einsum(
            "cp,pa,pb->cab", self.weights * density, self.values, self.values, optimize=True
        )
        return self._assembled(blocks[:, :, None, :, None] * np.eye(3)[:, None, :])

    def stiffness(self, tangent: Floats, factors: Floats | float = 1.0) -> sparse.csr_array:
        """`tangent` is the derivative of stress ij by gradient kl, for each cell and point or for all alike.

        `factors` scales it in each cell.
        """
        cells, points, nodes, _ = self.slopes.shape
        tangent = np.moveaxis(tangent, -3, -4).reshape(*tangent.shape[:-4], 3, 27)
        halves = (self.slopes * (self.weights.T * factors).T[..., None, None] @ tangent).reshape(
            cells, points, nodes * 9, 3
        )
        blocks = halves.swapaxes(1, 2).reshape(cells, nodes * 9, -1) @ self.slopes.swapaxes(
            2, 3
        ).reshape(cells, -1, nodes)
        return self._assembled(blocks.reshape(cells, nodes, 3, 3, nodes).swapaxes(3, 4))

    def _assembled(self, blocks: Floats) -> sparse.csr_array:
        """From (cell, node, axis, node, axis)."""
        unknowns = (3 * self.cells[..., None] + np.arange(3)).astype(np.int32)
        rows, columns = np.broadcast_arrays(unknowns[..., None, None], unknowns[:, None, None])
        return sparse.csr_array(
            (blocks.ravel(), (rows.ravel(), columns.ravel())), (3 * self.count, 3 * self.count)
        )


def on_faces(mesh: TetMesh, faces: np.ndarray) -> tuple[Floats, Floats, sparse.csr_array]:
    """Points on some quadratic faces, the outward normals there, and the matrix from tractions to vertex loads."""
    at, weights = get_quadrature(skfem.ElementTriP2(), 4)
    (values, slopes), corners = sampled(skfem.ElementTriP2(), at), mesh.points[faces]
    normals = np.cross(slopes[..., 0] @ corners, slopes[..., 1] @ corners)
    areas = np.linalg.norm(normals, axis=2)
    rows, columns = np.broadcast_arrays(
        faces[:, None], np.arange(areas.size).reshape(-1, len(weights), 1)
    )
    shares = ((areas * weights)[..., None] * values).ravel()
    spread = sparse.csr_array(
        (shares, (rows.ravel(), columns.ravel())), (len(mesh.points), areas.size)
    )
    return (values @ corners).reshape(-1, 3), (normals / areas[..., None]).reshape(-1, 3), spread
