"""Writing a design as commented TOML."""

import json
import os
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

from strandbeest.arguments import checked_types
from strandbeest.design.design import Design
from strandbeest.design.schema import DesignFile, JointFit
from strandbeest.files.file import create_file
from strandbeest.files.toml import Table
from strandbeest.linkage.files import BUILT_IN


def design_values(design: Design) -> dict[str, Any]:
    """Every value that the design uses, in the shape of the file."""
    values = design.file.model_dump()
    values["legs"] = design.legs
    values["lengths"] = design.linkage.lengths | design.file.lengths
    values["joints"] = {
        name: dict(zip(JointFit.model_fields, astuple(fit), strict=True))
        for name, fit in design.fits.items()
    }
    values["drive"] |= {
        "rpm": design.rpm,
        "pin_phases_deg": design.pin_phases_deg,
        "side_offset_deg": design.side_offset_deg,
    }
    return values


def full_toml(design: Design, linkage: str) -> str:
    """A design file with nothing left to a default. `linkage` is what to call its linkage."""
    values = design_values(design) | {"linkage": linkage}
    return "\n".join(
        ["# Every value that was used. Lengths are in mm.", *_lines(DesignFile, values, values), ""]
    )


def identity(design: Design) -> str:
    """Equal for designs that are the same, wherever their files lie."""
    is_built_in = design.file.linkage in BUILT_IN
    return full_toml(design, design.file.linkage if is_built_in else "") + design.linkage_text


@checked_types
def write_starter(design: Design, path: str | os.PathLike[str]) -> None:
    """A new file to edit. Values that follow from other keys stay comments, so that they keep following."""
    path = Path(path)
    linkage = design.file.linkage
    if linkage not in BUILT_IN:
        linkage = os.path.relpath(linkage, path.parent)
    given: dict[str, Any] = design.file.model_dump(exclude_none=True) | {"linkage": linkage}
    values: dict[str, Any] = design_values(design) | {"linkage": linkage}
    default = (
        dict.fromkeys(JointFit.model_fields, 0.0)
        | {"clearance": "close"}
        | given["joints"].get("default", {})
    )
    shown = {
        name: {key: value for key, value in fit.items() if value or key == "axial_play"}
        for name, fit in values["joints"].items()
    }
    values["joints"] = {"default": default} | shown
    heading = "# A Strandbeest design. Lengths are in mm. Every key is optional; remove a # to set that key yourself."
    create_file(path, "\n".join([heading, *_lines(DesignFile, values, given), ""]).encode())


def _lines(
    table: type[Table] | None, values: dict[str, Any], given: dict[str, Any]
) -> Iterator[str]:
    for key, value in values.items():
        field = table.model_fields[key] if table else None
        meaning = field.description if field else None
        if not isinstance(value, dict):
            yield _commented(
                f"{'' if key in given else '# '}{key} = {json.dumps(value, ensure_ascii=False)}",
                meaning,
            )
        elif key == "joints":
            yield f"\n# Joints: {meaning}."
            for index, (name, fit) in enumerate(value.items()):
                yield f"{'' if name in given[key] else '# '}[joints.{name}]"
                yield from _lines(None if index else JointFit, fit, given[key].get(name, {}))
        else:
            yield "\n" + _commented(f"[{key}]", meaning)
            inner: Any = field.annotation if field and key != "lengths" else None
            yield from _lines(inner, value, given[key])


def _commented(line: str, meaning: str | None) -> str:
    return f"{line:<28} # {meaning}" if meaning else line
