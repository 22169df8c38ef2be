"""Compiling our loops with numba: once for each install, and saying so."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
from numba.core import event

_FAST = {"contract", "reassoc", "arcp", "nsz"}
"""LLVM's fast-math flags. NaN keeps its meaning: it marks a jam or a run that diverged."""
_DIGEST_DIGITS = 12


def compiled_with(*modules: ModuleType) -> Callable[[Callable[..., Any]], Any]:
    """As `compiled`, for a function that also takes in code from modules in other folders."""

    def compile_it(function: Callable[..., Any]) -> Any:
        # Numba would not notice a change to a helper in another file, so the name that it caches
        # the function under includes a digest of them all.
        folder = Path(function.__code__.co_filename).parent
        sources = sorted(folder.glob("*.py"))
        sources += [Path(str(module.__file__)) for module in modules]
        function.__qualname__ += f"_{_digest_of(tuple(sources))}"
        options = {"fastmath": _FAST, "error_model": "numpy", "nogil": True}
        try:
            return numba.njit(function, cache=True, **options)
        except RuntimeError:  # no cache can be written to
            return numba.njit(function, **options)

    return compile_it


def compiled(function: Callable[..., Any]) -> Any:
    """Numba caches beside the source or, if that is read-only, in the user's cache folder."""
    return compiled_with()(function)


def inlined(function: Callable[..., Any]) -> Any:
    """For the helpers of a compiled function."""
    return numba.njit(function, inline="always", fastmath=_FAST, error_model="numpy")


@cache
def _digest_of(sources: tuple[Path, ...]) -> str:
    code = b"".join(path.read_bytes() for path in sources)
    return hashlib.sha256(code).hexdigest()[:_DIGEST_DIGITS]


class _Announcer(event.Listener):
    said = False

    def on_start(self, started: event.Event) -> None:
        function = started.data["dispatcher"].py_func
        is_ours = function.__module__.startswith("strandbeest.")
        if is_ours and not self.said:
            self.said = True
            print("Compiling the fast loops. This happens once for each install.", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        """Nothing to add."""


event.register("numba:compile", _Announcer())
