"""A deformable model: its bodies, what holds them and what pushes them.

It follows Drake's `DeformableModel`.
"""

import os
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from strandbeest.arguments import Numbers, checked_types
from strandbeest.arrays import Floats
from strandbeest.deform.description import (
    WORLD,
    BodyId,
    Constraint,
    DeformableBody,
    Description,
    ForceField,
    RigidBody,
)
from strandbeest.deform.poses import checked_pose, checked_vector, transformed
from strandbeest.deform.shapes import ON_SURFACE_MM, Shape
from strandbeest.errors import InputError
from strandbeest.fem.material import Material

if TYPE_CHECKING:
    from strandbeest.deform.state import State
    from strandbeest.fem.mesh import TetMesh

_IDS = count(1)
_SHORTEST_NORMAL = 1e-10
"""One that is no longer counts as zero."""
_ON_WALL_MM = ON_SURFACE_MM / 1000
"""A vertex that is no further behind a wall is on it."""


@dataclass(eq=False)
class DeformableModel(Description):
    """Bodies that bend. Describe everything, then `finalize` it for a `State` to solve and step.

    `model[id or name]` looks a body up, and `in` and `len` work too. Bodies do not collide.

    Attributes:
        gravity_m_s2: Along x, y and z. There is none unless it is given.
        bodies: Those registered, in order.
        constraints: The walls and fixed constraints.
        forces: The force fields.
        is_finalized: Whether it refuses changes.
    """

    is_finalized: bool = field(default=False, init=False)

    def __setattr__(self, name: str, value: Any) -> None:
        self._require_open()
        super().__setattr__(name, value)

    @checked_types
    def register(
        self,
        shape: Any,
        material: Material | str | os.PathLike[str],
        resolution_mm: float | None = None,
        *,
        name: str | None = None,
        pose: Numbers | None = None,
        order: int = 2,
    ) -> BodyId:
        """Mesh a shape, and add it as a body.

        Args:
            shape: A CadQuery solid, a STEP file's path, a primitive or a `TetMesh`.
            material: A plastic's name, the path of a plastic's file, or a `Material`.
            resolution_mm: The size of the elements. By default it suits the solid.
            name: By default "body0", "body1" and so on.
            pose: Where it lies: a position in mm, or a 4 × 4 transform.
            order: 2 for quadratic elements, or 1 for linear ones, which bend too little.
                A `TetMesh` keeps its own order and resolution.

        Returns:
            The body's id.

        Raises:
            InputError: The shape cannot be meshed, the material or pose is wrong, the name is
                taken, or the model is finalized.
        """
        self._require_open()
        if not isinstance(material, Material):
            material = Material.named(str(material))
        transform = checked_pose(pose)
        name = name or f"body{len(self)}"
        if name in self:
            raise InputError(f"This model already has a body named {name}.")
        mesh = _meshed(shape, resolution_mm=resolution_mm, order=order)
        body = DeformableBody(
            id=BodyId(next(_IDS)),
            index=len(self),
            name=name,
            mesh=_read_only_copy(mesh, transform),
            material=material,
        )
        self.bodies += (body,)
        return body.id

    @checked_types
    def add_wall(self, body: BodyId | str, point_mm: Numbers, normal: Numbers) -> Constraint:
        """Hold every vertex v with normal · (v − point) < 0. Those on the wall itself stay free.

        Args:
            body: Its id or its name.
            point_mm: Any point on the wall.
            normal: From the held side to the free one. Its length does not matter.

        Returns:
            The constraint, which may hold no vertex.

        Raises:
            InputError: There is no such body, the normal is zero, a vertex is tied to another
                rigid body, or the model is finalized.
        """
        self._require_open()
        point = checked_vector("A wall's point", point_mm)
        outward = checked_vector("A wall's normal", normal)
        length = np.linalg.norm(outward)
        if length <= _SHORTEST_NORMAL:
            raise InputError(
                "A wall's normal is zero. Give the direction from the held side to the free one."
            )
        from_wall = self[body].mesh.points - point
        ahead_mm = (from_wall @ outward) / length
        return self._tie(body, ahead_mm < -_ON_WALL_MM, WORLD)

    @checked_types
    def add_fixed_constraint(
        self,
        body: BodyId | str,
        shape: Shape,
        pose: Numbers | None = None,
        rigid: RigidBody = WORLD,
    ) -> Constraint:
        """Tie the vertices in or on a primitive to a rigid body.

        Args:
            body: Its id or its name.
            shape: The primitive.
            pose: Places it in the rigid body's frame: a position in mm, or a 4 × 4 transform.
            rigid: What they move with. By default they stand still.

        Returns:
            The constraint.

        Raises:
            InputError: There is no such body, the pose is wrong, no vertex is in the shape, one
                is tied to another rigid body, or the model is finalized.
        """
        self._require_open()
        world_from_shape = rigid.pose_at(0) @ checked_pose(pose)
        shape_from_world = np.linalg.inv(world_from_shape)
        points = transformed(shape_from_world, self[body].mesh.points)
        is_inside = shape.contains(points)
        if not is_inside.any():
            raise InputError(
                f"No vertex of {self[body].name} is inside {shape}. "
                "Move it, enlarge it, or refine the mesh."
            )
        return self._tie(body, is_inside, rigid)

    def add_force(self, density_n_m3: ForceField | Numbers) -> None:
        """Add a force density on all bodies.

        Args:
            density_n_m3: One vector, or a function. That takes (point, 3) present positions in mm
                and the time in s, and gives one vector, or one a point.

        Raises:
            InputError: The vector is not three finite numbers, or the model is finalized.
        """
        if callable(density_n_m3):
            self.forces += (density_n_m3,)
        else:
            uniform = checked_vector("A force density", density_n_m3)
            self.forces += (lambda points, time_s: uniform,)

    def finalize(self) -> "State":
        """Refuse further changes, and give a state.

        Returns:
            A new state on each call, at rest in the reference positions.

        Raises:
            InputError: There is no body, or the gravity is not three finite numbers.
        """
        from strandbeest.deform.state import State

        if not self.bodies:
            raise InputError("This model is empty. Register a body before finalizing it.")
        if not self.is_finalized:
            self.gravity_m_s2 = tuple(checked_vector("gravity_m_s2", self.gravity_m_s2))
            self.is_finalized = True
        return State(self)

    def _tie(self, body: BodyId | str, chosen: np.ndarray, rigid: RigidBody) -> Constraint:
        for earlier in self.constraints_on(body):
            if earlier.rigid is not rigid and chosen[earlier.vertices].any():
                raise InputError(
                    f"A vertex of {self[body].name} would be tied to two rigid bodies. "
                    "Keep their shapes apart."
                )
        constraint = Constraint(body=self[body].id, vertices=np.flatnonzero(chosen), rigid=rigid)
        self.constraints += (constraint,)
        return constraint

    def _require_open(self) -> None:
        if self.is_finalized:
            raise InputError("This model is finalized and cannot change. Make a new one.")


def _meshed(shape: Any, *, resolution_mm: float | None, order: int) -> "TetMesh":
    from strandbeest.deform.solids import solid_from
    from strandbeest.fem.mesh import TetMesh
    from strandbeest.fem.meshing import mesh_solid, usual_resolution

    if isinstance(shape, TetMesh):
        return shape
    solid = solid_from(shape)
    if resolution_mm is None:
        resolution_mm = usual_resolution(solid)
    return mesh_solid(solid, resolution_mm=resolution_mm, order=order)


def _read_only_copy(mesh: "TetMesh", pose: Floats) -> "TetMesh":
    from strandbeest.fem.mesh import TetMesh

    points = transformed(pose, mesh.points)
    points.flags.writeable = False
    cells = mesh.cells.copy()
    cells.flags.writeable = False
    return TetMesh(points=points, cells=cells)
