"""What a part weighs as printed: its solid, less the air in its sparse core. Units are g and mm."""

import math
from collections.abc import Iterator
from itertools import pairwise

import shapely
from strandbeest_parts.part import Part, Prism

from strandbeest.design.design import Design
from strandbeest.design.schema import Printing
from strandbeest.kit.inertia import NOTHING, Inertia, prism_inertia

_LINE_WIDTH_MM = 0.45
_SOLID_BELOW_MM2 = 70
"""Slicers fill a smaller island of core solidly."""
_ANCHOR_MM = 0.19
"""Sparse infill runs along the wall to grip it, which adds about this much wall. Fitted to PrusaSlicer."""


def as_made(part: Part, volume: Inertia, design: Design) -> Inertia:
    """`volume` is the part's solid at unit density. A bought part has its listed mass spread evenly through it."""
    if part.kind != "printed":
        return volume * (part.mass_g / volume.mass)
    core = sum(map(prism_inertia, sparse_core(part, design.file.print)), NOTHING)
    return (volume + core * (design.file.print.infill - 1)) * design.density_g_mm3


def outline_volume(part: Part) -> Inertia:
    """The solid at unit density from the outlines alone, for when there is no time to build it."""
    return sum(map(prism_inertia, part.sections(up_tapers=0.5)), NOTHING)


def sparse_core(part: Part, printing: Printing) -> Iterator[Prism]:
    """What lies inside the perimeters, and further than the solid layers from any floor or roof."""
    spacing = _LINE_WIDTH_MM - printing.layer_height * (1 - math.pi / 4)
    wall, skin = printing.perimeters * spacing, printing.solid_layers * printing.layer_height
    sections = part.sections(up_tapers=0.5)
    insides = [section.outline.buffer(-wall, quad_segs=4) for section in sections]
    levels = {round(z + shift, 6) for each in sections for z in (each.bottom, each.top) for shift in (-skin, 0, skin)}
    for bottom, top in pairwise(sorted(z for z in levels if skin - 1e-6 <= z <= part.height - skin + 1e-6)):
        near = [
            inside
            for inside, section in zip(insides, sections, strict=True)
            if section.bottom - skin < (bottom + top) / 2 < section.top + skin
        ]
        for island in shapely.get_parts(shapely.intersection_all(near)):
            if island.area > _SOLID_BELOW_MM2:
                core = island.buffer(-_ANCHOR_MM, quad_segs=4) if printing.infill else island
                if not core.is_empty:
                    yield Prism(core, bottom, top)
