"""Writing a design as commented TOML."""

import json
from collections.abc import Iterator
from typing import Any

from strandbeest.design.design import Design
from strandbeest.design.schema import DesignFile, JointFit
from strandbeest.linkage.tables import Table


def design_values(design: Design) -> dict[str, Any]:
    """Every value that the design uses, in the shape of the file."""
    values = design.file.model_dump()
    values["legs"] = design.legs
    values["lengths"] = design.linkage.lengths | design.file.lengths
    values["joints"] = {
        name: {"clearance": fit.clearance_mm, "axial_play": fit.axial_play_mm} for name, fit in design.fits.items()
    }
    values["drive"] |= {"pin_phases_deg": design.pin_phases_deg, "side_offset_deg": design.side_offset_deg}
    return values


def full_toml(design: Design, linkage: str) -> str:
    """The record of a build: nothing is left to a default."""
    values = design_values(design) | {"linkage": linkage}
    return "\n".join(["# Every value that this build used. Lengths are in mm.", *_lines(DesignFile, values, values), ""])


def starter_toml(design: Design, linkage: str) -> str:
    """A file to edit. Values that follow from other keys stay comments, so that they keep following."""
    given = design.file.model_dump(exclude_none=True) | {"linkage": linkage}
    values = design_values(design) | {"linkage": linkage}
    values["joints"] = {"default": {"clearance": "close", "axial_play": 0.0} | given["joints"].get("default", {})} | values[
        "joints"
    ]
    heading = "# A Strandbeest design. Lengths are in mm. Every key is optional; remove a # to set that key yourself."
    return "\n".join([heading, *_lines(DesignFile, values, given), ""])


def _lines(table: type[Table] | None, values: dict[str, Any], given: dict[str, Any]) -> Iterator[str]:
    for key, value in values.items():
        field = table.model_fields[key] if table else None
        meaning = field.description if field else None
        if not isinstance(value, dict):
            yield _commented(f"{'' if key in given else '# '}{key} = {json.dumps(value, ensure_ascii=False)}", meaning)
        elif key == "joints":
            yield f"\n# Joints: {meaning}."
            for index, (name, fit) in enumerate(value.items()):
                yield f"{'' if name in given[key] else '# '}[joints.{name}]"
                yield from _lines(None if index else JointFit, fit, given[key].get(name, {}))
        else:
            yield "\n" + _commented(f"[{key}]", meaning)
            inner = field.annotation if field and key != "lengths" else None
            yield from _lines(inner, value, given[key])


def _commented(line: str, meaning: str | None) -> str:
    return f"{line:<28} # {meaning}" if meaning else line
