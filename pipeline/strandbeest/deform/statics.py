"""Where a system comes to rest, and how it vibrates there."""

from functools import partial

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from strandbeest.arrays import Floats
from strandbeest.deform.newton import Newton
from strandbeest.deform.system import System
from strandbeest.errors import CheckError, InputError
from strandbeest.fem.solvers import Factor

_SMALLEST_SHARE = 1 / 64


def rest(system: System, newton: Newton, positions: Floats, time_s: float) -> Floats:
    """A load that Newton's method cannot take at once goes on in shares."""
    unloaded, moved = system.resistance(positions), system.driven(positions, time_s) - positions

    def imbalance(share: float, at: Floats) -> Floats:
        return system.resistance(at) - (1 - share) * unloaded - share * system.loads(at, time_s)

    done, step = 0.0, 1.0
    while done < 1:
        share = min(1, done + step)
        newton.forget()
        guess = _carried_along(system, newton, positions, (share - done) * moved)
        found = newton.solve(guess, partial(imbalance, share), system.stiffness)
        if found is not None and newton.is_stable(system.stiffness(found), system.start):
            positions, done, step = found, share, 2 * step
        elif (step := (share - done) / 2) < _SMALLEST_SHARE:
            raise CheckError(
                f"No stable rest was found past {done:.0%} of the load: it buckles or collapses. Lower the load."
            )
    return positions


def _carried_along(system: System, newton: Newton, positions: Floats, driven: Floats) -> Floats:
    """Free vertices go along with driven ones, as they would if the body were linear."""
    moved = newton.follow @ (positions + driven) - positions
    if not newton.spread.shape[1] or abs(moved).max() < 1e-9:
        return positions + moved
    stiffness = system.stiffness(positions)
    along = Factor(newton.reduced(stiffness)).solve(newton.spread.T @ (stiffness @ moved.ravel()))
    return positions + moved - (newton.spread @ along).reshape(-1, 3)


def frequencies_hz(system: System, newton: Newton, positions: Floats, count: int) -> Floats:
    stiffness, mass = newton.reduced(system.stiffness(positions)), newton.reduced(system.mass)
    if not 1 <= count < min(100, mass.shape[0]):
        raise InputError(f"{count} frequencies: ask for 1 to {min(100, mass.shape[0]) - 1}.")
    inverse = LinearOperator(mass.shape, Factor(stiffness).solve, dtype=float)
    squares = eigsh(
        stiffness,
        count,
        mass,
        0,
        v0=np.ones(mass.shape[0]),
        OPinv=inverse,
        return_eigenvectors=False,
    )
    return np.sqrt(np.sort(squares)) / (2 * np.pi)
