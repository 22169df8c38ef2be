"""A part's solid."""

from dataclasses import replace
from functools import lru_cache

import cadquery as cq

from strandbeest_parts import lettering
from strandbeest_parts.cad.wires import face
from strandbeest_parts.outline import grown
from strandbeest_parts.part import Part, Prism


def solid(part: Part, hole_compensation: float = 0.0) -> cq.Solid:
    """`hole_compensation` widens every hole by that much, for printers that make them small."""
    holes = [_raised(_widened(hole, hole_compensation)) for hole in part.holes]
    (result,) = (_blank(part).cut(*holes, tol=1e-4) if holes else _blank(part)).Solids()
    return result.copy()  # a shape keeps its first mesh, so each caller gets its own


@lru_cache(maxsize=2)
def _blank(part: Part) -> cq.Shape:
    first, *others = (_raised(prism) for prism in part.material)
    blank = first.fuse(*others).clean() if others else first
    if part.label and (letters := lettering.letters(part)):
        floor = part.label.z - lettering.DEPTH
        blank = blank.cut(
            *(
                cq.Solid.extrudeLinear(face(each, floor, 0.05), (0, 0, lettering.DEPTH))
                for each in letters
            )
        )
    return blank


def _widened(hole: Prism, extra: float) -> Prism:
    bottom, top = (grown(hole.outline_at(end), extra / 2) for end in (0, 1))
    return replace(hole, outline=bottom, taper=(top.area / bottom.area) ** 0.5)


def _raised(prism: Prism) -> cq.Solid:
    bottom = face(prism.outline, prism.bottom)
    if prism.taper == 1:
        return cq.Solid.extrudeLinear(bottom, (0, 0, prism.top - prism.bottom))
    return cq.Solid.makeLoft(
        [bottom.outerWire(), face(prism.outline_at(1), prism.top).outerWire()], ruled=True
    )
