"""The holes that a robot's pins are loose in. Where three links meet, two hinges share one."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from strandbeest.arrays import Floats
from strandbeest.robot.robot import Closure, Joint, Robot

PIN_DAMPING_N_S_M = 4.0
"""Assumed. It stands in for the rubbing that stops an unloaded pin from whirling round its hole."""
_PLACE_DECIMALS = 7
"""In metres. Hinges that agree so far are on one pin."""


class End(NamedTuple):
    """One side of a hinge. A joint's parent is its first."""

    hinge: Joint | Closure
    is_first: bool
    body: str
    place: Floats


@dataclass(frozen=True, eq=False)
class Hole:
    link: str
    room: float
    """How far the pin can move from its middle."""
    ends: list[End]


def ends_of(hinge: Joint | Closure) -> tuple[End, End]:
    if isinstance(hinge, Joint):
        first = End(hinge, is_first=True, body=hinge.parent, place=hinge.position)
        second = End(hinge, is_first=False, body=hinge.child, place=np.zeros(3))
    else:
        first = End(hinge, is_first=True, body=hinge.first, place=hinge.on_first)
        second = End(hinge, is_first=False, body=hinge.second, place=hinge.on_second)
    return first, second


def loose_holes(robot: Robot) -> list[Hole]:
    slides = {joint.child: joint for joint in robot.joints if joint.kind == "slide"}
    ends = defaultdict(list)
    for hinge in robot.hinges:
        if hinge.pin is None:
            continue
        rooms = (hinge.pin.room_in_first, hinge.pin.room_in_second)
        for end, room in zip(ends_of(hinge), rooms, strict=True):
            if not room:
                continue
            slide = slides.get(end.body)
            link = slide.parent if slide else end.body
            x, _, z = (slide.position if slide else end.place).tolist()
            ends[link, room, round(x, _PLACE_DECIMALS), round(z, _PLACE_DECIMALS)].append(end)
    return [Hole(link=link, room=room, ends=own) for (link, room, _, _), own in ends.items()]
