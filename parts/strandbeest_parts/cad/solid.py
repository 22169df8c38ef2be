"""A part's solid."""

from dataclasses import replace
from functools import lru_cache

import cadquery as cq

from strandbeest_parts import lettering
from strandbeest_parts.cad.wires import face
from strandbeest_parts.outline import grown
from strandbeest_parts.part import Part, Prism

_CUT_TOLERANCE_MM = 1e-4
"""Faces that are nearer than this count as one when holes are cut."""
_LETTER_TOLERANCE_MM = 0.05
"""Letters need not be as true as the outlines that fit together."""


def solid(part: Part, hole_compensation: float = 0.0) -> cq.Solid:
    """`hole_compensation` widens every hole by that much, for printers that make them small."""
    holes = [_raised(_widened(hole, hole_compensation)) for hole in part.holes]
    shape = _blank(part)
    if holes:
        shape = shape.cut(*holes, tol=_CUT_TOLERANCE_MM)
    (result,) = shape.Solids()
    return result.copy()  # a shape keeps its first mesh, so each caller gets its own


@lru_cache(maxsize=2)
def _blank(part: Part) -> cq.Shape:
    """The part with its label, but without its holes."""
    first, *others = (_raised(prism) for prism in part.material)
    blank = first.fuse(*others).clean() if others else first
    letters = _raised_letters(part)
    return blank.cut(*letters) if letters else blank


def _raised_letters(part: Part) -> list[cq.Solid]:
    if part.label is None:
        return []
    floor = part.label.z - lettering.DEPTH
    solids = []
    for letter in lettering.letters(part):
        bottom = face(letter, z=floor, tolerance=_LETTER_TOLERANCE_MM)
        solids.append(cq.Solid.extrudeLinear(bottom, (0, 0, lettering.DEPTH)))
    return solids


def _widened(hole: Prism, extra: float) -> Prism:
    bottom = grown(hole.outline_at(0), extra / 2)
    top = grown(hole.outline_at(1), extra / 2)
    taper = (top.area / bottom.area) ** 0.5
    return replace(hole, outline=bottom, taper=taper)


def _raised(prism: Prism) -> cq.Solid:
    bottom = face(prism.outline, z=prism.bottom)
    if prism.taper == 1:
        height = prism.top - prism.bottom
        return cq.Solid.extrudeLinear(bottom, (0, 0, height))
    top = face(prism.outline_at(1), z=prism.top)
    return cq.Solid.makeLoft([bottom.outerWire(), top.outerWire()], ruled=True)
