"""A mesh of tetrahedra, linear or quadratic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from strandbeest.arrays import Floats

EDGES = np.array([[0, 1], [1, 2], [0, 2], [0, 3], [1, 3], [2, 3]])
"""Whose middles are a quadratic cell's last six nodes. VTK, CalculiX and scikit-fem share this order."""
_FACES = np.array([[0, 2, 1, 6, 5, 4], [0, 1, 3, 4, 8, 7], [1, 2, 3, 5, 9, 8], [0, 3, 2, 7, 9, 6]])
_QUARTERS = np.array([[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]])
_NEAREST_FACES = 24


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
        inside_out = np.linalg.det(corners[:, 1:] - corners[:, :1]) < 0
        cells = np.where(
            inside_out[:, None], cells[:, [1, 0, 2, 3, 4, 6, 5, 8, 7, 9][: cells.shape[1]]], cells
        )
        used, cells = np.unique(cells, return_inverse=True)
        return cls(points[used], cells)

    @cached_property
    def faces(self) -> np.ndarray:
        """(face, 3 or 6): the surface, anticlockwise from outside."""
        faces = self.cells[:, _FACES[:, : 6 if self.cells.shape[1] == 10 else 3]]
        faces = faces.reshape(-1, faces.shape[2])
        _, first, counts = np.unique(
            np.sort(faces[:, :3]), axis=0, return_index=True, return_counts=True
        )
        return faces[first[counts == 1]]

    @cached_property
    def triangles(self) -> np.ndarray:
        """The surface as flat triangles."""
        return self.faces if self.faces.shape[1] == 3 else self.faces[:, _QUARTERS].reshape(-1, 3)

    def signed_distance(self, points: Floats) -> Floats:
        """To the surface, and negative inside. It is approximate, as only the nearest few triangles are tried."""
        import trimesh

        corners = self.points[self.triangles]
        count = min(_NEAREST_FACES, len(corners))
        near = corners[KDTree(corners.mean(axis=1)).query(points, count)[1].ravel()]
        repeated = np.repeat(points, count, axis=0)
        away = repeated - trimesh.triangles.closest_point(near, repeated)
        normals = trimesh.util.unitize(trimesh.triangles.cross(near))
        distances, sides = (
            np.linalg.norm(away, axis=1).reshape(-1, count),
            (away * normals).sum(axis=1).reshape(-1, count),
        )
        nearest = distances.min(axis=1)
        return nearest * np.sign((sides * (distances < nearest[:, None] + 1e-9)).sum(axis=1))


def extruded(
    points: Floats,
    triangles: np.ndarray,
    levels: Sequence[float],
    middles: dict[frozenset[int], int] | None = None,
) -> TetMesh:
    """Each prism is three cells. `middles` gives the point in the middle of each edge, for a quadratic mesh."""
    heights = np.interp(np.arange(2 * len(levels) - 1) / 2, np.arange(len(levels)), levels)
    # With corners in rising order, neighbouring prisms cut their shared side the same way.
    below = np.sort(triangles)[:, [[0, 1, 2, 2], [0, 1, 1, 2], [0, 0, 1, 2]]].reshape(-1, 4)
    rises = np.tile([[0, 0, 0, 2], [0, 0, 2, 2], [0, 2, 2, 2]], (len(triangles), 1))
    if middles:
        ends = below[:, EDGES].reshape(-1, 2).tolist()
        below = np.hstack(
            [below, np.reshape([middles.get(frozenset(pair), pair[0]) for pair in ends], (-1, 6))]
        )
        rises = np.hstack([rises, rises[:, EDGES].sum(axis=2) // 2])
    cells = np.vstack(
        [below + (rises + start) * len(points) for start, _ in pairwise(range(0, len(heights), 2))]
    )
    raised = np.vstack([np.column_stack([points[:, :2], np.full(len(points), z)]) for z in heights])
    return TetMesh.oriented(raised, cells)
