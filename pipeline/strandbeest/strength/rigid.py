"""Rigid motions and wrenches: moving them, turning them, and taking them out of a free body."""

from dataclasses import dataclass

import numpy as np

from strandbeest.arrays import Floats, Points


def rigid_motions(arms: Floats) -> Floats:
    """From (..., 3) to (..., 3, 6): how each point moves under three shifts and three turns."""
    turns = np.cross(np.eye(3), arms[..., None, :]).swapaxes(-1, -2)
    shifts = np.broadcast_to(np.eye(3), turns.shape)
    return np.concatenate([shifts, turns], axis=-1)


def shift(arms: Floats) -> Floats:
    """From (..., 3) to (..., 6, 6): from a wrench at the end of an arm to the same at its start."""
    shifts = np.tile(np.eye(6), (*arms.shape[:-1], 1, 1))
    shifts[..., :3] = rigid_motions(arms).swapaxes(-1, -2)
    return shifts


def into_axes(directions: Points) -> Floats:
    """(..., 6, 6): to the same wrench in axes whose x points that way in the plane."""
    turns = np.tile(np.eye(6), (*directions.shape, 1, 1))
    for x, y in ((0, 1), (3, 4)):
        turns[..., x, x] = directions.real
        turns[..., x, y] = directions.imag
        turns[..., y, x] = -directions.imag
        turns[..., y, y] = directions.real
    return turns


@dataclass(frozen=True, eq=False)
class FreeBody:
    """An elastic body that nothing holds."""

    motions: Floats
    """(unknown, 6): three shifts and three turns."""
    momenta: Floats
    """(unknown, 6): the inertia against each."""

    def balanced(self, loads: Floats) -> Floats:
        """With its inertia taking up whatever they add up to."""
        accelerations = np.linalg.solve(self.motions.T @ self.momenta, self.motions.T @ loads)
        return loads - self.momenta @ accelerations

    def without_rigid_motion(self, moved: Floats) -> Floats:
        amounts = np.linalg.solve(self.momenta.T @ self.motions, self.momenta.T @ moved)
        return moved - self.motions @ amounts
