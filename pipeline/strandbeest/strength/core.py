"""A printed link's sparse core, within its solid walls and skins."""

import math
from dataclasses import dataclass

import shapely
from strandbeest_parts.link import Eye
from strandbeest_parts.part import Part

from strandbeest.design.schema import Printing
from strandbeest.kit.mass.printed import sparse_core

_SOFTEST_CORE = 1e-3
"""Of solid plastic's stiffness. Even an empty core keeps this, so that it can be solved for."""
_NARROWEST_CORE_MM = 1.0
"""A slicer fills a narrower gap solidly."""


@dataclass(frozen=True)
class Core:
    outlines: list[shapely.Polygon]
    """Halfway up the link. A solid link has none."""
    skin: float
    """How thick the solid layers on each face are, in mm."""
    firmness: float
    """Its stiffness over that of solid plastic, which goes with the square of the infill."""

    @classmethod
    def of(cls, part: Part, printing: Printing) -> "Core":
        return cls(
            outlines=_outlines(part, printing),
            skin=printing.solid_layers * printing.layer_height,
            firmness=max(printing.infill**2, _SOFTEST_CORE),
        )

    def wall_round(self, eye: Eye) -> float:
        """The least solid plastic between its hole and the core, in mm."""
        centre = shapely.Point(eye.at.real, eye.at.imag)
        distances = [outline.distance(centre) for outline in self.outlines]
        return min(distances, default=math.inf) - eye.hole / 2


def _outlines(part: Part, printing: Printing) -> list[shapely.Polygon]:
    if printing.infill >= 1:
        return []
    middle = part.height / 2
    prisms = sparse_core(part, printing)
    outlines = [prism.outline for prism in prisms if prism.bottom < middle < prism.top]
    half_gap = _NARROWEST_CORE_MM / 2
    wide_enough = shapely.union_all(outlines).buffer(-half_gap).buffer(half_gap)
    return [core for core in shapely.get_parts(wide_enough) if core.area]
