"""Stress from the deformation gradient F, in arrays of 3 × 3. All three laws agree at small strain.

Energy densities, with R the rotation in F and J its determinant:
corotated μ|F − R|² + λ(J − 1)²/2; neo-Hookean μ(|F|² − 3)/2 − μ(J − 1) + (λ + μ)(J − 1)²/2.
"""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.fem.material import Material

_EYE = np.eye(3)
_SAME = np.einsum("ik,jl->ijkl", _EYE, _EYE)
"""The derivative of F ij by F kl."""
_CROSS = np.cross(_EYE[:, None], _EYE[None])
"""The Levi-Civita symbol."""


def hooke(material: Material) -> Floats:
    """The derivative of stress ij by gradient kl, at small strain."""
    lam, mu = material.lame
    swelling = np.einsum("ij,kl->ijkl", _EYE, _EYE)
    shearing = _SAME + _SAME.swapaxes(2, 3)
    return lam * swelling + mu * shearing


def small_strain_stress(material: Material, gradient: Floats) -> Floats:
    as_matrix = hooke(material).reshape(9, 9)
    stress = gradient.reshape(-1, 9) @ as_matrix
    return stress.reshape(gradient.shape)


def piola(material: Material, f: Floats) -> Floats:
    """Force over reference area."""
    if material.law == "linear":
        return small_strain_stress(material, f - _EYE)
    lam, mu = material.lame
    cofactor = _cofactor(f)
    swell = _determinant(f) - 1
    if material.law == "corotated":
        shearing = 2 * mu * (f - rotation(f))
        return shearing + lam * swell * cofactor
    tension = (lam + mu) * swell - mu
    return mu * f + tension * cofactor


def tangent(material: Material, f: Floats) -> Floats:
    """The derivative of `piola` ij by F kl."""
    if material.law == "linear":
        return hooke(material)
    lam, mu = material.lame
    cofactor = _cofactor(f)
    swell = _determinant(f)[..., None, None] - 1
    cofactor_squared = cofactor[..., None, None] * cofactor[..., None, None, :, :]
    cofactor_slope = np.einsum("ikm,jln,...mn->...ijkl", _CROSS, _CROSS, f, optimize=True)
    if material.law == "neo-hookean":
        tension = (lam + mu) * swell - mu
        return mu * _SAME + (lam + mu) * cofactor_squared + tension * cofactor_slope
    shearing = 2 * mu * (_SAME - _rotation_slope(f))
    return shearing + lam * (cofactor_squared + swell * cofactor_slope)


def green_strain(f: Floats) -> Floats:
    return (_transposed(f) @ f - _EYE) / 2


def viscous(material: Material, f: Floats, strain_before: Floats) -> Floats:
    """The damping's Piola stress, times the time taken.

    It resists changes of strain, so never a rigid rotation.
    """
    stress = small_strain_stress(material, green_strain(f) - strain_before)
    return (material.stiffness_damping_s * f) @ stress


def viscous_tangent(material: Material, f: Floats, strain_before: Floats) -> Floats:
    """The derivative of `viscous` ij by F kl."""
    turned = np.einsum("...im,mjnl,...kn->...ijkl", f, hooke(material), f, optimize=True)
    stress = small_strain_stress(material, green_strain(f) - strain_before)
    geometric = np.einsum("ik,...jl->...ijkl", _EYE, stress)
    return material.stiffness_damping_s * (turned + geometric)


def cauchy(material: Material, f: Floats) -> Floats:
    """Force over present area."""
    stress = piola(material, f)
    if material.law == "linear":
        return stress
    return (stress @ _transposed(f)) / _determinant(f)


def von_mises(stress: Floats) -> Floats:
    deviator = stress - _trace(stress) * _EYE / 3
    squares = (deviator**2).sum(axis=(-1, -2))
    return np.sqrt(1.5 * squares)


def rotation(f: Floats) -> Floats:
    left, _, right = np.linalg.svd(f)
    handedness = np.sign(np.linalg.det(f))
    left[..., 2] *= handedness[..., None]
    return left @ right


def _rotation_slope(f: Floats) -> Floats:
    """The derivative of `rotation` ij by F kl."""
    leading = f.shape[:-2]
    turn = rotation(f)
    stretch = _transposed(turn) @ f
    spins = np.einsum("...im,mjn->...ijn", turn, _CROSS)
    spins = spins.reshape(*leading, 9, 3)
    resistance = _trace(stretch) * _EYE - stretch
    slope = spins @ np.linalg.solve(resistance, _transposed(spins))
    return slope.reshape(*leading, 3, 3, 3, 3)


def _cofactor(f: Floats) -> Floats:
    next_rows = f[..., [1, 2, 0], :]
    previous_rows = f[..., [2, 0, 1], :]
    return np.cross(next_rows, previous_rows)


def _transposed(matrices: Floats) -> Floats:
    return matrices.swapaxes(-1, -2)


def _determinant(matrices: Floats) -> Floats:
    """As (..., 1, 1), to scale matrices with."""
    return np.linalg.det(matrices)[..., None, None]


def _trace(matrices: Floats) -> Floats:
    """As (..., 1, 1), to scale matrices with."""
    return np.trace(matrices, axis1=-2, axis2=-1)[..., None, None]
