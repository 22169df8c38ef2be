"""A deformable model: its bodies, what holds them and what pushes them. It follows Drake's `DeformableModel`."""

from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from strandbeest.arguments import Numbers, checked_types
from strandbeest.deform.description import (
    WORLD,
    BodyId,
    Constraint,
    DeformableBody,
    Description,
    ForceField,
    RigidBody,
)
from strandbeest.deform.shapes import (
    ON_SURFACE_MM,
    Shape,
    checked_numbers,
    checked_pose,
    transformed,
)
from strandbeest.errors import InputError
from strandbeest.fem.material import Material

if TYPE_CHECKING:
    from strandbeest.deform.state import State

_IDS = count(1)


@dataclass(eq=False)
class DeformableModel(Description):
    """Describe everything, then `finalize` it for a `State` to solve and step."""

    is_finalized: bool = field(default=False, init=False)

    def __setattr__(self, name: str, value: Any) -> None:
        self._require_open()
        super().__setattr__(name, value)

    @checked_types
    def register(
        self,
        shape: Any,
        material: Material | str,
        resolution_mm: float | None = None,
        *,
        name: str | None = None,
        pose: Numbers | None = None,
        order: int = 2,
    ) -> BodyId:
        """`shape` is a CadQuery solid, a STEP file, a primitive or a `TetMesh`. Order 1 bends too little."""
        from strandbeest.deform.solids import solid_from
        from strandbeest.fem import meshing

        self._require_open()
        material, pose = (
            material if isinstance(material, Material) else Material.named(str(material)),
            checked_pose(pose),
        )
        if (name := name or f"body{len(self)}") in self:
            raise InputError(f"This model already has a body named {name}.")
        if not isinstance(mesh := shape, meshing.TetMesh):
            solid = solid_from(shape)
            mesh = meshing.mesh_solid(
                solid,
                meshing.usual_resolution(solid) if resolution_mm is None else resolution_mm,
                order,
            )
        mesh = meshing.TetMesh(transformed(pose, mesh.points), mesh.cells.copy())
        mesh.points.flags.writeable = mesh.cells.flags.writeable = False
        self.bodies += (DeformableBody(BodyId(next(_IDS)), len(self), name, mesh, material),)
        return self.bodies[-1].id

    @checked_types
    def add_wall(self, body: BodyId | str, point_mm: Numbers, normal: Numbers) -> Constraint:
        """Hold every vertex v with normal · (v − point) < 0. Those on the wall itself stay free."""
        self._require_open()
        point, outward = (
            checked_numbers("A wall's point", point_mm, (3,)),
            checked_numbers("A wall's normal", normal, (3,)),
        )
        if np.linalg.norm(outward) <= 1e-10:
            raise InputError(
                "A wall's normal is zero. Give the direction from the held side to the free one."
            )
        behind = (self[body].mesh.points - point) @ outward / np.linalg.norm(
            outward
        ) < -ON_SURFACE_MM / 1000
        return self._tie(body, behind, WORLD)

    @checked_types
    def add_fixed_constraint(
        self,
        body: BodyId | str,
        shape: Shape,
        pose: Numbers | None = None,
        rigid: RigidBody = WORLD,
    ) -> Constraint:
        """Tie the vertices in or on `shape` to `rigid`. `pose` places the shape in the rigid body's frame."""
        self._require_open()
        inside = shape.contains(
            transformed(
                np.linalg.inv(rigid.pose_at(0) @ checked_pose(pose)), self[body].mesh.points
            )
        )
        if not inside.any():
            raise InputError(
                f"No vertex of {self[body].name} is inside {shape}. Move it, enlarge it, or refine the mesh."
            )
        return self._tie(body, inside, rigid)

    def add_force(self, density_n_m3: ForceField | Numbers) -> None:
        """A force density on all bodies: one vector, or a `ForceField`."""
        if callable(density_n_m3):
            self.forces += (density_n_m3,)
        else:
            uniform = checked_numbers("A force density", density_n_m3, (3,))
            self.forces += (lambda points, time_s: uniform,)

    def finalize(self) -> "State":
        """Refuse further changes, and give a state at rest in the reference positions. Each call gives a new one."""
        from strandbeest.deform.state import State

        if not self.bodies:
            raise InputError("This model is empty. Register a body before finalizing it.")
        if not self.is_finalized:
            self.gravity_m_s2 = tuple(checked_numbers("gravity_m_s2", self.gravity_m_s2, (3,)))
            self.is_finalized = True
        return State(self)

    def _tie(self, body: BodyId | str, chosen: np.ndarray, rigid: RigidBody) -> Constraint:
        if any(
            chosen[each.vertices].any() and each.rigid is not rigid
            for each in self.constraints_on(body)
        ):
            raise InputError(
                f"A vertex of {self[body].name} would be tied to two rigid bodies. Keep their shapes apart."
            )
        self.constraints += (Constraint(self[body].id, np.flatnonzero(chosen), rigid),)
        return self.constraints[-1]

    def _require_open(self) -> None:
        if self.is_finalized:
            raise InputError("This model is finalized and cannot change. Make a new one.")
