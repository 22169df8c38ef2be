"""Importing PyBullet: quietly, or with the line that installs it."""

import os
from pathlib import Path

from strandbeest.errors import SetupError
from strandbeest.sim.engines.bullet import HOW_TO_INSTALL, has_pybullet

__all__ = ["pybullet"]

_STDERR = 2

if not has_pybullet():
    raise SetupError(f"PyBullet is not installed. {HOW_TO_INSTALL}")

# It prints its build date from C.
_saved = os.dup(_STDERR)
with Path(os.devnull).open("wb") as _nowhere:
    os.dup2(_nowhere.fileno(), _STDERR)
try:
    import pybullet
finally:
    os.dup2(_saved, _STDERR)
    os.close(_saved)
