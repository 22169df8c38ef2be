"""A design's shoes as the engines need them. Only this makes a robot need the finite elements."""

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.design.design import Design
from strandbeest.kit.layout.shoes import arch_deg, stance
from strandbeest.robot.robot import Flex, Shoe

_RETARDATION_S = 0.0007
"""Damping over stiffness. It is assumed: a loss factor of about 0.1 at the rate that a walker bounces."""
_MM_PER_M, _PA_PER_MPA = 1e3, 1e6


def shoe_of(design: Design) -> Shoe | None:
    if design.shoe is None:
        return None
    from strandbeest.fem.shoe import HOLLOW, shoe_stiffness_n_mm

    stiffness = shoe_stiffness_n_mm(design.shoe, *arch_deg(design)) * _MM_PER_M
    return Shoe(stiffness, stiffness * _RETARDATION_S, HOLLOW / _MM_PER_M)


def flex_of(design: Design, foot: str, centre: Floats, body_from_link: Floats) -> Flex | None:
    """`body_from_link` is a rotation."""
    if design.shoe is None or design.file.feet.contact != "deformable":
        return None
    from strandbeest.fem.shoe import coarse_arch

    arch = coarse_arch(design.shoe, *arch_deg(design))
    flat = (arch.mesh.points[:, :2] @ [1, 1j]) * stance(design, foot)[0]
    in_link = np.column_stack(
        [flat.real, flat.imag, arch.mesh.points[:, 2] - design.shoe.thickness / 2]
    )
    modulus = arch.material.youngs_modulus_mpa * _PA_PER_MPA
    return Flex(
        centre + in_link @ body_from_link.T / _MM_PER_M,
        arch.mesh.cells,
        arch.held,
        modulus,
        _RETARDATION_S,
    )
