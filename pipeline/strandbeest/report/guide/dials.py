"""Pictures of where a crank's pins are at the start."""

from dataclasses import dataclass

import numpy as np
from strandbeest_parts.outline import bar, disc

from strandbeest.kit.bodies import Side
from strandbeest.report.guide.draughtsman import Draughtsman
from strandbeest.report.guide.drawing import FADED, INK, Drawing

# A dial is a diagram, so its sizes are not the crank's.
_TEXT_MM = 4
_FACE_DIAMETER_MM = 44
_HAND_LENGTH_MM = 16
_HAND_WIDTH_MM = 0.8
_PIN_DIAMETER_MM = 8
_FRONT_NOTE_MM = 30
_PIN_COLOUR = "#f7cc6b"


@dataclass(frozen=True)
class Dial:
    picture: Drawing
    angles_deg: list[float]
    """Of each pin, from the front and over the top."""
    clockwise: bool
    """Which way the crank turns to walk forward."""


def dial(draw: Draughtsman, side: Side) -> Dial:
    """Seen from outside that side."""
    design = draw.kit.design
    is_left = side is Side.LEFT
    start_deg = np.degrees(draw.kit.start_angle(side))
    angles_deg = [(phase + start_deg) % 360 for phase in design.pin_phases_deg]
    return Dial(
        picture=_picture(draw, angles_deg, front=-1 if is_left else 1),
        angles_deg=angles_deg,
        clockwise=(design.travel_per_turn_mm > 0) == is_left,
    )


def _picture(draw: Draughtsman, angles_deg: list[float], front: int) -> Drawing:
    """`front` is 1 if the front is on the right of the page, and else -1."""
    picture = Drawing(text_size=_TEXT_MM)
    draw.add(picture, disc(_FACE_DIAMETER_MM), FADED)
    numbers_at: dict[complex, list[str]] = {}
    for number, angle in enumerate(np.radians(angles_deg), start=1):
        at = _HAND_LENGTH_MM * complex(front * np.cos(angle), np.sin(angle))
        draw.add(picture, bar(start=0, end=at, width=_HAND_WIDTH_MM), INK)
        draw.add(picture, disc(_PIN_DIAMETER_MM, centre=at), _PIN_COLOUR)
        numbers_at.setdefault(at, []).append(str(number))
    for at, numbers in numbers_at.items():
        picture.note(",".join(numbers), at=at)
    picture.note("front", at=_FRONT_NOTE_MM * front)
    return picture
