"""Finding the positions at which a system's forces balance."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from strandbeest.arrays import Floats
from strandbeest.fem.solvers import Factor

_MOST_ITERATIONS = 40
_TOLERANCE = 1e-7
"""Of the motion in one solve."""
_ROUNDING = 1e-9
"""Of the model's size: about where rounding errors take over."""
_SLOW = 0.3
_PROBES = 12

Imbalance = Callable[[Floats], Floats]
Slope = Callable[[Floats], sparse.csr_array]


class Newton:
    """Newton's method on the unknown rows. A factor is kept, even between solves, for as long as it converges fast."""

    def __init__(self, follow: sparse.csr_array, unknown: np.ndarray) -> None:
        self.follow = follow
        self._factor: Factor | None = None
        self._factored_at: Floats | None = None
        self.spread = sparse.kron(follow[:, unknown], sparse.eye_array(3), "csr")

    def reduced(self, matrix: sparse.csr_array) -> sparse.csr_array:
        return (self.spread.T @ matrix @ self.spread).tocsr()

    def forget(self) -> None:
        self._factor = None

    def solve(self, guess: Floats, imbalance: Imbalance, slope: Slope) -> Floats | None:
        """None if it does not converge."""
        positions = start = self.follow @ guess
        if not self.spread.shape[1]:
            return positions
        size, before, trusted = np.ptp(start, axis=0).max(), np.inf, positions
        for _ in range(_MOST_ITERATIONS):
            change = (
                None if self._factor is None else self._change(self._factor, imbalance(positions))
            )
            if change is None or not abs(change).max() < _SLOW * before:
                # An old factor can badly mislead a stiff body that turns, so its last step is taken back.
                positions, self._factor, self._factored_at = trusted, None, trusted
                try:
                    self._factor = Factor(self.reduced(slope(positions)))
                except (RuntimeError, np.linalg.LinAlgError):  # singular
                    break
                change = self._change(self._factor, imbalance(positions))
                trusted = positions - change
            else:
                trusted = positions
            positions, before = positions - change, abs(change).max()
            if before < _TOLERANCE * abs(positions - start).max() + _ROUNDING * size:
                return positions
            if not before < size:
                break
        self.forget()
        return None

    def is_stable(self, stiffness: sparse.csr_array, unstressed: Floats) -> bool:
        """Whether the stiffness is positive. It is, with no new factor, if it is close to the `unstressed` one."""
        matrix = self.reduced(stiffness)
        if (
            self._factor
            and self._factored_at is not None
            and np.allclose(self._factored_at, unstressed, 0, 1e-9)
        ):
            error = np.random.default_rng(0).normal(size=matrix.shape[0])
            for _ in range(
                _PROBES
            ):  # this dies away in every shape only if no shape has lost its stiffness
                error -= self._factor.solve(matrix @ error)
                if abs(error).max() < _ROUNDING:
                    return True
        self.forget()
        return not matrix.shape[0] or Factor(matrix).is_positive

    def _change(self, factor: Factor, imbalance: Floats) -> Floats:
        return (self.spread @ factor.solve(self.spread.T @ imbalance.ravel())).reshape(-1, 3)
