"""The kit's solids, and what is measured on them."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh
from strandbeest_parts.part import Kind, Part

from strandbeest.cad import cq, solid
from strandbeest.errors import CheckError
from strandbeest.kit.kit import Kit
from strandbeest.kit.mass.inertia import Inertia
from strandbeest.kit.mass.printed import as_made


@dataclass(frozen=True)
class Made:
    """One part at its true size, in mm and g, in its own frame."""

    solid: cq.Solid
    inertia: Inertia
    mesh: trimesh.Trimesh
    to_print: cq.Solid | None
    """With holes widened by `hole_compensation`."""


def make_solids(kit: Kit) -> dict[Part, Made]:
    return {part: make_solid(part, kit) for part in kit.quantities}


def make_solid(part: Part, kit: Kit) -> Made:
    design = kit.design
    shape = solid(part)
    if not shape.isValid():
        raise CheckError(
            f"CadQuery made an invalid solid for {part.name}. A tiny change to the design should cure it."
        )
    to_print = (
        solid(part, design.file.print.hole_compensation) if part.kind is Kind.PRINTED else None
    )
    return Made(
        shape,
        as_made(part, volume_of(shape), design.file.print, kit.plastic_of(part)),
        mesh_of(shape, part.name, 0.02, 0.5),
        to_print,
    )


def volume_of(shape: cq.Solid) -> Inertia:
    return Inertia.of(
        shape.Volume(),
        np.array(shape.Center().toTuple()),
        np.array(cq.Shape.matrixOfInertia(shape)),
    )


def mesh_of(shape: cq.Solid, name: str, tolerance_mm: float, angle: float) -> trimesh.Trimesh:
    """A closed mesh. The tolerance is absolute: CadQuery's relative default would shrink the holes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "part.stl"  # far quicker than reading the triangles out one by one
        if not shape.copy().exportStl(
            str(path), tolerance_mm, angle, relative=False, parallel=False
        ):
            raise OSError(f"CadQuery could not write a mesh of {name} into {folder}")
        mesh = trimesh.load_mesh(path)
    if not mesh.is_volume:
        raise CheckError(
            f"The mesh of {name} is not watertight. A tiny change to the design should cure it."
        )
    return mesh
