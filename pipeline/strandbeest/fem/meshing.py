"""From solids and outlines to tetrahedra, through Netgen."""

import io
import json
import sys
import tempfile
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.fem import netgen_job
from strandbeest.fem.cpu_limit import run_with_cpu_limit
from strandbeest.fem.mesh import EDGES, TetMesh, extruded

MOST_UNKNOWNS = 200_000
ROUND_A_HOLE = 20
"""Elements. With fewer, the stress at a hole's edge comes out low."""
_MOST_CPU_S = 90

Finer = Sequence[tuple[float, float, float, float]]
"""Points, each with the element size wanted there."""


def usual_resolution(solid: Any) -> float:
    """About the wall's thickness, unless that makes a very coarse or a very large mesh."""
    return float(
        max(
            min(2 * solid.Volume() / solid.Area(), solid.Volume() ** (1 / 3) / 6),
            (solid.Area() / 2500) ** 0.5,
        )
    )


def mesh_solid(solid: Any, resolution_mm: float, order: int = 2, finer: Finer = ()) -> TetMesh:
    """Curved faces get smaller elements than `resolution_mm` where they need them."""
    if not 0 < resolution_mm < 1e6 or order not in (1, 2):
        raise InputError(
            f"The resolution ({resolution_mm}) should be above 0 and under 1e6 mm, and the order ({order}) 1 or 2."
        )
    size = np.float64(max(resolution_mm, 1e-30))
    corners = max(
        solid.Area() / size**2, 0.5 * solid.Volume() / size**3
    )  # a mesh has at least about so many
    _limit(3 * corners * (1 if order == 1 else 5), resolution_mm)
    points, cells = _netgen(solid, 3, resolution_mm, order, ROUND_A_HOLE, finer)
    if order == 2:
        netgen_edges = [list(pair) for pair in combinations(range(4), 2)]
        cells = cells[:, [0, 1, 2, 3, *(4 + netgen_edges.index(edge) for edge in EDGES.tolist())]]
    _limit(3 * len(points), resolution_mm)
    return TetMesh.oriented(points, cells[:, : 4 if order == 1 else 10])


def mesh_plate(faces: Any, levels: Sequence[float], size: float, round_a_hole: float) -> TetMesh:
    """Quadratic cells through a CadQuery compound of flat faces, which may overlap, in layers between `levels`."""
    points, triangles = _netgen(faces, 2, size, 2, round_a_hole, ())
    middles = {
        frozenset((each[one], each[other])): each[3 + opposite]
        for each in triangles[:, :6].tolist()
        for opposite, (one, other) in enumerate(((1, 2), (0, 2), (0, 1)))
    }
    return extruded(points, triangles[:, :3], levels, middles)


def _limit(unknowns: float, resolution_mm: float) -> None:
    if unknowns > MOST_UNKNOWNS:
        raise InputError(
            f"A resolution of {resolution_mm:g} mm needs {unknowns:,.0f} unknowns or more, and the limit is "
            f"{MOST_UNKNOWNS:,}. Use a coarser resolution, or a solid with fewer small curves."
        )


def _netgen(
    shape: Any, dimension: int, size: float, order: int, round_a_hole: float, finer: Finer
) -> tuple[Floats, np.ndarray]:
    job = {
        "dimension": dimension,
        "size": size,
        "order": order,
        "per_radian": round_a_hole / 2 / np.pi,
        "finer": finer,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shape.exportBrep(brep := io.BytesIO())
        (folder / "shape.brep").write_bytes(brep.getvalue())
        (folder / "job.json").write_bytes(
            json.dumps(job | {"grading": 0.35 if finer else 0.6}, default=float).encode()
        )
        status = run_with_cpu_limit(
            [sys.executable, "-P", netgen_job.__file__, name], folder, _MOST_CPU_S
        )
        if status == netgen_job.CANNOT_WRITE:
            raise OSError(f"Cannot write a mesh into {folder.parent}. Is the disk full?")
        if status != 0:
            cause = f"took over {_MOST_CPU_S} s of CPU time" if status is None else "failed"
            raise InputError(
                f"The solid cannot be meshed at {size:g} mm: Netgen {cause}. Remove slivers and tiny edges in CAD, or "
                "try another resolution."
            )
        with np.load(folder / "mesh.npz") as mesh:
            if not len(mesh["cells"]):
                raise InputError(
                    f"The solid cannot be meshed at {size:g} mm. Repair it, or try another resolution."
                )
            return mesh["points"], mesh["cells"]
