"""Finite elements: meshes, materials and solvers, and a shoe's stiffness. They know nothing of kits.

Lengths are in mm, forces in N and stresses in MPa. Masses are in tonnes, which go with those.
"""

from importlib.util import find_spec

from strandbeest.errors import SetupError

if not all(map(find_spec, ("netgen", "skfem", "meshio"))):
    raise SetupError.for_extra("Bending a part, or a soft shoe,", "deform")
