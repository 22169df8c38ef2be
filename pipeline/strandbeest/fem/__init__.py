"""Finite elements: meshes, materials, solvers and a shoe's forces. They know nothing of kits.

Lengths are in mm, forces in N and stresses in MPa. Masses are in tonnes, which go with those.
"""

from importlib.util import find_spec

from strandbeest.errors import SetupError

if not all(find_spec(package) for package in ("netgen", "skfem", "meshio")):
    raise SetupError.for_extra(job="Bending a part, or a soft shoe,", extra="deform")
