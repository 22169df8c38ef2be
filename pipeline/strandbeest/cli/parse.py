"""Reading the options that hold more than one value."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from strandbeest.errors import InputError

if TYPE_CHECKING:
    from strandbeest.search.sweep.designs import Between, Designs, Spaced


def numbers(option: str, text: str, count: int | None = None) -> list[float]:
    """Read numbers with commas between them."""
    with suppress(ValueError):
        found = [float(each) for each in text.split(",")]
        if count is None or count == len(found):
            return found
    wanted = count or "some"
    raise InputError(f"{option} {text}: should be {wanted} numbers with a comma between them.")


def parse_changes(settings: Iterable[str]) -> dict[str, Any]:
    """Read `--set` options."""
    from strandbeest.design.load import parse_value

    changes = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"--set {setting}: should be key=value, such as lengths.m=14.")
        changes[key] = parse_value(text)
    return changes


def parse_vary(options: Sequence[str], samples: int | None, seed: int) -> "Designs":
    """Read `--vary key=LOW:HIGH:COUNT` and `key=A,B,C`, and with `samples` also `key=LOW:HIGH`."""
    from strandbeest.search.sweep.designs import grid, sample

    if not options:
        raise InputError(
            "There is nothing to vary. Give --vary key=LOW:HIGH:COUNT, or --designs FILE.csv."
        )
    values: dict[str, Any] = {}
    for option in options:
        key, equals, text = (each.strip() for each in option.partition("="))
        is_repeated = any(key.lower() == earlier.lower() for earlier in values)
        if not equals or not text or is_repeated:
            raise InputError(
                f"--vary {option}: give each key once, as key=LOW:HIGH:COUNT or key=A,B,C."
            )
        values[key] = _values(option, text, is_sampled=samples is not None)
    if samples is None:
        return grid(values)
    return sample(values, count=samples, seed=seed)


def _values(option: str, text: str, is_sampled: bool) -> "list[Any] | Between | Spaced":
    from strandbeest.design.load import parse_value

    fields = [parse_value(each) for each in text.split(":")]
    is_range = len(fields) > 1 and isinstance(fields[0], int | float)
    if is_range:
        return _range(option, fields, is_sampled=is_sampled)
    listed = parse_value(f"[{text}]")
    if isinstance(listed, list):
        return listed
    # Words with no quotes make no TOML list.
    return [parse_value(each) for each in text.split(",")]


def _range(option: str, fields: list[Any], is_sampled: bool) -> "Between | Spaced":
    """`fields` should be LOW and HIGH, with or without COUNT."""
    from strandbeest.search.sweep.designs import Between, Spaced

    are_finite = all(_is_finite_number(each) for each in fields)
    if not are_finite or len(fields) > 3:
        raise InputError(f"--vary {option}: a range should be finite numbers, as LOW:HIGH:COUNT.")
    low, high = fields[:2]
    if len(fields) == 2:
        if is_sampled:
            return Between(low=low, high=high)
        raise InputError(
            f"--vary {option}: add a count, as LOW:HIGH:COUNT, or draw from it with --samples N."
        )
    count = fields[2]
    is_count = isinstance(count, int) and count >= 1
    has_room = low < high or (low == high and count == 1)
    if not is_count or not has_room:
        raise InputError(
            f"--vary {option}: the range is empty. LOW should be below HIGH, and COUNT at least 1."
        )
    return Spaced(low=float(low), high=float(high), count=count)


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
