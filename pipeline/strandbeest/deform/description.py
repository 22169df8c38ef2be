"""What a deformable model is made of: bodies, what holds them and what pushes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NewType

import numpy as np

from strandbeest.arguments import Numbers, require_type
from strandbeest.arrays import Floats
from strandbeest.deform.shapes import checked_numbers, checked_pose
from strandbeest.errors import InputError, suggest
from strandbeest.fem.material import Material

if TYPE_CHECKING:
    from strandbeest.fem.mesh import TetMesh

BodyId = NewType("BodyId", int)
ForceField = Callable[[Floats, float], Numbers]
"""From (point, 3) present positions in mm and the time to a force density in N/m³: one vector, or one a point."""


@dataclass(frozen=True, eq=False)
class RigidBody:
    """`pose` is where it stands, or a function from time to that. Given a mass, it is free to be pulled along."""

    pose: Numbers | Callable[[float], Numbers] | None = None
    mass_g: float = 0.0
    inertia_g_mm2: Numbers = (0.0, 0.0, 0.0)
    """Principal moments about its origin, which is its centre of mass."""

    def __post_init__(self) -> None:
        require_type("mass_g", self.mass_g, float)
        moments = checked_numbers("inertia_g_mm2", self.inertia_g_mm2, (3,))
        if (
            not 0 <= self.mass_g < 1e12
            or 2 * moments.max() > moments.sum() * (1 + 1e-9)
            or moments.min() < 0
        ):
            raise InputError(
                "No rigid body has that mass and inertia: none is negative, and any two moments exceed the third."
            )
        if self.mass_g and callable(self.pose):
            raise InputError(
                "A rigid body is either driven, by a pose that is a function, or free, with a mass. Not both."
            )

    def pose_at(self, time_s: float) -> Floats:
        return checked_pose(self.pose(time_s) if callable(self.pose) else self.pose)


WORLD = RigidBody()


@dataclass(frozen=True, eq=False)
class DeformableBody:
    id: BodyId
    index: int
    name: str
    mesh: "TetMesh"
    material: Material

    @property
    def reference_positions_mm(self) -> Floats:
        return self.mesh.points.copy()


@dataclass(frozen=True, eq=False)
class Constraint:
    """Ties some of a body's vertices to a rigid body, where they are when it is at its starting pose."""

    body: BodyId
    vertices: np.ndarray
    rigid: RigidBody


@dataclass(eq=False)
class Description:
    """All that the equations need of a model."""

    gravity_m_s2: Numbers = (0.0, 0.0, 0.0)
    bodies: tuple[DeformableBody, ...] = field(default=(), init=False)
    constraints: tuple[Constraint, ...] = field(default=(), init=False)
    forces: tuple[ForceField, ...] = field(default=(), init=False)

    def __len__(self) -> int:
        return len(self.bodies)

    def __contains__(self, key: object) -> bool:
        return any(key in (body.id, body.name) for body in self.bodies)

    def __getitem__(self, key: BodyId | str) -> DeformableBody:
        """By id or by name."""
        for body in self.bodies:
            if key in (body.id, body.name):
                return body
        known = [each.name if isinstance(key, str) else str(each.id) for each in self.bodies]
        raise InputError(
            f"This model has no body {key!r}. {suggest(str(key), known) if known else 'It is empty.'}"
        )

    def constraints_on(self, body: BodyId | str) -> list[Constraint]:
        return [each for each in self.constraints if each.body == self[body].id]
