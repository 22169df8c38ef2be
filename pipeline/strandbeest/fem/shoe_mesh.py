"""A shoe's tread and its two roots as a slab, held where they meet the foot's ridge."""

from dataclasses import dataclass

import numpy as np
from strandbeest_parts.shoe import HOLLOW, Radii, ShoeSize

from strandbeest.fem.mesh import subdivided
from strandbeest.fem.slab import Face, Slab

_CELL_DEG = 7
"""Along most of the tread."""
_CORNER_DEG = 2
"""The cells on each side of the hollow's end are short, as strain peaks in its corner."""
_ROOT_LINES_DEG = np.array([_CORNER_DEG, 10, 30])
"""Past the hollow's end. The shoe hardly strains beyond the last."""
_CORNER_SHARE = 0.25
"""Of the tread's thickness, and of the hollow: the depth of the cells that meet in that corner."""
_DEGREE = 4
"""Across the thickness. With 2, a thick shoe's edges curl too little, and it closes 4% late."""


@dataclass(frozen=True, eq=False)
class SlabArch:
    slab: Slab
    radii: Radii
    sole: Face
    """What can touch the ground."""
    ceiling: Face
    """The tread's inside, which can touch the hub."""


def slab_arch(size: ShoeSize, half_arch_deg: float, fineness: int = 1) -> SlabArch:
    _, tread, outside = size.radii
    under_corner = tread - _CORNER_SHARE * HOLLOW
    over_corner = tread + _CORNER_SHARE * (outside - tread)
    ring_lines = [size.ridge_radius, under_corner, tread, over_corner, outside]
    even_deg = half_arch_deg - _CORNER_DEG
    even_lines = np.linspace(-even_deg, even_deg, round(2 * even_deg / _CELL_DEG) + 1)
    root_lines = half_arch_deg + np.array([0, *_ROOT_LINES_DEG])
    ray_lines = np.concatenate([-root_lines[::-1], even_lines, root_lines])

    # Nodes lie halfway between the cells' sides too.
    rings = subdivided(ring_lines, parts=2 * fineness)
    rays_deg = subdivided(ray_lines, parts=2 * fineness)
    places = np.outer(np.exp(1j * np.radians(rays_deg)), rings).ravel()
    numbers = np.arange(places.size).reshape(len(rays_deg), len(rings)).T
    grid = np.lib.stride_tricks.sliding_window_view(numbers, (3, 3))[::2, ::2]
    is_hollow = np.outer(rings[1::2] < tread, abs(rays_deg[1::2]) < half_arch_deg)
    cells = grid[~is_hollow]

    held = np.ones(places.size, dtype=bool)
    held[cells] = False
    held[numbers[0]] = True
    slab = Slab(
        points=np.column_stack([places.real, places.imag]),
        cells=cells,
        held=held,
        thickness=size.thickness,
        degree=_DEGREE,
    )
    is_outermost = np.isin(cells[:, 2, 1], numbers[-1])
    is_over_hollow = np.isin(cells[:, 0, 1], grid[is_hollow])
    return SlabArch(
        slab=slab,
        radii=size.radii,
        sole=slab.face(np.flatnonzero(is_outermost), row=2),
        ceiling=slab.face(np.flatnonzero(is_over_hollow), row=0),
    )
