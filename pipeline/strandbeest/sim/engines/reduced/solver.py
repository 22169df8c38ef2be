"""Projected Gauss-Seidel for the motors and the contacts.

With the mass matrix as L Lᵀ, velocities are held as z = Lᵀ u and each constraint row as L⁻¹ Jᵀ. A
row's velocity is then one dot product, and its impulse one scaled sum, of eight numbers.
"""

import math

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined

SIZE = 8
"""The coordinates: the base's velocity, its spin, and the two cranks' speeds."""
FIRST_SPIN = 3
FIRST_CRANK = 6
DRIVE_ROWS = 2
"""The first rows, one for each crank."""
CONTACT_ROWS = 3
"""For each contact after them: the normal, then two along the ground."""
_MOST_PASSES = 30
_LEAST_EASED = 0.01
"""A sliding foot can wedge itself. Its pressure is multiplied by no more than the inverse."""

# The columns of `terms`, which has a row for each constraint row.
TARGET = 0  # the speed that the row should have
SOFTNESS = 1  # the speed that it gives up for a unit of impulse
STEP = 2  # the impulse that mends a unit of error in its speed
LOW = 3  # a motor's least impulse
HIGH = 4  # and its most
IMPULSE = 5
BRAKE = 6  # the most impulse that the joints' dry friction can give at a crank
BRAKE_IMPULSE = 7
COUPLING = 8  # a loose foot's speed along its normal, for a unit of impulse along the ground
TERM_COLUMNS = 9


@inlined
def factorise(matrix: Floats) -> None:
    """Cholesky in place, on the lower triangle. The diagonal is left holding its reciprocals."""
    for j in range(SIZE):
        total = matrix[j, j]
        for k in range(j):
            total -= matrix[j, k] * matrix[j, k]
        inverse = 1 / math.sqrt(total)
        matrix[j, j] = inverse
        for i in range(j + 1, SIZE):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = total * inverse


@inlined
def whiten(factor: Floats, rows: Floats, row: int) -> float:
    """Multiply a row by L⁻¹ in place, and return its squared length."""
    squared = 0.0
    for i in range(SIZE):
        total = rows[row, i]
        for k in range(i):
            total -= factor[i, k] * rows[row, k]
        total *= factor[i, i]
        rows[row, i] = total
        squared += total * total
    return squared


@inlined
def _speed(rows: Floats, row: int, z: Floats) -> float:
    total = 0.0
    for k in range(SIZE):
        total += rows[row, k] * z[k]
    return total


@inlined
def _push(rows: Floats, row: int, z: Floats, impulse: float) -> None:
    for k in range(SIZE):
        z[k] += rows[row, k] * impulse


@inlined
def _wanted(rows: Floats, terms: Floats, row: int, z: Floats) -> float:
    """The impulse that would meet this row's target, if it had no limits."""
    shortfall = terms[row, TARGET] - _speed(rows, row, z)
    error = shortfall - terms[row, SOFTNESS] * terms[row, IMPULSE]
    return terms[row, IMPULSE] + error * terms[row, STEP]


@inlined
def _set(rows: Floats, terms: Floats, row: int, z: Floats, impulse: float) -> float:
    """Give a row a new impulse, and return the size of the change."""
    change = impulse - terms[row, IMPULSE]
    terms[row, IMPULSE] = impulse
    _push(rows, row, z, change)
    return abs(change)


@inlined
def _clamped(value: float, low: float, high: float) -> float:
    return min(high, max(low, value))


@inlined
def _within_cone(
    along: float, across: float, along_step: float, across_step: float, most: float
) -> tuple[float, float]:
    """The impulses nearest to these, in energy, that grip. Friction then opposes the sliding."""
    if along * along + across * across <= most * most:
        return along, across
    if most <= 0:
        return 0.0, 0.0
    # The slip is at least what either would need alone. One step of Newton's method improves it.
    slip = max(0.0, (abs(along) - most) / along_step, (abs(across) - most) / across_step) / most
    x_share = 1 / (1 + slip * along_step)
    y_share = 1 / (1 + slip * across_step)
    x_squared = (along * x_share) ** 2
    y_squared = (across * y_share) ** 2
    squared = x_squared + y_squared
    give = x_squared * x_share * along_step + y_squared * y_share * across_step
    slip += (math.sqrt(squared) - most) * squared / (most * give)
    x = along * (1 + slip * across_step)
    y = across * (1 + slip * along_step)
    scale = most / math.sqrt(x * x + y * y)
    return x * scale, y * scale


@inlined
def _settle_contact(rows: Floats, terms: Floats, row: int, z: Floats, friction: float) -> float:
    """Its three rows together. Returns the size of the change.

    A loose foot gives along a slant, which ties its first two rows far too tightly to take in turn.
    """
    coupling = terms[row, COUPLING]
    normal_step = terms[row, STEP]
    along_step = terms[row + 1, STEP]
    # What each of the two would want, were the other's impulse 0.
    alone = _wanted(rows, terms, row, z)
    along_alone = _wanted(rows, terms, row + 1, z)
    across_wanted = _wanted(rows, terms, row + 2, z)
    tied = coupling * coupling * normal_step * along_step
    pressing = (alone - coupling * normal_step * along_alone) / (1 - tied)
    along = along_alone - coupling * along_step * pressing
    across = across_wanted
    # A foot that can wedge does, even if it could also come free.
    grips = pressing > 0 and along * along + across * across <= (friction * pressing) ** 2
    if not grips and alone <= 0:
        pressing = along = across = 0.0
    elif not grips:
        # Friction's direction is found at the pressure of sticking, which is then set anew.
        pressing = pressing if pressing > 0 else alone
        along, across = _within_cone(
            along_alone - coupling * along_step * pressing,
            across_wanted,
            along_step,
            terms[row + 2, STEP],
            friction * pressing,
        )
        eased = max(pressing + coupling * normal_step * along, _LEAST_EASED * pressing)
        growth = alone / eased
        pressing *= growth
        along *= growth
        across *= growth
    change = _set(rows, terms, row, z, pressing)
    change += _set(rows, terms, row + 1, z, along)
    return change + _set(rows, terms, row + 2, z, across)


@inlined
def solve(
    rows: Floats,
    terms: Floats,
    count: int,
    z: Floats,
    friction: float,
    tolerance: float,
) -> None:
    """Settle the impulses of the first `count` rows, starting from those in `terms`."""
    for row in range(count):
        _push(rows, row, z, terms[row, IMPULSE] + terms[row, BRAKE_IMPULSE])
    for _ in range(_MOST_PASSES):
        for row in range(DRIVE_ROWS):
            # The joints' dry friction and the motor act along the same row.
            speed = _speed(rows, row, z)
            speed_per_impulse = 1 / terms[row, STEP] - terms[row, SOFTNESS]
            stopping = terms[row, BRAKE_IMPULSE] - speed / speed_per_impulse
            braking = _clamped(stopping, low=-terms[row, BRAKE], high=terms[row, BRAKE])
            _push(rows, row, z, braking - terms[row, BRAKE_IMPULSE])
            terms[row, BRAKE_IMPULSE] = braking

            wanted = _wanted(rows, terms, row, z)
            driving = _clamped(wanted, low=terms[row, LOW], high=terms[row, HIGH])
            _set(rows, terms, row, z, driving)
        change = 0.0
        for row in range(DRIVE_ROWS, count, CONTACT_ROWS):
            change += _settle_contact(rows, terms, row, z, friction)
        if change <= tolerance:
            break
