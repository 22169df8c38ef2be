"""Simple shapes for contact with the ground, in a part's own frame and in mm."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from strandbeest_parts.family import Family
from strandbeest_parts.outline import bow
from strandbeest_parts.part import Part

from strandbeest.kit.kit import Kit
from strandbeest.robot.robot import Shape, translation
from strandbeest.robot.walker.feet import foot_shapes

_BOXED_FAMILIES = (Family.PLATE, Family.DECK, Family.BATTERY, Family.PAYLOAD, Family.WEB)
_MOST_CUT_SHARE = 0.45
"""The most that a box is cut short by at a foot. Under half, so that two cuts still leave a box."""


def feet_of(kit: Kit, part: Part) -> list[str]:
    if part.family is not Family.LINK:
        return []
    return kit.design.linkage.soles_on(part.name)


def colliders_of(kit: Kit, part: Part) -> Iterator[Shape]:
    if part.family in _BOXED_FAMILIES:
        yield _bounding_box(part)
    elif part.family is Family.LINK:
        design = kit.design
        for foot in feet_of(kit, part):
            yield from foot_shapes(part, foot, design.foot_radius_mm, design.file.feet.contact)
        yield from _bar_boxes(kit, part)


def _bounding_box(part: Part) -> Shape:
    """Of the part's first slab."""
    slab = part.material[0]
    left, bottom, right, top = slab.outline.bounds
    middle = (bottom + top) / 2 * 1j
    return _box(
        "box",
        start=left + middle,
        end=right + middle,
        width=top - bottom,
        height=slab.top,
    )


def _bar_boxes(kit: Kit, link: Part) -> Iterator[Shape]:
    """One box for each straight bar, and two for each bowed one."""
    feet = feet_of(kit, link)
    foot_diameter = 2 * kit.design.bare_foot_radius_mm
    for bar in kit.plan.bars[link.name]:
        line = bow(
            start=link.frames[bar.start].at,
            end=link.frames[bar.end].at,
            sagitta=bar.sagitta,
            count=3 if bar.sagitta else 2,
        )
        # A box stops short of a foot, so that its corner never lands before the foot does.
        if bar.start in feet:
            line[0] = _cut_short(line[0], toward=line[1], by=foot_diameter)
        if bar.end in feet:
            line[-1] = _cut_short(line[-1], toward=line[-2], by=foot_diameter)
        width = kit.design.link_width_mm
        if bar.start in feet or bar.end in feet:
            width = min(width, foot_diameter)
        for number, (start, end) in enumerate(pairwise(line), start=1):
            name = f"bar-{bar.start}-{bar.end}-{number}"
            yield _box(name, start=start, end=end, width=width, height=link.height)


def _cut_short(end: complex, *, toward: complex, by: float) -> complex:
    span = toward - end
    share = min(_MOST_CUT_SHARE, by / abs(span))
    return end + span * share


def _box(name: str, *, start: complex, end: complex, width: float, height: float) -> Shape:
    middle = (start + end) / 2
    length = abs(end - start)
    along = (end - start) / length
    transform = translation(np.array([middle.real, middle.imag, height / 2]))
    transform[:2, 0] = [along.real, along.imag]
    transform[:2, 1] = [-along.imag, along.real]
    return Shape(name=name, kind="box", body_from_shape=transform, size=(length, width, height))
