"""Refusing a public call's argument of the wrong type, by the call's own annotations.

NumPy's numbers count as numbers and its arrays as sequences, which type-checking libraries refuse.
"""

import inspect
import os
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import ArrayLike

from strandbeest.errors import ArgumentError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Numbers = Annotated[ArrayLike, "numbers"]
"""For a checked call. A bare `ArrayLike` looks different in each release of NumPy."""

_WORDS: dict[Any, str] = {
    NoneType: "None",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    Callable: "a function",
    Mapping: "a dictionary",
}


def checked_types(call: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a wrong type an `InputError` that names the argument, before the call does anything."""
    signature = inspect.signature(call)

    @wraps(call)
    def checking(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        hints = _hints(call)
        given = signature.bind(*args, **kwargs).arguments
        for name, value in given.items():
            require_type(name, value, hints.get(name, Any))
        return call(*args, **kwargs)

    return checking


def require_type(name: str, value: object, hint: Any) -> None:
    if isinstance(value, Mapping) and get_origin(hint) is Mapping:
        _, value_hint = get_args(hint)
        for key, each in value.items():
            require_type(f"{name}[{key!r}]", each, value_hint)
    if not _fits(value, hint):
        raise ArgumentError.of(name, reprlib.repr(value), f"should be {_describe(hint)}.")


def checked_seed(seed: int) -> int:
    if seed < 0:
        raise ArgumentError.of("seed", seed, "should be 0 or more.")
    return seed


@cache
def _hints(call: Callable[..., Any]) -> dict[str, Any]:
    return get_type_hints(call, include_extras=True)


def _kind_of(hint: Any) -> Any:
    """The class behind a hint: `Sequence` for `Sequence[int]`, and its base for a `NewType`."""
    return get_origin(hint) or getattr(hint, "__supertype__", hint)


def _fits(value: Any, hint: Any) -> bool:
    if hint is Any:
        return True
    if hint == Numbers:
        return _is_numbers(value)
    kind = _kind_of(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, each) for each in get_args(hint))
    if kind is bool:
        return isinstance(value, Integral | np.bool_) and value in (0, 1)
    if kind is int:
        return _is_number(value, Integral)
    if kind is float:
        return _is_number(value, Real)
    if kind is Sequence:
        return _is_list_of(value, get_args(hint)[0])
    if kind is Mapping:
        key_hint, value_hint = get_args(hint)
        return _is_mapping_of(value, key_hint=key_hint, value_hint=value_hint)
    return isinstance(value, kind)


def _is_number(value: Any, kind: type) -> bool:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    return isinstance(value, kind) and not isinstance(value, bool)


def _is_list_of(value: Any, item_hint: Any) -> bool:
    is_plural = isinstance(value, Collection) and getattr(value, "ndim", 1) > 0
    if not is_plural or isinstance(value, str | bytes | Mapping):
        return False
    return all(_fits(each, item_hint) for each in value)


def _is_mapping_of(value: Any, key_hint: Any, value_hint: Any) -> bool:
    if not isinstance(value, Mapping):
        return False
    return all(_fits(key, key_hint) and _fits(each, value_hint) for key, each in value.items())


def _is_numbers(value: Any) -> bool:
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal length
        return False
    if array.dtype == object:  # as a data frame of mixed columns gives
        return all(isinstance(each, Real) for each in array.flat)
    return array.dtype.kind in "biuf"  # booleans, signed and unsigned integers, and floats


def _describe(hint: Any) -> str:
    if hint == Numbers:
        return "an array of numbers"
    kind = _kind_of(hint)
    if kind in (Union, UnionType):
        distinct = dict.fromkeys(_describe(each) for each in get_args(hint))
        return ", or ".join(distinct)
    if kind is Sequence:
        item = get_args(hint)[0]
        return "a list" if item is Any else f"a list in which each item is {_describe(item)}"
    return _WORDS.get(kind) or f"a {kind.__name__}"
