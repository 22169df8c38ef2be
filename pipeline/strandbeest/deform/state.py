"""Where a model's bodies are and how they move: solved for rest, or stepped in time."""

import os
import tempfile
from functools import cache
from pathlib import Path

import meshio
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from strandbeest.deform.fem import laws
from strandbeest.deform.fem.elements import Elements
from strandbeest.deform.fem.mesh import TetMesh
from strandbeest.deform.fem.solvers import Factor
from strandbeest.deform.model import BodyId, DeformableModel, RigidBody
from strandbeest.deform.newton import Newton
from strandbeest.deform.shapes import checked_numbers
from strandbeest.deform.system import System
from strandbeest.errors import CheckError, InputError
from strandbeest.linkage.solver import Floats
from strandbeest.output.folder import write_file

MOST_STRAIN = {"corotated": 0.2, "neo-hookean": 1.0, "linear": 0.05}
"""Where each law stops being a fair model. For the linear one, rotation counts as strain."""
_STAGE = 1 - 0.5**0.5
_SMALLEST_SHARE = 1 / 64

Key = BodyId | str


class State:
    """Arrays are (vertex, 3), in the world's frame. A body is given by its id or its name."""

    def __init__(self, model: DeformableModel) -> None:
        self.model, self.time_s, self._system = model, 0.0, System(model)
        self._positions, self._velocities = self._system.start.copy(), np.zeros_like(self._system.start)
        self._disabled: set[BodyId] = set()
        self._newton, self._stage_s = Newton(*self._system.ties(self._disabled)), 0.0
        self._rates: list[Floats] = []
        self._at_nodes = cache(lambda body: Elements.of(body.mesh, None))

    def positions_mm(self, body: Key) -> Floats:
        return self._positions[self._rows(body)].copy()

    def velocities_mm_s(self, body: Key) -> Floats:
        return self._velocities[self._rows(body)].copy()

    def displacements_mm(self, body: Key) -> Floats:
        return self.positions_mm(body) - self.model[body].mesh.points

    def set_positions(self, body: Key, positions_mm: ArrayLike) -> None:
        self._positions[self._rows(body)] = checked_numbers(
            "Positions", positions_mm, self.model[body].mesh.points.shape
        )
        self._newton.forget()
        self._rates = []

    def set_velocities(self, body: Key, velocities_mm_s: ArrayLike) -> None:
        self._velocities[self._rows(body)] = checked_numbers(
            "Velocities", velocities_mm_s, self.model[body].mesh.points.shape
        )
        self._rates = []

    def is_enabled(self, body: Key) -> bool:
        return self.model[body].id not in self._disabled

    def set_enabled(self, body: Key, enabled: bool) -> None:
        """A disabled body is frozen where it is, and its constraints let go."""
        (self._disabled.discard if enabled else self._disabled.add)(self.model[body].id)
        self._velocities[self._rows(body)] *= enabled
        self._newton, self._rates = Newton(*self._system.ties(self._disabled)), []

    def pose(self, rigid: RigidBody) -> Floats:
        if rigid not in self._system.blocks:
            raise InputError("No fixed constraint of this model uses that rigid body.")
        return np.vstack([self._positions[self._system.blocks[rigid].rows].T, [0, 0, 0, 1]])

    def signed_distance_mm(self, body: Key, points_mm: ArrayLike) -> Floats:
        """From (point, 3) to the body as it now is; approximate, and negative inside."""
        points = checked_numbers("Points", points_mm, (*np.shape(points_mm)[:1], 3))
        return TetMesh(self.positions_mm(body), self.model[body].mesh.cells).signed_distance(points)

    def bulk_motion(self, body: Key) -> tuple[Floats, Floats, Floats]:
        """The centre of mass in mm, its velocity, and the spin in rad/s of a rigid body with the same momentum."""
        mass, points = self._system.blocks[self.model[body].id].mass[::3][:, ::3], self.positions_mm(body)
        shares, velocities = mass.sum(axis=0) / mass.sum(), self.velocities_mm_s(body)
        arms = points - shares @ points
        spread, momentum = arms.T @ (mass @ arms), np.cross(arms, mass @ velocities).sum(axis=0)
        return shares @ points, shares @ velocities, np.linalg.solve(np.trace(spread) * np.eye(3) - spread, momentum)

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
            material, f = body.material, self._system.blocks[body.id].elements.gradient(self.positions_mm(body.id))
            strain = abs((f - np.eye(3)) if material.law == "linear" else np.linalg.svd(f, compute_uv=False) - 1).max()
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

    def solve_static(self, check: bool = True) -> None:
        """Come to rest under the loads and poses of `time_s`. With `check`, any of `faults` is an error."""
        system, newton = self._system, self._newton
        system.require_held(self._disabled)
        start = positions = self._positions
        unloaded, moved = system.resistance(start), system.driven(start, self.time_s) - start
        done, step = 0.0, 1.0
        while done < 1:  # a load that Newton's method cannot take at once goes on in shares
            share, self._stage_s = min(1, done + step), 0.0
            newton.forget()
            found = newton.solve(
                self._guess(positions, (share - done) * moved),
                lambda at, share=share: (
                    system.resistance(at) - (1 - share) * unloaded - share * system.loads(at, self.time_s)
                ),  # type: ignore[misc]
                system.stiffness,
            )
            if found is not None and newton.is_stable(system.stiffness(found), system.start):
                positions, done, step = found, share, 2 * step
            elif (step := (share - done) / 2) < _SMALLEST_SHARE:
                raise CheckError(
                    f"No stable rest was found past {done:.0%} of the load: it buckles or collapses. Lower the load."
                )
        newton.forget()
        self._positions, self._velocities, self._rates = positions, np.zeros_like(positions), []
        self._check(check)

    def step(self, seconds: float, check: bool = True) -> None:
        """One implicit step of second order, by TR-BDF2. Vibrations too fast for the step die away."""
        if not 1e-12 <= seconds <= 1e6:
            raise InputError(f"A step of {seconds} s: it should be above 0.")
        start, stage_s = [self._positions, self._velocities, *self._system.strains(self._positions)], _STAGE * seconds
        if self._rates:
            leaning, first_s = (
                [each + stage_s * rate for each, rate in zip(start, self._rates, strict=True)],
                2 * stage_s,
            )
        else:  # with no acceleration known yet, the first stage is backward Euler instead
            leaning, first_s = start, stage_s
        first = self._stage(leaning, stage_s, self.time_s + first_s)
        onward = [old + (seconds - stage_s) / first_s * (new - old) for old, new in zip(start, first, strict=True)]
        end = self._stage(onward, stage_s, self.time_s + seconds)
        self._rates = [(new - old) / stage_s for old, new in zip(onward, end, strict=True)]
        self._positions, self._velocities = end[:2]
        self.time_s += seconds
        self._check(check)

    def frequencies_hz(self, count: int = 1) -> Floats:
        """The lowest, of small vibrations about the present positions."""
        self._system.require_held(self._disabled)
        stiffness, mass = map(self._newton.reduced, (self._system.stiffness(self._positions), self._system.mass))
        if not 1 <= count < min(100, mass.shape[0]):
            raise InputError(f"{count} frequencies: ask for 1 to {min(100, mass.shape[0]) - 1}.")
        inverse = LinearOperator(mass.shape, Factor(stiffness).solve, dtype=float)
        squares = eigsh(stiffness, count, mass, 0, v0=np.ones(mass.shape[0]), OPinv=inverse, return_eigenvectors=False)
        return np.sqrt(np.sort(squares)) / (2 * np.pi)

    def write_vtu(self, body: Key, path: str | os.PathLike[str]) -> None:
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
            write_file(Path(path), Path(folder, "body.vtu").read_bytes())

    def _stage(self, start: list[Floats], seconds: float, time_s: float) -> list[Floats]:
        system, (positions, velocities, *strains) = self._system, start
        if seconds != self._stage_s:
            self._newton.forget()
        coasted, self._stage_s = positions + seconds * velocities, seconds

        def imbalance(at: Floats) -> Floats:
            inertia = (system.mass @ (at - coasted).ravel()).reshape(-1, 3) / seconds**2
            return (
                inertia
                + system.drag(at, at - positions, strains) / seconds
                + system.resistance(at)
                - system.loads(at, time_s)
            )

        def slope(at: Floats) -> sparse.csr_array:
            return system.stiffness(at) + system.damping(at, strains) / seconds + system.mass / seconds**2

        found = self._newton.solve(system.driven(coasted, time_s), imbalance, slope)
        if found is None:
            raise CheckError(f"The step from {self.time_s:g} s did not converge. Take shorter steps.")
        return [found, (found - positions) / seconds, *system.strains(found)]

    def _guess(self, positions: Floats, moved: Floats) -> Floats:
        """Free vertices go along with driven ones, as they would if the body were linear."""
        newton, moved = self._newton, self._newton.follow @ (positions + moved) - positions
        if not newton.spread.shape[1] or abs(moved).max() < 1e-9:
            return positions + moved
        stiffness = self._system.stiffness(positions)
        along = Factor(newton.reduced(stiffness)).solve(newton.spread.T @ (stiffness @ moved.ravel()))
        return positions + moved - (newton.spread @ along).reshape(-1, 3)

    def _rows(self, body: Key) -> slice:
        return self._system.blocks[self.model[body].id].rows

    def _check(self, wanted: bool) -> None:
        if wanted and (faults := self.faults()):
            raise CheckError(f"The result is outside the model's range. {' '.join(faults)}")
