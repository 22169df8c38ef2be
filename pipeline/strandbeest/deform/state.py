"""Where a model's bodies are, how fast they move, and what follows from that."""

import os
import tempfile
from functools import cache
from pathlib import Path

import meshio
import numpy as np

from strandbeest.arguments import Numbers, checked_types
from strandbeest.arrays import Floats
from strandbeest.deform import statics
from strandbeest.deform.description import BodyId, Description, RigidBody
from strandbeest.deform.dynamics import Stepper
from strandbeest.deform.newton import Newton
from strandbeest.deform.shapes import checked_numbers
from strandbeest.deform.system import System
from strandbeest.errors import CheckError, InputError
from strandbeest.fem import laws
from strandbeest.fem.elements import Elements
from strandbeest.fem.mesh import TetMesh
from strandbeest.files.file import OutputFile

MOST_STRAIN = {"corotated": 0.2, "neo-hookean": 1.0, "linear": 0.05}
"""Where each law stops being a fair model. For the linear one, rotation counts as strain."""

Key = BodyId | str


class State:
    """Arrays are (vertex, 3), in the world's frame. A body is given by its id or its name."""

    def __init__(self, model: Description) -> None:
        self.model, self.time_s, self._system = model, 0.0, System(model)
        self._positions, self._velocities = (
            self._system.start.copy(),
            np.zeros_like(self._system.start),
        )
        self._disabled: set[BodyId] = set()
        self._stepper: Stepper | None = None
        self._at_nodes = cache(lambda body: Elements.of(body.mesh, None))

    def positions_mm(self, body: Key) -> Floats:
        return self._positions[self._rows(body)].copy()

    def velocities_mm_s(self, body: Key) -> Floats:
        return self._velocities[self._rows(body)].copy()

    def displacements_mm(self, body: Key) -> Floats:
        return self.positions_mm(body) - self.model[body].mesh.points

    def set_positions(self, body: Key, positions_mm: Numbers) -> None:
        self._positions[self._rows(body)] = checked_numbers(
            "Positions", positions_mm, self.model[body].mesh.points.shape
        )
        self._stepper = None

    def set_velocities(self, body: Key, velocities_mm_s: Numbers) -> None:
        self._velocities[self._rows(body)] = checked_numbers(
            "Velocities", velocities_mm_s, self.model[body].mesh.points.shape
        )
        self._stepper = None

    def is_enabled(self, body: Key) -> bool:
        return self.model[body].id not in self._disabled

    @checked_types
    def set_enabled(self, body: Key, enabled: bool) -> None:
        """A disabled body is frozen where it is, and its constraints let go."""
        (self._disabled.discard if enabled else self._disabled.add)(self.model[body].id)
        self._velocities[self._rows(body)] *= enabled
        self._stepper = None

    @checked_types
    def pose(self, rigid: RigidBody) -> Floats:
        if rigid not in self._system.blocks:
            raise InputError("No fixed constraint of this model uses that rigid body.")
        return np.vstack([self._positions[self._system.blocks[rigid].rows].T, [0, 0, 0, 1]])

    def signed_distance_mm(self, body: Key, points_mm: Numbers) -> Floats:
        """From (point, 3) to the body as it now is; approximate, and negative inside."""
        points = checked_numbers("Points", points_mm, (*np.shape(points_mm)[:1], 3))
        return TetMesh(self.positions_mm(body), self.model[body].mesh.cells).signed_distance(points)

    def bulk_motion(self, body: Key) -> tuple[Floats, Floats, Floats]:
        """The centre of mass in mm, its velocity, and the spin in rad/s of a rigid body with the same momentum."""
        mass, points = (
            self._system.blocks[self.model[body].id].mass[::3][:, ::3],
            self.positions_mm(body),
        )
        shares, velocities = mass.sum(axis=0) / mass.sum(), self.velocities_mm_s(body)
        arms = points - shares @ points
        spread, momentum = arms.T @ (mass @ arms), np.cross(arms, mass @ velocities).sum(axis=0)
        return (
            shares @ points,
            shares @ velocities,
            np.linalg.solve(np.trace(spread) * np.eye(3) - spread, momentum),
        )

    def stress_mpa(self, body: Key) -> Floats:
        """(vertex, 3, 3): the Cauchy stress, averaged over the cells at each vertex."""
        elements = self._at_nodes(self.model[body])
        stress = laws.cauchy(self.model[body].material, elements.gradient(self.positions_mm(body)))
        return elements.averaged(stress.reshape(*stress.shape[:2], 9)).reshape(-1, 3, 3)

    def von_mises_mpa(self, body: Key) -> Floats:
        return laws.von_mises(self.stress_mpa(body))

    def faults(self) -> list[str]:
        """Why the model does not hold in this state. It is empty if it does."""
        found = []
        for body in self.model.bodies:
            material, f = (
                body.material,
                self._system.blocks[body.id].elements.gradient(self.positions_mm(body.id)),
            )
            strain = abs(
                (f - np.eye(3))
                if material.law == "linear"
                else np.linalg.svd(f, compute_uv=False) - 1
            ).max()
            if np.linalg.det(f).min() <= 0 or strain > MOST_STRAIN[material.law]:
                found.append(
                    f"{body.name} strains by {strain:.0%}, "
                    f"and the {material.law} law holds to {MOST_STRAIN[material.law]:.0%}."
                )
            elif (stress := self.von_mises_mpa(body.id).max()) > material.strength_mpa:
                found.append(
                    f"{body.name} reaches {stress:.3g} MPa, "
                    f"past its strength of {material.strength_mpa:g}: it would yield or break."
                )
        return found

    @checked_types
    def solve_static(self, check: bool = True) -> None:
        """Come to rest under the loads and poses of `time_s`. With `check`, any of `faults` is an error."""
        self._system.require_held(self._disabled)
        self._positions = statics.rest(self._system, self._newton(), self._positions, self.time_s)
        self._velocities, self._stepper = np.zeros_like(self._positions), None
        self._check(check)

    @checked_types
    def step(self, seconds: float, check: bool = True) -> None:
        self._stepper = self._stepper or Stepper(self._system, self._newton())
        self._positions, self._velocities = self._stepper.step(
            self._positions, self._velocities, self.time_s, seconds
        )
        self.time_s += seconds
        self._check(check)

    @checked_types
    def frequencies_hz(self, count: int = 1) -> Floats:
        """The lowest, of small vibrations about the present positions."""
        self._system.require_held(self._disabled)
        return statics.frequencies_hz(self._system, self._newton(), self._positions, count)

    @checked_types
    def write_vtu(self, body: Key, path: str | os.PathLike[str]) -> None:
        """Write `vtu` as a file."""
        OutputFile(Path(path), "deform").write(self.vtu(body))

    def vtu(self, body: Key) -> bytes:
        """For ParaView: the reference mesh, with displacement and stress at each vertex."""
        mesh, stress = self.model[body].mesh, self.stress_mpa(body)
        values = {
            "displacement_mm": self.displacements_mm(body),
            "von_mises_mpa": laws.von_mises(stress),
            "stress_mpa": stress.reshape(-1, 9),
        }
        with tempfile.TemporaryDirectory() as folder:
            cells = [("tetra" if mesh.cells.shape[1] == 4 else "tetra10", mesh.cells)]
            meshio.write_points_cells(f"{folder}/body.vtu", mesh.points, cells, values)
            return Path(folder, "body.vtu").read_bytes()

    def _newton(self) -> Newton:
        return Newton(*self._system.ties(self._disabled))

    def _rows(self, body: Key) -> slice:
        return self._system.blocks[self.model[body].id].rows

    def _check(self, wanted: bool) -> None:
        if wanted and (faults := self.faults()):
            raise CheckError(f"The result is outside the model's range. {' '.join(faults)}")
