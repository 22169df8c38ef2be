"""The designs of a sweep, as columns of values for some keys of the design file."""

import hashlib
import json
import math
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from strandbeest.arguments import checked_types, require_type
from strandbeest.design.load import parse_value
from strandbeest.errors import ArgumentError, InputError

MOST_DESIGNS = 100_000_000
_WHOLE_NUMBER_KEYS = ("legs", "print.perimeters", "print.solid_layers")

Columns = dict[str, np.ndarray]
"""Each is numbers, or else text for `parse_value`."""


@dataclass(frozen=True)
class Between:
    """A range for `sample` to draw from."""

    low: float
    high: float

    def __post_init__(self) -> None:
        require_type("low", self.low, float)
        require_type("high", self.high, float)


@dataclass(frozen=True)
class Spaced:
    """Evenly spaced values. They are worked out as they are asked for, so they take no memory."""

    low: float
    high: float
    count: int

    def __post_init__(self) -> None:
        _checked_count(self.count)

    def __len__(self) -> int:
        return self.count

    def take(self, places: np.ndarray) -> np.ndarray:
        step = (self.high - self.low) / max(1, self.count - 1)
        return np.round(self.low + places * step, 12)


Axes = dict[str, np.ndarray | Spaced]


@dataclass(frozen=True)
class Designs:
    """Made by `grid`, `sample` or `table`. The rows are worked out a chunk at a time, so they take no memory."""

    keys: tuple[str, ...]
    count: int
    digest: str
    chunks: Callable[[int], Iterator[Columns]]
    choices: Mapping[str, np.ndarray]
    """The values of each key that has a list of them."""


@checked_types
def grid(values: Mapping[str, Sequence[Any] | Spaced]) -> Designs:
    """Every combination. The last key changes fastest."""
    axes = _axes(values)
    shape = [len(axis) for axis in axes.values()]

    def chunks(size: int) -> Iterator[Columns]:
        for start in range(0, count, size):
            places = np.unravel_index(np.arange(start, min(start + size, count)), shape)
            yield {
                key: axis.take(place)
                for (key, axis), place in zip(axes.items(), places, strict=True)
            }

    count = _checked_count(math.prod(shape))
    return Designs(tuple(axes), count, _digest("grid", axes), chunks, _listed(axes))


@checked_types
def sample(
    values: Mapping[str, Between | Sequence[Any] | Spaced], count: int, seed: int = 0
) -> Designs:
    """A scrambled Sobol sequence over ranges and lists of values."""
    from scipy.stats import qmc

    ranges = {
        key.strip().lower(): each for key, each in values.items() if isinstance(each, Between)
    }
    axes = _axes(
        {
            key: [each.low, each.high] if isinstance(each, Between) else each
            for key, each in values.items()
        }
    )
    for key, each in ranges.items():
        if not each.low < each.high:
            raise InputError(
                f"{key}: the range from {each.low:g} to {each.high:g} is empty. Put the lower first."
            )
    if seed < 0:
        raise ArgumentError.of("seed", seed, "should be 0 or more.")

    def spread(key: str, shares: np.ndarray) -> np.ndarray:
        if key not in ranges:
            return axes[key].take((shares * len(axes[key])).astype(int))
        low, high = ranges[key].low, ranges[key].high
        return (
            np.floor(low + shares * (high + 1 - low))
            if key in _WHOLE_NUMBER_KEYS
            else low + shares * (high - low)
        )

    def chunks(size: int) -> Iterator[Columns]:
        sobol = qmc.Sobol(len(axes), rng=seed)
        for start in range(0, count, size):
            with warnings.catch_warnings(action="ignore"):  # it would prefer a power of two
                shares = sobol.random(min(size, count - start))
            yield {key: spread(key, column) for key, column in zip(axes, shares.T, strict=True)}

    choices = {key: axis for key, axis in _listed(axes).items() if key not in ranges}
    return Designs(
        tuple(axes),
        _checked_count(count),
        _digest(f"sample {count} {seed} {sorted(ranges)}", axes),
        chunks,
        choices,
    )


@checked_types
def table(values: Mapping[str, Sequence[Any]]) -> Designs:
    """One design a row."""
    columns = _listed(_axes(values))
    count, *others = {len(column) for column in columns.values()}
    if others:
        raise InputError(
            f"The columns of a table of designs should be of one length, not {count} and {others[0]}."
        )

    def chunks(size: int) -> Iterator[Columns]:
        return (
            {key: column[start : start + size] for key, column in columns.items()}
            for start in range(0, count, size)
        )

    return Designs(
        tuple(columns), _checked_count(count), _digest("table", columns), chunks, columns
    )


def row_changes(columns: Columns, row: int) -> dict[str, Any]:
    """One design, as `load_design` takes its changes."""
    values = {
        key: parse_value(str(column[row])) if column.dtype.kind == "U" else float(column[row])
        for key, column in columns.items()
    }
    return {
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in values.items()
    }


def _axes(values: Mapping[str, Any]) -> Axes:
    if not values:
        raise InputError("There is nothing to vary. Give at least one key.")
    columns: Axes = {}
    for key, given in values.items():
        if isinstance(given, Spaced):
            columns[key.strip().lower()] = given
            continue
        if not len(given):
            raise InputError(f"{key}: give a list with at least one value.")
        columns[key.strip().lower()] = _column(given)
    return columns


def _column(given: Collection[Any]) -> np.ndarray:
    if isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.kind in "fiu":
        return given.astype(float)
    if all(isinstance(each, Real) and not isinstance(each, bool) for each in given):
        return np.fromiter(given, dtype=float)
    return np.array([_as_text(each) for each in given])


def _as_text(value: Any) -> str:
    """What `parse_value` reads back."""
    if isinstance(value, str):
        return value
    return json.dumps(np.array(value, object).tolist(), default=str)


def _listed(axes: Axes) -> Columns:
    return {key: axis for key, axis in axes.items() if isinstance(axis, np.ndarray)}


def _checked_count(count: int) -> int:
    if not 1 <= count <= MOST_DESIGNS:
        raise InputError(
            f"That is {count:,} designs. A sweep takes from 1 up to the limit of {MOST_DESIGNS:,}."
        )
    return count


def _digest(kind: str, columns: Mapping[str, np.ndarray | Spaced]) -> str:
    digest = hashlib.sha256(kind.encode())
    for key, column in columns.items():
        if isinstance(column, Spaced):
            digest.update(f"{key} {column}".encode())
        else:
            digest.update(f"{key} {column.dtype} {len(column)}".encode() + column.tobytes())
    return digest.hexdigest()
