"""A link's mesh, with solid walls and skins round a softer core."""

from dataclasses import dataclass

import numpy as np
import shapely
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.cad import cq, face
from strandbeest.design.design import Design
from strandbeest.fem.mesh import TetMesh, subdivided
from strandbeest.fem.meshing import ROUND_A_HOLE, mesh_plate
from strandbeest.kit.mass.printed import sparse_core

_SOFTEST_CORE = 1e-3
"""Of solid plastic's stiffness. Even an empty core keeps this, so that it can be solved for."""
_NARROWEST_CORE_MM = 1.0
"""A slicer fills a narrower gap solidly."""
_CORE_TOLERANCE_MM = 0.12
"""How far a core's meshed outline may stray from the true one."""
_ELEMENT_SHARE = 0.4
"""Of the links' width: the size of the elements, at a fineness of 1."""


@dataclass(frozen=True, eq=False)
class FilledMesh:
    mesh: TetMesh
    firmness: Floats
    """For each cell, its stiffness over that of solid plastic."""


def filled_mesh(part: Part, design: Design, fineness: float) -> FilledMesh:
    """The core's stiffness goes with the square of the infill."""
    printing = design.file.print
    cores = _cores(part, design)
    skin = printing.solid_layers * printing.layer_height if cores else part.height / 4
    bounds = [0, skin, part.height - skin, part.height]
    levels = subdivided(bounds, parts=int(np.ceil(fineness)))
    faces = [face(part.profile, z=0)]
    faces += [face(core, z=0, tolerance=_CORE_TOLERANCE_MM) for core in cores]
    mesh = mesh_plate(
        cq.Compound.makeCompound(faces),
        levels=levels.tolist(),
        size=_ELEMENT_SHARE * design.link_width_mm / fineness,
        round_a_hole=ROUND_A_HOLE * fineness,
    )

    x, y, z = mesh.points[mesh.cells].mean(axis=1).T
    middle = part.height / 2
    is_within_walls = shapely.contains_xy(shapely.MultiPolygon(cores), x, y)
    is_between_skins = abs(z - middle) < middle - skin
    core_firmness = max(printing.infill**2, _SOFTEST_CORE)
    firmness = np.where(is_within_walls & is_between_skins, core_firmness, 1.0)
    return FilledMesh(mesh=mesh, firmness=firmness)


def _cores(part: Part, design: Design) -> list[shapely.Polygon]:
    """The outlines of what is filled sparsely, halfway up the link."""
    printing = design.file.print
    if printing.infill >= 1:
        return []
    middle = part.height / 2
    prisms = sparse_core(part, printing)
    outlines = [prism.outline for prism in prisms if prism.bottom < middle < prism.top]
    half_gap = _NARROWEST_CORE_MM / 2
    wide_enough = shapely.union_all(outlines).buffer(-half_gap).buffer(half_gap)
    return [core for core in shapely.get_parts(wide_enough) if core.area]
