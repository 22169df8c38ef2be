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
"""Of the load. If it cannot take on even this much more, it has buckled or collapsed."""
_STILL_MM = 1e-9
"""A smaller driven motion is not worth a solve."""
_MOST_FREQUENCIES = 99


def rest(system: System, newton: Newton, positions: Floats, time_s: float) -> Floats:
    """A load that Newton's method cannot take at once goes on in shares."""
    first_resistance = system.resistance(positions)
    driven_motion = system.driven(positions, time_s) - positions

    def imbalance(share: float, at: Floats) -> Floats:
        """What held the first positions fades out as the loads come in."""
        fading = (1 - share) * first_resistance
        return system.resistance(at) - fading - share * system.loads(at, time_s)

    done = 0.0
    step = 1.0
    while done < 1:
        share = min(1, done + step)
        newton.forget()
        guess = _carried_along(system, newton, positions, driven=(share - done) * driven_motion)
        found = newton.solve(guess, imbalance=partial(imbalance, share), slope=system.stiffness)
        if found is not None and newton.is_stable(system.stiffness(found), system.start):
            positions = found
            done = share
            step *= 2
        else:
            step = (share - done) / 2
            if step < _SMALLEST_SHARE:
                raise CheckError(
                    f"No stable rest was found past {done:.0%} of the load: "
                    "it buckles or collapses. Lower the load."
                )
    return positions


def _carried_along(system: System, newton: Newton, positions: Floats, driven: Floats) -> Floats:
    """Free vertices go along with driven ones, as they would if the body were linear."""
    moved = newton.follow @ (positions + driven) - positions
    if not newton.has_unknowns or abs(moved).max() < _STILL_MM:
        return positions + moved
    stiffness = system.stiffness(positions)
    factor = Factor(newton.reduced(stiffness))
    return positions + moved - newton.change(factor, imbalance=stiffness @ moved.ravel())


def frequencies_hz(system: System, newton: Newton, positions: Floats, count: int) -> Floats:
    stiffness = newton.reduced(system.stiffness(positions))
    mass = newton.reduced(system.mass)
    unknowns = mass.shape[0]
    most = min(_MOST_FREQUENCIES, unknowns - 1)
    if not 1 <= count <= most:
        raise InputError(f"{count} frequencies: ask for 1 to {most}.")
    inverse = LinearOperator(mass.shape, matvec=Factor(stiffness).solve, dtype=float)
    squares = eigsh(
        stiffness,
        k=count,
        M=mass,
        sigma=0,
        v0=np.ones(unknowns),
        OPinv=inverse,
        return_eigenvectors=False,
    )
    radians_per_s = np.sqrt(np.sort(squares))
    return radians_per_s / (2 * np.pi)
