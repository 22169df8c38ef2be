"""A drawing, as the template writes it. It is in mm, with y down as SVG has it."""

from dataclasses import dataclass, field

import numpy as np

FADED = "#eceae4"
INK = "#20282c"
WRONG = "#e8452c"

_BORDER_MM = 1
_LETTER_WIDTH = 0.62
"""Assumed, as a share of the text's size."""
_LINE_HEIGHT = 1.2
"""Assumed, as a share of the text's size."""
_PLACES = 3


@dataclass(frozen=True)
class Placement:
    """Where a shape's origin goes and where its own axes point, with y up."""

    at: complex = 0
    x: complex = 1
    y: complex = 1j

    def apply(self, points: np.ndarray) -> np.ndarray:
        return self.at + self.x * points.real + self.y * points.imag

    def on_shape(self, point: complex) -> complex:
        """A point of the drawing, in the shape's own axes."""
        offset = point - self.at
        return complex((offset / self.x).real, (offset / self.y).real)

    def from_behind(self) -> "Placement":
        """With left and right exchanged."""
        return Placement(
            at=-self.at.conjugate(),
            x=-self.x.conjugate(),
            y=-self.y.conjugate(),
        )

    def svg_matrix(self) -> tuple[float, ...]:
        x = _y_down(self.x)
        y = _y_down(self.y)
        at = _y_down(self.at)
        return x.real, x.imag, y.real, y.imag, at.real, at.imag


@dataclass(frozen=True)
class Mark:
    shape: int
    """Its place in `Draughtsman.paths`."""
    fill: str
    matrix: tuple[float, ...]


@dataclass(frozen=True)
class Note:
    text: str
    at: complex
    leader_from: complex | None


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float


@dataclass
class Drawing:
    marks: list[Mark] = field(default_factory=list)
    """From the back to the front."""
    notes: list[Note] = field(default_factory=list)
    corners: list[complex] = field(default_factory=list)
    """The points that `box` must hold."""
    text_size: float = 5.0

    @property
    def box(self) -> Box:
        points = np.array(self.corners)
        return Box(
            left=_to_tenths(points.real.min() - _BORDER_MM),
            top=_to_tenths(points.imag.min() - _BORDER_MM),
            width=_to_tenths(np.ptp(points.real) + 2 * _BORDER_MM),
            height=_to_tenths(np.ptp(points.imag) + 2 * _BORDER_MM),
        )

    def note(self, text: str, at: complex, leader_from: complex | None = None) -> None:
        """Here y is up. The text is centred on `at`, or starts there if a leader points to it."""
        at = _y_down(at)
        size = complex(_LETTER_WIDTH * len(text), _LINE_HEIGHT) * self.text_size
        if leader_from is None:
            top_left = at - size / 2
        else:
            leader_from = _y_down(leader_from)
            top_left = at - 0.5j * size.imag
        self.notes.append(Note(text=text, at=at, leader_from=leader_from))
        self.corners += [top_left, top_left + size]

    def put_over(self, background: "Drawing") -> None:
        self.marks = background.marks + self.marks
        self.corners = background.corners + self.corners


def _to_tenths(value: float) -> float:
    return float(np.round(value, 1))


def _y_down(point: complex) -> complex:
    return complex(round(point.real, _PLACES), round(-point.imag, _PLACES))
