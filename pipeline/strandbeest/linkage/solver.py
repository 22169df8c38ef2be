"""Closed-form positions. Points are complex numbers x + iy in mm, in arrays over crank angles."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.arrays import Floats, Points
from strandbeest.linkage.definition import AXIS, CRANK_PIN, FRAME, Linkage, PinRule

_ROUNDED_MM = 0.05
"""The rounded lengths of a straight beam may fail to add up by this much: 0.002 of an inch."""
_NOISE_SHARE = 4e-6
"""Of a link's size. Rounding in single precision bends a straight beam by less."""


@dataclass(frozen=True)
class Motion:
    """Where each pin is at each crank angle, or NaN where the linkage cannot close."""

    linkage: Linkage
    lengths: Mapping[str, float]
    angles: Floats
    """In radians, anticlockwise from +x."""
    pins: dict[str, Points]

    def pose(self, body: str) -> tuple[Points, Points]:
        """A body's origin, which is its first pin, and its x axis, which points at its second."""
        first, second = self.linkage.bodies[body][:2]
        origin = self.pins[first]
        if body == FRAME:
            return origin, np.ones_like(origin)
        span = self.pins[second] - origin
        return origin, span / abs(span)

    def shape(self, body: str) -> dict[str, complex]:
        """A body's pins in its own frame."""
        at_first_angle = {pin: self.pins[pin][:1] for pin in self.linkage.bodies[body]}
        origins, directions = replace(self, pins=at_first_angle).pose(body)
        shape = {}
        for pin, places in at_first_angle.items():
            offset = places[0] - origins[0]
            shape[pin] = complex(offset / directions[0])
        return shape


def whole_turn(samples: int) -> Floats:
    return np.arange(samples) * (2 * np.pi / samples)


def circles_meet(dx: Any, dy: Any, first: Any, second: Any, side: Any) -> tuple[Any, Any]:
    """The point that is `first` from the origin and `second` from (dx, dy).

    It is on the left (side 1) or the right (-1) of that line. The side is the assembly branch.
    Nothing depends on an earlier angle, so no step size can jump to the other one.
    """
    # No literal numbers here: compiled for single precision, they would drag the sums up to double.
    squared = dx * dx + dy * dy
    half_inverse = side * side / (squared + squared)
    squares_apart = (first - second) * (first + second)
    # `along` and `across` are in units of the line's own length.
    along = (squared + squares_apart) * half_inverse
    inverse = half_inverse + half_inverse
    across = side * np.sqrt(first * first * inverse - along * along)
    x = along * dx - across * dy
    y = along * dy + across * dx
    return x, y


def slackness(dx: Any, dy: Any, first: Any, second: Any) -> Any:
    """How far a triangle on the side (dx, dy) is from lying flat. Below 0 its sides cannot meet."""
    span = np.sqrt(dx * dx + dy * dy)
    to_straight = first + second - span
    to_folded = span - np.abs(first - second)
    return np.minimum(to_straight, to_folded)


def fold_cosine(first: Any, second: Any, squared_span: Any) -> Any:
    """Of the acute angle between two links whose far ends are a span apart."""
    excess = first**2 + second**2 - squared_span
    return abs(excess) / (2 * first * second)


def acute_angle_deg(cosine: Any) -> Any:
    """A cosine above 1, from links that cannot meet, gives 0."""
    return np.degrees(np.arccos(np.minimum(1, cosine)))


def is_in_line(slack: Any, size: Any) -> Any:
    """Whether three pins on one link are meant to lie in a line, from their `slackness`."""
    return (slack > -_ROUNDED_MM) & (slack < _NOISE_SHARE * size)


def in_line(dx: Any, dy: Any, first: Any, second: Any) -> tuple[Any, Any]:
    """As `circles_meet`, where the circles only touch."""
    squared = dx * dx + dy * dy
    squares_apart = (first - second) * (first + second)
    along = (squared + squares_apart) / (squared + squared)
    return along * dx, along * dy


def offset_from(dx: Any, dy: Any, along: Any, left: Any) -> tuple[Any, Any]:
    """The point `along` the line from the origin to (dx, dy), and `left` of it."""
    length = np.sqrt(dx * dx + dy * dy)
    x = (along * dx - left * dy) / length
    y = (along * dy + left * dx) / length
    return x, y


def signed_length(lengths: Mapping[str, float], name: str) -> float:
    if name == "0":
        return 0.0
    if name.startswith("-"):
        return -lengths[name[1:]]
    return lengths[name]


def solve(
    linkage: Linkage, lengths: Mapping[str, float], angles: ArrayLike, mirrored: bool = False
) -> Motion:
    """Solve a leg at many crank angles. A mirrored leg faces the other way, on the same pin."""
    angles = np.atleast_1d(np.asarray(angles, dtype=float))
    angles_as_drawn = np.pi - angles if mirrored else angles
    crank = lengths[linkage.crank] * np.exp(1j * angles_as_drawn)
    pins = {AXIS: np.zeros_like(crank), CRANK_PIN: crank}

    for pin, (x_name, y_name) in linkage.pivots.items():
        x = signed_length(lengths, x_name)
        y = signed_length(lengths, y_name)
        pins[pin] = np.full_like(crank, complex(x, y))

    with np.errstate(invalid="ignore", divide="ignore"):
        for pin, rule in linkage.pins.items():
            start, end = rule.base
            span = pins[end] - pins[start]
            dx, dy = _from_base(rule, lengths, span, is_rigid=linkage.is_rigid(pin))
            pins[pin] = pins[start] + dx + 1j * dy

    if mirrored:
        pins = {pin: -points.conj() for pin, points in pins.items()}
    return Motion(linkage=linkage, lengths=lengths, angles=angles, pins=pins)


def _from_base(
    rule: PinRule, lengths: Mapping[str, float], span: Points, is_rigid: bool
) -> tuple[Floats, Floats]:
    """Where a rule puts its pin, from its first base pin. `span` leads to its second."""
    dx = span.real
    dy = span.imag
    first_name, second_name = rule.sizes
    first = signed_length(lengths, first_name)
    second = signed_length(lengths, second_name)
    if not rule.distances:
        return offset_from(dx, dy, along=first, left=second)
    if is_rigid:
        slack = slackness(dx, dy, first, second)
        if is_in_line(slack, size=first + second).any():
            return in_line(dx, dy, first, second)
    side = 1 if rule.side == "left" else -1
    return circles_meet(dx, dy, first, second, side)
