"""Importing PyBullet: quietly, or with the line that installs it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from strandbeest.errors import SetupError
from strandbeest.sim.engines.bullet import HOW_TO_INSTALL, has_pybullet

__all__ = ["pybullet"]

_STDERR = 2

if not has_pybullet():
    raise SetupError(f"PyBullet is not installed. {HOW_TO_INSTALL}")


@contextmanager
def _without_stderr() -> Iterator[None]:
    saved = os.dup(_STDERR)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), _STDERR)
    try:
        yield
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)


with _without_stderr():  # it prints its build date from C
    import pybullet
