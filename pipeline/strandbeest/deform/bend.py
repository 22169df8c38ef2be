"""One solid under a steady load."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from strandbeest.arguments import Numbers, checked_types
from strandbeest.deform.description import BodyId
from strandbeest.deform.model import DeformableModel
from strandbeest.errors import Argument, InputError
from strandbeest.fem.material import Material
from strandbeest.files.file import OutputFile
from strandbeest.progress import Progress, silent
from strandbeest.report.plots import plot_bytes
from strandbeest.report.stress_maps import bent_plot
from strandbeest.results import NOT_IN_JSON, AnyPath, Result
from strandbeest.sim.rollout import GRAVITY

if TYPE_CHECKING:
    from strandbeest.deform.state import State


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bend(Result):
    """A solid at rest under its load.

    Attributes:
        max_displacement_mm: The furthest that any vertex moves.
        max_stress_mpa: The peak von Mises stress. At a wall or a sharp inside corner it grows
            with a finer mesh.
        max_stress_at_mm: Where that peak is, before the solid moves.
        unknowns: The size of the problem: three for each vertex.
        valid: Whether there are no `faults`.
        faults: Why the model does not hold under this load.
        vtu: The mesh with its displacements and stresses, as a file for ParaView.
        png: A picture of the bent solid.
    """

    max_displacement_mm: float
    max_stress_mpa: float
    max_stress_at_mm: list[float]
    unknowns: int
    valid: bool
    faults: list[str]
    vtu: bytes = field(metadata=NOT_IN_JSON)
    png: bytes = field(metadata=NOT_IN_JSON)

    @checked_types
    def write(self, out: AnyPath) -> None:
        """Write a VTU for ParaView as `out`, and a PNG of the same name beside it.

        Args:
            out: The VTU's path.

        Raises:
            InputError: A file that `deform` did not write, or that has changed, is in the way.
        """
        mesh, picture = _free_files(out)
        mesh.write(self.vtu)
        picture.write(self.png)


@checked_types
def bend(
    solid: Any,
    material: Material | AnyPath,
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
        force_density_n_m3: The load on each cubic metre, in N along x, y and z.
        gravity: Whether to add its own weight, along -z.
        resolution_mm: The size of the elements. By default it suits the solid.
        out: The VTU to write, with a PNG beside it. With None nothing is written.
        progress: Told the stage and the share of it that is done.

    Returns:
        The largest displacement and stress, and whether the model holds there.

    Raises:
        InputError: The solid cannot be meshed, nothing holds it, or a file is in the way.
        CheckError: It buckles.
        SetupError: The `deform` extra is not installed.
    """
    if not np.size(walls):
        example = "such as 1,0,0,1,0,0 to hold all of x < 1"
        reason = f" as a point and a normal, {example}."
        raise InputError("Nothing holds the body. Give ", Argument("walls"), reason)
    if out is not None:
        _free_files(out)
    upward_m_s2 = -GRAVITY if gravity else 0
    model = DeformableModel(gravity_m_s2=(0, 0, upward_m_s2))
    model.add_force(force_density_n_m3)
    progress("Meshing", 0)
    body = model.register(solid, material, resolution_mm, name="the solid")
    for wall in np.atleast_2d(walls):
        model.add_wall(body, point_mm=wall[:3], normal=wall[3:])

    unknowns = model[body].mesh.points.size
    progress(f"Solving for {unknowns:,} unknowns", 0)
    state = model.finalize()
    state.solve_static(check=False)
    bent = _result_of(state, body)
    if out is not None:
        bent.write(out)
    return bent


def _result_of(state: "State", body: BodyId) -> Bend:
    mesh = state.model[body].mesh
    moved = state.displacements_mm(body)
    distances = np.linalg.norm(moved, axis=1)
    stress = state.von_mises_mpa(body)
    faults = state.faults()
    vtu = state.vtu(body)
    plot = bent_plot(mesh.points, mesh.triangles, moved, stress, is_valid=not faults)
    return Bend(
        max_displacement_mm=float(distances.max()),
        max_stress_mpa=float(stress.max()),
        max_stress_at_mm=mesh.points[stress.argmax()].tolist(),
        unknowns=mesh.points.size,
        valid=not faults,
        faults=faults,
        vtu=vtu,
        png=plot_bytes(plot),
    )


def _free_files(out: AnyPath) -> tuple[OutputFile, OutputFile]:
    path = Path(out)
    mesh = OutputFile(path, "deform").require_free()
    picture = OutputFile(path.with_suffix(".png"), "deform").require_free()
    return mesh, picture
