"""What a deformable model is made of: bodies, what holds them and what pushes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NewType

import numpy as np

from strandbeest.arguments import Numbers, require_type
from strandbeest.arrays import Floats
from strandbeest.deform.poses import checked_pose, checked_vector
from strandbeest.errors import InputError, suggest
from strandbeest.fem.material import Material

if TYPE_CHECKING:
    from strandbeest.fem.mesh import TetMesh

BodyId = NewType("BodyId", int)
ForceField = Callable[[Floats, float], Numbers]
"""From (point, 3) present positions in mm, and the time in s, to a force density in N/m³.

That is one vector, or one a point.
"""

_HEAVIEST_G = 1e12
_ROUNDING_SHARE = 1e-9
"""Lets a flat body pass, whose largest moment is just the sum of the other two."""


@dataclass(frozen=True, eq=False)
class RigidBody:
    """What a fixed constraint ties vertices to. It stands still, is driven, or moves freely.

    Attributes:
        pose: Where it stands, as a position in mm or a 4 × 4 transform, or None for the origin.
            A function from the time in s to a pose drives it.
        mass_g: Given a mass, it is free to be pulled along.
        inertia_g_mm2: Principal moments about its origin, which is its centre of mass.

    Raises:
        InputError: No body has that mass and inertia, or it is both driven and free.
    """

    pose: Numbers | Callable[[float], Numbers] | None = None
    mass_g: float = 0.0
    inertia_g_mm2: Numbers = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        require_type("mass_g", self.mass_g, float)
        moments = checked_vector("inertia_g_mm2", self.inertia_g_mm2)
        is_mass_possible = 0 <= self.mass_g < _HEAVIEST_G
        is_lopsided = 2 * moments.max() > moments.sum() * (1 + _ROUNDING_SHARE)
        if not is_mass_possible or is_lopsided or moments.min() < 0:
            raise InputError(
                "No rigid body has that mass and inertia: none is negative, "
                "and any two moments exceed the third."
            )
        if self.mass_g and callable(self.pose):
            raise InputError(
                "A rigid body is either driven, by a pose that is a function, "
                "or free, with a mass. Not both."
            )

    def pose_at(self, time_s: float) -> Floats:
        """Its `pose` as a 4 × 4 transform. For a free body, that is where it starts."""
        pose = self.pose(time_s) if callable(self.pose) else self.pose
        return checked_pose(pose)


WORLD = RigidBody()


@dataclass(frozen=True, eq=False)
class DeformableBody:
    """A body that a model has registered.

    Attributes:
        id: What `register` gave. No other body has it, in any model.
        index: Its place in the model's `bodies`.
        name: No other body of the model has it.
        mesh: Unloaded, at the pose that it was registered with. It is read-only.
        material: What it is made of.
    """

    id: BodyId
    index: int
    name: str
    mesh: "TetMesh"
    material: Material

    @property
    def reference_positions_mm(self) -> Floats:
        """(vertex, 3): a copy of the unloaded positions."""
        return self.mesh.points.copy()


@dataclass(frozen=True, eq=False)
class Constraint:
    """Ties some of a body's vertices to a rigid body, where they are at its starting pose.

    Attributes:
        body: The deformable body.
        vertices: The numbers of those that are tied.
        rigid: What they move with.
    """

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
        """The body with that id or name. It raises `InputError` if there is none."""
        for body in self.bodies:
            if key in (body.id, body.name):
                return body
        raise InputError(f"This model has no body {key!r}. {self._hint_for(key)}")

    def constraints_on(self, body: BodyId | str) -> list[Constraint]:
        """List what holds a body.

        Args:
            body: Its id or its name.

        Returns:
            Its walls and fixed constraints, in the order that they were added.
        """
        return [each for each in self.constraints if each.body == self[body].id]

    def _hint_for(self, key: BodyId | str) -> str:
        if not self.bodies:
            return "It is empty."
        if isinstance(key, str):
            return suggest(key, [body.name for body in self.bodies])
        return suggest(str(key), [str(body.id) for body in self.bodies])
