"""A mesh of tetrahedra, linear or quadratic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from strandbeest.arrays import Floats

EDGES = np.array([[0, 1], [1, 2], [0, 2], [0, 3], [1, 3], [2, 3]])
"""Their middles are a quadratic cell's last six nodes, as in VTK, CalculiX and scikit-fem."""
_FACES = np.array([[0, 2, 1, 6, 5, 4], [0, 1, 3, 4, 8, 7], [1, 2, 3, 5, 9, 8], [0, 3, 2, 7, 9, 6]])
"""A cell's nodes on each of its faces: three corners, and then three middles."""
_QUARTERS = np.array([[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]])
"""A quadratic face as four flat triangles."""
_MIRRORED = [1, 0, 2, 3, 4, 6, 5, 8, 7, 9]
"""A cell's nodes, with its first two corners swapped."""
_PRISM_CORNERS = [[0, 1, 2, 2], [0, 1, 1, 2], [0, 0, 1, 2]]
"""For a prism's three cells, the corner of its triangle that each node stands over."""
_PRISM_RISES = [[0, 0, 0, 2], [0, 0, 2, 2], [0, 2, 2, 2]]
"""How far over it, in half layers."""
_NEAREST_FACES = 24
"""How many triangles a signed distance tries."""
_AS_NEAR_MM = 1e-9
"""Distances that differ by less are a tie."""

Middles = dict[frozenset[int], int]
"""From an edge's two ends to the point in its middle."""


@dataclass(frozen=True, eq=False)
class TetMesh:
    points: Floats
    """(vertex, 3). The middles of a quadratic mesh's edges count as vertices."""
    cells: np.ndarray
    """(cell, 4 or 10)."""

    @classmethod
    def oriented(cls, points: Floats, cells: np.ndarray) -> "TetMesh":
        """With every cell turned right side out, and unused points dropped."""
        corners = points[cells[:, :4]]
        edges = corners[:, 1:] - corners[:, :1]
        is_inside_out = np.linalg.det(edges) < 0
        nodes = cells.shape[1]
        mirrored = cells[:, _MIRRORED[:nodes]]
        cells = np.where(is_inside_out[:, None], mirrored, cells)
        used, renumbered = np.unique(cells, return_inverse=True)
        return cls(points=points[used], cells=renumbered)

    @property
    def is_linear(self) -> bool:
        return self.cells.shape[1] == 4

    @cached_property
    def faces(self) -> np.ndarray:
        """(face, 3 or 6): the surface, anticlockwise from outside."""
        nodes = 3 if self.is_linear else 6
        faces = self.cells[:, _FACES[:, :nodes]]
        faces = faces.reshape(-1, nodes)
        corners = np.sort(faces[:, :3])
        _, first, counts = np.unique(corners, axis=0, return_index=True, return_counts=True)
        unshared = first[counts == 1]
        return faces[unshared]

    @cached_property
    def triangles(self) -> np.ndarray:
        """The surface as flat triangles."""
        if self.is_linear:
            return self.faces
        return self.faces[:, _QUARTERS].reshape(-1, 3)

    def signed_distance(self, points: Floats) -> Floats:
        """To the surface, and negative inside.

        It is approximate, as only the nearest few triangles are tried.
        """
        import trimesh

        corners = self.points[self.triangles]
        count = min(_NEAREST_FACES, len(corners))
        centres = KDTree(corners.mean(axis=1))
        _, tried = centres.query(points, k=count)
        near = corners[tried.ravel()]

        repeated = np.repeat(points, count, axis=0)
        away = repeated - trimesh.triangles.closest_point(near, repeated)
        normals = trimesh.util.unitize(trimesh.triangles.cross(near))
        distances = np.linalg.norm(away, axis=1).reshape(-1, count)
        sides = (away * normals).sum(axis=1).reshape(-1, count)

        # At an edge or a corner several triangles are nearest, and all have a say in the side.
        nearest = distances.min(axis=1)
        is_nearest = distances < nearest[:, None] + _AS_NEAR_MM
        side = (sides * is_nearest).sum(axis=1)
        return nearest * np.sign(side)


def subdivided(values: Sequence[float] | Floats, parts: int) -> Floats:
    """With each gap between neighbours cut into that many equal parts."""
    gaps = len(values) - 1
    places = np.linspace(0, gaps, gaps * parts + 1)
    return np.interp(places, range(len(values)), values)


def extruded(
    points: Floats,
    triangles: np.ndarray,
    levels: Sequence[float],
    middles: Middles | None = None,
) -> TetMesh:
    """Each prism is three cells. With `middles`, the mesh is quadratic."""
    # With corners in rising order, neighbouring prisms cut their shared side the same way.
    below = np.sort(triangles)[:, _PRISM_CORNERS].reshape(-1, 4)
    rises = np.tile(_PRISM_RISES, (len(triangles), 1))
    if middles:
        below = np.hstack([below, _below_middles(below, middles)])
        middle_rises = rises[:, EDGES].sum(axis=2) // 2
        rises = np.hstack([rises, middle_rises])

    layers = []
    for layer in range(len(levels) - 1):
        planes = rises + 2 * layer
        layers.append(below + planes * len(points))
    raised = []
    for height in subdivided(levels, parts=2):
        heights = np.full(len(points), height)
        raised.append(np.column_stack([points[:, :2], heights]))
    return TetMesh.oriented(points=np.vstack(raised), cells=np.vstack(layers))


def _below_middles(below_corners: np.ndarray, middles: Middles) -> np.ndarray:
    """(cell, 6): the point under each edge's middle. An upright edge stands over just one."""
    edges = below_corners[:, EDGES].reshape(-1, 2).tolist()
    below = [middles.get(frozenset(ends), ends[0]) for ends in edges]
    return np.reshape(below, (-1, len(EDGES)))
