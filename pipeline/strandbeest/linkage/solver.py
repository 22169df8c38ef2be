"""Closed-form positions. Points are complex numbers x + iy in mm, in arrays over the crank angle."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.arrays import Floats, Points
from strandbeest.linkage.definition import AXIS, CRANK_PIN, FRAME, Linkage

_ROUNDED_MM = 0.05
"""The rounded lengths of a straight beam may fail to add up by this much: 0.002 of an inch."""
_NOISE_SHARE = 4e-6
"""Of a link's size. Rounding in single precision bends a straight beam by less."""


@dataclass(frozen=True)
class Motion:
    """Where each pin is at each crank angle (radians, anticlockwise from +x). NaN where the linkage cannot close."""

    linkage: Linkage
    lengths: Mapping[str, float]
    angles: Floats
    pins: dict[str, Points]

    def pose(self, body: str) -> tuple[Points, Points]:
        """A body's origin and the direction of its x axis: its first pin, and from there toward its second."""
        first, second = (self.pins[pin] for pin in self.linkage.bodies[body][:2])
        return first, np.ones_like(first) if body == FRAME else (second - first) / abs(
            second - first
        )

    def shape(self, body: str) -> dict[str, complex]:
        """A body's pins in its own frame."""
        start = replace(self, pins={pin: self.pins[pin][:1] for pin in self.linkage.bodies[body]})
        (origin,), (direction,) = start.pose(body)
        return {pin: complex((at - origin) / direction) for pin, (at,) in start.pins.items()}


def whole_turn(samples: int) -> Floats:
    return np.arange(samples) * (2 * np.pi / samples)


def circles_meet(dx: Any, dy: Any, first: Any, second: Any, side: Any) -> tuple[Any, Any]:
    """The point `first` from the origin and `second` from (dx, dy), on the left (side 1) or right (-1) of that line.

    The side is the assembly branch. Nothing depends on an earlier angle, so no step size can jump to the other one.
    """
    # No literal numbers here: compiled for single precision, they would drag the sums up to double.
    squared = dx * dx + dy * dy
    half_inverse = side * side / (squared + squared)
    along = (squared + (first - second) * (first + second)) * half_inverse
    across = side * np.sqrt(first * first * (half_inverse + half_inverse) - along * along)
    return along * dx - across * dy, along * dy + across * dx


def slackness(dx: Any, dy: Any, first: Any, second: Any) -> Any:
    """How far a triangle on the side (dx, dy) is from lying flat. Below 0 its sides cannot meet."""
    span = np.sqrt(dx * dx + dy * dy)
    return np.minimum(first + second - span, span - np.abs(first - second))


def is_in_line(slack: Any, size: Any) -> Any:
    """Whether three pins on one link are meant to lie in a line, from their `slackness`."""
    return (slack > -_ROUNDED_MM) & (slack < _NOISE_SHARE * size)


def in_line(dx: Any, dy: Any, first: Any, second: Any) -> tuple[Any, Any]:
    """As `circles_meet`, where the circles only touch."""
    squared = dx * dx + dy * dy
    along = (squared + (first - second) * (first + second)) / (squared + squared)
    return along * dx, along * dy


def offset_from(dx: Any, dy: Any, along: Any, left: Any) -> tuple[Any, Any]:
    """The point `along` the line from the origin to (dx, dy), and `left` of it."""
    length = np.sqrt(dx * dx + dy * dy)
    return (along * dx - left * dy) / length, (along * dy + left * dx) / length


def signed_length(lengths: Mapping[str, float], name: str) -> float:
    return 0.0 if name == "0" else -lengths[name[1:]] if name.startswith("-") else lengths[name]


def solve(
    linkage: Linkage, lengths: Mapping[str, float], angles: ArrayLike, mirrored: bool = False
) -> Motion:
    """Solve a leg at many crank angles at once. A mirrored leg faces the other way on the same crank pin."""
    angles = np.atleast_1d(np.asarray(angles, dtype=float))
    crank = lengths[linkage.crank] * np.exp(1j * (np.pi - angles if mirrored else angles))
    pins = {AXIS: np.zeros_like(crank), CRANK_PIN: crank}
    for pin, (x, y) in linkage.pivots.items():
        pins[pin] = np.full_like(
            crank, complex(signed_length(lengths, x), signed_length(lengths, y))
        )
    with np.errstate(invalid="ignore", divide="ignore"):
        for pin, rule in linkage.pins.items():
            start = pins[rule.base[0]]
            span = pins[rule.base[1]] - start
            if rule.distances:
                first, second = (lengths[name] for name in rule.distances)
                dx, dy = circles_meet(
                    span.real, span.imag, first, second, 1 if rule.side == "left" else -1
                )
                if linkage.is_rigid(pin):
                    straight = is_in_line(
                        slackness(span.real, span.imag, first, second), first + second
                    )
                    if straight.any():
                        dx, dy = in_line(span.real, span.imag, first, second)
            else:
                along, left = (
                    signed_length(lengths, name or "0") for name in (rule.along, rule.left)
                )
                dx, dy = offset_from(span.real, span.imag, along, left)
            pins[pin] = start + dx + 1j * dy
    if mirrored:
        pins = {pin: -points.conj() for pin, points in pins.items()}
    return Motion(linkage, lengths, angles, pins)
