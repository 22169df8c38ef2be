"""The designs of a sweep, from a CSV file with a key at the head of each column."""

import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from strandbeest.design.load import apply_changes, parse_value
from strandbeest.design.schema import DesignFile
from strandbeest.errors import InputError
from strandbeest.files.tables.cells import is_index_name
from strandbeest.files.tables.table import Table, open_table, shown
from strandbeest.search.sweep import designs

_NUMBER_WANTED = ("float_type", "float_parsing", "int_type", "int_parsing")  # pydantic's names


def read_table(path: str | os.PathLike[str]) -> designs.Designs:
    """Read one design from each row. Titles and an index column from pandas are passed over.

    Args:
        path: A CSV file whose header names keys of the design file, in any order.

    Returns:
        The designs. The sweep refuses a key that the design file does not have.

    Raises:
        InputError: There is no header or no row, a key is given twice, or a cell is empty, lies
            under no key, or has text where its key takes a number.
    """
    table = open_table(Path(path), _names_a_key)
    keys = _keys(table)
    if not keys or not table.head:
        raise InputError(
            f"{path} needs a header of design keys, such as lengths.m, and then a row for each design."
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
            if (key, cells[index]) not in parsed:
                parsed[key, cells[index]] = _value(table, line, key, cells[index])
            columns[key].append(parsed[key, cells[index]])
    return designs.table(columns)


def _names_a_key(cells: list[str]) -> bool:
    keys = [cell.lower() for cell in cells if " " not in cell]
    return any(key.partition(".")[0] in DesignFile.model_fields for key in keys)


def _keys(table: Table) -> dict[int, str]:
    keys = {index: name for index, name in enumerate(table.names) if not is_index_name(name)}
    lowered = [key.lower() for key in keys.values()]
    for key in lowered:
        if lowered.count(key) > 1:
            raise table.sheet.error(table.header_line, f"{key} is given twice. Keep one.")
    return keys


def _value(table: Table, line: int, key: str, cell: str) -> Any:
    if not cell:
        raise table.sheet.error(line, f"there is no value for {key}.")
    value = parse_value(cell)
    if isinstance(value, str) and _wants_a_number(key, value):
        raise table.sheet.error(line, f"{shown(cell)} is not a number, and {key} takes one.")
    return value


def _wants_a_number(key: str, text: str) -> bool:
    try:
        DesignFile.model_validate(apply_changes({}, {key.lower(): text}))
    except ValidationError as error:
        return any(each["type"] in _NUMBER_WANTED for each in error.errors())
    return False
