"""Whether every body is held, as it has to be to come to rest."""

from collections.abc import Collection

import numpy as np

from strandbeest.deform.description import BodyId, DeformableBody, Description, RigidBody
from strandbeest.errors import InputError

_IN_LINE_MM = 1e-6
"""Vertices that stray no further from a line are in it."""


def require_held(model: Description, disabled: Collection[BodyId]) -> None:
    """A body that is held holds the free rigid ones on it, and they may hold other bodies."""
    held = {each.rigid for each in model.constraints if not each.rigid.mass_g}
    loose = [body for body in model.bodies if body.id not in disabled]
    while loose:
        now_held = (body for body in loose if _is_held_by(held, body, model))
        body = next(now_held, None)
        if body is None:
            raise _nothing_holds(loose[0])
        loose.remove(body)
        held |= {each.rigid for each in model.constraints_on(body.id)}


def _is_held_by(rigids: set[RigidBody], body: DeformableBody, model: Description) -> bool:
    """It takes three vertices that are not in line."""
    vertices: list[int] = []
    for constraint in model.constraints_on(body.id):
        if constraint.rigid in rigids:
            vertices.extend(constraint.vertices)
    if len(vertices) < 3:
        return False
    points = body.mesh.points[vertices]
    dimensions = np.linalg.matrix_rank(points - points[0], tol=_IN_LINE_MM)
    return bool(dimensions >= 2)


def _nothing_holds(body: DeformableBody) -> InputError:
    points = body.mesh.points
    low = points.min(axis=0).round(3).tolist()
    high = points.max(axis=0).round(3).tolist()
    return InputError(
        f"Nothing holds {body.name}: "
        "it needs a wall or a fixed constraint on three vertices not in line. "
        f"It lies from {low} to {high} mm, and a wall holds only what is behind it, not on it."
    )
