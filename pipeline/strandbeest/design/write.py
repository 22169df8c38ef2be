"""Writing a design as commented TOML."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Item

from strandbeest.arguments import checked_types
from strandbeest.design.choices import LINKAGE
from strandbeest.design.design import Design
from strandbeest.design.load import apply_changes
from strandbeest.design.schema import DesignFile, JointFit
from strandbeest.files.file import create_file
from strandbeest.files.toml import Table

_COMMENT_COLUMN = 28
_RECORD_HEADING = "Every value that was used. Lengths are in mm."
_STARTER_HEADING = (
    "A Strandbeest design. Lengths are in mm. Every key is optional; "
    "remove a # to set that key yourself."
)

Values = dict[str, Any]
"""Nested tables, in the shape of the file."""


def design_values(design: Design, names: Mapping[str, str] | None = None) -> Values:
    """Every value that the design uses. `names` says what to call its own files, by their keys."""
    values = design.file.model_dump()
    values["legs"] = design.legs
    values["lengths"] = design.linkage.lengths | design.file.lengths
    values["joints"] = {
        name: {
            "clearance": fit.clearance_mm,
            "axial_play": fit.axial_play_mm,
            "tilt_deg": fit.tilt_deg,
            "axial_offset": fit.axial_offset_mm,
        }
        for name, fit in design.fits.items()
    }
    values["drive"]["rpm"] = design.rpm
    values["drive"]["pin_phases_deg"] = design.pin_phases_deg
    values["drive"]["side_offset_deg"] = design.side_offset_deg
    return apply_changes(values, names or {})


def full_toml(design: Design, names: Mapping[str, str] | None = None) -> str:
    """A design file with nothing left to a default. `names` is as for `design_values`."""
    values = design_values(design, names)
    given = dict(values)
    if design.chosen[LINKAGE.key].own_path:
        # They stay comments, or editing a length in the linkage's own file would change nothing.
        given["lengths"] = design.file.lengths
    return _document(_RECORD_HEADING, values, given)


def identity(design: Design) -> str:
    """Equal for designs that are the same, wherever their files lie."""
    texts = {key: each.text for key, each in design.chosen.items() if each.own_path}
    return json.dumps(design_values(design, texts))


@checked_types
def write_starter(design: Design, path: str | os.PathLike[str]) -> None:
    """Write a commented design file to edit.

    Values that follow from other keys stay comments, so that they keep following.

    Args:
        design: The design to start from.
        path: The new file.

    Raises:
        InputError: The file exists already, or cannot be written.
    """
    path = Path(path)
    names = {
        key: _path_from(path.parent, each.own_path)
        for key, each in design.chosen.items()
        if each.own_path
    }
    given = apply_changes(design.file.model_dump(exclude_none=True), names)
    values = design_values(design, names)
    default = dict.fromkeys(JointFit.model_fields, 0.0) | {"clearance": "close"}
    joints = {"default": default | given["joints"].get("default", {})}
    for name, fit in values["joints"].items():
        joints[name] = {key: value for key, value in fit.items() if value or key == "axial_play"}
    values["joints"] = joints
    create_file(path, _document(_STARTER_HEADING, values, given).encode())


def _path_from(folder: Path, file: Path) -> str:
    is_on_this_drive = file.drive == folder.resolve().drive
    return os.path.relpath(file, folder.resolve()) if is_on_this_drive else str(file)


def _document(heading: str, values: Values, given: Values) -> str:
    """Keys that are not `given` are commented out."""
    document = tomlkit.document()
    document.add(tomlkit.comment(heading))
    plain = {key: value for key, value in values.items() if not isinstance(value, dict)}
    _fill(document, DesignFile, plain, given)
    for key in (key for key in values if key not in plain):
        field = DesignFile.model_fields[key]
        table = tomlkit.table(is_super_table=False)
        if field.description:
            table.comment(field.description)
        if key == "joints":
            _fill_joints(table, values[key], given[key])
        else:
            schema = None if key == "lengths" else type(getattr(DesignFile(), key))
            _fill(table, schema, values[key], given[key])
        document.add(key, table)
    return tomlkit.dumps(document)


def _fill_joints(joints: tomlkit.items.Table, values: Values, given: Values) -> None:
    """Only the first joint explains its keys."""
    explained: type[Table] | None = JointFit
    for name, fit in values.items():
        table = tomlkit.table()
        _fill(table, explained, fit, given.get(name, {}))
        joints.add(name, table)
        explained = None


def _fill(container: Any, schema: type[Table] | None, values: Values, given: Values) -> None:
    for key, value in values.items():
        item: Item = tomlkit.item(list(value) if isinstance(value, tuple) else value)
        line = f"{key} = {item.as_string()}"
        if schema and (meaning := schema.model_fields[key].description):
            width = len(line) if key in given else len(f"# {line}")
            item.comment(meaning)
            item.trivia.comment_ws = " " * max(1, _COMMENT_COLUMN + 1 - width)
        if key in given:
            container.add(key, item)
        else:
            container.add(tomlkit.comment(line + item.trivia.comment_ws + item.trivia.comment))
