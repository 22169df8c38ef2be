"""Projected Gauss-Seidel for the motors and the contacts.

With the mass matrix as L Lᵀ, velocities are held as z = Lᵀ u and each constraint row as L⁻¹ Jᵀ. A row's velocity is
then one dot product, and its impulse one scaled sum, of eight numbers.
"""

import math

from strandbeest.arrays import Floats
from strandbeest.compiled import inlined

SIZE = 8
DRIVE_ROWS = 2
_MOST_PASSES = 30

# The columns of `terms`, which has a row for each constraint row.
TARGET, SOFTNESS, STEP, LOW, HIGH, IMPULSE, BRAKE, BRAKE_IMPULSE = range(8)


@inlined
def factorise(matrix: Floats) -> None:
    """Cholesky in place, on the lower triangle. The diagonal is left holding its reciprocals."""
    for j in range(SIZE):
        total = matrix[j, j]
        for k in range(j):
            total -= matrix[j, k] * matrix[j, k]
        matrix[j, j] = inverse = 1 / math.sqrt(total)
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
        rows[row, i] = total = total * factor[i, i]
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
    error = terms[row, TARGET] - _speed(rows, row, z) - terms[row, SOFTNESS] * terms[row, IMPULSE]
    return terms[row, IMPULSE] + error * terms[row, STEP]


@inlined
def _set(rows: Floats, terms: Floats, row: int, z: Floats, impulse: float) -> float:
    change = impulse - terms[row, IMPULSE]
    terms[row, IMPULSE] = impulse
    _push(rows, row, z, change)
    return abs(change)


@inlined
def solve(
    rows: Floats, terms: Floats, count: int, z: Floats, friction: float, tolerance: float
) -> None:
    """After the two cranks' rows come three for each contact: the normal, then two along the ground."""
    for row in range(count):
        _push(rows, row, z, terms[row, IMPULSE] + terms[row, BRAKE_IMPULSE])
    for _ in range(_MOST_PASSES):
        for row in range(DRIVE_ROWS):
            # The joints' dry friction and the motor act along the same row.
            stopping = terms[row, BRAKE_IMPULSE] - _speed(rows, row, z) / (
                1 / terms[row, STEP] - terms[row, SOFTNESS]
            )
            braking = min(terms[row, BRAKE], max(-terms[row, BRAKE], stopping))
            _push(rows, row, z, braking - terms[row, BRAKE_IMPULSE])
            terms[row, BRAKE_IMPULSE] = braking
            _set(
                rows,
                terms,
                row,
                z,
                min(terms[row, HIGH], max(terms[row, LOW], _wanted(rows, terms, row, z))),
            )
        change = 0.0
        for row in range(DRIVE_ROWS, count, 3):
            pressing = max(0.0, _wanted(rows, terms, row, z))
            change += _set(rows, terms, row, z, pressing)
            along, across = _wanted(rows, terms, row + 1, z), _wanted(rows, terms, row + 2, z)
            squared = along * along + across * across
            share = (
                1.0
                if squared <= (friction * pressing) ** 2
                else friction * pressing / math.sqrt(squared)
            )
            change += _set(rows, terms, row + 1, z, along * share) + _set(
                rows, terms, row + 2, z, across * share
            )
        if change <= tolerance:
            break
