"""Integrals over a mesh, on scikit-fem's shape functions and quadrature.

Unknown 3v + i is vertex v along axis i.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import skfem
from scipy import sparse
from skfem.quadrature import get_quadrature

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.fem.mesh import TetMesh

_UNIT_CELL_VOLUME = 1 / 6
_LEAST_VOLUME_MM3 = 1e-30
"""Keeps a vertex that no counted cell touches from dividing by zero."""
_FACE_DEGREE = 4
"""The quadrature on faces is exact to this."""


def sampled(element: skfem.Element, at: Floats) -> tuple[Floats, Floats]:
    """Shape functions as (point, node), and their slopes as (point, node, axis).

    `at` is (axis, point), in the unit cell.
    """
    values = []
    slopes = []
    for node in range(len(element.doflocs)):
        value, slope = element.lbasis(at, node)
        values.append(value)
        slopes.append(slope)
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
        element = skfem.ElementTetP1() if mesh.is_linear else skfem.ElementTetP2()
        if degree:
            at, weights = get_quadrature(element, degree)
        else:
            at = element.doflocs.T
            weights = _UNIT_CELL_VOLUME / len(element.doflocs)
        values, slopes = sampled(element, at)
        nodes = mesh.points[mesh.cells].transpose(0, 2, 1)
        jacobians = nodes[:, None] @ slopes
        volumes = np.linalg.det(jacobians)
        if not volumes.min() > 0:
            raise InputError(
                "The solid cannot be meshed at this resolution: a curved element folds over. "
                "Try a finer one."
            )
        return cls(
            cells=mesh.cells,
            count=len(mesh.points),
            values=values,
            slopes=slopes @ np.linalg.inv(jacobians),
            weights=volumes * weights,
        )

    @cached_property
    def _scatter(self) -> sparse.csr_array:
        """Sums from (cell, node) rows to vertices."""
        size = self.cells.size
        return _summed(
            np.ones(size),
            rows=self.cells.ravel(),
            columns=np.arange(size),
            shape=(self.count, size),
        )

    def at_points(self, nodal: Floats) -> Floats:
        """From (vertex, k) to (cell, point, k)."""
        return self.values @ nodal[self.cells]

    def gradient(self, nodal: Floats) -> Floats:
        """From (vertex, k) to (cell, point, k, axis)."""
        by_cell = nodal[self.cells].transpose(0, 2, 1)
        return by_cell[:, None] @ self.slopes

    def load(self, density: Floats) -> Floats:
        """From a (cell, point, k) density to the (vertex, k) loads that do the same work."""
        at_nodes = self.values.T @ (density * self.weights[..., None])
        return self._scatter @ at_nodes.reshape(self.cells.size, -1)

    def resistance(self, stress: Floats) -> Floats:
        """From (cell, point, 3, 3) stresses to the (vertex, 3) forces that hold them."""
        weighted = stress * self.weights[..., None, None]
        by_point = self.slopes @ weighted.swapaxes(2, 3)
        at_nodes = by_point.sum(axis=1)
        return self._scatter @ at_nodes.reshape(-1, 3)

    def averaged(self, at_nodes: Floats) -> Floats:
        """From (cell, node, k) to (vertex, k), each cell counting by its weight.

        It is for elements that are sampled at the nodes.
        """
        ones = np.ones((*self.weights.shape, 1))
        return self.load(at_nodes) / self.load(ones)

    def averaged_slopes(self, counted: np.ndarray) -> list[sparse.csr_array]:
        """For each axis, the matrix from vertex values to their `averaged` slopes.

        Only the cells in the mask `counted` take part.
        """
        weights = self.weights * counted[:, None]
        by_vertex = np.maximum(self._scatter @ weights.ravel(), _LEAST_VOLUME_MM3)
        shares = weights / by_vertex[self.cells]
        by_axis = np.moveaxis(self.slopes, -1, 0) * shares[..., None]
        rows = self.cells[..., None]
        columns = self.cells[:, None]
        shape = (self.count, self.count)
        return [_summed(slopes, rows=rows, columns=columns, shape=shape) for slopes in by_axis]

    def mass(self, density: float) -> sparse.csr_array:
        masses = self.weights * density
        blocks = np.einsum("cp,pa,pb->cab", masses, self.values, self.values, optimize=True)
        along_each_axis = np.eye(3)[:, None, :]
        return self._assembled(blocks[:, :, None, :, None] * along_each_axis)

    def stiffness(self, tangent: Floats, factors: Floats | float = 1.0) -> sparse.csr_array:
        """From `tangent`, the derivative of stress ij by gradient kl.

        That is given for each cell and point, or for all alike. `factors` scales it in each cell.
        """
        cells, points, nodes, _ = self.slopes.shape
        weights = (self.weights.T * factors).T
        j_first = np.moveaxis(tangent, -3, -4)
        j_by_ikl = j_first.reshape(*tangent.shape[:-4], 3, 27)

        # One node's slopes sum over j, and then the other's over l and the points.
        halves = (self.slopes * weights[..., None, None]) @ j_by_ikl
        halves = halves.reshape(cells, points, nodes * 9, 3).swapaxes(1, 2)
        other_slopes = self.slopes.swapaxes(2, 3).reshape(cells, -1, nodes)
        blocks = halves.reshape(cells, nodes * 9, -1) @ other_slopes
        blocks = blocks.reshape(cells, nodes, 3, 3, nodes)
        return self._assembled(blocks.swapaxes(3, 4))

    def _assembled(self, blocks: Floats) -> sparse.csr_array:
        """From (cell, node, axis, node, axis)."""
        unknowns = 3 * self.cells[..., None] + np.arange(3)
        unknowns = unknowns.astype(np.int32)
        size = 3 * self.count
        return _summed(
            blocks,
            rows=unknowns[..., None, None],
            columns=unknowns[:, None, None],
            shape=(size, size),
        )


@dataclass(frozen=True, eq=False)
class FaceSamples:
    """Some quadratic faces of a mesh, sampled at points on each."""

    points: Floats
    normals: Floats
    """Outward, at each point."""
    spread: sparse.csr_array
    """From tractions at the points to loads on the mesh's vertices."""

    @classmethod
    def of(cls, mesh: TetMesh, faces: np.ndarray) -> "FaceSamples":
        element = skfem.ElementTriP2()
        at, weights = get_quadrature(element, _FACE_DEGREE)
        values, slopes = sampled(element, at)
        nodes = mesh.points[faces]
        normals = np.cross(slopes[..., 0] @ nodes, slopes[..., 1] @ nodes)
        areas = np.linalg.norm(normals, axis=2)
        unit_normals = normals / areas[..., None]
        point_numbers = np.arange(areas.size).reshape(-1, len(weights), 1)
        spread = _summed(
            (areas * weights)[..., None] * values,
            rows=faces[:, None],
            columns=point_numbers,
            shape=(len(mesh.points), areas.size),
        )
        return cls(
            points=(values @ nodes).reshape(-1, 3),
            normals=unit_normals.reshape(-1, 3),
            spread=spread,
        )


def _summed(
    entries: Floats, *, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """`rows` and `columns` broadcast to a place for each entry. Entries in one place add up."""
    rows, columns = np.broadcast_arrays(rows, columns)
    places = (rows.ravel(), columns.ravel())
    return sparse.csr_array((entries.ravel(), places), shape=shape)
