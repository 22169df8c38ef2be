"""By how much a load could grow before a link, or the whole leg, buckles.

Each link may take a few dozen shapes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from strandbeest.arrays import Floats
from strandbeest.strength.leg import Leg

MOST_FACTOR = 1e6
"""What a load that could never buckle it is given."""
_DISTINCT_SHARE = 1e-9
"""Of the largest energy. A mix of shapes with less only repeats the others."""
_INDEPENDENT_SHARE = 1e-12
"""Of the largest pivot. A constraint with less only repeats the others."""


@dataclass(frozen=True, eq=False)
class Shapes:
    """A link's six rigid motions, and then bent shapes of unit stiffness."""

    at_pins: Floats
    """(6 × pin, shape): how each pin shifts and turns."""
    stiffening: Floats
    """(pin, 2, shape, shape): the stiffness that a unit force in the link's plane adds."""

    @property
    def pin_count(self) -> int:
        return len(self.stiffening)

    @property
    def is_bent(self) -> np.ndarray:
        return np.arange(self.at_pins.shape[1]) >= 6

    def stiffened(self, wrenches: Floats) -> Floats:
        forces_in_plane = wrenches[..., :2]
        return np.tensordot(forces_in_plane, self.stiffening, axes=2)


def of_unit_stiffness(bent: Floats, stiffness: Floats | sparse.csr_array) -> Floats:
    """(unknown, shape), mixed and scaled so that their stiffness matrix is the identity."""
    bent = bent / np.linalg.norm(bent, axis=0)
    energies, mixes = np.linalg.eigh(bent.T @ (stiffness @ bent))
    is_distinct = energies > _DISTINCT_SHARE * energies.max()
    unit_mixes = mixes[:, is_distinct] / np.sqrt(energies[is_distinct])
    return bent @ unit_mixes


def link_factor(shapes: Shapes, wrenches: Floats) -> float:
    """As a strut: its pins stay in its plane and keep it from rolling, but may tilt along it."""
    motions = shapes.at_pins.reshape(shapes.pin_count, 6, -1)
    first_in_plane = motions[0, :2]
    second_across = motions[1, 1:2]
    out_of_plane = motions[:, 2]
    rolling = motions[:, 3]
    return _factor(
        is_bent=shapes.is_bent,
        stiffened=shapes.stiffened(wrenches),
        held=np.vstack([first_in_plane, second_across, out_of_plane, rolling]),
    )


def leg_factor(links: Sequence[Shapes], wrenches: Floats, supports: Floats) -> float:
    """In one case, as a frame that may fold over sideways.

    `supports` are the wrenches that can hold it.
    """
    is_bent = np.concatenate([link.is_bent for link in links])
    stiffened = np.zeros((len(is_bent), len(is_bent)))
    held = np.zeros((supports.shape[1], len(is_bent)))
    by_place = supports.reshape(len(wrenches), 6, -1)
    pins = shapes = slice(0)
    for link in links:
        pins = slice(pins.stop, pins.stop + link.pin_count)
        shapes = slice(shapes.stop, shapes.stop + len(link.is_bent))
        stiffened[shapes, shapes] = link.stiffened(wrenches[pins])
        held[:, shapes] = np.concatenate(by_place[pins]).T @ link.at_pins
    return _factor(is_bent=is_bent, stiffened=stiffened, held=held)


def least_leg_factor(
    leg: Leg, links: Sequence[Shapes], wrenches: Floats, cases: Iterable[int], feet_held: bool
) -> float:
    """Among those `cases` of (case, place, 6) wrenches."""
    held_feet = leg.motion.linkage.soles if feet_held else ()
    along_z = [6 * leg.foot_place(foot) + 2 for foot in held_feet]
    from_ground = np.eye(6 * len(leg.places))[:, along_z]
    factors = []
    for case in cases:
        from_joints = leg.joint_wrenches[case % len(leg.motion.angles)]
        supports = np.hstack([from_joints, from_ground])
        factors.append(leg_factor(links, wrenches[case], supports))
    return min(factors)


def _factor(*, is_bent: np.ndarray, stiffened: Floats, held: Floats) -> float:
    """The least multiple of `stiffened` that cancels the stiffness of a shape not `held`."""
    free = _null_space(held)
    bent = free[is_bent]
    root = np.linalg.cholesky(bent.T @ bent)
    unit_shapes = linalg.solve_triangular(root, free.T, lower=True)
    softening = -unit_shapes @ stiffened @ unit_shapes.T
    worst = np.linalg.eigvalsh(softening).max()
    return float(1 / max(worst, 1 / MOST_FACTOR))


def _null_space(rows: Floats) -> Floats:
    """By QR, which is several times quicker than scipy's singular values."""
    basis, triangle, _ = linalg.qr(rows.T, pivoting=True)
    sizes = abs(triangle.diagonal())
    rank = np.count_nonzero(sizes > _INDEPENDENT_SHARE * sizes[0])
    return basis[:, rank:]
