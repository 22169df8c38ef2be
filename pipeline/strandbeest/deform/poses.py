"""A user's numbers and poses, as checked arrays."""

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.arrays import Floats
from strandbeest.errors import InputError

_LARGEST = 1e30
"""A number of this size counts as infinite."""
_ROTATION_TOLERANCE = 1e-6


def checked_numbers(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    try:
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError):
        numbers = np.array(np.nan)
    is_finite = abs(numbers) < _LARGEST
    if numbers.shape != shape or not is_finite.all():
        count = " × ".join(map(str, shape))
        raise InputError(f"{name} should be {count} finite numbers.")
    return numbers


def checked_vector(name: str, values: ArrayLike) -> Floats:
    return checked_numbers(name, values, shape=(3,))


def checked_pose(pose: ArrayLike | None) -> Floats:
    """From a 4 × 4 transform, a position, or None for no change."""
    transform: Floats = np.eye(4)
    if pose is None:
        return transform
    if np.ndim(pose) == 1:
        transform[:3, 3] = checked_vector("A position", pose)
        return transform
    transform = checked_numbers("A pose", pose, shape=(4, 4))
    turn = transform[:3, :3]
    keeps_lengths = np.allclose(turn.T @ turn, np.eye(3), atol=_ROTATION_TOLERANCE)
    if not keeps_lengths or np.linalg.det(turn) < 0:
        raise InputError("A pose should only turn and shift: this one scales, shears or mirrors.")
    return transform


def transformed(pose: Floats, points: Floats) -> Floats:
    turn = pose[:3, :3]
    shift = pose[:3, 3]
    return points @ turn.T + shift
