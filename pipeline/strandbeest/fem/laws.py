"""Stress from the deformation gradient F, in arrays of 3 × 3. All three laws agree at small strain.

Energy densities, with R the rotation in F and J its determinant:
corotated μ|F − R|² + λ(J − 1)²/2; neo-Hookean μ(|F|² − 3)/2 − μ(J − 1) + (λ + μ)(J − 1)²/2.
"""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.fem.material import Material

_EYE = np.eye(3)
_SAME = np.einsum("ik,jl->ijkl", _EYE, _EYE)
_CROSS = np.cross(_EYE[:, None], _EYE[None])


def hooke(material: Material) -> Floats:
    lam, mu = material.lame
    return lam * np.einsum("ij,kl->ijkl", _EYE, _EYE) + mu * (_SAME + _SAME.swapaxes(2, 3))


def small_strain_stress(material: Material, gradient: Floats) -> Floats:
    return (gradient.reshape(-1, 9) @ hooke(material).reshape(9, 9)).reshape(gradient.shape)


def piola(material: Material, f: Floats) -> Floats:
    """Force over reference area."""
    if material.law == "linear":
        return small_strain_stress(material, f - _EYE)
    (lam, mu), cofactor, swell = material.lame, _cofactor(f), np.linalg.det(f)[..., None, None] - 1
    if material.law == "corotated":
        return 2 * mu * (f - rotation(f)) + lam * swell * cofactor
    return mu * f + ((lam + mu) * swell - mu) * cofactor


def tangent(material: Material, f: Floats) -> Floats:
    """The derivative of `piola` ij by F kl."""
    if material.law == "linear":
        return hooke(material)
    (lam, mu), cofactor, swell = (
        material.lame,
        _cofactor(f),
        np.linalg.det(f)[..., None, None, None, None] - 1,
    )
    squared = cofactor[..., None, None] * cofactor[..., None, None, :, :]
    curved = np.einsum("ikm,jln,...mn->...ijkl", _CROSS, _CROSS, f, optimize=True)
    if material.law == "neo-hookean":
        return mu * _SAME + (lam + mu) * squared + ((lam + mu) * swell - mu) * curved
    turn = rotation(f)
    stretch = turn.swapaxes(-1, -2) @ f
    spins = np.einsum("...im,mjn->...ijn", turn, _CROSS).reshape(*f.shape[:-2], 9, 3)
    resistance = np.trace(stretch, axis1=-2, axis2=-1)[..., None, None] * _EYE - stretch
    turning = (spins @ np.linalg.solve(resistance, spins.swapaxes(-1, -2))).reshape(squared.shape)
    return 2 * mu * (_SAME - turning) + lam * (squared + swell * curved)


def green_strain(f: Floats) -> Floats:
    return (f.swapaxes(-1, -2) @ f - _EYE) / 2


def viscous(material: Material, f: Floats, strain_before: Floats) -> Floats:
    """The damping's Piola stress, times the time taken. It resists changes of strain, so never a rigid rotation."""
    return (
        material.stiffness_damping_s
        * f
        @ small_strain_stress(material, green_strain(f) - strain_before)
    )


def viscous_tangent(material: Material, f: Floats, strain_before: Floats) -> Floats:
    turned = np.einsum("...im,mjnl,...kn->...ijkl", f, hooke(material), f, optimize=True)
    stress = small_strain_stress(material, green_strain(f) - strain_before)
    return material.stiffness_damping_s * (turned + np.einsum("ik,...jl->...ijkl", _EYE, stress))


def cauchy(material: Material, f: Floats) -> Floats:
    """Force over present area."""
    stress = piola(material, f)
    return (
        stress
        if material.law == "linear"
        else stress @ f.swapaxes(-1, -2) / np.linalg.det(f)[..., None, None]
    )


def von_mises(stress: Floats) -> Floats:
    deviator = stress - np.trace(stress, axis1=-2, axis2=-1)[..., None, None] * _EYE / 3
    return np.sqrt(1.5 * (deviator**2).sum(axis=(-1, -2)))


def rotation(f: Floats) -> Floats:
    left, _, right = np.linalg.svd(f)
    left[..., 2] *= np.sign(np.linalg.det(f))[..., None]
    return left @ right


def _cofactor(f: Floats) -> Floats:
    return np.cross(f[..., [1, 2, 0], :], f[..., [2, 0, 1], :])
