"""One solid under a steady load."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arguments import Numbers, checked_types
from strandbeest.deform import DeformableModel, Material
from strandbeest.errors import InputError
from strandbeest.files.file import OutputFile
from strandbeest.progress import Progress, silent
from strandbeest.report.plots import save_plot
from strandbeest.report.stress_maps import bent_plot
from strandbeest.sim.rollout import GRAVITY


@checked_types
def bend(
    solid: Any,
    material: Material | str,
    walls: Numbers,
    force_density_n_m3: Numbers = (0, 0, 0),
    *,
    gravity: bool = False,
    resolution_mm: float | None = None,
    out: str | os.PathLike[str] = "deformed.vtu",
    progress: Progress = silent,
) -> dict[str, Any]:
    """Each wall is a point in mm and a normal. It writes `out` and a PNG of the same name, and returns the summary."""
    if not np.size(walls):
        raise InputError(
            "Nothing holds the body. Give --wall PX,PY,PZ,NX,NY,NZ, such as 1,0,0,1,0,0 to hold all of x < 1."
        )
    OutputFile(Path(out), "deform").require_free()
    picture = OutputFile(Path(out).with_suffix(".png"), "deform").require_free()
    model = DeformableModel((0, 0, -GRAVITY * gravity))
    model.add_force(force_density_n_m3)
    progress("Meshing", 0)
    body = model.register(solid, material, resolution_mm, name="the solid")
    for wall in np.atleast_2d(walls):
        model.add_wall(body, wall[:3], wall[3:])
    mesh = model[body].mesh
    progress(f"Solving for {mesh.points.size:,} unknowns", 0)
    state = model.finalize()
    state.solve_static(check=False)
    moved, stress, faults = state.displacements_mm(body), state.von_mises_mpa(body), state.faults()
    state.write_vtu(body, out)
    save_plot(bent_plot(mesh.points, mesh.triangles, moved, stress, not faults), picture)
    return {
        "max_displacement_mm": float(np.linalg.norm(moved, axis=1).max()),
        "max_stress_mpa": float(stress.max()),
        "max_stress_at_mm": mesh.points[stress.argmax()].tolist(),
        "unknowns": mesh.points.size,
        "valid": not faults,
        "faults": faults,
    }
