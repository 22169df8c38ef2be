"""How far a part reaches in each direction, which is all that the bed and the ground feel of it."""

from typing import NamedTuple

import numpy as np
import shapely
from strandbeest_parts.outline import vertices

from strandbeest.arrays import Floats, Points


class Rim(NamedTuple):
    """Discs that have the same convex hull as the part. A corner is a disc with no radius."""

    centres: Points
    radii: Floats

    @classmethod
    def of(cls, shape: shapely.Geometry) -> "Rim":
        corners = vertices(shapely.convex_hull(shape))
        return cls(centres=corners, radii=np.zeros(len(corners)))

    @classmethod
    def discs(cls, centres: list[complex], radius: float) -> "Rim":
        return cls(centres=np.array(centres, complex), radii=np.full(len(centres), radius))

    def joined(self, other: "Rim") -> "Rim":
        return Rim(
            centres=np.concatenate([self.centres, other.centres]),
            radii=np.concatenate([self.radii, other.radii]),
        )

    def moved(self, to: complex = 0, turn: complex = 1, mirrored: bool = False) -> "Rim":
        """Mirror in the x axis if asked, then turn, then shift."""
        centres = self.centres.conjugate() if mirrored else self.centres
        return Rim(centres=centres * turn + to, radii=self.radii)

    def sizes(self, turns: Points) -> tuple[Floats, Floats]:
        """Its width along x and its depth along y, after each turn."""
        turned = self.centres[:, None] * turns
        return self._extent(turned.real), self._extent(turned.imag)

    def _extent(self, places: Floats) -> Floats:
        radii = self.radii[:, None]
        return (places + radii).max(axis=0) - (places - radii).min(axis=0)
