"""How stiff a shoe is against the ground.

It is modelled about its foot's centre, with the arch's middle toward +x.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np
from strandbeest_parts.shoe import HOLLOW, ShoeSize

from strandbeest.arrays import Floats
from strandbeest.fem.contact import pressing_forces
from strandbeest.fem.material import Material
from strandbeest.fem.mesh import Middles, TetMesh, extruded, subdivided

TPU = Material.named("tpu")
PRESSED_MM = HOLLOW / 4
"""The stiffness is a secant, to this depth."""
_ROOT_DEG = 15
"""The fine mesh goes on for twice this past each end of the hollow."""
_FINE_CELL_DEG = 5
_COARSE_CELL_DEG = 8
_TILT_SHARES = np.array([0, 2 / 3])
"""Of the swing: the directions that the ground is tried from."""
_TILT_WEIGHTS = (1, 2)
"""The second stands for its mirror image too."""
_ROUNDING = 1e-6
"""In mm or degrees. A vertex this near to an edge is on it."""


@dataclass(frozen=True, eq=False)
class Arch:
    mesh: TetMesh
    held: np.ndarray
    material: Material

    def stiffness_n_mm(self, swing_deg: float) -> float:
        """Against frictionless ground, averaging the compliance over the directions met."""
        tilts = np.radians(swing_deg) * _TILT_SHARES
        downs = np.column_stack([np.cos(tilts), np.sin(tilts), np.zeros_like(tilts)])
        forces = pressing_forces(
            self.mesh,
            self.material,
            held=self.held,
            downs=downs,
            depth_mm=PRESSED_MM,
        )
        compliances = PRESSED_MM / np.array(list(forces))
        return float(1 / np.average(compliances, weights=_TILT_WEIGHTS))


@lru_cache(maxsize=64)
def shoe_stiffness_n_mm(size: ShoeSize, swing_deg: float, half_arch_deg: float) -> float:
    return fine_arch(size, half_arch_deg).stiffness_n_mm(swing_deg)


def fine_arch(size: ShoeSize, half_arch_deg: float, fineness: int = 1) -> Arch:
    """The tread and its two roots, in quadratic cells, held where they meet the foot's ridge."""
    hub, tread, outside = size.radii
    mid_tread = (tread + outside) / 2
    radii = [size.ridge_radius, hub + HOLLOW / 4, tread, mid_tread, outside]
    reach_deg = half_arch_deg + 2 * _ROOT_DEG
    steps = fineness * round(2 * reach_deg / _FINE_CELL_DEG)

    def is_solid(radius: float, angle_deg: float) -> bool:
        return radius > tread or abs(angle_deg) > half_arch_deg

    mesh = _polar(
        radii=subdivided(radii, parts=fineness),
        angles_deg=np.linspace(-reach_deg, reach_deg, steps + 1),
        levels=np.linspace(0, size.thickness, 2 * fineness + 1),
        order=2,
        is_solid=is_solid,
    )
    x, y, _ = mesh.points.T
    is_on_ridge = np.hypot(x, y) < size.ridge_radius + _ROUNDING
    return Arch(mesh=mesh, held=is_on_ridge, material=TPU)


@lru_cache(maxsize=8)
def coarse_arch(size: ShoeSize, swing_deg: float, half_arch_deg: float) -> Arch:
    """The tread in few enough linear cells for MuJoCo.

    Those bend too little, so its modulus is cut to match.
    """
    _, tread, outside = size.radii
    steps = round(2 * half_arch_deg / _COARSE_CELL_DEG)
    mesh = _polar(
        radii=np.array([tread, outside]),
        angles_deg=np.linspace(-half_arch_deg, half_arch_deg, steps + 1),
        levels=np.array([0, size.thickness]),
        order=1,
        is_solid=lambda radius, angle_deg: True,
    )
    x, y, _ = mesh.points.T
    angles_deg = np.degrees(np.arctan2(y, x))
    is_at_an_end = abs(angles_deg) > half_arch_deg - _ROUNDING
    arch = Arch(mesh=mesh, held=is_at_an_end, material=replace(TPU, poisson_ratio=0.0))

    # By position, as other callers give them, or the cache would miss.
    wanted_n_mm = shoe_stiffness_n_mm(size, swing_deg, half_arch_deg)
    share = wanted_n_mm / arch.stiffness_n_mm(swing_deg)
    softened = replace(arch.material, youngs_modulus_mpa=share * TPU.youngs_modulus_mpa)
    return replace(arch, material=softened)


def _polar(
    *,
    radii: Floats,
    angles_deg: Floats,
    levels: Floats,
    order: int,
    is_solid: Callable[[float, float], bool],
) -> TetMesh:
    """A grid of radii and angles, keeping each square whose centre `is_solid`."""
    # Points lie halfway between the grid's lines too, for the middles of edges.
    rings = subdivided(radii, parts=2)
    rays = subdivided(angles_deg, parts=2)
    places = np.outer(rings, np.exp(1j * np.radians(rays))).ravel()
    triangles = []
    for ring, ray in np.ndindex(len(radii) - 1, len(angles_deg) - 1):
        if is_solid(rings[2 * ring + 1], rays[2 * ray + 1]):
            triangles += _square_halves(ring=ring, ray=ray, points_per_ring=len(rays))
    return extruded(
        points=np.column_stack([places.real, places.imag]),
        triangles=np.array(triangles),
        levels=levels.tolist(),
        middles=_middles(triangles) if order == 2 else None,
    )


def _square_halves(*, ring: int, ray: int, points_per_ring: int) -> list[tuple[int, int, int]]:
    """Two triangles. The diagonals alternate from square to square, as on a chessboard."""
    inner = 2 * ring * points_per_ring + 2 * ray
    outer = inner + 2 * points_per_ring
    next_inner = inner + 2
    next_outer = outer + 2
    if (ring + ray) % 2 == 0:
        return [(inner, next_inner, outer), (next_inner, outer, next_outer)]
    return [(inner, next_inner, next_outer), (inner, outer, next_outer)]


def _middles(triangles: list[tuple[int, int, int]]) -> Middles:
    """On the grid, an edge's middle is numbered halfway between its ends."""
    middles = {}
    for triangle in triangles:
        for one, other in product(triangle, repeat=2):
            middles[frozenset((one, other))] = (one + other) // 2
    return middles
