"""One link as printed, factorised once and solved for unit loads. Any load on it is then a sum of those.

A wrench is a force and a moment at a pin's place in the link's mid-plane, in the link's frame. Loads that do not
balance are carried by the link's own inertia, as they are in a walk.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy import linalg, sparse
from strandbeest_parts.outline import xy
from strandbeest_parts.part import Part

from strandbeest.arrays import Floats
from strandbeest.cad import cq, face
from strandbeest.deform.links import bearing
from strandbeest.design.design import Design
from strandbeest.fem import laws
from strandbeest.fem.elements import Elements
from strandbeest.fem.material import Material
from strandbeest.fem.mesh import TetMesh
from strandbeest.fem.meshing import ROUND_A_HOLE, mesh_plate
from strandbeest.fem.solvers import Factor
from strandbeest.kit.mass.printed import sparse_core

_SOFTEST_CORE = 1e-3
_NARROWEST_CORE_MM = 1.0
"""A slicer fills a narrower gap solidly."""
_CASES_AT_ONCE = 180


@dataclass(frozen=True, eq=False)
class PrintedLink:
    part: Part
    mesh: TetMesh
    material: Material
    firmness: Floats
    """For each cell, its stiffness over that of solid plastic."""

    @classmethod
    def meshed(cls, part: Part, design: Design, fineness: float = 1.0) -> "PrintedLink":
        """The walls and skins are solid. The core's stiffness goes with the square of the infill."""
        printing, outline = design.file.print, part.profile
        core = [
            each.outline
            for each in sparse_core(part, printing)
            if each.bottom < part.height / 2 < each.top
        ]
        core = (
            shapely.union_all(core).buffer(-_NARROWEST_CORE_MM / 2).buffer(_NARROWEST_CORE_MM / 2)
        )
        cores = [each for each in shapely.get_parts(core) if each.area and printing.infill < 1]
        skin = printing.solid_layers * printing.layer_height if cores else part.height / 4
        levels = np.interp(
            np.linspace(0, 3, 3 * int(np.ceil(fineness)) + 1),
            range(4),
            [0, skin, part.height - skin, part.height],
        )
        faces = [face(outline, 0), *(face(core, 0, 0.12) for core in cores)]
        mesh = mesh_plate(
            cq.Compound.makeCompound(faces),
            levels.tolist(),
            0.4 * design.file.links.width / fineness,
            ROUND_A_HOLE * fineness,
        )
        x, y, z = mesh.points[mesh.cells].mean(axis=1).T
        in_core = shapely.contains_xy(shapely.MultiPolygon(cores), x, y) & (
            abs(z - part.height / 2) < part.height / 2 - skin
        )
        firmness = np.where(in_core, max(printing.infill**2, _SOFTEST_CORE), 1.0)
        return cls(part, mesh, Material.of(design.plastic), firmness)

    @cached_property
    def pins(self) -> Floats:
        return np.array(
            [(frame.at.real, frame.at.imag, frame.z) for frame in self.part.frames.values()]
        )

    @cached_property
    def elements(self) -> Elements:
        return Elements.of(self.mesh)

    @cached_property
    def stiffness(self) -> sparse.csr_array:
        return self.elements.stiffness(laws.hooke(self.material), self.firmness)

    @cached_property
    def _bores(self) -> dict[int, bearing.Bore]:
        """By the pin's number. A foot may have none."""
        holes = {
            complex(*hole.outline.centroid.coords[0]): hole.outline for hole in self.part.holes
        }
        return {
            pin: bearing.Bore(self.mesh, place, (outline.area / np.pi) ** 0.5, self.part.height)
            for pin, place in enumerate(self.pins)
            for at, outline in holes.items()
            if np.allclose(xy([at]), place[:2], atol=1e-3)
        }

    @cached_property
    def wrench_loads(self) -> Floats:
        """(unknown, 6 × pin): each unit wrench, spread smoothly through the material round its pin."""
        points, loads = self.elements.at_points(self.mesh.points), []
        for place in self.pins:
            reach = self.part.profile.exterior.distance(shapely.Point(place[:2]))
            share = np.maximum(1 - ((points - place)[..., :2] ** 2).sum(axis=2) / reach**2, 0) ** 2
            fields = (
                _rigid_motions(points - place) * (share * self.firmness[:, None])[..., None, None]
            )
            spread = self.elements.load(fields.reshape(*share.shape, -1)).reshape(-1, 6)
            loads.append(
                spread
                @ np.linalg.inv(_rigid_motions(self.mesh.points - place).reshape(-1, 6).T @ spread)
            )
        return np.hstack(loads)

    @cached_property
    def unit_loads(self) -> Floats:
        """(unknown, load): the wrenches, and then each bore's patterns of pressure."""
        return self.balanced(
            np.hstack([self.wrench_loads, *(bore.unit_loads() for bore in self._bores.values())])
        )

    @cached_property
    def rigid_motions(self) -> Floats:
        """(unknown, 6), about the first pin."""
        return _rigid_motions(self.mesh.points - self.pins[0]).reshape(-1, 6)

    @cached_property
    def _momenta(self) -> Floats:
        fields = (
            _rigid_motions(self.elements.at_points(self.mesh.points) - self.pins[0])
            * self.firmness[:, None, None, None]
        )
        return self.elements.load(fields.reshape(*fields.shape[:2], -1)).reshape(-1, 6)

    def balanced(self, loads: Floats) -> Floats:
        return loads - self._momenta @ np.linalg.solve(
            self.rigid_motions.T @ self._momenta, self.rigid_motions.T @ loads
        )

    def without_rigid_motion(self, moved: Floats) -> Floats:
        return moved - self.rigid_motions @ np.linalg.solve(
            self._momenta.T @ self.rigid_motions, self._momenta.T @ moved
        )

    @cached_property
    def responses(self) -> tuple[Floats, Floats]:
        """(unknown, load) displacements under the unit loads, and under smooth waves that a buckled shape may need."""
        points = self.elements.at_points(self.mesh.points)
        x, y, _ = ((points - points.mean(axis=(0, 1))) / np.ptp(self.mesh.points)).transpose(
            2, 0, 1
        )
        sideways = [x**a * y ** (degree - a) for degree in (2, 3) for a in range(degree + 1)]
        fields = np.stack(
            [each[..., None] * (0, 0, 1) for each in sideways]
            + [each[..., None] * (0, 1, 0) for each in (x**2, x**3)],
            -1,
        )
        waves = self.balanced(
            self.elements.load(fields.reshape(*x.shape, -1)).reshape(self.mesh.points.size, -1)
        )
        # Balanced loads need no support, so a spring on six far-flung unknowns carries nothing.
        anchors = linalg.qr(self.rigid_motions.T, mode="r", pivoting=True)[1][:6]
        springs = sparse.csr_array(
            (self.stiffness.diagonal()[anchors], (anchors, anchors)), self.stiffness.shape
        )
        moved = Factor(self.stiffness + springs).solve(np.hstack([self.unit_loads, waves]))
        first, second = np.split(
            self.without_rigid_motion(moved), [self.unit_loads.shape[1]], axis=1
        )
        return first, second

    @cached_property
    def flexibility(self) -> Floats:
        """Each pin's shift and turn for each unit wrench."""
        return self.wrench_loads.T @ self.responses[0][:, : self.wrench_loads.shape[1]]

    def shares(self, wrenches: Floats) -> Floats:
        """From (case, pin, 6) to how much of each unit load. A pin presses on half of its bore, as a cosine."""
        spread, pressures = wrenches.copy(), []
        for pin, bore in self._bores.items():
            pressures.append(bore.shares(wrenches[:, pin]))
            spread[:, pin, [0, 1, 3, 4]] = 0
        return np.hstack([spread.reshape(len(spread), -1), *pressures])

    @cached_property
    def surface(self) -> np.ndarray:
        return np.unique(self.mesh.faces)

    @cached_property
    def _unit_fields(self) -> Floats:
        """(8, surface vertex, load): five stresses whose squares add up to von Mises's, and the displacement."""
        moved, at_nodes = (
            self.responses[0].reshape(len(self.mesh.points), -1),
            Elements.of(self.mesh, None),
        )
        slopes = [
            each[self.surface] @ moved for each in at_nodes.averaged_slopes(self.firmness == 1)
        ]
        (xx, yx, zx), (xy_, yy, zy), (xz, yz, zz) = (
            each.reshape(len(each), 3, -1).swapaxes(0, 1) for each in slopes
        )
        shears = [(2 * zz - xx - yy) / 3**0.5, xx - yy, xy_ + yx, xz + zx, yz + zy]
        stresses = 3**0.5 * self.material.lame[1] * np.array(shears)
        return np.vstack(
            [stresses, moved[self.surface].reshape(len(self.surface), 3, -1).swapaxes(0, 1)]
        ).astype(np.float32)

    def envelope(self, wrenches: Floats) -> tuple[Floats, Floats, float]:
        """The peak stress at each surface vertex, that in each case, and the largest deflection."""
        shares, fields = self.shares(wrenches).astype(np.float32), self._unit_fields
        by_vertex, by_case, deflection = np.zeros(len(self.surface)), [], 0.0
        for some in np.array_split(shares, len(shares) // _CASES_AT_ONCE + 1):
            values = (fields.reshape(-1, some.shape[1]) @ some.T).reshape(8, -1, len(some))
            stress, moved = (
                np.einsum("kvc,kvc->vc", each, each) for each in (values[:5], values[5:])
            )
            by_vertex, deflection = (
                np.maximum(by_vertex, stress.max(axis=1)),
                max(deflection, float(moved.max())),
            )
            by_case.append(stress.max(axis=0))
        return np.sqrt(by_vertex), np.sqrt(np.concatenate(by_case)), deflection**0.5


def _rigid_motions(arms: Floats) -> Floats:
    """From (..., 3) to (..., 3, 6): how each point moves under three shifts and three turns."""
    turns = np.cross(np.eye(3), arms[..., None, :]).swapaxes(-1, -2)
    return np.concatenate([np.broadcast_to(np.eye(3), turns.shape), turns], axis=-1)
