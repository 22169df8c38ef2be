"""The designs of a sweep, from a CSV file with a key at the head of each column."""

import math
import os
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from strandbeest.design.load import apply_changes, parse_value
from strandbeest.design.schema import DesignFile
from strandbeest.errors import InputError
from strandbeest.files.tables import units
from strandbeest.files.tables.cells import shown
from strandbeest.files.tables.header import open_table
from strandbeest.files.tables.names import is_index_name
from strandbeest.files.tables.table import Table
from strandbeest.search.sweep import designs

_KEY_AND_UNIT = re.compile(r"(\S+?) *[(\[](.*)[)\]]")
_KEYS_BY_UNIT = {
    "mm": (
        "lengths.*",
        "links.*",
        "joints.*.clearance",
        "joints.*.axial_*",
        "print.bed",
        "print.layer_height",
        "print.hole_compensation",
        "cut.kerf",
        "feet.radius",
    ),
    "degrees": ("*_deg",),
    "g": ("*_g",),
    "N·m": ("*_nm",),
    "rpm": ("drive.rpm",),
}
_SPELLINGS = {
    "mm": units.MILLIMETRES,
    "degrees": units.DEGREES,
    "g": units.GRAMS,
    "N·m": units.NEWTON_METRES,
    "rpm": units.TURNS_A_MINUTE,
}

# pydantic's names for what is wrong with a value:
_NUMBER_WANTED = ("float_type", "float_parsing", "int_type", "int_parsing")
_OUT_OF_RANGE = ("greater_than", "greater_than_equal", "less_than", "less_than_equal")
_UNKNOWN_KEY = "extra_forbidden"


def read_table(path: str | os.PathLike[str]) -> designs.Designs:
    """Read one design from each row. Titles and an index column from pandas are passed over.

    Args:
        path: A CSV file whose header names keys of the design file, in any order. A key may
            have its own unit beside or below it.

    Returns:
        The designs. The sweep refuses a key that the design file does not have, and marks a
        number that is out of range as invalid.

    Raises:
        InputError: There is no header or no row, a key is given twice or in another unit, or a
            cell is empty, lies under no key, or is not the kind of value that its key takes.
    """
    table = open_table(Path(path), _names_a_key)
    keys = _keys(table)
    if not keys or not table.head:
        raise InputError(
            f"{path} needs a header of design keys, such as lengths.m, "
            "and then a row for each design."
        )
    width = len(table.names)
    unnamed = [index for index in range(min(keys), width) if not table.names[index]]
    columns: dict[str, list[Any]] = {key: [] for key in keys.values()}
    parsed: dict[tuple[str, str], Any] = {}  # values repeat, and parsing one is slow
    for line, cells in table.rows():
        table.refuse_stray_cells(line, cells, width)
        cells += [""] * (width - len(cells))
        for index in unnamed:
            if cells[index]:
                raise table.sheet.error(line, f"{shown(cells[index])} is in a column with no key.")
        for index, key in keys.items():
            cell = cells[index]
            if (key, cell) not in parsed:
                parsed[key, cell] = _value(table, line, key=key, cell=cell)
            columns[key].append(parsed[key, cell])
    return designs.table(columns)


def _names_a_key(cells: list[str]) -> bool:
    keys = [_key_and_unit(cell)[0].lower() for cell in cells]
    sections = [key.partition(".")[0] for key in keys if " " not in key]
    return any(section in DesignFile.model_fields for section in sections)


def _key_and_unit(name: str) -> tuple[str, str]:
    match = _KEY_AND_UNIT.fullmatch(name)
    if not match:
        return name, ""
    return match[1], match[2].strip("- ")


def _keys(table: Table) -> dict[int, str]:
    """The key of each column that has one."""
    keys: dict[int, str] = {}
    for index, name in enumerate(table.names):
        if is_index_name(name):
            continue
        key, unit = _key_and_unit(name)
        if key.lower() in map(str.lower, keys.values()):
            raise table.header_error(f"{key.lower()} is given twice. Keep one.")
        if unit:
            _check_unit(table, key=key.lower(), unit=unit)
        keys[index] = key
    return keys


def _check_unit(table: Table, key: str, unit: str) -> None:
    """Nothing is converted, since `scale` may already turn inches into mm."""
    if _UNKNOWN_KEY in _faults(key, 1):
        return  # the sweep refuses it, and names the nearest key
    for own_unit, patterns in _KEYS_BY_UNIT.items():
        if not any(fnmatchcase(key, pattern) for pattern in patterns):
            continue
        if unit.lower() in _SPELLINGS[own_unit]:
            return
        raise table.header_error(f"{key} takes {own_unit}, not {unit}. Convert the column.")
    raise table.header_error(f"{key} takes no unit, but has {unit}. Give plain values.")


def _value(table: Table, line: int, key: str, cell: str) -> Any:
    if not cell:
        raise table.sheet.error(line, f"there is no value for {key}.")
    value = parse_value(cell)
    cause = _why_unfit(key, value)
    if cause:
        raise table.sheet.error(line, f"{shown(cell)} {cause}.")
    return value


def _why_unfit(key: str, value: Any) -> str:
    """Why the key cannot take this kind of value, or nothing if it can."""
    if type(value) is int:
        return ""
    if type(value) is float:
        if not math.isfinite(value):
            return f"is not a finite number, so {key} cannot take it"
        if not value.is_integer() and _takes_whole_numbers(key):
            return f"is not a whole number, and {key} takes one"
        return ""
    for kind, message in _faults(key, value).items():
        if kind in _NUMBER_WANTED:
            return f"is not a number, and {key} takes one"
        if kind != _UNKNOWN_KEY and kind not in _OUT_OF_RANGE:
            reason = message.removeprefix("Value error, ").removeprefix("Input ")
            return f"under {key} {reason}"
    return ""


@cache
def _takes_whole_numbers(key: str) -> bool:
    return "int_type" in _faults(key, 0.5)


def _faults(key: str, value: Any) -> dict[str, str]:
    """What the schema finds wrong with one value: each kind of fault, and its message."""
    try:
        DesignFile.model_validate(apply_changes({}, {key.lower(): value}))
    except ValidationError as error:
        return {each["type"]: each["msg"] for each in error.errors()}
    return {}
