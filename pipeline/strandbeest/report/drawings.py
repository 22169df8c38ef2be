"""Drawings of a kit's pieces for the assembly guide. They are in mm, with y down as SVG has it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

import numpy as np
import shapely
from matplotlib.colors import to_hex
from scipy.optimize import isotonic_regression
from strandbeest_parts.lettering import letters
from strandbeest_parts.outline import moved, vertices
from strandbeest_parts.part import Family, Part

from strandbeest.kit.colours import colour_of
from strandbeest.kit.kit import Kit, Piece

FADED, INK, WRONG = "#eceae4", "#20282c", "#e8452c"
_STACK_REACH_MM = 7.5
_ROW_MM = 2.9


@dataclass(frozen=True)
class Mark:
    shape: int
    """Its place in `Draughtsman.shapes`."""
    fill: str
    matrix: tuple[float, ...] = (1, 0, 0, -1, 0, 0)


@dataclass(frozen=True)
class Note:
    text: str
    at: complex
    leader_from: complex | None = None


@dataclass
class Drawing:
    marks: list[Mark] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    corners: list[complex] = field(default_factory=list)
    text_size: float = 5.0

    @property
    def box(self) -> list[float]:
        """Left, top, width and height."""
        points = np.array(self.corners)
        return np.round(
            [
                points.real.min() - 1,
                points.imag.min() - 1,
                *np.ptp([points.real, points.imag], axis=1) + 2,
            ],
            1,
        ).tolist()

    def note(self, text: str, at: complex, leader_from: complex | None = None) -> None:
        """Here y is up. The text is centred, or starts at `at` if a leader points from something to it."""
        self.notes.append(
            Note(text, _down(at), None if leader_from is None else _down(leader_from))
        )
        size = complex(0.62 * len(text), 1.2) * self.text_size
        start = _down(at) - (size / 2 if leader_from is None else 0.5j * size.imag)
        self.corners += [start, start + size]


class Draughtsman:
    """Each outline's path is written once for the whole page, in `shapes`, and drawings refer to it."""

    def __init__(self, kit: Kit) -> None:
        self.kit, self.shapes = kit, dict[shapely.Geometry, int]()
        self._sections, self._letters = (
            cache(Part.sections),
            cache(lambda part: shapely.MultiPolygon(letters(part))),
        )
        self.pose = cache(
            lambda body, angle: tuple(complex(each[0]) for each in kit.pose(body, angle))
        )

    def paths(self) -> list[str]:
        return [
            "".join(
                "M" + " ".join(f"{x:.2f} {y:.2f}" for x, y in ring.coords[:-1]) + "Z"
                for ring in shapely.get_rings(shapely.get_parts(shape.simplify(0.03)))
            )
            for shape in self.shapes
        ]

    def colour(self, part: Part) -> str:
        return to_hex(colour_of(self.kit, part))

    def add(
        self,
        drawing: Drawing,
        shape: shapely.Geometry,
        fill: str,
        at: complex = 0,
        x: complex = 1,
        y: complex = 1j,
    ) -> None:
        """`x` and `y` are where the shape's own axes point, with y up."""
        if not shape.is_empty:
            matrix = tuple(
                value for each in map(_down, (x, y, at)) for value in (each.real, each.imag)
            )
            drawing.marks.append(
                Mark(self.shapes.setdefault(shape, len(self.shapes)), fill, matrix)
            )
            rim = vertices(shape.convex_hull)
            drawing.corners += (at + x * rim.real + y * rim.imag).conj().tolist()

    def axes(self, piece: Piece, angle: float) -> tuple[complex, complex, complex]:
        """A piece's origin and its x and y axes, seen from the right."""
        origin, direction = self.pose(piece.body, angle)
        return (
            origin + direction * piece.at,
            direction * piece.turn,
            direction * piece.turn * (-1j if piece.flipped else 1j),
        )

    def part(self, part: Part) -> Drawing:
        """From above, as it prints."""
        drawing = Drawing()
        for section in self._sections(part):
            self.add(drawing, section.outline, self.colour(part))
        self.add(drawing, self._letters(part), INK)
        return drawing

    def face(
        self, pieces: Iterable[Piece], angle: float, from_left: bool, faded: Collection[Piece] = ()
    ) -> Drawing:
        """Along the pins."""
        layers = []
        for piece in pieces:
            fill, sign = (
                FADED if piece in faded else self.colour(piece.part),
                -1 if from_left else 1,
            )
            sections = self._sections(piece.part)
            layers += [
                (sign * np.mean(piece.w_range(each.bottom, each.top)), piece, each.outline, fill)
                for each in sections
            ]
            if piece.part.label and piece.flipped == from_left and piece not in faded:
                layers.append(
                    (sign * piece.w_at(piece.part.label.z), piece, self._letters(piece.part), INK)
                )
        drawing = Drawing()
        for _, piece, shape, fill in sorted(layers, key=lambda layer: layer[0]):
            self.add(
                drawing,
                shape,
                fill,
                *(-each.conjugate() if from_left else each for each in self.axes(piece, angle)),
            )
        return drawing

    def plan(self, pieces: Iterable[Piece], angle: float, faded: Collection[Piece]) -> Drawing:
        """From above, with the front at the top of the page."""
        boxes = []
        for piece in pieces:
            at, x, y = self.axes(piece, angle)
            for prism in piece.part.material:
                own = vertices(prism.outline)
                rim, (low, high) = (
                    at + x * own.real + y * own.imag,
                    piece.w_range(prism.bottom, prism.top),
                )
                fill = FADED if piece in faded else self.colour(piece.part)
                boxes.append(
                    (
                        fill != FADED,
                        piece.part.family is not Family.DECK,
                        rim.imag.max(),
                        fill,
                        shapely.box(low, rim.real.min(), high, rim.real.max()),
                    )
                )
        drawing = Drawing(text_size=7)
        for fill, group in groupby(sorted(boxes, key=lambda box: box[:3]), lambda box: box[3]):
            shapes = [box[4] for box in group]
            for shape in [shapely.union_all(shapes)] if fill == FADED else shapes:
                left, bottom = shape.bounds[:2]
                self.add(
                    drawing,
                    shapely.set_precision(moved(shape, -complex(left, bottom)), 0.01),
                    fill,
                    complex(left, bottom),
                )
        drawing.note("front", 1j * (6 - min(corner.imag for corner in drawing.corners)))
        return drawing

    def stack(
        self,
        rows: Sequence[tuple[Piece, str]],
        pin: complex,
        angle: float,
        upward: int,
        faded: Collection[Piece] = (),
    ) -> Drawing:
        """A cut along one pin, with each piece named. `upward` is 1 if w runs up the page, and else -1."""
        drawing, anchors = Drawing(text_size=2.3), []
        for piece, text in rows:
            at, x, y = self.axes(piece, angle)
            cut = moved(
                self._cut(piece.part, complex(((pin - at) / x).real, ((pin - at) / y).real)),
                1j * piece.w,
                1,
                piece.flipped,
            )
            cut = moved(cut, mirrored=upward < 0)
            self.add(drawing, cut, FADED if piece in faded else self.colour(piece.part))
            corners = vertices(cut)
            outermost = corners[corners.real > corners.real.max() - 0.01]
            anchors.append(
                (
                    complex(corners.real.max(), (outermost.imag.min() + outermost.imag.max()) / 2),
                    text,
                )
            )
        anchors.sort(key=lambda anchor: anchor[0].imag)
        rungs = np.arange(len(anchors)) * _ROW_MM
        heights = (
            isotonic_regression([anchor.imag for anchor, _ in anchors] - rungs).x + rungs
        )  # near, yet apart
        for (anchor, text), height in zip(anchors, heights, strict=True):
            drawing.note(text, complex(_STACK_REACH_MM + 4, height), anchor)
        return drawing

    def _cut(self, part: Part, through: complex) -> shapely.Geometry:
        """Across x and up z, from a point on the part."""
        solid, empty = list[shapely.Polygon](), list[shapely.Polygon]()
        for shapes, prisms in ((solid, part.material), (empty, part.holes)):
            for prism in prisms:
                for row in shapely.get_parts(
                    moved(prism.outline, -through).intersection(
                        shapely.LineString([(-_STACK_REACH_MM, 0), (_STACK_REACH_MM, 0)])
                    )
                ):
                    if row.length:
                        left, _, right, _ = row.bounds
                        corners = [
                            (left, prism.bottom),
                            (right, prism.bottom),
                            (right * prism.taper, prism.top),
                            (left * prism.taper, prism.top),
                        ]
                        shapes.append(shapely.Polygon(np.round(corners, 3)))
        return shapely.union_all(solid).difference(shapely.union_all(empty))


def _down(point: complex) -> complex:
    return complex(round(point.real, 3), round(-point.imag, 3))
