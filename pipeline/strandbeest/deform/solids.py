"""From whatever a user gives as a shape to one CadQuery solid."""

import os
from pathlib import Path
from typing import Any

from strandbeest.cad import cq
from strandbeest.deform.shapes import Shape
from strandbeest.errors import InputError

MOST_STEP_MB = 50


def solid_from(source: Any) -> Any:
    """From a primitive, a STEP file's path, or a CadQuery solid or workplane."""
    name = source if isinstance(source, (str, os.PathLike)) else "The shape"
    if isinstance(source, Shape):
        source = source.solid(cq)
    elif isinstance(source, (str, os.PathLike)):
        source = _read_step(Path(source))
    if not isinstance(source, (cq.Workplane, cq.Shape)):
        raise InputError(
            f"A {type(source).__name__} cannot be meshed. Give a CadQuery solid, a STEP file or a primitive."
        )
    solids = source.solids().vals() if isinstance(source, cq.Workplane) else source.Solids()
    if len(solids) != 1:
        raise InputError(
            f"{name} holds {len(solids)} solids and cannot be meshed as one body. Give one closed solid."
        )
    if not solids[0].isValid() or not solids[0].Volume() > 0:
        raise InputError(
            f"{name} cannot be meshed: it is open or cuts through itself. Repair it in CAD."
        )
    return solids[0]


def _read_step(path: Path) -> Any:
    from OCP.Message import Message

    if not path.is_file() or path.stat().st_size > MOST_STEP_MB * 1e6:
        raise InputError(
            f"{path} should be a STEP file of up to {MOST_STEP_MB} MB, and is missing or larger."
        )
    Message.DefaultMessenger_s().ChangePrinters().Clear()  # or the reader complains on standard output
    try:
        return cq.importers.importStep(str(path))
    except ValueError:
        raise InputError(f"{path} is truncated or not a STEP file.") from None
