"""How stiff a shoe is against the ground. It is modelled about its foot's centre, with the arch's middle toward +x."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from strandbeest_parts.shoe import HOLLOW, ShoeSize

from strandbeest.fem.contact import pressing_forces
from strandbeest.fem.material import Material
from strandbeest.fem.mesh import TetMesh, extruded

TPU = Material.named("tpu")
PRESSED_MM = HOLLOW / 4
"""The stiffness is a secant, to this depth."""
_ROOT_DEG = 15


@dataclass(frozen=True, eq=False)
class Arch:
    mesh: TetMesh
    held: np.ndarray
    material: Material

    def stiffness_n_mm(self, swing_deg: float) -> float:
        """Against frictionless ground, with the compliance averaged over the directions that it is met from."""
        tilts = np.radians(swing_deg) * np.array(
            [0, 2 / 3]
        )  # the second stands for its mirror image too
        downs = np.column_stack([np.cos(tilts), np.sin(tilts), 0 * tilts])
        forces = list(pressing_forces(self.mesh, self.material, self.held, downs, PRESSED_MM))
        return float(1 / np.average(PRESSED_MM / np.array(forces), weights=(1, 2)))


@lru_cache(maxsize=64)
def shoe_stiffness_n_mm(size: ShoeSize, swing_deg: float, half_arch_deg: float) -> float:
    return fine_arch(size, half_arch_deg).stiffness_n_mm(swing_deg)


def fine_arch(size: ShoeSize, half_arch_deg: float, fineness: int = 1) -> Arch:
    """The tread and its two roots, in quadratic cells, held where they meet the foot's ridge."""
    hub, tread, outside = size.radii
    radii = np.interp(
        np.linspace(0, 4, 4 * fineness + 1),
        range(5),
        [size.ridge_radius, hub + HOLLOW / 4, tread, (tread + outside) / 2, outside],
    )
    reach = half_arch_deg + 2 * _ROOT_DEG
    angles = np.linspace(-reach, reach, fineness * round(2 * reach / 5) + 1)
    mesh = _polar(
        radii,
        angles,
        np.linspace(0, size.thickness, 2 * fineness + 1),
        tread,
        half_arch_deg,
        order=2,
    )
    return Arch(mesh, np.hypot(*mesh.points.T[:2]) < size.ridge_radius + 1e-6, TPU)


@lru_cache(maxsize=8)
def coarse_arch(size: ShoeSize, swing_deg: float, half_arch_deg: float) -> Arch:
    """The tread in few enough linear cells for MuJoCo. Those bend too little, so its modulus is cut to match."""
    angles = np.linspace(-half_arch_deg, half_arch_deg, round(half_arch_deg / 4) + 1)
    mesh = _polar(np.array(size.radii[1:]), angles, np.array([0, size.thickness]), 0, 0, order=1)
    ends = abs(np.degrees(np.arctan2(mesh.points[:, 1], mesh.points[:, 0]))) > half_arch_deg - 1e-6
    arch = Arch(mesh, ends, replace(TPU, poisson_ratio=0.0))
    share = shoe_stiffness_n_mm(size, swing_deg, half_arch_deg) / arch.stiffness_n_mm(swing_deg)
    return replace(
        arch, material=replace(arch.material, youngs_modulus_mpa=share * TPU.youngs_modulus_mpa)
    )


def _polar(
    radii: np.ndarray,
    angles: np.ndarray,
    levels: np.ndarray,
    tread: float,
    hollow_deg: float,
    order: int,
) -> TetMesh:
    """A grid of radii and angles, less the hollow."""
    rings, rays = (
        np.interp(np.arange(2 * len(each) - 1) / 2, range(len(each)), each)
        for each in (radii, angles)
    )
    places = np.outer(rings, np.exp(1j * np.radians(rays))).ravel()
    corners = [
        (2 * ring * len(rays) + 2 * ray) + 2 * np.array(triangle)
        for ring, ray in np.ndindex(len(radii) - 1, len(angles) - 1)
        if rings[2 * ring + 1] > tread or abs(rays[2 * ray + 1]) > hollow_deg
        for triangle in (
            ((0, 1, len(rays)), (1, len(rays), len(rays) + 1)),
            ((0, 1, len(rays) + 1), (0, len(rays), len(rays) + 1)),
        )[(ring + ray) % 2]
    ]
    middles = {
        frozenset((one, other)): (one + other) // 2
        for each in corners
        for one in each
        for other in each
    }
    return extruded(
        np.column_stack([places.real, places.imag]),
        np.array(corners),
        levels.tolist(),
        middles if order == 2 else None,
    )
