"""Sparse symmetric solves."""

from collections.abc import Callable

import numpy as np
import pymetis
from scipy import sparse
from scipy.sparse.linalg import splu

from strandbeest.linkage.solver import Floats


class Factor:
    """Of a symmetric matrix with three unknowns a vertex. Nested dissection keeps a solid's factor small."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        graph = sparse.csr_array(matrix[::3][:, ::3])
        graph.data[:] = 1
        graph = graph + graph.T
        graph.setdiag(0)
        graph.eliminate_zeros()
        vertices = (
            pymetis.nested_dissection(pymetis.CSRAdjacency(graph.indptr, graph.indices))[0]
            if graph.nnz
            else range(graph.shape[0])
        )
        self._order = (3 * np.array(vertices)[:, None] + np.arange(3)).ravel()
        ordered = matrix[self._order][:, self._order].tocsc()
        self._factor = splu(ordered, "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})

    def solve(self, loads: Floats) -> Floats:
        solution = np.empty(loads.shape)
        solution[self._order] = self._factor.solve(loads[self._order])
        return solution

    @property
    def is_positive(self) -> bool:
        return bool(self._factor.U.diagonal().min() > 0)


def held_solver(stiffness: sparse.csr_array, held: np.ndarray) -> Callable[[Floats], Floats]:
    """From loads, with a row for each unknown, to displacements, with the vertices in the mask `held` kept still."""
    free = np.repeat(~held, 3)
    factor = Factor(stiffness[free][:, free])

    def solve(loads: Floats) -> Floats:
        moved = np.zeros(loads.shape)
        moved[free] = factor.solve(loads[free])
        return moved

    return solve
