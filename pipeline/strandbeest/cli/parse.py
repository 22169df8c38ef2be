"""Reading the options that hold more than one value."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from strandbeest.errors import InputError

if TYPE_CHECKING:
    from strandbeest.search.sweep.designs import Designs


def numbers(option: str, text: str, count: int | None = None) -> list[float]:
    """Read numbers with commas between them."""
    with suppress(ValueError):
        found = [float(each) for each in text.split(",")]
        if count in (None, len(found)):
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
        if not equals or not text or key.lower() in map(str.lower, values):
            raise InputError(
                f"--vary {option}: give each key once, as key=LOW:HIGH:COUNT or key=A,B,C."
            )
        values[key] = _values(option, text, is_sampled=samples is not None)
    return grid(values) if samples is None else sample(values, samples, seed)


def _values(option: str, text: str, is_sampled: bool) -> Any:
    from strandbeest.design.load import parse_value
    from strandbeest.search.sweep.designs import Between, Spaced

    ends = [parse_value(each) for each in text.split(":")]
    if len(ends) == 1 or not isinstance(ends[0], int | float):
        listed = parse_value(f"[{text}]")
        if isinstance(listed, list):
            return listed
        return [parse_value(each) for each in text.split(",")]
    are_finite = all(isinstance(end, int | float) and math.isfinite(end) for end in ends)
    if not are_finite or len(ends) > 3:
        raise InputError(f"--vary {option}: a range should be finite numbers, as LOW:HIGH:COUNT.")
    if len(ends) == 2:
        if is_sampled:
            return Between(*ends)
        raise InputError(
            f"--vary {option}: add a count, as LOW:HIGH:COUNT, or draw from it with --samples N."
        )
    low, high, count = ends
    if not isinstance(count, int) or count < 1 or low > high or (low == high and count > 1):
        raise InputError(
            f"--vary {option}: the range is empty. LOW should be below HIGH, and COUNT at least 1."
        )
    return Spaced(float(low), float(high), count)
