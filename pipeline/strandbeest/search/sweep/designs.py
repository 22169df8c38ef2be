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

from strandbeest.arguments import checked_seed, checked_types, require_type
from strandbeest.design.load import parse_value
from strandbeest.errors import InputError

MOST_DESIGNS = 100_000_000
_WHOLE_NUMBER_KEYS = ("legs", "print.perimeters", "print.solid_layers")
_DECIMALS = 12
"""Spaced values are rounded to this, so that steps of 0.1 reach 0.3 exactly."""

Columns = dict[str, np.ndarray]
"""Each is numbers, or else text for `parse_value`."""


@dataclass(frozen=True)
class Between:
    """A range for `sample` to draw from, in the unit of its key.

    Attributes:
        low: Its lower end.
        high: Its upper end. A key that takes whole numbers can draw both ends.

    Raises:
        InputError: An end is not a number.
    """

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
        return np.round(self.low + places * step, _DECIMALS)


Axes = dict[str, np.ndarray | Spaced]


@dataclass(frozen=True)
class Designs:
    """The designs of a sweep, made by `grid`, `sample` or `table`.

    The rows are worked out a chunk at a time, so they take no memory.
    """

    keys: tuple[str, ...]
    """The keys of the design file that vary, in lower case."""
    count: int
    """How many designs there are."""
    digest: str
    """Of all that decides the rows, so that a sweep resumes only with the same designs."""
    chunks: Callable[[int], Iterator[Columns]]
    """Takes a number of rows, and yields the designs in order, up to that many at a time."""
    choices: Mapping[str, np.ndarray]
    """The values of each key that has a list of them."""


@checked_types
def grid(values: Mapping[str, Sequence[Any] | Spaced]) -> Designs:
    """Make a design from every combination of some values.

    Args:
        values: A list or an array for each key of the design file, in that key's unit.

    Returns:
        The designs. The last key changes fastest.

    Raises:
        InputError: There is no key, a list is empty, or there are over 100 million designs.
    """
    axes = _axes(values)
    shape = [len(axis) for axis in axes.values()]
    count = _checked_count(math.prod(shape))

    def chunks(size: int) -> Iterator[Columns]:
        for start in range(0, count, size):
            rows = np.arange(start, min(start + size, count))
            places = np.unravel_index(rows, shape)
            yield {key: axes[key].take(place) for key, place in zip(axes, places, strict=True)}

    return Designs(
        keys=tuple(axes),
        count=count,
        digest=_digest("grid", axes),
        chunks=chunks,
        choices=_listed(axes),
    )


@checked_types
def sample(
    values: Mapping[str, Between | Sequence[Any] | Spaced], count: int, seed: int = 0
) -> Designs:
    """Draw designs from ranges and lists of values, by a scrambled Sobol sequence.

    Args:
        values: A `Between`, a list or an array for each key of the design file, in that key's unit.
        count: How many designs, from 1 to 100 million.
        seed: The same seed gives the same designs.

    Returns:
        The designs.

    Raises:
        InputError: There is no key, a list or a range is empty, `count` is out of range, or `seed`
            is negative.
    """
    from scipy.stats import qmc

    axes = _axes(values)
    ranges = _ranges(values)
    checked_seed(seed)

    def values_at(key: str, shares: np.ndarray) -> np.ndarray:
        """Each share is from 0 up to 1, along the key's list or range."""
        if key not in ranges:
            places = (shares * len(axes[key])).astype(int)
            return axes[key].take(places)
        low = ranges[key].low
        high = ranges[key].high
        if key in _WHOLE_NUMBER_KEYS:
            return np.floor(low + shares * (high + 1 - low))
        return low + shares * (high - low)

    def chunks(size: int) -> Iterator[Columns]:
        sobol = qmc.Sobol(len(axes), rng=seed)
        for start in range(0, count, size):
            with warnings.catch_warnings(action="ignore"):  # it would prefer a power of two
                shares = sobol.random(min(size, count - start))
            yield {key: values_at(key, column) for key, column in zip(axes, shares.T, strict=True)}

    choices = {key: axis for key, axis in _listed(axes).items() if key not in ranges}
    return Designs(
        keys=tuple(axes),
        count=_checked_count(count),
        digest=_digest(f"sample {count} {seed} {sorted(ranges)}", axes),
        chunks=chunks,
        choices=choices,
    )


@checked_types
def table(values: Mapping[str, Sequence[Any]]) -> Designs:
    """Make a design from each row of some columns.

    Args:
        values: A list or an array for each key of the design file, in that key's unit.

    Returns:
        The designs, in the order of the rows.

    Raises:
        InputError: There is no key, or the columns are empty, differ in length or have over 100
            million rows.
    """
    columns = _listed(_axes(values))
    count, *other_counts = {len(column) for column in columns.values()}
    if other_counts:
        raise InputError(
            "The columns of a table of designs should be of one length, "
            f"not {count} and {other_counts[0]}."
        )

    def chunks(size: int) -> Iterator[Columns]:
        for start in range(0, count, size):
            rows = slice(start, start + size)
            yield {key: column[rows] for key, column in columns.items()}

    return Designs(
        keys=tuple(columns),
        count=_checked_count(count),
        digest=_digest("table", columns),
        chunks=chunks,
        choices=columns,
    )


def row_count(columns: Columns) -> int:
    first_column = next(iter(columns.values()))
    return len(first_column)


def row_changes(columns: Columns, row: int) -> dict[str, Any]:
    """One design, as `load_design` takes its changes."""
    return {key: _value_at(column, row) for key, column in columns.items()}


def _value_at(column: np.ndarray, row: int) -> Any:
    is_text = column.dtype.kind == "U"
    value = parse_value(str(column[row])) if is_text else float(column[row])
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _axes(values: Mapping[str, Any]) -> Axes:
    """The values of each key. Those of a range are its two ends."""
    if not values:
        raise InputError("There is nothing to vary. Give at least one key.")
    axes: Axes = {}
    for given_key, given in values.items():
        key = given_key.strip().lower()
        if isinstance(given, Spaced):
            axes[key] = given
        elif isinstance(given, Between):
            axes[key] = _column([given.low, given.high])
        elif len(given):
            axes[key] = _column(given)
        else:
            raise InputError(f"{given_key}: give a list with at least one value.")
    return axes


def _ranges(values: Mapping[str, Any]) -> dict[str, Between]:
    ranges = {}
    for key, given in values.items():
        if isinstance(given, Between):
            ranges[key.strip().lower()] = given
    for key, each in ranges.items():
        if not each.low < each.high:
            raise InputError(
                f"{key}: the range from {each.low:g} to {each.high:g} is empty. "
                "Put the lower first."
            )
    return ranges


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
    without_arrays = np.array(value, dtype=object).tolist()
    return json.dumps(without_arrays, default=str)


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
            digest.update(f"{key} {column.dtype} {len(column)}".encode())
            digest.update(column.tobytes())
    return digest.hexdigest()
