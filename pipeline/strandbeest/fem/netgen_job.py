"""Netgen, as a script that meshes the shape in a folder.

In its own process it can crash or be stopped safely.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SHAPE_FILE = "shape.brep"
JOB_FILE = "job.json"
MESH_FILE = "mesh.npz"
CANNOT_WRITE = 74
"""The exit status if the mesh cannot be saved."""

Finer = Sequence[tuple[float, float, float, float]]
"""Points, each with the element size wanted there."""


@dataclass(frozen=True, kw_only=True)
class Job:
    dimension: int
    """2 for flat faces, and 3 for a solid."""
    size_mm: float
    order: int
    elements_per_radian: float
    grading: float
    """How fast the size may change from one element to the next."""
    finer: Finer = ()


def main(folder: Path) -> None:
    from netgen import meshing, occ

    job = Job(**json.loads((folder / JOB_FILE).read_bytes()))
    is_flat = job.dimension == 2
    shape = occ.OCCGeometry(str(folder / SHAPE_FILE)).shape
    if is_flat:
        shape = occ.Glue(list(shape.faces))
    settings = meshing.MeshingParameters(
        maxh=job.size_mm,
        curvaturesafety=job.elements_per_radian,
        grading=job.grading,
    )
    for x, y, z, size_mm in job.finer:
        settings.RestrictH(x, y, z, size_mm)
    geometry = occ.OCCGeometry(shape, dim=job.dimension)
    mesh = geometry.GenerateMesh(settings)
    if job.order == 2:
        mesh.SecondOrder()
    elements = mesh.Elements2D() if is_flat else mesh.Elements3D()
    cells = elements.NumPy()["nodes"] - 1  # Netgen counts from 1
    try:
        np.savez(folder / MESH_FILE, points=mesh.Coordinates(), cells=cells)
    except OSError:
        sys.exit(CANNOT_WRITE)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
