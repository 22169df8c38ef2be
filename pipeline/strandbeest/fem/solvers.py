"""Sparse symmetric solves."""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from strandbeest.arrays import Floats

Solver = Callable[[Floats], Floats]
"""From loads, with a row for each unknown, to displacements."""


class Factor:
    """Of a symmetric matrix with three unknowns a vertex. Nested dissection keeps it small."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        if find_spec("pymetis"):
            self._order = _nested_dissection(matrix)
            further_ordering = "NATURAL"
        else:  # it has no wheel for Windows
            self._order = np.arange(matrix.shape[0])
            further_ordering = "MMD_AT_PLUS_A"
        ordered = matrix[self._order][:, self._order].tocsc()
        self._factor = splu(
            ordered,
            permc_spec=further_ordering,
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )

    def solve(self, loads: Floats) -> Floats:
        solution = np.empty(loads.shape)
        solution[self._order] = self._factor.solve(loads[self._order])
        return solution

    @property
    def is_positive(self) -> bool:
        pivots = self._factor.U.diagonal()
        return bool(pivots.min() > 0)


def _nested_dissection(matrix: sparse.csr_array) -> np.ndarray:
    import pymetis

    graph = sparse.csr_array(matrix[::3][:, ::3])
    graph.data[:] = 1
    graph = graph + graph.T
    graph.setdiag(0)
    graph.eliminate_zeros()
    vertices = np.arange(graph.shape[0])
    if graph.nnz:
        adjacency = pymetis.CSRAdjacency(graph.indptr, graph.indices)
        order, _ = pymetis.nested_dissection(adjacency)
        vertices = np.array(order)
    unknowns = 3 * vertices[:, None] + np.arange(3)
    return unknowns.ravel()


def held_solver(stiffness: sparse.csr_array, held: np.ndarray) -> Solver:
    """One that keeps the vertices in the mask `held` still."""
    free = np.repeat(~held, 3)
    factor = Factor(stiffness[free][:, free])

    def solve(loads: Floats) -> Floats:
        moved = np.zeros(loads.shape)
        moved[free] = factor.solve(loads[free])
        return moved

    return solve
