"""Simple shapes for contact with the ground, in a part's own frame and in mm."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from strandbeest_parts.outline import bow
from strandbeest_parts.part import Family, Part

from strandbeest.kit.kit import Kit
from strandbeest.robot.robot import Shape, translation
from strandbeest.robot.walker.feet import foot_shapes

_BOXED_FAMILIES = (Family.PLATE, Family.DECK, Family.BATTERY, Family.PAYLOAD, Family.WEB)


def feet_of(kit: Kit, part: Part) -> list[str]:
    return kit.design.linkage.soles_on(part.name) if part.family is Family.LINK else []


def colliders_of(kit: Kit, part: Part) -> Iterator[Shape]:
    if part.family in _BOXED_FAMILIES:
        slab = part.material[0]
        left, bottom, right, top = slab.outline.bounds
        middle = (bottom + top) / 2 * 1j
        yield _box("box", left + middle, right + middle, top - bottom, slab.top)
    if part.family is not Family.LINK:
        return
    radius, feet = kit.design.file.feet.radius, feet_of(kit, part)
    for foot in feet:
        yield from foot_shapes(part, foot, kit.design.foot_radius_mm, kit.design.file.feet.contact)
    for bar in kit.plan.bars[part.name]:
        line = bow(
            part.frames[bar.start].at, part.frames[bar.end].at, bar.sagitta, 3 if bar.sagitta else 2
        )
        width = kit.design.file.links.width
        for end, inner, pin in ((0, 1, bar.start), (-1, -2, bar.end)):
            if pin in feet:  # stop short, so that a box's corner never lands before the foot does
                line[end] += (line[inner] - line[end]) * min(
                    0.45, 2 * radius / abs(line[inner] - line[end])
                )
                width = min(width, 2 * radius)
        for index, (start, stop) in enumerate(pairwise(line)):
            yield _box(f"bar-{bar.start}-{bar.end}-{index + 1}", start, stop, width, part.height)


def _box(name: str, start: complex, end: complex, width: float, height: float) -> Shape:
    middle, x = (start + end) / 2, (end - start) / abs(end - start)
    transform = translation(np.array([middle.real, middle.imag, height / 2]))
    transform[:2, :2] = [[x.real, -x.imag], [x.imag, x.real]]
    return Shape(name, "box", transform, (abs(end - start), width, height))
