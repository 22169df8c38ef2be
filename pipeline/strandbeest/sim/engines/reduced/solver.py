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

# The columns of `terms`, which has a row for each constraint row.
TARGET = 0  # the speed that the row should have
SOFTNESS = 1  # the speed that it gives up for a unit of impulse
STEP = 2  # the impulse that mends a unit of error in its speed
LOW = 3  # a motor's least impulse
HIGH = 4  # and its most
IMPULSE = 5
BRAKE = 6  # the most impulse that the joints' dry friction can give at a crank
BRAKE_IMPULSE = 7
TERM_COLUMNS = 8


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
def _share_that_grips(along: float, across: float, most: float) -> float:
    """How much of an impulse along the ground fits within the friction cone."""
    squared = along * along + across * across
    if squared <= most**2:
        return 1.0
    return most / math.sqrt(squared)


@inlined
def solve(
    rows: Floats, terms: Floats, count: int, z: Floats, friction: float, tolerance: float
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
            pressing = max(0.0, _wanted(rows, terms, row, z))
            change += _set(rows, terms, row, z, pressing)

            along = _wanted(rows, terms, row + 1, z)
            across = _wanted(rows, terms, row + 2, z)
            share = _share_that_grips(along, across, most=friction * pressing)
            change_along = _set(rows, terms, row + 1, z, along * share)
            change_across = _set(rows, terms, row + 2, z, across * share)
            change += change_along + change_across
        if change <= tolerance:
            break
