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
from strandbeest.deform.description import BodyId, DeformableBody, Description, RigidBody
from strandbeest.deform.dynamics import Stepper
from strandbeest.deform.holding import require_held
from strandbeest.deform.newton import Newton
from strandbeest.deform.poses import checked_numbers
from strandbeest.deform.system import Block, System
from strandbeest.errors import CheckError, InputError
from strandbeest.fem import laws
from strandbeest.fem.elements import Elements
from strandbeest.fem.mesh import TetMesh
from strandbeest.files.file import OutputFile

MOST_STRAIN = {"corotated": 0.2, "neo-hookean": 1.0, "linear": 0.05}
"""Where each law stops being a fair model. For the linear one, rotation counts as strain."""

Key = BodyId | str


class State:
    """A finalized model at one time. Arrays are (vertex, 3), in the world's frame.

    Every `body` is an id or a name. One that the model lacks raises `InputError`.

    Attributes:
        model: The model that made it.
        time_s: The time that force fields and driven poses are given. It may be set.
    """

    def __init__(self, model: Description) -> None:
        self.model = model
        self.time_s = 0.0
        self._system = System(model)
        self._positions = self._system.start.copy()
        self._velocities = np.zeros_like(self._system.start)
        self._disabled: set[BodyId] = set()
        self._stepper: Stepper | None = None
        self._at_nodes = cache(lambda body: Elements.of(body.mesh, degree=None))

    def positions_mm(self, body: Key) -> Floats:
        """Give a copy of where each of a body's vertices is."""
        return self._positions[self._rows(body)].copy()

    def velocities_mm_s(self, body: Key) -> Floats:
        """Give a copy of the velocity of each of a body's vertices."""
        return self._velocities[self._rows(body)].copy()

    def displacements_mm(self, body: Key) -> Floats:
        """Give how each of a body's vertices has moved from its reference position."""
        return self.positions_mm(body) - self.model[body].mesh.points

    def set_positions(self, body: Key, positions_mm: Numbers) -> None:
        """Move a body's vertices, keeping their velocities.

        Args:
            body: Its id or its name.
            positions_mm: As (vertex, 3).

        Raises:
            InputError: They have another shape, or are not finite.
        """
        shape = self.model[body].mesh.points.shape
        self._positions[self._rows(body)] = checked_numbers("Positions", positions_mm, shape)
        self._stepper = None

    def set_velocities(self, body: Key, velocities_mm_s: Numbers) -> None:
        """Set how fast a body's vertices move.

        Args:
            body: Its id or its name.
            velocities_mm_s: As (vertex, 3).

        Raises:
            InputError: They have another shape, or are not finite.
        """
        shape = self.model[body].mesh.points.shape
        self._velocities[self._rows(body)] = checked_numbers("Velocities", velocities_mm_s, shape)
        self._stepper = None

    def is_enabled(self, body: Key) -> bool:
        """Tell whether a body may move. Each may, until `set_enabled` says otherwise."""
        return self.model[body].id not in self._disabled

    @checked_types
    def set_enabled(self, body: Key, enabled: bool) -> None:
        """Freeze a body, or let it move again.

        Args:
            body: Its id or its name.
            enabled: With False it stops where it is, and its constraints let go.
        """
        body_id = self.model[body].id
        if enabled:
            self._disabled.discard(body_id)
        else:
            self._disabled.add(body_id)
            self._velocities[self._rows(body)] *= 0
        self._stepper = None

    @checked_types
    def pose(self, rigid: RigidBody) -> Floats:
        """Find where a rigid body is now.

        Args:
            rigid: One that a fixed constraint uses.

        Returns:
            Its 4 × 4 transform, in mm.

        Raises:
            InputError: No fixed constraint uses it.
        """
        if rigid not in self._system.blocks:
            raise InputError("No fixed constraint of this model uses that rigid body.")
        axes_and_origin = self._positions[self._system.blocks[rigid].rows]
        return np.vstack([axes_and_origin.T, [0, 0, 0, 1]])

    def signed_distance_mm(self, body: Key, points_mm: Numbers) -> Floats:
        """Measure from some points to the surface of a body as it now is.

        Args:
            body: Its id or its name.
            points_mm: As (point, 3).

        Returns:
            A distance for each. It is approximate, and negative inside.

        Raises:
            InputError: The points have another shape, or are not finite.
        """
        leading = np.shape(points_mm)[:1]
        points = checked_numbers("Points", points_mm, shape=(*leading, 3))
        bent = TetMesh(points=self.positions_mm(body), cells=self.model[body].mesh.cells)
        return bent.signed_distance(points)

    def bulk_motion(self, body: Key) -> tuple[Floats, Floats, Floats]:
        """Find how a body moves as a whole.

        Args:
            body: Its id or its name.

        Returns:
            Its centre of mass in mm, that point's velocity in mm/s, and the spin in rad/s of a
            rigid body with the same momentum.
        """
        points = self.positions_mm(body)
        velocities = self.velocities_mm_s(body)
        mass = self._block(body).mass[::3][:, ::3]  # it is the same along each axis
        shares = mass.sum(axis=0) / mass.sum()
        centre = shares @ points
        arms = points - centre
        spread = arms.T @ (mass @ arms)
        inertia = np.trace(spread) * np.eye(3) - spread
        angular_momentum = np.cross(arms, mass @ velocities).sum(axis=0)
        spin = np.linalg.solve(inertia, angular_momentum)
        return centre, shares @ velocities, spin

    def stress_mpa(self, body: Key) -> Floats:
        """Give the Cauchy stress as (vertex, 3, 3), averaged over the cells at each vertex."""
        elements = self._at_nodes(self.model[body])
        deformation = elements.gradient(self.positions_mm(body))
        stress = laws.cauchy(self.model[body].material, deformation)
        components = stress.reshape(*stress.shape[:2], 9)
        return elements.averaged(components).reshape(-1, 3, 3)

    def von_mises_mpa(self, body: Key) -> Floats:
        """Give the von Mises stress at each of a body's vertices."""
        return laws.von_mises(self.stress_mpa(body))

    def faults(self) -> list[str]:
        """Tell why the model does not hold in this state.

        Returns:
            A sentence for each body that is past its law's range or its strength, if any is.
        """
        found = []
        for body in self.model.bodies:
            fault = self._strain_fault(body) or self._strength_fault(body)
            if fault:
                found.append(fault)
        return found

    @checked_types
    def solve_static(self, check: bool = True) -> None:
        """Come to rest under the loads and poses of `time_s`.

        Args:
            check: Whether any of `faults` is an error.

        Raises:
            InputError: Nothing holds a body, or a force field or a driven pose is wrong.
            CheckError: It buckles or collapses or, with `check`, it has a fault.
        """
        require_held(self.model, self._disabled)
        self._positions = statics.rest(self._system, self._newton(), self._positions, self.time_s)
        self._velocities = np.zeros_like(self._positions)
        self._stepper = None
        if check:
            self._require_no_faults()

    @checked_types
    def step(self, seconds: float, check: bool = True) -> None:
        """Move on in time by one implicit step.

        Args:
            seconds: The step's length. Vibrations too fast for it die away.
            check: Whether any of `faults` is an error.

        Raises:
            InputError: The length is not above 0, or a force field or a driven pose is wrong.
            CheckError: The step does not converge or, with `check`, it ends with a fault.
        """
        if self._stepper is None:
            self._stepper = Stepper(self._system, self._newton())
        self._positions, self._velocities = self._stepper.step(
            positions=self._positions,
            velocities=self._velocities,
            time_s=self.time_s,
            seconds=seconds,
        )
        self.time_s += seconds
        if check:
            self._require_no_faults()

    @checked_types
    def frequencies_hz(self, count: int = 1) -> Floats:
        """Find the lowest frequencies of small vibrations about the present positions.

        Args:
            count: How many: from 1 to 99, and fewer than the unknowns.

        Returns:
            The frequencies, rising.

        Raises:
            InputError: Nothing holds a body, or the count is out of range.
        """
        require_held(self.model, self._disabled)
        return statics.frequencies_hz(self._system, self._newton(), self._positions, count)

    @checked_types
    def write_vtu(self, body: Key, path: str | os.PathLike[str]) -> None:
        """Write a body's `vtu` as a file.

        Args:
            body: Its id or its name.
            path: The file.

        Raises:
            InputError: A file that `deform` did not write, or that has changed, is in the way.
        """
        OutputFile(Path(path), "deform").write(self.vtu(body))

    def vtu(self, body: Key) -> bytes:
        """For ParaView: the reference mesh, with displacement and stress at each vertex."""
        mesh = self.model[body].mesh
        stress = self.stress_mpa(body)
        values = {
            "displacement_mm": self.displacements_mm(body),
            "von_mises_mpa": laws.von_mises(stress),
            "stress_mpa": stress.reshape(-1, 9),
        }
        cell_type = "tetra" if mesh.is_linear else "tetra10"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "body.vtu")
            meshio.write_points_cells(
                str(path),
                points=mesh.points,
                cells=[(cell_type, mesh.cells)],
                point_data=values,
            )
            return path.read_bytes()

    def _strain_fault(self, body: DeformableBody) -> str | None:
        law = body.material.law
        deformation = self._block(body.id).deformation(self._positions)
        if law == "linear":
            strains = deformation - np.eye(3)
        else:
            strains = np.linalg.svd(deformation, compute_uv=False) - 1
        strain = abs(strains).max()
        most = MOST_STRAIN[law]
        is_inside_out = np.linalg.det(deformation).min() <= 0
        if is_inside_out or strain > most:
            return f"{body.name} strains by {strain:.1%}, and the {law} law holds to {most:.0%}."
        return None

    def _strength_fault(self, body: DeformableBody) -> str | None:
        stress = self.von_mises_mpa(body.id).max()
        strength = body.material.strength_mpa
        if stress > strength:
            return (
                f"{body.name} reaches {stress:.3g} MPa, "
                f"past its strength of {strength:g}: it would yield or break."
            )
        return None

    def _require_no_faults(self) -> None:
        faults = self.faults()
        if faults:
            raise CheckError(f"The result is outside the model's range. {' '.join(faults)}")

    def _newton(self) -> Newton:
        follow, unknown = self._system.ties(self._disabled)
        return Newton(follow=follow, unknown=unknown)

    def _block(self, body: Key) -> Block:
        return self._system.blocks[self.model[body].id]

    def _rows(self, body: Key) -> slice:
        return self._block(body).rows
