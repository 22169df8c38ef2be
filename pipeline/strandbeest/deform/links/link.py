"""One link as printed, factorised once and solved for unit loads. Any load is a sum of those.

A wrench is a force and a moment at a pin's place in the link's mid-plane, in the link's frame.
Loads that do not balance are carried by the link's own inertia, as they are in a walk.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from scipy import linalg, sparse
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.deform.links.bearing import Bore
from strandbeest.deform.links.infill import filled_mesh
from strandbeest.design.design import Design
from strandbeest.fem import laws
from strandbeest.fem.elements import Elements
from strandbeest.fem.material import Material
from strandbeest.fem.mesh import TetMesh
from strandbeest.fem.solvers import Factor
from strandbeest.strength.rigid import FreeBody, rigid_motions

_CASES_AT_ONCE = 180
"""Limits the memory that an envelope takes."""
_ON_PIN_MM = 1e-3
"""A hole whose centre is this near to a pin is its bore."""
_BORNE_BY_BORE = [0, 1, 3, 4]
"""Of a wrench: the forces and moments across the pin."""
_STRESS_FIELDS = 5
"""How many of the unit fields are stresses."""


class Responses(NamedTuple):
    """Displacements as (unknown, load), less rigid motion."""

    to_unit_loads: Floats
    to_waves: Floats
    """Smooth ones, that a buckled shape may need."""


class Envelope(NamedTuple):
    """The worst that some load cases do on a link's surface."""

    by_vertex_mpa: Floats
    by_case_mpa: Floats
    deflection_mm: float


@dataclass(frozen=True, eq=False)
class PrintedLink:
    part: Part
    mesh: TetMesh
    material: Material
    firmness: Floats
    """For each cell, its stiffness over that of solid plastic."""

    @classmethod
    def meshed(cls, part: Part, design: Design, fineness: float = 1.0) -> "PrintedLink":
        filled = filled_mesh(part, design, fineness)
        return cls(
            part=part,
            mesh=filled.mesh,
            material=Material.of(design.plastic),
            firmness=filled.firmness,
        )

    @cached_property
    def pins(self) -> Floats:
        frames = self.part.frames.values()
        return np.array([(frame.at.real, frame.at.imag, frame.z) for frame in frames])

    @cached_property
    def elements(self) -> Elements:
        return Elements.of(self.mesh)

    @cached_property
    def stiffness(self) -> sparse.csr_array:
        return self.elements.stiffness(laws.hooke(self.material), factors=self.firmness)

    @cached_property
    def surface(self) -> np.ndarray:
        """The numbers of the vertices on it."""
        return np.unique(self.mesh.faces)

    @cached_property
    def _samples(self) -> Floats:
        """(cell, point, 3): where the elements are sampled."""
        return self.elements.at_points(self.mesh.points)

    @cached_property
    def _bores(self) -> dict[int, Bore]:
        """By the pin's number. A foot may have none."""
        bores = {}
        for pin, place in enumerate(self.pins):
            for hole in self.part.holes:
                centre = hole.outline.centroid.coords[0]
                if np.allclose(centre, place[:2], atol=_ON_PIN_MM):
                    bores[pin] = Bore(
                        mesh=self.mesh,
                        centre=place,
                        radius=(hole.outline.area / np.pi) ** 0.5,
                        length=self.part.height,
                    )
        return bores

    def _loads_of(self, densities: Floats) -> Floats:
        """From (cell, point, 3, load) force densities to (unknown, load)."""
        cells, points, _, count = densities.shape
        loads = self.elements.load(densities.reshape(cells, points, -1))
        return loads.reshape(-1, count)

    @cached_property
    def wrench_loads(self) -> Floats:
        """(unknown, 6 × pin): each unit wrench, spread smoothly through the material at its pin."""
        return np.hstack([self._unit_wrenches_at(place) for place in self.pins])

    def _unit_wrenches_at(self, place: Floats) -> Floats:
        """(unknown, 6). They fade to nothing as far from the pin as the link's nearest edge."""
        arms = self._samples - place
        reach = self.part.profile.exterior.distance(shapely.Point(place[:2]))
        distances_squared = (arms[..., :2] ** 2).sum(axis=2)
        nearness = np.maximum(1 - distances_squared / reach**2, 0) ** 2
        shares = nearness * self.firmness[:, None]
        loads = self._loads_of(rigid_motions(arms) * shares[..., None, None])
        resultants = self._rigid_motions_about(place).T @ loads
        return loads @ np.linalg.inv(resultants)

    @cached_property
    def unit_loads(self) -> Floats:
        """(unknown, load): the wrenches, and then each bore's patterns of pressure."""
        pressures = [bore.unit_loads() for bore in self._bores.values()]
        return self.body.balanced(np.hstack([self.wrench_loads, *pressures]))

    def _rigid_motions_about(self, place: Floats) -> Floats:
        return rigid_motions(self.mesh.points - place).reshape(-1, 6)

    @cached_property
    def rigid_motions(self) -> Floats:
        """(unknown, 6), about the first pin."""
        return self._rigid_motions_about(self.pins[0])

    @cached_property
    def body(self) -> FreeBody:
        motions = rigid_motions(self._samples - self.pins[0])
        momenta = self._loads_of(motions * self.firmness[:, None, None, None])
        return FreeBody(motions=self.rigid_motions, momenta=momenta)

    def _waves(self) -> Floats:
        """(unknown, load): squares and cubes of x and y, out of the link's plane and across it."""
        centred = self._samples - self._samples.mean(axis=(0, 1))
        scaled = centred / np.ptp(self.mesh.points)
        x, y, _ = scaled.transpose(2, 0, 1)
        densities = []
        for degree in (2, 3):
            for power in range(degree + 1):
                wave = x**power * y ** (degree - power)
                densities.append(wave[..., None] * (0, 0, 1))
        for wave in (x**2, x**3):
            densities.append(wave[..., None] * (0, 1, 0))
        return self.body.balanced(self._loads_of(np.stack(densities, axis=-1)))

    def _springs(self) -> sparse.csr_array:
        """Balanced loads need no support, so a spring on six far-flung unknowns carries nothing."""
        _, pivots = linalg.qr(self.rigid_motions.T, mode="r", pivoting=True)
        anchors = pivots[:6]
        rates = self.stiffness.diagonal()[anchors]
        return sparse.csr_array((rates, (anchors, anchors)), shape=self.stiffness.shape)

    @cached_property
    def responses(self) -> Responses:
        loads = np.hstack([self.unit_loads, self._waves()])
        moved = Factor(self.stiffness + self._springs()).solve(loads)
        bent = self.body.without_rigid_motion(moved)
        count = self.unit_loads.shape[1]
        return Responses(to_unit_loads=bent[:, :count], to_waves=bent[:, count:])

    @property
    def wrench_responses(self) -> Floats:
        """(unknown, 6 × pin): the displacements under each unit wrench."""
        return self.responses.to_unit_loads[:, : 6 * len(self.pins)]

    @cached_property
    def flexibility(self) -> Floats:
        """Each pin's shift and turn for each unit wrench."""
        return self.wrench_loads.T @ self.wrench_responses

    def shares(self, wrenches: Floats) -> Floats:
        """From (case, pin, 6) to how much of each unit load.

        A pin presses on half of its bore, as a cosine.
        """
        spread = wrenches.copy()
        pressures = []
        for pin, bore in self._bores.items():
            pressures.append(bore.shares(wrenches[:, pin]))
            spread[:, pin, _BORNE_BY_BORE] = 0
        return np.hstack([spread.reshape(len(spread), -1), *pressures])

    @cached_property
    def _unit_fields(self) -> Floats:
        """(8, surface vertex, load): five stresses, and the displacement.

        The squares of those stresses add up to that of von Mises's.
        """
        moved = self.responses.to_unit_loads.reshape(len(self.mesh.points), -1)
        at_nodes = Elements.of(self.mesh, degree=None)
        along_x, along_y, along_z = at_nodes.averaged_slopes(counted=self.firmness == 1)
        xx, yx, zx = _by_component(along_x[self.surface] @ moved)
        xy, yy, zy = _by_component(along_y[self.surface] @ moved)
        xz, yz, zz = _by_component(along_z[self.surface] @ moved)
        shears = [
            (2 * zz - xx - yy) / 3**0.5,
            xx - yy,
            xy + yx,
            xz + zx,
            yz + zy,
        ]
        _, shear_modulus = self.material.lame
        stresses = 3**0.5 * shear_modulus * np.array(shears)
        displacements = _by_component(moved[self.surface])
        return np.vstack([stresses, displacements]).astype(np.float32)

    def envelope(self, wrenches: Floats) -> Envelope:
        """Under (case, pin, 6) wrenches. All is kept squared until the end."""
        shares = self.shares(wrenches).astype(np.float32)
        field_count, _, load_count = self._unit_fields.shape
        fields = self._unit_fields.reshape(-1, load_count)
        by_vertex = np.zeros(len(self.surface))
        by_case = []
        deflection = 0.0
        batch_count = len(shares) // _CASES_AT_ONCE + 1
        for batch in np.array_split(shares, batch_count):
            values = (fields @ batch.T).reshape(field_count, -1, len(batch))
            stress = _sum_of_squares(values[:_STRESS_FIELDS])
            moved = _sum_of_squares(values[_STRESS_FIELDS:])
            by_vertex = np.maximum(by_vertex, stress.max(axis=1))
            by_case.append(stress.max(axis=0))
            deflection = max(deflection, float(moved.max()))
        return Envelope(
            by_vertex_mpa=np.sqrt(by_vertex),
            by_case_mpa=np.sqrt(np.concatenate(by_case)),
            deflection_mm=deflection**0.5,
        )


def _by_component(values: Floats) -> Floats:
    """From (vertex, 3 × load) to (3, vertex, load)."""
    return values.reshape(len(values), 3, -1).swapaxes(0, 1)


def _sum_of_squares(values: Floats) -> Floats:
    """From (field, vertex, case) to (vertex, case)."""
    return np.einsum("kvc,kvc->vc", values, values)
