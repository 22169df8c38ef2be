"""A part's name as outlines. The font ships with Matplotlib, so every machine cuts the same letters."""

from functools import reduce
from pathlib import Path

import matplotlib
import shapely
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from strandbeest_parts.outline import moved
from strandbeest_parts.part import Part

DEPTH = 0.4
_SMALLEST_SIZE = 3.6  # below this a stroke is too thin for a 0.4 mm nozzle
_DRAWN_SIZE = 40  # Matplotlib flattens curves to a fixed tolerance, so draw large and shrink
_FONT = FontProperties(
    fname=Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans-Bold.ttf"
)


def letters(part: Part) -> list[shapely.Polygon]:
    """The whole name if there is room, or else its last word, or else nothing."""
    if (label := part.label) is None:
        return []
    face = next(slab.outline for slab in part.sections() if abs(slab.top - label.z) < 1e-6).buffer(
        -0.8
    )
    for text in (part.name, part.name.split("-")[-1]):
        glyphs, size = word(text, label.at, label.direction, label.width, label.height)
        if size >= _SMALLEST_SIZE and face.contains(glyphs):
            return list(shapely.get_parts(glyphs))
    return []


def word(
    text: str, centre: complex, direction: complex, width: float, height: float
) -> tuple[shapely.Geometry, float]:
    """As large as fits the room, and the font size that this gives."""
    rings = TextPath((0, 0), text, _DRAWN_SIZE, _FONT).to_polygons()
    glyphs = reduce(shapely.symmetric_difference, map(shapely.Polygon, rings))
    left, bottom, right, top = glyphs.bounds
    scale = min(width / (right - left), height / (top - bottom), 6 / _DRAWN_SIZE)
    turn = scale * direction
    return moved(
        glyphs, centre - complex(left + right, bottom + top) / 2 * turn, turn
    ), scale * _DRAWN_SIZE
