"""The planner's quick gaps. It sees a link as its bars' centre lines with a radius, before any outline is drawn."""

import math
from dataclasses import dataclass

from strandbeest.arrays import Floats, Points
from strandbeest.compiled import compiled, inlined
from strandbeest.kit.plan.clearance import WANTED_GAP_MM, Gap, Track


@dataclass(frozen=True, eq=False)
class Capsules:
    """`rows` is (capsule, 3): start, end and radius, as complex numbers in the frame of the body on `track`."""

    rows: Points
    track: Track

    def gap_to(self, other: "Capsules", stop_below: float) -> Gap:
        """Over a whole turn, with all play taken up. Gaps of more than is wanted are not measured."""
        one, two = self.track, other.track
        mm, index = capsule_gaps(
            *(self.rows, one.origin, one.direction, one.slack.shift, one.slack.turn, one.stray),
            *(other.rows, two.origin, two.direction, two.slack.shift, two.slack.turn, two.stray),
            *(one.leg is not None and one.leg == two.leg, stop_below, WANTED_GAP_MM),
        )
        return Gap(mm, index)


@inlined
def _nearest(point: complex, start: complex, end: complex) -> complex:
    span, offset = end - start, point - start
    along = (offset.real * span.real + offset.imag * span.imag) / (
        span.real**2 + span.imag**2 + 1e-30
    )
    return start + span * min(1.0, max(0.0, along))


@inlined
def _length(vector: complex) -> float:
    return math.sqrt(vector.real**2 + vector.imag**2)


@inlined
def _cross(first: complex, second: complex) -> float:
    return first.real * second.imag - first.imag * second.real


@inlined
def _shortest_line(a: complex, b: complex, c: complex, d: complex) -> tuple[complex, complex]:
    """From the segment ab to the segment cd."""
    if (
        _cross(b - a, c - a) * _cross(b - a, d - a) < 0
        and _cross(d - c, a - c) * _cross(d - c, b - c) < 0
    ):
        return a, a
    start, end = a, _nearest(a, c, d)
    for one, other in ((b, _nearest(b, c, d)), (_nearest(c, a, b), c), (_nearest(d, a, b), d)):
        if _length(other - one) < _length(end - start):
            start, end = one, other
    return start, end


@compiled
def capsule_gaps(
    rows: Points,
    origin: Points,
    direction: Points,
    shift: Points,
    turn: Floats,
    stray: Floats,
    other_rows: Points,
    other_origin: Points,
    other_direction: Points,
    other_shift: Points,
    other_turn: Floats,
    other_stray: Floats,
    stray_together: bool,
    stop_below: float,
    horizon: float,
) -> tuple[float, int]:
    best, worst_angle = horizon, 0
    for i in range(len(rows)):
        for j in range(len(other_rows)):
            radii = rows[i, 2].real + other_rows[j, 2].real
            reach = (
                radii
                + (_length(rows[i, 1] - rows[i, 0]) + _length(other_rows[j, 1] - other_rows[j, 0]))
                / 2
            )
            for at in range(len(origin)):
                a, b = (
                    origin[at] + direction[at] * rows[i, 0],
                    origin[at] + direction[at] * rows[i, 1],
                )
                c = other_origin[at] + other_direction[at] * other_rows[j, 0]
                d = other_origin[at] + other_direction[at] * other_rows[j, 1]
                within = best + stray[at] + other_stray[at]
                if _length(a + b - c - d) / 2 - reach >= within:
                    continue
                start, end = _shortest_line(a, b, c, d)
                gap = _length(end - start) - radii
                if gap >= within:
                    continue
                toward = (end - start).conjugate() * (1 / (_length(end - start) + 1e-30))
                for hole in range(shift.shape[1]):
                    x = ((shift[at, hole, 0] + 1j * turn[at, hole, 0] * start) * toward).real
                    y = ((shift[at, hole, 1] + 1j * turn[at, hole, 1] * start) * toward).real
                    other_x = (
                        (other_shift[at, hole, 0] + 1j * other_turn[at, hole, 0] * end) * toward
                    ).real
                    other_y = (
                        (other_shift[at, hole, 1] + 1j * other_turn[at, hole, 1] * end) * toward
                    ).real
                    if stray_together:
                        gap -= math.sqrt((x - other_x) ** 2 + (y - other_y) ** 2)
                    else:
                        gap -= math.sqrt(x * x + y * y) + math.sqrt(
                            other_x * other_x + other_y * other_y
                        )
                if gap < best:
                    best, worst_angle = gap, at
                    if best < stop_below:
                        return best, worst_angle
    return best, worst_angle
