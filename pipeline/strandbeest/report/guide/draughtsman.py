"""Drawing a kit's parts and pieces."""

from functools import cache

import shapely
from matplotlib.colors import to_hex
from strandbeest_parts.lettering import letters
from strandbeest_parts.outline import vertices
from strandbeest_parts.part import Part

from strandbeest.kit.bodies import Body
from strandbeest.kit.colours import colour_of
from strandbeest.kit.kit import Kit, Piece
from strandbeest.report.guide.drawing import FADED, INK, Drawing, Mark, Placement

_SIMPLIFY_MM = 0.03
"""How far a path may stray from its outline, to save points."""
_UNMOVED = Placement()


class Draughtsman:
    """Each outline is written once for the whole page, in `paths`, and drawings refer to it."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.sections = cache(Part.sections)
        self.lettering = cache(_lettering)
        self._pose = cache(self._find_pose)
        self._shape_numbers: dict[shapely.Geometry, int] = {}

    def paths(self) -> list[str]:
        return [_svg_path(shape) for shape in self._shape_numbers]

    def colour(self, part: Part, is_faded: bool = False) -> str:
        if is_faded:
            return FADED
        return to_hex(colour_of(self.kit, part))

    def add(
        self, drawing: Drawing, shape: shapely.Geometry, fill: str, place: Placement = _UNMOVED
    ) -> None:
        if shape.is_empty:
            return
        number = self._shape_numbers.setdefault(shape, len(self._shape_numbers))
        drawing.marks.append(Mark(shape=number, fill=fill, matrix=place.svg_matrix()))
        rim = place.apply(vertices(shape.convex_hull))
        drawing.corners += rim.conj().tolist()

    def placement(self, piece: Piece, angle: float) -> Placement:
        """At that crank angle, seen from the right."""
        origin, direction = self._pose(piece.body, angle)
        x = direction * piece.turn
        quarter_turn = -1j if piece.flipped else 1j
        return Placement(at=origin + direction * piece.at, x=x, y=x * quarter_turn)

    def part(self, part: Part) -> Drawing:
        """From above, as it prints."""
        drawing = Drawing()
        for section in self.sections(part):
            self.add(drawing, section.outline, self.colour(part))
        self.add(drawing, self.lettering(part), INK)
        return drawing

    def _find_pose(self, body: Body, angle: float) -> tuple[complex, complex]:
        origins, directions = self.kit.pose(body, angle)
        return complex(origins[0]), complex(directions[0])


def _lettering(part: Part) -> shapely.MultiPolygon:
    return shapely.MultiPolygon(letters(part))


def _svg_path(shape: shapely.Geometry) -> str:
    polygons = shapely.get_parts(shape.simplify(_SIMPLIFY_MM))
    path = ""
    for ring in shapely.get_rings(polygons):
        corners = ring.coords[:-1]  # the last repeats the first
        points = " ".join(f"{x:.2f} {y:.2f}" for x, y in corners)
        path += f"M{points}Z"
    return path
