"""A finalized model's equations, in one (row, 3) array of positions: every vertex, and four rows a rigid body.

A rigid body's rows are its three axes and its origin, so a vertex tied to it is a fixed sum of them. A free one is
kept rigid by one very stiff element, and needs no other code.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from strandbeest.arrays import Floats
from strandbeest.deform.description import BodyId, Description, RigidBody
from strandbeest.errors import InputError
from strandbeest.fem import laws
from strandbeest.fem.elements import Elements
from strandbeest.fem.material import Material

_N_MM3_PER_N_M3, _T_PER_G, _MM_PER_M = 1e-9, 1e-6, 1e3
_STIFFER = 1e3


@dataclass(frozen=True)
class Block:
    rows: slice
    elements: Elements
    material: Material
    mass: sparse.csr_array


class System:
    def __init__(self, model: Description) -> None:
        self.model, self.blocks = model, dict[BodyId | RigidBody, Block]()
        self._for_loads = {body.id: Elements.of(body.mesh, 5) for body in model.bodies}
        starts: list[Floats] = [np.empty((0, 3))]

        def add(
            key: BodyId | RigidBody,
            start: Floats,
            elements: Elements,
            material: Material,
            mass: sparse.csr_array,
        ) -> None:
            first = sum(map(len, starts))
            self.blocks[key] = Block(slice(first, first + len(start)), elements, material, mass)
            starts.append(start)

        for body in model.bodies:
            mass = self._for_loads[body.id].mass(body.material.density_t_mm3)
            add(
                body.id,
                body.mesh.points,
                Elements.of(body.mesh, 1 if body.mesh.cells.shape[1] == 4 else 2),
                body.material,
                mass,
            )
        stiffest = _STIFFER * sum(
            each.material.youngs_modulus_mpa * each.elements.weights.sum()
            for each in self.blocks.values()
        )
        frame = Elements(
            np.arange(4)[None],
            4,
            np.zeros((1, 4)),
            np.eye(4, 3)[None, None],
            np.full((1, 1), stiffest),
        )
        for rigid in dict.fromkeys(each.rigid for each in model.constraints):
            moments = np.array(rigid.inertia_g_mm2, dtype=float)
            masses = np.append(moments.sum() / 2 - moments, rigid.mass_g) * _T_PER_G
            own = frame if rigid.mass_g else replace(frame, weights=np.zeros((1, 1)))
            add(
                rigid,
                rigid.pose_at(0)[:3].T,
                own,
                Material(1, 0, 1),
                sparse.diags_array(np.repeat(masses, 3)).tocsr(),
            )
        self.start: Floats = np.vstack(starts)
        self.mass = sparse.block_diag([each.mass for each in self.blocks.values()], "csr")
        is_axis = np.zeros(len(self.start), bool)
        for rigid in self.rigids:
            is_axis[self.blocks[rigid].rows][:3] = True
        falling = np.outer(~is_axis, np.asarray(model.gravity_m_s2)) * _MM_PER_M
        self._weight = (self.mass @ falling.ravel()).reshape(-1, 3)

    @property
    def rigids(self) -> list[RigidBody]:
        return [key for key in self.blocks if isinstance(key, RigidBody)]

    def ties(self, disabled: Collection[BodyId]) -> tuple[sparse.csr_array, np.ndarray]:
        """The matrix that puts each tied vertex where its rigid body has it, and which rows are unknown."""
        follow, unknown = (
            sparse.eye_array(len(self.start), format="lil"),
            np.ones(len(self.start), bool),
        )
        for each in (each for each in self.model.constraints if each.body not in disabled):
            rows, frame = (
                self.blocks[each.body].rows.start + each.vertices,
                self.blocks[each.rigid].rows,
            )
            follow[rows, rows], unknown[rows] = 0, False
            follow[rows, frame] = (
                np.column_stack([self.start[rows], np.ones(len(rows))])
                @ np.linalg.inv(each.rigid.pose_at(0))[:4].T
            )
        for key, block in self.blocks.items():
            if key in disabled or (isinstance(key, RigidBody) and not key.mass_g):
                unknown[block.rows] = False
        return follow.tocsr(), unknown

    def driven(self, positions: Floats, time_s: float) -> Floats:
        positions = positions.copy()
        for rigid in (rigid for rigid in self.rigids if not rigid.mass_g):
            positions[self.blocks[rigid].rows] = rigid.pose_at(time_s)[:3].T
        return positions

    def loads(self, positions: Floats, time_s: float) -> Floats:
        loads = self._weight.copy()
        for body, elements in self._for_loads.items():
            rows = self.blocks[body].rows
            for force in self.model.forces:
                points = elements.at_points(positions[rows])
                density = np.asarray(force(points.reshape(-1, 3), time_s), dtype=float)
                if (
                    density.shape not in ((3,), (points.size // 3, 3))
                    or not np.isfinite(density).all()
                ):
                    raise InputError(
                        "A force field should give one finite vector, or one for each point."
                    )
                loads[rows] += elements.load(
                    np.broadcast_to(density * _N_MM3_PER_N_M3, (points.size // 3, 3)).reshape(
                        points.shape
                    )
                )
        return loads

    def resistance(self, positions: Floats) -> Floats:
        blocks = self.blocks.values()
        return np.vstack(
            [
                b.elements.resistance(
                    laws.piola(b.material, b.elements.gradient(positions[b.rows]))
                )
                for b in blocks
            ]
        )

    def stiffness(self, positions: Floats) -> sparse.csr_array:
        blocks = self.blocks.values()
        return sparse.block_diag(
            [
                b.elements.stiffness(
                    laws.tangent(b.material, b.elements.gradient(positions[b.rows]))
                )
                for b in blocks
            ],
            "csr",
        )

    def strains(self, positions: Floats) -> list[Floats]:
        return [
            laws.green_strain(each.elements.gradient(positions[each.rows]))
            for each in self.blocks.values()
        ]

    def drag(self, positions: Floats, moved: Floats, strains: list[Floats]) -> Floats:
        """The damping's impulse, over a time in which it has `moved` here from those `strains`."""
        impulses = []
        for block, before in zip(self.blocks.values(), strains, strict=True):
            material, elements = block.material, block.elements
            impulses.append(
                material.mass_damping_per_s
                * (block.mass @ moved[block.rows].ravel()).reshape(-1, 3)
            )
            if material.stiffness_damping_s:
                impulses[-1] += elements.resistance(
                    laws.viscous(material, elements.gradient(positions[block.rows]), before)
                )
        return np.vstack(impulses)

    def damping(self, positions: Floats, strains: list[Floats]) -> sparse.csr_array:
        """The derivative of `drag`."""
        matrices = []
        for block, before in zip(self.blocks.values(), strains, strict=True):
            material, elements = block.material, block.elements
            matrices.append(block.mass * material.mass_damping_per_s)
            if material.stiffness_damping_s:
                matrices[-1] += elements.stiffness(
                    laws.viscous_tangent(material, elements.gradient(positions[block.rows]), before)
                )
        return sparse.block_diag(matrices, "csr")

    def require_held(self, disabled: Collection[BodyId]) -> None:
        """Three vertices that are not in line hold a body, and a body that is held holds the free rigid ones on it."""
        held = {rigid for rigid in self.rigids if not rigid.mass_g}
        loose = [body for body in self.model.bodies if body.id not in disabled]
        while loose:
            for body in loose:
                own = self.model.constraints_on(body.id)
                points = body.mesh.points[
                    [vertex for each in own if each.rigid in held for vertex in each.vertices]
                ]
                if len(points) >= 3 and np.linalg.matrix_rank(points - points[0], tol=1e-6) >= 2:
                    break
            else:
                low, high = np.round(
                    [loose[0].mesh.points.min(axis=0), loose[0].mesh.points.max(axis=0)], 3
                ).tolist()
                raise InputError(
                    f"Nothing holds {loose[0].name}: it needs a wall or a fixed constraint on three vertices not "
                    f"in line. It lies from {low} to {high} mm, and a wall holds only what is behind it, not on it."
                )
            loose.remove(body)
            held |= {each.rigid for each in own}
