"""How hard a shoe pushes back on the ground, until its hollow closes.

It is modelled about its foot's centre, with the arch's middle toward +x.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline
from strandbeest_parts.shoe import HOLLOW, ShoeSize

from strandbeest.arrays import Floats
from strandbeest.errors import CheckError
from strandbeest.fem.contact import pressing_forces
from strandbeest.fem.material import Material
from strandbeest.fem.mesh import TetMesh, extruded
from strandbeest.fem.shoe_mesh import SlabArch, slab_arch
from strandbeest.fem.slab_contact import Pressing

TPU = Material.named("tpu")
PRESSED_MM = HOLLOW / 4
"""The stiffness is a secant, to this depth."""
_RUBBERY_TPU = replace(TPU, law="neo-hookean")
"""A closing arch can strain past the 20% that the corotated law holds to."""
_CURVE_POINTS = 9
_STEP_MM = HOLLOW / 8
"""The depth between solves. A spline joins them."""
_DEEPEST_MM = 2 * HOLLOW
"""An arch still open here is pressed on a root, not over its hollow."""
_COARSE_CELL_DEG = 8
_TILT_SHARES = np.array([0, 2 / 3])
"""Of the swing: the directions that the ground is tried from."""
_TILT_WEIGHTS = (1, 2)
"""The second stands for its mirror image too."""
_ROUNDING_DEG = 1e-6
"""A vertex this near to an edge is on it."""


@dataclass(frozen=True)
class ShoeCurve:
    depths_mm: tuple[float, ...]
    """In even steps, from 0 to where the tread first touches the hub from any direction tried."""
    forces_n: tuple[float, ...]
    """On frictionless ground, averaging the compliance over the directions met."""


class _Closing(NamedTuple):
    """Against ground in one direction."""

    depth_mm: float
    force_n: CubicSpline
    """By depth."""


@dataclass(frozen=True, eq=False)
class Arch:
    mesh: TetMesh
    held: np.ndarray
    material: Material

    def stiffness_n_mm(self, swing_deg: float) -> float:
        """Against frictionless ground, averaging the compliance over the directions met."""
        forces = pressing_forces(
            self.mesh,
            self.material,
            held=self.held,
            downs=_downs(swing_deg),
            depth_mm=PRESSED_MM,
        )
        return float(_averaged(np.array(list(forces))) / PRESSED_MM)


@lru_cache(maxsize=64)
def shoe_curve(size: ShoeSize, swing_deg: float, half_arch_deg: float) -> ShoeCurve:
    """The arch is taken to stay in its plane, though a large, thin one can fold sideways first.

    Raises a `CheckError` if it snaps through, or never closes.
    """
    try:
        return curve_of(slab_arch(size, half_arch_deg), _RUBBERY_TPU, swing_deg)
    except CheckError as error:
        raise CheckError(
            f"feet.shoe: no force curve is found for an arch of {2 * half_arch_deg:g}° with "
            f"feet.radius = {size.foot_radius:g} and links.thickness = {size.thickness:g}. "
            f"{error} Try another feet.shoe or feet.radius."
        ) from error


def shoe_stiffness_n_mm(size: ShoeSize, swing_deg: float, half_arch_deg: float) -> float:
    curve = shoe_curve(size, swing_deg, half_arch_deg)
    return float(np.interp(PRESSED_MM, curve.depths_mm, curve.forces_n) / PRESSED_MM)


def curve_of(arch: SlabArch, material: Material, swing_deg: float) -> ShoeCurve:
    closings = [_closing(arch, material, down[:2]) for down in _downs(swing_deg)]
    closed_mm = min(closing.depth_mm for closing in closings)
    depths = np.linspace(0, closed_mm, _CURVE_POINTS)
    forces = _averaged(np.array([closing.force_n(depths[1:]) for closing in closings]))
    return ShoeCurve(depths_mm=tuple(depths.tolist()), forces_n=(0.0, *forces.tolist()))


def _closing(arch: SlabArch, material: Material, down: Floats) -> _Closing:
    pressing = Pressing(arch.slab, material, sole=arch.sole, down=down, reach_mm=arch.radii.outside)
    depths = [0.0]
    forces = [0.0]
    gaps = [HOLLOW]
    while gaps[-1] > 0:
        if pressing.depth_mm >= _DEEPEST_MM:
            raise CheckError(f"Pressed by {_DEEPEST_MM:g} mm, its hollow is still open.")
        pressing.press_to(pressing.depth_mm + _STEP_MM)
        ceiling_radii = np.linalg.norm(pressing.places(arch.ceiling), axis=-1)
        depths.append(pressing.depth_mm)
        forces.append(pressing.force_n)
        gaps.append(ceiling_radii.min() - arch.radii.hub)
    overshoot_mm = _STEP_MM * gaps[-1] / (gaps[-1] - gaps[-2])
    return _Closing(depth_mm=depths[-1] - overshoot_mm, force_n=CubicSpline(depths, forces))


def _downs(swing_deg: float) -> Floats:
    """(direction, 3): toward the ground."""
    tilts = np.radians(swing_deg) * _TILT_SHARES
    return np.column_stack([np.cos(tilts), np.sin(tilts), np.zeros_like(tilts)])


def _averaged(forces: Floats) -> Floats:
    """From a row for each direction, the force that has their mean compliance."""
    return 1 / np.average(1 / forces, axis=0, weights=_TILT_WEIGHTS)


@lru_cache(maxsize=8)
def coarse_arch(size: ShoeSize, swing_deg: float, half_arch_deg: float) -> Arch:
    """The tread in few enough linear cells for MuJoCo.

    Those bend too little, so its modulus is cut to match.
    """
    mesh = _coarse_tread(size, half_arch_deg)
    x, y, _ = mesh.points.T
    angles_deg = np.degrees(np.arctan2(y, x))
    is_at_an_end = abs(angles_deg) > half_arch_deg - _ROUNDING_DEG
    arch = Arch(mesh=mesh, held=is_at_an_end, material=replace(TPU, poisson_ratio=0.0))

    # By position, as other callers give them, or the cache would miss.
    wanted_n_mm = shoe_stiffness_n_mm(size, swing_deg, half_arch_deg)
    share = wanted_n_mm / arch.stiffness_n_mm(swing_deg)
    softened = replace(arch.material, youngs_modulus_mpa=share * TPU.youngs_modulus_mpa)
    return replace(arch, material=softened)


def _coarse_tread(size: ShoeSize, half_arch_deg: float) -> TetMesh:
    """One row of squares, whose diagonals alternate."""
    _, tread, outside = size.radii
    steps = round(2 * half_arch_deg / _COARSE_CELL_DEG)
    rays = np.radians(np.linspace(-half_arch_deg, half_arch_deg, steps + 1))
    places = np.outer([tread, outside], np.exp(1j * rays)).ravel()
    triangles = []
    for inner in range(steps):
        outer = inner + len(rays)
        if inner % 2 == 0:
            triangles += [(inner, inner + 1, outer), (inner + 1, outer, outer + 1)]
        else:
            triangles += [(inner, inner + 1, outer + 1), (inner, outer, outer + 1)]
    return extruded(
        points=np.column_stack([places.real, places.imag]),
        triangles=np.array(triangles),
        levels=[0, size.thickness],
    )
