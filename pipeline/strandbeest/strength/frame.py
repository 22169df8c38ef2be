"""One link as a small frame of Timoshenko beams, solved for unit wrenches at its pins.

Each node has six unknowns: three shifts and three turns. A wrench is as `leg.py` has it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from strandbeest_parts.link import Eye

from strandbeest.arrays import Floats, Points
from strandbeest.catalogue.plastics import Plastic
from strandbeest.strength.beams import Beams
from strandbeest.strength.buckling import Shapes, of_unit_stiffness
from strandbeest.strength.rigid import FreeBody, into_axes, rigid_motions, shift

_RIM_POINTS = 8
"""Round each eye, where the deflection is looked at."""


@dataclass(frozen=True, eq=False)
class Frame:
    beams: Beams
    eyes: Mapping[str, Eye]
    plastic: Plastic

    @property
    def _unknown_count(self) -> int:
        return 6 * len(self.beams.nodes)

    @property
    def _wrench_count(self) -> int:
        return 6 * len(self.eyes)

    @cached_property
    def _at_ends(self) -> Floats:
        """(2, beam, 6, unknown): how each beam's start and end move, in its own axes."""
        by_node = np.eye(self._unknown_count).reshape(-1, 6, self._unknown_count)
        along_arms = shift(_in_space(self.beams.arms)).swapaxes(2, 3)
        return along_arms @ into_axes(self.beams.directions) @ by_node[self.beams.ends.T]

    @cached_property
    def _to_middles(self) -> Floats:
        """(beam, 6, 6): from a wrench at a beam's end to the same at its middle."""
        return shift(np.outer(self.beams.lengths / 2, (1, 0, 0)))

    @cached_property
    def _strains(self) -> Floats:
        """(beam, 6, unknown): how its ends move apart, as seen at its middle."""
        starts, ends = self._at_ends
        forward = self._to_middles.swapaxes(1, 2)
        return np.linalg.inv(forward) @ ends - forward @ starts

    @cached_property
    def _rates(self) -> Floats:
        """(beam, 6): the stiffness against each strain. At a beam's middle, none is coupled."""
        sections = self.beams.sections
        lengths = self.beams.lengths
        young = self.plastic.youngs_modulus_mpa
        shear = young / (2 * (1 + self.plastic.poisson_ratio))
        swayed = lengths**2 / (12 * young)
        per_length = [
            1 / (young * sections.area),
            swayed / sections.about_z + 1 / (shear * sections.sheared_along_y),
            swayed / sections.about_y + 1 / (shear * sections.sheared_along_z),
            1 / (shear * sections.torsion),
            1 / (young * sections.about_y),
            1 / (young * sections.about_z),
        ]
        return 1 / (lengths * np.array(per_length)).T

    @cached_property
    def _stiffness(self) -> Floats:
        strains = np.concatenate(self._strains)
        return (strains.T * self._rates.ravel()) @ strains

    @cached_property
    def _body(self) -> FreeBody:
        """Each beam's mass is at its ends, and a pin has that of the half of its eye beyond."""
        sections = self.beams.sections
        area = sections.area
        polar = sections.about_y + sections.about_z
        nothing = np.zeros_like(area)
        per_length = np.stack([area, area, area, polar, nothing, nothing], axis=1)
        halves = per_length * self.beams.lengths[:, None] / 2
        motions = np.concatenate(shift(_in_space(self.beams.nodes)).swapaxes(1, 2))
        at_ends = self._at_ends.reshape(-1, self._unknown_count)
        momenta = (at_ends.T * np.tile(halves.ravel(), 2)) @ (at_ends @ motions)
        for pin, eye in enumerate(self.eyes.values()):
            shifts = slice(6 * pin, 6 * pin + 3)
            beyond = np.pi * eye.outside**2 / 8 - np.pi * eye.hole**2 / 4
            momenta[shifts] += max(beyond, 0) * (area / sections.width).mean() * motions[shifts]
        return FreeBody(motions=motions, momenta=momenta)

    def _responses_to(self, loads: Floats) -> Floats:
        """Less rigid motion. Balanced loads need no support, so the first node may be held."""
        moved = np.zeros_like(loads)
        moved[6:] = np.linalg.solve(self._stiffness[6:, 6:], self._body.balanced(loads)[6:])
        return self._body.without_rigid_motion(moved)

    @cached_property
    def _responses(self) -> Floats:
        """(unknown, 6 × pin), to each unit wrench."""
        return self._responses_to(np.eye(self._unknown_count, self._wrench_count))

    @property
    def flexibility(self) -> Floats:
        """Each pin's shift and turn for each unit wrench."""
        return self._responses[: self._wrench_count]

    @cached_property
    def inner_wrenches(self) -> Floats:
        """(beam, 6, 6 × pin): what each carries at its middle, in its own axes."""
        return self._rates[..., None] * (self._strains @ self._responses)

    def deflection_mm(self, wrenches: Floats) -> float:
        """The most under (case, pin, 6) wrenches, on the bars' edges and the eyes' rims."""
        round_rim = np.exp(2j * np.pi * np.arange(_RIM_POINTS) / _RIM_POINTS)
        rims = np.outer([eye.outside / 2 for eye in self.eyes.values()], round_rim)
        to_edge = 0.5j * self.beams.sections.width * self.beams.directions
        to_start = self.beams.arms[0] * self.beams.directions
        arms = np.concatenate([rims.ravel(), to_start + to_edge, to_start - to_edge])
        pins = np.repeat(np.arange(len(self.eyes)), _RIM_POINTS)
        nodes = np.concatenate([pins, *[self.beams.ends[:, 0]] * 2])
        by_node = self._responses.reshape(-1, 6, self._wrench_count)
        fields = rigid_motions(_in_space(arms)) @ by_node[nodes]
        moved = fields.swapaxes(0, 1) @ wrenches.reshape(len(wrenches), -1).T
        return float(np.einsum("kpc,kpc->pc", moved, moved).max() ** 0.5)

    @cached_property
    def shapes(self) -> Shapes:
        """Those that unit wrenches give, and those of an even load across each bar."""
        bent = np.hstack([self._responses, self._responses_to(self._bar_loads())])
        shapes = np.hstack([self._body.motions, of_unit_stiffness(bent, self._stiffness)])
        return Shapes(at_pins=shapes[: self._wrench_count], stiffening=self._stiffening(shapes))

    def _bar_loads(self) -> Floats:
        """(unknown, 2 × bar): along y and along z."""
        across = self._at_ends[:, :, 1:3].sum(axis=0)
        _, first_beams = np.unique(self.beams.bars, return_index=True)
        return np.concatenate(np.add.reduceat(across, first_beams)).T

    def _stiffening(self, shapes: Floats) -> Floats:
        """Tension resists a slope, and bending in the plane couples a slope with a twist.

        The moments are semitangential, so that beams may meet at an angle.
        """
        at_ends = self._at_ends @ shapes
        changes = (at_ends[1] - at_ends[0]).swapaxes(0, 1)
        _, sway, rise, twist, bend, _ = changes
        _, _, _, roll, pitch, _ = at_ends.mean(axis=0).swapaxes(0, 1)
        lengths = self.beams.lengths
        by_pin = self.inner_wrenches.reshape(len(lengths), 6, -1, 6)
        tension, shear, _, _, _, moment = by_pin[..., :2].transpose(1, 2, 3, 0)
        gyration_squared = self.beams.sections.about_z / self.beams.sections.area
        terms = [
            (tension / lengths, sway, sway),
            (tension / lengths, rise, rise),
            (tension / lengths * gyration_squared, twist, twist),
            (shear, rise, roll),
            (moment, pitch, twist),
            (-moment, bend, roll),
        ]
        # A rigid arm tilts with its node, and carries its beam's force.
        for arm, moved in zip(self.beams.arms * [[1], [-1]], at_ends, strict=True):
            _, _, _, about_x, about_y, about_z = moved.swapaxes(0, 1)
            arm_rise = arm.imag[:, None] * about_x - arm.real[:, None] * about_y
            terms.append((-tension, about_y, arm_rise))
            terms.append((shear, about_x, arm_rise))
            terms.append((tension * arm.real + shear * arm.imag, about_z, about_z))
        total = sum((first.T * size[..., None, :]) @ second for size, first, second in terms)
        return (total + np.swapaxes(total, 2, 3)) / 2


def _in_space(points: Points) -> Floats:
    return np.stack([points.real, points.imag, np.zeros(points.shape)], axis=-1)
