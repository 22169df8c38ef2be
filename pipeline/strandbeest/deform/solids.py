"""From whatever a user gives as a shape to one CadQuery solid."""

import os
from pathlib import Path
from typing import Any

from strandbeest.cad import cq
from strandbeest.deform.shapes import Shape
from strandbeest.errors import InputError
from strandbeest.units import BYTES_PER_MB

MOST_STEP_MB = 50


def solid_from(source: Any) -> Any:
    """From a primitive, a STEP file's path, or a CadQuery solid or workplane."""
    if isinstance(source, str | os.PathLike):
        return _only_solid(_read_step(Path(source)), name=source)
    if isinstance(source, Shape):
        source = source.solid(cq)
    return _only_solid(source, name="The shape")


def _only_solid(shape: Any, name: str | os.PathLike[str]) -> Any:
    if isinstance(shape, cq.Workplane):
        solids = shape.solids().vals()
    elif isinstance(shape, cq.Shape):
        solids = shape.Solids()
    else:
        raise InputError(
            f"A {type(shape).__name__} cannot be meshed. "
            "Give a CadQuery solid, a STEP file or a primitive."
        )
    if len(solids) != 1:
        raise InputError(
            f"{name} holds {len(solids)} solids and cannot be meshed as one body. "
            "Give one closed solid."
        )
    solid = solids[0]
    if not solid.isValid() or not solid.Volume() > 0:
        raise InputError(
            f"{name} cannot be meshed: it is open or cuts through itself. Repair it in CAD."
        )
    return solid


def _read_step(path: Path) -> Any:
    from OCP.Message import Message

    if not path.is_file() or path.stat().st_size > MOST_STEP_MB * BYTES_PER_MB:
        raise InputError(
            f"{path} should be a STEP file of up to {MOST_STEP_MB} MB, and is missing or larger."
        )
    # With its printers, the reader complains on standard output.
    Message.DefaultMessenger_s().ChangePrinters().Clear()
    try:
        return cq.importers.importStep(str(path))
    except ValueError:
        raise InputError(f"{path} is truncated or not a STEP file.") from None
