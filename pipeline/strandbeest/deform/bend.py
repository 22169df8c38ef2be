"""One solid under a steady load."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from strandbeest.arguments import Numbers, checked_types
from strandbeest.deform.model import DeformableModel
from strandbeest.errors import Argument, InputError
from strandbeest.fem.material import Material
from strandbeest.files.file import OutputFile
from strandbeest.progress import Progress, silent
from strandbeest.report.plots import plot_bytes
from strandbeest.report.stress_maps import bent_plot
from strandbeest.results import NOT_IN_JSON, AnyPath, Result
from strandbeest.sim.rollout import GRAVITY


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bend(Result):
    """A solid at rest under its load."""

    max_displacement_mm: float
    max_stress_mpa: float
    max_stress_at_mm: list[float]
    unknowns: int
    valid: bool
    faults: list[str]
    """Why the model does not hold under this load."""
    vtu: bytes = field(metadata=NOT_IN_JSON)
    png: bytes = field(metadata=NOT_IN_JSON)

    @checked_types
    def write(self, out: AnyPath) -> None:
        """Write a VTU for ParaView as `out`, and a PNG of the same name beside it.

        Raises:
            InputError: A file that `deform` did not write, or that has changed, is in the way.
        """
        mesh, picture = _free_files(out)
        mesh.write(self.vtu)
        picture.write(self.png)


@checked_types
def bend(
    solid: Any,
    material: Material | str,
    walls: Numbers,
    force_density_n_m3: Numbers = (0, 0, 0),
    *,
    gravity: bool = False,
    resolution_mm: float | None = None,
    out: AnyPath | None = "deformed.vtu",
    progress: Progress = silent,
) -> Bend:
    """Hold one solid by some walls, and find its rest under a steady load.

    Args:
        solid: A STEP file's path, a CadQuery solid or a primitive.
        material: A plastic's name, the path of a plastic's file, or a `Material`.
        walls: For each, a point in mm and a normal. It holds all that lies behind it.
        force_density_n_m3: The load on each cubic metre.
        gravity: Whether to add its own weight, along -z.
        resolution_mm: The size of the elements. By default it suits the solid.
        out: The VTU to write, with a PNG beside it. With None nothing is written.
        progress: Told the stage and the share of it that is done.

    Returns:
        The largest displacement and stress, and whether the model holds there.

    Raises:
        InputError: The solid cannot be meshed, nothing holds it, or a file is in the way.
        CheckError: It buckles.
    """
    if not np.size(walls):
        example = "such as 1,0,0,1,0,0 to hold all of x < 1"
        reason = f" as a point and a normal, {example}."
        raise InputError("Nothing holds the body. Give ", Argument("walls"), reason)
    if out is not None:
        _free_files(out)
    model = DeformableModel(gravity_m_s2=(0, 0, -GRAVITY if gravity else 0))
    model.add_force(force_density_n_m3)
    progress("Meshing", 0)
    body = model.register(solid, material, resolution_mm, name="the solid")
    for wall in np.atleast_2d(walls):
        model.add_wall(body, point_mm=wall[:3], normal=wall[3:])
    mesh = model[body].mesh

    progress(f"Solving for {mesh.points.size:,} unknowns", 0)
    state = model.finalize()
    state.solve_static(check=False)
    moved = state.displacements_mm(body)
    stress = state.von_mises_mpa(body)
    faults = state.faults()
    bent = Bend(
        max_displacement_mm=float(np.linalg.norm(moved, axis=1).max()),
        max_stress_mpa=float(stress.max()),
        max_stress_at_mm=mesh.points[stress.argmax()].tolist(),
        unknowns=mesh.points.size,
        valid=not faults,
        faults=faults,
        vtu=state.vtu(body),
        png=plot_bytes(bent_plot(mesh.points, mesh.triangles, moved, stress, is_valid=not faults)),
    )
    if out is not None:
        bent.write(out)
    return bent


def _free_files(out: AnyPath) -> tuple[OutputFile, OutputFile]:
    mesh = OutputFile(Path(out), "deform").require_free()
    return mesh, OutputFile(Path(out).with_suffix(".png"), "deform").require_free()
