"""What a part weighs as printed: its solid, less the air in its sparse core. Units are g and mm."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import shapely
from strandbeest_parts.part import Kind, Part, Prism

from strandbeest.catalogue.plastics import Plastic
from strandbeest.design.schema import Printing
from strandbeest.kit.kit import Kit
from strandbeest.kit.mass.inertia import NOTHING, Inertia, prism_inertia

_LINE_WIDTH_MM = 0.45
_SOLID_BELOW_MM2 = 70
"""Slicers fill a smaller island of core solidly."""
# These three are fitted to PrusaSlicer 2.5.
_ANCHOR_MM, _ANCHOR_POWER = 0.47, 0.4
"""Infill runs along the wall to grip it, which thickens the wall by this much times that power of the infill."""
_BRIDGE_MM = 0.38
"""The first solid layer over the core is a bridge, and is this thick whatever the layer height."""


def as_made(part: Part, volume: Inertia, printing: Printing, plastic: Plastic) -> Inertia:
    """`volume` is the part's solid at unit density. A bought part has its listed mass spread evenly through it."""
    if part.kind is not Kind.PRINTED:
        return volume * (part.mass_g / volume.mass)
    core = sum(map(prism_inertia, sparse_core(part, printing)), NOTHING)
    laid = volume + core * (printing.infill - 1)
    density_g_mm3 = plastic.density_g_cm3 / 1000
    return laid * ((1 - _never_laid_mm3(part, printing) / laid.mass) * density_g_mm3)


def _rounding_mm(printing: Printing) -> float:
    """A line of plastic has round edges, so it holds as much as a square one this much narrower."""
    return printing.layer_height * (1 - math.pi / 4)


def _never_laid_mm3(part: Part, printing: Printing) -> float:
    """The grooves between layers on every wall, and the widening of the holes."""
    walls = sum(
        each.outline.length * (each.top - each.bottom) for each in part.sections(up_tapers=0.5)
    )
    bores = sum(each.outline.length * (each.top - each.bottom) for each in part.holes)
    return (walls * _rounding_mm(printing) + bores * printing.hole_compensation) / 2


def outline_inertias(kit: Kit) -> dict[Part, Inertia]:
    return {
        part: _from_outlines(part, kit.design.file.print, kit.plastic_of(part))
        for part in kit.quantities
    }


@lru_cache(maxsize=2048)
def _from_outlines(part: Part, printing: Printing, plastic: Plastic) -> Inertia:
    return as_made(part, outline_volume(part), printing, plastic)


def outline_volume(part: Part) -> Inertia:
    """The solid at unit density from the outlines alone, for when there is no time to build it."""
    return sum(map(prism_inertia, part.sections(up_tapers=0.5)), NOTHING)


def sparse_core(part: Part, printing: Printing) -> Iterator[Prism]:
    """What lies inside the perimeters, and further than the solid layers from any floor or roof."""
    spacing = _LINE_WIDTH_MM - _rounding_mm(printing)
    wall, skin = printing.perimeters * spacing, printing.solid_layers * printing.layer_height
    anchor = _ANCHOR_MM * printing.infill**_ANCHOR_POWER
    sections = part.sections(up_tapers=0.5)
    insides = [section.outline.buffer(-wall, quad_segs=4) for section in sections]
    roof = skin + _BRIDGE_MM - printing.layer_height
    levels = {
        round(z + shift, 6)
        for each in sections
        for z in (each.bottom, each.top)
        for shift in (-roof, skin)
    }
    for bottom, top in pairwise(
        sorted(z for z in levels if skin - 1e-6 <= z <= part.height - roof + 1e-6)
    ):
        near = [
            inside
            for inside, section in zip(insides, sections, strict=True)
            if section.bottom - roof < (bottom + top) / 2 < section.top + skin
        ]
        for island in shapely.get_parts(shapely.intersection_all(near)):
            if island.area > _SOLID_BELOW_MM2:
                core = island.buffer(-anchor, quad_segs=4)
                if not core.is_empty:
                    yield Prism(core, bottom, top)
