"""A leg's links: flat bars between pins, with a round foot where one ends on the ground."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from strandbeest_parts.outline import bar, bow, disc, filleted
from strandbeest_parts.part import Family, Frame, Label, Part, Prism, remembered
from strandbeest_parts.shoe import ShoeSize, ridge

FILLET = 3.0


@dataclass(frozen=True)
class Eye:
    """A pin's place on a link, the diameter of the material round it, and that of its hole (0 for none)."""

    at: complex
    outside: float
    hole: float
    shoe: ShoeSize | None = None


@dataclass(frozen=True)
class Bar:
    start: str
    end: str
    sagitta: float = 0.0


@remembered
def link(
    name: str,
    pins: tuple[tuple[str, Eye], ...],
    bars: tuple[Bar, ...],
    width: float,
    thickness: float,
) -> Part:
    eyes = dict(pins)
    shapes = [disc(eye.outside, eye.at) for eye in eyes.values()]
    for each in bars:
        start, end = eyes[each.start], eyes[each.end]
        # A bar narrows toward a small foot, or its end would reach the ground first.
        shapes.append(
            bar(start.at, end.at, min(width, start.outside), each.sagitta, min(width, end.outside))
        )
    ridges = [prism for eye in eyes.values() if eye.shoe for prism in ridge(eye.shoe, eye.at)]
    return Part(
        name,
        Family.LINK,
        (Prism(filleted(shapes, FILLET), 0, thickness), *ridges),
        tuple(Prism(disc(eye.hole, eye.at), 0, thickness) for eye in eyes.values() if eye.hole),
        {pin: Frame(eye.at, thickness / 2) for pin, eye in eyes.items()},
        _label(eyes, bars, width, thickness),
    )


def _label(eyes: Mapping[str, Eye], bars: Collection[Bar], width: float, thickness: float) -> Label:
    longest = max(bars, key=lambda each: abs(eyes[each.end].at - eyes[each.start].at))
    start, end = eyes[longest.start], eyes[longest.end]
    span = end.at - start.at
    middle = complex(bow(start.at, end.at, longest.sagitta, 3)[1])
    room = abs(span) - max(start.outside, end.outside) - 2
    return Label(
        middle, span / abs(span), thickness, room, min(width, start.outside, end.outside) - 2.6
    )
