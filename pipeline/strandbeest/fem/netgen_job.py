"""Netgen, as a script that meshes the shape in a folder. In its own process it can crash or be stopped safely."""

import json
import sys
from pathlib import Path

import numpy as np

CANNOT_WRITE = 74


def main(folder: Path) -> None:
    from netgen import meshing, occ

    job = json.loads((folder / "job.json").read_bytes())
    shape = occ.OCCGeometry(str(folder / "shape.brep")).shape
    if job["dimension"] == 2:
        shape = occ.Glue(list(shape.faces))
    settings = meshing.MeshingParameters(
        maxh=job["size"], curvaturesafety=job["per_radian"], grading=job["grading"]
    )
    for *point, size in job["finer"]:
        settings.RestrictH(*point, size)
    mesh = occ.OCCGeometry(shape, dim=job["dimension"]).GenerateMesh(settings)
    if job["order"] == 2:
        mesh.SecondOrder()
    cells = (mesh.Elements2D() if job["dimension"] == 2 else mesh.Elements3D()).NumPy()
    try:
        np.savez(folder / "mesh.npz", points=mesh.Coordinates(), cells=cells["nodes"] - 1)
    except OSError:
        sys.exit(CANNOT_WRITE)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
