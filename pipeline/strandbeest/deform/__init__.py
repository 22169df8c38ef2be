"""Parts that bend, by finite elements. Lengths are in mm, forces in N and stresses in MPa; loads come in as arguments.

`fem/` is the numerics, `links/` a printed leg and `shoe` a soft foot. A `model` becomes a `system` of equations, whose
`state` changes by `statics` or `dynamics`.
"""

from importlib.util import find_spec

from strandbeest.errors import SetupError

if not all(map(find_spec, ("netgen", "skfem", "meshio"))):
    raise SetupError.for_extra("Bending a part, or a soft shoe,", "deform")

from strandbeest.deform.material import Material
from strandbeest.deform.model import DeformableModel, RigidBody
from strandbeest.deform.shapes import Box, Capsule, Cylinder, Ellipsoid, HalfSpace, Sphere

__all__ = ["Box", "Capsule", "Cylinder", "DeformableModel", "Ellipsoid", "HalfSpace", "Material", "RigidBody", "Sphere"]
