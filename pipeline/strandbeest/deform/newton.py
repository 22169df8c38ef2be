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
"""Of the last change. A kept factor has to give a smaller one."""
_PROBES = 12
"""How often a kept factor is tried as proof of stability, before a new one is made."""
_SAME_PLACE_MM = 1e-9

Imbalance = Callable[[Floats], Floats]
Slope = Callable[[Floats], sparse.csr_array]


class Newton:
    """Newton's method on the unknown rows.

    A factor is kept, even between solves, for as long as it converges fast.
    """

    def __init__(self, follow: sparse.csr_array, unknown: np.ndarray) -> None:
        self.follow = follow
        self._factor: Factor | None = None
        self._factored_at: Floats | None = None
        self.spread = sparse.kron(follow[:, unknown], sparse.eye_array(3), format="csr")
        """From changes of the unknowns to those of every coordinate."""

    @property
    def has_unknowns(self) -> bool:
        return self.spread.shape[1] > 0

    def reduced(self, matrix: sparse.csr_array) -> sparse.csr_array:
        return (self.spread.T @ matrix @ self.spread).tocsr()

    def forget(self) -> None:
        self._factor = None

    def solve(self, guess: Floats, imbalance: Imbalance, slope: Slope) -> Floats | None:
        """None if it does not converge."""
        start = self.follow @ guess
        if not self.has_unknowns:
            return start
        size = np.ptp(start, axis=0).max()
        positions = start
        trusted = start
        last_change_mm = np.inf
        for _ in range(_MOST_ITERATIONS):
            change = self._change_by_kept_factor(imbalance, positions, last_change_mm)
            if change is not None:
                trusted = positions
            else:
                # An old factor can badly mislead a stiff body that turns,
                # so its last step is taken back.
                positions = trusted
                factor = self._new_factor(slope, positions)
                if factor is None:
                    break
                change = self.change(factor, imbalance(positions))
                trusted = positions - change
            positions = positions - change
            last_change_mm = abs(change).max()
            motion_mm = abs(positions - start).max()
            if last_change_mm < _TOLERANCE * motion_mm + _ROUNDING * size:
                return positions
            if not last_change_mm < size:  # NaN has diverged too
                break
        self.forget()
        return None

    def is_stable(self, stiffness: sparse.csr_array, unstressed: Floats) -> bool:
        """Whether the stiffness is positive.

        It is, with no new factor, if it is close to the one at the `unstressed` positions.
        """
        matrix = self.reduced(stiffness)
        if self._is_close_to_unstressed(matrix, unstressed):
            return True
        self.forget()
        return not self.has_unknowns or Factor(matrix).is_positive

    def _is_close_to_unstressed(self, matrix: sparse.csr_array, unstressed: Floats) -> bool:
        if self._factor is None or self._factored_at is None:
            return False
        if not np.allclose(self._factored_at, unstressed, rtol=0, atol=_SAME_PLACE_MM):
            return False
        # This dies away in every shape only if no shape has lost its stiffness.
        error = np.random.default_rng(seed=0).normal(size=matrix.shape[0])
        for _ in range(_PROBES):
            error -= self._factor.solve(matrix @ error)
            if abs(error).max() < _ROUNDING:
                return True
        return False

    def _change_by_kept_factor(
        self, imbalance: Imbalance, positions: Floats, last_change_mm: float
    ) -> Floats | None:
        """None if there is no factor, or if it converges too slowly."""
        if self._factor is None:
            return None
        change = self.change(self._factor, imbalance(positions))
        is_fast = abs(change).max() < _SLOW * last_change_mm
        return change if is_fast else None

    def _new_factor(self, slope: Slope, positions: Floats) -> Factor | None:
        """None if the slope there is singular."""
        self.forget()
        self._factored_at = positions
        try:
            self._factor = Factor(self.reduced(slope(positions)))
        except (RuntimeError, np.linalg.LinAlgError):
            return None
        return self._factor

    def change(self, factor: Factor, imbalance: Floats) -> Floats:
        """(row, 3): what to take from the positions to cancel the imbalance, if it is linear."""
        on_unknowns = self.spread.T @ imbalance.ravel()
        change = self.spread @ factor.solve(on_unknowns)
        return change.reshape(-1, 3)
