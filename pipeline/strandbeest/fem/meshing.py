"""From solids and outlines to tetrahedra, through Netgen."""

import io
import json
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.errors import InputError
from strandbeest.fem import netgen_job
from strandbeest.fem.cpu_limit import run_with_cpu_limit
from strandbeest.fem.mesh import EDGES, Middles, TetMesh, extruded
from strandbeest.fem.netgen_job import Finer, Job

MOST_UNKNOWNS = 200_000
ROUND_A_HOLE = 20
"""Elements. With fewer, the stress at a hole's edge comes out low."""
_MOST_CPU_S = 90
_COARSEST_MM = 1e6
_FINEST_MM = 1e-30
"""Keeps the estimate of a mesh's size from dividing by zero."""
_FEWEST_ACROSS = 6
"""Elements, at the usual resolution, along a cube of the solid's volume."""
_MOST_ON_SURFACE = 2500
"""Squares of the usual resolution that the solid's area may hold."""
_VERTICES_PER_CORNER = {1: 1, 2: 5}
"""At least about so many, by the order."""
_GRADING = 0.6
_GRADING_WITH_FINER = 0.35
"""Sizes grow more slowly away from points that are to be meshed finely."""


def usual_resolution(solid: Any) -> float:
    """About the wall's thickness, unless that makes a very coarse or a very large mesh."""
    volume = solid.Volume()
    area = solid.Area()
    wall = 2 * volume / area
    coarsest = volume ** (1 / 3) / _FEWEST_ACROSS
    finest = (area / _MOST_ON_SURFACE) ** 0.5
    return float(max(min(wall, coarsest), finest))


def mesh_solid(solid: Any, resolution_mm: float, order: int = 2, finer: Finer = ()) -> TetMesh:
    """Curved faces get smaller elements than `resolution_mm` where they need them."""
    if not 0 < resolution_mm < _COARSEST_MM or order not in (1, 2):
        raise InputError(
            f"The resolution ({resolution_mm}) should be above 0 and under 1e6 mm, "
            f"and the order ({order}) 1 or 2."
        )
    expected = _fewest_unknowns(solid, resolution_mm=resolution_mm, order=order)
    _require_few_enough(unknowns=expected, resolution_mm=resolution_mm)
    job = Job(
        dimension=3,
        size_mm=resolution_mm,
        order=order,
        elements_per_radian=_per_radian(ROUND_A_HOLE),
        grading=_GRADING_WITH_FINER if finer else _GRADING,
        finer=finer,
    )
    points, cells = _netgen(solid, job)
    _require_few_enough(unknowns=3 * len(points), resolution_mm=resolution_mm)
    cells = cells[:, :4] if order == 1 else _in_our_order(cells)
    return TetMesh.oriented(points, cells)


def mesh_plate(faces: Any, levels: Sequence[float], size: float, round_a_hole: float) -> TetMesh:
    """Quadratic cells, in layers between `levels`.

    `faces` is a CadQuery compound of flat faces, which may overlap.
    """
    job = Job(
        dimension=2,
        size_mm=size,
        order=2,
        elements_per_radian=_per_radian(round_a_hole),
        grading=_GRADING,
    )
    points, triangles = _netgen(faces, job)
    middles: Middles = {}
    for a, b, c, facing_a, facing_b, facing_c in triangles[:, :6].tolist():
        middles[frozenset((b, c))] = facing_a
        middles[frozenset((a, c))] = facing_b
        middles[frozenset((a, b))] = facing_c
    return extruded(points, triangles[:, :3], levels, middles)


def _per_radian(round_a_hole: float) -> float:
    return round_a_hole / 2 / np.pi


def _in_our_order(cells: np.ndarray) -> np.ndarray:
    """Netgen lists the middles of a quadratic cell's edges in another order than `EDGES`."""
    netgen_edges = [list(pair) for pair in combinations(range(4), 2)]
    middles = [4 + netgen_edges.index(edge) for edge in EDGES.tolist()]
    return cells[:, [0, 1, 2, 3, *middles]]


def _fewest_unknowns(solid: Any, *, resolution_mm: float, order: int) -> float:
    """A mesh has at least about so many."""
    size = np.float64(max(resolution_mm, _FINEST_MM))
    on_surface = solid.Area() / size**2
    inside = 0.5 * solid.Volume() / size**3
    corners = max(on_surface, inside)
    return 3 * corners * _VERTICES_PER_CORNER[int(order)]


def _require_few_enough(*, unknowns: float, resolution_mm: float) -> None:
    if unknowns > MOST_UNKNOWNS:
        raise InputError(
            f"A resolution of {resolution_mm:g} mm needs {unknowns:,.0f} unknowns or more, "
            f"and the limit is {MOST_UNKNOWNS:,}. "
            "Use a coarser resolution, or a solid with fewer small curves."
        )


def _netgen(shape: Any, job: Job) -> tuple[Floats, np.ndarray]:
    """The points and the cells."""
    cannot = f"The solid cannot be meshed at {job.size_mm:g} mm"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_job(folder, shape, job)
        command = [sys.executable, "-P", netgen_job.__file__, name]
        status = run_with_cpu_limit(command, folder, most_cpu_s=_MOST_CPU_S)
        if status == netgen_job.CANNOT_WRITE:
            raise OSError(f"Cannot write a mesh into {folder.parent}. Is the disk full?")
        if status != 0:
            cause = f"took over {_MOST_CPU_S} s of CPU time" if status is None else "failed"
            raise InputError(
                f"{cannot}: Netgen {cause}. "
                "Remove slivers and tiny edges in CAD, or try another resolution."
            )
        with np.load(folder / netgen_job.MESH_FILE) as mesh:
            if not len(mesh["cells"]):
                raise InputError(f"{cannot}. Repair it, or try another resolution.")
            return mesh["points"], mesh["cells"]


def _write_job(folder: Path, shape: Any, job: Job) -> None:
    brep = io.BytesIO()
    shape.exportBrep(brep)
    (folder / netgen_job.SHAPE_FILE).write_bytes(brep.getvalue())
    settings = json.dumps(asdict(job), default=float)
    (folder / netgen_job.JOB_FILE).write_bytes(settings.encode())
