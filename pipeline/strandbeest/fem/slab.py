"""A flat body that deforms alike on both sides of its middle plane, z = 0.

Only that plane is meshed, in nine-node cells. Across the thickness, motion is a polynomial in z:
even along x and y, and odd along z. So a thin slab comes out in plane stress and a thick one near
plane strain, with no blend to choose, for far fewer unknowns than a solid mesh has.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Polynomial
from numpy.polynomial.legendre import leggauss

from strandbeest.arrays import Floats

_SHAPES = (Polynomial([0, -0.5, 0.5]), Polynomial([1, 0, -1]), Polynomial([0, 0.5, 0.5]))
"""Along a cell's side, for its nodes at -1, 0 and 1."""
_GAUSS_POINTS = 2
"""Each way in a cell. With 3, a body that keeps its volume, like rubber, is too stiff."""
_FACE_POINTS = 6
"""Along a cell's side. Contact can be much narrower than a cell."""


@dataclass(frozen=True, eq=False)
class Inside:
    """A slab's volume, sampled at points in each cell."""

    gradients: Floats
    """(cell, point, 9, unknown): the gradient of motion that each of the cell's unknowns gives."""
    volumes: Floats
    """(cell, point)."""

    @property
    def squared_gradient(self) -> Floats:
        """(cell, unknown, unknown): its integral, as a quadratic form."""
        weighted = self.gradients * np.sqrt(self.volumes)[..., None, None]
        rows = weighted.reshape(len(weighted), -1, weighted.shape[-1])
        return rows.swapaxes(1, 2) @ rows


@dataclass(frozen=True, eq=False)
class Face:
    """Part of a slab's rim, sampled at points on one side of some cells."""

    cells: np.ndarray
    """Their numbers."""
    places: Floats
    """(cell, point, 2), in the plane."""
    motions: Floats
    """(point, 2, unknown): the motion in the plane that each of a cell's unknowns gives."""
    areas: Floats
    """(cell, point)."""


@dataclass(frozen=True, eq=False)
class Slab:
    points: Floats
    """(node, 2). Solves are quick if each cell's nodes have numbers that are close."""
    cells: np.ndarray
    """(cell, 3, 3): nodes by row and column, which count up as x and y do if it is not turned."""
    held: np.ndarray
    """A mask of the nodes that stay still."""
    thickness: float
    degree: int
    """Of the polynomial in z. It is even."""

    @cached_property
    def unknowns(self) -> np.ndarray:
        """(cell, unknown): their numbers. A held node's are -1."""
        terms = len(self._terms)
        numbers = np.full((len(self.points), terms), -1)
        numbers[~self.held] = np.arange((~self.held).sum() * terms).reshape(-1, terms)
        return numbers[self.cells].reshape(len(self.cells), -1)

    @cached_property
    def inside(self) -> Inside:
        return self._sampled(_GAUSS_POINTS)

    @cached_property
    def hourglass(self) -> Floats:
        """(cell, unknown, unknown): the part of a motion's squared gradient that `inside` misses.

        It is zero for a rigid motion, however large.
        """
        return self._sampled(_GAUSS_POINTS + 1).squared_gradient - self.inside.squared_gradient

    def _sampled(self, points_each_way: int) -> Inside:
        at, weights = leggauss(points_each_way)
        values, slopes = _along_side(at)
        unit_slopes = np.stack([np.kron(slopes, values), np.kron(values, slopes)], axis=-1)
        nodes = self.points[self.cells].reshape(len(self.cells), -1, 2)
        jacobians = nodes.swapaxes(1, 2)[:, None] @ unit_slopes
        plane_slopes = unit_slopes @ np.linalg.inv(jacobians)
        areas = np.linalg.det(jacobians) * np.kron(weights, weights)

        # Gauss's points pair up across the middle plane, so one of each pair does for both.
        levels, shares = leggauss(self.degree + 2)
        shares = shares[levels > 0]
        across, across_slopes = self._across(levels[levels > 0])
        along_xy = np.einsum("cpnj,lit->cplijnt", plane_slopes, across)
        along_z = np.einsum("pn,lit->plint", np.kron(values, values), across_slopes)
        along_z = np.broadcast_to(along_z[:, :, :, None], along_xy[:, :, :, :, :1].shape)
        gradients = np.concatenate([along_xy, along_z], axis=4)
        volumes = np.kron(areas, shares * self.thickness)
        return Inside(gradients=gradients.reshape(*volumes.shape, 9, -1), volumes=volumes)

    def face(self, cells: np.ndarray, row: int) -> Face:
        """Along the first row of nodes (0) or the last (2) in each of those cells."""
        at, weights = leggauss(_FACE_POINTS)
        values, slopes = _along_side(at)
        nodes = self.points[self.cells[cells, row]]
        lengths = np.linalg.norm(slopes @ nodes, axis=2) * weights

        # A bent slab curls across its thickness, and may touch with its edges alone.
        levels = np.linspace(0, 1, self.degree + 1)
        shares = np.trapezoid(np.eye(len(levels)), levels)
        across, _ = self._across(levels)
        in_cell = np.kron(np.eye(3)[row], values)
        motions = np.einsum("pn,lit->plint", in_cell, across[:, :2])
        return Face(
            cells=cells,
            places=np.repeat(values @ nodes, len(levels), axis=1),
            motions=motions.reshape(len(at) * len(levels), 2, -1),
            areas=np.kron(lengths, shares * self.thickness),
        )

    @property
    def _terms(self) -> list[tuple[int, int]]:
        """For each of a node's unknowns, its axis and its power of z."""
        in_plane = [(axis, power) for power in range(0, self.degree + 1, 2) for axis in (0, 1)]
        return in_plane + [(2, power) for power in range(1, self.degree, 2)]

    def _across(self, levels: Floats) -> tuple[Floats, Floats]:
        """(level, axis, term): motions, and their slopes along z. The top is at level 1."""
        values = np.zeros((len(levels), 3, len(self._terms)))
        slopes = np.zeros_like(values)
        for term, (axis, power) in enumerate(self._terms):
            shape = Polynomial.basis(power)
            values[:, axis, term] = shape(levels)
            slopes[:, axis, term] = shape.deriv()(levels) * 2 / self.thickness
        return values, slopes


def _along_side(at: Floats) -> tuple[Floats, Floats]:
    """(point, node): the shape functions, and their slopes."""
    values = np.column_stack([shape(at) for shape in _SHAPES])
    slopes = np.column_stack([shape.deriv()(at) for shape in _SHAPES])
    return values, slopes
