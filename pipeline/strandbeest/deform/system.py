"""A finalized model's equations, in one (row, 3) array of positions.

There is a row for every vertex, and four for a rigid body. Those are its three axes and its origin,
so a vertex tied to it is a fixed sum of them. A free one is kept rigid by one very stiff element,
and needs no other code.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from strandbeest.arrays import Floats
from strandbeest.deform.description import (
    BodyId,
    DeformableBody,
    Description,
    ForceField,
    RigidBody,
)
from strandbeest.errors import InputError
from strandbeest.fem import laws
from strandbeest.fem.elements import Elements
from strandbeest.fem.material import Material
from strandbeest.units import MM_PER_M

_N_MM3_PER_N_M3 = 1e-9
_T_PER_G = 1e-6
_STIFFER = 1e3
"""A free rigid body's element, over all the deformable bodies together."""
_LOAD_DEGREE = 5
"""Masses and loads are integrated exactly to this."""
_UNIT_MATERIAL = Material(youngs_modulus_mpa=1, poisson_ratio=0, density_kg_m3=1)
"""For a rigid body's element, whose stiffness is all in its weight."""


@dataclass(frozen=True)
class Block:
    """One body's share of the equations. Its methods take the whole system's rows."""

    rows: slice
    start: Floats
    """Its own rows' reference positions."""
    elements: Elements
    material: Material
    mass: sparse.csr_array

    def deformation(self, positions: Floats) -> Floats:
        """The deformation gradient, as (cell, point, 3, 3)."""
        return self.elements.gradient(positions[self.rows])

    def resistance(self, positions: Floats) -> Floats:
        stress = laws.piola(self.material, self.deformation(positions))
        return self.elements.resistance(stress)

    def stiffness(self, positions: Floats) -> sparse.csr_array:
        tangent = laws.tangent(self.material, self.deformation(positions))
        return self.elements.stiffness(tangent)

    def drag(self, positions: Floats, *, moved: Floats, strain: Floats) -> Floats:
        mass_moved = self.mass @ moved[self.rows].ravel()
        impulse = self.material.mass_damping_per_s * mass_moved.reshape(-1, 3)
        if self.material.stiffness_damping_s:
            stress = laws.viscous(self.material, self.deformation(positions), strain)
            impulse += self.elements.resistance(stress)
        return impulse

    def damping(self, positions: Floats, *, strain: Floats) -> sparse.csr_array:
        matrix = self.mass * self.material.mass_damping_per_s
        if self.material.stiffness_damping_s:
            tangent = laws.viscous_tangent(self.material, self.deformation(positions), strain)
            matrix += self.elements.stiffness(tangent)
        return matrix


class System:
    def __init__(self, model: Description) -> None:
        self.model = model
        self.rigids = list(dict.fromkeys(each.rigid for each in model.constraints))
        self.blocks: dict[BodyId | RigidBody, Block] = {}
        self._for_loads: dict[BodyId, Elements] = {}
        for body in model.bodies:
            self._add_deformable(body)
        rigid_stiffness = _STIFFER * sum(
            block.material.youngs_modulus_mpa * block.elements.weights.sum()
            for block in self.blocks.values()
        )
        for rigid in self.rigids:
            self._add_rigid(rigid, stiffness=rigid_stiffness if rigid.mass_g else 0.0)

        blocks = self.blocks.values()
        self.start: Floats = np.vstack([block.start for block in blocks])
        self.mass = sparse.block_diag([block.mass for block in blocks], format="csr")
        self._weight = self._weight_under(np.asarray(model.gravity_m_s2))

    def _add_deformable(self, body: DeformableBody) -> None:
        mesh = body.mesh
        for_loads = Elements.of(mesh, degree=_LOAD_DEGREE)
        self._for_loads[body.id] = for_loads
        self.blocks[body.id] = Block(
            rows=self._next_rows(len(mesh.points)),
            start=mesh.points,
            elements=Elements.of(mesh, degree=1 if mesh.is_linear else 2),
            material=body.material,
            mass=for_loads.mass(body.material.density_t_mm3),
        )

    def _add_rigid(self, rigid: RigidBody, stiffness: float) -> None:
        moments = np.array(rigid.inertia_g_mm2, dtype=float)
        on_axes = moments.sum() / 2 - moments
        masses = np.append(on_axes, rigid.mass_g) * _T_PER_G
        # This element's deformation gradient is just the three axes.
        element = Elements(
            cells=np.arange(4)[None],
            count=4,
            values=np.zeros((1, 4)),
            slopes=np.eye(4, 3)[None, None],
            weights=np.full((1, 1), stiffness),
        )
        self.blocks[rigid] = Block(
            rows=self._next_rows(4),
            start=_axes_and_origin(rigid, time_s=0),
            elements=element,
            material=_UNIT_MATERIAL,
            mass=sparse.diags_array(np.repeat(masses, 3)).tocsr(),
        )

    def _next_rows(self, count: int) -> slice:
        first = sum(len(block.start) for block in self.blocks.values())
        return slice(first, first + count)

    def _weight_under(self, gravity_m_s2: Floats) -> Floats:
        """A rigid body's axes are directions, so they do not fall."""
        falls = np.ones(len(self.start), dtype=bool)
        for rigid in self.rigids:
            first = self.blocks[rigid].rows.start
            falls[first : first + 3] = False
        accelerations = np.outer(falls, gravity_m_s2) * MM_PER_M
        weight = self.mass @ accelerations.ravel()
        return weight.reshape(-1, 3)

    def ties(self, disabled: Collection[BodyId]) -> tuple[sparse.csr_array, np.ndarray]:
        """The matrix that puts tied vertices where their rigid bodies are, and the unknown rows."""
        follow = sparse.eye_array(len(self.start), format="lil")
        unknown = np.ones(len(self.start), dtype=bool)
        for constraint in self.model.constraints:
            if constraint.body in disabled:
                continue
            tied = self.blocks[constraint.body].rows.start + constraint.vertices
            frame = self.blocks[constraint.rigid].rows
            homogeneous = np.column_stack([self.start[tied], np.ones(len(tied))])
            rigid_from_world = np.linalg.inv(constraint.rigid.pose_at(0))
            follow[tied, tied] = 0
            follow[tied, frame] = homogeneous @ rigid_from_world.T
            unknown[tied] = False
        for key, block in self.blocks.items():
            is_driven = isinstance(key, RigidBody) and not key.mass_g
            if is_driven or key in disabled:
                unknown[block.rows] = False
        return follow.tocsr(), unknown

    def driven(self, positions: Floats, time_s: float) -> Floats:
        """With each rigid body that is not free put where it is at that time."""
        positions = positions.copy()
        for rigid in self.rigids:
            if not rigid.mass_g:
                positions[self.blocks[rigid].rows] = _axes_and_origin(rigid, time_s)
        return positions

    def loads(self, positions: Floats, time_s: float) -> Floats:
        loads = self._weight.copy()
        for body, elements in self._for_loads.items():
            rows = self.blocks[body].rows
            for force in self.model.forces:
                points = elements.at_points(positions[rows])
                loads[rows] += elements.load(_density_n_mm3(force, points, time_s))
        return loads

    def resistance(self, positions: Floats) -> Floats:
        return np.vstack([block.resistance(positions) for block in self.blocks.values()])

    def stiffness(self, positions: Floats) -> sparse.csr_array:
        """The derivative of `resistance`."""
        matrices = [block.stiffness(positions) for block in self.blocks.values()]
        return sparse.block_diag(matrices, format="csr")

    def strains(self, positions: Floats) -> list[Floats]:
        return [laws.green_strain(block.deformation(positions)) for block in self.blocks.values()]

    def drag(self, positions: Floats, moved: Floats, strains: list[Floats]) -> Floats:
        """The damping's impulse, over a time in which it has `moved` here from those `strains`."""
        impulses = []
        for block, strain in zip(self.blocks.values(), strains, strict=True):
            impulses.append(block.drag(positions, moved=moved, strain=strain))
        return np.vstack(impulses)

    def damping(self, positions: Floats, strains: list[Floats]) -> sparse.csr_array:
        """The derivative of `drag`."""
        matrices = []
        for block, strain in zip(self.blocks.values(), strains, strict=True):
            matrices.append(block.damping(positions, strain=strain))
        return sparse.block_diag(matrices, format="csr")


def _axes_and_origin(rigid: RigidBody, time_s: float) -> Floats:
    return rigid.pose_at(time_s)[:3].T


def _density_n_mm3(force: ForceField, points: Floats, time_s: float) -> Floats:
    """At (cell, point, 3) `points`, and in that shape."""
    listed = points.reshape(-1, 3)
    density = np.asarray(force(listed, time_s), dtype=float)
    has_right_shape = density.shape in ((3,), listed.shape)
    if not has_right_shape or not np.isfinite(density).all():
        raise InputError("A force field should give one finite vector, or one for each point.")
    at_each = np.broadcast_to(density * _N_MM3_PER_N_M3, listed.shape)
    return at_each.reshape(points.shape)
