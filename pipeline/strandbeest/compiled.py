"""Compiling our loops with numba: once for each install, and saying so."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event

_FAST = {
    "contract",
    "reassoc",
    "arcp",
    "nsz",
}  # but NaN keeps its meaning: it marks a jam or a run that diverged


def compiled(function: Callable[..., Any]) -> Any:
    """Numba caches beside the source or, if that is read-only, in the user's cache folder."""
    # It would not notice a change to a helper in another file, so the cached name includes the whole folder's digest.
    function.__qualname__ += f"_{_digest_of(Path(function.__code__.co_filename).parent)}"
    options = {"fastmath": _FAST, "error_model": "numpy", "nogil": True}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # neither can be written to
        return numba.njit(function, **options)


def inlined(function: Callable[..., Any]) -> Any:
    """For the helpers of a compiled function."""
    return numba.njit(function, inline="always", fastmath=_FAST, error_model="numpy")


@cache
def _digest_of(folder: Path) -> str:
    return hashlib.sha256(
        b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    ).hexdigest()[:12]


class _Announcer(event.Listener):
    said = False

    def on_start(self, started: event.Event) -> None:
        if (
            started.data["dispatcher"].py_func.__module__.startswith("strandbeest.")
            and not self.said
        ):
            self.said = True
            print("Compiling the fast loops. This happens once for each install.", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        """Nothing to add."""


event.register("numba:compile", _Announcer())
