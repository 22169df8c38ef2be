"""Printed cross-sections: a box of solid walls and skins round a softer core. Lengths are in mm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from strandbeest.arrays import Floats

_SHEAR_SHARE = 5 / 6
"""Of a rectangle's area, which is as good as evenly sheared."""


@dataclass(frozen=True, eq=False)
class Sections:
    """One for each beam. Every figure is that of the solid section that is as stiff.

    A beam runs along x. It is wide along y, in the link's plane, and thick along z.
    """

    width: Floats
    thickness: float
    core_width: Floats
    core_thickness: float
    core_firmness: float

    def _moment(self, *, width_power: int, thickness_power: int) -> Floats:
        whole = self.width**width_power * self.thickness**thickness_power
        core = self.core_width**width_power * self.core_thickness**thickness_power
        return whole - (1 - self.core_firmness) * core

    @cached_property
    def area(self) -> Floats:
        return self._moment(width_power=1, thickness_power=1)

    @cached_property
    def about_y(self) -> Floats:
        """The second moment of area, for bending out of the link's plane."""
        return self._moment(width_power=1, thickness_power=3) / 12

    @cached_property
    def about_z(self) -> Floats:
        return self._moment(width_power=3, thickness_power=1) / 12

    @cached_property
    def sheared_along_y(self) -> Floats:
        """The area that bears it: the skins and the core."""
        core_thickness = np.where(self.core_width > 0, self.core_thickness, 0)
        thickness = self.thickness - (1 - self.core_firmness) * core_thickness
        return _SHEAR_SHARE * self.width * thickness

    @cached_property
    def sheared_along_z(self) -> Floats:
        """The area that bears it: the walls and the core."""
        width = self.width - (1 - self.core_firmness) * self.core_width
        return _SHEAR_SHARE * width * self.thickness

    @cached_property
    def torsion(self) -> Floats:
        """Saint-Venant's constant: Bredt's for the tube, plus that of its sides and its core."""
        wall = (self.width - self.core_width) / 2
        skin = (self.thickness - self.core_thickness) / 2
        mean_width = self.width - wall
        mean_thickness = self.thickness - skin
        tube = 2 * (mean_width * mean_thickness) ** 2 / (mean_width / skin + mean_thickness / wall)
        sides = 2 * (mean_width * skin**3 + mean_thickness * wall**3) / 3
        solid = _rectangle_torsion(self.width, self.thickness)
        hollow = np.where(self.core_width > 0, np.minimum(tube + sides, solid), solid)
        return hollow + self.core_firmness * (solid - hollow)

    @cached_property
    def stress_per_load(self) -> Floats:
        """(beam, 6): the peak stress for each unit of a wrench. Shear forces count for none."""
        nothing = np.zeros_like(self.width)
        # As in a thin plate, whose stress is then at the middles of its wide sides.
        twisted = np.minimum(self.width, self.thickness) / self.torsion
        bent_about_y = self.thickness / 2 / self.about_y
        bent_about_z = self.width / 2 / self.about_z
        stresses = [1 / self.area, nothing, nothing, twisted, bent_about_y, bent_about_z]
        return np.column_stack(stresses)


def _rectangle_torsion(width: Floats, thickness: float) -> Floats:
    """The usual fit to Saint-Venant's series, good to 0.5%."""
    long = np.maximum(width, thickness)
    short = np.minimum(width, thickness)
    ratio = short / long
    return long * short**3 * (1 / 3 - 0.21 * ratio * (1 - ratio**4 / 12))
