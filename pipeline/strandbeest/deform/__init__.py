"""Parts that bend. Nothing on the way from a design to its kit depends on this.

A `model` becomes a `system` of equations, whose `state` changes by `statics` or `dynamics`. `bend`
does that for one solid. `links/` is a printed leg, and `stress/` loads it with a walk.
"""

from strandbeest.deform.description import RigidBody
from strandbeest.deform.model import DeformableModel
from strandbeest.deform.shapes import Box, Capsule, Cylinder, Ellipsoid, HalfSpace, Sphere
from strandbeest.fem.material import Material

__all__ = [
    "Box",
    "Capsule",
    "Cylinder",
    "DeformableModel",
    "Ellipsoid",
    "HalfSpace",
    "Material",
    "RigidBody",
    "Sphere",
]
