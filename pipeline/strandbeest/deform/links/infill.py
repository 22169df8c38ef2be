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
from strandbeest.strength.core import Core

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
    core = Core.of(part, design.file.print)
    skin = core.skin if core.outlines else part.height / 4
    bounds = [0, skin, part.height - skin, part.height]
    levels = subdivided(bounds, parts=int(np.ceil(fineness)))
    faces = [face(part.profile, z=0)]
    faces += [face(outline, z=0, tolerance=_CORE_TOLERANCE_MM) for outline in core.outlines]
    mesh = mesh_plate(
        cq.Compound.makeCompound(faces),
        levels=levels.tolist(),
        size=_ELEMENT_SHARE * design.link_width_mm / fineness,
        round_a_hole=ROUND_A_HOLE * fineness,
    )

    x, y, z = mesh.points[mesh.cells].mean(axis=1).T
    middle = part.height / 2
    is_within_walls = shapely.contains_xy(shapely.MultiPolygon(core.outlines), x, y)
    is_between_skins = abs(z - middle) < middle - skin
    firmness = np.where(is_within_walls & is_between_skins, core.firmness, 1.0)
    return FilledMesh(mesh=mesh, firmness=firmness)
